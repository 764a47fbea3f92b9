#include "Counters.h"

__attribute__((noinline, disable_tail_calls)) void counted_call(void (*work)(void *), void *context) { work(context); }

#pragma once

/// How many times this thread has allocated memory. Negative where that can't be counted.
long allocation_count(void);

/// Calls `work`. Callgrind is told to count the instructions inside this function alone.
void counted_call(void (*work)(void *), void *context);

#!/usr/bin/env bash
# Measures Wigwag beside Yggdrasil and a locked dictionary, and how it scales. Fails if a target is missed.
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"
need_swift
need_python_tools
[ "$(uname)" != Linux ] || need valgrind

peer="$PYTHON_TOOLS/yggdrasil"
[ -d "$peer" ] || pip install --quiet --disable-pip-version-check --no-deps --target "$peer" yggdrasil-engine==2.0.0
library=$(find "$peer" -name 'libyggdrasilffi*' | head -n 1)

# Valgrind 3.19 can't read the debug information.
build_release Benchmarks -debug-info-format none

stripped_size() {
    strip -o "$PYTHON_TOOLS/stripped" "Benchmarks/.build/release/$1"
    wc -c <"$PYTHON_TOOLS/stripped"
}
printf 'WigwagKit adds %d KB to a stripped release binary.\n\n' $((($(stripped_size Follower) - $(stripped_size Empty)) / 1000))
Benchmarks/.build/release/Benchmarks "$library" "$@"

#!/usr/bin/env bash
# Measures Wigwag beside Yggdrasil and a locked dictionary. Fails if a target is missed.
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"
need_swift
need_python_tools

peer="$PYTHON_TOOLS/yggdrasil"
[ -d "$peer" ] || pip install --quiet --disable-pip-version-check --no-deps --target "$peer" yggdrasil-engine==2.0.0
library=$(find "$peer" -name 'libyggdrasilffi*' | head -n 1)

build_release Benchmarks --product Benchmarks
Benchmarks/.build/release/Benchmarks "$library" "$@"

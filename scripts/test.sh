#!/usr/bin/env bash
# Every check. It uses the network only to install missing tools.
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"
need_swift
need_server_libraries
need_python_tools
strict=(-Xswiftc -warnings-as-errors)

step "Style"
scripts/lint.sh

step "Build"
swift build --build-tests --enable-code-coverage "${strict[@]}"
build Examples --build-tests "${strict[@]}"
build Benchmarks "${strict[@]}"
build Server "${strict[@]}"

step "Apple-only code, against stand-ins"
scripts/typecheck-apple.sh

step "The public API and its reference"
scripts/reference.sh

step "The Swift samples in the docs"
python -B -m pytest --quiet -p no:cacheprovider Tests/Samples

step "The JSON Schema and the example documents"
python -B -m unittest discover --start-directory Tests/Schema
project_files 'Examples/*.json' | LLVM_PROFILE_FILE=/dev/null xargs -0 -n 1 .build/debug/wigwag validate --strict

step "Signatures, against PyJWT"
WIGWAG="$PWD/.build/debug/wigwag" LLVM_PROFILE_FILE=/dev/null python -B -m unittest discover --start-directory Tests/Signing

step "The commands of docs/lifecycle.md"
scripts/test-lifecycle.sh

step "An app that depends on Wigwag by git URL"
scripts/test-consumer.sh

step "The examples' tests"
swift test --package-path Examples --skip-build --quiet

step "Tests"
swift test --skip-build --enable-code-coverage --quiet

step "Thread Sanitizer"
scripts/test-races.sh

step "The server, its console, and apps under faults"
scripts/test-server.sh

step "Line coverage"
scripts/coverage.sh

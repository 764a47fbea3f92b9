#!/usr/bin/env bash
# Tests the built server from outside, on SQLite and a throwaway PostgreSQL cluster, and its console in Chromium.
# Arguments go to pytest.
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"
need_test_programs
need_python_tools

LLVM_PROFILE_FILE=/dev/null python -B -m pytest --quiet -p no:cacheprovider Server/Tests/EndToEnd "$@"

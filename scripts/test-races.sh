#!/usr/bin/env bash
# Runs the tests of everything that is shared between threads under Thread Sanitizer.
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"
need_swift

swift test --sanitize=thread --scratch-path .build-tsan --quiet -debug-info-format none \
    --filter 'ObservationTests|SyncAndRunTests|RepositoryTests|CacheAndLaunchTests|ContainerTests|ServerSourceTests'

#!/usr/bin/env bash
# Follows the README's "From nothing to a kill" in an empty folder, with the programs of an archive from `make dist`,
# and the library from a git URL: test-readme.sh ARCHIVE. It uses port 8080.
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"
need_swift
need git curl openssl

[ -f "${1:-}" ] || fail "give the archive that make dist has built"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xzf "$1" -C "$work" --strip-components 1
if ldd "$work"/bin/* | grep -E 'libswift|libFoundation|libdispatch'; then fail "a program needs Swift's libraries"; fi
git clone --quiet --bare . "$work/wigwag.git"

# block LANGUAGE NUMBER
block() {
    sed -n '/^## From nothing to a kill/,$p' "$work/README.md" |
        awk -v fence="\`\`\`$1" -v wanted="$2" '/^```/ { inside = ($0 == fence && ++seen == wanted); next } inside'
}

mkdir -p "$work/app/Sources/App"
cd "$work/app"
block swift 1 | sed "s|https://example.com/wigwag.git|file://$work/wigwag.git|" >Package.swift
block swift 2 >Sources/App/main.swift
{ echo "trap 'kill \$(jobs -p)' EXIT" && block sh 1 && block sh 2; } >"$work/commands.sh"
PATH="$work/bin:$PATH" XDG_DATA_HOME="$work/data" timeout 600 bash -e "$work/commands.sh" 2>&1 | tee "$work/log"
[ "$(grep -o 'new_checkout is o.*' "$work/log")" = $'new_checkout is on\nnew_checkout is off' ] ||
    fail "the app did not see the flag on and then off"

#!/usr/bin/env bash
# Every puzzle that Simon Tatham's Solo makes must be read, and have one solution. For Debian; it
# installs what it needs.
#
#     scripts/test-solo.sh target/debug/sudokulint
set -euo pipefail
source "$(dirname "$0")/install.sh"

[[ -x /usr/games/sgt-solo ]] || install_debian sgt-puzzles
for kind in 2x2x 2x2k 2x3x 3x2k 3x3 3x3xdu 3x3k 3x3kdu 3x3xk 3x4x 4j 5jx 6jk 7jxk 8j 9jdu 9jx 9jk; do
    /usr/games/sgt-solo --generate 10 "$kind#1" |
        "$1" check --quiet --strict --unique-solution --expect-records 10 -
done

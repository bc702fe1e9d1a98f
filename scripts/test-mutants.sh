#!/usr/bin/env bash
# Runs cargo-mutants on the rule check and the solution check, and lists the changes that no test
# notices. It needs `cargo install --locked cargo-mutants`.
#
#   scripts/test-mutants.sh kernels|verdicts [ARGUMENT OF cargo-mutants]...
set -euo pipefail
cd "$(dirname "$0")/.."

part=${1:?give kernels or verdicts}
shift
results=$PWD/target/mutants/$part
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir -p "$results"
git ls-files -z | xargs -0 cp --parents -t "$copy"

# Shrinking a failure only costs time here.
export PROPTEST_MAX_SHRINK_ITERS=0
mutants=(cargo mutants --in-place --dir "$copy" --output "$results" "$@")

case $part in
    kernels)
        # These tests need few modules, and without the others a mutant builds many times sooner.
        {
            printf '#![allow(unused, missing_docs)]\npub use support::error::Error;\n'
            printf 'mod %s;\n' finding grid rules simd solve support
        } > "$copy/src/lib.rs"
        "${mutants[@]}" --file 'src/rules/*.rs' --cargo-arg=--lib -- -- rules::
        ;;
    verdicts)
        "${mutants[@]}" --file src/analysis/analyzer.rs --re "check_rules|select|solve" \
            --cargo-arg=--test=cli -- -- cases:: check:: round_trip:: variants::
        ;;
    *)
        echo "give kernels or verdicts, not $part" >&2
        exit 2
        ;;
esac

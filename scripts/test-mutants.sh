#!/usr/bin/env bash
# Runs cargo-mutants on the rule check and the solution check, and lists the changes that no test
# notices. It needs `cargo install --locked cargo-mutants`. Arguments go to cargo-mutants.
set -euo pipefail
cd "$(dirname "$0")/.."

# Shrinking a failure only costs time here.
export PROPTEST_MAX_SHRINK_ITERS=0
results=$PWD/target/mutants
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir -p "$results"/{kernels,verdicts} "$copy/all" "$copy/kernels"
git ls-files -z | xargs -0 cp --parents -t "$copy/all"
cp -r "$copy/all/." "$copy/kernels"

# The kernels' tests need few modules, and without the others a mutant builds many times sooner.
{
    printf '#![allow(unused, missing_docs)]\npub use error::Error;\n'
    printf 'mod %s;\n' error escape finding grid names random rules simd
} > "$copy/kernels/src/lib.rs"

mutants() {
    local part=$1 tree=$2
    shift 2
    cargo mutants --in-place --no-default-features --dir "$copy/$tree" --output "$results/$part" "$@"
}

status=0
mutants kernels kernels --file 'src/rules/*.rs' "$@" --cargo-arg=--lib -- rules:: || status=$?
mutants verdicts all --file src/check/screen.rs --file src/check/judge.rs --features cli "$@" \
    --cargo-arg=--test=cli -- cases:: check:: reading:: || status=$?
exit "$status"

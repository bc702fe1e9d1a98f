#!/usr/bin/env bash
# Installs the last commit in each way that users do, outside the checkout, and checks files with it.
# Also holds the dependencies to their rules. It needs Python 3.11 or later, for pre-commit.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
git clone -q "$project" clone
export CARGO_TARGET_DIR=$scratch/target

# Expects a pass for the clean sample, and findings for the faulty one.
try() {
    local status=0
    "$@" "$project/data/puzzles.txt"
    "$@" "$project/data/faulty.txt" > findings || status=$?
    [[ $status == 1 ]] && grep -q row-conflict findings
}

echo "== No dependency is under a copyleft licence"
(cd clone && cargo tree --locked --workspace --all-features --target all --prefix none --format '{l};{p}') > licences
if grep -E '^;|GPL|MPL|EPL|CDDL|EUPL' licences | grep -v '^MIT OR '; then exit 1; fi

echo "== No dependency is unused"
(cd clone && cargo rustc --locked --quiet --profile check --lib --all-features -- -D unused-crate-dependencies)
(cd clone && cargo rustc --locked --quiet --profile check --lib --no-default-features -- -D unused-crate-dependencies)

echo "== From the package"
(cd clone && cargo package --locked --quiet --no-verify)
tar -xf target/package/sudokulint-*.crate
cargo install --quiet --debug --locked --root packaged --path sudokulint-*/
try packaged/bin/sudokulint check --quiet

echo "== From the repository"
cargo install --quiet --debug --locked --root fetched --git "file://$project" sudokulint
try fetched/bin/sudokulint check --quiet

echo "== As a pre-commit hook"
python3 -m venv venv
venv/bin/pip install --quiet pre-commit
git init -q corpus
hook() {
    cp "$1" corpus/puzzles.sdm
    git -C corpus add puzzles.sdm
    (cd corpus && PRE_COMMIT_HOME=$scratch/hooks ../venv/bin/pre-commit try-repo ../clone sudokulint --all-files)
}
try hook
echo "== passed"

#!/usr/bin/env bash
# Installs the tracked files in each way that users do, outside the checkout, and checks corpora
# with the result. Also checks the dependencies' licences. It needs Python 3.11 or later.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir "$scratch/repository"
cd "$project"
git ls-files -z | xargs -0 cp --parents -t "$scratch/repository"
cd "$scratch/repository"
git init -q
git add --force .
git -c user.name=test -c user.email=test@example.com commit -q -m Test
cd "$scratch"

# Every way builds a release. These are unoptimised, and share their dependencies.
export CARGO_TARGET_DIR=$scratch/target
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off

# Expects a pass for the clean sample, and findings for the faulty one.
try() {
    local status=0
    "$@" "$project/data/puzzles.txt"
    "$@" "$project/data/faulty.txt" > findings || status=$?
    [[ $status == 1 ]] && grep -q row-conflict findings
}

echo "== Every dependency has a permissive licence"
allowed='(0BSD|Apache-2.0( WITH LLVM-exception)?|BSD-[23]-Clause|BSL-1.0|CC0-1.0|ISC|MIT(-0)?|Unicode-3.0|Unlicense|Zlib)'
all_allowed="\(?$allowed(\)?( AND | OR |/)\(?$allowed)*\)?"
first_choice_allowed="$allowed( OR [^ ]+)+"
cargo tree --manifest-path repository/Cargo.toml --locked --workspace --all-features --target all \
    --prefix none --format '{p};{l};' > licences
if grep . licences | grep -vE ";($all_allowed|$first_choice_allowed);"; then exit 1; fi

echo "== From the crate"
cargo package --manifest-path repository/Cargo.toml --locked --quiet --no-verify
tar -xf target/package/sudokulint-*.crate
cargo install --quiet --locked --root packaged --path sudokulint-*/
try packaged/bin/sudokulint check --quiet

echo "== From the repository"
cargo install --quiet --locked --root fetched --git "file://$scratch/repository" sudokulint
try fetched/bin/sudokulint check --quiet

echo "== As a pre-commit hook"
python3 -m venv tools
tools/bin/pip install --quiet --no-compile pre-commit maturin
git init -q corpus
hook() {
    cp "$1" corpus/puzzles.sdm
    git -C corpus add puzzles.sdm
    (cd corpus && PRE_COMMIT_HOME=$scratch/hooks ../tools/bin/pre-commit run --all-files)
}
# `pre-commit try-repo` would build the hook anew for each file.
cat > corpus/.pre-commit-config.yaml << END
repos:
  - repo: $scratch/repository
    rev: $(git -C repository rev-parse HEAD)
    hooks: [{ id: sudokulint }]
END
try hook
sed -i 's/id: sudokulint/id: sudokulint-all/' corpus/.pre-commit-config.yaml
printf '[[corpus]]\npaths = ["puzzles.sdm"]\n' > corpus/sudokulint.toml
try hook

echo "== From the Python sdist"
(cd repository && ../tools/bin/maturin sdist --out ../sdist)
rm -rf repository
python3 -m venv python
python/bin/pip install --quiet --no-compile --no-cache-dir sdist/*.tar.gz
try python/bin/sudokulint check --quiet
try python/bin/python -c 'import sys, sudokulint
report = sudokulint.check(sys.argv[1])
print(*report.findings)
sys.exit(not report.passed)'
echo "== Every installation works"

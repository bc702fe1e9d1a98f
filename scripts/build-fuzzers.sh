#!/usr/bin/env bash
# Lints and links the fuzz targets, so that they keep up with the library. It does not fuzz.
set -euo pipefail
cd "$(dirname "$0")/../fuzz"

# The library's own versions; Cargo adds libFuzzer.
cp ../Cargo.lock .
export RUSTFLAGS="--cfg fuzzing" CARGO_PROFILE_DEV_DEBUG=false
cargo fmt --check
cargo clippy --all-features -- -D warnings
cargo build

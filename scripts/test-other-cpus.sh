#!/usr/bin/env bash
# Runs the tests of the vector code under qemu-user: on AArch64 (NEON), and on x86-64 CPUs without
# AVX2. For Debian on x86-64; it installs what it needs.
#
# The AArch64 standard library comes from rustup if that has it, else from conda-forge through
# micromamba, into CROSS_TOOLCHAIN.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/install.sh

readonly arm=aarch64-unknown-linux-gnu
readonly toolchain=${CROSS_TOOLCHAIN:-${XDG_CACHE_HOME:-$HOME/.cache}/sudokulint/rust-cross}
readonly modules=(simd:: rules:: solve:: canon::)

install_debian qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

# Nehalem has SSSE3 but no AVX. The plain model has neither, and must fall back to scalar code.
echo "== x86-64 with SSSE3"
CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu Nehalem" \
    cargo test --locked --lib -- "${modules[@]}"
echo "== x86-64 with SSE2 alone"
CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu qemu64" \
    cargo test --locked --lib -- simd:: rules::tests::order_nine

echo "== AArch64 with NEON"
if [[ ! -d $(rustc --print sysroot)/lib/rustlib/$arm ]]; then
    if [[ ! -x $toolchain/bin/cargo ]]; then
        if ! command -v micromamba > /dev/null; then
            echo "Run 'rustup target add $arm', or install micromamba." >&2
            exit 1
        fi
        micromamba create -q -y -p "$toolchain" -c conda-forge rust=1.94.0 "rust-std-$arm=1.94.0"
    fi
    export PATH=$toolchain/bin:$PATH
fi
CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" \
    cargo test --locked --lib --no-default-features --target $arm --target-dir target/cross -- "${modules[@]}"

#!/usr/bin/env bash
# Runs the tests of the vector code under qemu-user: on AArch64 (NEON), and on x86-64 CPUs without
# AVX2. Type-checks the build for Windows and macOS too. For Debian on x86-64; it installs what it
# needs.
#
# The other standard libraries come from rustup if that has them, else from conda-forge through
# micromamba, into CROSS_TOOLCHAIN.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/install.sh

readonly arm=aarch64-unknown-linux-gnu
readonly other_systems=(x86_64-pc-windows-msvc x86_64-apple-darwin)
readonly targets=("$arm" "${other_systems[@]}")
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

has_all_targets() {
    for target in "${targets[@]}"; do
        [[ -d $1/lib/rustlib/$target ]] || return 1
    done
}
if ! has_all_targets "$(rustc --print sysroot)"; then
    if ! has_all_targets "$toolchain"; then
        if ! command -v micromamba > /dev/null; then
            echo "Run 'rustup target add ${targets[*]}', or install micromamba." >&2
            exit 1
        fi
        libraries=("${targets[@]/#/rust-std-}")
        micromamba create -q -y -p "$toolchain" -c conda-forge rust=1.94.0 "${libraries[@]/%/=1.94.0}"
    fi
    export PATH=$toolchain/bin:$PATH CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
fi

echo "== AArch64 with NEON"
CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" \
    cargo test --locked --lib --no-default-features --target $arm --target-dir target/cross -- "${modules[@]}"

for target in "${other_systems[@]}"; do
    echo "== Types on $target"
    # The override skips zstd's C code, for which there is no compiler here.
    cargo check --locked --target "$target" --target-dir target/cross --config "target.$target.zstd.rustc-link-lib=[]"
done

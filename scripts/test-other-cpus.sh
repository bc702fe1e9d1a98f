#!/usr/bin/env bash
# Runs the tests of the vector code under qemu-user: on AArch64 (NEON), and on x86-64 CPUs without
# AVX2. Runs clippy for Windows and for macOS on AArch64 too. For Debian on x86-64; it installs what
# it needs.
#
# Missing standard libraries come from rustup or, where micromamba is installed, from conda-forge
# with the oldest Rust that is supported. That goes into CROSS_TOOLCHAIN.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/install.sh

readonly arm=aarch64-unknown-linux-gnu
readonly other_systems=(x86_64-pc-windows-msvc aarch64-apple-darwin)
readonly targets=("$arm" "${other_systems[@]}")
readonly toolchain=${CROSS_TOOLCHAIN:-${XDG_CACHE_HOME:-$HOME/.cache}/sudokulint/rust-cross}
# These enter each piece of code that is compiled for a back end.
readonly each_kernel=(simd:: agree_with_the_naive_check every_engine_agrees small_orders_equal isomorphs_share known_puzzles
    counts_intercalates the_definitions_give no_answer_depends_on_the_rules)

install_debian qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

# Nehalem has SSSE3 but no AVX, and qemu64 has neither. `cargo test` has tested their back ends in
# full. What is left to show is that they are chosen, and use no instruction that the CPU lacks.
for cpu in Nehalem qemu64; do
    echo "== x86-64 as $cpu"
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu $cpu" \
        cargo test --locked --lib -- "${each_kernel[@]}"
done

has_all_targets() {
    for target in "${targets[@]}"; do
        [[ -d $1/lib/rustlib/$target ]] || return 1
    done
}
if has_all_targets "$(rustc --print sysroot)" || ! command -v micromamba > /dev/null; then
    rustup target add "${targets[@]}"
else
    if ! has_all_targets "$toolchain"; then
        libraries=("${targets[@]/#/rust-std-}")
        micromamba create -q -y -p "$toolchain" -c conda-forge rust=1.94.0 "${libraries[@]/%/=1.94.0}"
    fi
    export PATH=$toolchain/bin:$PATH CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
fi

echo "== AArch64 with NEON"
CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" \
    cargo test --locked --lib --no-default-features --target $arm --target-dir target/cross \
    -- "${each_kernel[@]}" rules:: solve:: engine::tests::templates

# Nothing is linked, so the dependencies' C and assembly need no real tools. For Windows, the archive
# is copied afterwards, so it must exist.
tools=$PWD/target/cross/tools
mkdir -p "$tools"
ln -sf "$(type -P true)" "$tools/ml64.exe"
cat > "$tools/empty-archive" << 'END'
#!/bin/sh
for argument; do case $argument in *.a) touch "${argument#-out:}" ;; esac; done
END
chmod +x "$tools/empty-archive"
export TARGET_CC=true TARGET_AR=$tools/empty-archive PATH=$tools:$PATH
for target in "${other_systems[@]}"; do
    echo "== clippy for $target"
    cargo clippy --locked --target "$target" --target-dir target/cross -- -D warnings
done

#!/usr/bin/env bash
# Makes other Rust targets usable, and prints the `export` lines that cargo needs for them:
#
#   exports=$(.ci/add-targets.sh aarch64-unknown-linux-gnu) && eval "$exports"
#   cargo test --target aarch64-unknown-linux-gnu      # runs under qemu
#
# Where rustup cannot add a target, its standard library is compiled once from conda-forge's
# rust-src into a private sysroot. Only that step uses RUSTC_BOOTSTRAP.
# CPUMATH_BUILD_STD=1 takes that way anyhow. A set RUSTFLAGS makes cargo ignore the per-target flags printed here.
set -euo pipefail
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"
exec 3>&1 1>&2 # Progress goes to stderr, the exports to descriptor 3.

here=$(dirname "$(realpath "$0")")
version=$(rustc -V | cut -d' ' -f2)
commit=$(rustc -vV | sed -n 's/^commit-hash: //p')
root=$ISA_CACHE/rust-$version-${commit:0:9}
# Resolved before any `cd`, so that this checkout's rust-toolchain.toml counts.
toolchain=$(rustc --print sysroot)
mkdir -p "$root"
exec 9>"$root/lock" && flock 9

build_std() {
    local target=$1 lib=$2 what flags=
    need_conda "$root/src" --no-deps "rust-src=$version"
    case $target in
    *-linux-*) what=(-p sysroot --features backtrace) ;;
    wasm32-*) what=(-p sysroot) flags=' -Cpanic=abort' ;;
    *) what=(-p alloc --features compiler-builtins-mem) ;;
    esac
    rm -rf "$root/build" "$lib.new"
    # The flag and the metadata tag keep std's own libc, hashbrown and so on apart from ours.
    (cd "$root/src/lib/rustlib/src/rust/library" &&
        env -u CARGO_ENCODED_RUSTFLAGS RUSTC="$toolchain/bin/rustc" RUSTC_BOOTSTRAP=1 \
            __CARGO_DEFAULT_LIB_METADATA=private-sysroot \
            RUSTFLAGS="-Zforce-unstable-if-unmarked -Cembed-bitcode=yes -Awarnings$flags" \
            "$toolchain/bin/cargo" build -q --locked --release --target "$target" \
            --target-dir "$root/build" "${what[@]}")
    mkdir -p "$lib.new"
    cp "$root/build/$target/release/deps/"*.{rlib,rmeta} "$lib.new/"
    if [[ $target == wasm32-wasip1 ]]; then
        need_packages wasi-libc
        mkdir "$lib.new/self-contained"
        cp /usr/lib/wasm32-wasi/{crt1-command.o,libc.a} "$lib.new/self-contained/"
    fi
    mv "$lib.new" "$lib" # Last, so that an interrupted build is done again.
    rm -rf "$root/build"
}

# Sets cargo's variable $2 for the target $1, here and for the caller.
set_for() {
    local name
    name=CARGO_TARGET_$(tr 'a-z.-' 'A-Z__' <<<"$1")_$2
    export "$name=$3"
    printf 'export %s=%q\n' "$name" "$3" >&3
}

for target; do
    if [[ $target == aarch64-unknown-linux-gnu ]]; then
        need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
        set_for "$target" LINKER aarch64-linux-gnu-gcc
        # Plain Armv8.0, so anything newer than baseline NEON faults.
        set_for "$target" RUNNER 'qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu'
    fi
    if [[ $target == wasm32-wasip1 ]]; then
        need_node
        # Without `--no-liftoff`, a long call stays in its first, unoptimised compilation.
        set_for "$target" RUNNER "$(command -v node) --no-warnings --no-liftoff $here/run-wasi.mjs"
    fi
    [[ -z ${CPUMATH_BUILD_STD:-} && -d $toolchain/lib/rustlib/$target ]] && continue
    lib=$root/sysroot/lib/rustlib/$target/lib
    if [[ ! -d $lib ]]; then
        [[ -z ${CPUMATH_BUILD_STD:-} ]] && timeout 120 rustup target add "$target" 2>/dev/null && continue
        echo "rustup cannot add $target; building its standard library"
        build_std "$target" "$lib"
    fi
    set_for "$target" RUSTFLAGS "--sysroot=$root/sysroot"
    set_for "$target" RUSTDOCFLAGS "--sysroot=$root/sysroot"
done

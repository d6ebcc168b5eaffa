#!/usr/bin/env bash
# Times plain C loops on the drop-in that is installed under PREFIX, and on glibc: run.sh PREFIX
#
# A column is named for its library, and for its width in the vector ABI or s for scalar calls.
# The libraries of loops are left in target/libm-bench.
set -euo pipefail
prefix=$(realpath "${1:?usage: run.sh PREFIX}")
cd "$(dirname "$0")"
out=$(realpath -m ../../../target/libm-bench)
mkdir -p "$out"

declare -a cflags libs
eval "cflags=($(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags cpumath-libm))"
eval "libs=($(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --libs cpumath-libm))"
libraries=()

# Compiles the loops of the width $1 with the further flags, and links them with each maths library.
build() {
    gcc -c -O3 -fPIC -fno-builtin-sincos -fno-builtin-sincosf "${cflags[@]}" "${@:2}" ../tests/loops.c -o "$out/loops.o"
    gcc -shared "$out/loops.o" "${libs[@]}" -Wl,-rpath,"$prefix/lib" -o "$out/ours-$1"
    gcc -shared "$out/loops.o" -lm -o "$out/glibc-$1"
    libraries+=("$out/ours-$1" "$out/glibc-$1")
}

build s -fno-tree-vectorize
if [[ $(uname -m) == x86_64 ]]; then
    build b -fopenmp-simd
    if grep -qw avx2 /proc/cpuinfo; then build d -fopenmp-simd -march=x86-64-v3; fi
    if grep -qw avx512vl /proc/cpuinfo; then build e -fopenmp-simd -march=x86-64-v4 -mprefer-vector-width=512; fi
fi
cargo bench --quiet --package cpumath-libm --bench time -- "${libraries[@]}"

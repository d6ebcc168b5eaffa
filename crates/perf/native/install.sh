#!/usr/bin/env bash
# Installs the native peers of `cargo xtask bench-matrix` outside the checkout, on Linux: OpenBLAS
# and SLEEF from conda-forge, Intel's MKL and SVML from PyPI (x86-64 only) and the loops of loops.c.
# libmvec comes with glibc. Needs micromamba, pip and a C compiler, and about 1 GB.
set -euo pipefail

root=${CPUMATH_PEERS:-$HOME/.cache/cpumath-peers}
here=$(dirname "$(realpath "$0")")
mkdir -p "$root/loops"

compile_loops() {
    local backend=$1 bytes=$2
    shift 2
    "${CC:-cc}" -O3 -Wall -Wextra -Werror -shared -fPIC "-DVECTOR_BYTES=$bytes" "$@" \
        "$here/loops.c" -o "$root/loops/$backend.so"
}

if [[ ! -e $root/conda/lib/libsleef.so.3 ]]; then
    micromamba create --quiet --yes --prefix "$root/conda" --channel conda-forge \
        libopenblas=0.3.34 sleef=3.9
fi

if [[ $(uname -m) == x86_64 ]]; then
    compile_loops sse2 16
    compile_loops avx2 32 -mavx2 -mfma
    compile_loops avx512 64 -mavx512f
    # MKL's dependencies are threading run-times, which one thread does not need.
    if [[ ! -e $root/mkl/lib/libmkl_rt.so.3 ]]; then
        python3 -m pip install --quiet --no-deps --ignore-installed --prefix "$root/mkl" 'mkl==2026.*'
    fi
    # Intel's licence lets SVML be called and timed, but not disassembled.
    if [[ ! -e $root/svml/lib/libsvml.so ]]; then
        python3 -m pip install --quiet --no-deps --ignore-installed --prefix "$root/svml" \
            'intel-cmplr-lib-rt==2026.*'
    fi
else
    compile_loops neon 16
fi
echo "The native peers are in $root"

#!/usr/bin/env bash
# Installs the C libraries into a fresh prefix, and judges them with programs in C and C++.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
source .ci/common.sh
need_packages binutils gcc g++ clang libc6-dev pkgconf cmake make

# The most bytes that a call of cpumath_sin may add to a stripped static program, beyond Rust's runtime.
size_limit=80000
# The most for that runtime, which is mostly std's code to print a backtrace.
runtime_limit=400000

programs=$PWD/crates/c-judge/programs
rust_forms=$(realpath -m "${CARGO_TARGET_DIR:-target}/release/libc_judge.a")
warnings=(-Wall -Wextra -pedantic -Werror)
sanitizers=("-fsanitize=address,undefined" -fno-sanitize-recover=all -ffp-contract=off)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/a prefix"

fail() {
    echo "check-c: $*" >&2
    exit 1
}

# Sets `flags` to pkg-config's answer, in which a space in a path has a backslash.
flags=()
ask_pkg_config() {
    local answer
    answer=$(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs "$@")
    eval "flags=($answer)"
}

install_and_move() {
    # Built beside verify-ulp, the libraries get its features, and so share its compiled rootmath.
    cargo xtask install-c --prefix "$work/first" --cargo-arg --package=c-judge --cargo-arg --package=verify-ulp
    mv "$work/first" "$prefix"
    crates/c-judge/list-functions.sh "$prefix/include/cpumath.h" >"$work/functions.inc"
}

check_header() {
    local compiler
    for compiler in gcc clang; do
        "$compiler" -fsyntax-only "${warnings[@]}" -Wshadow -Wstrict-prototypes -x c -std=c99 "$prefix/include/cpumath.h"
        "$compiler" -fsyntax-only "${warnings[@]}" -Wshadow -x c++ -std=c++11 "$prefix/include/cpumath.h"
    done
}

# Each library defines all that the header declares, and nothing else.
check_symbols() {
    sed -nE 's/^\w.*[ *](cpumath_\w+)\(.*\);$/\1/p' "$prefix/include/cpumath.h" | sort >"$work/declared"
    nm -jD --defined-only "$prefix/lib/libcpumath.so" | sort | diff "$work/declared" -
    nm -jg --defined-only "$prefix/lib/libcpumath.a" | sort | diff "$work/declared" -
    local soname
    soname=$(objdump -p "$prefix/lib/libcpumath.so" | awk '$1 == "SONAME" { print $2 }')
    [[ $soname == libcpumath.so.?* && $prefix/lib/$soname -ef $prefix/lib/libcpumath.so ]] || fail "bad soname '$soname'"
    echo "Both libraries export just the header's $(wc -l <"$work/declared") functions"
}

size_of_program() {
    gcc -O2 -s -x c - "${flags[@]}" -o "$work/program" <<<"$1" && wc -c <"$work/program"
}

check_one_call() {
    local wanted=-0x1.b453ab76bf397p-1 empty runtime added
    ask_pkg_config --static cpumath
    gcc -static "$programs/one_call.c" "${flags[@]}" -o "$work/one_call"
    [[ $("$work/one_call") == "$wanted" ]] || fail "a wholly static program is wrong"

    ask_pkg_config cpumath-static
    gcc -O2 "$programs/one_call.c" "${flags[@]}" -o "$work/one_call"
    [[ $(CPUMATH_BACKEND=bogus "$work/one_call" 2>&1) == 'cpumath: CPUMATH_BACKEND: '*"$wanted" ]] ||
        fail "a bad CPUMATH_BACKEND must give a warning, and then the result"
    [[ $(nm -j "$work/one_call" | grep '^cpumath_') == cpumath_sin ]] || fail "one call links other functions"
    strip "$work/one_call"
    empty=$(size_of_program 'int main(void) { return 0; }')
    runtime=$(size_of_program 'const char *cpumath_version(void); int main(void) { return *cpumath_version(); }')
    added=$(($(wc -c <"$work/one_call") - runtime))
    echo "Rust's runtime adds $((runtime - empty)) bytes, and cpumath_sin $added; the limit for that is $size_limit"
    ((added <= size_limit && runtime - empty <= runtime_limit)) || fail "one call adds too much"
}

# The kernels' program makes the library print one message, so that is shown only on a failure.
run_programs() {
    "$1/functions"
    "$1/kernels" 2>"$work/stderr" || fail "$(<"$work/stderr")"
}

block_of() {
    awk -v language="$1" '/^```/ { inside = substr($0, 4) == language; next } inside' docs/c.md
}

# The manual's program prints what the manual says.
check_manual() {
    ask_pkg_config cpumath
    block_of c | gcc -std=c99 "${warnings[@]}" -x c - "${flags[@]}" -o "$work/manual"
    LD_LIBRARY_PATH=$prefix/lib "$work/manual" | diff - <(block_of text)
}

check_with_pkg_config() {
    ask_pkg_config cpumath
    gcc -std=c99 "${warnings[@]}" "${sanitizers[@]}" -I"$work" "$programs/functions.c" "${flags[@]}" "$rust_forms" \
        -Wl,--gc-sections -lpthread -ldl -lm -o "$work/functions"
    ask_pkg_config cpumath-static
    g++ -std=c++11 "${warnings[@]}" "${sanitizers[@]}" "$programs/kernels.cpp" "${flags[@]}" -o "$work/kernels"
    LD_LIBRARY_PATH=$prefix/lib run_programs "$work"
}

# With the other compiler, the other library, and the back end that every CPU has.
check_with_cmake() {
    CC=clang CXX=clang++ CXXFLAGS=-ffp-contract=off cmake -S "$programs" -B "$work/cmake" --log-level=WARNING \
        -DCMAKE_PREFIX_PATH="$prefix" -DRUST_FORMS="$rust_forms" >/dev/null
    cmake --build "$work/cmake" --parallel 2 >/dev/null
    CPUMATH_BACKEND=scalar run_programs "$work/cmake" | tee "$work/stdout"
    grep -q 'functions on scalar' "$work/stdout" || fail "CPUMATH_BACKEND was ignored"
}

install_and_move
check_header
check_symbols
check_one_call
check_manual
check_with_pkg_config
check_with_cmake
gcc -fsyntax-only -Wall -Wextra -Werror -I"$prefix/include" -I"$work" "$programs/bench.c"

if [[ -e .ci/check-libm.sh ]]; then
    .ci/check-libm.sh "$prefix"
fi

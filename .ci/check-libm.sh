#!/usr/bin/env bash
# Judges the drop-in libm that is installed under PREFIX: check-libm.sh PREFIX [CHECK...]
set -euo pipefail
prefix=$(realpath "${1:?usage: check-libm.sh PREFIX [CHECK...]}")
shift
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
source .ci/common.sh

checks=(symbols conformance process loops languages programs accuracy)
need_packages binutils gcc g++ gfortran pkg-config mawk qemu-user python3
need_packages "libpython$(/usr/bin/python3 -c 'import sys; print(*sys.version_info[:2], sep=".")')-testsuite"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tests=crates/cpumath-libm/tests
library=$prefix/lib/libcpumath-libm.so
# LD_PRELOAD cannot quote a space, so the library is named without its folder.
export LD_LIBRARY_PATH=$prefix/lib PKG_CONFIG_PATH=$prefix/lib/pkgconfig
preloaded=(env LD_PRELOAD=libcpumath-libm.so)
declare -a cflags libs
eval "cflags=($(pkg-config --cflags cpumath-libm)) libs=($(pkg-config --libs cpumath-libm))"
strict=(-Wall -Wextra -Werror)

fail() {
    echo "check-libm: $*" >&2
    exit 1
}

is_x86() { [[ $(uname -m) == x86_64 ]]; }

# The library exports the names that glibc 2.36 has for the catalogue's functions, and nothing else.
check_symbols() {
    local functions system=("$(gcc -print-file-name=libm.so.6)")
    is_x86 && system+=("$(gcc -print-file-name=libmvec.so.1)")
    functions=$(sed -n 's/.*(Elementwise \[[^]]*\] \([a-z0-9_]*\),.*/\1/p' crates/rootmath/src/catalogue/rows.rs | paste -sd'|')
    nm -D --defined-only "${system[@]}" |
        sed -En 's/.* (.*[^@])@+GLIBC_2\.([0-9]|[12][0-9]|3[0-6])(\.[0-9]+)?$/\1/p' |
        grep -Ex "(_ZGV[b-e]N[0-9]+v+_|__)?($functions|pow10|gamma)(f|f32|f64|f32x)?(_r)?(_finite)?" |
        sort -u >"$work/wanted"
    nm -D --defined-only --format=just-symbols "$library" | sort | diff "$work/wanted" -

    # A call of std's maths would come back into the library.
    if objdump -R "$library" | awk '{ sub(/@.*/, "", $3); print $3 }' | grep -Fxf "$work/wanted"; then
        fail "the library calls its own names"
    fi
}

check_conformance() {
    local program backend
    gcc -c -O2 "${strict[@]}" $tests/harness.c -o "$work/harness.o"
    for program in conformance quiet; do
        gcc -O1 -frounding-math "${strict[@]}" "$tests/$program.c" "$work/harness.o" -Wl,--no-as-needed "${libs[@]}" -o "$work/$program"
    done
    "$work/conformance" sbcde
    "$work/quiet" sbde 200
    is_x86 || return 0
    # These split the wider registers, and SSE2 has fast tiers of its own.
    for backend in avx2 sse2; do
        grep -qw $backend /proc/cpuinfo && CPUMATH_BACKEND=$backend "$work/conformance" sbcde 3
    done
    CPUMATH_BACKEND=sse2 "$work/quiet" sb 200
}

check_process() {
    local build=(gcc -O1 -fno-builtin "${strict[@]}" "$tests/process.c" -pthread) message
    "${build[@]}" -lm -o "$work/process"
    "${preloaded[@]}" "$work/process"
    message=$(CPUMATH_BACKEND=abacus "${preloaded[@]}" "$work/process" 2>&1)
    [[ $message == 'cpumath: CPUMATH_BACKEND: back end "abacus" is unknown'* ]] || fail "no word of a bad back end"
    "${build[@]}" "${libs[@]}" -o "$work/process"
    "$work/process"

    gcc -std=c99 -DOWN "${strict[@]}" $tests/signgam.c "${libs[@]}" -o "$work/signgam"
    "$work/signgam" || fail "lgamma wrote to a program's own signgam"
    is_x86 || return 0
    # This stands in for the libm of glibc before 2.23, at link time only.
    echo 'GLIBC_2.2.5 { global: *; };' >"$work/versions"
    echo 'int signgam; void lgamma(void) {}' | gcc -shared -fPIC -fno-builtin -xc - -o "$work/old-libm" \
        -Wl,-soname,libm.so.6,--version-script,"$work/versions"
    gcc -std=c99 "${strict[@]}" $tests/signgam.c "$work/old-libm" -o "$work/signgam"
    "${preloaded[@]}" "$work/signgam" || fail "lgamma missed an old program's signgam"
}

# Runs a command, which must print what is in $work/wanted and call $1 vector forms whose names start with $2.
# Symbols are bound lazily, so the dynamic linker lists only those that are called.
expect_vectors() {
    local called
    LD_DEBUG=bindings "${@:3}" 2>"$work/bindings" | diff "$work/wanted" -
    called=$(grep -o "to .*libcpumath-libm.*symbol \`$2.*" "$work/bindings" | sort -u | wc -l || true)
    ((called == $1)) || fail "${*:3} called $called forms $2 of the drop-in, not $1"
}

# Builds the plain loops with these flags.
build_loops() {
    gcc "$@" "${cflags[@]}" "${strict[@]}" -Wno-unknown-pragmas $tests/loops.c "$work/hash.o" "${libs[@]}" -Wl,-z,lazy -o "$work/loops"
}

check_loops() {
    local sincos=(-fopenmp-simd -fno-builtin-sincos -fno-builtin-sincosf) loops=$work/loops
    gcc -c -O2 "${cflags[@]}" "${strict[@]}" $tests/hash_loops.c -o "$work/hash.o"
    build_loops -O0
    "$loops" >"$work/wanted"
    build_loops -O3 -march=native
    "$loops" | diff "$work/wanted" -
    is_x86 || return 0

    build_loops -O3
    expect_vectors 52 _ZGVb "$loops"
    # The linker takes libmvec's versioned symbols here, and preloading must replace those too.
    build_loops -O3 -Wl,--no-as-needed -lmvec -lm -Wl,--as-needed
    expect_vectors 52 _ZGVb "${preloaded[@]}" "$loops"
    build_loops -O3 "${sincos[@]}"
    expect_vectors 54 _ZGVb qemu-x86_64 -cpu qemu64,-pni "$loops"
    build_loops -O3 "${sincos[@]}" -mavx
    # With AVX alone, GCC takes the b form of sincosf.
    expect_vectors 53 _ZGVc "$loops"
    expect_vectors 53 _ZGVc qemu-x86_64 -cpu SandyBridge,check=off "$loops"
    if grep -qw avx2 /proc/cpuinfo; then
        build_loops -O3 "${sincos[@]}" -mavx2
        expect_vectors 54 _ZGVd "$loops"
    fi
    if grep -qw avx512f /proc/cpuinfo; then
        build_loops -O3 "${sincos[@]}" -mavx512f -mprefer-vector-width=512
        expect_vectors 54 _ZGVe "$loops"
    fi
}

# The compiler $1 on the file $2, whose loops call $3 functions.
check_language() {
    local build=("$1" "${cflags[@]}" "${strict[@]}" -pedantic "$tests/$2" "${libs[@]}" "-Wl,-z,lazy" -o "$work/program")
    "${build[@]}" -O0
    "$work/program" >"$work/wanted"
    "${build[@]}" -O3
    is_x86 || set -- "$1" "$2" 0
    expect_vectors "$3" _ZGVb "$work/program"
}

check_languages() {
    check_language g++ overloads.cc 6
    check_language gfortran arrays.f90 8
}

check_programs() {
    (cd "$work" && "${preloaded[@]}" /usr/bin/python3 -c 'import math; assert math.exp(2.467).hex() == "0x1.792f5f1d61273p+3"' &&
        "${preloaded[@]}" /usr/bin/python3 -m test --quiet test_math test_cmath test_float)

    local model=(mawk -f "$tests/ricker.awk") old_cpu=(env "GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-AVX2")
    [[ $("${preloaded[@]}" "${model[@]}") == 0.0866162 ]] || fail "the stock has changed"
    [[ $("${old_cpu[@]}" "${preloaded[@]}" "${model[@]}") == 0.0866162 ]] || fail "the stock depends on the CPU"
    echo "On glibc the stock gives $("${model[@]}"), and without FMA $("${old_cpu[@]}" "${model[@]}")"
}

check_accuracy() {
    cargo xtask verify-ulp --subject "c:$library" --type f32,f64 --samples 1e4
}

(($#)) || set -- "${checks[@]}"
for check; do
    [[ " ${checks[*]} " == *" $check "* ]] || fail "unknown check '$check'; the checks are: ${checks[*]}"
    start=$SECONDS
    "check_$check"
    echo "libm: $check passed in $((SECONDS - start)) s"
done

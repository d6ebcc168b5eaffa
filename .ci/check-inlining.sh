#!/usr/bin/env bash
# Fails if an optimised program keeps an intrinsic or a vector primitive as a function of its own.
# That happens when a helper is not inlined into a back end's `enter`: results stay right, but each
# instruction becomes a call. The linker drops unused functions, so any that is left is called.
#
#   .ci/check-inlining.sh PROGRAM BACKEND...
#
# PROGRAM must use every operation. Each BACKEND's instructions must appear in it.
set -euo pipefail
program=$1
shift
objdump=objdump
[[ $1 == neon ]] && objdump=aarch64-linux-gnu-objdump
listing=$(mktemp)
trap 'rm -f "$listing"' EXIT
"$objdump" --disassemble --demangle --no-show-raw-insn "$program" >"$listing"

declare -A telltale=(
    [sse2]='\smulps +%xmm'
    [avx2]='\svmulps +%ymm'
    [avx512]='\svmulps +%zmm'
    [neon]='\sfmul\s+v[0-9]+\.4s'
)
for backend; do
    grep -qE "${telltale[$backend]}" "$listing" || { echo "$program has no $backend code" >&2; exit 1; }
done
grep -qE '^[0-9a-f]+ <.*cpumath' "$listing" || { echo "$program has no symbols" >&2; exit 1; }

# Detecting the CPU is no inner loop, and `enter`, `vectorize`, `named` and a label's `call` are the ways into a back end.
# The emulated multiply-add has a cold path. A leaf of over 40 instructions is a whole function of a
# vector, such as the exponential, which its callers share.
primitive='core::core_arch::|pulp::(core_arch|x86|aarch64)::|cpumath_core::vector::|cpumath_simd::backends::'
allowed='cpuid|xgetbv|is_available|AnyToken::detect|vectorize|::enter|::named::|Label>::call|fused::(by_lane|in_integers)'
functions() {
    awk '/^[0-9a-f]+ </ { name = $0; size = 0 } { size++ } /^$/ && !(name ~ /::with_features/ && size > 42) { print name }' "$listing" - <<<''
}
if functions | grep -E "<.*($primitive)" | grep -vE "$allowed" | cut -d' ' -f2- | sort | uniq -c | grep .; then
    echo "These are called out of line in $program. Mark their callers #[inline(always)]." >&2
    exit 1
fi
echo "No primitive is called out of line on: $*"

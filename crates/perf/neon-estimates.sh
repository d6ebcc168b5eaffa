#!/usr/bin/env bash
# Estimates the cycles per element of a few operations on Arm cores, on a machine that has none.
#
#   crates/perf/neon-estimates.sh [CPU...]     # names as in `llvm-mca -mtriple=aarch64 -mcpu=help`
#
# qemu records every instruction that the calls of benches/neon_probe.rs execute, and llvm-mca
# schedules each record. So no loop has to be found by name, and all of a call is counted. llvm-mca
# takes every load to hit the cache and every branch to be predicted. Set LLVM_MCA to choose it;
# older versions lack the default cores (19 has them).
# The records stay in target/neon-estimates.
set -euo pipefail
cd "$(dirname "$0")/../.."
(($#)) || set -- neoverse-n1 neoverse-v2
target=aarch64-unknown-linux-gnu
work=target/neon-estimates
built=target/$target/release

exports=$(.ci/add-targets.sh $target)
eval "$exports"
cargo build --quiet --release --target-dir target --target $target -p cpumath-simd -p rootmath
rm -rf $work
mkdir -p $work
# Not through cargo, which would cross-compile all the peers. Static, so that addresses are fixed.
read -ra flags <<<"${CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS:-}"
rustc "${flags[@]}" --edition 2024 -O --target $target -C linker=aarch64-linux-gnu-gcc \
    -C target-feature=+crt-static -C relocation-model=static -L $built/deps -L target/release/deps \
    --extern cpumath_simd=$built/libcpumath_simd.rlib --extern rootmath=$built/librootmath.rlib \
    benches/neon_probe.rs -o $work/probe

aarch64-linux-gnu-objdump --disassemble --no-show-raw-insn $work/probe >$work/listing
CPUMATH_BACKEND=neon qemu-aarch64 -d in_asm,exec,nochain -D $work/trace $work/probe >$work/calls

# The log lists the addresses of a block when it is translated, and its start whenever it runs.
awk -v work=$work '
    function trim(address) { sub(/^(0x)?0*/, "", address); sub(/:$/, "", address); return address }
    FILENAME ~ /listing$/ {
        address = trim($1)
        $1 = ""
        sub(/[0-9a-f]+ <.*/, ".") # Targets do not matter in a record.
        sub(/^ (bl .*|blr .*|ret)$/, " b .") # llvm-mca would charge a call 100 cycles.
        text[address] = $0
        next
    }
    /^IN:/ { start = "" }
    /^0x/ {
        if (start == "") { start = trim($1); block[start] = "" }
        block[start] = block[start] text[trim($1)] "\n"
    }
    /^Trace/ && /trace_boundary/ { boundaries++; next }
    /^Trace/ && boundaries % 2 {
        split($4, fields, "/")
        printf "%s", block[trim(fields[2])] >(work "/" (boundaries + 1) / 2 ".s")
    }
' $work/listing $work/trace

printf '# Estimates for NEON\n\nFrom llvm-mca, not from hardware. See [the method](../benchmarks.md#estimates-for-neon).\n\n'
printf '| Per element | Instructions |'
printf ' Cycles, %s |' "$@"
printf '\n|---|---|'
printf -- '---|%.0s' "$@"
call=0
while read -r name type length; do
    record=$work/$((++call)).s
    counts=("$(wc -l <$record)")
    for cpu; do
        "${LLVM_MCA:-llvm-mca}" -mtriple=aarch64 -mcpu="$cpu" -iterations=1 -all-views=false \
            -summary-view $record >$work/summary
        counts+=("$(awk '/^Total Cycles/ { print $3 }' $work/summary)")
    done
    printf '\n| %s %s |' "$name" "$type"
    printf '%s\n' "${counts[@]}" | awk -v n="$length" '{ printf " %.2f |", $1 / n }'
done <$work/calls
echo

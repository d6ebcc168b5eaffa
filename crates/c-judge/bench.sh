#!/usr/bin/env bash
# Times libcpumath beside the Rust forms, linked statically and dynamically. CPUMATH_BACKEND chooses the back end.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=${CARGO_TARGET_DIR:-target}/bench-c
cargo xtask install-c --prefix "$work" --cargo-arg --package=c-judge
crates/c-judge/list-functions.sh "$work/include/cpumath.h" >"$work/include/functions.inc"
cc -O2 -I"$work/include" -c crates/c-judge/programs/bench.c -o "$work/bench.o"
for library in a so; do
    cc "$work/bench.o" "$work/lib/libcpumath.$library" "$work/../release/libc_judge.a" \
        -Wl,--gc-sections,-rpath,"\$ORIGIN/lib" -lpthread -ldl -lm -o "$work/bench-$library"
    echo "libcpumath.$library"
    "$work/bench-$library"
done

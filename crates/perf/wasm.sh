#!/usr/bin/env bash
# Runs bench-matrix as WebAssembly with simd128 under node, and passes its arguments on. The plain
# loops and std are in the same build. The results go to target/bench-wasm.
set -euo pipefail
cd "$(dirname "$0")/../.."
exports=$(.ci/add-targets.sh wasm32-wasip1)
eval "$exports"
export CARGO_TARGET_WASM32_WASIP1_RUSTFLAGS="${CARGO_TARGET_WASM32_WASIP1_RUSTFLAGS:-} -Ctarget-feature=+simd128"
cargo run --release -p perf --bin bench-matrix --target wasm32-wasip1 -- --out "$PWD/target/bench-wasm" "$@"

#!/usr/bin/env bash
# Fails if one call adds too much to a stripped program built with cargo's default release profile.
# That happens when a call refers to the code or the tables of functions that it does not use.
set -euo pipefail
cd "$(dirname "$0")/.."

# The most bytes that it may add, and a call on `x: &[f32]`.
calls=(
    '60000 cpumath_simd::dot(x, x)'
    '84000 rootmath::slice::tanh(x, &mut [0.0; 2])'
)

# Under `target`, so that the toolchain file counts and a second run builds little.
crate=target/check-sizes
mkdir -p "$crate/src"
cp Cargo.lock "$crate"
cat >"$crate/Cargo.toml" <<END
[package]
name = "one-call"
edition = "2024"

[workspace]

[dependencies]
cpumath-simd.path = "../../crates/cpumath-simd"
rootmath.path = "../../crates/rootmath"

[profile.release.package.one-call]
strip = true
END

size_with() {
    cat >"$crate/src/main.rs" <<END
fn main() {
    let x: &[f32] = std::hint::black_box(&[1.0, 2.0]);
    std::hint::black_box($1);
}
END
    cargo build -q --release --manifest-path "$crate/Cargo.toml" --target-dir target || return
    wc -c <target/release/one-call
}

empty=$(size_with x)
status=0
for row in "${calls[@]}"; do
    read -r limit call <<<"$row"
    size=$(size_with "$call")
    echo "$call adds $((size - empty)) bytes; the limit is $limit"
    ((size - empty <= limit)) || status=1
done
exit "$status"

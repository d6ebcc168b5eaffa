#!/usr/bin/env bash
# Installs the C libraries into a fresh prefix, and judges them with programs in C and C++.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/a prefix"

# Built beside verify-ulp, the libraries get its features, and so share its compiled rootmath.
cargo xtask install-c --prefix "$prefix" --cargo-arg --package=verify-ulp

if [[ -e .ci/check-libm.sh ]]; then
    .ci/check-libm.sh "$prefix"
fi

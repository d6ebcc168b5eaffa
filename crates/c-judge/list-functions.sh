#!/usr/bin/env bash
# Prints functions.inc for programs/table.h: a line for each element-wise function in the header $1.
set -euo pipefail

sed -nE '/= Functions =/,/= Kernels =/ s/^cpumath_status cpumath_(\w+)_bf16\(size_t \w+(.*)\);$/FUNCTION(\1 \2)/p' "$1" |
    sed -E 's/, const int \*\w+/:n/g; s/, const \w+ \*\w+/:x/g; s/, \w+ \*\w+/:o/g; s/://g; s/ /, /'

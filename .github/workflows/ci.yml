name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  native:
    name: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            steps: rust test unoptimized sse2 wasm inlining
          - os: ubuntu-24.04-arm
            steps: rust test unoptimized neon embed inlining
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt
      - run: .ci/run ${{ matrix.steps }}

  # In Debian, because the emulated AVX-512 machine boots Debian's kernel.
  portable:
    runs-on: ubuntu-24.04
    container: rust:bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup toolchain install stable --profile minimal
      - run: .ci/run avx512 features generated accuracy sizes packages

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
            steps: rust test unoptimized neon embed hashes inlining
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
      - run: rustup toolchain install stable --profile minimal --component clippy
      - run: .ci/run avx512 features generated accuracy hashes sizes packages c

  msrv:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run msrv

  python:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install stable --profile minimal
      - run: .ci/run python

  # This job has not run yet: nothing has been tested on Windows or macOS.
  # `.ci/run` needs Debian, so it calls cargo itself.
  other-systems:
    name: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      # The tests read stored files, which must keep their line endings.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal
      - run: cargo test --workspace

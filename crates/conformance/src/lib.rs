//! What holds the libraries to their promises: one table of operations, which feeds the tests,
//! `cargo xtask verify-ulp` and the benchmarks.

pub mod operations;

//! What holds the libraries to their promises: one table of operations, which feeds the tests,
//! `cargo xtask verify-ulp` and the benchmarks, and adapters for other people's maths libraries.

pub mod operations;
#[cfg(feature = "verify")]
mod subjects;
#[cfg(feature = "verify")]
pub mod verify;

//! What the programs in `examples/` need besides arithmetic: their input files and a stopwatch.

mod dataset;
mod picture;
mod stopwatch;

use std::process::ExitCode;

pub use dataset::{Dataset, Example};
pub use picture::Picture;
pub use stopwatch::race;

/// The CRC-32 of the values' bytes, in hexadecimal. Two runs can compare every bit through it.
pub fn hash<T: bytemuck::Pod>(values: &[T]) -> String {
    format!("{:08x}", crc32fast::hash(bytemuck::cast_slice(values)))
}

/// Ends a program. Bad input gets one line on stderr, never a backtrace.
pub fn finish(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/promises.md")]
struct Promises;

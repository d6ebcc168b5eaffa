//! What the programs in `examples/` need besides arithmetic: their files, printing and a stopwatch.

mod colour_chunks;
mod console;
mod dataset;
mod picture;
mod stopwatch;

pub use console::{finish, print_result};
pub use dataset::{Dataset, Example};
pub use picture::Picture;
pub use stopwatch::race;

/// The CRC-32 of the values' bytes, in hexadecimal. Two runs can compare every bit through it.
pub fn hash<T: bytemuck::Pod>(values: &[T]) -> String {
    format!("{:08x}", crc32fast::hash(bytemuck::cast_slice(values)))
}

/// The lines of `text`, whether they end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

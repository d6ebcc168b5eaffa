//! What the example programs need besides arithmetic: their files, printing and a stopwatch.

mod console;
mod dataset;
mod libsvm;
mod output;
mod stopwatch;
mod text;

pub use console::{finish, print_result};
pub use dataset::Dataset;
pub use libsvm::Example;
pub use output::{check_creatable, write_new};
pub use stopwatch::race;
pub use text::read_characters;

/// The CRC-32 of the values' bytes, in hexadecimal. Two runs can compare every bit through it.
pub fn hash<T: bytemuck::Pod>(values: &[T]) -> String {
    format!("{:08x}", crc32fast::hash(bytemuck::cast_slice(values)))
}

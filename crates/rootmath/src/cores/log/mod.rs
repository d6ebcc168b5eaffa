//! The logarithm.

pub mod double_word;
pub mod fixed;
pub mod of_double_word;
pub mod triple_word;
pub mod wide;

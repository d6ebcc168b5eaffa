//! The exponential.

pub mod double_word;
#[cfg(feature = "special")]
pub mod estimate;
pub mod fixed;
pub mod quick;
pub mod scaling;
pub mod triple_word;
pub mod wide;

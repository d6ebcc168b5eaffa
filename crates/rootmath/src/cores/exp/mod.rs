//! The exponential.

pub mod double_word;
#[cfg(any(feature = "special", feature = "statistics"))]
pub mod estimate;
pub mod fixed;
pub mod quick;
pub mod scaling;
pub mod triple_word;
pub mod wide;

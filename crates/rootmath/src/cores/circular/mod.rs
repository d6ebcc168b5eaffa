//! The reduction of an angle, and its sine, cosine and tangent.

pub mod angle;
pub mod double_word;
pub mod fixed;
pub mod wide;

//! The angle of a point, from which all the inverse trigonometric functions follow.

pub mod double_word;
pub mod fixed;
pub mod triple_word;
pub mod wide;

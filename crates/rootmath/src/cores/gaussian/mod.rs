//! The error function and the tail of the normal distribution.

pub mod fixed;
pub mod pieces;
pub mod tail;

//! The public operations. Each is a free function on the active back end, and a method of
//! [`Backend`](crate::Backend) that checks the arguments and calls the entry point.

mod elementwise;
mod extremes;
mod matrix;
mod scatter;
mod sums;
mod unit;

pub use elementwise::*;
pub use extremes::*;
pub use matrix::*;
pub use scatter::*;
pub use sums::*;
pub use unit::*;

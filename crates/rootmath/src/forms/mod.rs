//! The ways to call a function, and the types that those calls take.
//!
//! Each form is a macro that takes a row of the [catalogue](crate::for_each_function). The crate's root
//! applies them to every row.

mod argument;
mod float;
#[cfg(feature = "rayon")]
pub mod par;
mod real;
pub mod single;
pub mod slice;

pub use argument::{Argument, floats, integers};
pub use float::{Float, Of, OnVectors};
pub use real::{Elements, Real};
pub use single::{On, single, single_with_integer};

//! Aligned arrays, a vector trait and kernels.
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "std")]
extern crate std;

mod float;
pub mod vector;

pub use float::Float;

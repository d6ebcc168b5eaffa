#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "alloc")]
mod aligned;
pub mod kernels;
mod matrix;
mod shape;
mod sparse;
pub mod vector;

#[cfg(feature = "alloc")]
pub use aligned::{AlignedArray, AllocError};
pub use matrix::Matrix;
pub use shape::{ShapeError, same_length};
pub use sparse::Sparse;
pub use vector::element::Element;
pub use vector::float::Float;

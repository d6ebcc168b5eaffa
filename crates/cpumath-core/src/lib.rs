#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "alloc")]
mod aligned;
mod element;
mod float;
pub mod kernels;
mod matrix;
mod shape;
mod sparse;
pub mod vector;

#[cfg(feature = "alloc")]
pub use aligned::{AlignedArray, AllocError};
pub use element::Element;
pub use float::Float;
pub use matrix::Matrix;
pub use shape::{ShapeError, same_length};
pub use sparse::Sparse;

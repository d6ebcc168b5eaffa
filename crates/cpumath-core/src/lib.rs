#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "alloc")]
mod aligned;
mod csr;
mod factor;
pub mod kernels;
mod matrix;
mod matrix_mut;
#[doc(hidden)]
pub mod shape;
mod sparse;
pub mod vector;

#[cfg(feature = "alloc")]
pub use aligned::{AlignedArray, AllocError};
#[doc(hidden)]
pub use csr::Columns;
pub use csr::{Csr, CsrIndex};
pub use factor::{AsFactor, Factor};
pub use matrix::Matrix;
pub use matrix_mut::MatrixMut;
pub use shape::{ShapeError, same_length};
pub use sparse::Sparse;
pub use vector::element::Element;
pub use vector::float::Float;

#![doc = include_str!("../README.md")]
#![no_std]
#![warn(missing_debug_implementations)]

#[cfg(feature = "std")]
extern crate std;

mod backend;
#[doc(hidden)]
#[macro_use]
pub mod backends;
mod entries;
#[doc(hidden)]
pub mod list;
mod ops;
#[cfg(feature = "rayon")]
pub mod par;
mod sizes;
#[cfg(feature = "rayon")]
#[doc(hidden)]
pub mod threads;

pub use backend::{Backend, BackendError};
#[doc(hidden)]
pub use backends::AnyToken;
#[cfg(feature = "alloc")]
pub use cpumath_core::{AlignedArray, AllocError, Packed};
pub use cpumath_core::{
    AsFactor, Csr, CsrIndex, Factor, Matrix, MatrixMut, ShapeError, Sparse, vector,
};
pub use entries::{Element, Float};
#[cfg(feature = "half")]
pub use half::{bf16, f16};
pub use ops::*;

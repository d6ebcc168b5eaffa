#![doc = include_str!("../README.md")]
#![no_std]
#![warn(missing_debug_implementations)]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

/// Marks a closure `#[inline(always)]`, which rustfmt would spread over several lines.
macro_rules! inlined {
    ($($closure:tt)*) => {{
        #[inline(always)]
        $($closure)*
    }};
}

/// A one-line example for the docs. It may use the crate's names, and `v(x)` for a one-lane `f32` vector.
macro_rules! example {
    ($line:literal) => {
        concat!(
            "```\n# use cpumath_core::{*, vector::*};\n# let v = |x: f32| Vector::splat(Scalar, x);\n",
            $line,
            "\n```"
        )
    };
}

#[cfg(feature = "alloc")]
mod aligned;
mod checked;
mod csr;
mod factor;
pub mod kernels;
mod matrix_mut;
mod packed;
#[doc(hidden)]
pub mod shape;
mod sparse;
pub mod vector;

#[cfg(feature = "alloc")]
pub use aligned::{AlignedArray, AllocError};
pub use checked::Matrix;
pub use csr::{Csr, CsrIndex};
#[doc(hidden)]
pub use factor::AnyFactor;
pub use factor::{AsFactor, Factor};
pub use matrix_mut::MatrixMut;
#[cfg(feature = "alloc")]
pub use packed::Packed;
#[doc(hidden)]
pub use packed::PackedColumns;
pub use shape::{ShapeError, same_length};
pub use sparse::Sparse;
pub use vector::simd::{Element, Float};

//! The raw kernels, each written once for every back end.
//!
//! Each takes a back end's token and then the arguments of the `cpumath-simd` function of the same
//! name, whose page gives the full contract. In short:
//!
//! - **Accuracy.** Element-wise kernels equal the plain loop, bit for bit. Sums follow one
//!   [`order`], and `matmul` one of its own.
//! - **Special values** follow IEEE 754, and a NaN is never dropped.
//! - **Panics.** Arguments whose lengths disagree panic before the first write.
//!
//! A token whose registers hold more than 64 bytes is refused at compile time:
//!
//! ```compile_fail,E0080
//! # use cpumath_core::{kernels, vector::{Pair, Scalar}};
//! kernels::scale(Pair(Pair(Pair(Pair(Scalar)))), 2.0, &mut [1.0f64; 20]);
//! ```

// Vector code must not pass through iterator adapters, which may be left out of line.
#![allow(clippy::needless_range_loop)]

mod block;
mod cache;
mod columns;
mod compressed;
mod cosine;
#[doc(hidden)]
pub mod custom;
mod elementwise;
mod enter;
mod extremes;
mod gather;
#[doc(hidden)]
pub mod label;
mod layer_norm;
mod map;
mod moments;
#[doc(hidden)]
pub mod narrow;
mod normalize;
mod operands;
pub mod order;
mod overflow;
#[doc(hidden)]
pub mod pairwise;
mod product;
mod rows;
mod scatter;
mod scratch;
mod squares;
mod sums;
mod tree;
#[doc(hidden)]
pub mod watched;

pub use columns::matvec_transposed;
pub use compressed::{add_scaled_rows, matvec_csr};
pub use cosine::cosine_similarity;
pub use elementwise::*;
pub use extremes::{argmax, argmin, max, max_abs, max_abs_diff, min};
pub use layer_norm::{layer_norm_rows, rms_norm_rows};
pub use moments::{mean, variance};
pub use normalize::{normalize, normalize_rows};
#[doc(hidden)]
pub use product::matmul_columns;
pub use product::{matmul, matmul_add};
pub use rows::{dist_sq_rows, matvec, matvec_sparse};
pub use scatter::{add_scaled_sparse, add_sparse, sdca_l1_update_sparse, zero_items};
pub use sums::{dist_sq, dot, dot_sparse, sum, sum_abs, sum_abs_diff, sum_sq, sum_sq_diff};

//! The raw kernels, each written once for every back end.
//!
//! Each takes a back end's token and then the arguments of the `cpumath-simd` function of the same
//! name, whose page gives the full contract. In short:
//!
//! - **Accuracy.** Element-wise kernels equal the plain loop, bit for bit. Sums follow one
//!   [`order`].
//! - **Special values** follow IEEE 754, and a NaN is never dropped.
//! - **Panics.** Arguments whose lengths disagree panic before the first write.

// Vector code must not pass through iterator adapters, which may be left out of line.
#![allow(clippy::needless_range_loop)]

mod columns;
mod elementwise;
mod extremes;
mod map;
mod operands;
pub mod order;
mod rows;
mod scatter;
mod stream;
mod sums;
mod unit;

pub use columns::matvec_transposed;
pub use elementwise::*;
pub use extremes::{argmax, argmin, max, max_abs, max_abs_diff, min};
pub use rows::{dist_sq_rows, matvec, matvec_sparse};
pub use scatter::{add_scaled_sparse, add_sparse, sdca_l1_update_sparse, zero_items};
pub use sums::*;
pub use unit::{cosine_similarity, normalize};

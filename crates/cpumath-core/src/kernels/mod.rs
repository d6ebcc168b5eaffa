//! The raw kernels, each written once for every back end.
//!
//! Each takes a back end's token and then the arguments of the `cpumath-simd` function of the same
//! name, whose page gives the full contract. In short:
//!
//! - **Accuracy.** Element-wise kernels equal the plain loop, bit for bit. Sums follow one
//!   [`order`].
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

use crate::vector::{Isa, Vector};

/// [`Token::enter`](crate::vector::Token::enter), for registers that the kernels' loops can handle.
#[inline(always)]
fn enter<S: Isa, R>(s: S, f: impl FnOnce() -> R) -> R {
    const {
        assert!(
            size_of::<Vector<S, f32>>() <= 64 && size_of::<Vector<S, f64>>() <= 64,
            "the kernels take registers of at most 64 bytes"
        );
    }
    s.enter(f)
}

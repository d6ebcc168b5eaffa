//! The order of summation, which is part of the API.
//!
//! There are L virtual lanes: 64 for `f32` and 32 for `f64`, whatever the registers hold. A block
//! is 64·L terms.
//!
//! 1. In a block, every lane starts at +0, and term i is added to lane i mod L, in order.
//! 2. The lanes fold by halves: lane j gains lane j + L/2, then lane j + L/4, and so on.
//! 3. More than one block is cut at [`split_point`], and the sum is left + right.
//!
//! `matvec_transposed` sums each column the same way with L = 1.
//!
//! If terms that may be negative give a sum that is not finite, the same steps are repeated on the n
//! terms times 2^−k, with k = ⌈log₂ n⌉ + 1, and the result is that sum times 2^k.
//!
//! A term is rounded at most 3 times as it is formed, 63 times in its lane and ⌈log₂(n/64)⌉ times
//! after that, so the error is at most (70 + log₂ n)·u·Σ|term|, with u half of `EPSILON`.
//!
//! # The matrix product
//!
//! A cell of `matmul` has an order of its own.
//!
//! 1. A block of [`PRODUCT_BLOCK`] terms starts at +0, and takes each in turn by a fused multiply-add.
//! 2. In a run of [`PRODUCT_RUN`] terms, the blocks' sums are added from left to right.
//! 3. More than one run is cut at [`split_point`], and the sum is left + right.
//!
//! A term is rounded at most 256 times in its block, 31 times in its run and ⌈log₂(k/8192)⌉ times after that.

use crate::Float;

/// The number of terms that one lane adds in a row.
pub const DEPTH: usize = 64;

/// The number of terms in one chain of fused multiply-adds in `matmul`.
pub const PRODUCT_BLOCK: usize = 256;

/// The number of terms whose blocks `matmul` adds from left to right.
pub const PRODUCT_RUN: usize = 32 * PRODUCT_BLOCK;

/// The bytes of all virtual lanes together.
pub(super) const LANE_BYTES: usize = 256;

/// The number of terms in a block of a sum in `T`.
#[doc = example!("assert_eq!(kernels::order::block_len::<f32>(), 4096);")]
pub const fn block_len<T: Float>() -> usize {
    DEPTH * lanes::<T>()
}

/// The number of virtual lanes.
pub(super) const fn lanes<T: Float>() -> usize {
    LANE_BYTES / size_of::<T>()
}

/// Where a sum of `len` terms is cut: after the largest power-of-two number of blocks that leaves
/// something over. `None` if there is only one block. `block_len` must be a power of two.
///
/// ```
/// use cpumath_core::kernels::order::split_point;
///
/// assert_eq!(split_point(4096, 4096), None);
/// assert_eq!(split_point(10_000, 4096), Some(8192));
/// ```
#[inline(always)]
pub const fn split_point(len: usize, block_len: usize) -> Option<usize> {
    if len > block_len {
        Some(1 << (len - 1).ilog2())
    } else {
        None
    }
}

/// k = ⌈log₂ n⌉ + 1. No sum of n finite terms, each times 2^−k, can overflow. Not part of the API.
#[doc(hidden)]
#[inline(always)]
pub fn headroom(terms: usize) -> i32 {
    (usize::BITS - terms.saturating_sub(1).leading_zeros()) as i32 + 1
}

//! Keeping a sum of squares in range, for the kernels that divide by a vector's length.
//!
//! They try the plain sums first. If a sum of squares overflowed, or is so small that underflow may
//! have cost it accuracy, they start again on the data scaled by a power of two.

use super::enter::outline;
use super::extremes::max_abs;
use super::{label, tree};
use crate::vector::{Lanes, Scalar, Vector};
use crate::{Element, Float};

/// Whether underflow in the terms of a sum of squares was negligible, and two such sums can be
/// multiplied in `f64`.
#[inline(always)]
pub(super) fn is_safe<T: Float>(squares: T) -> bool {
    let (least, most) = safe_range();
    least <= squares && squares <= most
}

#[inline(always)]
pub(super) fn safe_range<T: Float>() -> (T, T) {
    let least = T::power_of_two((2 * T::FRACTION_BITS as i32 + 16 - T::BIAS).max(-500));
    (least, T::power_of_two((T::BIAS - 2).min(500)))
}

/// The power of two that brings a vector's largest magnitude near 1. It is NaN if that is not
/// finite, and `None` if it is zero.
#[inline(never)]
pub(super) fn rescaling<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> Option<T::Wide> {
    let largest = outline!(s, label::overflow_scan, max_abs(s, x));
    let bias = T::Wide::BIAS;
    let exponent = (largest.to_word() >> T::Wide::FRACTION_BITS) as i32 - bias;
    let factor = Float::power_of_two((-exponent).max(1 - bias));
    (largest != Float::ZERO).then_some(if exponent > bias { Float::NAN } else { factor })
}

#[inline(always)]
pub(super) fn sqrt<T: Float>(x: T) -> T {
    Vector::splat(Scalar, x).sqrt().lane(0)
}

/// Σuv, Σu² and Σv², for u = a·x and v = b·y.
#[inline(always)]
pub(super) fn scaled_sums<S: Lanes<T::Wide>, T: Element>(
    s: S,
    x: &[T],
    y: &[T],
    a: T::Wide,
    b: T::Wide,
) -> [T::Wide; 3] {
    tree::long_sums(
        s,
        label::cosine_similarity,
        (x, y),
        inlined!(move |(x, y)| {
            let (x, y) = (x * a, y * b);
            [x * y, x * x, y * y]
        }),
    )
}

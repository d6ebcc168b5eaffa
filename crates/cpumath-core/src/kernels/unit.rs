//! Kernels that divide by a vector's length, and so must keep its square in range.
//!
//! Both try the plain sums first. If a sum of squares overflowed, or is so small that underflow may
//! have cost it accuracy, they start again on the data scaled by a power of two.

use super::{max_abs, order, sum_sq};
use crate::vector::{Lanes, Scalar, Vector};
use crate::{Element, Float, same_length};

/// The longest vector that is summed without vector loads.
const FEW: usize = 8;

/// The cosine of the angle between x and y: Σx·y / √(Σx²·Σy²).
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// assert_eq!(kernels::cosine_similarity(Scalar, &[3.0f32, -4.0], &[-6e30, 8e30]), -1.0);
/// ```
#[inline(always)]
pub fn cosine_similarity<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T], y: &[T]) -> T::Wide {
    same_length("x and y", x.len(), y.len());
    let [xy, xx, yy] = order::sums(
        s,
        (x, y),
        #[inline(always)]
        |(x, y)| [x * y, x * x, y * y],
    );
    if is_safe(xx) && is_safe(yy) {
        cosine([xy, xx, yy])
    } else {
        scaled_cosine(s, x, y)
    }
}

/// Scales d to a Euclidean length of 1.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [3.0f32, 4.0];
/// kernels::normalize(Scalar, &mut d);
/// assert_eq!(d, [0.6, 0.8]);
/// ```
#[inline(always)]
pub fn normalize<S: Lanes<T>, T: Float>(s: S, d: &mut [T]) {
    let mut squares = if d.len() <= FEW {
        few_squares(d)
    } else {
        sum_sq(s, d)
    };
    if !is_safe(squares) {
        let Some(factor) = rescaling(max_abs(s, d)) else {
            return;
        };
        super::scale(s, factor, d);
        squares = sum_sq(s, d);
    }
    super::scale(s, T::ONE / sqrt(squares), d);
}

/// [`sum_sq`] of at most [`FEW`] elements. Scalar loads take fresh data straight from the stores
/// that wrote it, whereas a masked load waits until those reach the cache.
#[inline(always)]
fn few_squares<T: Float>(x: &[T]) -> T {
    let square = |i| x.get(i).map_or(T::ZERO, |&x: &T| x * x);
    let [a, b, c, d] = [0, 1, 2, 3].map(|i| square(i) + square(i + FEW / 2));
    (a + c) + (b + d)
}

#[cold]
#[inline(never)]
fn scaled_cosine<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T], y: &[T]) -> T::Wide {
    match (rescaling(max_abs(s, x)), rescaling(max_abs(s, y))) {
        (Some(a), Some(b)) => cosine(order::sums(
            s,
            (x, y),
            #[inline(always)]
            move |(x, y)| {
                let (x, y) = (x * a, y * b);
                [x * y, x * x, y * y]
            },
        )),
        (Some(factor), None) | (None, Some(factor)) if factor.is_nan() => factor,
        _ => Float::ZERO,
    }
}

/// One root of the product, so that a vector's cosine with itself is exactly 1.
#[inline(always)]
fn cosine<T: Float>([xy, xx, yy]: [T; 3]) -> T {
    T::from_f64((xy.to_f64() / sqrt(xx.to_f64() * yy.to_f64())).clamp(-1.0, 1.0))
}

/// Whether underflow in the terms of a sum of squares was negligible, and two such sums can be
/// multiplied in `f64`.
#[inline(always)]
fn is_safe<T: Float>(squares: T) -> bool {
    let least = T::power_of_two((2 * T::FRACTION_BITS as i32 + 16 - T::BIAS).max(-500));
    let most = T::power_of_two((T::BIAS - 2).min(500));
    least <= squares && squares <= most
}

/// The power of two that brings a vector's largest magnitude near 1. It is NaN if that is not
/// finite, and `None` if it is zero.
fn rescaling<T: Float>(largest: T) -> Option<T> {
    let exponent = (largest.to_word() >> T::FRACTION_BITS) as i32 - T::BIAS;
    let factor = T::power_of_two((-exponent).max(1 - T::BIAS));
    (largest != T::ZERO).then_some(if exponent > T::BIAS { T::NAN } else { factor })
}

#[inline(always)]
fn sqrt<T: Float>(x: T) -> T {
    Vector::splat(Scalar, x).sqrt().lane(0)
}

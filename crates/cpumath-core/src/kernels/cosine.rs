//! The cosine of the angle between two vectors.

use super::label;
use super::squares::{is_safe, rescaling, scaled_sums, sqrt};
use super::tree;
use crate::shape::check_lengths;
use crate::vector::Lanes;
use crate::{Element, Float};

/// The cosine of the angle between x and y: Σx·y / √(Σx²·Σy²).
#[doc = example!("assert_eq!(kernels::cosine_similarity(Scalar, &[3.0f32, -4.0], &[-6e30, 8e30]), -1.0);")]
#[inline(always)]
pub fn cosine_similarity<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T], y: &[T]) -> T::Wide {
    check_lengths(("x", x.len()), ("y", y.len()));
    let [xy, xx, yy] = tree::sums(
        s,
        label::cosine_similarity,
        (x, y),
        inlined!(|(x, y)| [x * y, x * x, y * y]),
    );
    if is_safe(xx) && is_safe(yy) {
        cosine([xy, xx, yy])
    } else if Float::is_nan(xx + yy) {
        Float::NAN
    } else {
        scaled_cosine(s, x, y)
    }
}

#[cold]
#[inline(never)]
fn scaled_cosine<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T], y: &[T]) -> T::Wide {
    match (rescaling(s, x), rescaling(s, y)) {
        (Some(factor), _) | (_, Some(factor)) if factor.is_nan() => factor,
        (Some(a), Some(b)) => cosine(scaled_sums(s, x, y, a, b)),
        _ => Float::ZERO,
    }
}

/// It takes one root, of the product, so that a vector's cosine with itself is exactly 1.
#[inline(always)]
fn cosine<T: Float>([xy, xx, yy]: [T; 3]) -> T {
    T::from_f64((xy.to_f64() / sqrt(xx.to_f64() * yy.to_f64())).clamp(-1.0, 1.0))
}

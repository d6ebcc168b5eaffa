//! The least and greatest elements.

use crate::{Backend, Element, Float};

/// The largest |x|.
///
/// Exact. It is +0 if x is empty, and NaN if any element is.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::max_abs(&[3.0f32, -4.0]), 4.0);
/// ```
#[inline]
pub fn max_abs<T: Element>(x: &[T]) -> T::Wide {
    Backend::active().max_abs(x)
}

/// The largest |x − m|.
///
/// Each difference is rounded once. The result is +0 if x is empty, and NaN if any difference is.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::max_abs_diff(1.0, &[3.0f32, -4.0]), 5.0);
/// ```
#[inline]
pub fn max_abs_diff<T: Element>(m: T::Wide, x: &[T]) -> T::Wide {
    Backend::active().max_abs_diff(m, x)
}

/// The least element, or `None` if there is none.
///
/// Exact. It is NaN if any element is, and −0 is below +0.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::min(&[3.0f32, -4.0]), Some(-4.0));
/// ```
#[inline]
pub fn min<T: Float>(x: &[T]) -> Option<T> {
    Backend::active().min(x)
}

/// The index of the least element, or `None` if there is none.
///
/// A NaN beats every number, −0 is below +0, and the first index wins a tie.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::argmin(&[3.0f32, -4.0]), Some(1));
/// ```
#[inline]
pub fn argmin<T: Float>(x: &[T]) -> Option<usize> {
    Backend::active().argmin(x)
}

/// The greatest element, or `None` if there is none.
///
/// Exact. It is NaN if any element is, and −0 is below +0.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::max(&[3.0f32, -4.0]), Some(3.0));
/// ```
#[inline]
pub fn max<T: Float>(x: &[T]) -> Option<T> {
    Backend::active().max(x)
}

/// The index of the greatest element, or `None` if there is none.
///
/// A NaN beats every number, −0 is below +0, and the first index wins a tie.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::argmax(&[3.0f32, -4.0]), Some(0));
/// ```
#[inline]
pub fn argmax<T: Float>(x: &[T]) -> Option<usize> {
    Backend::active().argmax(x)
}

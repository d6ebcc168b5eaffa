//! The mean and the variance.

use crate::{Backend, Element};

/// Σx/n, or `None` if x is empty.
///
/// Barring underflow it is within (73 + log₂ n)·u·Σ|x|/n, where u is half of `EPSILON`. A constant slice
/// gives exactly that constant, and finite data never overflows. A NaN, or infinities of both signs,
/// give NaN, and any other infinity gives itself. Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::mean(&[0.1f32; 1000]), Some(0.1));
/// assert_eq!(cpumath_simd::mean(&[f64::MAX, f64::MAX, 0.0, 0.0]), Some(f64::MAX / 2.0));
/// ```
#[inline]
pub fn mean<T: Element>(x: &[T]) -> Option<T::Wide> {
    Backend::active().mean(x)
}

/// Σ(x − mean)²/n, the variance of the population, or `None` if x is empty.
///
/// It is never negative, and is exactly +0 for a finite constant. A normal result is within a relative
/// 400u, where u is half of `EPSILON`, however large the mean. That becomes 600u if the standard deviation
/// is below 2 ULP of the mean. It overflows only if the variance, give or take that error, does. A NaN
/// or an infinity gives NaN. Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::variance(&[40000.0f32, 40001.0, 40002.0, 40003.0]), Some(1.25));
/// ```
#[inline]
pub fn variance<T: Element>(x: &[T]) -> Option<T::Wide> {
    Backend::active().variance(x)
}

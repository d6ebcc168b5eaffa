//! Sums, dot products and distances.

use crate::{Backend, Element, Float, Sparse};

/// Σx.
///
/// A [sum](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, and NaN if any term is.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::sum(&[3.0f32, -4.0]), -1.0);
/// ```
#[inline]
pub fn sum<T: Element>(x: &[T]) -> T::Wide {
    Backend::active().sum(x)
}

/// Σx².
///
/// A [sum](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, and NaN if any term is.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::sum_sq(&[3.0f32, -4.0]), 25.0);
/// ```
#[inline]
pub fn sum_sq<T: Element>(x: &[T]) -> T::Wide {
    Backend::active().sum_sq(x)
}

/// Σ|x|.
///
/// A [sum](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, and NaN if any term is.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::sum_abs(&[3.0f32, -4.0]), 7.0);
/// ```
#[inline]
pub fn sum_abs<T: Element>(x: &[T]) -> T::Wide {
    Backend::active().sum_abs(x)
}

/// Σ(x − m)².
///
/// A [sum](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, and NaN if any term is.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::sum_sq_diff(1.0, &[3.0f32, -4.0]), 29.0);
/// ```
#[inline]
pub fn sum_sq_diff<T: Element>(m: T::Wide, x: &[T]) -> T::Wide {
    Backend::active().sum_sq_diff(m, x)
}

/// Σ|x − m|.
///
/// A [sum](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, and NaN if any term is.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::sum_abs_diff(1.0, &[3.0f32, -4.0]), 7.0);
/// ```
#[inline]
pub fn sum_abs_diff<T: Element>(m: T::Wide, x: &[T]) -> T::Wide {
    Backend::active().sum_abs_diff(m, x)
}

/// Σx·y.
///
/// A [sum](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, and NaN if any term is.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// assert_eq!(cpumath_simd::dot(&[3.0f32, -4.0], &[2.0, 1.0]), 2.0);
/// ```
#[inline]
#[track_caller]
pub fn dot<T: Element>(x: &[T], y: &[T]) -> T::Wide {
    Backend::active().dot(x, y)
}

/// Σ(x − y)².
///
/// A [sum](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, and NaN if any term is.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// assert_eq!(cpumath_simd::dist_sq(&[3.0f32, -4.0], &[-1.0, 0.0]), 32.0);
/// ```
#[inline]
#[track_caller]
pub fn dist_sq<T: Element>(x: &[T], y: &[T]) -> T::Wide {
    Backend::active().dist_sq(x, y)
}

/// Σs\[i\]·y\[k\], over each entry i at position k.
///
/// The bits are those of [`dot`] on the values and the gathered cells of y.
/// A [sum](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, and NaN if any term is.
///
/// # Panics
/// If `y.len()` is not `s.dim()`.
///
/// ```
/// # use cpumath_simd::Sparse;
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// assert_eq!(cpumath_simd::dot_sparse(s, &[9.0, 2.0]), 6.0);
/// ```
#[inline]
#[track_caller]
pub fn dot_sparse<T: Float>(s: Sparse<'_, T>, y: &[T]) -> T {
    Backend::active().dot_sparse(s, y)
}

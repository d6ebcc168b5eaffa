//! Kernels that divide by a vector's length.

use crate::{Backend, Element, Float, MatrixMut};

/// The cosine of the angle between x and y: Σx·y / √(Σx²·Σy²).
///
/// The result is in −1..=1, within (142 + 2·log₂ n)·u of the exact one, where u is half of
/// `EPSILON`. No finite input overflows or underflows on the way. It is NaN if any element is NaN or
/// infinite, and otherwise +0 if either vector is all zeros or empty.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// assert_eq!(cpumath_simd::cosine_similarity(&[3.0f32, -4.0], &[-6e30, 8e30]), -1.0);
/// ```
#[inline]
#[track_caller]
pub fn cosine_similarity<T: Element>(x: &[T], y: &[T]) -> T::Wide {
    Backend::active().cosine_similarity(x, y)
}

/// Divides d by its Euclidean length.
///
/// Each result is the IEEE quotient by the computed length, so a vector along an axis gives exactly ±1.
/// Each normal result has a relative error of at most (37 + log₂ n / 2)·u, where u is half of
/// `EPSILON`. No finite input overflows or underflows on the way. A vector of zeros is left as it
/// is. If any element is NaN or infinite, all become NaN.
/// Never panics.
///
/// ```
/// let mut d = [3.0f32, 4.0];
/// cpumath_simd::normalize(&mut d);
/// assert_eq!(d, [0.6, 0.8]);
/// ```
#[inline]
pub fn normalize<T: Float>(d: &mut [T]) {
    Backend::active().normalize(d)
}

/// [`normalize`] on each row, with its bits, accuracy and special values. Never panics.
///
/// Rows of 2, 3 or 4 columns with no gap between them are done several to a register.
///
/// ```
/// # use cpumath_simd::MatrixMut;
/// let mut points = [3.0f32, 0.0, 4.0, 0.0, -2.0, 0.0];
/// cpumath_simd::normalize_rows(MatrixMut::new(&mut points, 2, 3).unwrap());
/// assert_eq!(points, [0.6, 0.0, 0.8, 0.0, -1.0, 0.0]);
/// ```
#[inline]
pub fn normalize_rows<T: Float>(m: MatrixMut<'_, T>) {
    Backend::active().normalize_rows(m)
}

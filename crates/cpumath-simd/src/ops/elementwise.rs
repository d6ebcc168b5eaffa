//! Kernels that treat each position alone.

use crate::{Backend, Float};

/// d += a.
///
/// Equals the plain loop bit for bit, special values included.
/// Never panics.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::add_scalar(0.5, &mut d);
/// assert_eq!(d, [1.5, 2.5]);
/// ```
#[inline]
pub fn add_scalar<T: Float>(a: T, d: &mut [T]) {
    Backend::active().add_scalar(a, d)
}

/// d *= a.
///
/// Scaling an infinity or a NaN by zero gives NaN.
/// Equals the plain loop bit for bit, special values included.
/// Never panics.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::scale(2.0, &mut d);
/// assert_eq!(d, [2.0, 4.0]);
/// ```
#[inline]
pub fn scale<T: Float>(a: T, d: &mut [T]) {
    Backend::active().scale(a, d)
}

/// d = a·x.
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::scale_into(2.0, &[3.0, 4.0], &mut d);
/// assert_eq!(d, [6.0, 8.0]);
/// ```
#[inline]
#[track_caller]
pub fn scale_into<T: Float>(a: T, x: &[T], d: &mut [T]) {
    Backend::active().scale_into(a, x, d)
}

/// d = a·(d + b).
///
/// Equals the plain loop bit for bit, special values included.
/// Never panics.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::scale_add(2.0, 1.0, &mut d);
/// assert_eq!(d, [4.0, 6.0]);
/// ```
#[inline]
pub fn scale_add<T: Float>(a: T, b: T, d: &mut [T]) {
    Backend::active().scale_add(a, b, d)
}

/// d += a·x.
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::add_scaled(2.0, &[3.0, 4.0], &mut d);
/// assert_eq!(d, [7.0, 10.0]);
/// ```
#[inline]
#[track_caller]
pub fn add_scaled<T: Float>(a: T, x: &[T], d: &mut [T]) {
    Backend::active().add_scaled(a, x, d)
}

/// d = y + a·x.
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::add_scaled_into(2.0, &[3.0, 4.0], &[1.0, 1.0], &mut d);
/// assert_eq!(d, [7.0, 9.0]);
/// ```
#[inline]
#[track_caller]
pub fn add_scaled_into<T: Float>(a: T, x: &[T], y: &[T], d: &mut [T]) {
    Backend::active().add_scaled_into(a, x, y, d)
}

/// d += x.
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::add(&[2.0, 4.0], &mut d);
/// assert_eq!(d, [3.0, 6.0]);
/// ```
#[inline]
#[track_caller]
pub fn add<T: Float>(x: &[T], d: &mut [T]) {
    Backend::active().add(x, d)
}

/// d −= x.
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::sub(&[2.0, 4.0], &mut d);
/// assert_eq!(d, [-1.0, -2.0]);
/// ```
#[inline]
#[track_caller]
pub fn sub<T: Float>(x: &[T], d: &mut [T]) {
    Backend::active().sub(x, d)
}

/// d *= x.
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::mul(&[2.0, 4.0], &mut d);
/// assert_eq!(d, [2.0, 8.0]);
/// ```
#[inline]
#[track_caller]
pub fn mul<T: Float>(x: &[T], d: &mut [T]) {
    Backend::active().mul(x, d)
}

/// d /= x.
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::div(&[2.0, 4.0], &mut d);
/// assert_eq!(d, [0.5, 0.5]);
/// ```
#[inline]
#[track_caller]
pub fn div<T: Float>(x: &[T], d: &mut [T]) {
    Backend::active().div(x, d)
}

/// d = x + y.
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::add_into(&[3.0, 4.0], &[2.0, 2.0], &mut d);
/// assert_eq!(d, [5.0, 6.0]);
/// ```
#[inline]
#[track_caller]
pub fn add_into<T: Float>(x: &[T], y: &[T], d: &mut [T]) {
    Backend::active().add_into(x, y, d)
}

/// d = x − y.
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::sub_into(&[3.0, 4.0], &[2.0, 2.0], &mut d);
/// assert_eq!(d, [1.0, 2.0]);
/// ```
#[inline]
#[track_caller]
pub fn sub_into<T: Float>(x: &[T], y: &[T], d: &mut [T]) {
    Backend::active().sub_into(x, y, d)
}

/// d = x·y.
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::mul_into(&[3.0, 4.0], &[2.0, 2.0], &mut d);
/// assert_eq!(d, [6.0, 8.0]);
/// ```
#[inline]
#[track_caller]
pub fn mul_into<T: Float>(x: &[T], y: &[T], d: &mut [T]) {
    Backend::active().mul_into(x, y, d)
}

/// d = x / y.
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::div_into(&[3.0, 4.0], &[2.0, 2.0], &mut d);
/// assert_eq!(d, [1.5, 2.0]);
/// ```
#[inline]
#[track_caller]
pub fn div_into<T: Float>(x: &[T], y: &[T], d: &mut [T]) {
    Backend::active().div_into(x, y, d)
}

/// Limits each element of d to lo..=hi.
///
/// As with `f32::clamp`, a NaN element stays NaN and a zero within the bounds keeps its sign.
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If `lo > hi` or either bound is a NaN.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::clamp(0.0, 1.5, &mut d);
/// assert_eq!(d, [1.0, 1.5]);
/// ```
#[inline]
#[track_caller]
pub fn clamp<T: Float>(lo: T, hi: T, d: &mut [T]) {
    Backend::active().clamp(lo, hi, d)
}

/// d = x, limited to lo..=hi.
///
/// As with `f32::clamp`, a NaN element stays NaN and a zero within the bounds keeps its sign.
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If `lo > hi`, either bound is a NaN, or the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::clamp_into(0.0, 3.5, &[3.0, 4.0], &mut d);
/// assert_eq!(d, [3.0, 3.5]);
/// ```
#[inline]
#[track_caller]
pub fn clamp_into<T: Float>(lo: T, hi: T, x: &[T], d: &mut [T]) {
    Backend::active().clamp_into(lo, hi, x, d)
}

/// v += p·x, then w = v moved toward zero by t.
///
/// w is +0 if |v| ≤ t. Otherwise it is v − t for a v with a clear sign bit and v + t for the rest,
/// for a negative t too. A NaN in v gives a NaN in w.
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let (mut v, mut w) = ([0.5f32, 0.0], [9.0; 2]);
/// cpumath_simd::sdca_l1_update(0.25, &[1.0, -8.0], 1.0, &mut v, &mut w);
/// assert_eq!((v, w), ([0.75, -2.0], [0.0, -1.0]));
/// ```
#[inline]
#[track_caller]
pub fn sdca_l1_update<T: Float>(p: T, x: &[T], t: T, v: &mut [T], w: &mut [T]) {
    Backend::active().sdca_l1_update(p, x, t, v, w)
}

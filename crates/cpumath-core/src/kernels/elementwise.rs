//! Kernels that treat each position alone. None fuses a multiply and an add.

use super::map::map;
use crate::Float;
use crate::vector::{Lanes, Simd, Vector};

/// d += a.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [1.0f32, 2.0];
/// kernels::add_scalar(Scalar, 0.5, &mut d);
/// assert_eq!(d, [1.5, 2.5]);
/// ```
#[inline(always)]
pub fn add_scalar<S: Lanes<T>, T: Float>(s: S, a: T, d: &mut [T]) {
    map(s, [], [d], inlined!(move |[], [d]| [d + a]));
}

/// d *= a.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [1.0f32, 2.0];
/// kernels::scale(Scalar, 2.0, &mut d);
/// assert_eq!(d, [2.0, 4.0]);
/// ```
#[inline(always)]
pub fn scale<S: Lanes<T>, T: Float>(s: S, a: T, d: &mut [T]) {
    map(s, [], [d], inlined!(move |[], [d]| [d * a]));
}

/// d = a·x.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [0.0f32; 2];
/// kernels::scale_into(Scalar, 2.0, &[3.0, 4.0], &mut d);
/// assert_eq!(d, [6.0, 8.0]);
/// ```
#[inline(always)]
pub fn scale_into<S: Lanes<T>, T: Float>(s: S, a: T, x: &[T], d: &mut [T]) {
    map(s, [x], [d], inlined!(move |[x], _| [x * a]));
}

/// d = a·(d + b).
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [1.0f32, 2.0];
/// kernels::scale_add(Scalar, 2.0, 1.0, &mut d);
/// assert_eq!(d, [4.0, 6.0]);
/// ```
#[inline(always)]
pub fn scale_add<S: Lanes<T>, T: Float>(s: S, a: T, b: T, d: &mut [T]) {
    map(s, [], [d], inlined!(move |[], [d]| [(d + b) * a]));
}

/// d += a·x.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [1.0f32, 2.0];
/// kernels::add_scaled(Scalar, 2.0, &[3.0, 4.0], &mut d);
/// assert_eq!(d, [7.0, 10.0]);
/// ```
#[inline(always)]
pub fn add_scaled<S: Lanes<T>, T: Float>(s: S, a: T, x: &[T], d: &mut [T]) {
    map(s, [x], [d], inlined!(move |[x], [d]| [d + x * a]));
}

/// d = y + a·x.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [0.0f32; 2];
/// kernels::add_scaled_into(Scalar, 2.0, &[3.0, 4.0], &[1.0, 1.0], &mut d);
/// assert_eq!(d, [7.0, 9.0]);
/// ```
#[inline(always)]
pub fn add_scaled_into<S: Lanes<T>, T: Float>(s: S, a: T, x: &[T], y: &[T], d: &mut [T]) {
    map(s, [x, y], [d], inlined!(move |[x, y], _| [y + x * a]));
}

/// d += x.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [1.0f32, 2.0];
/// kernels::add(Scalar, &[2.0, 4.0], &mut d);
/// assert_eq!(d, [3.0, 6.0]);
/// ```
#[inline(always)]
pub fn add<S: Lanes<T>, T: Float>(s: S, x: &[T], d: &mut [T]) {
    map(s, [x], [d], inlined!(move |[x], [d]| [d + x]));
}

/// d −= x.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [1.0f32, 2.0];
/// kernels::sub(Scalar, &[2.0, 4.0], &mut d);
/// assert_eq!(d, [-1.0, -2.0]);
/// ```
#[inline(always)]
pub fn sub<S: Lanes<T>, T: Float>(s: S, x: &[T], d: &mut [T]) {
    map(s, [x], [d], inlined!(move |[x], [d]| [d - x]));
}

/// d *= x.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [1.0f32, 2.0];
/// kernels::mul(Scalar, &[2.0, 4.0], &mut d);
/// assert_eq!(d, [2.0, 8.0]);
/// ```
#[inline(always)]
pub fn mul<S: Lanes<T>, T: Float>(s: S, x: &[T], d: &mut [T]) {
    map(s, [x], [d], inlined!(move |[x], [d]| [d * x]));
}

/// d /= x.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [1.0f32, 2.0];
/// kernels::div(Scalar, &[2.0, 4.0], &mut d);
/// assert_eq!(d, [0.5, 0.5]);
/// ```
#[inline(always)]
pub fn div<S: Lanes<T>, T: Float>(s: S, x: &[T], d: &mut [T]) {
    map(s, [x], [d], inlined!(move |[x], [d]| [d / x]));
}

/// d = x + y.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [0.0f32; 2];
/// kernels::add_into(Scalar, &[3.0, 4.0], &[2.0, 2.0], &mut d);
/// assert_eq!(d, [5.0, 6.0]);
/// ```
#[inline(always)]
pub fn add_into<S: Lanes<T>, T: Float>(s: S, x: &[T], y: &[T], d: &mut [T]) {
    map(s, [x, y], [d], inlined!(move |[x, y], _| [x + y]));
}

/// d = x − y.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [0.0f32; 2];
/// kernels::sub_into(Scalar, &[3.0, 4.0], &[2.0, 2.0], &mut d);
/// assert_eq!(d, [1.0, 2.0]);
/// ```
#[inline(always)]
pub fn sub_into<S: Lanes<T>, T: Float>(s: S, x: &[T], y: &[T], d: &mut [T]) {
    map(s, [x, y], [d], inlined!(move |[x, y], _| [x - y]));
}

/// d = x·y.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [0.0f32; 2];
/// kernels::mul_into(Scalar, &[3.0, 4.0], &[2.0, 2.0], &mut d);
/// assert_eq!(d, [6.0, 8.0]);
/// ```
#[inline(always)]
pub fn mul_into<S: Lanes<T>, T: Float>(s: S, x: &[T], y: &[T], d: &mut [T]) {
    map(s, [x, y], [d], inlined!(move |[x, y], _| [x * y]));
}

/// d = x / y.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [0.0f32; 2];
/// kernels::div_into(Scalar, &[3.0, 4.0], &[2.0, 2.0], &mut d);
/// assert_eq!(d, [1.5, 2.0]);
/// ```
#[inline(always)]
pub fn div_into<S: Lanes<T>, T: Float>(s: S, x: &[T], y: &[T], d: &mut [T]) {
    map(s, [x, y], [d], inlined!(move |[x, y], _| [x / y]));
}

/// Limits each element of d to lo..=hi.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [1.0f32, 2.0];
/// kernels::clamp(Scalar, 0.0, 1.5, &mut d);
/// assert_eq!(d, [1.0, 1.5]);
/// ```
#[inline(always)]
pub fn clamp<S: Lanes<T>, T: Float>(s: S, lo: T, hi: T, d: &mut [T]) {
    check_bounds(lo, hi);
    map(s, [], [d], inlined!(move |[], [d]| [limit(d, lo, hi)]));
}

/// d = x, limited to lo..=hi.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [0.0f32; 2];
/// kernels::clamp_into(Scalar, 0.0, 3.5, &[3.0, 4.0], &mut d);
/// assert_eq!(d, [3.0, 3.5]);
/// ```
#[inline(always)]
pub fn clamp_into<S: Lanes<T>, T: Float>(s: S, lo: T, hi: T, x: &[T], d: &mut [T]) {
    check_bounds(lo, hi);
    map(s, [x], [d], inlined!(move |[x], _| [limit(x, lo, hi)]));
}

/// v += p·x, then w = v moved toward zero by t.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let (mut v, mut w) = ([0.5f32, 0.0], [9.0; 2]);
/// kernels::sdca_l1_update(Scalar, 0.25, &[1.0, -8.0], 1.0, &mut v, &mut w);
/// assert_eq!((v, w), ([0.75, -2.0], [0.0, -1.0]));
/// ```
#[inline(always)]
pub fn sdca_l1_update<S: Lanes<T>, T: Float>(s: S, p: T, x: &[T], t: T, v: &mut [T], w: &mut [T]) {
    map(
        s,
        [x],
        [v, w],
        inlined!(move |[x], [v, _]| {
            let v = v + x * p;
            [v, shrink(v, t)]
        }),
    );
}

/// Checks the bounds of a clamp.
///
/// # Panics
/// At the caller's line, if `lo > hi` or either is a NaN.
///
/// ```should_panic
/// cpumath_core::kernels::check_bounds(1.0, 0.0);
/// ```
#[inline(always)]
#[track_caller]
pub fn check_bounds<T: Float>(lo: T, hi: T) {
    assert!(lo <= hi, "cannot clamp to {lo:?}..={hi:?}");
}

#[inline(always)]
fn limit<S: Lanes<T>, T: Float>(x: Vector<S, T>, lo: T, hi: T) -> Vector<S, T> {
    // `min` and `max` return their second operand if either is a NaN or both are zeros.
    x.constant(hi).min(x.constant(lo).max(x))
}

/// Soft thresholding. The comparison is false for a NaN, which therefore survives.
#[inline(always)]
pub(super) fn shrink<S: Simd<T>, T: Float>(v: Vector<S, T>, t: T) -> Vector<S, T> {
    v.abs()
        .le(v.constant(t))
        .select(v.constant(T::ZERO), v - (v.sign_bit() ^ t))
}

//! Threaded element-wise kernels.

use cpumath_core::{kernels, same_length};

use super::On;
use super::split;
use crate::{Backend, Float};

/// [`add_scalar`](crate::add_scalar) on several threads, with the same bits for every input.
/// Never panics.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::par::add_scalar(0.5, &mut d);
/// assert_eq!(d, [1.5, 2.5]);
/// ```
#[inline]
pub fn add_scalar<T: Float>(a: T, d: &mut [T]) {
    On(Backend::active()).add_scalar(a, d)
}

/// [`scale`](crate::scale) on several threads, with the same bits for every input.
/// Never panics.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::par::scale(2.0, &mut d);
/// assert_eq!(d, [2.0, 4.0]);
/// ```
#[inline]
pub fn scale<T: Float>(a: T, d: &mut [T]) {
    On(Backend::active()).scale(a, d)
}

/// [`scale_into`](crate::scale_into) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::par::scale_into(2.0, &[3.0, 4.0], &mut d);
/// assert_eq!(d, [6.0, 8.0]);
/// ```
#[inline]
#[track_caller]
pub fn scale_into<T: Float>(a: T, x: &[T], d: &mut [T]) {
    On(Backend::active()).scale_into(a, x, d)
}

/// [`scale_add`](crate::scale_add) on several threads, with the same bits for every input.
/// Never panics.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::par::scale_add(2.0, 1.0, &mut d);
/// assert_eq!(d, [4.0, 6.0]);
/// ```
#[inline]
pub fn scale_add<T: Float>(a: T, b: T, d: &mut [T]) {
    On(Backend::active()).scale_add(a, b, d)
}

/// [`add_scaled`](crate::add_scaled) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::par::add_scaled(2.0, &[3.0, 4.0], &mut d);
/// assert_eq!(d, [7.0, 10.0]);
/// ```
#[inline]
#[track_caller]
pub fn add_scaled<T: Float>(a: T, x: &[T], d: &mut [T]) {
    On(Backend::active()).add_scaled(a, x, d)
}

/// [`add_scaled_into`](crate::add_scaled_into) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::par::add_scaled_into(2.0, &[3.0, 4.0], &[1.0, 1.0], &mut d);
/// assert_eq!(d, [7.0, 9.0]);
/// ```
#[inline]
#[track_caller]
pub fn add_scaled_into<T: Float>(a: T, x: &[T], y: &[T], d: &mut [T]) {
    On(Backend::active()).add_scaled_into(a, x, y, d)
}

/// [`add`](crate::add) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::par::add(&[2.0, 4.0], &mut d);
/// assert_eq!(d, [3.0, 6.0]);
/// ```
#[inline]
#[track_caller]
pub fn add<T: Float>(x: &[T], d: &mut [T]) {
    On(Backend::active()).add(x, d)
}

/// [`sub`](crate::sub) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::par::sub(&[2.0, 4.0], &mut d);
/// assert_eq!(d, [-1.0, -2.0]);
/// ```
#[inline]
#[track_caller]
pub fn sub<T: Float>(x: &[T], d: &mut [T]) {
    On(Backend::active()).sub(x, d)
}

/// [`mul`](crate::mul) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::par::mul(&[2.0, 4.0], &mut d);
/// assert_eq!(d, [2.0, 8.0]);
/// ```
#[inline]
#[track_caller]
pub fn mul<T: Float>(x: &[T], d: &mut [T]) {
    On(Backend::active()).mul(x, d)
}

/// [`div`](crate::div) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::par::div(&[2.0, 4.0], &mut d);
/// assert_eq!(d, [0.5, 0.5]);
/// ```
#[inline]
#[track_caller]
pub fn div<T: Float>(x: &[T], d: &mut [T]) {
    On(Backend::active()).div(x, d)
}

/// [`sub_into`](crate::sub_into) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::par::sub_into(&[3.0, 4.0], &[2.0, 2.0], &mut d);
/// assert_eq!(d, [1.0, 2.0]);
/// ```
#[inline]
#[track_caller]
pub fn sub_into<T: Float>(x: &[T], y: &[T], d: &mut [T]) {
    On(Backend::active()).sub_into(x, y, d)
}

/// [`mul_into`](crate::mul_into) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::par::mul_into(&[3.0, 4.0], &[2.0, 2.0], &mut d);
/// assert_eq!(d, [6.0, 8.0]);
/// ```
#[inline]
#[track_caller]
pub fn mul_into<T: Float>(x: &[T], y: &[T], d: &mut [T]) {
    On(Backend::active()).mul_into(x, y, d)
}

/// [`div_into`](crate::div_into) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::par::div_into(&[3.0, 4.0], &[2.0, 2.0], &mut d);
/// assert_eq!(d, [1.5, 2.0]);
/// ```
#[inline]
#[track_caller]
pub fn div_into<T: Float>(x: &[T], y: &[T], d: &mut [T]) {
    On(Backend::active()).div_into(x, y, d)
}

/// [`clamp`](crate::clamp) on several threads, with the same bits for every input.
///
/// # Panics
/// If `lo > hi` or either bound is a NaN.
///
/// ```
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::par::clamp(0.0, 1.5, &mut d);
/// assert_eq!(d, [1.0, 1.5]);
/// ```
#[inline]
#[track_caller]
pub fn clamp<T: Float>(lo: T, hi: T, d: &mut [T]) {
    On(Backend::active()).clamp(lo, hi, d)
}

/// [`clamp_into`](crate::clamp_into) on several threads, with the same bits for every input.
///
/// # Panics
/// If `lo > hi`, either bound is a NaN, or the slices differ in length.
///
/// ```
/// let mut d = [0.0f32; 2];
/// cpumath_simd::par::clamp_into(0.0, 3.5, &[3.0, 4.0], &mut d);
/// assert_eq!(d, [3.0, 3.5]);
/// ```
#[inline]
#[track_caller]
pub fn clamp_into<T: Float>(lo: T, hi: T, x: &[T], d: &mut [T]) {
    On(Backend::active()).clamp_into(lo, hi, x, d)
}

/// [`sdca_l1_update`](crate::sdca_l1_update) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// let (mut v, mut w) = ([0.5f32, 0.0], [9.0; 2]);
/// cpumath_simd::par::sdca_l1_update(0.25, &[1.0, -8.0], 1.0, &mut v, &mut w);
/// assert_eq!((v, w), ([0.75, -2.0], [0.0, -1.0]));
/// ```
#[inline]
#[track_caller]
pub fn sdca_l1_update<T: Float>(p: T, x: &[T], t: T, v: &mut [T], w: &mut [T]) {
    On(Backend::active()).sdca_l1_update(p, x, t, v, w)
}

impl On {
    /// [`add_scalar`] on this back end. Its contract and example apply.
    #[inline]
    pub fn add_scalar<T: Float>(self, a: T, d: &mut [T]) {
        split::each(d, |d| self.0.add_scalar(a, d))
    }

    /// [`scale`] on this back end. Its contract and example apply.
    #[inline]
    pub fn scale<T: Float>(self, a: T, d: &mut [T]) {
        split::each(d, |d| self.0.scale(a, d))
    }

    /// [`scale_into`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn scale_into<T: Float>(self, a: T, x: &[T], d: &mut [T]) {
        same_length("x and d", x.len(), d.len());
        split::each((x, d), |(x, d)| self.0.scale_into(a, x, d))
    }

    /// [`scale_add`] on this back end. Its contract and example apply.
    #[inline]
    pub fn scale_add<T: Float>(self, a: T, b: T, d: &mut [T]) {
        split::each(d, |d| self.0.scale_add(a, b, d))
    }

    /// [`add_scaled`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn add_scaled<T: Float>(self, a: T, x: &[T], d: &mut [T]) {
        same_length("x and d", x.len(), d.len());
        split::each((x, d), |(x, d)| self.0.add_scaled(a, x, d))
    }

    /// [`add_scaled_into`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn add_scaled_into<T: Float>(self, a: T, x: &[T], y: &[T], d: &mut [T]) {
        same_length("x and d", x.len(), d.len());
        same_length("y and d", y.len(), d.len());
        split::each((x, (y, d)), |(x, (y, d))| {
            self.0.add_scaled_into(a, x, y, d)
        })
    }

    /// [`add`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn add<T: Float>(self, x: &[T], d: &mut [T]) {
        same_length("x and d", x.len(), d.len());
        split::each((x, d), |(x, d)| self.0.add(x, d))
    }

    /// [`sub`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn sub<T: Float>(self, x: &[T], d: &mut [T]) {
        same_length("x and d", x.len(), d.len());
        split::each((x, d), |(x, d)| self.0.sub(x, d))
    }

    /// [`mul`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn mul<T: Float>(self, x: &[T], d: &mut [T]) {
        same_length("x and d", x.len(), d.len());
        split::each((x, d), |(x, d)| self.0.mul(x, d))
    }

    /// [`div`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn div<T: Float>(self, x: &[T], d: &mut [T]) {
        same_length("x and d", x.len(), d.len());
        split::each((x, d), |(x, d)| self.0.div(x, d))
    }

    /// [`sub_into`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn sub_into<T: Float>(self, x: &[T], y: &[T], d: &mut [T]) {
        same_length("x and d", x.len(), d.len());
        same_length("y and d", y.len(), d.len());
        split::each((x, (y, d)), |(x, (y, d))| self.0.sub_into(x, y, d))
    }

    /// [`mul_into`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn mul_into<T: Float>(self, x: &[T], y: &[T], d: &mut [T]) {
        same_length("x and d", x.len(), d.len());
        same_length("y and d", y.len(), d.len());
        split::each((x, (y, d)), |(x, (y, d))| self.0.mul_into(x, y, d))
    }

    /// [`div_into`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn div_into<T: Float>(self, x: &[T], y: &[T], d: &mut [T]) {
        same_length("x and d", x.len(), d.len());
        same_length("y and d", y.len(), d.len());
        split::each((x, (y, d)), |(x, (y, d))| self.0.div_into(x, y, d))
    }

    /// [`clamp`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn clamp<T: Float>(self, lo: T, hi: T, d: &mut [T]) {
        kernels::check_bounds(lo, hi);
        split::each(d, |d| self.0.clamp(lo, hi, d))
    }

    /// [`clamp_into`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn clamp_into<T: Float>(self, lo: T, hi: T, x: &[T], d: &mut [T]) {
        kernels::check_bounds(lo, hi);
        same_length("x and d", x.len(), d.len());
        split::each((x, d), |(x, d)| self.0.clamp_into(lo, hi, x, d))
    }

    /// [`sdca_l1_update`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn sdca_l1_update<T: Float>(self, p: T, x: &[T], t: T, v: &mut [T], w: &mut [T]) {
        same_length("x and v", x.len(), v.len());
        same_length("x and w", x.len(), w.len());
        split::each((x, (v, w)), |(x, (v, w))| {
            self.0.sdca_l1_update(p, x, t, v, w)
        })
    }
}

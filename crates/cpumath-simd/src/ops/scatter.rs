//! Kernels that write to listed positions.

use crate::{Backend, Float, Sparse};

/// d\[k\] += s\[i\], for each entry i at position k.
///
/// Equals the plain loop over the entries in order, bit for bit, special values included.
///
/// # Panics
/// If `d.len()` is not `s.dim()`.
///
/// ```
/// # use cpumath_simd::Sparse;
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::add_sparse(s, &mut d);
/// assert_eq!(d, [1.0, 5.0]);
/// ```
#[inline]
#[track_caller]
pub fn add_sparse<T: Float>(s: Sparse<'_, T>, d: &mut [T]) {
    Backend::active().add_sparse(s, d)
}

/// d\[k\] += a·s\[i\], for each entry i at position k.
///
/// Equals the plain loop over the entries in order, bit for bit, special values included.
///
/// # Panics
/// If `d.len()` is not `s.dim()`.
///
/// ```
/// # use cpumath_simd::Sparse;
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// let mut d = [1.0f32, 2.0];
/// cpumath_simd::add_scaled_sparse(2.0, s, &mut d);
/// assert_eq!(d, [1.0, 8.0]);
/// ```
#[inline]
#[track_caller]
pub fn add_scaled_sparse<T: Float>(a: T, s: Sparse<'_, T>, d: &mut [T]) {
    Backend::active().add_scaled_sparse(a, s, d)
}

/// [`sdca_l1_update`](crate::sdca_l1_update) at the position of each entry. The rest of v and w is untouched.
///
/// Equals the plain loop over the entries in order, bit for bit, special values included.
///
/// # Panics
/// If `v.len()` is not `s.dim()`, or `w.len()` is not `s.dim()`.
///
/// ```
/// # use cpumath_simd::Sparse;
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// let (mut v, mut w) = ([0.5f32, 0.0], [9.0; 2]);
/// cpumath_simd::sdca_l1_update_sparse(1.0, s, 1.0, &mut v, &mut w);
/// assert_eq!((v, w), ([0.5, 3.0], [9.0, 2.0]));
/// ```
#[inline]
#[track_caller]
pub fn sdca_l1_update_sparse<T: Float>(p: T, s: Sparse<'_, T>, t: T, v: &mut [T], w: &mut [T]) {
    Backend::active().sdca_l1_update_sparse(p, s, t, v, w)
}

/// Sets the listed cells of a row-major matrix to +0.
///
/// Cells are numbered without the padding between rows: index i clears
/// `d[i / cols * stride + i % cols]`.
///
/// # Panics
/// If `stride` is less than `cols`, or a cell lies outside `d`. Nothing is written then.
///
/// ```
/// let mut d = [1.0f32; 6];
/// cpumath_simd::zero_items(&[0, 3], 2, 3, &mut d);
/// assert_eq!(d, [0.0, 1.0, 1.0, 1.0, 0.0, 1.0]);
/// ```
#[inline]
#[track_caller]
pub fn zero_items<T: Float>(indices: &[u32], cols: usize, stride: usize, d: &mut [T]) {
    Backend::active().zero_items(indices, cols, stride, d)
}

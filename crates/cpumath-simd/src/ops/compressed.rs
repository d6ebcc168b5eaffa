//! Products with a sparse matrix.

use crate::{Backend, Csr, Float};

/// y = M·x.
///
/// Each output has the bits of [`dot_sparse`](crate::dot_sparse) on its row. The old y is never read.
/// Outputs are [sums](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, NaN if any term is.
///
/// # Panics
/// If `x.len()` is not `m.cols()`, or `y.len()` is not `m.rows()`.
///
/// ```
/// # use cpumath_simd::Csr;
/// let m = Csr::new(&[0, 1, 3], &[1, 0, 1], &[5.0f32, 7.0, 8.0], 2).unwrap();
/// let mut y = [0.0; 2];
/// cpumath_simd::matvec_csr(m, &[1.0, 10.0], &mut y);
/// assert_eq!(y, [50.0, 87.0]);
/// ```
#[inline]
#[track_caller]
pub fn matvec_csr<T: Float>(m: Csr<'_, T>, x: &[T], y: &mut [T]) {
    Backend::active().matvec_csr(m, x, y)
}

/// d += Mᵀ·x: [`add_scaled_sparse`](crate::add_scaled_sparse) of each row r in order, by x\[r\].
///
/// Equals the plain loop bit for bit, special values included.
///
/// # Panics
/// If `x.len()` is not `m.rows()`, or `d.len()` is not `m.cols()`.
///
/// ```
/// # use cpumath_simd::Csr;
/// let m = Csr::new(&[0, 1, 3], &[1, 0, 1], &[5.0f32, 7.0, 8.0], 2).unwrap();
/// let mut d = [0.5, 0.0];
/// cpumath_simd::add_scaled_rows(m, &[1.0, 10.0], &mut d);
/// assert_eq!(d, [70.5, 85.0]);
/// ```
#[inline]
#[track_caller]
pub fn add_scaled_rows<T: Float>(m: Csr<'_, T>, x: &[T], d: &mut [T]) {
    Backend::active().add_scaled_rows(m, x, d)
}

//! Products and distances over a matrix.

use crate::{Backend, Element, Float, Matrix, Sparse};

/// y = M·x.
///
/// Each output has the bits of [`dot`](crate::dot) on its row. The old y is never read.
/// Outputs are [sums](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, NaN if any term is.
///
/// # Panics
/// If `x.len()` is not `m.cols()`, or `y.len()` is not `m.rows()`.
///
/// ```
/// # use cpumath_simd::Matrix;
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let mut y = [0.0; 2];
/// cpumath_simd::matvec(m, &[1.0, 10.0], &mut y);
/// assert_eq!(y, [21.0, 43.0]);
/// ```
#[inline]
#[track_caller]
pub fn matvec<T: Element>(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
    Backend::active().matvec(m, x, y)
}

/// y = Mᵀ·x.
///
/// Each column is summed in blocks of 64 rows, joined pairwise. The old y is never read.
/// Outputs are [sums](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, NaN if any term is.
///
/// # Panics
/// If `x.len()` is not `m.rows()`, or `y.len()` is not `m.cols()`.
///
/// ```
/// # use cpumath_simd::Matrix;
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let mut y = [0.0; 2];
/// cpumath_simd::matvec_transposed(m, &[1.0, 10.0], &mut y);
/// assert_eq!(y, [31.0, 42.0]);
/// ```
#[inline]
#[track_caller]
pub fn matvec_transposed<T: Element>(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
    Backend::active().matvec_transposed(m, x, y)
}

/// y = M·s.
///
/// Each output has the bits of [`dot_sparse`](crate::dot_sparse) on its row. The old y is never read.
/// Outputs are [sums](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, NaN if any term is.
///
/// # Panics
/// If `s.dim()` is not `m.cols()`, or `y.len()` is not `m.rows()`.
///
/// ```
/// # use cpumath_simd::{Matrix, Sparse};
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// let mut y = [0.0; 2];
/// cpumath_simd::matvec_sparse(m, s, &mut y);
/// assert_eq!(y, [6.0, 12.0]);
/// ```
#[inline]
#[track_caller]
pub fn matvec_sparse<T: Float>(m: Matrix<'_, T>, s: Sparse<'_, T>, y: &mut [T]) {
    Backend::active().matvec_sparse(m, s, y)
}

/// The squared distance from x to each row of M.
///
/// Each output has the bits of [`dist_sq`](crate::dist_sq) on its row. The old y is never read.
/// Outputs are [sums](crate#sums): within (70 + log₂ n)·u·Σ|term|, +0 if empty, NaN if any term is.
///
/// # Panics
/// If `x.len()` is not `m.cols()`, or `y.len()` is not `m.rows()`.
///
/// ```
/// # use cpumath_simd::Matrix;
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let mut y = [0.0; 2];
/// cpumath_simd::dist_sq_rows(m, &[1.0, 1.0], &mut y);
/// assert_eq!(y, [1.0, 13.0]);
/// ```
#[inline]
#[track_caller]
pub fn dist_sq_rows<T: Element>(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
    Backend::active().dist_sq_rows(m, x, y)
}

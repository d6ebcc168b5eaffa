//! Threaded sums, magnitudes and matrix products.

use cpumath_core::same_length;

use super::On;
use super::split::{self, Rows, Work};
use crate::{Backend, Element, Float, Matrix, Sparse};

/// [`sum`](crate::sum) on several threads, with the same bits for every input.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::par::sum(&[3.0f32, -4.0]), -1.0);
/// ```
#[inline]
pub fn sum<T: Element>(x: &[T]) -> T::Wide {
    On(Backend::active()).sum(x)
}

/// [`sum_sq`](crate::sum_sq) on several threads, with the same bits for every input.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::par::sum_sq(&[3.0f32, -4.0]), 25.0);
/// ```
#[inline]
pub fn sum_sq<T: Element>(x: &[T]) -> T::Wide {
    On(Backend::active()).sum_sq(x)
}

/// [`sum_abs`](crate::sum_abs) on several threads, with the same bits for every input.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::par::sum_abs(&[3.0f32, -4.0]), 7.0);
/// ```
#[inline]
pub fn sum_abs<T: Element>(x: &[T]) -> T::Wide {
    On(Backend::active()).sum_abs(x)
}

/// [`sum_sq_diff`](crate::sum_sq_diff) on several threads, with the same bits for every input.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::par::sum_sq_diff(1.0, &[3.0f32, -4.0]), 29.0);
/// ```
#[inline]
pub fn sum_sq_diff<T: Element>(m: T::Wide, x: &[T]) -> T::Wide {
    On(Backend::active()).sum_sq_diff(m, x)
}

/// [`sum_abs_diff`](crate::sum_abs_diff) on several threads, with the same bits for every input.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::par::sum_abs_diff(1.0, &[3.0f32, -4.0]), 7.0);
/// ```
#[inline]
pub fn sum_abs_diff<T: Element>(m: T::Wide, x: &[T]) -> T::Wide {
    On(Backend::active()).sum_abs_diff(m, x)
}

/// [`dot`](crate::dot) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// assert_eq!(cpumath_simd::par::dot(&[3.0f32, -4.0], &[2.0, 1.0]), 2.0);
/// ```
#[inline]
#[track_caller]
pub fn dot<T: Element>(x: &[T], y: &[T]) -> T::Wide {
    On(Backend::active()).dot(x, y)
}

/// [`dist_sq`](crate::dist_sq) on several threads, with the same bits for every input.
///
/// # Panics
/// If the slices differ in length.
///
/// ```
/// assert_eq!(cpumath_simd::par::dist_sq(&[3.0f32, -4.0], &[-1.0, 0.0]), 32.0);
/// ```
#[inline]
#[track_caller]
pub fn dist_sq<T: Element>(x: &[T], y: &[T]) -> T::Wide {
    On(Backend::active()).dist_sq(x, y)
}

/// [`dot_sparse`](crate::dot_sparse) on several threads, with the same bits for every input.
///
/// # Panics
/// If `y.len()` is not `s.dim()`.
///
/// ```
/// # use cpumath_simd::Sparse;
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// assert_eq!(cpumath_simd::par::dot_sparse(s, &[9.0, 2.0]), 6.0);
/// ```
#[inline]
#[track_caller]
pub fn dot_sparse<T: Float>(s: Sparse<'_, T>, y: &[T]) -> T {
    On(Backend::active()).dot_sparse(s, y)
}

/// [`max_abs`](crate::max_abs) on several threads, with the same bits for every input.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::par::max_abs(&[3.0f32, -4.0]), 4.0);
/// ```
#[inline]
pub fn max_abs<T: Element>(x: &[T]) -> T::Wide {
    On(Backend::active()).max_abs(x)
}

/// [`max_abs_diff`](crate::max_abs_diff) on several threads, with the same bits for every input.
/// Never panics.
///
/// ```
/// assert_eq!(cpumath_simd::par::max_abs_diff(1.0, &[3.0f32, -4.0]), 5.0);
/// ```
#[inline]
pub fn max_abs_diff<T: Element>(m: T::Wide, x: &[T]) -> T::Wide {
    On(Backend::active()).max_abs_diff(m, x)
}

/// [`matvec`](crate::matvec) on several threads, with the same bits for every input.
///
/// # Panics
/// If `x.len()` is not `m.cols()`, or `y.len()` is not `m.rows()`.
///
/// ```
/// # use cpumath_simd::Matrix;
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let mut y = [0.0; 2];
/// cpumath_simd::par::matvec(m, &[1.0, 10.0], &mut y);
/// assert_eq!(y, [21.0, 43.0]);
/// ```
#[inline]
#[track_caller]
pub fn matvec<T: Element>(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
    On(Backend::active()).matvec(m, x, y)
}

/// [`matvec_transposed`](crate::matvec_transposed) on several threads, with the same bits for every input.
///
/// # Panics
/// If `x.len()` is not `m.rows()`, or `y.len()` is not `m.cols()`.
///
/// ```
/// # use cpumath_simd::Matrix;
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let mut y = [0.0; 2];
/// cpumath_simd::par::matvec_transposed(m, &[1.0, 10.0], &mut y);
/// assert_eq!(y, [31.0, 42.0]);
/// ```
#[inline]
#[track_caller]
pub fn matvec_transposed<T: Element>(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
    On(Backend::active()).matvec_transposed(m, x, y)
}

/// [`matvec_sparse`](crate::matvec_sparse) on several threads, with the same bits for every input.
///
/// # Panics
/// If `s.dim()` is not `m.cols()`, or `y.len()` is not `m.rows()`.
///
/// ```
/// # use cpumath_simd::{Matrix, Sparse};
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// let mut y = [0.0; 2];
/// cpumath_simd::par::matvec_sparse(m, s, &mut y);
/// assert_eq!(y, [6.0, 12.0]);
/// ```
#[inline]
#[track_caller]
pub fn matvec_sparse<T: Float>(m: Matrix<'_, T>, s: Sparse<'_, T>, y: &mut [T]) {
    On(Backend::active()).matvec_sparse(m, s, y)
}

/// [`dist_sq_rows`](crate::dist_sq_rows) on several threads, with the same bits for every input.
///
/// # Panics
/// If `x.len()` is not `m.cols()`, or `y.len()` is not `m.rows()`.
///
/// ```
/// # use cpumath_simd::Matrix;
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let mut y = [0.0; 2];
/// cpumath_simd::par::dist_sq_rows(m, &[1.0, 1.0], &mut y);
/// assert_eq!(y, [1.0, 13.0]);
/// ```
#[inline]
#[track_caller]
pub fn dist_sq_rows<T: Element>(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
    On(Backend::active()).dist_sq_rows(m, x, y)
}

impl On {
    /// [`sum`] on this back end. Its contract and example apply.
    #[inline]
    pub fn sum<T: Element>(self, x: &[T]) -> T::Wide {
        split::sum(x, |x| self.0.sum(x))
    }

    /// [`sum_sq`] on this back end. Its contract and example apply.
    #[inline]
    pub fn sum_sq<T: Element>(self, x: &[T]) -> T::Wide {
        split::sum(x, |x| self.0.sum_sq(x))
    }

    /// [`sum_abs`] on this back end. Its contract and example apply.
    #[inline]
    pub fn sum_abs<T: Element>(self, x: &[T]) -> T::Wide {
        split::sum(x, |x| self.0.sum_abs(x))
    }

    /// [`sum_sq_diff`] on this back end. Its contract and example apply.
    #[inline]
    pub fn sum_sq_diff<T: Element>(self, m: T::Wide, x: &[T]) -> T::Wide {
        split::sum(x, |x| self.0.sum_sq_diff(m, x))
    }

    /// [`sum_abs_diff`] on this back end. Its contract and example apply.
    #[inline]
    pub fn sum_abs_diff<T: Element>(self, m: T::Wide, x: &[T]) -> T::Wide {
        split::sum(x, |x| self.0.sum_abs_diff(m, x))
    }

    /// [`dot`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn dot<T: Element>(self, x: &[T], y: &[T]) -> T::Wide {
        same_length("x and y", x.len(), y.len());
        split::sum((x, y), |(x, y)| self.0.dot(x, y))
    }

    /// [`dist_sq`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn dist_sq<T: Element>(self, x: &[T], y: &[T]) -> T::Wide {
        same_length("x and y", x.len(), y.len());
        split::sum((x, y), |(x, y)| self.0.dist_sq(x, y))
    }

    /// [`dot_sparse`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn dot_sparse<T: Float>(self, s: Sparse<'_, T>, y: &[T]) -> T {
        same_length("s and y", s.dim(), y.len());
        split::sum(s, |s| self.0.dot_sparse(s, y))
    }

    /// [`max_abs`] on this back end. Its contract and example apply.
    #[inline]
    pub fn max_abs<T: Element>(self, x: &[T]) -> T::Wide {
        split::largest(x, |x| self.0.max_abs(x))
    }

    /// [`max_abs_diff`] on this back end. Its contract and example apply.
    #[inline]
    pub fn max_abs_diff<T: Element>(self, m: T::Wide, x: &[T]) -> T::Wide {
        split::largest(x, |x| self.0.max_abs_diff(m, x))
    }

    /// [`matvec`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn matvec<T: Element>(self, m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
        same_length("m's rows and x", m.cols(), x.len());
        same_length("m's columns and y", m.rows(), y.len());
        split::each((Rows(m, x.bytes()), y), |(Rows(m, _), y)| {
            self.0.matvec(m, x, y)
        })
    }

    /// [`matvec_transposed`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn matvec_transposed<T: Element>(self, m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
        same_length("m's columns and x", m.rows(), x.len());
        same_length("m's rows and y", m.cols(), y.len());
        split::columns(self.0, m, x, y)
    }

    /// [`matvec_sparse`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn matvec_sparse<T: Float>(self, m: Matrix<'_, T>, s: Sparse<'_, T>, y: &mut [T]) {
        same_length("m's rows and s", m.cols(), s.dim());
        same_length("m's columns and y", m.rows(), y.len());
        split::each((Rows(m, s.bytes()), y), |(Rows(m, _), y)| {
            self.0.matvec_sparse(m, s, y)
        })
    }

    /// [`dist_sq_rows`] on this back end. Its contract and example apply.
    #[inline]
    #[track_caller]
    pub fn dist_sq_rows<T: Element>(self, m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
        same_length("m's rows and x", m.cols(), x.len());
        same_length("m's columns and y", m.rows(), y.len());
        split::each((Rows(m, x.bytes()), y), |(Rows(m, _), y)| {
            self.0.dist_sq_rows(m, x, y)
        })
    }
}

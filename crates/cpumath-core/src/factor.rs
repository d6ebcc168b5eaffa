//! [`Factor`]: a matrix or its transpose, as one side of a product.

use core::ops::Range;

use crate::{Matrix, MatrixMut};

/// A [`Matrix`] or its transpose, as a factor of `matmul`. Nothing is copied to make one.
///
/// ```
/// # use cpumath_core::{Factor, Matrix};
/// let m = Matrix::new(&[0.0; 6], 2, 3).unwrap();
/// let either: [Factor<f32>; 2] = [m.into(), m.t()];
/// assert_eq!(either.map(|factor| factor.rows()), [2, 3]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Factor<'a, T> {
    pub(crate) stored: Matrix<'a, T>,
    pub(crate) is_transposed: bool,
}

impl<'a, T: Copy> Matrix<'a, T> {
    /// The transpose, for `matmul`. It reads column-major data too.
    #[doc = example!("assert_eq!(Matrix::new(&[0.0; 6], 2, 3).unwrap().t().rows(), 3);")]
    #[inline]
    pub fn t(self) -> Factor<'a, T> {
        Factor::from(self).t()
    }
}

impl<'a, T> From<Matrix<'a, T>> for Factor<'a, T> {
    #[inline]
    fn from(stored: Matrix<'a, T>) -> Self {
        Self {
            stored,
            is_transposed: false,
        }
    }
}

impl<T: Copy> Factor<'_, T> {
    /// The transpose.
    #[doc = example!("assert_eq!(Matrix::new(&[0.0; 6], 2, 3).unwrap().t().t().rows(), 2);")]
    #[inline]
    pub fn t(self) -> Self {
        Self {
            is_transposed: !self.is_transposed,
            ..self
        }
    }

    /// The number of rows, after any transposition.
    #[doc = example!("assert_eq!(Matrix::new(&[0.0; 6], 2, 3).unwrap().t().rows(), 3);")]
    #[inline]
    pub fn rows(&self) -> usize {
        self.t().cols()
    }

    /// The number of columns, after any transposition.
    #[doc = example!("assert_eq!(Matrix::new(&[0.0; 6], 2, 3).unwrap().t().cols(), 2);")]
    #[inline]
    pub fn cols(&self) -> usize {
        if self.is_transposed {
            self.stored.rows()
        } else {
            self.stored.cols()
        }
    }

    /// These rows and columns, of which there is at least one each. Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    pub fn block(&self, rows: Range<usize>, cols: Range<usize>) -> Self {
        let stored = if self.is_transposed {
            self.stored.block(cols, rows)
        } else {
            self.stored.block(rows, cols)
        };
        Self { stored, ..*self }
    }

    /// Checks that this times `b` has the shape of `c`. Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn check_product<W>(&self, b: &Self, c: &MatrixMut<'_, W>) {
        if self.cols() != b.rows() || self.rows() != c.rows() || b.cols() != c.cols() {
            misshapen([
                self.rows(),
                self.cols(),
                b.rows(),
                b.cols(),
                c.rows(),
                c.cols(),
            ]);
        }
    }
}

#[cold]
#[inline(never)]
#[track_caller]
fn misshapen([a_rows, a_cols, b_rows, b_cols, c_rows, c_cols]: [usize; 6]) -> ! {
    panic!(
        "cannot multiply a ({a_rows} × {a_cols}) by b ({b_rows} × {b_cols}) into c ({c_rows} × {c_cols})"
    )
}

/// What `matmul` takes as a factor: a [`Matrix`], or `m.t()` for its transpose.
#[diagnostic::on_unimplemented(
    message = "expected a `Matrix` of `{T}` or its transpose, found `{Self}`",
    note = "both factors have one element type, and are passed by value"
)]
pub trait AsFactor<T> {
    /// The same cells as a [`Factor`].
    ///
    /// ```
    /// use cpumath_core::{AsFactor, Matrix};
    ///
    /// assert_eq!(Matrix::new(&[0.0; 6], 2, 3).unwrap().as_factor().rows(), 2);
    /// ```
    fn as_factor(&self) -> Factor<'_, T>;
}

impl<T: Copy> AsFactor<T> for Matrix<'_, T> {
    #[inline(always)]
    fn as_factor(&self) -> Factor<'_, T> {
        (*self).into()
    }
}

impl<T: Copy> AsFactor<T> for Factor<'_, T> {
    #[inline(always)]
    fn as_factor(&self) -> Factor<'_, T> {
        *self
    }
}

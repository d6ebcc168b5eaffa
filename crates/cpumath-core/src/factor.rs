//! [`Factor`]: a matrix or its transpose, as one side of a product.

use core::ops::Range;

use crate::{Element, Matrix, MatrixMut};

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

impl<'a, T: Copy> Factor<'a, T> {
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

    /// The same factor, stored by rows if it can be read that way too.
    #[inline(always)]
    pub(crate) fn by_rows(&self) -> Self {
        // One column without gaps is also one row.
        let m = self.stored;
        if self.is_transposed && m.cols() == 1 && m.stride() == 1 {
            Matrix::fitting(m.data(), 1, m.rows(), m.rows()).into()
        } else {
            *self
        }
    }

    /// The same bits as another type of the same size.
    #[inline(always)]
    pub(crate) fn cast<U: Element>(&self) -> Factor<'a, U>
    where
        T: Element,
    {
        let m = self.stored;
        let data = bytemuck::cast_slice(m.data());
        Factor {
            stored: Matrix::fitting(data, m.rows(), m.cols(), m.stride()),
            is_transposed: self.is_transposed,
        }
    }

    /// Checks that this times a B of so many rows and columns has the shape of `c`. Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn check_product<W>(&self, (rows, cols): (usize, usize), c: &MatrixMut<'_, W>) {
        if self.cols() != rows || self.rows() != c.rows() || cols != c.cols() {
            misshapen([self.rows(), self.cols(), rows, cols, c.rows(), c.cols()]);
        }
    }
}

/// A [`Factor`] of any type that widens to `W`, so that one compiled kernel takes them all. Not part of the API.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the variants are named after their types")]
pub enum AnyFactor<'a, W> {
    Wide(Factor<'a, W>),
    #[cfg(feature = "half")]
    F16(Factor<'a, half::f16>),
    #[cfg(feature = "half")]
    Bf16(Factor<'a, half::bf16>),
}

impl<'a, T: Element> From<Factor<'a, T>> for AnyFactor<'a, T::Wide> {
    #[inline(always)]
    fn from(factor: Factor<'a, T>) -> Self {
        match size_of::<T>() {
            #[cfg(feature = "half")]
            2 if T::IS_BF16 => Self::Bf16(factor.cast()),
            #[cfg(feature = "half")]
            2 => Self::F16(factor.cast()),
            _ => Self::Wide(factor.cast()),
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

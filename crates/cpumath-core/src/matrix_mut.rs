//! [`MatrixMut`]: a checked view of a row-major matrix that a kernel writes.

use core::ops::Range;

use bytemuck::Pod;

use crate::{Matrix, ShapeError};

/// A mutably borrowed row-major matrix. Its shape is checked once, here, and the view is passed by
/// value. Either dimension may be zero.
#[derive(Debug)]
pub struct MatrixMut<'a, T> {
    /// Starts at the first cell, and reaches at least to the last.
    pub(crate) data: &'a mut [T],
    rows: usize,
    cols: usize,
    stride: usize,
}

impl<'a, T> MatrixMut<'a, T> {
    /// A matrix whose rows follow each other with no gap.
    ///
    /// # Errors
    /// Unless `data` has exactly `rows * cols` elements.
    ///
    /// ```
    /// # use cpumath_core::MatrixMut;
    /// assert!(MatrixMut::new(&mut [0.0; 6], 2, 3).is_ok());
    /// assert!(MatrixMut::new(&mut [0.0; 7], 2, 3).is_err());
    /// ```
    #[inline]
    pub fn new(data: &'a mut [T], rows: usize, cols: usize) -> Result<Self, ShapeError> {
        Matrix::new(data, rows, cols)?;
        Ok(Self::fitting(data, rows, cols, cols))
    }

    /// A matrix whose row `r` starts at `data[r * stride]`. What lies between the rows, or after
    /// the last, is never written.
    ///
    /// # Errors
    /// If `stride` is less than `cols`, or `data` ends before the last cell.
    ///
    /// ```
    /// # use cpumath_core::MatrixMut;
    /// let mut data = [1.0, 2.0, 9.0, 3.0, 4.0];
    /// assert_eq!(MatrixMut::with_stride(&mut data, 2, 2, 3).unwrap().row_mut(1), [3.0, 4.0]);
    /// ```
    #[inline]
    pub fn with_stride(
        data: &'a mut [T],
        rows: usize,
        cols: usize,
        stride: usize,
    ) -> Result<Self, ShapeError> {
        let stride = Matrix::with_stride(data, rows, cols, stride)?.stride();
        Ok(Self::fitting(data, rows, cols, stride))
    }

    /// A view whose shape the caller knows to fit. No unsafe code relies on that: each access is checked.
    #[inline(always)]
    pub(crate) fn fitting(data: &'a mut [T], rows: usize, cols: usize, stride: usize) -> Self {
        Self {
            data,
            rows,
            cols,
            stride,
        }
    }

    /// The number of rows.
    #[doc = example!("assert_eq!(MatrixMut::new(&mut [0.0; 6], 2, 3).unwrap().rows(), 2);")]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[doc = example!("assert_eq!(MatrixMut::new(&mut [0.0; 6], 2, 3).unwrap().cols(), 3);")]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The distance from one row to the next, in elements. A matrix made with no columns has 0.
    #[doc = example!("assert_eq!(MatrixMut::new(&mut [0.0; 6], 2, 3).unwrap().stride(), 3);")]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// Row `r`.
    ///
    /// # Panics
    /// If there is no such row.
    ///
    /// ```
    /// let mut data = [1.0, 2.0];
    /// cpumath_core::MatrixMut::new(&mut data, 2, 1).unwrap().row_mut(1)[0] = 5.0;
    /// assert_eq!(data, [1.0, 5.0]);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn row_mut(&mut self, r: usize) -> &mut [T] {
        assert!(
            r < self.rows,
            "row {r} is out of range for {} rows",
            self.rows
        );
        &mut self.data[r * self.stride..][..self.cols]
    }

    /// The same cells, to read.
    ///
    /// ```
    /// let mut data = [1.0, 2.0];
    /// assert_eq!(cpumath_core::MatrixMut::new(&mut data, 2, 1).unwrap().as_matrix().row(1), [2.0]);
    /// ```
    #[inline(always)]
    pub fn as_matrix(&self) -> Matrix<'_, T> {
        Matrix::fitting(self.data, self.rows, self.cols, self.stride)
    }

    /// A view of the same cells to give to a kernel, after which this one can be used again.
    ///
    /// ```
    /// let mut data = [1.0, 2.0];
    /// let mut m = cpumath_core::MatrixMut::new(&mut data, 2, 1).unwrap();
    /// assert_eq!(m.reborrow().split_rows(1).1.rows(), m.rows() - 1);
    /// ```
    #[inline(always)]
    pub fn reborrow(&mut self) -> MatrixMut<'_, T> {
        MatrixMut::fitting(self.data, self.rows, self.cols, self.stride)
    }

    /// The first `mid` rows and the rest.
    ///
    /// # Panics
    /// If there are fewer than `mid` rows.
    ///
    /// ```
    /// let mut data = [1.0, 2.0];
    /// let (_, mut below) = cpumath_core::MatrixMut::new(&mut data, 2, 1).unwrap().split_rows(1);
    /// assert_eq!(below.row_mut(0), [2.0]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn split_rows(self, mid: usize) -> (Self, Self) {
        let cut = self.data.len() - self.as_matrix().split_rows(mid).1.data().len();
        let (above, below) = self.data.split_at_mut(cut);
        (
            Self::fitting(above, mid, self.cols, self.stride),
            Self::fitting(below, self.rows - mid, self.cols, self.stride),
        )
    }

    /// The same cells as another type of the same size. Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    pub fn cast<U: Pod>(self) -> MatrixMut<'a, U>
    where
        T: Pod,
    {
        let data = bytemuck::cast_slice_mut(self.data);
        MatrixMut::fitting(data, self.rows, self.cols, self.stride)
    }

    /// These rows and columns, of which there is at least one each.
    #[inline(always)]
    pub(crate) fn block(&mut self, rows: Range<usize>, cols: Range<usize>) -> MatrixMut<'_, T> {
        let data = &mut self.data[rows.start * self.stride + cols.start..];
        MatrixMut::fitting(data, rows.len(), cols.len(), self.stride)
    }
}

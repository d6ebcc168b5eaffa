//! [`Matrix`]: a checked view of a row-major matrix.

use core::ops::Range;

use bytemuck::Pod;

use super::Span;
use crate::shape::ShapeError;

/// A borrowed row-major matrix. Its shape is checked once, here; the view is `Copy` and is passed by
/// value. Either dimension may be zero.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a, T> {
    /// Starts at the first cell, and reaches at least to the last. Unsafe code in the back ends relies on this.
    data: &'a [T],
    rows: usize,
    cols: usize,
    stride: usize,
}

impl<'a, T> Matrix<'a, T> {
    /// A matrix whose rows follow each other with no gap.
    ///
    /// # Errors
    /// Unless `data` has exactly `rows * cols` elements.
    ///
    /// ```
    /// # use cpumath_core::Matrix;
    /// assert!(Matrix::new(&[0.0; 6], 2, 3).is_ok());
    /// assert!(Matrix::new(&[0.0; 7], 2, 3).is_err());
    /// ```
    pub fn new(data: &'a [T], rows: usize, cols: usize) -> Result<Self, ShapeError> {
        if rows.checked_mul(cols) != Some(data.len()) {
            return Err(ShapeError::Size {
                len: data.len(),
                rows,
                cols,
                stride: cols,
            });
        }
        Self::with_stride(data, rows, cols, cols)
    }

    /// A matrix whose row `r` starts at `data[r * stride]`. What lies between the rows, or after
    /// the last, never affects a result.
    ///
    /// # Errors
    /// If `stride` is less than `cols`, or `data` ends before the last cell.
    ///
    /// ```
    /// # use cpumath_core::Matrix;
    /// let m = Matrix::with_stride(&[1.0, 2.0, f32::NAN, 3.0, 4.0], 2, 2, 3).unwrap();
    /// assert_eq!(m.row(1), [3.0, 4.0]);
    /// ```
    #[inline]
    pub fn with_stride(
        data: &'a [T],
        rows: usize,
        cols: usize,
        stride: usize,
    ) -> Result<Self, ShapeError> {
        if stride < cols {
            return Err(ShapeError::Stride { cols, stride });
        }
        Self::with_overlap(data, rows, cols, stride)
    }

    /// A matrix whose row `r` starts at `data[r * stride]`, for any stride. The rows overlap if it is less
    /// than `cols`, as the frames of a signal do, and with 0 they are all the same row.
    ///
    /// Every kernel gives the bits that it would for a copy with separate rows.
    ///
    /// # Errors
    /// If `data` ends before the last cell.
    ///
    /// ```
    /// # use cpumath_core::Matrix;
    /// let signal = [1.0, 2.0, 3.0, 4.0, 5.0];
    /// assert_eq!(Matrix::with_overlap(&signal, 2, 3, 2).unwrap().row(1), [3.0, 4.0, 5.0]);
    /// assert_eq!(Matrix::with_overlap(&signal, 1000, 5, 0).unwrap().row(999), signal);
    /// ```
    #[inline]
    pub fn with_overlap(
        data: &'a [T],
        rows: usize,
        cols: usize,
        stride: usize,
    ) -> Result<Self, ShapeError> {
        let end =
            (rows.saturating_sub(1).checked_mul(stride)).and_then(|start| start.checked_add(cols));
        if rows > 0 && cols > 0 && end.is_none_or(|end| end > data.len()) {
            return Err(ShapeError::Size {
                len: data.len(),
                rows,
                cols,
                stride,
            });
        }
        // Empty rows all start at 0, so that `row` needs no special case.
        let stride = if cols == 0 { 0 } else { stride };
        Ok(Self {
            data,
            rows,
            cols,
            stride,
        })
    }

    /// [`with_overlap`](Self::with_overlap) for a shape that the caller knows to fit. Panics if it does not.
    #[inline(always)]
    pub(crate) fn fitting(data: &'a [T], rows: usize, cols: usize, stride: usize) -> Self {
        Self::with_overlap(data, rows, cols, stride).unwrap_or_else(|_| unreachable!())
    }

    /// These rows and columns, of which there is at least one each.
    #[inline(always)]
    pub(crate) fn block(&self, rows: Range<usize>, cols: Range<usize>) -> Self {
        assert!(rows.start < rows.end && rows.end <= self.rows);
        assert!(cols.start < cols.end && cols.end <= self.cols);
        Self {
            data: &self.data[rows.start * self.stride + cols.start..],
            rows: rows.end - rows.start,
            cols: cols.end - cols.start,
            stride: self.stride,
        }
    }

    /// The same cells as another type of the same size. Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    pub fn cast<U: Pod>(self) -> Matrix<'a, U>
    where
        T: Pod,
    {
        assert!(size_of::<U>() == size_of::<T>());
        Matrix {
            data: bytemuck::cast_slice(self.data),
            rows: self.rows,
            cols: self.cols,
            stride: self.stride,
        }
    }

    /// The borrowed slice, from the first cell on.
    #[doc = example!("assert_eq!(Matrix::new(&[1.0, 2.0], 2, 1).unwrap().data(), [1.0, 2.0]);")]
    pub fn data(&self) -> &'a [T] {
        self.data
    }

    /// The number of rows.
    #[doc = example!("assert_eq!(Matrix::new(&[0.0; 6], 2, 3).unwrap().rows(), 2);")]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[doc = example!("assert_eq!(Matrix::new(&[0.0; 6], 2, 3).unwrap().cols(), 3);")]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The distance from one row to the next, in elements. A matrix made with no columns has 0.
    #[doc = example!("assert_eq!(Matrix::new(&[0.0; 6], 2, 3).unwrap().stride(), 3);")]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// Row `r`.
    ///
    /// # Panics
    /// If there is no such row.
    #[doc = example!("assert_eq!(Matrix::new(&[1.0, 2.0], 2, 1).unwrap().row(1), [2.0]);")]
    #[inline(always)]
    #[track_caller]
    pub fn row(&self, r: usize) -> &'a [T] {
        assert!(
            r < self.rows,
            "row {r} is out of range for {} rows",
            self.rows
        );
        &self.data[r * self.stride..][..self.cols]
    }

    /// Row `r`, for [`Token::slice`](crate::vector::Token::slice). Only `r` is checked, and a loop over
    /// the rows lets the compiler drop that check too.
    #[inline(always)]
    pub(crate) fn row_span(&self, r: usize) -> Span<'a, T> {
        assert!(r < self.rows);
        Span {
            data: self.data,
            start: r.wrapping_mul(self.stride),
            len: self.cols,
        }
    }

    /// The first `mid` rows and the rest.
    ///
    /// # Panics
    /// If there are fewer than `mid` rows.
    ///
    /// ```
    /// let (_, below) = cpumath_core::Matrix::new(&[1.0, 2.0], 2, 1).unwrap().split_rows(1);
    /// assert_eq!(below.row(0), [2.0]);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn split_rows(self, mid: usize) -> (Self, Self) {
        assert!(mid <= self.rows, "cannot split {} rows at {mid}", self.rows);
        let data = self
            .data
            .get(mid.saturating_mul(self.stride)..)
            .unwrap_or_default();
        (
            Self { rows: mid, ..self },
            Self {
                data,
                rows: self.rows - mid,
                ..self
            },
        )
    }

    /// The first `mid` columns and the rest.
    ///
    /// # Panics
    /// If there are fewer than `mid` columns.
    ///
    /// ```
    /// let (_, right) = cpumath_core::Matrix::new(&[1.0, 2.0], 1, 2).unwrap().split_cols(1);
    /// assert_eq!(right.row(0), [2.0]);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn split_cols(self, mid: usize) -> (Self, Self) {
        assert!(
            mid <= self.cols,
            "cannot split {} columns at {mid}",
            self.cols
        );
        let data = self.data.get(mid..).unwrap_or_default();
        (
            Self { cols: mid, ..self },
            Self {
                data,
                cols: self.cols - mid,
                ..self
            },
        )
    }
}

//! [`Packed`]: a packed matrix on the heap.

use core::fmt;

use super::layout::PackedColumns;
use crate::shape::check_lengths;
use crate::{AlignedArray, AllocError, AsFactor, Element, Factor};

/// A copy of a matrix B, in the order that the product A·B reads. It suits weights that are used many times.
///
/// One copy serves every back end, number of rows in A and number of threads. The cells keep their type and
/// their bits. They take the matrix's own size, with the rows rounded up to an even number and the
/// columns to a multiple of 16.
///
/// ```
/// use cpumath_core::{Matrix, Packed};
///
/// // A row of three weights for each of two outputs.
/// let weights = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0], 2, 3).unwrap();
/// let packed = Packed::new(weights.t());
/// assert_eq!((packed.rows(), packed.cols()), (3, 2));
/// ```
#[derive(Clone)]
pub struct Packed<T: Element> {
    cells: AlignedArray<T>,
    rows: usize,
    cols: usize,
}

/// The rows that are copied together. Their part of a group stays in the first-level cache.
const BAND: usize = 64;

impl<T: Element> Packed<T> {
    /// Copies a [`Matrix`](crate::Matrix), or `m.t()` for its transpose.
    ///
    /// # Panics
    /// If the memory cannot be had. [`try_new`](Self::try_new) returns that as an error.
    #[doc = example!("assert_eq!(Packed::new(Matrix::new(&[0.0; 6], 2, 3).unwrap()).rows(), 2);")]
    #[track_caller]
    pub fn new(b: impl AsFactor<T>) -> Self {
        match Self::try_new(b) {
            Ok(packed) => packed,
            Err(error) => panic!("{error}"),
        }
    }

    /// The same as [`new`](Self::new).
    ///
    /// # Errors
    /// If the memory cannot be had.
    #[doc = example!("assert!(Packed::try_new(Matrix::with_overlap(&[0.0], usize::MAX, 1, 0).unwrap()).is_err());")]
    pub fn try_new(b: impl AsFactor<T>) -> Result<Self, AllocError> {
        let b = b.as_factor();
        let (rows, cols) = (b.rows(), b.cols());
        let len = PackedColumns::<T>::buffer_len(rows, cols).unwrap_or(usize::MAX);
        let mut cells = AlignedArray::zeroed(len)?;
        if len > 0 {
            let (group, padded_rows) = (PackedColumns::<T>::GROUP, rows.next_multiple_of(2));
            for left in (0..cols).step_by(group) {
                let b = b.block(0..rows, left..cols.min(left + group));
                copy_group(b, &mut cells[left * padded_rows..]);
            }
        }
        Ok(Self { cells, rows, cols })
    }

    /// The number of rows: the terms in each cell of a product.
    #[doc = example!("assert_eq!(Packed::new(Matrix::new(&[0.0; 6], 2, 3).unwrap().t()).rows(), 3);")]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns, which a product has too.
    #[doc = example!("assert_eq!(Packed::new(Matrix::new(&[0.0; 6], 2, 3).unwrap().t()).cols(), 2);")]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Overwrites `out` with column `col`, widened exactly. After `Packed::new(m.t())` that is row `col`
    /// of `m`, so a model's output weights can be its embedding table too.
    ///
    /// # Panics
    /// If there is no such column, or `out.len()` is not `self.rows()`.
    ///
    /// ```
    /// use cpumath_core::{Matrix, Packed};
    ///
    /// let table = Packed::new(Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap().t());
    /// let mut embedding = [0.0; 2];
    /// table.column_into(1, &mut embedding);
    /// assert_eq!(embedding, [3.0, 4.0]);
    /// ```
    #[track_caller]
    pub fn column_into(&self, col: usize, out: &mut [T::Wide]) {
        let (cols, width) = (self.cols, PackedColumns::<T>::GROUP);
        assert!(
            col < cols,
            "column {col} is out of range for {cols} columns"
        );
        check_lengths(("a column", self.rows), ("out", out.len()));
        let left = col - col % width;
        let group = self.columns().part(left..left + width.min(cols - left));
        for (row, out) in out.iter_mut().enumerate() {
            *out = group.cells[PackedColumns::<T>::place(group.stride(), row, col - left)].widen();
        }
    }

    /// All the columns. Not part of the API.
    #[doc(hidden)]
    #[inline]
    pub fn columns(&self) -> PackedColumns<'_, T> {
        PackedColumns {
            cells: &self.cells,
            rows: self.rows,
            cols: self.cols,
        }
    }
}

/// Writes `b`, which has one group of columns, to the start of `out`.
fn copy_group<T: Element>(b: Factor<'_, T>, out: &mut [T]) {
    let (rows, cols) = (b.rows(), b.cols());
    let group = PackedColumns::<T> {
        cells: &[],
        rows,
        cols,
    };
    let place = |row, col| PackedColumns::<T>::place(group.stride(), row, col);
    for top in (0..rows).step_by(BAND) {
        let band = b.block(top..rows.min(top + BAND), 0..cols).stored;
        let out = &mut out[top / 2 * group.stride()..];
        for i in 0..band.rows() {
            let cells = band.row(i).iter().enumerate();
            if b.is_transposed {
                cells.for_each(|(row, &cell)| out[place(row, i)] = cell);
            } else {
                cells.for_each(|(col, &cell)| out[place(i, col)] = cell);
            }
        }
    }
}

impl<T: Element> fmt::Debug for Packed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Packed"))
            .field("rows", &self.rows)
            .field("cols", &self.cols)
            .finish_non_exhaustive()
    }
}

//! Two dimensions of a NumPy array, and the ways from them to the libraries' matrices.

use std::ops::Range;
use std::slice;

use bytemuck::Pod;
use cpumath_simd::{Matrix, MatrixMut};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// Cells at any distances in memory. The steps are in bytes, and may be zero or negative.
///
/// Whoever makes one vouches that its cells are aligned and valid for as long as it is used.
#[derive(Clone, Copy)]
pub struct Grid<T> {
    start: *mut T,
    pub rows: usize,
    pub cols: usize,
    row_step: isize,
    col_step: isize,
}

/// Makes `buffer` hold `len` elements, or raises `MemoryError`.
pub fn resize<T: Pod>(buffer: &mut Vec<T>, len: usize) -> PyResult<()> {
    let more = len.saturating_sub(buffer.len());
    let refusal = |_| PyMemoryError::new_err(format!("no memory for a copy of {len} elements"));
    buffer.try_reserve_exact(more).map_err(refusal)?;
    buffer.resize(len, T::zeroed());
    Ok(())
}

impl<T: Pod> Grid<T> {
    /// # Safety
    /// Every cell must be an aligned `T` that outlives the grid.
    #[inline]
    pub unsafe fn new(
        start: *mut u8,
        [rows, cols]: [usize; 2],
        [row_step, col_step]: [isize; 2],
    ) -> Self {
        let start = start.cast();
        Self {
            start,
            rows,
            cols,
            row_step,
            col_step,
        }
    }

    /// The transpose.
    #[inline]
    pub fn t(self) -> Self {
        Self {
            start: self.start,
            rows: self.cols,
            cols: self.rows,
            row_step: self.col_step,
            col_step: self.row_step,
        }
    }

    /// At most `most` rows, from `first` on.
    #[inline]
    pub fn rows_from(self, first: usize, most: usize) -> Self {
        Self {
            start: self.at(first, 0),
            rows: most.min(self.rows - first),
            ..self
        }
    }

    #[inline]
    fn at(&self, row: usize, col: usize) -> *mut T {
        (self.start)
            .wrapping_byte_offset(row as isize * self.row_step + col as isize * self.col_step)
    }

    /// The addresses from the lowest cell to the highest.
    fn span(&self) -> Range<usize> {
        if self.rows == 0 || self.cols == 0 {
            return 0..0;
        }
        let reaches = [(self.rows, self.row_step), (self.cols, self.col_step)];
        let [down, across] = reaches.map(|(len, step)| (len - 1) as isize * step);
        let offset = |bytes| self.start.addr().wrapping_add_signed(bytes);
        offset(down.min(0) + across.min(0))..offset(down.max(0) + across.max(0)) + size_of::<T>()
    }

    /// Whether the stretches of memory that hold the two meet.
    pub fn overlaps<U: Pod>(&self, other: &Grid<U>) -> bool {
        let (a, b) = (self.span(), other.span());
        a.start < b.end && b.start < a.end
    }

    /// If it has cells and is laid out as a [`Matrix`] is, its stride and the elements that it spans.
    #[inline]
    fn layout(&self) -> Option<(usize, usize)> {
        let size = size_of::<T>() as isize;
        let stride = match self.rows {
            0 => return None,
            1 => self.cols,
            _ if self.row_step % size == 0 => usize::try_from(self.row_step / size).ok()?,
            _ => return None,
        };
        let has_rows = self.cols == 1 || (self.cols > 1 && self.col_step == size);
        (has_rows && stride >= self.cols).then(|| (stride, (self.rows - 1) * stride + self.cols))
    }

    /// The cells where they lie, if their layout allows.
    #[inline]
    pub fn as_matrix<'a>(self) -> Option<Matrix<'a, T>> {
        let (stride, len) = self.layout()?;
        // SAFETY: from the first cell to the last lies one array's memory.
        let data = unsafe { slice::from_raw_parts(self.start, len) };
        Matrix::with_stride(data, self.rows, self.cols, stride).ok()
    }

    /// The same for writing, if `U` has the size of `T` too.
    ///
    /// # Safety
    /// The cells must be writable, and nothing else may refer to them meanwhile.
    #[inline]
    pub unsafe fn as_matrix_mut<'a, U: Pod>(self) -> Option<MatrixMut<'a, U>> {
        let (stride, len) = self.layout().filter(|_| size_of::<U>() == size_of::<T>())?;
        // SAFETY: as in `as_matrix`, and the caller's promise.
        let data = unsafe { slice::from_raw_parts_mut(self.start.cast(), len) };
        MatrixMut::with_stride(data, self.rows, self.cols, stride).ok()
    }

    /// The cells where they lie, or else a copy in `buffer`.
    pub fn read(self, buffer: &mut Vec<T>) -> PyResult<Matrix<'_, T>> {
        if let Some(matrix) = self.as_matrix() {
            return Ok(matrix);
        }
        resize(buffer, self.rows.saturating_mul(self.cols))?;
        // SAFETY: it is a cell.
        self.for_each(|index, cell| buffer[index] = unsafe { cell.read() });
        Ok(Matrix::new(buffer, self.rows, self.cols).expect("the buffer has that size"))
    }

    /// Sets the cells to `values`, which holds one row after another.
    ///
    /// # Safety
    /// As for [`as_matrix_mut`](Self::as_matrix_mut).
    pub unsafe fn write(self, values: &[T]) {
        // SAFETY: the caller's promise.
        self.for_each(|index, cell| unsafe { cell.write(values[index]) });
    }

    /// Visits each cell, with its index row by row. The inner loop follows the shorter step.
    #[inline]
    fn for_each(&self, mut visit: impl FnMut(usize, *mut T)) {
        if self.rows > 1 && (self.cols == 1 || self.row_step.abs() < self.col_step.abs()) {
            for col in 0..self.cols {
                (0..self.rows).for_each(|row| visit(row * self.cols + col, self.at(row, col)));
            }
        } else {
            for row in 0..self.rows {
                (0..self.cols).for_each(|col| visit(row * self.cols + col, self.at(row, col)));
            }
        }
    }
}

//! Where each cell of a packed matrix lies. The layout is the same for every back end.
//!
//! | Part | Is |
//! |---|---|
//! | panel | The columns that fill a cache line when they are widened: 16, or 8 in `f64` |
//! | group | Four panels, or fewer at the matrix's right edge. The groups lie one after the other |
//! | step | Two rows of a group. The steps lie one after the other, and so do the panels within a step |
//!
//! A panel's step has its first row and then its second, except in `bf16`. There each 32-bit word has
//! both rows of one column, so that a shift widens the first and a mask the second.
//!
//! So one row of A reads the whole matrix in the order of its addresses.

use core::ops::Range;

use crate::{Element, Matrix};

/// Whole groups of a packed matrix's columns. Not part of the API.
#[derive(Clone, Copy, Debug)]
pub struct PackedColumns<'a, T> {
    /// From the first group to the end of the whole matrix's buffer.
    pub(super) cells: &'a [T],
    pub(super) rows: usize,
    pub(super) cols: usize,
}

impl<'a, T: Element> PackedColumns<'a, T> {
    /// The columns of a panel.
    pub(crate) const PANEL: usize = 64 / size_of::<T::Wide>();
    /// The columns of a full group.
    pub const GROUP: usize = 4 * Self::PANEL;

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// These columns. They must start a group, and end one.
    #[inline(always)]
    pub fn part(self, cols: Range<usize>) -> Self {
        debug_assert!(cols.start.is_multiple_of(Self::GROUP));
        debug_assert!(cols.end.is_multiple_of(Self::GROUP) || cols.end == self.cols);
        Self {
            cells: &self.cells[cols.start * self.rows.next_multiple_of(2)..],
            cols: cols.len(),
            ..self
        }
    }

    /// The elements from one step of this group to the next.
    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        2 * self.cols.next_multiple_of(Self::PANEL)
    }

    /// The cells of this group, from an even `row` and the first column of a panel on.
    #[inline(always)]
    pub(crate) fn cells_from(&self, row: usize, col: usize) -> &'a [T] {
        &self.cells[row / 2 * self.stride() + 2 * col..]
    }

    /// So many `steps` of so many `panels` from the start of `cells`, with a row for each step. Panels
    /// past the group's last have other cells of the buffer.
    #[inline(always)]
    pub(crate) fn steps(&self, cells: &'a [T], steps: usize, panels: usize) -> Matrix<'a, T> {
        Matrix::fitting(cells, steps, 2 * Self::PANEL * panels, self.stride())
    }
}

#[cfg(feature = "alloc")]
impl<T: Element> PackedColumns<'_, T> {
    /// The elements that a matrix takes. The buffer ends with room to read a narrow group as a full one.
    pub(super) fn buffer_len(rows: usize, cols: usize) -> Option<usize> {
        if rows == 0 || cols == 0 {
            return Some(0);
        }
        (rows.checked_next_multiple_of(2)?)
            .checked_mul(cols.checked_next_multiple_of(Self::PANEL)?)?
            .checked_add(2 * Self::GROUP)
    }

    /// The place of a cell in a group whose steps are `stride` apart.
    #[inline(always)]
    pub(super) fn place(stride: usize, row: usize, col: usize) -> usize {
        let (lane, second) = (col % Self::PANEL, row % 2);
        let in_panel = if T::IS_BF16 {
            2 * lane + second
        } else {
            second * Self::PANEL + lane
        };
        row / 2 * stride + 2 * (col - lane) + in_panel
    }
}

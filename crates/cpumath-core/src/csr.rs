//! [`Csr`]: a checked view of a sparse matrix in compressed rows.

use core::ops::Range;

use crate::ShapeError;

/// A borrowed sparse matrix in compressed sparse row form, as SciPy and `sprs` store it.
///
/// Row r has the entries from `row_starts[r]` up to `row_starts[r + 1]`, and entry i is `values[i]` in
/// column `indices[i]`. Within a row, indices may be unsorted and may repeat. Everything is checked
/// once, here; the view is `Copy` and is passed by value.
#[derive(Clone, Copy, Debug)]
pub struct Csr<'a, T> {
    /// Never empty and never falling. They count from the first of all entries, also after a split.
    pub(crate) starts: Indices<'a>,
    /// Each is less than `cols`. Unsafe code in the back ends relies on this.
    pub(crate) indices: Indices<'a>,
    pub(crate) values: &'a [T],
    cols: usize,
}

/// Indices that are known not to be negative.
#[derive(Clone, Copy, Debug)]
pub enum Indices<'a> {
    Narrow(&'a [u32]),
    Wide(&'a [usize]),
}

impl Indices<'_> {
    #[inline(always)]
    pub(crate) fn get(self, i: usize) -> usize {
        match self {
            Self::Narrow(all) => all[i] as usize,
            Self::Wide(all) => all[i],
        }
    }
}

/// Column indices, each less than a limit. Unsafe code in the back ends relies on this. Not part of the API.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Columns<'a, I>(&'a [I], usize);

impl<'a, I: CsrIndex> Columns<'a, I> {
    /// The indices must be a [`Csr`]'s, and `limit` its number of columns.
    #[inline(always)]
    pub(crate) fn known(indices: &'a [I], limit: usize) -> Self {
        Self(indices, limit)
    }

    #[inline(always)]
    pub(crate) fn part(self, range: Range<usize>) -> Self {
        Self(&self.0[range], self.1)
    }

    #[inline(always)]
    pub(crate) fn as_ptr(self) -> *const I {
        self.0.as_ptr()
    }

    #[inline(always)]
    pub fn get(self, entry: usize) -> usize {
        self.0[entry].value() as usize
    }

    #[inline(always)]
    pub fn limit(self) -> usize {
        self.1
    }
}

/// The type of a [`Csr`]'s row starts or indices: `u32`, `i32` or `usize`. Sealed.
#[diagnostic::on_unimplemented(
    message = "a `Csr` takes `u32`, `i32` or `usize` indices, not `{Self}`"
)]
pub trait CsrIndex: sealed::Index {}

mod sealed {
    pub trait Index: Copy {
        fn value(self) -> i128;
        fn erased(all: &[Self]) -> super::Indices<'_>;
    }
}

macro_rules! index {
    ($($type:ty => $variant:ident),*) => {$(
        impl CsrIndex for $type {}

        impl sealed::Index for $type {
            #[inline]
            fn value(self) -> i128 {
                self as i128
            }
            #[inline]
            fn erased(all: &[Self]) -> Indices<'_> {
                Indices::$variant(bytemuck::must_cast_slice(all))
            }
        }
    )*};
}

index!(u32 => Narrow, i32 => Narrow, usize => Wide);

impl<'a, T> Csr<'a, T> {
    /// Checks the arrays and borrows them. `row_starts` has one element more than the matrix has rows.
    ///
    /// # Errors
    /// If `values` and `indices` differ in length, `row_starts` does not rise from 0 to that length,
    /// or an index is outside `0..cols`. The error says where.
    ///
    /// ```
    /// # use cpumath_core::Csr;
    /// // [0 5 0]
    /// // [7 0 8]
    /// assert!(Csr::new(&[0, 1, 3], &[1, 0, 2], &[5.0, 7.0, 8.0], 3).is_ok());
    ///
    /// let error = Csr::new(&[0, 1, 3], &[1, 0, 3], &[5.0, 7.0, 8.0], 3).unwrap_err();
    /// assert_eq!(error.to_string(), "index 3 of entry 2, in row 1, is out of range for 3 columns");
    /// ```
    pub fn new<P: CsrIndex, I: CsrIndex>(
        row_starts: &'a [P],
        indices: &'a [I],
        values: &'a [T],
        cols: usize,
    ) -> Result<Self, ShapeError> {
        let entries = indices.len();
        if values.len() != entries {
            return Err(ShapeError::Entries {
                values: values.len(),
                indices: entries,
            });
        }
        check_starts(row_starts, entries)?;
        let is_outside = |index: &I| !(0..cols as i128).contains(&index.value());
        if let Some(entry) = indices.iter().position(is_outside) {
            return Err(ShapeError::Column {
                row: row_starts.partition_point(|start| start.value() <= entry as i128) - 1,
                entry,
                index: indices[entry].value(),
                cols,
            });
        }
        Ok(Self {
            starts: P::erased(row_starts),
            indices: I::erased(indices),
            values,
            cols,
        })
    }

    /// The number of rows.
    ///
    /// ```
    /// assert_eq!(cpumath_core::Csr::new(&[0, 0, 1], &[7], &[1.5], 8).unwrap().rows(), 2);
    /// ```
    #[inline]
    pub fn rows(&self) -> usize {
        match self.starts {
            Indices::Narrow(starts) => starts.len() - 1,
            Indices::Wide(starts) => starts.len() - 1,
        }
    }

    /// The number of columns.
    ///
    /// ```
    /// assert_eq!(cpumath_core::Csr::new(&[0, 0, 1], &[7], &[1.5], 8).unwrap().cols(), 8);
    /// ```
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The number of stored entries.
    ///
    /// ```
    /// assert_eq!(cpumath_core::Csr::new(&[0, 0, 1], &[7], &[1.5], 8).unwrap().entries(), 1);
    /// ```
    pub fn entries(&self) -> usize {
        self.starts.get(self.rows()) - self.starts.get(0)
    }

    /// The first `mid` rows and the rest, such as a batch of a training set. Nothing is checked again.
    ///
    /// # Panics
    /// If there are fewer than `mid` rows.
    ///
    /// ```
    /// let m = cpumath_core::Csr::new(&[0, 0, 1], &[7], &[1.5], 8).unwrap();
    /// assert_eq!(m.split_rows(1).0.entries(), 0);
    /// ```
    #[track_caller]
    pub fn split_rows(self, mid: usize) -> (Self, Self) {
        assert!(
            mid <= self.rows(),
            "cannot split {} rows at {mid}",
            self.rows()
        );
        let part = |range: Range<usize>| Self {
            starts: match self.starts {
                Indices::Narrow(starts) => Indices::Narrow(&starts[range]),
                Indices::Wide(starts) => Indices::Wide(&starts[range]),
            },
            ..self
        };
        (part(0..mid + 1), part(mid..self.rows() + 1))
    }
}

fn check_starts<P: CsrIndex>(starts: &[P], entries: usize) -> Result<(), ShapeError> {
    let (Some(first), Some(last)) = (starts.first(), starts.last()) else {
        return Err(ShapeError::NoRowStarts);
    };
    if let Some(row) = (starts.windows(2)).position(|pair| pair[1].value() < pair[0].value()) {
        let (start, end) = (starts[row].value(), starts[row + 1].value());
        return Err(ShapeError::RowOrder { row, start, end });
    }
    let (first, last) = (first.value(), last.value());
    if first != 0 || last != entries as i128 {
        return Err(ShapeError::RowSpan {
            first,
            last,
            entries,
        });
    }
    Ok(())
}

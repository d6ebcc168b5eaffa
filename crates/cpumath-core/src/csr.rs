//! [`Csr`]: a checked view of a sparse matrix in compressed rows.

use core::ops::Range;

use crate::ShapeError;
use crate::checked::Indices;

/// A borrowed sparse matrix in compressed sparse row form, as SciPy and `sprs` store it.
///
/// Row r has the entries from `row_starts[r]` up to `row_starts[r + 1]`, and entry i is `values[i]` in
/// column `indices[i]`. Within a row, indices may be unsorted and may repeat. Everything is checked
/// once, here; the view is `Copy` and is passed by value.
#[derive(Clone, Copy, Debug)]
pub struct Csr<'a, T> {
    pub(crate) starts: Starts<'a>,
    pub(crate) columns: Columns<'a>,
    pub(crate) values: &'a [T],
    cols: usize,
}

/// A slice of unsigned integers of either size.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Integers<'a> {
    U32(&'a [u32]),
    U64(&'a [u64]),
}

impl<'a> Integers<'a> {
    /// Reads a signed integer as the unsigned one with the same bits.
    #[inline]
    fn new<I: CsrIndex>(all: &'a [I]) -> Self {
        match size_of::<I>() {
            4 => Self::U32(bytemuck::cast_slice(all)),
            _ => Self::U64(bytemuck::cast_slice(all)),
        }
    }

    #[inline(always)]
    fn get(self, i: usize) -> usize {
        match self {
            Self::U32(all) => all[i] as usize,
            Self::U64(all) => all[i] as usize,
        }
    }
}

/// Where each row starts among all the entries, also after a split. Never empty and never decreasing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Starts<'a> {
    pub(crate) stored: Integers<'a>,
    /// The stored start that means the first entry. Only its low bits matter.
    pub(crate) offset: usize,
}

impl Starts<'_> {
    #[inline(always)]
    pub(crate) fn get(self, row: usize) -> usize {
        self.stored.get(row).wrapping_sub(self.offset)
    }
}

/// The column of each entry.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Columns<'a> {
    U32(Indices<'a, u32>),
    U64(Indices<'a, u64>),
}

/// The type of a [`Csr`]'s row starts or indices: `u32`, `i32`, `u64`, `i64` or `usize`. Sealed.
#[diagnostic::on_unimplemented(
    message = "a `Csr` takes `u32`, `i32`, `u64`, `i64` or `usize` indices, not `{Self}`"
)]
pub trait CsrIndex: sealed::Integer {}

mod sealed {
    pub trait Integer: bytemuck::Pod {
        const MAX: usize;
        fn value(self) -> i128;
    }
}

macro_rules! index {
    ($($type:ty),*) => {$(
        impl CsrIndex for $type {}

        impl sealed::Integer for $type {
            const MAX: usize = <$type>::MAX as usize;
            #[inline]
            fn value(self) -> i128 {
                self as i128
            }
        }
    )*};
}

index!(u32, i32, u64, i64, usize);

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
        let (first, last, entries) = span(row_starts, indices, values)?;
        if first != 0 || last != entries as i128 {
            return Err(ShapeError::RowSpan {
                first,
                last,
                entries,
            });
        }
        Self::checked(row_starts, indices, values, cols, 0)
    }

    /// Some rows of a larger matrix, from a part of its `row_starts` and just those rows' `indices` and
    /// `values`. So `row_starts[0]` stands for `values[0]`, as in a sliced view of `sprs`.
    ///
    /// # Errors
    /// As [`new`](Self::new), but `row_starts` may begin anywhere from 0 on, and must rise by the number of entries.
    ///
    /// ```
    /// # use cpumath_core::Csr;
    /// let (row_starts, indices, values) = ([0i64, 1, 3], [1i64, 0, 2], [5.0, 7.0, 8.0]);
    /// let last_row = Csr::with_offset(&row_starts[1..], &indices[1..], &values[1..], 3).unwrap();
    /// assert_eq!((last_row.rows(), last_row.entries()), (1, 2));
    /// ```
    pub fn with_offset<P: CsrIndex, I: CsrIndex>(
        row_starts: &'a [P],
        indices: &'a [I],
        values: &'a [T],
        cols: usize,
    ) -> Result<Self, ShapeError> {
        let (first, last, entries) = span(row_starts, indices, values)?;
        if first < 0 || last - first != entries as i128 {
            return Err(ShapeError::RowRange {
                first,
                last,
                entries,
            });
        }
        Self::checked(row_starts, indices, values, cols, 0)
    }

    /// Some rows of a larger matrix, from a part of its `row_starts` and all its `indices` and `values`.
    /// Only those rows' entries are checked or read.
    ///
    /// # Errors
    /// As [`new`](Self::new), but `row_starts` may begin and end anywhere from 0 to the number of entries.
    ///
    /// ```
    /// # use cpumath_core::Csr;
    /// let (row_starts, indices, values) = ([0i64, 1, 3], [1i64, 0, 2], [5.0, 7.0, 8.0]);
    /// let last_row = Csr::within(&row_starts[1..], &indices, &values, 3).unwrap();
    /// assert_eq!((last_row.rows(), last_row.entries()), (1, 2));
    /// ```
    pub fn within<P: CsrIndex, I: CsrIndex>(
        row_starts: &'a [P],
        indices: &'a [I],
        values: &'a [T],
        cols: usize,
    ) -> Result<Self, ShapeError> {
        let (first, last, entries) = span(row_starts, indices, values)?;
        if first < 0 || last > entries as i128 {
            return Err(ShapeError::RowRange {
                first,
                last,
                entries,
            });
        }
        let (start, end) = (first as usize, last as usize);
        Self::checked(
            row_starts,
            &indices[start..end],
            &values[start..end],
            cols,
            start,
        )
    }

    /// Checks the indices of rows that cover these entries exactly. An error counts `skipped` more before them.
    fn checked<P: CsrIndex, I: CsrIndex>(
        row_starts: &'a [P],
        indices: &'a [I],
        values: &'a [T],
        cols: usize,
        skipped: usize,
    ) -> Result<Self, ShapeError> {
        let first = row_starts[0].value();
        // A negative index is read as more than `I::MAX`, so this limit refuses it for any number of columns.
        let limit = cols.min(I::MAX.saturating_add(1));
        let columns = match Integers::new(indices) {
            Integers::U32(all) => Indices::new(all, limit).map(Columns::U32),
            Integers::U64(all) => Indices::new(all, limit).map(Columns::U64),
        };
        let columns = columns.map_err(|entry| ShapeError::Column {
            row: row_starts.partition_point(|start| start.value() - first <= entry as i128) - 1,
            entry: skipped + entry,
            index: indices[entry].value(),
            cols,
        })?;
        Ok(Self {
            starts: Starts {
                stored: Integers::new(row_starts),
                offset: first as usize,
            },
            columns,
            values,
            cols,
        })
    }

    /// The number of rows.
    #[doc = example!("assert_eq!(Csr::new(&[0, 0, 1], &[7], &[1.5], 8).unwrap().rows(), 2);")]
    #[inline]
    pub fn rows(&self) -> usize {
        match self.starts.stored {
            Integers::U32(starts) => starts.len() - 1,
            Integers::U64(starts) => starts.len() - 1,
        }
    }

    /// The number of columns.
    #[doc = example!("assert_eq!(Csr::new(&[0, 0, 1], &[7], &[1.5], 8).unwrap().cols(), 8);")]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The number of stored entries.
    #[doc = example!("assert_eq!(Csr::new(&[0, 0, 1], &[7], &[1.5], 8).unwrap().entries(), 1);")]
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
            starts: Starts {
                stored: match self.starts.stored {
                    Integers::U32(starts) => Integers::U32(&starts[range]),
                    Integers::U64(starts) => Integers::U64(&starts[range]),
                },
                ..self.starts
            },
            ..self
        };
        (part(0..mid + 1), part(mid..self.rows() + 1))
    }
}

/// The first and the last row start, and the number of entries, if the starts rise and each entry has an index.
fn span<P: CsrIndex, I, T>(
    starts: &[P],
    indices: &[I],
    values: &[T],
) -> Result<(i128, i128, usize), ShapeError> {
    if values.len() != indices.len() {
        return Err(ShapeError::Entries {
            values: values.len(),
            indices: indices.len(),
        });
    }
    let (Some(first), Some(last)) = (starts.first(), starts.last()) else {
        return Err(ShapeError::NoRowStarts);
    };
    if let Some(row) = (starts.windows(2)).position(|ends| ends[1].value() < ends[0].value()) {
        let (start, end) = (starts[row].value(), starts[row + 1].value());
        return Err(ShapeError::RowOrder { row, start, end });
    }
    Ok((first.value(), last.value(), indices.len()))
}

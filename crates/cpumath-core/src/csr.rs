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
    /// Never empty and never decreasing. They count from the first of all entries, also after a split.
    pub(crate) starts: Integers<'a>,
    pub(crate) columns: Columns<'a>,
    pub(crate) values: &'a [T],
    cols: usize,
}

/// A slice of unsigned integers of either size.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Integers<'a> {
    U32(&'a [u32]),
    Usize(&'a [usize]),
}

impl<'a> Integers<'a> {
    /// Reads an `i32` as the `u32` with the same bits.
    #[inline]
    fn new<I: CsrIndex>(all: &'a [I]) -> Self {
        match size_of::<I>() {
            4 => Self::U32(bytemuck::cast_slice(all)),
            _ => Self::Usize(bytemuck::cast_slice(all)),
        }
    }

    #[inline(always)]
    pub(crate) fn get(self, i: usize) -> usize {
        match self {
            Self::U32(all) => all[i] as usize,
            Self::Usize(all) => all[i],
        }
    }
}

/// The column of each entry.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Columns<'a> {
    U32(Indices<'a, u32>),
    Usize(Indices<'a, usize>),
}

/// The type of a [`Csr`]'s row starts or indices: `u32`, `i32` or `usize`. Sealed.
#[diagnostic::on_unimplemented(
    message = "a `Csr` takes `u32`, `i32` or `usize` indices, not `{Self}`"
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

index!(u32, i32, usize);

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
        // A negative `i32` is read as 2^31 or more, so this limit refuses it for any number of columns.
        let limit = cols.min(I::MAX.saturating_add(1));
        let columns = match Integers::new(indices) {
            Integers::U32(all) => Indices::new(all, limit).map(Columns::U32),
            Integers::Usize(all) => Indices::new(all, limit).map(Columns::Usize),
        };
        let columns = columns.map_err(|entry| ShapeError::Column {
            row: row_starts.partition_point(|start| start.value() <= entry as i128) - 1,
            entry,
            index: indices[entry].value(),
            cols,
        })?;
        Ok(Self {
            starts: Integers::new(row_starts),
            columns,
            values,
            cols,
        })
    }

    /// The number of rows.
    #[doc = example!("assert_eq!(Csr::new(&[0, 0, 1], &[7], &[1.5], 8).unwrap().rows(), 2);")]
    #[inline]
    pub fn rows(&self) -> usize {
        match self.starts {
            Integers::U32(starts) => starts.len() - 1,
            Integers::Usize(starts) => starts.len() - 1,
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
            starts: match self.starts {
                Integers::U32(starts) => Integers::U32(&starts[range]),
                Integers::Usize(starts) => Integers::Usize(&starts[range]),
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
    if let Some(row) = (starts.windows(2)).position(|ends| ends[1].value() < ends[0].value()) {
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

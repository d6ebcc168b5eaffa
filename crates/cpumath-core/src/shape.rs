//! Errors and panics about the sizes of arguments.

use core::fmt::{self, Display};

/// Why a [`Sparse`](crate::Sparse), a [`Matrix`](crate::Matrix) or a [`Csr`](crate::Csr) could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ShapeError {
    /// A sparse vector or matrix needs one index for each value.
    Entries {
        /// The number of values.
        values: usize,
        /// The number of indices.
        indices: usize,
    },
    /// A sparse index is not less than the dimension.
    Index {
        /// The position of the first such entry.
        entry: usize,
        /// Its index.
        index: u32,
        /// The dimension.
        dim: usize,
    },
    /// The rows of a matrix would overlap.
    Stride {
        /// The number of columns.
        cols: usize,
        /// The distance between rows.
        stride: usize,
    },
    /// The data is not the size of the matrix.
    Size {
        /// The number of elements given.
        len: usize,
        /// The number of rows.
        rows: usize,
        /// The number of columns.
        cols: usize,
        /// The distance between rows.
        stride: usize,
    },
    /// A sparse matrix needs one more row start than it has rows, so at least one.
    NoRowStarts,
    /// A row of a sparse matrix ends before it starts.
    RowOrder {
        /// The first such row.
        row: usize,
        /// Its start.
        start: i128,
        /// The next row's start.
        end: i128,
    },
    /// The rows of a sparse matrix do not cover its entries exactly.
    RowSpan {
        /// The first row start, which must be 0.
        first: i128,
        /// The last, which must be `entries`.
        last: i128,
        /// The number of entries.
        entries: usize,
    },
    /// An index of a sparse matrix is negative, or not less than the number of columns.
    Column {
        /// The row of the first such entry.
        row: usize,
        /// Its position among all the entries.
        entry: usize,
        /// Its index.
        index: i128,
        /// The number of columns.
        cols: usize,
    },
    /// Rows that were cut from a sparse matrix do not fit the entries that came with them.
    RowRange {
        /// The first row start.
        first: i128,
        /// The last.
        last: i128,
        /// The number of entries.
        entries: usize,
    },
}

impl Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entries { values, indices } => write!(f, "{values} values but {indices} indices"),
            Self::Index { entry, index, dim } => write!(
                f,
                "index {index} of entry {entry} is out of range for dimension {dim}"
            ),
            Self::Stride { cols, stride } => {
                write!(f, "row stride {stride} is less than the {cols} columns")
            }
            Self::Size {
                len,
                rows,
                cols,
                stride,
            } => write!(
                f,
                "{len} elements do not make a {rows} × {cols} matrix with row stride {stride}"
            ),
            Self::NoRowStarts => {
                f.write_str("row_starts is empty, but needs one element more than there are rows")
            }
            Self::RowOrder { row, start, end } => {
                write!(f, "row {row} starts at entry {start} but ends at {end}")
            }
            Self::RowSpan {
                first,
                last,
                entries,
            } => write!(
                f,
                "row_starts runs from {first} to {last}, not from 0 to the {entries} entries"
            ),
            Self::RowRange {
                first,
                last,
                entries,
            } => write!(
                f,
                "row_starts runs from {first} to {last}, which does not fit the {entries} entries"
            ),
            Self::Column {
                row,
                entry,
                index,
                cols,
            } => write!(
                f,
                "index {index} of entry {entry}, in row {row}, is out of range for {cols} columns"
            ),
        }
    }
}

impl core::error::Error for ShapeError {}

/// Checks that two arguments have one length. Each comes as its name and its length.
///
/// # Panics
/// At the caller's line, with both names and both lengths, if they differ.
///
/// ```should_panic
/// cpumath_core::shape::check_lengths(("x", 3), ("y", 4)); // "lengths of x and y differ: 3 and 4"
/// ```
#[inline(always)]
#[track_caller]
pub fn check_lengths(first: (impl Display, usize), second: (impl Display, usize)) {
    #[cold]
    #[inline(never)]
    #[track_caller]
    fn fail(first: impl Display, second: impl Display, first_len: usize, second_len: usize) -> ! {
        mismatch(&format_args!("{first} and {second}"), first_len, second_len)
    }
    if first.1 != second.1 {
        fail(first.0, second.0, first.1, second.1);
    }
}

/// Checks that two lengths agree. `names` says what they are the lengths of.
///
/// # Panics
/// At the caller's line, with both lengths, if they differ.
///
/// ```should_panic
/// cpumath_core::same_length("x and y", 3, 4); // "lengths of x and y differ: 3 and 4"
/// ```
#[inline]
#[track_caller]
pub fn same_length(names: &str, first: usize, second: usize) {
    if first != second {
        mismatch(&names, first, second);
    }
}

#[cold]
#[track_caller]
fn mismatch(names: &dyn Display, first: usize, second: usize) -> ! {
    panic!("lengths of {names} differ: {first} and {second}")
}

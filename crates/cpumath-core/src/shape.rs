//! Errors and panics about the sizes of arguments.

use core::fmt;

/// Why a [`Sparse`](crate::Sparse) or a [`Matrix`](crate::Matrix) could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeError {
    /// A sparse vector needs one index for each value.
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
}

impl fmt::Display for ShapeError {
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
        }
    }
}

impl core::error::Error for ShapeError {}

/// Checks that two lengths agree. `names` says what they are the lengths of.
///
/// # Panics
/// At the caller's line, with both lengths, if they differ.
///
/// ```should_panic
/// cpumath_core::same_length("x and y", 3, 4); // "lengths of x and y differ: 3 and 4"
/// ```
#[inline(always)]
#[track_caller]
pub fn same_length(names: &str, first: usize, second: usize) {
    if first != second {
        mismatch(names, first, second);
    }
}

#[cold]
#[inline(never)]
#[track_caller]
fn mismatch(names: &str, first: usize, second: usize) -> ! {
    panic!("lengths of {names} differ: {first} and {second}")
}

#[cold]
#[inline(never)]
#[track_caller]
pub(crate) fn misfit(count: usize, lines: &str, name: &str, len: usize) -> ! {
    panic!("m has {count} {lines} but {name} has length {len}")
}

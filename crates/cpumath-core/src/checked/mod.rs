//! Positions that are known to be in range, so that a back end may skip their bounds checks.
//!
//! Unsafe code in the back ends relies on [`Below`] and [`Span`]. Their fields are private, so only this
//! module and its two children can make one, and the children's own constructors all check. Nothing else
//! belongs here: no edit outside this folder can then make that code unsound.

mod indices;
mod matrix;

pub(crate) use indices::{Index, Indices};
pub use matrix::Matrix;

/// An index that is less than a limit. Not part of the API.
#[derive(Clone, Copy, Debug)]
pub struct Below {
    index: usize,
    limit: usize,
}

impl Below {
    /// The index and the limit.
    #[inline(always)]
    pub fn get(self) -> (usize, usize) {
        (self.index, self.limit)
    }
}

/// A range that lies within a slice. Not part of the API.
#[derive(Debug)]
pub struct Span<'a, T> {
    data: &'a [T],
    start: usize,
    len: usize,
}

impl<'a, T> Span<'a, T> {
    /// The slice, and the start and length of the range.
    #[inline(always)]
    pub fn get(self) -> (&'a [T], usize, usize) {
        (self.data, self.start, self.len)
    }
}

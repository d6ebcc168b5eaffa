//! [`Sparse`]: a checked view of a sparse vector.

use crate::ShapeError;
use crate::checked::Indices;
use crate::vector::Token;

/// A borrowed sparse vector: `values[i]` stands at position `indices[i]` of `dim` cells.
///
/// Indices may be unsorted and may repeat. They are checked once, here; the view is `Copy` and is
/// passed by value.
#[derive(Clone, Copy, Debug)]
pub struct Sparse<'a, T> {
    values: &'a [T],
    pub(crate) indices: Indices<'a, u32>,
}

impl<'a, T> Sparse<'a, T> {
    /// Checks the entries and borrows them.
    ///
    /// # Errors
    /// If `values` and `indices` differ in length, or an index is not less than `dim`.
    ///
    /// ```
    /// # use cpumath_core::Sparse;
    /// assert!(Sparse::new(&[1.0, 2.0], &[7, 0], 8).is_ok());
    /// assert!(Sparse::new(&[1.0, 2.0], &[8, 0], 8).is_err());
    /// ```
    pub fn new(values: &'a [T], indices: &'a [u32], dim: usize) -> Result<Self, ShapeError> {
        if values.len() != indices.len() {
            return Err(ShapeError::Entries {
                values: values.len(),
                indices: indices.len(),
            });
        }
        let indices = Indices::new(indices, dim).map_err(|entry| ShapeError::Index {
            entry,
            index: indices[entry],
            dim,
        })?;
        Ok(Self { values, indices })
    }

    /// The stored values.
    #[doc = example!("assert_eq!(Sparse::new(&[1.5], &[7], 8).unwrap().values(), [1.5]);")]
    pub fn values(&self) -> &'a [T] {
        self.values
    }

    /// The position of each value.
    #[doc = example!("assert_eq!(Sparse::new(&[1.5], &[7], 8).unwrap().indices(), [7]);")]
    pub fn indices(&self) -> &'a [u32] {
        self.indices.as_slice()
    }

    /// The length of the dense vector that this one stands for.
    #[doc = example!("assert_eq!(Sparse::new(&[1.5], &[7], 8).unwrap().dim(), 8);")]
    pub fn dim(&self) -> usize {
        self.indices.limit()
    }

    /// The first `mid` entries and the rest, each with the same dimension.
    ///
    /// # Panics
    /// If there are fewer than `mid` entries.
    ///
    /// ```
    /// let (_, rest) = cpumath_core::Sparse::new(&[1.5, 2.5], &[7, 0], 8).unwrap().split_at(1);
    /// assert_eq!(rest.values(), [2.5]);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn split_at(self, mid: usize) -> (Self, Self) {
        let (head, rest) = self.values.split_at(mid);
        (
            Self {
                values: head,
                indices: self.indices.part(0..mid),
            },
            Self {
                values: rest,
                indices: self.indices.part(mid..self.values.len()),
            },
        )
    }

    /// `indices()[entry]`, for code that is written over a back end's token. The back end tells the compiler
    /// that this is less than `dim()`, which removes the bounds check on the dense vector.
    ///
    /// # Panics
    /// If there is no such entry.
    #[doc = example!("assert_eq!(Sparse::new(&[1.5], &[7], 8).unwrap().position(Scalar, 0), 7);")]
    #[inline(always)]
    pub fn position(self, s: impl Token, entry: usize) -> usize {
        s.index(self.indices.get(entry))
    }

    /// The [`position`](Self::position)s of `entry` and the next. They take one load, and loads are what
    /// limits a sparse update.
    ///
    /// # Panics
    /// If there are no such entries.
    #[doc = example!("assert_eq!(Sparse::new(&[1.5, 2.5], &[7, 0], 8).unwrap().position_pair(Scalar, 0), [7, 0]);")]
    #[inline(always)]
    pub fn position_pair(self, s: impl Token, entry: usize) -> [usize; 2] {
        let [first, second] = self.indices.get_two(entry);
        [s.index(first), s.index(second)]
    }

    /// The same view, rebuilt field by field. The compiler then knows that both slices have one length. A
    /// plain copy would also read several stores with one load, which defeats store forwarding.
    #[inline(always)]
    pub(crate) fn rebuilt(self) -> Self {
        let len = self.values.len();
        self.split_at(len).0
    }
}

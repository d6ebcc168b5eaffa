//! [`Sparse`]: a checked view of a sparse vector.

use crate::ShapeError;

/// A borrowed sparse vector: `values[i]` stands at position `indices[i]` of `dim` cells.
///
/// Indices may be unsorted and may repeat. They are checked once, here; the view is `Copy` and is
/// passed by value.
#[derive(Clone, Copy, Debug)]
pub struct Sparse<'a, T> {
    values: &'a [T],
    /// Each is less than `dim`. Unsafe code in the back ends relies on this.
    indices: &'a [u32],
    dim: usize,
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
        match first_out_of_range(indices, dim) {
            Some(entry) => Err(ShapeError::Index {
                entry,
                index: indices[entry],
                dim,
            }),
            None => Ok(Self {
                values,
                indices,
                dim,
            }),
        }
    }

    /// The stored values.
    ///
    /// ```
    /// assert_eq!(cpumath_core::Sparse::new(&[1.5], &[7], 8).unwrap().values(), [1.5]);
    /// ```
    pub fn values(&self) -> &'a [T] {
        self.values
    }

    /// The position of each value.
    ///
    /// ```
    /// assert_eq!(cpumath_core::Sparse::new(&[1.5], &[7], 8).unwrap().indices(), [7]);
    /// ```
    pub fn indices(&self) -> &'a [u32] {
        self.indices
    }

    /// The length of the dense vector that this one stands for.
    ///
    /// ```
    /// assert_eq!(cpumath_core::Sparse::new(&[1.5], &[7], 8).unwrap().dim(), 8);
    /// ```
    pub fn dim(&self) -> usize {
        self.dim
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
        let (values, indices) = (self.values.split_at(mid), self.indices.split_at(mid));
        (
            Self {
                values: values.0,
                indices: indices.0,
                ..self
            },
            Self {
                values: values.1,
                indices: indices.1,
                ..self
            },
        )
    }

    /// The same view, made anew from its fields. The compiler then knows that both slices have one
    /// length, and does not copy the view whole, which reads narrow stores with wide loads and stalls.
    #[inline(always)]
    pub(crate) fn rebuilt(self) -> Self {
        let len = self.values.len();
        self.split_at(len).0
    }
}

/// The position of the first index that is not less than `limit`.
#[inline(always)]
pub(crate) fn first_out_of_range(indices: &[u32], limit: usize) -> Option<usize> {
    let limit = u32::try_from(limit).ok()?;
    // A pass with no early exit vectorises, and nearly all input is good.
    let mut any = false;
    for &index in indices {
        any |= index >= limit;
    }
    any.then(|| indices.iter().position(|&index| index >= limit))?
}

//! The terms of a sparse dot product, which gather cells of a dense vector.

use core::ops::Range;

use super::enter::apart;
use super::label;
use super::operands::{Operands, Signed};
use crate::checked::{Index, Indices};
use crate::vector::{Lanes, Vector};
use crate::{Float, Sparse};

/// How many entries ahead the values and indices of a sparse vector are prefetched.
pub(super) const STREAM_AHEAD: usize = 256;

/// Sparse entries' values and indices, and the dense vector that they multiply. A load gives the products.
/// With 128-bit registers, prefetching the entries pays only if they are `MANY`.
#[derive(Clone, Copy)]
pub(super) struct Gathered<'a, T, I = u32, const MANY: bool = true>(
    pub &'a [T],
    pub Indices<'a, I>,
    pub &'a [T],
);

impl<'a, T> Gathered<'a, T> {
    #[inline(always)]
    pub(super) fn new(sparse: Sparse<'a, T>, dense: &'a [T]) -> Self {
        Self(
            sparse.values(),
            sparse.indices.part(0..sparse.values().len()),
            dense,
        )
    }
}

impl<T: Float, I: Index, const MANY: bool> Operands<T> for Gathered<'_, T, I, MANY> {
    type Loaded<S: Lanes<T>> = Vector<S, T>;
    const GATHERS: bool = true;

    #[inline(always)]
    fn len(self) -> usize {
        self.0.len()
    }
    #[inline(always)]
    fn address(self) -> usize {
        self.0.address()
    }
    #[inline(always)]
    fn split_at(self, mid: usize) -> (Self, Self) {
        (self.part(0..mid), self.part(mid..self.len()))
    }
    #[inline(always)]
    fn part(self, range: Range<usize>) -> Self {
        let indices = self.1.part(0..self.0.len()).part(range.clone());
        Self(&self.0[range], indices, &self.2[..indices.limit()])
    }
    #[inline(always)]
    fn load<S: Lanes<T>>(self, s: S) -> Vector<S, T> {
        apart!(s, {
            let Self(values, indices, x) = self.part(0..Vector::<S, T>::LANES);
            // The gather's cache misses starve the hardware prefetcher, so the entries are prefetched here.
            if const { MANY || size_of::<Vector<S, T>>() > 16 } {
                s.prefetch(values.as_ptr().wrapping_add(STREAM_AHEAD));
                s.prefetch(indices.as_slice().as_ptr().wrapping_add(STREAM_AHEAD));
            }
            Vector::load(s, values) * Vector::from_fn(s, inlined!(|i| x[s.index(indices.get(i))]))
        })
    }
    #[inline(always)]
    fn load_partial<S: Lanes<T>>(self, s: S) -> Vector<S, T> {
        let Self(values, indices, x) = self.part(0..self.len());
        let cell = inlined!(|i| match i < values.len() {
            true => x[s.index(indices.get(i))],
            false => T::ZERO,
        });
        Vector::load_partial(s, values) * Vector::from_fn(s, cell)
    }
}

impl<T: Float, I: Index, const MANY: bool> Signed<T> for Gathered<'_, T, I, MANY> {
    type Label = label::dot_sparse;

    #[inline(always)]
    fn term<S: Lanes<T>>(term: Vector<S, T>) -> Vector<S, T> {
        term
    }
}

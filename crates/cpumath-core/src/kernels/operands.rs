//! What a reduction reads: slices, centred slices, and tuples of two of these.

use core::ops::Range;

use super::label;
use crate::vector::{Label, Lanes, Vector};
use crate::{Element, Float};

/// The most lanes that a register has.
pub(super) const MAX_LANES: usize = 16;

/// A sequence that can be cut up and loaded into registers of `T`.
pub(super) trait Operands<T: Float>: Copy {
    /// One vector for each sequence.
    type Loaded<S: Lanes<T>>;
    /// Whether a load takes an instruction for each lane.
    const GATHERS: bool = false;

    fn len(self) -> usize;
    /// The address of the first slice, counted in its elements.
    fn address(self) -> usize;
    /// The first `mid` positions and the rest.
    fn split_at(self, mid: usize) -> (Self, Self);
    /// These positions.
    #[inline(always)]
    fn part(self, range: Range<usize>) -> Self {
        self.split_at(range.end).0.split_at(range.start).1
    }
    /// The first register's worth.
    fn load<S: Lanes<T>>(self, s: S) -> Self::Loaded<S>;
    /// At most a register's worth, with +0 in the other lanes of every vector. Each kernel's term
    /// is a zero there, so padding never counts.
    fn load_partial<S: Lanes<T>>(self, s: S) -> Self::Loaded<S>;
}

impl<E: Element> Operands<E::Wide> for &[E] {
    type Loaded<S: Lanes<E::Wide>> = Vector<S, E::Wide>;

    #[inline(always)]
    fn len(self) -> usize {
        <[E]>::len(self)
    }
    #[inline(always)]
    fn address(self) -> usize {
        self.as_ptr().addr() / size_of::<E>()
    }
    #[inline(always)]
    fn split_at(self, mid: usize) -> (Self, Self) {
        <[E]>::split_at(self, mid)
    }
    #[inline(always)]
    fn load<S: Lanes<E::Wide>>(self, s: S) -> Self::Loaded<S> {
        E::load(s, self)
    }
    #[inline(always)]
    fn load_partial<S: Lanes<E::Wide>>(self, s: S) -> Self::Loaded<S> {
        E::load_partial(s, self)
    }
}

/// The first sequence decides the length, and the second must be at least as long.
impl<T: Float, A: Operands<T>, B: Operands<T>> Operands<T> for (A, B) {
    type Loaded<S: Lanes<T>> = (A::Loaded<S>, B::Loaded<S>);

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
        let (a, b) = (self.0.split_at(mid), self.1.split_at(mid));
        ((a.0, b.0), (a.1, b.1))
    }
    #[inline(always)]
    fn load<S: Lanes<T>>(self, s: S) -> Self::Loaded<S> {
        (self.0.load(s), self.1.load(s))
    }
    #[inline(always)]
    fn load_partial<S: Lanes<T>>(self, s: S) -> Self::Loaded<S> {
        (self.0.load_partial(s), self.1.load_partial(s))
    }
}

/// A slice with one value subtracted from each element.
#[derive(Clone, Copy)]
pub(super) struct Centred<'a, E: Element>(pub &'a [E], pub E::Wide);

impl<E: Element> Operands<E::Wide> for Centred<'_, E> {
    type Loaded<S: Lanes<E::Wide>> = Vector<S, E::Wide>;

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
        let (head, rest) = self.0.split_at(mid);
        (Self(head, self.1), Self(rest, self.1))
    }
    #[inline(always)]
    fn load<S: Lanes<E::Wide>>(self, s: S) -> Self::Loaded<S> {
        E::load(s, self.0) - self.1
    }
    #[inline(always)]
    fn load_partial<S: Lanes<E::Wide>>(self, s: S) -> Self::Loaded<S> {
        keep_first(self.len(), E::load_partial(s, self.0) - self.1, Float::ZERO)
    }
}

/// Operands whose terms may have either sign.
pub(super) trait Signed<T: Float>: Operands<T> {
    /// The kernel that sums them.
    type Label: Label;

    fn term<S: Lanes<T>>(loaded: Self::Loaded<S>) -> Vector<S, T>;
}

impl<E: Element> Signed<E::Wide> for &[E] {
    type Label = label::sum;

    #[inline(always)]
    fn term<S: Lanes<E::Wide>>(x: Self::Loaded<S>) -> Vector<S, E::Wide> {
        x
    }
}

impl<E: Element> Signed<E::Wide> for (&[E], &[E]) {
    type Label = label::dot;

    #[inline(always)]
    fn term<S: Lanes<E::Wide>>((x, y): Self::Loaded<S>) -> Vector<S, E::Wide> {
        x * y
    }
}

/// The first `count` lanes of `x`, and `fill` in the others. `count` is at most the number of lanes.
#[inline(always)]
pub(super) fn keep_first<S: Lanes<T>, T: Float>(
    count: usize,
    x: Vector<S, T>,
    fill: T,
) -> Vector<S, T> {
    x.word(count as u64)
        .int_gt(positions(x.token()))
        .select(x, x.constant(fill))
}

/// The integer i in lane i.
#[inline(always)]
pub(super) fn positions<S: Lanes<T>, T: Float>(s: S) -> Vector<S, T> {
    Vector::from_fn(s, |i| T::from_word(i as u64))
}

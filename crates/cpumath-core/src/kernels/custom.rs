//! The kernels' own loops, for steps that another crate supplies. Not part of the API.

use super::label;
pub use super::map::{load_tail, map_long, map_short, store_tail, unlikely};
use super::operands::{Operands, keep_first};
use super::scratch::Aligned;
pub use super::scratch::with_scratch;
use super::{order, tree};
use crate::vector::{Lanes, Vector};
use crate::{Element, Float};

/// Steps 1 to 3 of the [`order`](super::order), for a `term` of a few instructions. The slices must
/// have one length.
#[inline(always)]
pub fn sum<S: Lanes<E::Wide>, E: Element, const N: usize>(
    s: S,
    inputs: [&[E]; N],
    term: impl Fn([Vector<S, E::Wide>; N]) -> Vector<S, E::Wide> + Copy,
) -> E::Wide {
    tree::sum(
        s,
        label::formula_sum,
        inputs,
        inlined!(move |(loaded, count)| match count {
            Some(count) => keep_first(count, term(loaded), Float::ZERO),
            None => term(loaded),
        }),
    )
}

/// The virtual lanes of one block, in memory, for a term that is too long to compile once for each register.
/// Its vectors may be pairs of registers.
#[derive(Debug)]
pub struct VirtualLanes(Aligned<[u64; order::LANE_BYTES / 8]>);

impl VirtualLanes {
    /// Every lane at +0.
    pub const START: Self = Self(Aligned([0; order::LANE_BYTES / 8]));

    /// Step 1 of the [`order`] for the terms from position `at` on, of which `left` remain in the block.
    #[inline(always)]
    pub fn add<S: Lanes<T>, T: Float>(&mut self, at: usize, left: usize, mut terms: Vector<S, T>) {
        let (s, width) = (terms.token(), Vector::<S, T>::LANES);
        s.apart(
            #[inline(always)]
            move || {
                if left < width {
                    terms = keep_first(left, terms, T::ZERO);
                }
                let lanes = bytemuck::cast_slice_mut(&mut self.0.0);
                let lanes = &mut lanes[at % order::lanes::<T>() / width * width..];
                (Vector::load(s, lanes) + terms).store(lanes);
            },
        );
    }

    /// Both steps for a sum of `len` terms that fit one vector.
    #[inline(always)]
    pub fn sum_of_one<S: Lanes<T>, T: Float>(len: usize, terms: Vector<S, T>) -> T {
        // The +0 has the effect of lanes that start there.
        terms.token().apart(
            #[inline(always)]
            move || super::block::fold(keep_first(len, terms, T::ZERO)) + T::ZERO,
        )
    }

    /// Step 2.
    #[inline(always)]
    pub fn fold<S: Lanes<T>, T: Float>(&mut self, s: S) -> T {
        let (lanes, width) = (
            bytemuck::cast_slice_mut(&mut self.0.0),
            Vector::<S, T>::LANES,
        );
        s.apart(
            #[inline(always)]
            move || {
                for level in (width.ilog2()..order::lanes::<T>().ilog2()).rev() {
                    for vector in 0..(1 << level) / width {
                        let at = vector * width;
                        (Vector::load(s, &lanes[at..])
                            + Vector::load(s, &lanes[at + (1 << level)..]))
                        .store(&mut lanes[at..]);
                    }
                }
                super::block::fold(Vector::load(s, lanes))
            },
        )
    }
}

/// A partial load comes with its length, because the term of a padding lane need not be zero.
impl<E: Element, const N: usize> Operands<E::Wide> for [&[E]; N] {
    type Loaded<S: Lanes<E::Wide>> = ([Vector<S, E::Wide>; N], Option<usize>);

    #[inline(always)]
    fn len(self) -> usize {
        self[0].len()
    }
    #[inline(always)]
    fn address(self) -> usize {
        self[0].address()
    }
    #[inline(always)]
    fn split_at(self, mid: usize) -> (Self, Self) {
        let (mut head, mut rest) = (self, self);
        for i in 0..N {
            (head[i], rest[i]) = self[i].split_at(mid);
        }
        (head, rest)
    }
    #[inline(always)]
    fn load<S: Lanes<E::Wide>>(self, s: S) -> Self::Loaded<S> {
        let mut loaded = [Vector::splat(s, Float::ZERO); N];
        for i in 0..N {
            loaded[i] = E::load(s, self[i]);
        }
        (loaded, None)
    }
    #[inline(always)]
    fn load_partial<S: Lanes<E::Wide>>(self, s: S) -> Self::Loaded<S> {
        let mut loaded = [Vector::splat(s, Float::ZERO); N];
        for i in 0..N {
            loaded[i] = E::load_partial(s, self[i]);
        }
        (loaded, Some(self[0].len()))
    }
}

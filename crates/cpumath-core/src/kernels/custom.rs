//! The kernels' own loops, for steps that another crate supplies. Not part of the API.

use super::label;
pub use super::map::{map_long, map_short};
use super::operands::{Operands, keep_first};
pub use super::scratch::with_scratch;
use super::tree;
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
        #[inline(always)]
        move |(loaded, count)| match count {
            Some(count) => keep_first(count, term(loaded), Float::ZERO),
            None => term(loaded),
        },
    )
}

/// A partial load comes with its length, because any term may be made of its padding.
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

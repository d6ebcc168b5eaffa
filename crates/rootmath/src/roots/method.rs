//! What the roots share: a [`Kernel`] made of any [`Method`].

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use super::midpoint::decide;
use super::rescaled;
use crate::arith::{NewtonStep, Rounded, is_within};
use crate::driver::{Exact, Kernel, Middle, Operand, last_tier, on_vectors};
use crate::width::Width;

/// A root of x and `N` more arguments.
pub trait Method<const N: usize>: Exact<N> {
    /// Multiplying the arguments by 2^(k·`ORDER`) multiplies the result by 2^k.
    const ORDER: i32;

    /// The radicand, roughly. It is negative only if the result is NaN.
    fn radicand<S: Simd<T>, T: Width>(x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Vector<S, T>;

    /// The first half of the estimate, if it is long enough to gain from [`Kernel::head`].
    type Head<S: Simd<T>, T: Width>: Copy;
    fn head<S: Simd<T>, T: Width>(x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Self::Head<S, T>;

    /// The unrounded result, in the lanes whose radicand is within [`Width::SAFE`].
    fn estimate<S: Simd<T>, T: Width>(
        head: Self::Head<S, T>,
        x: Vector<S, T>,
        rest: [Vector<S, T>; N],
    ) -> NewtonStep<S, T>;

    /// Settles just the lanes whose exact result is zero, infinite or NaN.
    fn special<S: Simd<T>, T: Width>(x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Rounded<S, T>;

    /// The result for one value, if plain `f64` arithmetic settles it. With 29 bits to spare, that
    /// needs no exact residual, and so neither fused multiply-add nor a choice of back end.
    fn single(x: f32, rest: [f32; N]) -> Option<f32>;

    /// The result for one value that the vector tiers have left, if floats can still settle it.
    #[inline]
    fn closer<T: Width>(_x: T, _rest: [T; N]) -> Option<T> {
        None
    }
}

/// Whether `radicand` is within [`Width::SAFE`].
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_safe<S: Simd<T>, T: Width>(radicand: Vector<S, T>) -> Mask<S, T> {
    is_within(radicand, T::SAFE)
}

impl<M: Method<N>, T: Width, const N: usize> Kernel<T, N> for M {
    type Arg = T;
    type Head<S: Isa + Simd<T>> = M::Head<S, T>;
    const HAS_STREAKS: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn head<S: Isa + Simd<T>>(self, x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Self::Head<S> {
        M::head(x, rest)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast<S: Isa + Simd<T>>(
        self,
        head: Self::Head<S>,
        x: Vector<S, T>,
        rest: [Vector<S, T>; N],
    ) -> Rounded<S, T> {
        let result = M::estimate(head, x, rest).round();
        result.only(is_safe(M::radicand(x, rest)))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual<S: Isa + Simd<T>>(
        self,
        first: Rounded<S, T>,
        x: Vector<S, T>,
        rest: [Vector<S, T>; N],
    ) -> Rounded<S, T> {
        let (mut first, is_safe) = (first, is_safe(M::radicand(x, rest)));
        // The longer norms leave a lane too often to call the middle tier for it. The other loops are
        // faster without this.
        if const { S::FUSED && N >= 2 } && (is_safe & !first.settled).any() {
            let bracket = M::estimate(M::head(x, rest), x, rest).enclosure().bracket();
            first = first.or(decide::<M, S, T, N>(bracket, x, rest).only(is_safe));
            if first.settled.all() {
                return first;
            }
        }
        first.or(M::special(x, rest))
    }

    fn slow(self, backend: Backend, x: &mut [T], rest: [Operand<'_, T>; N]) {
        on_vectors(self, backend, x, rest);
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn short_cut(self, x: T, rest: [T; N]) -> Option<T> {
        if T::BITS == 64 {
            return None;
        }
        let single = |x: T| f32::from_bits(x.to_word() as u32);
        M::single(single(x), rest.map(single)).map(|result| T::from_word(result.to_bits().into()))
    }
}

impl<M: Method<N>, T: Width, const N: usize> Middle<T, N> for M {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle<S: Isa + Simd<T>>(self, x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Rounded<S, T> {
        let rounded = rescaled::round::<M, S, T, N>(x, rest);
        if rounded.settled.all() {
            return rounded;
        }
        M::special(x, rest).or(rounded)
    }

    fn last(self, x: T, rest: [T; N]) -> T {
        M::closer(x, rest).unwrap_or_else(|| last_tier(self, x, rest))
    }
}

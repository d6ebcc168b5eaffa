//! The one trait that an element-wise function implements.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Pair, Scalar, Simd, Vector};

use super::entry::{Compiled, Entry};
use super::operand::Operand;
use crate::arith::{Format, Rounded};
use crate::cores::maclaurin::Maclaurin;
use crate::width::{Width, is_avx512};

/// A vector for each input.
pub type Inputs<S, T, const N: usize> = [Vector<S, T>; N];

/// A vector for each output, with the lanes in which it is known to be correctly rounded.
pub type Outputs<S, T, const M: usize = 1> = [Rounded<S, T>; M];

/// The tiers of a function of `N` inputs and `M` outputs, in `f32` and `f64`.
///
/// Only the two fast tiers and the last are required. The others save time. Every method that handles
/// vectors must be `#[cfg_attr(not(unoptimized), inline(always))]`.
pub trait Function<const N: usize, const M: usize = 1>: Copy + Sync {
    /// Whether the last input is an `i32`. [`Lane`](super::Lane) says how a lane holds one.
    const TAKES_INTEGER: bool = false;

    /// Settles the lanes whose results follow from a rule, such as those outside the domain. What it
    /// gives in `f64` must be right in every narrower format too.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, inputs: Inputs<S, T, N>) -> Outputs<S, T, M> {
        [Rounded::none(inputs[0]); M]
    }

    /// The fast tier, which settles nearly all ordinary lanes. It returns its [`Outputs`], or stops
    /// half way and returns the rest of its work as [`staged`].
    fn fast_f32<S: Isa>(self, inputs: Inputs<S, f32, N>) -> impl Fast<S, f32, N, M>;
    fn fast_f64<S: Isa>(self, inputs: Inputs<S, f64, N>) -> impl Fast<S, f64, N, M>;

    /// Adds to the `fast` results what a few more instructions can settle.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f32<S: Isa>(
        self,
        fast: Outputs<S, f32, M>,
        inputs: Inputs<S, f32, N>,
    ) -> Outputs<S, f32, M> {
        either(fast, self.special(inputs))
    }
    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(
        self,
        fast: Outputs<S, f64, M>,
        inputs: Inputs<S, f64, N>,
    ) -> Outputs<S, f64, M> {
        either(fast, self.special(inputs))
    }

    /// The middle tier, which takes a few times as long as the fast one. It gets no special lane
    /// unless the function [has streaks](Self::HAS_STREAKS). A padding lane holds 1.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, inputs: Inputs<S, f64, N>) -> Outputs<S, f64, M> {
        [Rounded::none(inputs[0]); M]
    }

    /// A middle tier in `f32` lanes. It runs only if the function has streaks, or past
    /// [`MIDDLE_F32_FROM`](Self::MIDDLE_F32_FROM). Otherwise the whole `f64` function serves as that tier.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f32<S: Isa>(self, inputs: Inputs<S, f32, N>) -> Outputs<S, f32, M> {
        [Rounded::none(inputs[0]); M]
    }

    /// The magnitude of the first input past which [`middle_f32`](Self::middle_f32) is the faster route.
    const MIDDLE_F32_FROM: Option<f32> = None;

    /// Whether the elements that need the middle tier tend to come in *streaks*, one after another, as
    /// in a slice of huge values. That tier then gets whole stretches of a slice, and must take any input.
    const HAS_STREAKS: bool = false;

    /// The series that is tried on a small x before [`last`](Self::last).
    const SERIES: Option<Maclaurin> = None;

    /// The last tier: the results for inputs of `format` that are not special, correctly rounded to it.
    fn last(self, format: Format, inputs: [f64; N]) -> [f64; M];

    // The rest are short cuts for some ways of calling.

    /// For single values and formulas: the results, if one IEEE 754 operation gives them in every lane.
    /// None may be a midpoint of a narrower type that holds the inputs, unless it is exact. An integer
    /// input is the same in all lanes.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn by_one_operation<S: Simd<T>, T: Width>(self, _: Inputs<S, T, N>) -> Option<Inputs<S, T, M>> {
        None
    }

    /// For a single `f32`: the results, if scalar `f64` arithmetic settles them. The fast tier follows if not.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, _: S, _: [f32; N]) -> Option<[f32; M]> {
        None
    }

    /// Whether [`single_f32`](Self::single_f32) takes less time unfused in the caller's own code than
    /// in a call that can fuse.
    const INLINES_SINGLE: bool = false;

    /// Whether a slice that fits one AVX-512 register gets a copy of the fast tier of its own. A long
    /// chain of dependent steps takes hardly longer on the usual pair of registers.
    const HAS_ONE_REGISTER_LOOP: bool = false;

    /// For slices: replaces `fast` results, in a function that treats the two registers of a pair differently.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn on_pair<S: Isa + Simd<T>, T: Width>(
        self,
        fast: Outputs<Pair<S>, T, M>,
        _: Inputs<Pair<S>, T, N>,
    ) -> Outputs<Pair<S>, T, M> {
        fast
    }

    /// For slices: does the whole call by a faster route if the operands allow one, and says whether it did.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn reroute<T: Compiled>(self, _: Backend, _: &[Operand<'_, T>; N], _: [&mut [T]; M]) -> bool {
        false
    }

    /// Whether the function has [`tie_excess`](Self::tie_excess).
    const HAS_TIE_RULE: bool = false;

    /// For slices of a half type, in lanes whose `f32` result is a `midpoint` of that type: a number with
    /// the sign of |exact result| − |midpoint|, where that is known. Other lanes may hold anything.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn tie_excess<S: Isa>(self, midpoint: Vector<S, f32>, _: Inputs<S, f32, N>) -> Rounded<S, f32> {
        Rounded::none(midpoint)
    }

    /// For slices of a half type: whether rounding every such midpoint to even is right for these operands.
    fn has_harmless_ties(self, _: &[Operand<'_, f32>; N]) -> bool {
        false
    }
}

/// A `Function` with its entry points.
pub trait Callable<const N: usize, const M: usize = 1>: Function<N, M> + Entry<N, M> {}

impl<F: Function<N, M> + Entry<N, M>, const N: usize, const M: usize> Callable<N, M> for F {}

/// What a fast tier returns: its outputs, or the work that is left to get them.
pub trait Fast<S: Simd<T>, T: Width, const N: usize, const M: usize = 1>: Copy {
    /// Whether the loop should begin several vectors before it finishes any.
    const IS_STAGED: bool;

    /// The outputs, given the same inputs again.
    fn finish(self, inputs: Inputs<S, T, N>) -> Outputs<S, T, M>;
}

impl<S: Simd<T>, T: Width, const N: usize, const M: usize> Fast<S, T, N, M> for Outputs<S, T, M> {
    const IS_STAGED: bool = false;

    #[inline(always)]
    fn finish(self, _: Inputs<S, T, N>) -> Self {
        self
    }
}

#[derive(Clone, Copy)]
struct Staged<C, const ON_AVX512: bool>(C);

impl<C, S: Simd<T>, T: Width, const N: usize, const M: usize, const ON_AVX512: bool>
    Fast<S, T, N, M> for Staged<C, ON_AVX512>
where
    C: FnOnce(Inputs<S, T, N>) -> Outputs<S, T, M> + Copy,
{
    const IS_STAGED: bool = ON_AVX512 || !is_avx512::<S, T>();

    #[inline(always)]
    fn finish(self, inputs: Inputs<S, T, N>) -> Outputs<S, T, M> {
        self.0(inputs)
    }
}

/// The second half of a long fast tier. The loop runs the first half on several vectors before it runs
/// this on any, because a CPU overlaps short chains of dependent steps better than long ones.
#[inline(always)]
pub fn staged<S: Simd<T>, T: Width, const N: usize, const M: usize>(
    rest: impl FnOnce(Inputs<S, T, N>) -> Outputs<S, T, M> + Copy,
) -> impl Fast<S, T, N, M> {
    Staged::<_, true>(rest)
}

/// [`staged`], for a tier too short to repay storing 512-bit registers between its halves.
#[inline(always)]
pub fn staged_unless_avx512<S: Simd<T>, T: Width, const N: usize, const M: usize>(
    rest: impl FnOnce(Inputs<S, T, N>) -> Outputs<S, T, M> + Copy,
) -> impl Fast<S, T, N, M> {
    Staged::<_, false>(rest)
}

/// [`Rounded::or`] for each output.
#[cfg_attr(not(unoptimized), inline(always))]
fn either<S: Simd<T>, T: Width, const M: usize>(
    mut first: Outputs<S, T, M>,
    second: Outputs<S, T, M>,
) -> Outputs<S, T, M> {
    for k in 0..M {
        first[k] = first[k].or(second[k]);
    }
    first
}

/// The results for any inputs of `format`, correctly rounded to it.
#[inline]
pub fn last_tier<F: Function<N, M>, const N: usize, const M: usize>(
    f: F,
    format: Format,
    inputs: [f64; N],
) -> [f64; M] {
    const { assert!(F::SERIES.is_none() || (N == 1 && M == 1)) };
    let special = f.special(inputs.map(|x| Vector::splat(Scalar, x)));
    if special.iter().all(|output| output.settled.all()) {
        return special.map(|output| output.value.lane(0));
    }
    match F::SERIES.and_then(|series| series.round(format, inputs[0])) {
        Some(result) => [result; M],
        None => f.last(format, inputs),
    }
}

//! What the transcendental functions of one argument share: kernels made of any [`Elementary`].

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Mask, Scalar, Simd, Vector};

use super::entry::Function;
use super::kernel::{Exact, Kernel};
use super::middle::{Middle, on_vectors};
use super::operand::Operand;
use super::wider::in_doubles;
use crate::arith::{Format, Rounded, Wide};
use crate::cores::maclaurin::Maclaurin;
use crate::tables::steps::Steps;
use crate::width::Width;

/// The tiers of a function, for both types. The vector methods must be `#[cfg_attr(not(unoptimized), inline(always))]`.
///
/// `f32` needs no middle tier of its own: what its fast path leaves goes through the `f64` function.
pub trait Elementary: Copy + Sync {
    /// See [`Kernel::STAGED_WHEN_WIDEST`].
    const STAGED_WHEN_WIDEST: bool = false;

    /// The lanes whose result follows from a rule, such as those outside the domain. It must settle
    /// every NaN and infinity that the fast paths do not.
    fn special<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Rounded<S, T>;

    /// The `f32` function in `f64` lanes, and the lanes in which that holds.
    fn wide<S: Isa>(x: Vector<S, f32>) -> (Wide<S::Wide>, Mask<S, f32>);

    /// Whether [`wide`](Self::wide) holds for x and is not near a midpoint of the subnormals.
    fn is_easy(x: f32) -> bool;

    /// Whether one `f32` value takes less time inlined and unfused than in a call that can fuse.
    const IS_SHORT: bool = false;

    /// The fast path of `f32`.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single<S: Isa>(x: Vector<S, f32>) -> Rounded<S, f32> {
        in_wide_lanes::<Self, S>(x)
    }

    /// [`Kernel::unusual`] in `f32`.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_single<S: Isa>(first: Rounded<S, f32>, x: Vector<S, f32>) -> Rounded<S, f32> {
        first.or(Self::special(x))
    }

    /// [`Kernel::unusual`] in `f64`.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_double<S: Simd<f64>>(first: Rounded<S, f64>, x: Vector<S, f64>) -> Rounded<S, f64> {
        first.or(Self::special(x))
    }

    /// The size past which `f32` arguments go to [`far_single`](Self::far_single), not through `f64`.
    const FAR_FROM: Option<f32> = None;

    /// A middle tier of `f32`, for arguments too large for its fast path.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn far_single<S: Isa>(x: Vector<S, f32>) -> Rounded<S, f32> {
        Self::single(x)
    }

    /// What the first half of the fast path of `f64` hands to the second: see [`Kernel::head`].
    type Head<S: Simd<f64>>: Copy;
    fn head<S: Simd<f64>>(x: Vector<S, f64>) -> Self::Head<S>;

    /// The fast path of `f64`.
    fn double<S: Simd<f64>>(head: Self::Head<S>, x: Vector<S, f64>) -> Rounded<S, f64>;

    /// The middle tier of `f64`. It gets no lane that [`special`](Self::special) settles, except for
    /// padding, which is 1.
    fn middle<S: Simd<f64>>(x: Vector<S, f64>) -> Rounded<S, f64>;

    /// The series that the last tier tries on a small x.
    const SERIES: Option<Maclaurin> = None;

    /// The last tier, for an x that [`special`](Self::special) leaves.
    fn exact(format: Format, x: f64) -> f64;
}

/// The default of [`Elementary::single`].
#[cfg_attr(not(unoptimized), inline(always))]
pub fn in_wide_lanes<F: Elementary, S: Isa>(x: Vector<S, f32>) -> Rounded<S, f32> {
    let (wide, holds) = F::wide(x);
    wide.bracket(x.token()).settle().only(holds)
}

/// One `f32` value, unless it is not easy or too near a midpoint.
#[cfg_attr(not(unoptimized), inline(always))]
fn easily<F: Elementary, S: Isa>(s: S, x: f32) -> Option<f32> {
    if !F::is_easy(x) {
        return None;
    }
    F::wide(Vector::splat(s, x)).0.round_one()
}

/// A function whose fast path in double words serves `f32` too.
pub trait InPairs: Elementary {
    fn in_pairs<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Rounded<S, T>;
}

/// An [`Elementary::single`] that works in pairs of `f32` where a table fits in registers. That has
/// twice the lanes of `f64`, and no conversions.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn pairs_or_wide<F: InPairs, S: Isa>(x: Vector<S, f32>) -> Rounded<S, f32> {
    match const { pair_table::<S>() } {
        32 => F::in_pairs::<S, f32, 32>(x),
        8 => F::in_pairs::<S, f32, 8>(x),
        _ => in_wide_lanes::<F, S>(x),
    }
}

/// The length of the table with which `S` works in pairs of `f32`, or 0 if it does not.
pub const fn pair_table<S: Isa>() -> usize {
    match <S as Simd<f32>>::REGISTER_TABLE {
        32.. if S::FUSED => 32,
        8.. if S::FUSED => 8,
        _ => 0,
    }
}

/// The kernel of `F`.
#[derive(Clone, Copy)]
pub struct Tiers<F>(pub F);

/// Gives an [`Elementary`] unit struct its entry points.
macro_rules! elementary {
    ($function:ident) => {
        $crate::driver::entry_points!(
            $function: $crate::driver::Tiers<$function> = $crate::driver::Tiers($function {}),
            [f32, f64; 0],
            $crate::driver::many
        );
    };
}
pub(crate) use elementary;

impl<F: Elementary> Exact<0> for Tiers<F> {
    #[inline(never)]
    fn exact(self, format: Format, x: f64, []: [f64; 0]) -> f64 {
        let special = F::special(Vector::splat(Scalar, x));
        if special.settled.all() {
            return special.value.lane(0);
        }
        let by_series = F::SERIES.and_then(|series| series.round(format, x));
        by_series.unwrap_or_else(|| F::exact(format, x))
    }
}

impl<F: Elementary + Function<f64, f64, 0>> Kernel<f32, 0> for Tiers<F> {
    type Arg = f32;
    type Head<S: Isa> = ();
    const HAS_SHORT_CALLS: bool = false;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn head<S: Isa>(self, _: Vector<S, f32>, []: [Vector<S, f32>; 0]) {}

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast<S: Isa>(self, (): (), x: Vector<S, f32>, []: [Vector<S, f32>; 0]) -> Rounded<S, f32> {
        F::single(x)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual<S: Isa>(
        self,
        first: Rounded<S, f32>,
        x: Vector<S, f32>,
        []: [Vector<S, f32>; 0],
    ) -> Rounded<S, f32> {
        F::unusual_single(first, x)
    }

    fn slow(self, backend: Backend, x: &mut [f32], []: [Operand<'_, f32>; 0]) {
        // Either way is right for any element, and the first speaks for most.
        if const { F::FAR_FROM.is_some() } && x.first().map(|x| x.abs()) > F::FAR_FROM {
            return on_vectors(self, backend, x, []);
        }
        in_doubles::<F, _, 0>(self, backend, x, []);
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn short_cut(self, x: f32, []: [f32; 0]) -> Option<f32> {
        if F::IS_SHORT {
            easily::<F, _>(Scalar, x)
        } else {
            None
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn quickly<S: Isa>(self, s: S, x: f32, []: [f32; 0]) -> Option<f32> {
        if F::IS_SHORT {
            None
        } else {
            easily::<F, S>(s, x)
        }
    }
}

impl<F: Elementary + Function<f64, f64, 0>> Middle<f32, 0> for Tiers<F> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle<S: Isa>(self, x: Vector<S, f32>, []: [Vector<S, f32>; 0]) -> Rounded<S, f32> {
        F::far_single(x)
    }
}

impl<F: Elementary> Kernel<f64, 0> for Tiers<F> {
    type Arg = f64;
    type Head<S: Isa> = F::Head<S>;
    const STAGED_WHEN_WIDEST: bool = F::STAGED_WHEN_WIDEST;
    const HAS_SHORT_CALLS: bool = false;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn head<S: Isa>(self, x: Vector<S, f64>, []: [Vector<S, f64>; 0]) -> F::Head<S> {
        F::head(x)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast<S: Isa>(
        self,
        head: F::Head<S>,
        x: Vector<S, f64>,
        []: [Vector<S, f64>; 0],
    ) -> Rounded<S, f64> {
        F::double(head, x)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual<S: Isa>(
        self,
        first: Rounded<S, f64>,
        x: Vector<S, f64>,
        []: [Vector<S, f64>; 0],
    ) -> Rounded<S, f64> {
        F::unusual_double(first, x)
    }

    fn slow(self, backend: Backend, x: &mut [f64], []: [Operand<'_, f64>; 0]) {
        on_vectors(self, backend, x, []);
    }
}

impl<F: Elementary> Middle<f64, 0> for Tiers<F> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle<S: Isa>(self, x: Vector<S, f64>, []: [Vector<S, f64>; 0]) -> Rounded<S, f64> {
        F::middle(x)
    }
}

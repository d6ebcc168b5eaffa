//! The arctangent.
//!
//! # Method
//!
//! Let a ≤ b be |x| and 1, in order, and θ = atan(a/b). The result is θ for |x| ≤ 1 and π/2 − θ beyond,
//! with the sign of x. With c = j/N near a/b, a table of atan c, and a polynomial P,
//!
//! ```text
//! θ = atan c + t + t³·P(t²),    t = (a − c·b)/(b + c·a),    |t| ≤ 1/(2N − 1)
//! ```
//!
//! Where the table does not fit in registers, `f32` is computed in `f64` lanes instead, with c = 0 or 1
//! and a longer polynomial for |t| ≤ 1/2. One lane uses the table of `f64`. The last tier has N = 64
//! and Taylor's series.
//!
//! Below 2^−7·u the result rounds to x, and above the reciprocal of that as ±π/2 does. So double words
//! clamp |x| to that range, and only NaN is special. A result is transcendental unless it is 0, so none
//! is a midpoint.
//!
//! # Error budget
//!
//! | Tier | Computes in | Error | Derived in `cores/arc/` |
//! |---|---|---|---|
//! | Fast, `f32` | Double words of `f32`, N = 8 or 32 | 3.5u·\|t³\|, plus a relative 2^−36.8 | `double_word.rs` |
//! | Fast, `f32`, otherwise | `f64` lanes | A relative 2^−36.2 | `wide.rs` |
//! | Fast, `f64` | Double words, N = 32 | 3.5u·\|t³\|, plus a relative 2^−80 | `double_word.rs` |
//! | Middle | Triple words; `f32` calls the `f64` function | 2^−74·\|t³\|, plus a relative 2^−93 | `triple_word.rs` |
//! | Last | Fixed point of up to 384 bits, after the [`Maclaurin`] series | A relative 2^−370 | `fixed.rs` |

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{Format, Rounded, Wide};
use crate::cores::arc;
use crate::cores::arc::double_word::{Arc, Sides, tiny};
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::for_series;
use crate::tables::steps::Steps;
use crate::tables::steps::f32_table;
use crate::width::Width;

/// The arctangent, in radians from −π/2 to π/2.
///
/// ±0 and NaN give themselves, and ±∞ gives ±π/2, rounded.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error
/// bounds and on published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::atan(1.0_f64), std::f64::consts::FRAC_PI_4);
/// ```
#[inline]
#[must_use]
pub fn atan<T: Real>(x: T) -> T {
    single(Atan {}, [x])
}

#[derive(Clone, Copy)]
pub struct Atan;

/// Gives the angle the sign of x. As |atan x| ≤ |x|, the minimum changes only lanes that were clamped
/// to [`tiny`].
#[cfg_attr(not(unoptimized), inline(always))]
fn signed<S: Simd<T>, T: Width>(rounded: Rounded<S, T>, x: Vector<S, T>) -> Rounded<S, T> {
    let value = rounded.value.abs().min(x.abs());
    Rounded { value, ..rounded }.or_sign_of(x)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn reduce<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Arc<S, T, N> {
    let (one, least) = (x.constant(T::ONE), x.constant(tiny()));
    // With the operands in this order, a NaN propagates.
    let magnitude = x.constant(T::ONE / tiny()).min(least.max(x.abs()));
    Arc::of_point(Sides::new(magnitude, one), one)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn fast<S: Simd<T>, T: Steps<N>, const N: usize>(
    arc: Arc<S, T, N>,
    x: Vector<S, T>,
) -> Rounded<S, T> {
    signed(arc.enclosure(&T::ARCS.atan).bracket().settle(), x)
}

/// The `f32` function in `f64` lanes.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    // With the operands in this order, a NaN propagates.
    let finite = x.constant(f32::MAX).min(x.abs()) | x.sign_bit();
    arc::wide::atan2(finite, x.constant(1.0))
}

/// The fast tier in double words, with a table of `N` entries.
#[cfg_attr(not(unoptimized), inline(always))]
fn in_double_words<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Rounded<S, T> {
    fast::<S, T, N>(reduce(x), x)
}

impl Function<1> for Atan {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        [Rounded::all(x + x).only(x.is_nan())]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [match const { f32_table::<S>() } {
            32 => in_double_words::<S, f32, 32>(x),
            8 => in_double_words::<S, f32, 8>(x),
            _ => wide(x).round(x.token()),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let arc = reduce::<S, f64, 32>(x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [fast(arc, x)],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        [signed(arc::triple_word::of_point(reduce(x)).round(), x)]
    }

    const SERIES: Option<Maclaurin> =
        Some(Maclaurin::new(Powers::Odd, &for_series::ATANH).alternating(true));

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        [arc::fixed::atan2(format, x, 1.0)]
    }

    const INLINES_SINGLE: bool = true;

    /// A subnormal result is x itself, so it is far from any midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x.abs() <= f32::MAX {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::cores::arc::fixed::Angle;
    use crate::tables::for_arcs::{ARCS_F64, ATAN_LONG};
    use crate::tables::steps::Arcs;
    use crate::testing::in_wide_lanes;
    use crate::testing::{
        aligned, budgets, check_slack, check_tiers, in_each_table, in_triple_words,
    };

    fn arc<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Option<Arc<S, T, N>> {
        let (like, magnitude) = (x.lane(0).to_f64(), x.lane(0).magnitude());
        let is_unchanged = (tiny()..T::ONE / tiny()).contains(&magnitude);
        is_unchanged.then(|| aligned(reduce(x), &T::ARCS.atan, like))
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Atan;
        in_wide_lanes!(function, 2_f64.powf(-36.25), |x| wide(x));
        check_tiers(function, Atan);
        // Eight roundings of a low part of 2^−23 in a result of 2^−6, and in `f64` the root's error,
        // which every enclosure includes.
        in_each_table!(function, [2_f64.powi(-38), 2_f64.powi(-82)], |x: T, N| {
            arc::<_, T, N>(x).map(|arc| arc.enclosure(&<T as Arcs<N>>::ARCS.atan))
        });
        let budget = |_, y| budgets::arc(y, &ARCS_F64.atan, &ATAN_LONG);
        in_triple_words!(function, budget, |x| arc(x).map(arc::triple_word::of_point));
        check_slack(
            function,
            Atan,
            |x| x.atan2(1.0),
            |x| Some(Angle::of_point(x, 1.0)),
        );
    }
}

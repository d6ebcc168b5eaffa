//! The arctangent.
//!
//! # Method
//!
//! It is the angle of the point (1, x), which the cores find. A result is transcendental unless it is 0.
//!
//! # Error budget
//!
//! It is the cores'.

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
/// Correctly rounded for every input. Never panics.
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

/// The result is never larger than x, which also undoes the stop at [`tiny`].
#[cfg_attr(not(unoptimized), inline(always))]
fn signed<S: Simd<T>, T: Width>(rounded: Rounded<S, T>, x: Vector<S, T>) -> Rounded<S, T> {
    let value = rounded.value.abs().min(x.abs());
    Rounded { value, ..rounded }.or_sign_of(x)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn reduce<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Arc<S, T, N> {
    let (one, least) = (x.constant(T::ONE), x.constant(tiny()));
    // A NaN survives this order of operands.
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
    // A NaN survives this order of operands.
    let finite = x.constant(f32::MAX).min(x.abs()) | x.sign_bit();
    arc::wide::atan2(finite, x.constant(1.0))
}

/// The fast tier with a table of `N` entries.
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

    /// A subnormal result is x itself, and so far from any midpoint.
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
        // Eight roundings of a low word of 2^−23 in a result of 2^−6, and in `f64` the root's error,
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

//! The arcsine and the arccosine.
//!
//! # Method
//!
//! Let a ≤ b be |x| and √(1 − x²), in order. The result is ±(m·π/2 + asin a), where the integer m
//! follows from the function, the sign of x and that order. With c = j/N near a, a table of asin c and
//! √(1 − c²), and a polynomial P,
//!
//! ```text
//! asin a = asin c + t + t³·P(t²),    t = a·√(1 − c²) − b·c,    |t| ≤ 0.72/N
//! ```
//!
//! Except on AVX-512, `f32` is computed in `f64` lanes with no table. Up to 1/2, asin |x| is |x| times
//! a polynomial in x². Past that it is π/2 − 2·asin √((1 − |x|)/2). And acos x is π/2 − asin x. The
//! last tier computes atan(a/b), as for [`atan2`](super::atan2).
//!
//! NaN and |x| > 1 give NaN. Below 2^−7·u, asin x rounds to x, and acos x as π/2 does. A result is
//! transcendental unless it is 0, so none is a midpoint.
//!
//! # Error budget
//!
//! | Tier | Computes in | Error | Derived in `cores/arc/` |
//! |---|---|---|---|
//! | Fast, `f32` | Double words of `f32`, N = 32 | 1.8u·\|t³\|, plus a relative 2^−36.8 | `double_word.rs` |
//! | Fast, `f32`, otherwise | `f64` lanes | A relative 2^−38.6 | `wide.rs` |
//! | Fast, `f64` | Double words, N = 32, or 16 on AVX-512 | 1.8u·\|t³\|, plus a relative 2^−80 | `double_word.rs` |
//! | Middle | Triple words; `f32` calls the `f64` function | 2^−74·\|t³\|, plus a relative 2^−93, and 2^−81·a if a is the root | `triple_word.rs` |
//! | Last | Fixed point of up to 384 bits, after the [`Maclaurin`] series | A relative 2^−370 | `fixed.rs` |
//!
//! In `f64` lanes, acos x is at least 2^−11.5 for x < 1. The error of the constant π/2 cancels in the
//! subtraction, and the polynomial's shrinks with the result. The last rounding of asin x does neither:
//! it adds 2897u.

use core::f64::consts::FRAC_PI_2;

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{Format, Rounded, TripleWord, Wide};
use crate::cores::arc;
use crate::cores::arc::double_word::{Arc, Legs, tiny};
use crate::cores::arc::fixed::Angle;
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::for_arcs::{ARCS_F64, ASIN_LONG};
use crate::tables::for_series;
use crate::tables::steps::Arcs;
use crate::tables::steps::f32_table;
use crate::width::{U, Width};

/// The arcsine, in radians from −π/2 to π/2.
///
/// ±0 gives itself. NaN and anything beyond ±1 give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error
/// bounds and on published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::asin(-1.0_f64), -std::f64::consts::FRAC_PI_2);
/// ```
#[inline]
#[must_use]
pub fn asin<T: Real>(x: T) -> T {
    single(Asin {}, [x])
}

/// The arccosine, in radians from 0 to π.
///
/// 1 gives +0. NaN and anything beyond ±1 give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error
/// bounds and on published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::acos(0.5_f32), std::f32::consts::FRAC_PI_3);
/// ```
#[inline]
#[must_use]
pub fn acos<T: Real>(x: T) -> T {
    single(Acos {}, [x])
}

/// The angle whose sine or cosine is x.
#[derive(Clone, Copy)]
pub struct OnCircle<const COSINE: bool>;
pub type Asin = OnCircle<false>;
pub type Acos = OnCircle<true>;

#[cfg_attr(not(unoptimized), inline(always))]
fn triple<S: Simd<f64>>(arc: Arc<S, f64, 32>, x: Vector<S, f64>) -> TripleWord<S> {
    arc::triple_word::angle(arc, &ARCS_F64.asin, &ASIN_LONG, Legs::new::<32>(x).error(x))
}

/// Whether one shuffle reads a table of 16 `f64`. That saves more than the longer series costs.
const fn has_short_table<S: Simd<f64>>() -> bool {
    S::REGISTER_TABLE >= 16
}

impl<const COSINE: bool> OnCircle<COSINE> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn signed<S: Simd<T>, T: Width>(rounded: Rounded<S, T>, x: Vector<S, T>) -> Rounded<S, T> {
        let mut value = rounded.value.abs();
        if !COSINE {
            let is_tiny = x.abs().lt(x.constant(tiny()));
            value = is_tiny.select(x, value | x.sign_bit());
        }
        Rounded { value, ..rounded }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast<S: Simd<T>, T: Arcs<N>, const N: usize>(
        legs: Legs<S, T>,
        x: Vector<S, T>,
    ) -> Rounded<S, T> {
        let arc = Arc::<S, T, N>::on_circle(legs, x, COSINE);
        Self::signed(arc.enclosure(&T::ARCS.asin).bracket().settle(), x)
    }

    /// The `f32` function in `f64` lanes.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
        let asin = arc::wide::asin(x.widen());
        if COSINE {
            let error = arc::wide::ASIN_ERROR + 2897.0 * U;
            Wide::new(asin.constant(FRAC_PI_2) - asin, error)
        } else {
            Wide::new(asin, arc::wide::ASIN_ERROR)
        }
    }
}

impl<const COSINE: bool> Function<1> for OnCircle<COSINE> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        [Rounded::all(x.constant(T::NAN)).only(!x.abs().le(x.constant(T::ONE)))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        // With a shorter table, double words of `f32` are slower than `f64` lanes.
        if const { f32_table::<S>() == 32 } {
            [Self::fast::<S, f32, 32>(Legs::new::<32>(x), x)]
        } else {
            [Self::wide(x).round(x.token())]
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let legs = if const { has_short_table::<S>() } {
            Legs::new::<16>(x)
        } else {
            Legs::new::<32>(x)
        };
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| {
                if const { has_short_table::<S>() } {
                    [Self::fast::<S, f64, 16>(legs, x)]
                } else {
                    [Self::fast::<S, f64, 32>(legs, x)]
                }
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let arc = Arc::on_circle(Legs::new::<32>(x), x, COSINE);
        [Self::signed(triple(arc, x).round(), x)]
    }

    const SERIES: Option<Maclaurin> = {
        let asin = Maclaurin::new(Powers::Odd, &for_series::ASIN);
        Some(if COSINE {
            asin.taken_from(for_series::RIGHT_ANGLE)
        } else {
            asin
        })
    };

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        let least = tiny();
        [match (COSINE, x.abs() < least) {
            (false, true) => x,
            (false, false) => Angle::on_circle(x, false).nearest(format).copysign(x),
            (true, true) => Angle::on_circle(least, true).nearest(format),
            (true, false) => Angle::on_circle(x, true).nearest(format),
        }]
    }

    /// A subnormal result is x itself, so it is far from any midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x.abs() <= 1.0 {
            Some([Self::wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use core::f64::consts::FRAC_1_SQRT_2;
    use std::format;
    use std::vec::Vec;

    use cpumath_simd::vector::Pair;
    use ulp_check::{Exact, Function, oracle};

    use super::*;
    use crate::tables::for_arcs::{ARCS_F32, ARCS_F64_SHORT};
    use crate::testing::in_wide_lanes;
    use crate::testing::{
        Budget, Claims, Fused, Long, Probe, Tested, aligned, budgets, cases, check_slack,
        check_tiers, each_kind, scattered,
    };

    /// The usual cases, those where |x| and √(1 − x²) change order, and those where the root is least
    /// accurate.
    fn arguments<T: Tested>(function: Function) -> Vec<(T, Exact)> {
        let middle = T::from_f64(FRAC_1_SQRT_2).to_word();
        let even = (middle - 20..middle + 20).map(T::from_word);
        let far = scattered(300).map(|(a, _)| T::from_f64(1.0 - (0.5 + a) * (T::U / 2.0).sqrt()));
        let more = even
            .chain(far)
            .map(|x| (x, oracle::exact(function, &[x], 0)));
        let all = cases::<T>(function).into_iter().chain(more);
        all.filter(|(x, _)| x.magnitude() >= tiny()).collect()
    }

    fn arc<S: Simd<T>, T: Arcs<N>, const N: usize>(s: S, x: T, is_cosine: bool) -> Arc<S, T, N> {
        let (like, x) = (
            if is_cosine { 1.0 } else { x.to_f64() },
            Vector::splat(s, x),
        );
        aligned(
            Arc::on_circle(Legs::new::<N>(x), x, is_cosine),
            &T::ARCS.asin,
            like,
        )
    }

    fn check<const COSINE: bool>(function: Function) {
        in_wide_lanes!(function, 2_f64.powf(-38.9), |x| OnCircle::<COSINE>::wide(x));
        check_tiers(function, OnCircle::<COSINE>);
        let mut probe = Probe::new(format!("{function} in double words of f32"), 0.1);
        for (x, exact) in arguments::<f32>(function) {
            let enclosure = arc::<_, f32, 32>(Pair(Fused), x, COSINE).enclosure(&ARCS_F32.asin);
            // Eight roundings of a low part of 2^−23 in a result of 2^−6, and the root.
            let budget = Budget::Relative(2_f64.powi(-38) + 2_f64.powf(-38.5));
            probe.check(&x, exact, budget, [enclosure.claim()]);
        }
        let [mut short, mut long, mut middle] =
            [("16 steps", 0.2), ("32 steps", 0.2), ("triple words", 0.1)]
                .map(|(name, reach)| Probe::new(format!("{function} in {name}"), reach));
        for (x, exact) in arguments::<f64>(function) {
            let root = Budget::Relative(2_f64.powi(-82));
            let claims = each_kind!(s => arc(s, x, COSINE).enclosure(&ARCS_F64_SHORT.asin));
            short.check(&x, exact, root, claims);
            let claims = each_kind!(s => arc(s, x, COSINE).enclosure(&ARCS_F64.asin));
            long.check(&x, exact, root, claims);
            middle.check(
                &x,
                exact,
                Budget::Relative(budgets::arc(exact.round(), &ARCS_F64.asin, &ASIN_LONG)),
                each_kind!(s => triple(arc(s, x, COSINE), Vector::splat(s, x))),
            );
        }
        let definition = |x: Long| {
            let root = (-x.clone().square() + 1.0).sqrt();
            if COSINE { root.atan2(x) } else { x.atan2(root) }
        };
        check_slack(function, OnCircle::<COSINE>, definition, |x| {
            (x.abs() > 1e-18).then(|| Angle::on_circle(x, COSINE))
        });
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        check::<false>(Function::Asin);
        check::<true>(Function::Acos);
    }
}

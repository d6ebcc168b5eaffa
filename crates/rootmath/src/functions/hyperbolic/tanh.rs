//! The hyperbolic tangent.
//!
//! # Method
//!
//! a = |x| is clamped, from the [`tiny`] limit up to where the result has rounded to 1, and the sign is
//! restored at the end. That leaves NaN as the only special case. The result is irrational unless x is 0.
//!
//! tanh a is E/(E + 2) for E = e^2a − 1. The exponential's reduction writes 2a as (32k + j)·ln(2)/32 + t.
//! Then E/2^k = 2^(j/32)·e^t − 2^−k, from a table and a polynomial in t.
//!
//! In `f64` lanes the exponential is itself a quotient, so one division serves both. With
//! 2x·log2 e = k + f and H = f/(1 − 2^−f), which is f/2 plus an even function and is taken from a polynomial,
//!
//! ```text
//! tanh x = ((2^k − 1)·H + f) / ((2^k + 1)·H − f)
//! ```
//!
//! | Tier | Computes | Error, at most about |
//! |---|---|---|
//! | Fast: `f64` | E/(E + 2) in double words | 1.7u·\|t³\|, and a relative 2^−68 |
//! | Fast: `f32` on AVX-512 | One of 32 polynomials in a, in double words | A relative 2^−31.8, from [`tanh_pieces`] |
//! | Fast: other `f32` | The quotient in H, in `f64` lanes | A relative 2^−39.4, or 2^−42.3 for a single value |
//! | Middle | For `f32`, the `f64` function. For `f64`, E/(E + 2) with E in triple words | Half that of E/2^k, from [`exp::triple_word`], and a relative 48u² |
//! | Last | The Maclaurin series for a small x, or (1 − e^−2a)/(1 + e^−2a), in fixed point | A relative 2^−340 at 384 bits, from [`exp::fixed`] |
//!
//! # Error budget
//!
//! **Double and triple words.** The result's slope in E/2^k is at most 1/2, and a relative error in E does not
//! grow. The sum with 2, the quotient and the ends of the enclosure add less than 48u².
//!
//! **`f64` lanes.** An error δ in H is a relative 0.7·δ at most in the result. Evaluating H costs 3u. The
//! numerator and the denominator cost u each, and unfused 2u and 1.3u more, and the quotient u. A relative
//! error of 2u in k + f does not grow. With the roundings of 2^k ± 1 that is less than 16u.

use core::f64::consts::{LN_2, LOG2_E};

use cpumath_simd::vector::{Isa, Simd, Vector};

use super::tanh_pieces;
use crate::arith::{
    Approximate, Approximation, DoubleWord, Enclosure, Format, Fraction, Rounded, TripleWord, Wide,
    every_other_term,
};
use crate::cores::exp;
use crate::cores::exp::double_word::Reduced;
use crate::cores::exp::wide::SplitExponent;
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::cores::tiny;
use crate::driver::{Fast, Function, Inputs, Outputs, staged_unless_avx512};
use crate::forms::{Real, single};
use crate::tables::for_series;
use crate::tables::steps::Base;
use crate::tables::steps::f32_table;
use crate::width::{U, Width};

/// The hyperbolic tangent.
///
/// ±0 and NaN give themselves, and ±∞ gives ±1.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds
/// and from published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::tanh(0.5_f32), 0.46211717);
/// ```
#[inline]
#[must_use]
pub fn tanh<T: Real>(x: T) -> T {
    single(Tanh {}, [x])
}

#[derive(Clone, Copy)]
pub struct Tanh;

const QUOTIENT_ERROR: f64 = 48.0 * U * U;

/// Here the result is 1 − u/4, which rounds to 1.
#[cfg_attr(not(unoptimized), inline(always))]
fn most<T: Width>() -> T {
    T::from_f64(LN_2 / 2.0 * f64::from(T::DIGITS + 3))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn reduce<S: Simd<f64>>(x: Vector<S, f64>) -> Reduced<S, f64, 32> {
    let magnitude = x.constant(most()).min(tiny::raised(x));
    Reduced::new(Base::E, DoubleWord::of_float(magnitude + magnitude))
}

/// The result from E/2^k, whose low part is at most half an ULP of the high.
#[cfg_attr(not(unoptimized), inline(always))]
fn quotient<S: Simd<f64>>(e: DoubleWord<S, f64>, x: Reduced<S, f64, 32>) -> DoubleWord<S, f64> {
    let one = x.scale().reciprocal();
    e.over(e.plus_float(one + one))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn enclosure<S: Simd<f64>>(x: Reduced<S, f64, 32>) -> Enclosure<S, f64> {
    let (e, term, [slope, floor]) = x.exp_minus_one_parts();
    let value = quotient(DoubleWord::fast_sum(e.high, e.low), x);
    Enclosure::with_two_errors(value, term, slope / 2.0, floor + QUOTIENT_ERROR)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn triple<S: Simd<f64>>(x: Reduced<S, f64, 32>) -> TripleWord<S> {
    let e = exp::triple_word::exp_minus_one(x);
    let value = quotient(e.double_word(), x);
    TripleWord::of_double_word(value, value.high * QUOTIENT_ERROR + e.error * 0.5)
}

/// The `f32` function in `f64` lanes.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    // At 18 the result is within 5u of 1. A NaN survives this order of operands.
    let clamped = x.constant(-18.0).max(x.constant(18.0).min(x));
    let z = SplitExponent::new(clamped.widen(), 2.0 * LOG2_E);
    let (f, fit) = (z.fraction, SplitExponent::<S::Wide>::QUOTIENT);
    let (one, square, c) = (f.constant(1.0), f * f, fit.coefficients);
    let line = f.mul_add(f.constant(c[1]), f.constant(c[0]));
    let h = every_other_term(&c[2..], square).mul_add(square, line);
    // This order keeps the sign of a zero.
    let value = (one - z.power()).neg_mul_add(h, f) / (one + z.power()).mul_sub(h, f);
    let error = 0.7 * fit.error + SplitExponent::<S::Wide>::TABLE_ERROR + 16.0 * U;
    Wide::new(value, error)
}

impl Function<1> for Tanh {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        [Rounded::all(x + x).only(x.is_nan())]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        if const { f32_table::<S>() == 32 } {
            let magnitude = tanh_pieces::enclosure(tiny::raised(x));
            [tiny::restored(magnitude.bracket().settle(), x)]
        } else {
            [wide(x).round(x.token())]
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let reduced = reduce(x);
        staged_unless_avx512(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [tiny::restored(enclosure(reduced).bracket().settle(), x)],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        [tiny::restored(triple(reduce(x)).round(), x)]
    }

    const SERIES: Option<Maclaurin> =
        Some(Maclaurin::new(Powers::Odd, &for_series::TAN).alternating(true));

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        if x.abs() < tiny::limit() {
            return [x];
        }
        [Magnitude(x.abs().min(most())).round(format).copysign(x)]
    }

    const INLINES_SINGLE: bool = true;

    /// A subnormal result is x itself, and so far from any midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if !x.is_nan() {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// tanh a, for an a from the tiny limit up to [`most`].
struct Magnitude(f64);

impl Approximate for Magnitude {
    /// (1 − w)/(1 + w) for w = e^−2a. Its slope in w/2 is at most 4.
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let w = exp::fixed::power::<N>(Base::E, -2.0 * self.0);
        let half_w = w.fraction.shifted_far(w.exponent.abs_diff(1));
        let half = Fraction::of_limb(0, 1 << 63);
        Approximation {
            fraction: (half - half_w).over(half + half_w).shifted(0, 1),
            exponent: 1,
            slack: 2 * w.slack + 4,
        }
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::in_wide_lanes;
    use crate::testing::{
        Budget, Long, Probe, budgets, cases, check_slack, check_tiers, each_kind, in_triple_words,
    };

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Tanh;
        let is_plain = |x: f64| (tiny::limit()..most()).contains(&x);
        in_wide_lanes!(function, 2_f64.powf(-42.8), |x| wide(x));
        check_tiers(function, Tanh);
        // Five roundings of the table's defect, in an E of 0.0106.
        let budget = Budget::Relative(470.0 * U / 2_f64.powi(26));
        let mut probe = Probe::new("tanh in double words of f64", 0.2);
        for (x, exact) in cases(function).into_iter().filter(|case| is_plain(case.0)) {
            let claims = each_kind!(s => enclosure(reduce(Vector::splat(s, x))));
            probe.check(&x, exact, budget, claims);
        }
        let budget = |x: f64, y: f64| budgets::exponential(2.0 * x) / (2.0 * y) + 47.0 * U * U;
        in_triple_words!(function, budget, |x| is_plain(x.lane(0))
            .then(|| triple(reduce(x))));
        let definition = |x: Long| Long::from(-2.0) / ((x * 2.0).exp() + 1.0) + 1.0;
        check_slack(function, Tanh, definition, |x| {
            is_plain(x.abs()).then_some(Magnitude(x.abs()))
        });
    }
}

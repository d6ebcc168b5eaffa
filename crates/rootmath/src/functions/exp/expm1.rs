//! e^x − 1.
//!
//! # Method
//!
//! x is clamped to where the result has rounded to −1 or overflowed, so only NaN is special. The
//! reduction is that of [`exponential`](super::exponential): x = (N·k + j)·ln(2)/N + t, with
//! |t| ≲ ln(2)/(2N) and a table's T near 2^(j/N). With a polynomial R,
//!
//! ```text
//! e^x − 1 = 2^k · ((T − 2^−k) + T·(t + t²/2 + t³·R(t)))
//! ```
//!
//! T − 2^−k is exact, and next to x = 0 it is zero and t is x. The sum goes through the rounding test,
//! and is then scaled by 2^k. In `f64` lanes, z = x·log2 e splits into k + f, and the result is
//! (2^k − 1) + 2^k·f·P(f), for a polynomial P.
//!
//! The last tier returns x below 2^−60, and otherwise subtracts 1 from e^x. The result is irrational
//! unless x is 0, so none is a midpoint.
//!
//! # Error budget
//!
//! | Tier | Computes in | Error, about | Derived in `cores/exp/` |
//! |---|---|---|---|
//! | Fast, `f32` | Double words of `f32`, N = 8 or 32, if the table fits in registers | 2u·\|t³\|·e^x, plus a relative 2^−35 | `double_word.rs` |
//! | Fast, `f32`, otherwise | `f64` lanes | A relative 2^−42.5; one lane 2^−39.2 | `wide.rs` |
//! | Fast, `f64` | Double words, N = 32 | 2u·\|t³\|·e^x, plus a relative 2^−68 | `double_word.rs` |
//! | Middle | Triple words; `f32` calls the `f64` function | 2^−69·t²·e^x, plus a floor that vanishes next to 0 | `triple_word.rs` |
//! | Last | Fixed point of up to 384 bits, after the [`Maclaurin`] series | A relative 2^−310 | `fixed.rs` |
//!
//! In `f64` lanes, z has a relative error δ of 2u, which changes the result by at most a relative
//! δ·(1 + |z|·ln 2). Past |z| = 151 the result rounds to −1 or overflows by a wide margin, so the bound
//! need only hold up to there.

use core::f64::consts::{LN_2, LOG2_E};

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{Approximate, Approximation, DoubleWord, Format, Rounded, Wide};
use crate::cores::exp;
use crate::cores::exp::double_word::Reduced;
use crate::cores::exp::wide::{REACH, SplitExponent};
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::driver::{Fast, Function, Inputs, Outputs, staged_unless_avx512};
use crate::forms::{Real, single};
use crate::tables::for_series;
use crate::tables::steps::f32_table;
use crate::tables::steps::{Base, Steps};
use crate::width::{U, Width};

/// e^x − 1, with full accuracy near x = 0.
///
/// ±0, +∞ and NaN give themselves, and −∞ gives −1.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error
/// bounds and on published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::expm1(1e-10_f64), 1.00000000005e-10);
/// ```
#[doc(alias = "exp_m1")]
#[inline]
#[must_use]
pub fn expm1<T: Real>(x: T) -> T {
    single(Expm1 {}, [x])
}

#[derive(Clone, Copy)]
pub struct Expm1;

/// Below this, the result rounds to −1.
#[cfg_attr(not(unoptimized), inline(always))]
fn least<T: Width>() -> T {
    T::from_f64(-LN_2 * f64::from(T::DIGITS + 3))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn reduce<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Reduced<S, T, N> {
    let most = x.constant(T::from_f64(LN_2 * (f64::from(T::BIAS) + 1.01)));
    // With the operands in this order, a NaN propagates.
    Reduced::new(
        Base::E,
        DoubleWord::of_float(x.constant(least()).max(most.min(x))),
    )
}

#[cfg_attr(not(unoptimized), inline(always))]
fn finish<S: Simd<T>, T: Steps<N>, const N: usize>(
    rounded: Rounded<S, T>,
    reduced: Reduced<S, T, N>,
    x: Vector<S, T>,
) -> Rounded<S, T> {
    let value = reduced.scale().apply(rounded.value);
    Rounded { value, ..rounded }.or_sign_of(x)
}

/// The `f32` function in `f64` lanes.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    // With the operands in this order, a NaN propagates.
    let x = x.constant(-110.0).max(x.constant(110.0).min(x));
    let wide = x.widen();
    let error = SplitExponent::<S::Wide>::MINUS_ONE_ERROR + (1.0 + REACH * LN_2) * 2.0 * U;
    let value = SplitExponent::new(wide, LOG2_E).power_less(1.0) | wide.sign_bit();
    Wide::new(value, error)
}

/// The fast tier in double words, with a table of `N` entries.
#[cfg_attr(not(unoptimized), inline(always))]
fn in_double_words<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Rounded<S, T> {
    let reduced = reduce::<S, T, N>(x);
    finish(reduced.exp_minus_one().bracket().settle(), reduced, x)
}

impl Function<1> for Expm1 {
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
        let reduced = reduce::<S, f64, 32>(x);
        staged_unless_avx512(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| {
                [finish(
                    reduced.exp_minus_one().bracket().settle(),
                    reduced,
                    x,
                )]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let reduced = reduce(x);
        [finish(
            exp::triple_word::exp_minus_one(reduced).round(),
            reduced,
            x,
        )]
    }

    const SERIES: Option<Maclaurin> = Some(Maclaurin::new(Powers::All, &for_series::EXP));

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        if x.abs() < U / 128.0 {
            return [x];
        }
        // Past these, the result rounds as it does at them.
        [Magnitude(x.clamp(-100.0, 1000.0)).round(format).copysign(x)]
    }

    const INLINES_SINGLE: bool = true;

    /// A subnormal result is x itself, so it is far from any midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x.abs() < 88.0 {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// |e^x − 1|.
struct Magnitude(f64);

impl Approximate for Magnitude {
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        exp::fixed::expm1(self.0)
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, budgets, check_slack, check_tiers, in_each_table, in_triple_words};

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Expm1;
        in_wide_lanes!(
            function,
            Budget::ByLanes([-39.24, -42.9].map(f64::exp2)),
            |x| wide(x)
        );
        check_tiers(function, Expm1);
        // Five roundings of the table's defect, in a result of 0.0106.
        in_each_table!(
            function,
            [470.0 * 2_f64.powi(-48), 470.0 * U / 2_f64.powi(26)],
            |x: T, N| { (x.lane(0) > least()).then(|| reduce::<_, T, N>(x).exp_minus_one()) }
        );
        // `max` drops the NaN that x = 0 gives.
        let budget = |x: f64, y: f64| (budgets::exponential(x) * (x.exp() / y).abs()).max(0.0);
        in_triple_words!(function, budget, |x| (x.lane(0) > least())
            .then(|| exp::triple_word::exp_minus_one(reduce(x))));
        let definition = |x: Long| x.exp() - 1.0;
        check_slack(function, Expm1, definition, |x| {
            (1e-18..100.0).contains(&x.abs()).then_some(Magnitude(x))
        });
    }
}

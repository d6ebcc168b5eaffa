//! The logistic function, 1/(1 + e^−x).
//!
//! # Method
//!
//! With a table of N entries, the exponential's reduction writes −x as (N·k + j)·ln(2)/N + t. Then
//! e^−x = 2^k·E, where E = 2^(j/N)·e^t comes from the table and a polynomial in t, and
//!
//! ```text
//! sigmoid x = 2^−k / (2^−k + E)
//! ```
//!
//! One division gives a q near 1/(2^−k + E), and its residual corrects it. The factor 2^−k is applied after the
//! rounding test, down into the subnormals. x is clamped where the result has rounded to 1,
//! and [`ends`] settles NaN and the results that round to 0.
//!
//! By the Lindemann–Weierstrass theorem the result is irrational unless x is 0. But next to 0 it is
//! 1/2 + x/4 − x³/48, and for a small multiple of an ULP the first two terms are a midpoint. [`linear`] breaks
//! that tie by the sign of the third.
//!
//! | Tier | Computes | Relative error below |
//! |---|---|---|
//! | Fast: `f64`, and `f32` on AVX2 and AVX-512 | The above in double words | 2^−61 or 2^−30 |
//! | Fast: other `f32` | 1/(1 + 2^(−x·log2 e)) in `f64` lanes | 2^−39 |
//! | Middle | For `f32`, the `f64` function. For `f64`, the above with E from triple words | 2^−76 |
//! | Last | 1/(1 + w), or for x < 0 w/(1 + w), with w = e^−\|x\| in fixed point | 2^−340 at 384 bits |
//!
//! # Error budget
//!
//! [`exp`](crate::cores::exp) derives the exponential's error in each of these forms.
//!
//! **Double words.** The error of E counts in proportion to E·q, its share of the sum. The low part of E is
//! rounded twice more here, or unfused three times, and the exponential's bound allows for once. That makes
//! its error at most 1.4 times as large. The residual is at most 2u. Its square, its other roundings and
//! those of the enclosure's ends are below 16u².
//!
//! **`f64` lanes.** The sum and the quotient add 2u to the exponential's error.
//!
//! **Fixed point.** If the exponential is within s units, the dividend is within s/2 + 1 and the divisor within
//! s + 1. The divisor is at least 1/2 and the quotient at most that, so the quotient is within 2s + 4.

use cpumath_simd::vector::{Isa, Simd, Vector};

use super::logistic::{
    WIDE_ERROR, argument, ends, exp_in_wide_lanes, exponent, falling_power, in_fixed_point, margin,
    most, reciprocal,
};
use crate::arith::{
    Approximate, Approximation, DoubleWord, Enclosure, Format, Rounded, TripleWord, Wide,
};
use crate::cores::exp::estimate::{Estimate, Power};
use crate::driver::{Fast, Function, Inputs, Outputs};
use crate::forms::{Real, single};
use crate::tables::steps::Steps;
use crate::tables::steps::f32_table;
use crate::width::{U, Width};

/// The logistic function, 1/(1 + e^−x).
///
/// −∞ gives +0, ±0 gives 1/2, +∞ gives 1, and NaN gives NaN. Results underflow gradually.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::sigmoid(-100.0_f32), 3.8e-44);
/// ```
#[doc(alias = "expit", alias = "logistic")]
#[inline]
#[must_use]
pub fn sigmoid<T: Real>(x: T) -> T {
    single(Sigmoid {}, [x])
}

#[derive(Clone, Copy)]
pub struct Sigmoid;

/// The roundings after the exponential, over u².
const FLOOR: f64 = 16.0;

#[cfg_attr(not(unoptimized), inline(always))]
fn power<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Power<S, T> {
    Power::with_table::<N>(exponent(x), margin(S::FUSED))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn enclosure<S: Simd<T>, T: Width>(e: Power<S, T>) -> Enclosure<S, T> {
    let [q, residual, error] = reciprocal(e, FLOOR);
    Enclosure {
        base: q,
        scale: q,
        offsets: [residual - error, residual + error],
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn triple<S: Simd<f64>>(e: Power<S, f64>) -> TripleWord<S> {
    let [high, residual, error] = reciprocal(e, FLOOR);
    let (low, error) = (high * residual, high * error);
    let value = DoubleWord { high, low };
    Estimate { value, error }.triple()
}

/// The results for the x for which x²/12 < u.
///
/// There the result minus 1/2 lies strictly between x/4 and the next float toward zero. One of those two
/// has an odd significand, and so far too many bits to put the sum on a midpoint. It therefore rounds as the
/// result does.
#[cfg_attr(not(unoptimized), inline(always))]
fn linear<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Rounded<S, T> {
    let power = |exponent: i32| x.constant(T::power_of_two(exponent));
    let digits = T::DIGITS as i32;
    let quarter = x.abs().max(power(-2 * digits)) * power(-2);
    let odd = quarter.int_sub(x.word(1)) | x.word(1) | x.sign_bit();
    Rounded::all(power(-1) + odd).only(x.abs().lt(power(1 - digits / 2)))
}

/// Settles normal results.
#[cfg_attr(not(unoptimized), inline(always))]
fn finish<S: Simd<T>, T: Width>(e: Power<S, T>, x: Vector<S, T>) -> Rounded<S, T> {
    let rounded = enclosure(e).bracket().settle();
    let value = e.scale.inverse().apply_normally(rounded.value);
    Rounded { value, ..rounded }.only(x.gt(argument(x, 1.1 - f64::from(T::BIAS))))
}

/// Settles special, subnormal and nearly tied results too. The compiler finds that the fast tier has computed
/// the enclosure already.
#[cfg_attr(not(unoptimized), inline(always))]
fn finish_ends<S: Simd<T>, T: Width>(e: Power<S, T>, x: Vector<S, T>) -> Rounded<S, T> {
    let gradual = e
        .scale
        .inverse()
        .apply_gradually(enclosure(e).bracket().settle());
    Sigmoid.special([x])[0].or(gradual).or(linear(x))
}

/// The `f32` function in `f64` lanes. Where x is clamped below, the value is too large but still rounds to zero.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    let sum = exp_in_wide_lanes(x, -1.0) + 1.0;
    Wide::new(sum.constant(1.0) / sum, WIDE_ERROR + 3.0 * U)
}

/// The fast tier with a table of `N` entries.
#[cfg_attr(not(unoptimized), inline(always))]
fn in_double_words<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Rounded<S, T> {
    finish(power::<S, T, N>(x), x)
}

impl Function<1> for Sigmoid {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        [ends(x, most(x), x.constant(T::ONE))]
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
        [finish(Power::of_f64(exponent(x), margin(S::FUSED)), x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f32<S: Isa>(
        self,
        [fast]: Outputs<S, f32>,
        [x]: Inputs<S, f32, 1>,
    ) -> Outputs<S, f32> {
        [match const { f32_table::<S>() } {
            32 => finish_ends(power::<S, f32, 32>(x), x),
            8 => finish_ends(power::<S, f32, 8>(x), x),
            _ => fast.or(self.special([x])[0]).or(linear(x)),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(self, _: Outputs<S, f64>, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        [finish_ends(Power::of_f64(exponent(x), margin(S::FUSED)), x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let e = Power::middle_of(exponent(x), 0.0);
        [e.scale.inverse().round(triple(e))]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        if x.abs() < U / 128.0 {
            return [0.5];
        }
        [Value(x).round(format)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x > -87.0 {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// sigmoid x, for |x| ≥ 2^−60.
struct Value(f64);

impl Approximate for Value {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        in_fixed_point(falling_power(self.0), self.0 < 0.0)
    }
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::Scalar;
    use ulp_check::{Function, oracle};

    use super::*;
    use crate::cores::exp::double_word::Reduced;
    use crate::tables::steps::Base;
    use crate::testing::in_wide_lanes;
    use crate::testing::{
        Budget, Claims, Fused, Long, Probe, Tested, budgets, cases, check_slack, check_tiers,
        in_each_table, in_triple_words, scattered,
    };

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Sigmoid;
        in_wide_lanes!(function, 2_f64.powf(-39.7), |x| wide(x));
        check_tiers(function, Sigmoid);
        in_each_table!(
            function,
            [14.0 * 2_f64.powi(-48), 14.0 * U * U],
            |x: T, N| { x.le(most(x)).all().then(|| enclosure(power::<_, T, N>(x))) }
        );
        let budget = |x: f64, _| budgets::exponential(-x) / (1.0 + x.exp()) + 16.0 * U * U;
        in_triple_words!(function, budget, |x| x
            .le(most(x))
            .all()
            .then(|| triple(Power::middle_of(-x, 0.0))));
        let definition = |x: Long| Long::from(1.0) / ((-x).exp() + 1.0);
        check_slack(function, Sigmoid, definition, |x| {
            (1e-18..700.0).contains(&x.abs()).then_some(Value(x))
        });
    }

    /// The low part of E, of up to 1.5λ in 0.957, is rounded once more than the exponential's budget
    /// allows for, and twice more if unfused.
    #[test]
    fn the_margin_covers_the_further_roundings() {
        fn check<S: Simd<f64>>(s: S, roundings: f64) {
            let mut probe = Probe::new("sigmoid with its margin", 0.1);
            let floor = (9.5 + 1.57 * roundings) * U * Reduced::<S, f64, 32>::low_bound(Base::E);
            for (x, exact) in cases::<f64>(Function::Sigmoid) {
                if x.abs() < 30.0 {
                    let claim = enclosure(power::<S, f64, 32>(Vector::splat(s, x))).claim();
                    probe.check(
                        &x,
                        exact,
                        Budget::Relative(floor / (1.0 + x.exp())),
                        [claim],
                    );
                }
            }
        }
        check(Fused, 1.0);
        check(Scalar, 2.0);
    }

    /// Ties at every magnitude that the rule covers, and the floats on either side of them.
    fn check_ties<T: Tested>()
    where
        Fused: Simd<T>,
    {
        let digits = T::DIGITS as i32;
        for (a, b) in scattered(400) {
            let count = (a * f64::from(digits + 1 - digits / 2)).exp2().floor();
            let tie = T::from_f64(count * T::U * (b - 0.5).signum()).to_word();
            for x in [tie - 1, tie, tie + 1].map(T::from_word) {
                let rounded = linear(Vector::splat(Fused, x));
                assert!(rounded.settled.all(), "{x:?}");
                let expected = oracle::rounded(Function::Sigmoid, &[x], 0);
                assert_eq!(rounded.value.lane(0), expected, "{x:?}");
            }
        }
    }

    #[test]
    fn the_cubic_term_breaks_the_ties_next_to_zero() {
        check_ties::<f32>();
        check_ties::<f64>();
    }
}

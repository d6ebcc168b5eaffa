//! The log-odds, ln(p/(1 − p)).
//!
//! # Method
//!
//! With m the lesser of p and 1 − p, which is exact, the magnitude is the logarithm of y = (1 − m)/m. The result
//! is 2·atanh(2p − 1), and from y on the steps are those of `atanh`. A very small m is first scaled by a power of
//! two, whose logarithm is added back. Where 2p − 1 is [`tiny`], the result rounds to 4p − 2.
//!
//! By the Lindemann–Weierstrass theorem the result is irrational unless p is 1/2.
//!
//! | Tier | Computes | Error, at most about |
//! |---|---|---|
//! | Fast: `f64`, and `f32` on AVX2 and AVX-512 | y and its logarithm in double words | 2.5u·\|r³\| + 37u², and a relative 2^−68 or 2^−35, from [`log::of_double_word`] |
//! | Fast: other `f32` | Both in `f64` lanes, or next to 1/2 two terms of the series of `atanh` | A relative 2^−42.3, or 2^−37.2 for a single value |
//! | Middle | For `f32`, the `f64` function. For `f64`, the same y, and its logarithm in triple words | 37u², and that of [`log::triple_word`] |
//! | Last | ln p − ln(1 − p) in fixed point | A relative 2^−340 at 384 bits, from [`log::fixed`] |
//!
//! # Error budget
//!
//! **Double and triple words.** 1 − m is exact and the divisor is one float. So the
//! [quotient](DoubleWord::over) has a relative error of 15.4u², and a low part of at most 3.1u. What underflows in
//! that low part is far less.
//!
//! **`f64` lanes.** Where |2p − 1| is below 2^−10, the terms that the series omits are 1639u. Elsewhere the
//! quotient's rounding is at most 512u of its logarithm. 1 − m is rounded only if that logarithm is above 20.

use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use crate::arith::{Approximate, Approximation, DoubleWord, Format, Rounded, Wide, exponent};
use crate::cores::log::of_double_word::{Argument, absolute_error};
use crate::cores::{log, tiny};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::steps::{Base, Steps, f32_table};
use crate::width::{U, Width, unlikely};

/// The log-odds ln(p/(1 − p)) of a probability p = `x`: the inverse of the logistic function.
///
/// ±0 gives −∞, 1/2 gives +0, and 1 gives +∞. NaN and anything outside [0, 1] give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::logit(0.25_f64), -1.0986122886681098);
/// ```
#[doc(alias = "log_odds")]
#[inline]
#[must_use]
pub fn logit<T: Real>(x: T) -> T {
    single(Logit {}, [x])
}

#[derive(Clone, Copy)]
pub struct Logit;

const ABSOLUTE_ERROR: f64 = absolute_error(15.4, 3.1);

/// m. Outside the domain it is not positive.
#[cfg_attr(not(unoptimized), inline(always))]
fn lesser<S: Simd<T>, T: Width>(p: Vector<S, T>) -> Vector<S, T> {
    p.min(p.constant(T::ONE) - p)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn is_inside<S: Simd<T>, T: Width>(p: Vector<S, T>) -> Mask<S, T> {
    lesser(p).gt(p.constant(T::ZERO))
}

/// The m at which |2p − 1| is the [`tiny`] limit.
#[cfg_attr(not(unoptimized), inline(always))]
fn most<T: Width>() -> T {
    T::from_f64(0.5 - 0.5 * tiny::limit::<T>().to_f64())
}

#[cfg_attr(not(unoptimized), inline(always))]
fn argument<S: Simd<T>, T: Steps<N>, const N: usize>(p: Vector<S, T>) -> Argument<S, T, N> {
    let m = lesser(p).min(p.constant(most()));
    let (mut divisor, mut steps) = (m, p.constant(T::ZERO));
    let is_small = m.lt(p.constant(T::power_of_two(-90)));
    if is_small.any() {
        unlikely();
        // The divisor is the significand of m, over 4.
        let normal = m * T::power_of_two(64);
        let fraction = normal & p.word((1 << T::FRACTION_BITS) - 1);
        let binades = p.constant(T::from_f64(62.0)) - exponent(normal);
        divisor = is_small.select(fraction | T::power_of_two(-2), m);
        steps = is_small.select(binades * T::from_f64(N as f64), steps);
    }
    let y = DoubleWord::fast_sum(p.constant(T::ONE), -m).over(DoubleWord::of_float(divisor));
    Argument::new(y, steps)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn finish<S: Simd<T>, T: Width>(ln: Rounded<S, T>, p: Vector<S, T>) -> Rounded<S, T> {
    let linear = p.mul_sub(p.constant(T::from_f64(4.0)), p.constant(T::from_f64(2.0)));
    let is_tiny = lesser(p).gt(p.constant(most()));
    Rounded {
        value: is_tiny.select(linear, ln.value | linear.sign_bit()),
        settled: (ln.settled | is_tiny) & is_inside(p),
    }
}

/// The `f32` function in `f64` lanes, for 0 < p < 1.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(p: Vector<S, f32>) -> Wide<S::Wide> {
    let p = p.widen();
    let (one, m) = (p.constant(1.0), lesser(p));
    let half = log::wide::rough_ln((one - m) / m) * 0.5;
    let error = f64::max(1642.0 * U, log::wide::rough_error::<S::Wide>() + 513.0 * U);
    Wide::new(tiny::series_or(p + p - one, 1.0 / 3.0, half) * 2.0, error)
}

/// The second half of the fast tier.
#[cfg_attr(not(unoptimized), inline(always))]
fn round<S: Simd<T>, T: Steps<N>, const N: usize>(
    y: Argument<S, T, N>,
    p: Vector<S, T>,
) -> Rounded<S, T> {
    finish(y.ln(ABSOLUTE_ERROR).bracket().settle(), p)
}

impl Function<1> for Logit {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [p]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let is_pole = lesser(p).eq(p.constant(T::ZERO));
        [Rounded {
            value: is_pole.select((p - T::from_f64(0.5)) * T::INFINITY, p.constant(T::NAN)),
            settled: !is_inside(p),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [p]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [match const { f32_table::<S>() } {
            32 => round(argument::<S, f32, 32>(p), p),
            8 => round(argument::<S, f32, 8>(p), p),
            _ => wide(p).round(p.token()).only(is_inside(p)),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [p]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let y = argument::<S, f64, 32>(p);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[p]| [round(y, p)],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [p]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let ln = argument(p).ln_in_triple_words(ABSOLUTE_ERROR);
        [finish(ln.round(), p)]
    }

    fn last(self, format: Format, [p]: [f64; 1]) -> [f64; 1] {
        if p.min(1.0 - p) > most() {
            return [4.0 * p - 2.0];
        }
        [Magnitude(p).round(format).copysign(p - 0.5)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [p]: [f32; 1]) -> Option<[f32; 1]> {
        if p > 0.0 && p < 1.0 {
            Some([wide(Vector::splat(s, p)).round_single()?])
        } else {
            None
        }
    }
}

/// |logit p|, where 2p − 1 is not tiny.
struct Magnitude(f64);

impl Approximate for Magnitude {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let (above, below) = (
            log::fixed::log2(self.0),
            log::fixed::log2_of_one_plus(-self.0),
        );
        let difference = above + below.negated_if(true);
        log::fixed::rebase(Base::E, difference, 2 + log::fixed::ONE_PLUS_ERROR)
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::arith::{Enclosure, TripleWord};
    use crate::testing::{
        Long, budgets, check_slack, check_tiers, in_each_table, in_triple_words, in_wide_lanes,
    };

    /// The sign of the result, unless 2p − 1 is tiny.
    fn sign<S: Simd<T>, T: Width>(p: Vector<S, T>) -> Option<T> {
        let sign = T::from_f64((p.lane(0).to_f64() - 0.5).signum());
        (lesser(p).lane(0) <= most()).then_some(sign)
    }

    fn fast<S: Simd<T>, T: Steps<N>, const N: usize>(p: Vector<S, T>) -> Option<Enclosure<S, T>> {
        let (ln, sign) = (argument::<S, T, N>(p).ln(ABSOLUTE_ERROR), sign(p)?);
        let (base, scale) = (ln.base * sign, ln.scale * sign);
        Some(Enclosure { base, scale, ..ln })
    }

    fn middle<S: Simd<f64>>(p: Vector<S, f64>) -> Option<TripleWord<S>> {
        let (mut ln, sign) = (argument(p).ln_in_triple_words(ABSOLUTE_ERROR), sign(p)?);
        (ln.top.high, ln.top.low, ln.rest) =
            (ln.top.high * sign, ln.top.low * sign, ln.rest * sign);
        Some(ln)
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Logit;
        in_wide_lanes!(function, 2_f64.powi(-40) / 5.0, |p| wide(p));
        check_tiers(function, Logit);
        // Nine roundings of a low part as large as the last place of the table's high parts, in a result of 2^−7.
        in_each_table!(
            function,
            [9.0 * 2_f64.powi(-44), 9.0 * 2_f64.powi(-89)],
            |p: T, N| { fast::<_, T, N>(p) }
        );
        let budget = |_, y: f64| budgets::logarithm(y) + 36.0 * U * U / y.abs();
        in_triple_words!(function, budget, |p| middle(p));
        let definition = |p: Long| (p.clone() / (-p + 1.0)).ln();
        check_slack(function, Logit, definition, |p| {
            (p.min(1.0 - p) <= most()).then_some(Magnitude(p))
        });
    }
}

//! ln(1 + e^x).
//!
//! # Method
//!
//! 1. E = e^x is a double word. With a table of N entries, x = (N·k + j)·ln(2)/N + t, and E is 2^k·2^(j/N)
//!    times a polynomial in t.
//! 2. 1 + E is split into a high part h and a low part. With a c of few bits near 1/h, and r = h·c − 1, its
//!    logarithm is −ln c from a table, a polynomial in r, and a correction for the low part. Next to 1, r is
//!    E itself, so a small E loses no bits.
//!
//! Both steps are well conditioned. x is clamped where the result has rounded to x, and as the result is never
//! less than x, a maximum with x restores it. [`ends`] settles NaN and the results that round to 0.
//!
//! In the *tail*, below E = u^1.5/4, the result is E within a relative E/2. It is then rounded as the exponential
//! is, down into the subnormals. By the Lindemann–Weierstrass theorem the result is always irrational.
//!
//! | Tier | Computes | Relative error below |
//! |---|---|---|
//! | Fast: `f64`, and `f32` on AVX2 and AVX-512 | The above in double words | 2^−61 or 2^−29 |
//! | Fast: other `f32` | ln(1 + E) in `f64` lanes, or E − E²/2 + E³/3 below E = 2^−13 | 2^−38 |
//! | Middle | For `f32`, the `f64` function. For `f64`, both steps in triple words | 2^−69 |
//! | Last | max(x, 0) + ln(1 + e^−\|x\|) in fixed point | 2^−340 at 384 bits |
//!
//! # Error budget
//!
//! [`exp`](crate::cores::exp) and [`log`] derive the errors of the two steps in each of these forms.
//!
//! **Double words.** A relative error in E changes the result by no more than that. h is rounded twice, so the
//! low part is ε ≤ 2u of it, and the correction for ε omits less than 0.2u·|r³|. The roundings of ε and the
//! omitted ε²/2 come to 11u² in a result of at least 2^−7.1; in a smaller one they shrink with E. ε is added to a
//! low part that is rounded twice more. Nine roundings of ε cover all of that.
//!
//! **`f64` lanes.** From E = 2^−13 on, rounding 1 + E costs 2^13·u. The logarithm's error is u more than for an
//! `f32` argument, and the product with ln 2 adds 2u. Below that, the terms that the series omits are less.
//!
//! **Fixed point.** If the exponential's fraction is within s units, E is within 4s + 4. The logarithm adds 14,
//! its change of base 2·N + 2 for N limbs, and x adds 1. For E < 2^−32 the series in E keeps the relative
//! accuracy, and its products add 3·N + 2 to s.

use core::f64::consts::LN_2;

use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use super::logistic::{WIDE_ERROR, argument, ends, exp_in_wide_lanes, falling_power};
use crate::arith::{
    Approximate, Approximation, Fixed, Format, Fraction, Rounded, TripleWord, Wide,
};
use crate::cores::exp::estimate::{Estimate, Margin, Power};
use crate::cores::log;
use crate::cores::log::double_word::{Factored, cube_error, low_ratio};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::for_fixed;
use crate::tables::steps::Steps;
use crate::tables::steps::f32_table;
use crate::width::{U, Width};

/// ln(1 + e^x), which never overflows.
///
/// −∞ gives +0, and +∞ and NaN give themselves. Results underflow gradually.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::softplus(-100.0_f64), 3.720075976020836e-44);
/// ```
#[doc(alias = "log1pexp")]
#[inline]
#[must_use]
pub fn softplus<T: Real>(x: T) -> T {
    single(Softplus {}, [x])
}

#[derive(Clone, Copy)]
pub struct Softplus;

/// From here on the result rounds to x.
#[cfg_attr(not(unoptimized), inline(always))]
fn most<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Vector<S, T> {
    argument(x, f64::from(T::DIGITS - 2))
}

/// Below 2 to this power, E stands for the result.
#[cfg_attr(not(unoptimized), inline(always))]
fn tail_exponent<T: Width>() -> i32 {
    -(3 * T::DIGITS as i32 / 2 + 2)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn is_in_tail<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
    x.lt(argument(x, tail_exponent::<T>().into()))
}

/// The exponential's margin: the logarithm's own floor, and for the tail the omitted E/2.
#[cfg_attr(not(unoptimized), inline(always))]
fn margin<T: Width>(is_tail: bool) -> Margin {
    let floor = if is_tail {
        f64::power_of_two(tail_exponent::<T>())
    } else {
        9.0 * T::U * (low_ratio::<T>() + 276.0 * T::U)
    };
    Margin {
        factor: 1.01,
        floor,
    }
}

/// 1 + E as a factored high part and a low part, and the relative error of its logarithm, apart from the term
/// in r³.
///
/// All methods on one value must take the same `N`. It is no part of the type, so that a tier can
/// choose it by the back end.
#[derive(Clone, Copy)]
struct OnePlus<S: Simd<T>, T: Width> {
    factors: [Vector<S, T>; 4],
    low: Vector<S, T>,
    error: Vector<S, T>,
}

impl<S: Simd<T>, T: Width> OnePlus<S, T> {
    /// Lanes in the tail get an unspecified value.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn new<const N: usize>(power: Power<S, T>) -> Self
    where
        T: Steps<N>,
    {
        let (value, error) = (power.value, power.error);
        // This keeps subnormal numbers out of the lanes in the tail.
        let least = error.constant(T::power_of_two(tail_exponent::<T>() - 1));
        let scale = power.scale.normal().max(least);
        let rounded = (value.high + value.low) * scale;
        let sum = (value.high + value.low).mul_add(scale, error.constant(T::ONE));
        let high = Factored::<S, T, N>::of_moderate(sum);
        // Next to 1 the reduced argument keeps all of E's bits. E is below 2^p, so the difference is exact.
        let is_near = high.minus_k.eq(error.constant(T::ZERO));
        let kept = is_near.select(rounded, sum - T::ONE);
        let factors = [
            high.index,
            high.minus_k,
            high.c,
            is_near.select(rounded, high.r),
        ];
        let low = value.low.mul_add(scale, value.high.mul_sub(scale, kept));
        Self {
            factors,
            low,
            error,
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn high<const N: usize>(self) -> Factored<S, T, N> {
        let [index, minus_k, c, r] = self.factors;
        Factored {
            index,
            minus_k,
            c,
            r,
        }
    }

    /// With the exponential from a table as long as the logarithm's. A NaN survives the minimum.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn with_table<const N: usize>(x: Vector<S, T>) -> Self
    where
        T: Steps<N>,
    {
        Self::new::<N>(Power::with_table::<N>(most(x).min(x), margin::<T>(false)))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn ln<const N: usize>(self) -> Estimate<S, T>
    where
        T: Steps<N>,
    {
        let (value, cube) = self.high::<N>().ln_with_low(self.low);
        let slope = cube.constant(T::from_f64(cube_error::<T, N>() + 0.2 * T::U));
        let error = cube.abs().mul_add(slope, value.high * self.error);
        Estimate { value, error }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn finish<const N: usize>(self, x: Vector<S, T>) -> Rounded<S, T>
    where
        T: Steps<N>,
    {
        let rounded = self.ln::<N>().round();
        let value = rounded.value.max(x);
        Rounded { value, ..rounded }.only(!is_in_tail(x))
    }
}

/// The result over 2^k in the tail, from a power with the tail's margin.
#[cfg_attr(not(unoptimized), inline(always))]
fn tail<S: Simd<T>, T: Width>(Power { value, error, .. }: Power<S, T>) -> Estimate<S, T> {
    let error = value.high * error;
    Estimate { value, error }
}

/// Adds the special values and the tail to the `first` results.
#[cfg_attr(not(unoptimized), inline(always))]
fn finish_ends<S: Simd<T>, T: Steps<N>, const N: usize>(
    first: Rounded<S, T>,
    x: Vector<S, T>,
) -> Rounded<S, T> {
    let (known, in_tail) = (Softplus.special([x])[0].or(first), is_in_tail(x));
    if (known.settled | !in_tail).all() {
        return known;
    }
    let power = Power::with_table::<N>(x, margin::<T>(true));
    known.or(power
        .scale
        .apply_gradually(tail(power).round())
        .only(in_tail))
}

/// The middle tier's exponential. Its floor is the tail's, which is also far above the 2^11·u² that ε and
/// the sums lose elsewhere.
#[cfg_attr(not(unoptimized), inline(always))]
fn precise_power<S: Simd<f64>>(x: Vector<S, f64>) -> Power<S, f64> {
    Power::middle_of(x, margin::<f64>(true).floor)
}

/// The middle tier outside the tail.
#[cfg_attr(not(unoptimized), inline(always))]
fn triple<S: Simd<f64>>(power: Power<S, f64>) -> TripleWord<S> {
    let sum = OnePlus::new::<32>(power);
    let (high, low, error) = (sum.high(), sum.low, sum.error);
    let ln = log::triple_word::ln(high, low.constant(0.0));
    let mut value = ln.double_word();
    value.low = value.low + low * high.c / (high.r + 1.0);
    let error = value.high.mul_add(error, ln.error);
    Estimate { value, error }.triple()
}

/// The `f32` function in `f64` lanes. Where x is clamped below, the value is too large but still rounds to zero.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    let e = exp_in_wide_lanes(x, 1.0);
    let series = (e * e).mul_add(e.mul_sub(e.constant(1.0 / 3.0), e.constant(0.5)), e);
    let is_small = e.lt(e.constant(1.0 / 8192.0));
    let value = is_small.select(series, log::wide::log2_of_f64(e + 1.0) * LN_2);
    let error = WIDE_ERROR + log::wide::ERROR + 8200.0 * U;
    Wide::new(value.max(x.widen()), error)
}

impl Function<1> for Softplus {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        [ends(x, most(x), x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        // In double words the chain of dependent steps is too long for a CPU to overlap.
        let sum = match const { f32_table::<S>() } {
            32 => Some(OnePlus::with_table::<32>(x)),
            8 => Some(OnePlus::with_table::<8>(x)),
            _ => None,
        };
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| {
                [match const { f32_table::<S>() } {
                    32 => sum.expect("it has a table").finish::<32>(x),
                    8 => sum.expect("it has a table").finish::<8>(x),
                    _ => wide(x).round(x.token()),
                }]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let sum = OnePlus::new::<32>(Power::of_f64(most(x).min(x), margin::<f64>(false)));
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [sum.finish::<32>(x)],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f32<S: Isa>(
        self,
        [fast]: Outputs<S, f32>,
        [x]: Inputs<S, f32, 1>,
    ) -> Outputs<S, f32> {
        [match const { f32_table::<S>() } {
            32 => finish_ends::<S, f32, 32>(fast, x),
            8 => finish_ends::<S, f32, 8>(fast, x),
            _ => fast.or(self.special([x])[0]),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(
        self,
        [fast]: Outputs<S, f64>,
        [x]: Inputs<S, f64, 1>,
    ) -> Outputs<S, f64> {
        [finish_ends::<S, f64, 32>(fast, x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let (power, in_tail) = (precise_power(x), is_in_tail(x));
        let usual = triple(power).round().only(!in_tail);
        [usual.or(power.scale.round(tail(power).triple()).only(in_tail))]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        [Value(x).round(format)]
    }

    const HAS_ONE_REGISTER_LOOP: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x > -87.0 {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// softplus x.
struct Value(f64);

impl Approximate for Value {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let (x, power) = (self.0, falling_power::<N>(self.0));
        if x < 0.0 && power.exponent <= -31 {
            return by_series(power);
        }
        let (whole, fraction) = power
            .fraction
            .shifted_far(power.exponent.abs_diff(2))
            .times(4);
        let whole = whole as i32 + 1;
        let mut sum = log::fixed::log2_of_fixed(Fixed { whole, fraction })
            .times_fraction(Fraction::leading(&for_fixed::LN_2));
        if x > 0.0 {
            let fraction = Fraction::ZERO;
            sum = sum + Fixed { whole: 1, fraction }.times_float(x);
        }
        Approximation::of(sum, 4 * power.slack + 2 * N as u64 + 22)
    }
}

/// ln(1 + E) = E·(1 − E·(1/2 − E·(1/3 − …))), for E < 2^−32.
fn by_series<const N: usize>(power: Approximation<N>) -> Approximation<N> {
    let e = power.fraction.shifted_far(power.exponent.unsigned_abs());
    let step = |sum, n| (Fraction::ZERO.divided(1, n) - sum) * e;
    let series = (2..=2 * N as u64 + 1).rfold(Fraction::ZERO, step);
    Approximation {
        fraction: power.fraction - power.fraction * series,
        slack: power.slack + 3 * N as u64 + 2,
        ..power
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, budgets, check_slack, check_tiers, in_each_table, in_triple_words};

    fn is_usual<S: Simd<T>, T: Width>(x: Vector<S, T>) -> bool {
        (x.le(most(x)) & !is_in_tail(x)).all()
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Softplus;
        in_wide_lanes!(function, 2_f64.powf(-38.85), |x| wide(x));
        check_tiers(function, Softplus);
        // Nine roundings of a low part as large as ε and the last place of the table's high parts, in a
        // result of 2^−7. In `f64` nine of the exponential's table defect come to more.
        in_each_table!(
            function,
            [153.0 * 2_f64.powi(-44), 9.0 * 2_f64.powi(-79)],
            |x: T, N| {
                is_usual(x).then(|| OnePlus::<_, T>::with_table::<N>(x).ln::<N>().enclosure())
            }
        );
        let budget = |x, y| budgets::exponential(x) + budgets::logarithm(y) + 2048.0 * U * U;
        in_triple_words!(function, budget, |x| is_usual(x)
            .then(|| triple(precise_power(x))));
        let definition = |x: Long| (x.exp() + 1.0).ln();
        check_slack(function, Softplus, definition, |x| {
            (x < 40.0).then_some(Value(x))
        });
    }

    #[test]
    fn the_tail_keeps_its_bound() {
        let function = Function::Softplus;
        in_each_table!(function, [2_f64.powi(-39), 2_f64.powi(-76)], |x: T, N| {
            is_in_tail(x)
                .all()
                .then(|| tail(Power::<_, T>::with_table::<N>(x, margin::<T>(true))).enclosure())
        });
        // The omitted E/2.
        let budget = |x, _| budgets::exponential(x) + 2_f64.powi(-82);
        in_triple_words!(function, budget, |x| is_in_tail(x)
            .all()
            .then(|| tail(precise_power(x)).triple()));
    }
}

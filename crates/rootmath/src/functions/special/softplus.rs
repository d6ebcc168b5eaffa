//! ln(1 + e^x).
//!
//! # Method
//!
//! 1. E = e^x is a double word. With a table of N entries, x = (N·k + j)·ln(2)/N + t, and E is 2^k·2^(j/N)
//!    times a polynomial in t.
//! 2. [`softplus`](mod@softplus) takes the logarithm of 1 + E, in which a small E loses no bits.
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
//! That core also derives the bounds.

use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use super::logistic::{WIDE_ERROR, argument, ends, exp_in_wide_lanes, falling_power};
use crate::arith::{Approximate, Approximation, Format, Rounded, TripleWord, Wide};
use crate::cores::exp::estimate::{Estimate, Margin, Power};
use crate::cores::softplus::{self, OnePlus};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::steps::Steps;
use crate::tables::steps::f32_table;
use crate::width::Width;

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

/// The exponential's margin in the tail, with the omitted E/2.
#[cfg_attr(not(unoptimized), inline(always))]
fn tail_margin<T: Width>() -> Margin {
    Margin {
        factor: 1.01,
        floor: f64::power_of_two(tail_exponent::<T>()),
    }
}

/// 1 + E. Lanes in the tail get an unspecified value, which keeps subnormal numbers out of them.
#[cfg_attr(not(unoptimized), inline(always))]
fn one_plus<S: Simd<T>, T: Steps<N>, const N: usize>(power: Power<S, T>) -> OnePlus<S, T> {
    let least = power
        .error
        .constant(T::power_of_two(tail_exponent::<T>() - 1));
    OnePlus::new::<N>(power, power.scale.normal().max(least))
}

/// With the exponential from a table as long as the logarithm's. A NaN survives the minimum.
#[cfg_attr(not(unoptimized), inline(always))]
fn with_table<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> OnePlus<S, T> {
    one_plus::<S, T, N>(Power::with_table::<N>(
        most(x).min(x),
        softplus::margin::<T>(0.0),
    ))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn finish<S: Simd<T>, T: Steps<N>, const N: usize>(
    sum: OnePlus<S, T>,
    x: Vector<S, T>,
) -> Rounded<S, T> {
    let rounded = sum.ln::<N>().round();
    let value = rounded.value.max(x);
    Rounded { value, ..rounded }.only(!is_in_tail(x))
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
    let power = Power::with_table::<N>(x, tail_margin::<T>());
    known.or(power
        .scale
        .apply_gradually(tail(power).round())
        .only(in_tail))
}

/// The middle tier's exponential. Its floor is the tail's, which is also far above the 2^11·u² that ε and
/// the sums lose elsewhere.
#[cfg_attr(not(unoptimized), inline(always))]
fn precise_power<S: Simd<f64>>(x: Vector<S, f64>) -> Power<S, f64> {
    Power::middle_of(x, tail_margin::<f64>().floor)
}

/// The middle tier outside the tail.
#[cfg_attr(not(unoptimized), inline(always))]
fn triple<S: Simd<f64>>(power: Power<S, f64>) -> TripleWord<S> {
    one_plus::<S, f64, 32>(power).precise_ln().triple()
}

/// The `f32` function in `f64` lanes. Where x is clamped below, the value is too large but still rounds to zero.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    let value = softplus::wide(exp_in_wide_lanes(x, 1.0));
    Wide::new(value.max(x.widen()), WIDE_ERROR + softplus::WIDE_ERROR)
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
            32 => Some(with_table::<S, f32, 32>(x)),
            8 => Some(with_table::<S, f32, 8>(x)),
            _ => None,
        };
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| {
                [match const { f32_table::<S>() } {
                    32 => finish::<S, f32, 32>(sum.expect("it has a table"), x),
                    8 => finish::<S, f32, 8>(sum.expect("it has a table"), x),
                    _ => wide(x).round(x.token()),
                }]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let sum =
            one_plus::<S, f64, 32>(Power::of_f64(most(x).min(x), softplus::margin::<f64>(0.0)));
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [finish::<S, f64, 32>(sum, x)],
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
        softplus::fixed(falling_power(self.0), self.0)
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, budgets, check_slack, check_tiers, in_each_table, in_triple_words};
    use crate::width::U;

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
            |x: T, N| { is_usual(x).then(|| with_table::<_, T, N>(x).ln::<N>().enclosure()) }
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
                .then(|| tail(Power::<_, T>::with_table::<N>(x, tail_margin::<T>())).enclosure())
        });
        // The omitted E/2.
        let budget = |x, _| budgets::exponential(x) + 2_f64.powi(-82);
        in_triple_words!(function, budget, |x| is_in_tail(x)
            .all()
            .then(|| tail(precise_power(x)).triple()));
    }
}

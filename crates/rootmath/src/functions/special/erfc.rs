//! The complementary error function.
//!
//! # Method
//!
//! With z = |x| and erfcx(z) = e^(z²)·erfc(z), which falls only slowly,
//!
//! ```text
//! erfc z = e^(−z²)·erfcx(z)        erfc(−z) = 2 − erfc z
//! ```
//!
//! z² is exact, so the exponential stays accurate far out in the tail. In `f64` its power of two is applied
//! after the rounding test, down into the subnormals. x is clamped where the result has rounded to 2
//! or to 0, so NaN is the only special case.
//!
//! | Tier | Computes | Relative error below |
//! |---|---|---|
//! | Fast: `f32` | In `f64` lanes, with one polynomial in (z − 2.25)/(z + 4) for erfcx | 2^−36 |
//! | Fast: `f64` | In double words, with one of 256 [polynomials](gaussian::pieces) of degree 9 for erfcx | 2^−61 |
//! | Middle | For `f32`, the `f64` function. For `f64`, more of both factors' terms in double words | 2^−72 |
//! | Last | The Maclaurin series for a small x, or a Taylor series for erfcx, in fixed point | 2^−340 at 384 bits |
//!
//! # Error budget
//!
//! [`gaussian::tail`] derives the first three bounds, and [`gaussian::fixed`] the last. In `f64`, z is raised to
//! at least 2^−100, which costs less than the margin in those bounds.

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{Approximate, Approximation, DoubleWord, Format, Rounded, Wide};
use crate::cores::exp::estimate::Estimate;
use crate::cores::gaussian;
use crate::cores::gaussian::pieces::Place;
use crate::cores::gaussian::tail::{Tail, WIDE_ERROR, clamped_magnitude, erfc_wide};
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::for_series;
use crate::width::{U, Width};

/// The complementary error function, 1 − erf(x), with full accuracy in the tail.
///
/// −∞ gives 2, ±0 gives 1, +∞ gives +0, and NaN gives NaN. Results underflow gradually.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::erfc(26.0_f64), 5.663192408856143e-296);
/// ```
#[inline]
#[must_use]
pub fn erfc<T: Real>(x: T) -> T {
    single(Erfc {}, [x])
}

#[derive(Clone, Copy)]
pub struct Erfc;

/// Past these the result rounds to 2 and to 0.
const LEAST: f64 = -6.0;
const MOST: f64 = 27.25;

#[cfg_attr(not(unoptimized), inline(always))]
fn mirror<S: Simd<f64>>(
    head: Tail<S>,
    tail: Estimate<S, f64>,
    x: Vector<S, f64>,
) -> Estimate<S, f64> {
    head.mirror(tail, x.lt(x.constant(0.0)), x.constant(2.0))
}

/// The `f32` function in `f64` lanes. Where x is clamped above, the value is too large but still rounds to zero.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    let tail = erfc_wide(x.constant(10.25).min(x.abs()).widen(), 1.0, 1.0);
    let sign = (x.sign_bit() | 1.0).widen();
    let value = tail.mul_add(sign, sign.constant(1.0) - sign);
    Wide::new(value, WIDE_ERROR)
}

/// Reduces the arguments of both factors of erfc |x|.
#[cfg_attr(not(unoptimized), inline(always))]
fn reduce<S: Simd<f64>>(x: Vector<S, f64>) -> Tail<S> {
    let z = clamped_magnitude(x.constant(LEAST).max(x), x.constant(MOST));
    Tail::new(Place::new(z), DoubleWord::product(z, -z))
}

impl Function<1> for Erfc {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let is_two = x.lt(x.constant(T::from_f64(LEAST)));
        let vanishes = x.gt(x.constant(T::from_f64(MOST)));
        let other = vanishes.select(x.constant(T::ZERO), x + x);
        [Rounded {
            value: is_two.select(x.constant(T::from_f64(2.0)), other),
            settled: is_two | vanishes | x.is_nan(),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [wide(x).round(x.token())]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let tail = reduce(x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| {
                let is_normal = x.lt(x.constant(26.5));
                [mirror(tail, tail.fast(false), x).round_scaled(tail.reduced.scale(), is_normal)]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let head = reduce(x);
        let scale = head.reduced.scale();
        [scale.round(mirror(head, head.middle(), x).triple())]
    }

    const SERIES: Option<Maclaurin> = Some(
        Maclaurin::new(Powers::Odd, &for_series::ERF)
            .alternating(true)
            .taken_from_one(),
    );

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        if x.abs() < U / 128.0 {
            return [1.0];
        }
        [Value(x).round(format)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x < 9.0 {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// erfc x.
struct Value(f64);

impl Approximate for Value {
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        gaussian::fixed::erfc(self.0, false)
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::estimates::in_both_tiers;
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, check_slack, check_tiers};

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Erfc;
        in_wide_lanes!(function, 2_f64.powf(-36.7), |x| wide(x));
        check_tiers(function, Erfc);
        // The pieces' error, and in the fast tier nine roundings of the exponential's table. Mirrored,
        // there are two roundings of the low part.
        let tail = [2_f64.powf(-72.8), 2_f64.powf(-72.95)];
        for (range, budgets) in [(0.0..MOST, tail), (LEAST..0.0, [2.0 * U * U; 2])] {
            let is_within = |x| range.contains(&x);
            in_both_tiers!(function, is_within, budgets, |x| {
                let head = reduce(x);
                (
                    mirror(head, head.fast(false), x),
                    mirror(head, head.middle(), x),
                )
            });
        }
        let definition = |x: Long| -x.erf() + 1.0;
        check_slack(function, Erfc, definition, |x| {
            (x > LEAST && x.abs() > 1e-18).then_some(Value(x))
        });
    }
}

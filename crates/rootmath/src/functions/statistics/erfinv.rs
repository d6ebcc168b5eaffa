//! The inverse of the error function.
//!
//! # Method
//!
//! With q = 1 − |x| as an exact double word, the result is the [`quantile`] Z(q) over √2, with the sign
//! of x. Below 2^−100 it is the [`linear`] term x·√π/2, within a relative x²/3.
//!
//! | Tier | Computes | Relative error below |
//! |---|---|---|
//! | Fast: `f32` | Six terms of a polynomial in q or in ln q, in `f64` lanes | 2^−37 |
//! | Fast: `f64` | All ten terms, the first two in double words | 2^−61 |
//! | Middle | For `f32`, the `f64` function. For `f64`, the first four terms in double words | 2^−71 |
//! | Last | Compares \|x\| with erf of a midpoint, or q with its erfc, in fixed point | 2^−340 at 384 bits |
//!
//! # Error budget
//!
//! [`quantile`] derives the first three bounds, and [`inversion`] the last. The product with 1/√2 adds less than
//! 12u², which the pieces' margin covers.

use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use cpumath_simd::vector::{Isa, Mask, Scalar, Simd, Vector};

use crate::arith::{DoubleWord, Format, Rounded, Wide, is_within, normalize};
use crate::cores::exp::estimate::Estimate;
use crate::cores::gaussian::inversion::{self, Forward};
use crate::cores::gaussian::linear::{RAISED_BY, linear};
use crate::cores::gaussian::quantile::{self, Quantile};
use crate::cores::gaussian::tail::{TINY, clamped_magnitude, is_ordinary};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::for_gaussian::ROOT_HALF;
use crate::tables::for_quantile::HALF_ROOT_PI;
use crate::width::{U, Width};

/// The inverse of the error function: the y with erf(y) = x.
///
/// ±0 gives itself, and ±1 gives ±∞. NaN, and any x outside [−1, 1], gives NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::erfinv(0.5_f64), 0.4769362762044699);
/// ```
#[inline]
#[must_use]
pub fn erfinv<T: Real>(x: T) -> T {
    single(Erfinv {}, [x])
}

#[derive(Clone, Copy)]
pub struct Erfinv;

#[cfg_attr(not(unoptimized), inline(always))]
fn is_inside<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
    x.abs().lt(x.constant(T::ONE))
}

/// 1 − a exactly, for a from 0 to 1.
#[cfg_attr(not(unoptimized), inline(always))]
fn complement<S: Simd<f64>>(a: Vector<S, f64>) -> DoubleWord<S, f64> {
    let high = a.constant(1.0) - a;
    let low = a.constant(1.0) - high - a;
    DoubleWord { high, low }
}

/// The magnitude of the `f32` function, in `f64` lanes.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    quantile::wide(complement(x.abs().widen()), FRAC_1_SQRT_2)
}

/// Whether |x| is in the least normal binade. A result there can round up to the least normal `f32`,
/// which flush-to-zero would lose.
#[cfg_attr(not(unoptimized), inline(always))]
fn is_next_to_subnormals<S: Isa>(x: Vector<S, f32>) -> Mask<S, f32> {
    is_within(x.abs(), (-126, -125))
}

/// The results for such an x. A subnormal one is rounded as its sum with the least normal number.
#[cfg_attr(not(unoptimized), inline(always))]
fn next_to_subnormals<S: Isa>(x: Vector<S, f32>) -> Rounded<S, f32> {
    let (magnitude, least) = (x.abs(), x.constant(f32::MIN_POSITIVE));
    let is_subnormal = magnitude.lt(x.constant(FRAC_2_SQRT_PI as f32 * f32::MIN_POSITIVE));
    let offset = is_subnormal.select(least, x.constant(0.0));
    let sum = magnitude.widen() * HALF_ROOT_PI[0] + offset.widen();
    let Rounded { value, settled } = Wide::new(sum, 4.0 * U).round(x.token());
    Rounded {
        value: value.int_sub(offset) | x.sign_bit(),
        settled: settled & is_next_to_subnormals(x),
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn reduce<S: Simd<f64>>(x: Vector<S, f64>) -> Quantile<S> {
    Quantile::new(complement(clamped_magnitude(x, x.constant(1.0))))
}

/// Z/√2.
#[cfg_attr(not(unoptimized), inline(always))]
fn scaled<S: Simd<f64>>(z: Estimate<S, f64>) -> Estimate<S, f64> {
    let normalised = DoubleWord::fast_sum(z.value.high, z.value.low);
    Estimate {
        value: normalised.times(DoubleWord::constant(z.error, ROOT_HALF)),
        error: z.error * 0.7072,
    }
}

impl Function<1> for Erfinv {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let (is_zero, is_pole) = (x.eq(x.constant(T::ZERO)), x.abs().eq(x.constant(T::ONE)));
        let outside = is_pole.select(x.sign_bit() | T::INFINITY, x.constant(T::NAN));
        [Rounded {
            value: is_zero.select(x, outside),
            settled: is_zero | !is_inside(x),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        let is_usual = is_inside(x) & !is_next_to_subnormals(x);
        [wide(x).round(x.token()).or_sign_of(x).only(is_usual)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let quantile = reduce(x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| {
                let magnitude = scaled(quantile.fast()).round();
                [magnitude.or_sign_of(x).only(is_within(x.abs(), (-100, 0)))]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f32<S: Isa>(
        self,
        [fast]: Outputs<S, f32>,
        [x]: Inputs<S, f32, 1>,
    ) -> Outputs<S, f32> {
        [fast.or(next_to_subnormals(x)).or(self.special([x])[0])]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(
        self,
        [fast]: Outputs<S, f64>,
        [x]: Inputs<S, f64, 1>,
    ) -> Outputs<S, f64> {
        let ((tiny, scale), is_tiny) = (linear(x, HALF_ROOT_PI), x.abs().lt(x.constant(TINY)));
        let magnitude = scale.apply_gradually(tiny.round());
        [fast
            .or(magnitude.or_sign_of(x).only(is_tiny))
            .or(self.special([x])[0])]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let usual = scaled(reduce(x).middle()).triple().round();
        let (tiny, scale) = linear(x, HALF_ROOT_PI);
        [usual
            .only(is_ordinary(x))
            .or(scale.round(tiny.triple()).only(!is_ordinary(x)))
            .or_sign_of(x)]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        let (a, lane) = (x.abs(), Vector::splat(Scalar, x));
        let estimate = if a < TINY {
            (linear(lane, HALF_ROOT_PI).0, -(RAISED_BY as i32))
        } else {
            (scaled(reduce(lane).fast()), 0)
        };
        let (forward, target) = if a < 0.5 {
            (Forward::Erf, a)
        } else {
            (Forward::Erfc, 1.0 - a)
        };
        [inversion::round(format, forward, normalize(target), estimate).copysign(x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        let lane = Vector::splat(s, x);
        if is_within(lane.abs(), (-125, 0)).all() {
            Some([wide(lane).round_single()?.copysign(x)])
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::cores::gaussian::quantile::DEEP;
    use crate::testing::estimates::in_both_tiers;
    use crate::testing::{check_tiers, in_wide_lanes};

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Erfinv;
        let budget = crate::testing::Budget::ByLanes([2_f64.powf(-37.4), 2_f64.powf(-39.3)]);
        in_wide_lanes!(function, budget, |x| {
            let value = wide(x).value | x.widen().sign_bit();
            Wide { value, ..wide(x) }
        });
        check_tiers(function, Erfinv);
        for range in [TINY..1.0 - DEEP, 1.0 - DEEP..1.0] {
            let is_within = |x: f64| range.contains(&x.abs());
            in_both_tiers!(function, is_within, [2_f64.powf(-71.45); 2], |x| (
                scaled(reduce(x).fast()),
                scaled(reduce(x).middle())
            ));
        }
    }

    #[test]
    fn the_product_for_a_tiny_argument_keeps_its_bound() {
        let is_tiny = |x: f64| x.abs() < TINY;
        in_both_tiers!(Function::Erfinv, is_tiny, [6.0 * U * U; 2], |x| (
            linear(x, HALF_ROOT_PI).0,
            linear(x, HALF_ROOT_PI).0
        ));
    }
}

//! The standard normal distribution function Φ.
//!
//! # Method
//!
//! With z = |x|/√2 and erfcx(z) = e^(z²)·erfc(z), which falls only slowly,
//!
//! ```text
//! Φ(−|x|) = e^(−x²/2)·erfcx(z)/2        Φ(|x|) = 1 − Φ(−|x|)
//! ```
//!
//! x²/2 is exact, so the exponential stays accurate far out in the tail. x is clamped where the result
//! has rounded to 0 or to 1, so NaN is the only special case.
//!
//! | Tier | Computes | Relative error below |
//! |---|---|---|
//! | Fast: `f32` | In `f64` lanes, with one polynomial in (z − 2.25)/(z + 4) for erfcx | 2^−36 |
//! | Fast: `f64` | In double words, with one of 256 [polynomials](gaussian::pieces) of degree 9 for erfcx | 2^−61 |
//! | Middle | For `f32`, the `f64` function. For `f64`, more of both factors' terms in double words | 2^−72 |
//! | Last | erfc(−x/√2)/2 in fixed point, with a Taylor series for erfcx | 2^−340 at 384 bits |
//!
//! # Error budget
//!
//! [`gaussian::tail`] derives the first three bounds, and [`gaussian::fixed`] the last. Their margins cover the
//! error in z, and in `f64` raising |x| to at least 2^−100. Halving is exact.

use core::f64::consts::FRAC_1_SQRT_2;

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{Approximate, Approximation, DoubleWord, Format, Rounded, Wide};
use crate::cores::exp::estimate::Estimate;
use crate::cores::gaussian;
use crate::cores::gaussian::normal::{LEAST, MOST, reduce};
use crate::cores::gaussian::tail::{Tail, WIDE_ERROR, erfc_wide};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::width::{U, Width};

/// The standard normal distribution function Φ(x), with full accuracy in the left tail. For the right
/// tail, 1 − Φ(x), take Φ(−x).
///
/// −∞ gives +0, ±0 gives ½, +∞ gives 1, and NaN gives NaN. Results underflow gradually.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::normcdf(-5.0_f64), 2.866515718791939e-7);
/// ```
#[inline]
#[must_use]
pub fn normcdf<T: Real>(x: T) -> T {
    single(Normcdf {}, [x])
}

#[derive(Clone, Copy)]
pub struct Normcdf;

/// The result over 2^k, from erfc(|x|/√2) over 2^k.
#[cfg_attr(not(unoptimized), inline(always))]
fn mirror<S: Simd<f64>>(
    head: Tail<S>,
    erfc: Estimate<S, f64>,
    x: Vector<S, f64>,
) -> Estimate<S, f64> {
    let (high, low) = (erfc.value.high * 0.5, erfc.value.low * 0.5);
    let tail = Estimate {
        value: DoubleWord { high, low },
        error: erfc.error * 0.5,
    };
    head.mirror(tail, x.gt(x.constant(0.0)), x.constant(1.0))
}

/// The `f32` function in `f64` lanes. Where x is clamped below, the value is too large but still rounds to zero.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    let erfc = erfc_wide(x.constant(14.5).min(x.abs()).widen(), FRAC_1_SQRT_2, 0.5);
    let half = (x.sign_bit() | 0.5).widen();
    Wide::new(erfc.neg_mul_add(half, half + 0.5), WIDE_ERROR)
}

impl Function<1> for Normcdf {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let vanishes = x.lt(x.constant(T::from_f64(LEAST)));
        let is_one = x.gt(x.constant(T::from_f64(MOST)));
        let other = vanishes.select(x.constant(T::ZERO), x + x);
        [Rounded {
            value: is_one.select(x.constant(T::ONE), other),
            settled: is_one | vanishes | x.is_nan(),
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
                let is_normal = x.gt(x.constant(-37.5));
                [mirror(tail, tail.fast(true), x).round_scaled(tail.reduced.scale(), is_normal)]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let head = reduce(x);
        let scale = head.reduced.scale();
        [scale.round(mirror(head, head.middle(), x).triple())]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        if x.abs() < U / 128.0 {
            return [0.5];
        }
        [Value(x).round(format)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x > -12.9 {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// Φ(x).
struct Value(f64);

impl Approximate for Value {
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let erfc = gaussian::fixed::erfc(-self.0, true);
        let exponent = erfc.exponent - 1;
        Approximation { exponent, ..erfc }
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
        let function = Function::Normcdf;
        in_wide_lanes!(function, 2_f64.powf(-36.7), |x| wide(x));
        check_tiers(function, Normcdf);
        let tail = [2_f64.powf(-72.8), 2_f64.powf(-72.95)];
        for (range, budgets) in [(LEAST..0.0, tail), (0.0..MOST, [2.0 * U * U; 2])] {
            let is_within = |x| range.contains(&x);
            in_both_tiers!(function, is_within, budgets, |x| {
                let head = reduce(x);
                (
                    mirror(head, head.fast(true), x),
                    mirror(head, head.middle(), x),
                )
            });
        }
        let definition = |x: Long| ((x / Long::from(2.0).sqrt()).erf() + 1.0) / 2.0;
        check_slack(function, Normcdf, definition, |x| {
            (x <= MOST && x.abs() > 1e-18).then_some(Value(x))
        });
    }
}

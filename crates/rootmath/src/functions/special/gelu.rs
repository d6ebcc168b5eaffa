//! The Gaussian error linear unit, x·Φ(x).
//!
//! # Method
//!
//! With z = |x|/√2 and erfcx(z) = e^(z²)·erfc(z), which falls only slowly, let
//!
//! ```text
//! G = |x|/2 · erfc z = |x|/2 · e^(−x²/2)·erfcx(z)
//! ```
//!
//! The result is −G for a negative x, and x − G for a positive one. x²/2 is exact, so the exponential stays
//! accurate far out in the tail. x is clamped where the result has rounded to −0 or to x. ±0 and NaN give
//! themselves.
//!
//! Next to 0 the result is x/2 + x²/√(2π), and [`gated`] has the rule for a tiny x.
//!
//! | Tier | Computes | Relative error below |
//! |---|---|---|
//! | Fast: `f32` | In `f64` lanes, with one polynomial in (z − 2.25)/(z + 4) for erfcx | 2^−36 |
//! | Fast: `f64` | In double words, with one of 256 [polynomials](gaussian::pieces) of degree 9 for erfcx | 2^−61 |
//! | Middle | For `f32`, the `f64` function. For `f64`, more of both factors' terms in double words | 2^−72 |
//! | Last | x/2·erfc(−x/√2) in fixed point, with a Taylor series for erfcx | 2^−340 at 384 bits |
//!
//! # Error budget
//!
//! [`gaussian::tail`] derives the first three bounds, and [`gaussian::fixed`] the last. Their margins cover the
//! errors in z and in the product with |x|/2.

use core::f64::consts::FRAC_1_SQRT_2;

use cpumath_simd::vector::{Isa, Simd, Vector};

use super::gated::{self, halved, is_clear_of_subnormals};
use crate::arith::{Approximate, Approximation, Format, Rounded, Wide};
use crate::cores::exp::estimate::Estimate;
use crate::cores::gaussian;
use crate::cores::gaussian::normal::{LEAST, MOST, clamped, reduce};
use crate::cores::gaussian::tail::{TINY, Tail, WIDE_ERROR, erfc_wide, is_ordinary};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::width::Width;

/// The Gaussian error linear unit x·Φ(x), where Φ is the standard normal distribution function. This is
/// the exact form, not the approximation by `tanh`.
///
/// −∞ gives −0. ±0, +∞ and NaN give themselves. Results underflow gradually.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::gelu(-10.0_f64), -7.619853024160526e-23);
/// ```
#[inline]
#[must_use]
pub fn gelu<T: Real>(x: T) -> T {
    single(Gelu {}, [x])
}

#[derive(Clone, Copy)]
pub struct Gelu;

/// The magnitude of the result over 2^k, from erfc(|x|/√2) over 2^k.
#[cfg_attr(not(unoptimized), inline(always))]
fn weigh<S: Simd<f64>>(
    head: Tail<S>,
    erfc: Estimate<S, f64>,
    x: Vector<S, f64>,
) -> Estimate<S, f64> {
    let half = clamped(x) * 0.5;
    let tail = Estimate {
        value: erfc.value.times_float(half),
        error: erfc.error * half,
    };
    head.mirror(tail, x.gt(x.constant(0.0)), clamped(x))
}

/// The `f32` function in `f64` lanes. Where x is clamped below, the value is too large but still rounds to zero.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    let magnitude = x.constant(14.5).min(x.abs()).widen();
    let erfc = erfc_wide(magnitude, FRAC_1_SQRT_2, 0.5);
    // This order of operands keeps the sign of a zero.
    let value = erfc.mul_add(magnitude * -0.5, x.constant(0.0).max(x).widen());
    Wide::new(value, WIDE_ERROR)
}

impl Function<1> for Gelu {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        [gated::ends(x, LEAST, x.constant(T::from_f64(MOST)))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [wide(x).round(x.token()).only(is_clear_of_subnormals(x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let tail = reduce(x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| {
                let is_normal = x.gt(x.constant(-37.5));
                let magnitude =
                    weigh(tail, tail.fast(true), x).round_scaled(tail.reduced.scale(), is_normal);
                let value = x.gt(x.constant(MOST)).select(x, magnitude.value);
                [Rounded { value, ..magnitude }
                    .or_sign_of(x)
                    .only(is_ordinary(x))]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f32<S: Isa>(
        self,
        [fast]: Outputs<S, f32>,
        [x]: Inputs<S, f32, 1>,
    ) -> Outputs<S, f32> {
        [fast.or(halved(x)).or(self.special([x])[0])]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(
        self,
        [fast]: Outputs<S, f64>,
        [x]: Inputs<S, f64, 1>,
    ) -> Outputs<S, f64> {
        [fast.or(halved(x)).or(self.special([x])[0])]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let head = reduce(x);
        let scale = head.reduced.scale();
        let magnitude = scale.round(weigh(head, head.middle(), x).triple());
        [magnitude.or_sign_of(x).only(is_ordinary(x))]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        [gated::last(format, x, Magnitude(x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x > -13.0 && x.abs() > TINY as f32 {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }

    const HAS_TIE_RULE: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn tie_excess<S: Isa>(self, _: Vector<S, f32>, [x]: Inputs<S, f32, 1>) -> Rounded<S, f32> {
        gated::tie_excess(x)
    }
}

/// |gelu x|.
struct Magnitude(f64);

impl Approximate for Magnitude {
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        gated::times(gaussian::fixed::erfc(-self.0, true), self.0 / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::estimates::in_both_tiers;
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, check_slack, check_tiers};
    use crate::width::U;

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Gelu;
        in_wide_lanes!(function, 2_f64.powf(-36.7), |x| is_clear_of_subnormals(x)
            .all()
            .then(|| wide(x)));
        check_tiers(function, Gelu);
        let tail = [2_f64.powf(-72.8), 2_f64.powf(-72.95)];
        for (range, budgets) in [(LEAST..-TINY, tail), (TINY..MOST, [2.0 * U * U; 2])] {
            let is_within = |x| range.contains(&x);
            in_both_tiers!(function, is_within, budgets, |x| {
                let head = reduce(x);
                (
                    weigh(head, head.fast(true), x),
                    weigh(head, head.middle(), x),
                )
            });
        }
        let definition = |x: Long| ((x.clone() / Long::from(2.0).sqrt()).erf() + 1.0) * x / 2.0;
        check_slack(function, Gelu, definition, |x| {
            (x <= MOST && x.abs() > 1e-18).then_some(Magnitude(x))
        });
    }
}

//! The error function.
//!
//! # Method
//!
//! |x| is clamped at 5.95, or 3.93 in `f32`, where the result has rounded to 1. ±0 and NaN give themselves.
//!
//! For `f64`, the leading bits of |x| + 2 choose one of 128 [polynomials](gaussian::pieces) of degree 9 in
//! the exact distance from a centre, and the sign of x is added at the end. Below 2^−100 the result is the
//! [`linear`] term 2x/√π, within a relative x²/3.
//!
//! For `f32` it is x times one polynomial in x² − 7.75, which needs no table. One lane reads a table cheaply,
//! so it takes the first six terms of the `f64` polynomial instead.
//!
//! | Tier | Computes | Relative error below |
//! |---|---|---|
//! | Fast: `f32` | In `f64` lanes | 2^−36 |
//! | Fast: `f64` | The first two terms in double words, and the rest in `f64` | 2^−61, from [`gaussian::pieces`] |
//! | Middle | For `f32`, the `f64` function. For `f64`, the first four terms in double words | 2^−69, from the same |
//! | Last | The Maclaurin series below 1/8, and 1 − erfc \|x\| from there on, in fixed point | 2^−340 at 384 bits, from [`gaussian::fixed`] |
//!
//! # Error budget
//!
//! In `f64` lanes x² is exact, the bound that is stored with the
//! polynomial covers its evaluation, and the product with x adds u.

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{Approximate, Approximation, Format, Rounded, Wide, normalize};
use crate::cores::gaussian;
use crate::cores::gaussian::linear::linear;
use crate::cores::gaussian::pieces::Place;
use crate::cores::gaussian::tail::{TINY, clamped_magnitude, even_and_odd, is_ordinary};
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::for_gaussian::{ERF, ERF_WIDE, TWO_OVER_ROOT_PI};
use crate::tables::for_series;
use crate::width::{U, Width};

/// The error function: 2/√π times the integral of e^(−t²) from 0 to x.
///
/// ±0 and NaN give themselves, and ±∞ gives ±1.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::erf(1.0_f64), 0.8427007929497149);
/// ```
#[inline]
#[must_use]
pub fn erf<T: Real>(x: T) -> T {
    single(Erf {}, [x])
}

#[derive(Clone, Copy)]
pub struct Erf;

/// From here on the result rounds to 1.
const MOST: f64 = 5.95;
const MOST_F32: f32 = 3.93;

/// The `f32` function in `f64` lanes, for |x| up to [`MOST_F32`].
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    let most = x.constant(MOST_F32);
    const { assert!(ERF.short_error < ERF_WIDE.error) };
    let value = if Vector::<S, f32>::LANES == 1 {
        let x = x.widen();
        Place::new(x.constant(MOST_F32.into()).min(x.abs())).first_terms(&ERF) | x.sign_bit()
    } else {
        let z = (-most).max(most.min(x)).widen();
        z * even_and_odd(ERF_WIDE.coefficients, z.mul_sub(z, z.constant(7.75)))
    };
    Wide::new(value, ERF_WIDE.error + 2.0 * U)
}

/// The piece that |x| is in.
#[cfg_attr(not(unoptimized), inline(always))]
fn reduce<S: Simd<f64>>(x: Vector<S, f64>) -> Place<S> {
    Place::new(clamped_magnitude(x, x.constant(MOST)))
}

impl Function<1> for Erf {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let is_large = x.abs().gt(x.constant(T::from_f64(MOST)));
        [Rounded {
            value: is_large.select(x.sign_bit() | T::ONE, x + x),
            settled: is_large | x.is_nan() | x.eq(x.constant(T::ZERO)),
        }]
    }

    /// Where x was clamped, the value still rounds as the result does.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [wide(x).round(x.token())]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let place = reduce(x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| {
                [place
                    .fast(&ERF, false)
                    .round()
                    .only(is_ordinary(x))
                    .or_sign_of(x)]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(
        self,
        [fast]: Outputs<S, f64>,
        [x]: Inputs<S, f64, 1>,
    ) -> Outputs<S, f64> {
        let ((tiny, scale), is_tiny) = (linear(x, TWO_OVER_ROOT_PI), x.abs().lt(x.constant(TINY)));
        let magnitude = scale.apply_gradually(tiny.round());
        [fast
            .or(magnitude.or_sign_of(x).only(is_tiny))
            .or(self.special([x])[0])]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let usual = reduce(x).middle(&ERF).triple().round();
        let (tiny, scale) = linear(x, TWO_OVER_ROOT_PI);
        [usual
            .only(is_ordinary(x))
            .or(scale.round(tiny.triple()).only(!is_ordinary(x)))
            .or_sign_of(x)]
    }

    const SERIES: Option<Maclaurin> =
        Some(Maclaurin::new(Powers::Odd, &for_series::ERF).alternating(true));

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        [Magnitude(x.abs()).round(format).copysign(x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x.abs() >= f32::MIN_POSITIVE {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// erf x, for x > 0.
struct Magnitude(f64);

impl Approximate for Magnitude {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        gaussian::fixed::erf(normalize(self.0))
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
        let function = Function::Erf;
        in_wide_lanes!(function, 2_f64.powf(-36.5), |x| x
            .abs()
            .le(x.constant(MOST_F32))
            .all()
            .then(|| wide(x)));
        check_tiers(function, Erf);
        let is_usual = |x: f64| (TINY..=MOST).contains(&x.abs());
        in_both_tiers!(function, is_usual, [2_f64.powf(-69.8); 2], |x| (
            reduce(x).fast(&ERF, false),
            reduce(x).middle(&ERF)
        ));
        check_slack(function, Erf, Long::erf, |x| {
            (x.abs() <= MOST).then_some(Magnitude(x.abs()))
        });
    }

    #[test]
    fn the_product_for_a_tiny_argument_keeps_its_bound() {
        let is_tiny = |x: f64| x.abs() < TINY;
        in_both_tiers!(Function::Erf, is_tiny, [6.0 * U * U; 2], |x| (
            linear(x, TWO_OVER_ROOT_PI).0,
            linear(x, TWO_OVER_ROOT_PI).0
        ));
    }
}

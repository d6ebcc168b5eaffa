//! The inverse of the standard normal distribution function.
//!
//! # Method
//!
//! The mass of the two tails, q = 2·min(p, 1 − p), is exact. The result is the [`quantile`] Z(q), with the
//! sign of p − ½.
//!
//! | Tier | Computes | Relative error below |
//! |---|---|---|
//! | Fast: `f32` | Six terms of a polynomial in q or in ln q, in `f64` lanes | 2^−37 |
//! | Fast: `f64` | All ten terms, the first two in double words | 2^−61 |
//! | Middle | For `f32`, the `f64` function. For `f64`, the first four terms in double words | 2^−71 |
//! | Last | Compares q with the tails beyond a midpoint, in fixed point | 2^−310 at 384 bits |
//!
//! # Error budget
//!
//! [`quantile`] derives the first three bounds, and [`inversion`] the last. Z is 0 or above 2^−53.

use cpumath_simd::vector::{Isa, Scalar, Simd, Vector};

use crate::arith::{DoubleWord, Format, Rounded, Wide, normalize};
use crate::cores::gaussian::inversion::{self, Forward};
use crate::cores::gaussian::quantile::{self, Quantile};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::width::Width;

/// The inverse of `normcdf`: the standard normal quantile of the probability x, also called
/// its probit.
///
/// ±0 gives −∞, ½ gives +0, and 1 gives +∞. NaN, and any x outside [0, 1], gives NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−310 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::normcdfinv(0.975_f64), 1.9599639845400538);
/// ```
#[inline]
#[must_use]
pub fn normcdfinv<T: Real>(x: T) -> T {
    single(Normcdfinv {}, [x])
}

#[derive(Clone, Copy)]
pub struct Normcdfinv;

/// q/2, which is positive only inside the domain.
#[cfg_attr(not(unoptimized), inline(always))]
fn one_tail<S: Simd<T>, T: Width>(p: Vector<S, T>) -> Vector<S, T> {
    p.min(p.constant(T::ONE) - p)
}

/// The results, from their magnitudes.
#[cfg_attr(not(unoptimized), inline(always))]
fn signed<S: Simd<T>, T: Width>(magnitude: Rounded<S, T>, p: Vector<S, T>) -> Outputs<S, T> {
    let is_inside = one_tail(p).gt(p.constant(T::ZERO));
    [magnitude.or_sign_of(p - T::from_f64(0.5)).only(is_inside)]
}

/// The magnitude of the `f32` function, in `f64` lanes.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(p: Vector<S, f32>) -> Wide<S::Wide> {
    quantile::wide(DoubleWord::of_float(one_tail(p).widen() * 2.0), 1.0)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn reduce<S: Simd<f64>>(p: Vector<S, f64>) -> Quantile<S> {
    Quantile::new(DoubleWord::of_float(one_tail(p) * 2.0))
}

impl Function<1> for Normcdfinv {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [p]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let (zero, side) = (p.constant(T::ZERO), p - T::from_f64(0.5));
        let is_pole = one_tail(p).eq(zero);
        let outside = is_pole.select(side.sign_bit() | T::INFINITY, p.constant(T::NAN));
        [Rounded {
            value: side.eq(zero).select(zero, outside),
            settled: side.eq(zero) | !one_tail(p).gt(zero),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [p]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        signed(wide(p).round_normal(p.token()), p)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [p]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let quantile = reduce(p);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[p]| signed(quantile.fast().round(), p),
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [p]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        signed(reduce(p).middle().triple().round(), p)
    }

    fn last(self, format: Format, [p]: [f64; 1]) -> [f64; 1] {
        let lane = Vector::splat(Scalar, p);
        let (mantissa, scale) = normalize(one_tail(lane).lane(0));
        let (q, estimate) = ((mantissa, scale + 1), reduce(lane).fast());
        [inversion::round(format, Forward::Tails, q, (estimate, 0)).copysign(p - 0.5)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [p]: [f32; 1]) -> Option<[f32; 1]> {
        if p > 0.0 && p < 1.0 {
            Some([wide(Vector::splat(s, p)).round_single()?.copysign(p - 0.5)])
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
        let function = Function::Normcdfinv;
        let budget = crate::testing::Budget::ByLanes([2_f64.powf(-37.4), 2_f64.powf(-39.3)]);
        in_wide_lanes!(function, budget, |p| {
            let value = wide(p).value | (p - 0.5).widen().sign_bit();
            Wide { value, ..wide(p) }
        });
        check_tiers(function, Normcdfinv);
        for is_deep in [false, true] {
            let is_of_kind = |p: f64| (2.0 * p.min(1.0 - p) < DEEP) == is_deep;
            in_both_tiers!(function, is_of_kind, [2_f64.powf(-71.45); 2], |p| (
                reduce(p).fast(),
                reduce(p).middle()
            ));
        }
    }
}

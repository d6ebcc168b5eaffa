//! The tail of the normal distribution, as erfc(z) = e^(−z²)·erfcx(z) for z ≥ 0.
//!
//! # Method
//!
//! z² is exact, as a double word or as the `f64` square of an `f32`, so the exponential loses nothing far out
//! in the tail. The scaled function erfcx falls slowly, from 1 to about 1/(z·√π). For `f64` it is a piecewise
//! polynomial. For `f32` it is one polynomial in (z − 2.25)/(z + 4), which needs no table. With one lane, the
//! first terms of the piecewise polynomial are faster.
//!
//! # Error budget
//!
//! A relative change in z changes erfcx by no more than that, so an inexact z costs only its own error.
//!
//! **Double words.** The errors of the two factors add up. The low part of z² is below 2^−17 of the
//! exponential's [λ](Reduced::low_bound), which a margin of one percent covers. The products and sums after
//! that lose less than 32u² of the tail, which the margin of the pieces covers, and 4u² of the result.
//!
//! **`f64` lanes.** The exponent z²·log2 e is at most 152 and within 2u. z is within 2u too. Three products,
//! and the subtraction for the other sign of x, add 4u.

use core::f64::consts::{LN_2, LOG2_E};

use cpumath_simd::vector::{Mask, Simd, Vector};

use super::pieces::Place;
use crate::arith::{DoubleWord, every_other_term};
use crate::cores::exp;
use crate::cores::exp::double_word::Reduced;
use crate::cores::exp::estimate::{Estimate, Margin, Power};
use crate::tables::for_gaussian::{ERFCX, ERFCX_WIDE};
use crate::tables::steps::Base;
use crate::width::U;

/// 2^−100. Smaller arguments are raised to this, so that no power of one underflows.
pub const TINY: f64 = 1.0 / (1_u128 << 100) as f64;

/// The relative error of [`erfc_wide`], with its callers' last operations.
pub const WIDE_ERROR: f64 = ERFCX_WIDE.error + exp::wide::ERROR + (152.0 * LN_2 * 2.0 + 7.0) * U;

/// |x|, clamped between [`TINY`] and `most`. A NaN survives this order of operands.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn clamped_magnitude<S: Simd<f64>>(x: Vector<S, f64>, most: Vector<S, f64>) -> Vector<S, f64> {
    x.constant(TINY).max(most.min(x.abs()))
}

/// Whether x is neither tiny nor NaN.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_ordinary<S: Simd<f64>>(x: Vector<S, f64>) -> Mask<S, f64> {
    x.abs().ge(x.constant(TINY))
}

/// A long polynomial, as two chains of Horner's scheme. Estrin's would run out of registers.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn even_and_odd<S: Simd<f64>>(c: &[f64], x: Vector<S, f64>) -> Vector<S, f64> {
    every_other_term(&c[1..], x * x).mul_add(x, every_other_term(c, x * x))
}

/// erfc(z) for z = `magnitude`·`factor` from 0 to 10.26. `factor_squared` is a power of two.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn erfc_wide<S: Simd<f64>>(
    magnitude: Vector<S, f64>,
    factor: f64,
    factor_squared: f64,
) -> Vector<S, f64> {
    let z = magnitude * factor;
    const { assert!(ERFCX.short_error < ERFCX_WIDE.error) };
    let erfcx = if S::LANES == 1 {
        Place::new(z).first_terms(&ERFCX)
    } else {
        even_and_odd(ERFCX_WIDE.coefficients, (z - 2.25) / (z + 4.0))
    };
    exp::wide::exp2(magnitude * magnitude * (-LOG2_E * factor_squared)) * erfcx
}

/// The reduced arguments of both factors, for z up to 27.3.
#[derive(Clone, Copy)]
pub struct Tail<S: Simd<f64>> {
    place: Place<S>,
    pub reduced: Reduced<S, f64, 32>,
}

impl<S: Simd<f64>> Tail<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(place: Place<S>, minus_square: DoubleWord<S, f64>) -> Self {
        let reduced = Reduced::new(Base::E, minus_square);
        Self { place, reduced }
    }

    /// erfc(z)/2^k in the fast tier. It reads the low part of z only if it `has_low`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn fast(self, has_low: bool) -> Estimate<S, f64> {
        let (factor, floor) = (1.01, 0.0);
        let mut power = Power::fast(self.reduced, Margin { factor, floor });
        power.value = DoubleWord::fast_sum(power.value.high, power.value.low);
        let erfcx = self.place.fast(&ERFCX, has_low);
        let value = DoubleWord::fast_sum(erfcx.value.high, erfcx.value.low);
        product(Estimate { value, ..erfcx }, power)
    }

    /// erfc(z)/2^k in the middle tier.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn middle(self) -> Estimate<S, f64> {
        product(self.place.middle(&ERFCX), Power::middle(self.reduced, 0.0))
    }

    /// (`whole` − 2^k·`tail`)/2^k in the lanes that are `mirrored`, and the tail in the others. The
    /// whole is at least twice what is subtracted from it, and k > −100 there.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn mirror(
        self,
        tail: Estimate<S, f64>,
        mirrored: Mask<S, f64>,
        whole: Vector<S, f64>,
    ) -> Estimate<S, f64> {
        let zero = whole.constant(0.0);
        let whole = whole * mirrored.select(self.reduced.scale().reciprocal(), zero);
        let sign = mirrored.select(-zero, zero);
        let (high, low) = (tail.value.high ^ sign, tail.value.low ^ sign);
        Estimate {
            value: DoubleWord::of_float(whole).plus_smaller(DoubleWord { high, low }),
            error: whole.mul_add(whole.constant(4.0 * U * U), tail.error),
        }
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn product<S: Simd<f64>>(erfcx: Estimate<S, f64>, power: Power<S, f64>) -> Estimate<S, f64> {
    let value = erfcx.value.times(power.value);
    let error = value
        .high
        .mul_add(power.error, erfcx.error * power.value.high);
    Estimate { value, error }
}

//! A quick exponential that fuses a multiply-add only where the product is exact, and so has the same
//! bits everywhere.
//!
//! # Method
//!
//! Cody and Waite's reduction gives t = k·ln 2 + r with |r| < 0.347, and e^r is 1 + r·Q(r).
//!
//! # Error budget
//!
//! Relative to a result of at least 0.707: r has 0.4u, Q's fit at most 6u, its evaluation and the
//! product 1.6u, and the last sum 1u. That makes 9u.

use core::f64::consts::{LN_2, LOG2_E};

use cpumath_simd::vector::{Simd, Vector};

use crate::tables::for_wide::{LOGIT_F32, LOGIT_F64};
use crate::tables::steps::Base;
use crate::width::Width;

/// The terms are scaled by 2 to this power, so that none that matters is subnormal.
pub const HEADROOM: i32 = 64;

/// e^t·2^[`HEADROOM`] for t ≤ 0, exact at 0. Below the normal range it is +0 or a subnormal.
#[inline(always)]
pub fn scaled_exp<S: Simd<T>, T: Width>(t: Vector<S, T>) -> Vector<S, T> {
    // ln 2 in two parts. The first has so few bits that its product with k is exact.
    let spare = f64::MANTISSA_DIGITS - T::DIGITS + (T::BIAS + HEADROOM).ilog2() + 1;
    let high = f64::from_bits(LN_2.to_bits() >> spare << spare);
    let low = LN_2 - high + Base::Two.constants::<f64, 32>().ln[1];

    // At the least t, the exponent field of the scale is 0.
    let bias = f64::from(T::BIAS + HEADROOM);
    let t = t.max(t.constant(T::from_f64(-bias * LN_2)));
    let rounder = T::from_f64(T::ROUNDER + bias);
    let field = t * T::from_f64(LOG2_E) + rounder;
    let k = field - rounder;
    let r = k.mul_add(t.constant(T::from_f64(-high)), t) - k * T::from_f64(low);

    let c = if T::BITS == 32 { LOGIT_F32 } else { LOGIT_F64 }.coefficients;
    // Splitting the long polynomial into even and odd terms halves its dependency chain.
    let q = if const { T::BITS == 32 } {
        unfused_horner(c, 1, r)
    } else {
        unfused_horner(&c[1..], 2, r * r) * r + unfused_horner(c, 2, r * r)
    };
    (q * r + T::ONE) * (field << T::FRACTION_BITS)
}

/// The polynomial with every `step`-th of these coefficients.
#[inline(always)]
fn unfused_horner<S: Simd<T>, T: Width>(c: &[f64], step: usize, x: Vector<S, T>) -> Vector<S, T> {
    let mut degree = (c.len() - 1) / step * step;
    let mut sum = x.constant(T::from_f64(c[degree]));
    while degree > 0 {
        degree -= step;
        sum = sum * x + T::from_f64(c[degree]);
    }
    sum
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::Scalar;
    use ulp_check::{Function, oracle};

    use super::*;
    use crate::testing::scattered;

    fn worst_error<T: Width>(least: f64) -> f64 {
        let error = |(a, b): (f64, f64)| {
            let t = T::from_f64(a * b * least).to_f64();
            let ours = scaled_exp(Vector::splat(Scalar, T::from_f64(t)))
                .lane(0)
                .to_f64();
            let exact = oracle::exact(Function::Exp, &[t], 0);
            let ulps = ulp_check::ulp_error(ours / 2_f64.powi(HEADROOM), exact);
            // An ULP of the `f64` is 2u at the start of its binade.
            let place = f64::from_bits(ours.to_bits() & f64::INFINITY.to_bits()) / ours;
            (ulps * f64::EPSILON * place / T::U).abs()
        };
        scattered(20_000).map(error).fold(0.0, f64::max)
    }

    #[test]
    fn it_keeps_its_bound_and_uses_much_of_it() {
        for worst in [worst_error::<f32>(-130.0), worst_error::<f64>(-700.0)] {
            assert!((3.0..9.0).contains(&worst), "{worst}");
        }
        const { assert!(LOGIT_F32.error * 0.347 / 0.707 < 6.0 * f32::U) };
        const { assert!(LOGIT_F64.error * 0.347 / 0.707 < 6.0 * f64::U) };
    }
}

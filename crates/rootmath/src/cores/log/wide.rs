//! The logarithm in plain `f64`, for `f32` arguments.
//!
//! # Method
//!
//! With 2^e within a factor √2 of x, and t = (x − 2^e)/(x + 2^e), log2 x is e plus t times a polynomial in
//! t². With one lane it is instead −log2 c + r·P(r), for a c near 1/x that has few bits, and r = x·c − 1.
//!
//! # Error budget
//!
//! Relative errors, fused or not:
//!
//! - The two sums in t are exact, and t rounds once. The polynomial, which is at least 2.88, adds
//!   its own error and 2.5u. Its product with t and the sum with e add 2u, and e cannot cancel more
//!   than half of itself. That is less than 6u besides the polynomial's error.
//! - With one lane, r is exact. The term −log2 c is at most 2.5 times the sum and has 2u. The term
//!   r·P(r) is at most 1.5 times the sum and has 4u besides the error of P ≥ 1.43. With the sum that is
//!   12u besides P's error, and less in all than on vectors.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2};

use cpumath_simd::vector::{Isa, Simd, Vector};

use super::double_word::Factored;
use crate::arith::{exponent, polynomial};
use crate::tables::for_wide::{LN_NEAR_ONE, LN_REDUCERS, LOG2, LOG2_NEAR_ONE, LOG2_STEPS};
use crate::width::{U, unlikely};

/// The relative error of [`log2`].
pub const ERROR: f64 = LOG2.error / 2.88 + 6.0 * U;

/// log2 |x|, for a finite x ≠ 0.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn log2<S: Isa>(x: Vector<S, f32>) -> Vector<S::Wide, f64> {
    if Vector::<S, f32>::LANES == 1 {
        by_table(Vector::splat(x.token().wide(), widen_bits(x.lane(0).abs())))
    } else {
        by_division(x.abs().widen())
    }
}

/// log2 x for any x within 2^±900. If x has all 53 bits, one sum in t rounds, so the error is [`ERROR`] + u.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn log2_of_f64<S: Simd<f64>>(x: Vector<S, f64>) -> Vector<S, f64> {
    if S::LANES == 1 {
        by_table(x)
    } else {
        by_division(x)
    }
}

/// The relative error of [`rough_ln`].
///
/// With one lane it is the fit's in r·P(r), which is at most 1.01 times the result. Unless c is 1, r has
/// an absolute error of u. Just below 1, ln 2 and the table's entry cancel exactly, and add an absolute
/// 0.71u. The result is at least 1/512, so these come to 876u of it. The other roundings come to
/// less than 12u.
pub const fn rough_error<S: Simd<f64>>() -> f64 {
    if S::LANES == 1 {
        1.01 * LN_NEAR_ONE.error + 890.0 * U
    } else {
        ERROR + 3.0 * U
    }
}

/// ln x for any x within 2^±900. With one lane it uses a longer table and half as many operations, and
/// is seven bits less accurate.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn rough_ln<S: Simd<f64>>(x: Vector<S, f64>) -> Vector<S, f64> {
    if S::LANES > 1 {
        return by_division(x) * LN_2;
    }
    let steps = x.lane(0).to_bits().wrapping_sub(1f64.to_bits() - (1 << 44)) as i64 >> 45;
    let ([c, minus_ln_c], e) = (LN_REDUCERS[steps as usize % 128], steps >> 7);
    let r = x.mul_sub(
        x.word(c.to_bits().wrapping_sub((e as u64) << 52)),
        x.constant(1.0),
    );
    let whole_steps = x.constant(f64::from(e as i32) * LN_2 + minus_ln_c);
    r.mul_add(polynomial(LN_NEAR_ONE.coefficients, r), whole_steps)
}

/// log2 x without a table, which would cost a load for each lane.
#[cfg_attr(not(unoptimized), inline(always))]
fn by_division<S: Simd<f64>>(x: Vector<S, f64>) -> Vector<S, f64> {
    let carry_at_root_two = x.word(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let nearest = x.int_add(carry_at_root_two) & f64::INFINITY;
    let t = (x - nearest) / (x + nearest);
    t.mul_add(polynomial(LOG2.coefficients, t * t), exponent(nearest))
}

/// log2 x in half the latency, for one lane.
#[cfg_attr(not(unoptimized), inline(always))]
fn by_table<S: Simd<f64>>(x: Vector<S, f64>) -> Vector<S, f64> {
    const { assert!(1.5 * LOG2_NEAR_ONE.error / 1.43 + 12.0 * U < ERROR) };
    let Factored {
        index, minus_k, r, ..
    } = Factored::<S, f64, 32>::of_moderate(x);
    let minus_log_c = minus_k.mul_add(x.constant(1.0 / 32.0), index.lookup(&LOG2_STEPS));
    r.mul_add(polynomial(LOG2_NEAR_ONE.coefficients, r), minus_log_c)
}

/// A positive x as an `f64`. The table's index needs its bits in an integer register, and a
/// conversion in a vector register would put two transfers on the critical path.
#[cfg_attr(not(unoptimized), inline(always))]
fn widen_bits(x: f32) -> f64 {
    let mut bits = u64::from(x.to_bits()) << 29;
    if bits < 1 << 52 {
        unlikely();
        let zeros = u64::from(bits.leading_zeros() - 11);
        bits = (bits << zeros).wrapping_sub(zeros << 52);
    }
    f64::from_bits(bits.wrapping_add((1023 - 127) << 52))
}

//! |x|^y for `f32`, computed in `f64` lanes.
//!
//! # Method
//!
//! With 2^e within a factor √2 of x, and t = (x − 2^e)/(x + 2^e), log2 x is e plus t times a
//! polynomial in t². Then z = y·log2 x splits into an integer k and a fraction f, and the result is
//! 2^k times a polynomial in f.
//!
//! With one lane, log2 x is instead −log2 c + r·P(r), for a short c near 1/x and r = x·c − 1.
//!
//! # Error budget
//!
//! Relative errors, fused or not:
//!
//! - The two sums in t are exact, and t rounds once. The polynomial, which is at least 2.88, adds
//!   its own error and 2.5u. Its product with t and the sum with e add 2u, and e cannot cancel more
//!   than half of itself. With u for y = 1/n and u for the product, z has less than 8u besides the
//!   polynomial's error.
//! - With one lane, r is exact. The term −log2 c is at most 2.5 times the sum and has 2u. The term
//!   r·P(r) is at most 1.5 times the sum and has 4u besides the error of P ≥ 1.43. With the sum and
//!   y that is 14u besides P's error, and less in all than the other way.
//! - An error δ in z changes the result by δ·|z|·ln 2. Beyond |z| = 151 the result rounds to zero
//!   or infinity with room to spare.
//! - f is exact. Its polynomial, which is at least 0.707, adds its own error and less than 8u.
//!
//! In all that is |z|·[`SLOPE`] + [`BASE`], which is at most 2^-37.8.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2};

use cpumath_core::vector::{Isa, Simd, Vector};

use super::arithmetic::{BIASED_ROUNDER, ROUNDER, UNIT, polynomial, short_reciprocal};
use super::rules::{Bracket, exponent};
use super::tables::{
    EXP2, EXP2_ERROR, LOG2, LOG2_ERROR, LOG2_NEAR_ONE, LOG2_NEAR_ONE_ERROR, LOG2_STEPS,
};
use crate::driver::unlikely;

/// The logarithm's part of the budget, for each unit of |z|.
pub const SLOPE: f64 = LN_2 * (LOG2_ERROR / 2.88 + 8.0 * UNIT);

/// The exponential's part of the budget.
pub const BASE: f64 = EXP2_ERROR / 0.707 + 8.0 * UNIT;

/// log2 x without a table, which would cost a load for each lane.
#[inline(always)]
fn log2_by_division<S: Simd<f64>>(x: Vector<S, f64>) -> Vector<S, f64> {
    let carry_at_root_two = x.word(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let nearest = x.int_add(carry_at_root_two) & f64::INFINITY;
    let t = (x - nearest) / (x + nearest);
    let square = t * t;
    t.mul_add(
        polynomial(&LOG2, square, square * square),
        exponent(nearest),
    )
}

/// log2 x in half the latency, for one lane.
#[inline(always)]
fn log2_by_table<S: Simd<f64>>(x: Vector<S, f64>) -> Vector<S, f64> {
    const { assert!(1.5 * LOG2_NEAR_ONE_ERROR / 1.43 + 14.0 * UNIT < LOG2_ERROR / 2.88) };
    let c = short_reciprocal(x);
    let index = c >> 47;
    let minus_k = x.constant(BIASED_ROUNDER) - (index | ROUNDER);
    let minus_log_c = minus_k.mul_add(x.constant(1.0 / 32.0), index.lookup(&LOG2_STEPS));
    let r = x.mul_sub(c, x.constant(1.0));
    r.mul_add(polynomial(&LOG2_NEAR_ONE, r, r * r), minus_log_c)
}

/// A positive x as an `f64`. The table needs its bits in an integer register, and converting it
/// in a vector register would make them wait for a journey there and back.
#[inline(always)]
fn widen_bits(x: f32) -> f64 {
    let mut bits = u64::from(x.to_bits()) << 29;
    if bits < 1 << 52 {
        unlikely();
        let zeros = u64::from(bits.leading_zeros() - 11);
        bits = (bits << zeros).wrapping_sub(zeros << 52);
    }
    f64::from_bits(bits.wrapping_add((1023 - 127) << 52))
}

/// z = y·log2 |x|, stopped at ±160.
#[inline(always)]
pub fn log2_of_power<S: Isa>(x: Vector<S, f32>, y: Vector<S::Wide, f64>) -> Vector<S::Wide, f64> {
    let log = if Vector::<S, f32>::LANES == 1 {
        log2_by_table(y.constant(widen_bits(x.lane(0).abs())))
    } else {
        log2_by_division(x.abs().widen())
    };
    // In this order of operands a NaN survives.
    y.constant(-160.0).max(y.constant(160.0).min(y * log))
}

/// 2^z as a factor near 1, and the integer k placed in the exponent field.
#[inline(always)]
pub fn exp2<S: Simd<f64>>(z: Vector<S, f64>) -> (Vector<S, f64>, Vector<S, f64>) {
    let k = z + ROUNDER;
    let f = z - (k - ROUNDER);
    (polynomial(&EXP2, f, f * f), k << 52)
}

/// Covers the roundings in forming the two ends of a bracket.
const MARGIN: f64 = 4.0 * UNIT;

/// Brackets 2^z, with one bound for every z.
#[inline(always)]
pub fn bracket<S: Isa>(s: S, z: Vector<S::Wide, f64>) -> Bracket<S, f32> {
    let (factor, k) = exp2(z);
    let error = 151.0 * SLOPE + BASE + MARGIN;
    Bracket {
        near: Vector::narrow(s, factor * z.constant(1.0 - error).int_add(k)),
        far: Vector::narrow(s, factor * z.constant(1.0 + error).int_add(k)),
    }
}

/// Brackets 2^z with each lane's own bound, which is less than a third as wide for a small z.
#[inline(always)]
pub fn tight_bracket<S: Isa>(s: S, z: Vector<S::Wide, f64>) -> Bracket<S, f32> {
    let (factor, k) = exp2(z);
    let value = factor.int_add(k);
    let error = z
        .abs()
        .mul_add(z.constant(SLOPE), z.constant(BASE + MARGIN));
    Bracket {
        near: Vector::narrow(s, value.neg_mul_add(error, value)),
        far: Vector::narrow(s, value.mul_add(error, value)),
    }
}

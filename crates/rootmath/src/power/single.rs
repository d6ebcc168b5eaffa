//! |x|^y for `f32`, computed in `f64` lanes without tables.
//!
//! # Method
//!
//! With 2^e within a factor √2 of x, and t = (x − 2^e)/(x + 2^e), log2 x is e plus t times a
//! polynomial in t². Then z = y·log2 x splits into an integer k and a fraction f, and the result is
//! 2^k times a polynomial in f. A zero, an infinity or a NaN for x gives t = NaN.
//!
//! # Error budget
//!
//! Relative errors, fused or not:
//!
//! - The two sums in t are exact, and t rounds once. The polynomial, which is at least 2.88, adds
//!   its own error and 2.5u. Its product with t and the sum with e add 2u, and e cannot cancel more
//!   than half of itself. With u for y = 1/n and u for the product, z has less than 8u besides the
//!   polynomial's error.
//! - An error δ in z changes the result by δ·|z|·ln 2. Beyond |z| = 151 the result rounds to zero
//!   or infinity with room to spare.
//! - f is exact. Its polynomial, which is at least 0.707, adds its own error and less than 8u.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2};

use cpumath_core::vector::{Isa, Simd, Vector};

use super::arithmetic::{ROUNDER, UNIT, polynomial};
use super::rules::{Bracket, exponent};
use super::tables::{EXP2, EXP2_ERROR, LOG2, LOG2_ERROR};

/// The budget's total, about 2^-37.8.
pub const ERROR: f64 =
    151.0 * LN_2 * (LOG2_ERROR / 2.88 + 8.0 * UNIT) + EXP2_ERROR / 0.707 + 8.0 * UNIT;

/// x^y within a relative [`ERROR`], for x ≥ 0 that fits an `f32`. It stops at 2^±160.
#[inline(always)]
pub fn estimate<S: Simd<f64>>(x: Vector<S, f64>, y: Vector<S, f64>) -> Vector<S, f64> {
    let carry_at_root_two = x.word(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let nearest = x.int_add(carry_at_root_two) & f64::INFINITY;
    let t = (x - nearest) / (x + nearest);
    let square = t * t;
    let log = t.mul_add(
        polynomial(&LOG2, square, square * square),
        exponent(nearest),
    );

    // In this order of operands a NaN survives. Its low bits are clear, so scaling leaves it be.
    let z = x.constant(-160.0).max(x.constant(160.0).min(y * log));
    let k = z + ROUNDER;
    let f = z - (k - ROUNDER);
    polynomial(&EXP2, f, f * f).int_add(k << 52)
}

/// Brackets |x|^y.
#[inline(always)]
pub fn bracket<S: Isa>(x: Vector<S, f32>, y: Vector<S::Wide, f64>) -> Bracket<S, f32> {
    let value = estimate(x.abs().widen(), y);
    // One step of the bit pattern is at least u of the value.
    let steps = value.word((ERROR / UNIT) as u64 + 1);
    Bracket {
        near: Vector::narrow(x.token(), value.int_sub(steps)),
        far: Vector::narrow(x.token(), value.int_add(steps)),
    }
}

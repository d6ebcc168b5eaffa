//! The exponential in plain `f64`, for `f32` results.
//!
//! z splits exactly into an integer k and a fraction f, and 2^z is 2^k times a polynomial in f.

use cpumath_simd::vector::{Simd, Vector};

use crate::arith::polynomial;
use crate::tables::for_wide::EXP2;
use crate::width::{U, Width};

/// The relative error of [`exp2`], fused or not. The polynomial is at least 0.707, and its roundings
/// add less than 8u.
pub const ERROR: f64 = EXP2.error / 0.707 + 8.0 * U;

/// Past this |z|, 2^z rounds to zero or infinity in `f32` with room to spare.
pub const REACH: f64 = 151.0;

/// z stopped a little past ±[`REACH`]. A NaN survives this order of operands.
#[inline(always)]
pub fn clamp<S: Simd<f64>>(z: Vector<S, f64>) -> Vector<S, f64> {
    z.constant(-160.0).max(z.constant(160.0).min(z))
}

/// 2^z, for |z| < 1000 or NaN.
#[inline(always)]
pub fn exp2<S: Simd<f64>>(z: Vector<S, f64>) -> Vector<S, f64> {
    let k = z + f64::ROUNDER;
    let f = z - (k - f64::ROUNDER);
    // A NaN that began as an `f32` has no low bits to shift into its exponent.
    polynomial(EXP2.coefficients, f).int_add(k << 52)
}

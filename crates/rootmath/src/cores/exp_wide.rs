//! The exponential in plain `f64`, for `f32` results.
//!
//! z splits exactly into an integer k and a fraction f, and 2^z is 2^k times a polynomial in f.

use cpumath_simd::vector::{Simd, Vector};

use crate::arith::polynomial;
use crate::tables::for_wide::{EXP2, EXP2_MINUS_ONE};
use crate::width::{U, Width};

/// The relative error of [`exp2`], fused or not. The polynomial is at least 0.707, and its roundings
/// add less than 8u.
pub const ERROR: f64 = EXP2.error / 0.707 + 8.0 * U;

/// Past this |z|, 2^z rounds to zero or infinity in `f32` with room to spare.
pub const REACH: f64 = 151.0;

/// z stopped a little past ±[`REACH`]. A NaN survives this order of operands.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn clamp<S: Simd<f64>>(z: Vector<S, f64>) -> Vector<S, f64> {
    z.constant(-160.0).max(z.constant(160.0).min(z))
}

/// f, and k in the place of the exponent field.
#[cfg_attr(not(unoptimized), inline(always))]
fn split<S: Simd<f64>>(z: Vector<S, f64>) -> (Vector<S, f64>, Vector<S, f64>) {
    let k = z + f64::ROUNDER;
    // A NaN that began as an `f32` has no low bits to shift there.
    (z - (k - f64::ROUNDER), k << 52)
}

/// A product as k + f, for a function that needs more than 2^k·2^f.
pub struct Octaves<S: Simd<f64>> {
    /// 2^(k + `offset`).
    pub power: Vector<S, f64>,
    /// f, which keeps the sign of a zero.
    pub fraction: Vector<S, f64>,
}

impl<S: Simd<f64>> Octaves<S> {
    /// Splits x·`factor`, which is within ±1000 or NaN. It is rounded at most once.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(x: Vector<S, f64>, factor: f64, offset: i32) -> Self {
        let rounder = x.constant(f64::ROUNDER + f64::from(1023 + offset));
        let index = x.mul_add(x.constant(factor), rounder);
        Self {
            power: index << 52,
            fraction: x.mul_sub(x.constant(factor), index - rounder),
        }
    }
}

/// 2^z, for |z| < 1000 or NaN.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn exp2<S: Simd<f64>>(z: Vector<S, f64>) -> Vector<S, f64> {
    let (f, k) = split(z);
    polynomial(EXP2.coefficients, f).int_add(k)
}

/// The relative error of [`exp2_minus_one`], fused or not. The polynomial is at least 0.585. Its
/// roundings and its product with f add less than 8u, and 2^k·(2^f − 1) is at most 1.42 times the
/// result. Forming 2^k − 1 and the last sum add less than 3u.
pub const MINUS_ONE_ERROR: f64 = 1.42 * (EXP2_MINUS_ONE.error / 0.585 + 8.0 * U) + 3.0 * U;

/// 2^z − 1, for |z| < 1000 or NaN. A zero loses its sign.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn exp2_minus_one<S: Simd<f64>>(z: Vector<S, f64>) -> Vector<S, f64> {
    let (f, k) = split(z);
    let power = z.constant(1.0).int_add(k);
    (power * f).mul_add(polynomial(EXP2_MINUS_ONE.coefficients, f), power - 1.0)
}

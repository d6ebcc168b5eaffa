//! The exponential in plain `f64`, for `f32` results.
//!
//! z splits exactly into an integer k and a fraction f, and 2^z is 2^k times a polynomial in f.

use cpumath_simd::vector::{Simd, Vector};

use crate::arith::polynomial;
use crate::tables::for_wide::{
    EXP2, EXP2_MINUS_ONE, EXP2_QUOTIENT, EXP2_STEPS, STEP_MINUS_ONE, STEP_QUOTIENT,
};
use crate::tables::layout::Fit;
use crate::width::{U, Width};

/// The relative error of [`exp2`], fused or not. The polynomial is at least 0.707, and its roundings
/// add less than 8u.
pub const ERROR: f64 = EXP2.error / 0.707 + 8.0 * U;

/// Past this |z|, 2^z rounds to zero or infinity in `f32` by a wide margin.
pub const REACH: f64 = 151.0;

/// z clamped to a little past ±[`REACH`]. With the operands in this order, a NaN propagates.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn clamp<S: Simd<f64>>(z: Vector<S, f64>) -> Vector<S, f64> {
    z.constant(-160.0).max(z.constant(160.0).min(z))
}

/// f, and k in the place of the exponent field.
#[cfg_attr(not(unoptimized), inline(always))]
fn split<S: Simd<f64>>(z: Vector<S, f64>) -> (Vector<S, f64>, Vector<S, f64>) {
    let k = z + f64::ROUNDER;
    // A NaN widened from `f32` has zeros in the low bits that this shifts up.
    (z - (k - f64::ROUNDER), k << 52)
}

/// An exponent z as k + f, for a function that needs 2^k and f separately.
///
/// On vectors k is an integer. With one lane it is a multiple of 1/64, because a table look-up is
/// quicker than the polynomial terms that it saves. 2^k then has a relative error of u, unless k is 0.
#[derive(Clone, Copy)]
pub struct SplitExponent<S: Simd<f64>> {
    /// Holds k in its low bits.
    index: Vector<S, f64>,
    /// f, which keeps the sign of a zero.
    pub fraction: Vector<S, f64>,
}

impl<S: Simd<f64>> SplitExponent<S> {
    /// The largest |f|.
    pub const REACH: f64 = if S::LANES == 1 { 1.0 / 128.0 } else { 0.5 };
    /// (2^f − 1)/f.
    pub const MINUS_ONE: Fit<f64> = if S::LANES == 1 {
        STEP_MINUS_ONE
    } else {
        EXP2_MINUS_ONE
    };
    /// f/(1 − 2^−f), whose only odd term is f/2.
    pub const QUOTIENT: Fit<f64> = if S::LANES == 1 {
        STEP_QUOTIENT
    } else {
        EXP2_QUOTIENT
    };
    /// The relative error that the table causes in 2^(k + f) − 1 or in 2^(k + f) − 2^−(k + f).
    pub const TABLE_ERROR: f64 = if S::LANES == 1 { 187.0 * U } else { 0.0 };
    const ROUNDER: f64 = if S::LANES == 1 {
        f64::ROUNDER / 64.0
    } else {
        f64::ROUNDER + 1023.0
    };

    /// Splits x·`factor`, which is within ±1000 or NaN. That product is rounded at most once.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(x: Vector<S, f64>, factor: f64) -> Self {
        let index = x.mul_add(x.constant(factor), x.constant(Self::ROUNDER));
        let fraction = x.mul_sub(x.constant(factor), index - Self::ROUNDER);
        Self { index, fraction }
    }

    /// 2^k.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn power(self) -> Vector<S, f64> {
        let index = self.index;
        if S::LANES == 1 {
            index.lookup(&EXP2_STEPS).int_add(index >> 6 << 52)
        } else {
            index << 52
        }
    }

    /// 2^k·(2^f − 1) + 2^k − `less`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn power_less(self, less: f64) -> Vector<S, f64> {
        let (power, f) = (self.power(), self.fraction);
        (power * f).mul_add(polynomial(Self::MINUS_ONE.coefficients, f), power - less)
    }

    /// The relative error of `power_less(0.0)`, fused or not. The polynomial has 8u besides its fit's
    /// error, and is multiplied by f/2^f, which is at most 1.42·|f|. The table and the sum add u each.
    pub const POWER_ERROR: f64 = 1.42 * Self::REACH * (Self::MINUS_ONE.error + 8.0 * U) + 2.0 * U;

    /// The relative error of `power_less(1.0)`, fused or not. The polynomial is at least 0.585. Its
    /// roundings and its product with f add less than 8u, and 2^k·(2^f − 1) is at most 1.42 times the
    /// result. Forming 2^k − 1 and the last sum add less than 3u. With one lane, the table adds its own.
    pub const MINUS_ONE_ERROR: f64 =
        1.42 * (Self::MINUS_ONE.error / 0.585 + 8.0 * U) + 3.0 * U + Self::TABLE_ERROR;

    /// 2^k/2 and 2^−k/2.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn halves(self) -> [Vector<S, f64>; 2] {
        let mirror = self.index.word(Self::ROUNDER.to_bits() << 1);
        let index = mirror.int_sub(self.index);
        let (up, down) = (self.power(), Self { index, ..self }.power());
        [up.int_sub(up.word(1 << 52)), down.int_sub(up.word(1 << 52))]
    }
}

/// 2^z, for |z| < 1000 or NaN.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn exp2<S: Simd<f64>>(z: Vector<S, f64>) -> Vector<S, f64> {
    let (f, k) = split(z);
    polynomial(EXP2.coefficients, f).int_add(k)
}

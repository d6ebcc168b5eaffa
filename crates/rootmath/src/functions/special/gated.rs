//! What `gelu`, `gelu_tanh` and `silu` share: each is x times a factor that rises from 0 to 1.
//!
//! Next to 0 the result is x/2 + c·x² with 0 < c < 1/2, and below [`TINY`] the rules here give it directly. If
//! x/2 is a midpoint of the subnormals, the second term is too small for any tier to see. It is positive, so
//! such a tie goes toward +∞.

use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use crate::arith::{Approximate, Approximation, Format, Rounded, is_within, normalize};
use crate::width::{U, Width};

/// 2^−60. Below this the result is within a relative 2^−60 of x/2.
pub const TINY: f64 = U / 128.0;

/// Settles ±0, NaN, the x below `least`, whose result rounds to −0, and those past `most`, whose result rounds
/// to x.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn ends<S: Simd<T>, T: Width>(
    x: Vector<S, T>,
    least: f64,
    most: Vector<S, T>,
) -> Rounded<S, T> {
    let vanishes = x.lt(x.constant(T::from_f64(least)));
    let is_itself = x.gt(most) | x.eq(x.constant(T::ZERO));
    Rounded {
        value: vanishes.select(x.constant(-T::ZERO), is_itself.select(x, x + x)),
        settled: vanishes | is_itself | x.is_nan(),
    }
}

/// False for NaN too.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_not_tiny<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
    x.abs().ge(x.constant(T::from_f64(TINY)))
}

/// The results for a tiny x. Subnormal numbers are halved as integers.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn halved<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Rounded<S, T> {
    let magnitude = x.abs();
    let normal = magnitude.int_sub(x.word(1 << T::FRACTION_BITS));
    let subnormal = magnitude.int_add(-x >> (T::BITS - 1)) >> 1;
    let is_subnormal = magnitude.lt(x.constant(T::power_of_two(2 - T::BIAS)));
    let half = is_subnormal.select(subnormal, normal) | x.sign_bit();
    Rounded::all(half).only(magnitude.lt(x.constant(T::from_f64(TINY))))
}

/// Whether x is outside [2^−126, 2^−125). Half of an x in there can round up to the least normal `f32` or
/// `bf16`, which flush-to-zero would lose.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_clear_of_subnormals<S: Isa>(x: Vector<S, f32>) -> Mask<S, f32> {
    !is_within(x, (-126, -125))
}

/// The tie rule of the half types. Below 2^−16 the result is within a relative 2^−16 of x/2, so the midpoint
/// can only be x/2 itself.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn tie_excess<S: Isa>(x: Vector<S, f32>) -> Rounded<S, f32> {
    Rounded::all(x.sign_bit() | 1.0).only(x.abs().lt(x.constant(1.0 / 65536.0)))
}

/// The last tier, given the `magnitude` of the result for an x that is not tiny.
pub fn last(format: Format, x: f64, magnitude: impl Approximate) -> f64 {
    if x.abs() >= TINY {
        return magnitude.round(format).copysign(x);
    }
    // The low 11 bits are zero, so this is on the result's side of every midpoint.
    let (mantissa, scale) = normalize(x);
    let beside = if x > 0.0 { mantissa + 1 } else { mantissa - 1 };
    format.nearest(beside, scale - 1).copysign(x)
}

/// |x| times a `factor`. The truncation adds one unit.
#[inline]
pub fn times<const N: usize>(factor: Approximation<N>, x: f64) -> Approximation<N> {
    let (mantissa, scale) = normalize(x);
    Approximation {
        fraction: factor.fraction.scaled(mantissa),
        exponent: factor.exponent + scale + 64,
        slack: factor.slack + 1,
    }
}

//! What `sigmoid` and `softplus` share: for a very negative x, both are a little less than e^x.

use core::f64::consts::{LN_2, LOG2_E};

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{Approximation, Rounded};
use crate::cores::exp;
use crate::tables::steps::Base;
use crate::width::{U, Width};

/// The relative error of [`exp_in_wide_lanes`]. The exponent is at most 160 and within 2u.
pub const WIDE_ERROR: f64 = exp::wide::ERROR + 160.0 * LN_2 * 2.0 * U;

/// The x at which e^x is about 2^`exponent`.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn argument<S: Simd<T>, T: Width>(like: Vector<S, T>, exponent: f64) -> Vector<S, T> {
    like.constant(T::from_f64(exponent * LN_2))
}

/// Settles NaN, the x whose result rounds to 0, and those past `most`, whose result is `saturated`.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn ends<S: Simd<T>, T: Width>(
    x: Vector<S, T>,
    most: Vector<S, T>,
    saturated: Vector<S, T>,
) -> Rounded<S, T> {
    let least = f64::from(1 - T::BIAS - T::DIGITS as i32);
    let (vanishes, is_large) = (x.lt(argument(x, least - 0.01)), x.gt(most));
    Rounded {
        value: vanishes.select(x.constant(T::ZERO), is_large.select(saturated, x + x)),
        settled: vanishes | is_large | x.is_nan(),
    }
}

/// e^(`sign`·x), clamped at 2^±160.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn exp_in_wide_lanes<S: Isa>(x: Vector<S, f32>, sign: f64) -> Vector<S::Wide, f64> {
    exp::wide::exp2(exp::wide::clamp(x.widen() * (sign * LOG2_E)))
}

/// e^−|x|, whose exponent is at most 2. |x| is raised to at least 10^−120, which is still less than a unit of
/// the fixed-point number.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn falling_power<const N: usize>(x: f64) -> Approximation<N> {
    exp::fixed::power(Base::E, -x.abs().max(1e-120))
}

//! What `sigmoid` shares with `softplus`, which for a very negative x is also a little less than e^x, and with
//! the functions that are built on it. [`sigmoid`](super::sigmoid) derives the bounds.

use core::f64::consts::{LN_2, LOG2_E};

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{Approximation, Fraction, Rounded, remainder};
use crate::cores::exp;
use crate::cores::exp::estimate::{Margin, Power};
use crate::tables::steps::Base;
use crate::width::{U, Width};

/// The relative error of [`exp_in_wide_lanes`]. The exponent is at most 160 and within 2u.
pub const WIDE_ERROR: f64 = exp::wide::ERROR + 160.0 * LN_2 * 2.0 * U;

/// The x at which e^x is about 2^`exponent`.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn argument<S: Simd<T>, T: Width>(like: Vector<S, T>, exponent: f64) -> Vector<S, T> {
    like.constant(T::from_f64(exponent * LN_2))
}

/// From here on `sigmoid` rounds to 1, and x times it to x.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn most<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Vector<S, T> {
    argument(x, f64::from(T::DIGITS + 3))
}

/// −x, clamped below. A NaN survives this order of operands.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn exponent<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Vector<S, T> {
    -most(x).min(x)
}

/// The exponential's margin for [`reciprocal`].
#[cfg_attr(not(unoptimized), inline(always))]
pub fn margin(is_fused: bool) -> Margin {
    let factor = if is_fused { 1.2 } else { 1.4 };
    Margin { factor, floor: 0.0 }
}

/// From e^−x, three numbers with which sigmoid x over 2^−k is q·(1 + residual ± error). The error includes
/// `floor`·u², for the roundings here and after.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn reciprocal<S: Simd<T>, T: Width>(e: Power<S, T>, floor: f64) -> [Vector<S, T>; 3] {
    let (sum, one) = (
        e.value.plus_float(e.scale.reciprocal()),
        e.error.constant(T::ONE),
    );
    let q = one / (sum.high + sum.low);
    let residual = q.neg_mul_add(sum.low, remainder(one, q, sum.high));
    let floor = q.constant(T::from_f64(floor * T::U * T::U));
    [q, residual, q.mul_add(e.value.high * e.error, floor)]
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

/// sigmoid x as E/(1 + E) or 1/(1 + E), from the `power` E = e^−|x| for |x| ≥ 2^−60.
#[inline]
pub fn in_fixed_point<const N: usize>(
    power: Approximation<N>,
    is_negative: bool,
) -> Approximation<N> {
    let half_power = power.fraction.shifted_far(power.exponent.abs_diff(1));
    let (dividend, exponent) = if is_negative {
        (power.fraction.shifted(0, 1), power.exponent)
    } else {
        (Fraction::of_limb(0, 1 << 61), 2)
    };
    Approximation {
        fraction: dividend.over(Fraction::of_limb(0, 1 << 63) + half_power),
        exponent,
        slack: 2 * power.slack + 4,
    }
}

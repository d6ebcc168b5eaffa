//! Tiny arguments, at which cosh x rounds to 1 and the odd hyperbolic functions and their inverses to x.
//!
//! They are raised to a [`limit`], so that their powers do not underflow and no logarithm is too small
//! for its absolute error.

use cpumath_simd::vector::{Simd, Vector};

use crate::arith::Rounded;
use crate::width::{Width, unlikely};

/// 2^−14 or 2^−28. Its square is at most u/8.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn limit<T: Width>() -> T {
    T::power_of_two(-(T::DIGITS as i32 / 2 + 2))
}

/// |x|, or the limit if that is more. A NaN survives this order of operands.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn raised<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Vector<S, T> {
    x.constant(limit()).max(x.abs())
}

/// An odd function of x, from its result at [`raised`]. As integers, x minus the raised value is the sign bit
/// of x. For a tiny x, whose result is the limit, it is what turns the limit back into x.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn restored<S: Simd<T>, T: Width>(rounded: Rounded<S, T>, x: Vector<S, T>) -> Rounded<S, T> {
    let value = rounded.value.int_add(x.int_sub(raised(x)));
    Rounded { value, ..rounded }
}

/// x + `coefficient`·x³ below |x| = 2^−10, and else the `magnitude` with the sign of x. There the absolute
/// error of a logarithm in `f64` lanes would be too large for the result.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn series_or<S: Simd<f64>>(
    x: Vector<S, f64>,
    coefficient: f64,
    magnitude: Vector<S, f64>,
) -> Vector<S, f64> {
    let (is_small, signed) = (
        x.abs().lt(x.constant(1.0 / 1024.0)),
        magnitude | x.sign_bit(),
    );
    if S::LANES == 1 {
        if !is_small.all() {
            return signed;
        }
        unlikely();
    }
    let series = x * (x * x).mul_add(x.constant(coefficient), x.constant(1.0));
    is_small.select(series, signed)
}

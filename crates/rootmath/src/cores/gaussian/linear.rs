//! An odd function of a tiny x, as its first term.

use cpumath_simd::vector::{Simd, Vector};

use super::tail::TINY;
use crate::arith::DoubleWord;
use crate::cores::exp::estimate::Estimate;
use crate::cores::exp::scaling::Scale;
use crate::width::U;

/// The power of two by which [`linear`] raises its argument.
pub const RAISED_BY: u64 = 1022;

/// `slope`·|x| for |x| < [`TINY`], as an estimate and its scale. The slope is a double word below 1.2.
///
/// The product is formed from 2^1022·x, so that nothing underflows before the one rounding. It is within
/// 8u²·|x|, which also covers a cubic term.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn linear<S: Simd<f64>>(
    x: Vector<S, f64>,
    slope: [f64; 2],
) -> (Estimate<S, f64>, Scale<S, f64>) {
    let magnitude = x.abs().min(x.constant(TINY));
    let is_subnormal = magnitude.lt(x.constant(f64::MIN_POSITIVE));
    let raised = is_subnormal.select(
        (magnitude | 1.0) - 1.0,
        magnitude.int_add(x.word(RAISED_BY << 52)),
    );
    let value = DoubleWord::constant(x, slope).times_float(raised);
    let error = raised * (8.0 * U * U);
    let scale = Scale::from_exponent(x.word(RAISED_BY << 52)).inverse();
    (Estimate { value, error }, scale)
}

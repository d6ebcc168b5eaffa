//! The exponential in triple words, for a middle tier.
//!
//! # Method
//!
//! The reduction is the fast tier's. With t = h + l normalised and W = h²·Q(h) in double words,
//!
//! ```text
//! e^x/2^k = T + T·h + T·W + T·l·(1 + h + W)
//! ```
//!
//! # Error budget
//!
//! Relative to T, fused or not:
//!
//! - The terms of Q from h² on are at most 0.042·h². They are evaluated in plain `f64`, with an error
//!   of u/32 in the last sum, 0.042u in the product with h, 0.003u in the others, and the fit's own.
//!   The double-word steps in W, its share of the third part and the omitted l²/2 are below 64u²·h².
//! - t has lost 4u·λ, and the third part's other roundings are below 16u² of T and of the result. For base e
//!   and m = 0 all of these vanish, as t is x and T is 1. So a tiny x keeps the third term of its series.

use cpumath_simd::vector::Simd;

use super::double_word::Reduced;
use crate::arith::{DoubleWord, TripleWord, long_polynomial};
use crate::tables::for_double_words::EXP_LONG;
use crate::tables::steps::Base;
use crate::width::U;

/// The error divided by h², for |h| ≤ 0.01084.
const SQUARE_ERROR: f64 = 1.176e-4 * (0.08 * U + EXP_LONG.rest.error) + 64.0 * U * U;

/// b^x/2^k, for an x that is one float.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn exp<S: Simd<f64>>(base: Base, x: Reduced<S, f64, 32>) -> TripleWord<S> {
    series(base, x, DoubleWord::of_float(x.power))
}

/// (e^x − 1)/2^k, for an x that is one float and k > −100.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn exp_minus_one<S: Simd<f64>>(x: Reduced<S, f64, 32>) -> TripleWord<S> {
    series(Base::E, x, x.power_less_one())
}

/// `first` + T·(e^t − 1).
#[cfg_attr(not(unoptimized), inline(always))]
fn series<S: Simd<f64>>(
    base: Base,
    x: Reduced<S, f64, 32>,
    first: DoubleWord<S, f64>,
) -> TripleWord<S> {
    let (power, t) = (x.power, DoubleWord::sum(x.t.high, x.t.low));
    let square = DoubleWord::product(t.high, t.high);
    let w = square.times(long_polynomial(&EXP_LONG, t.high));
    let (linear, curved) = (DoubleWord::product(power, t.high), w.times_float(power));
    let slope = t.low.mul_add(t.high + w.high, t.low);
    let rest = power.mul_add(slope, first.low + linear.low + curved.low);
    let sum = DoubleWord::fast_sum(first.high, linear.high);

    let of_t = power.constant(4.1 * U * Reduced::<S, f64, 32>::low_bound(base) + 16.0 * U * U);
    let mut floor = power.mul_add(of_t, sum.high.abs() * (16.0 * U * U));
    if base == Base::E {
        floor = floor * x.steps().abs().min(power.constant(1.0));
    }
    let error = (power * square.high).mul_add(power.constant(SQUARE_ERROR), floor);
    TripleWord::new(sum, curved.high, rest, error)
}

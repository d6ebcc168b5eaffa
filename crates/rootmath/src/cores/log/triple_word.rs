//! The logarithm in triple words, for a middle tier.
//!
//! # Method
//!
//! The reduction is the fast tier's, and ln x = −ln c + r + W with W = r²·Q(r) in double words.
//!
//! # Error budget
//!
//! Fused or not:
//!
//! - The terms of Q from r² on are at most 0.254·r². They are evaluated in plain `f64`, with an error
//!   of u/4 in the last sum, 0.254u in the product with r, 0.02u in the others, and the fit's own. The
//!   double-word steps in W and its share of the third part are below 64u²·r².
//! - The low part of −ln c is at most [`low_ratio`] of the result, which is less than 2.2 times −ln c, and
//!   has five roundings. They vanish with k, so a number next to 1 keeps the third term of its series.

use cpumath_simd::vector::{Simd, Vector};

use super::double_word::{Factored, low_ratio};
use crate::arith::{DoubleWord, TripleWord, long_polynomial};
use crate::tables::for_double_words::LOG_LONG;
use crate::width::U;

/// The error divided by r², for |r| ≤ 0.0176.
const SQUARE_ERROR: f64 = 3.1e-4 * (0.53 * U + LOG_LONG.rest.error) + 64.0 * U * U;

/// ln x + `extra`. The extra term is 0 where k is, and elsewhere at most u with an error of 4u².
#[cfg_attr(not(unoptimized), inline(always))]
pub fn ln<S: Simd<f64>>(x: Factored<S, f64, 32>, extra: Vector<S, f64>) -> TripleWord<S> {
    let (r, steps) = (x.r, x.whole_steps());
    let square = DoubleWord::product(r, r);
    let w = square.times(long_polynomial(&LOG_LONG, r));
    // The low part of −ln c is too large for the third part, so it is added to W first.
    let second = DoubleWord::sum(w.high, steps.low + extra);
    // With a logarithm of at least 2^−7.1, the extra term's error is far below the low part's.
    let floor = steps.high.abs() * (16.0 * U * low_ratio::<f64>());
    let error = square.high.mul_add(r.constant(SQUARE_ERROR), floor);
    TripleWord::new(
        DoubleWord::fast_sum(steps.high, r),
        second.high,
        second.low + w.low,
        error,
    )
}

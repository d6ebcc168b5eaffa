//! The inverse trigonometric functions in triple words, for a middle tier.
//!
//! # Method
//!
//! The reduction is the fast path's, and f(t) = t + t³·Q(z) with z = t², in double words.
//!
//! # Error budget
//!
//! Fused or not:
//!
//! - The terms of Q from z² on are at most z²/7, and are evaluated in one word. That has 0.28u·z² besides
//!   the fit, and leaving the low word of z out of them 0.86u·z². The double-word steps are below 64u² of
//!   t³.
//! - The low word of the whole part takes five roundings. With the error of t that is below 2^−95 of the
//!   high word.
//! - Where the whole part is 0, t is within 4u of its low word. So a small x keeps its third term.

use cpumath_simd::vector::Simd;

use super::arc_double::Arc;
use crate::arith::{DoubleWord, TripleWord, long_polynomial};
use crate::tables::layout::ArcSteps;
use crate::width::U;

/// 2^−95.
const WHOLE_ERROR: f64 = U / (1u64 << 42) as f64;

/// The angle, for the f of `steps`. t is 0 or at least 2^−200.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn angle<S: Simd<f64>>(Arc { whole, t }: Arc<S>, steps: &ArcSteps) -> TripleWord<S> {
    let of_t = t.low.abs() * (4.0 * U);
    let (t, fit) = (DoubleWord::sum(t.high, t.low), &steps.long_tail);
    let z = t.square();
    let mut tail = long_polynomial(fit, z.high);
    tail.low = z.low.mul_add(z.low.constant(fit.leading[1][0]), tail.low);
    let cube = z.times(t);
    let w = cube.times(tail);
    // The low word of the whole part is too large for the last word, so it joins W first.
    let second = DoubleWord::sum(w.high, whole.low + t.low);

    let most = steps.radius * steps.radius;
    let slope = t
        .high
        .constant(most * most * (1.2 * U + fit.rest.error) + 64.0 * U * U);
    let floor = whole.high.abs().mul_add(of_t.constant(WHOLE_ERROR), of_t);
    TripleWord::new(
        DoubleWord::fast_sum(whole.high, t.high),
        second.high,
        second.low + w.low,
        cube.high.abs().mul_add(slope, floor),
    )
}

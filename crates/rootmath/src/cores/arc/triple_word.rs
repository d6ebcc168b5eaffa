//! The inverse trigonometric functions in triple words, for a middle tier.
//!
//! # Method
//!
//! The reduction is the fast tier's, and f(t) = t + t³·Q(z) with z = t², in double words.
//!
//! # Error budget
//!
//! Fused or not:
//!
//! - The terms of Q from z² on are evaluated in plain `f64`. That costs 2.1u of them besides the fit,
//!   and leaving out the low part of z, which is below 3u, costs 6.1u. The double-word steps are below
//!   64u² of t³.
//! - The low part of the whole angle takes five roundings. With the error of t that is below 2^−95 of
//!   the high part.
//! - Where the whole angle is 0, t is within 4u of its low part. So a small argument keeps the third
//!   term of its series.

use cpumath_simd::vector::{Simd, Vector};

use super::double_word::Arc;
use crate::arith::{DoubleWord, TripleWord, long_polynomial};
use crate::tables::for_arcs::{ARCS_F64, ATAN_LONG};
use crate::tables::layout::{ArcSeries, LongFit};
use crate::width::U;

/// 2^−95.
const WHOLE_ERROR: f64 = U / (1u64 << 42) as f64;

/// The angle from [`Arc::of_point`].
#[cfg_attr(not(unoptimized), inline(always))]
pub fn of_point<S: Simd<f64>>(arc: Arc<S, f64, 32>) -> TripleWord<S> {
    angle(arc, &ARCS_F64.atan, &ATAN_LONG, arc.t.high.constant(0.0))
}

/// The angle, from the `fit` to the tail of f. t is 0 or at least 2^−200. `of_sides` is
/// the error that it has from a side that is not exact.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn angle<S: Simd<f64>>(
    Arc { whole, t }: Arc<S, f64, 32>,
    f: &ArcSeries<f64, 32>,
    fit: &LongFit,
    of_sides: Vector<S, f64>,
) -> TripleWord<S> {
    let of_t = t.low.abs().mul_add(t.low.constant(4.0 * U), of_sides);
    let t = DoubleWord::sum(t.high, t.low);
    let z = t.square();
    let mut tail = long_polynomial(fit, z.high);
    tail.low = z.low.mul_add(z.low.constant(fit.leading[1][0]), tail.low);
    let cube = z.times(t);
    let w = cube.times(tail);
    // The low part of the whole angle is too large for the third part, so it is added to `w` first.
    let second = DoubleWord::sum(w.high, whole.low + t.low);

    let most = f.radius * f.radius;
    let slope = t.high.constant(
        most * most * (8.4 * U * fit.rest.coefficients[0].abs() + fit.rest.error) + 64.0 * U * U,
    );
    let floor = whole.high.abs().mul_add(of_t.constant(WHOLE_ERROR), of_t);
    TripleWord::new(
        DoubleWord::fast_sum(whole.high, t.high),
        second.high,
        second.low + w.low,
        cube.high.abs().mul_add(slope, floor),
    )
}

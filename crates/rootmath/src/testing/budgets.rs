//! The error budgets of the cores in triple words, stated again for the [`Probe`](super::Probe).
//!
//! Each is the least radius that the core's derivation allows, as a share of the core's result.

use core::f64::consts::LN_2;

use crate::tables::for_double_words::{EXP_LONG, LOG_LONG};
use crate::tables::layout::{ArcSeries, LongFit};
use crate::width::U;

/// t², or 0 where a bound in proportion to it would underflow.
fn square(t: f64) -> f64 {
    if t.abs() < 1e-130 { 0.0 } else { t * t }
}

/// For e^z. Unless the reduction leaves z as it is, it loses four roundings of the error in the table's entry.
pub fn exponential(z: f64) -> f64 {
    let (step, defect) = (LN_2 / 32.0, 2_f64.powi(-26));
    let steps = (z / step).round();
    let (t, of_reduction) = if steps == 0.0 {
        (z, 0.0)
    } else {
        let t = (z - steps * step).abs() - 2.0 * defect;
        (t.max(0.0), 4.0 * U * defect)
    };
    let of_tail = 1.175e-4 * (0.076 * U + EXP_LONG.rest.error) * square(t);
    // The result is up to 1.011 times the table's power, of which these are shares.
    (of_tail + of_reduction) / 1.011
}

/// For a logarithm of the value `ln`. Below 2^−7.1 only the series counts. Above, the table's
/// logarithm has five roundings of a low part of 138·2^−43, in a result of up to 2.2 times itself.
pub fn logarithm(ln: f64) -> f64 {
    let magnitude = ln.abs();
    if magnitude == 0.0 {
        0.0
    } else if magnitude < 2_f64.powf(-7.2) {
        0.99 * 3.09e-4 * (0.524 * U + LOG_LONG.rest.error) * square(ln) / magnitude
    } else {
        let of_table = (1.0 - 0.0178 / magnitude).max(1.0 / 2.2);
        2.2 * 5.0 * U * 138.0 * 2_f64.powi(-43) * of_table
    }
}

/// For an inverse trigonometric function of the value `angle`. A small one has the error of the
/// series, and a larger one that of the table's angle.
pub fn arc(angle: f64, series: &ArcSeries<f64, 32>, fit: &LongFit) -> f64 {
    let magnitude = angle.abs();
    if magnitude < series.radius / 2.0 {
        let of_tail = 8.2 * U * fit.rest.coefficients[0].abs() + fit.rest.error;
        0.99 * series.radius.powi(4) * of_tail * square(angle)
    } else {
        2_f64.powi(-95) * (1.0 - 1.01 * series.radius / magnitude).max(0.0)
    }
}

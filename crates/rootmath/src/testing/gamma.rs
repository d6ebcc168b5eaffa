//! The error budgets of the gamma function's cores, stated again for the [`Probe`](super::Probe).
//!
//! Each is the least absolute error of ln |Γ(x)| that the derivation allows.

use crate::cores::gamma::double_word::Tier;
use crate::cores::log;
use crate::tables::for_gamma::{SINC, SINC_LONG, STIRLING, STIRLING_LONG, STIRLING_SHORT};
use crate::width::U;

/// |x|, raised by n if it is below that.
fn raised(x: f64, n: f64) -> f64 {
    x.abs() + if x.abs() < n { n } else { 0.0 }
}

/// The roundings of the logarithm's low part.
fn low_parts(w: f64) -> f64 {
    39.0 * U * 138.0 * 2_f64.powi(-43) * (w - 0.5) * (w.ln() - 1.0)
}

/// On the short route for x ≥ 8: four roundings of Stirling's series, its fit, and the low parts. The
/// fifth rounding is that of the ends, which the probe reads after it.
pub fn large_budget(x: f64) -> f64 {
    (4.1 * U / 12.0 + STIRLING_SHORT.error) / x + low_parts(x)
}

/// In double words: the tail of Stirling's series, the sine, and the low parts.
pub fn budget(x: f64, tier: Tier) -> f64 {
    let w = raised(x, 8.0);
    let (tail, sine) = match tier {
        Tier::Fast => (
            (7.2 * U / 360.0 + STIRLING.rest.error) / w.powi(3),
            3.15 * U * 1.02e-4 + SINC.rest.error / 256.0,
        ),
        Tier::Middle => (
            (7.2 * U / 1260.0 + STIRLING_LONG.rest.error) / w.powi(5),
            3.15 * U * 3.62e-8 + SINC_LONG.rest.error / 4096.0,
        ),
    };
    tail + low_parts(w) + if x < 0.0 { sine / 0.637 } else { 0.0 }
}

/// In `f64` lanes: the logarithm's error and eleven roundings, in the leading term.
pub fn wide_budget(x: f64) -> f64 {
    let w = raised(x, 6.0);
    (log::wide::ERROR + 11.0 * U) * (w - 0.5) * w.ln()
}

//! The logarithm in fixed point.
//!
//! # Method
//!
//! A short c brings the significand m to m·c = 1 − r with 0 < r ≤ 2^−6, exact in one word. Then
//! log2 m = −log2 c − Σ r^k/(k·ln 2). That is at least 2^−53 from 0 and 1, so it cannot wrap.
//!
//! # Error budget
//!
//! Two units: the table has 1, or the series 1.04 and its tail 0.25, which pull the other way.

use crate::arith::{Fixed, Fraction, normalize};
use crate::tables::for_fixed::{LOG2_SERIES, REDUCER_LOGS, REDUCERS};

/// log2 x within two units, for a finite x > 0.
#[inline]
pub fn log2<const N: usize>(x: f64) -> Fixed<N> {
    let (significand, scale) = normalize(x);
    let whole = scale + 63;
    if significand == 1 << 63 {
        let fraction = Fraction::ZERO;
        return Fixed { whole, fraction };
    }
    let index = (significand >> 57) as usize % 64;
    let r = ((significand >> 10) * u64::from(REDUCERS[index])).wrapping_neg();
    let terms = LOG2_SERIES[..64 * N / 6].iter();
    let series = terms.rfold(Fraction::ZERO, |sum, coefficient| {
        (sum + Fraction::leading(coefficient)).scaled(r)
    });
    // The first coefficient is above 1, and the table holds only its fraction.
    let series = series + Fraction::word(0, r);
    let fraction = Fraction::leading(&REDUCER_LOGS[index]) - series;
    Fixed { whole, fraction }
}

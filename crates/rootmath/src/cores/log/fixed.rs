//! The logarithm in fixed point.
//!
//! # Method
//!
//! A table gives a c with few bits, for which the significand m has m·c = 1 − r with 0 < r ≤ 2^−6, exact in
//! one limb. Then log2 m = −log2 c − Σ r^k/(k·ln 2). That is at least 2^−53 from 0 and 1, so it cannot wrap.
//!
//! # Error budget
//!
//! Two units: the table has 1, or the series 1.04 and its tail 0.25, whose sign is opposite.

use cpumath_simd::vector::{Scalar, Vector};

use crate::arith::{Approximation, DoubleWord, Fixed, Fraction, normalize};
use crate::tables::for_fixed::{LN_2, LOG2_SERIES, LOG10_2, REDUCER_LOGS, REDUCERS};
use crate::tables::steps::Base;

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
    let series = series + Fraction::of_limb(0, r);
    let fraction = Fraction::leading(&REDUCER_LOGS[index]) - series;
    Fixed { whole, fraction }
}

/// The error of [`log2_of_one_plus`] in units: 2 for the first logarithm, 1.45·3 for ε, and 2·N + 1 for
/// the series.
pub const ONE_PLUS_ERROR: u64 = 20;

/// log2(1 + x), for a finite x > −1.
///
/// With 1 + x = h + l exactly, it is log2 h + log2(1 + ε) for ε = l/h, and |ε| ≤ 2^−53.
#[inline]
pub fn log2_of_one_plus<const N: usize>(x: f64) -> Fixed<N> {
    let sum = DoubleWord::sum(Vector::splat(Scalar, 1.0), Vector::splat(Scalar, x));
    let (high, low) = (sum.high.lane(0), sum.low.lane(0));
    let first = log2(high);
    if low == 0.0 {
        return first;
    }
    let ((divisor, high_scale), (dividend, low_scale)) = (normalize(high), normalize(low));
    let half_ratio = Fraction::ZERO.divided(dividend / 2, divisor);
    let magnitude = half_ratio.shifted_far((high_scale - low_scale - 1) as u32);
    first + log2_near_one(magnitude, low < 0.0)
}

/// log2 x within [`ONE_PLUS_ERROR`] units, for x ≥ 1. Its first 53 bits are h, and ε is below 2^−52.
#[inline]
pub fn log2_of_fixed<const N: usize>(x: Fixed<N>) -> Fixed<N> {
    let bits = 32 - x.whole.leading_zeros();
    let mut rest = x.fraction.shifted(x.whole as u64, bits);
    let top = rest.0[0] >> 11;
    rest.0[0] %= 1 << 11;
    let mut first = log2(top as f64);
    first.whole += bits as i32 - 53;
    first + log2_near_one(rest.times(1 << 53).1.divided(0, top), false)
}

/// log2(1 ± `magnitude`), for a magnitude of at most 2^−52.
#[inline]
fn log2_near_one<const N: usize>(magnitude: Fraction<N>, is_below: bool) -> Fixed<N> {
    let series = LOG2_SERIES[..N + 2]
        .iter()
        .rfold(Fraction::ZERO, |sum, coefficient| {
            Fraction::leading(coefficient).plus_or_minus(sum, !is_below) * magnitude
        });
    Fixed::from(series + magnitude).negated_if(is_below)
}

/// The magnitude of a logarithm to `base`, from the one to base 2 and its error in units.
#[inline]
pub fn rebase<const N: usize>(base: Base, log2: Fixed<N>, error: u64) -> Approximation<N> {
    let magnitude = log2.negated_if(log2.whole < 0);
    let factor = match base {
        Base::E => &LN_2,
        Base::Two => return Approximation::of(magnitude, error),
        Base::Ten => &LOG10_2,
    };
    // The factor is a unit too small at most.
    let error = error + magnitude.whole as u64 + 1 + 2 * N as u64;
    Approximation::of(magnitude.times_fraction(Fraction::leading(factor)), error)
}

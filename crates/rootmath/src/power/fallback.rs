//! The correctly rounded x^y for a finite x > 0, in integer arithmetic alone.
//!
//! # Method
//!
//! A result that could be a midpoint between two floats is a short integer times a power of two.
//! [`dyadic`] finds those, and they are rounded as they stand. Every other result is some way off
//! a midpoint, so [`approximate`] computes 2^(y·log2 x) in fixed point with ever more words,
//! until both ends of its error interval round alike.
//!
//! # Error budget
//!
//! In units of 2^(−64·N), for N ≤ 6 words:
//!
//! | Value | Error | From |
//! |---|---|---|
//! | log2 x | 2 | the table 1, or the series 1.04 and its tail 0.25, which pull the other way |
//! | z = y·log2 x | 2·\|y\| + 1 | the above, and one truncation |
//! | e^t − 1 | 4.1·N + 3 | t = g·ln 2 has 2·N + 1, the last product 2·N, the rest 1.2 |
//! | 2^f, in [1, 2) | 10.2·N + 8 | twice the above, the table 1, one product 2·N |
//! | 2^f, with z's error | 3·\|y\| + 72 | the slope is at most 2·ln 2 |
//! | a quarter of that | \|y\| + 20 | one truncation more |

use cpumath_core::Float;

use super::fraction::Fraction;
use super::tables::{
    EXP_SERIES, LN_2_FRACTION, LOG2_SERIES, POWERS_OF_TWO, REDUCER_LOGS, REDUCERS,
};

/// 2^64. From here on, any base but 1 overflows or underflows: |y·log2 x| > 2900.
pub const HUGE_EXPONENT: f64 = 18_446_744_073_709_551_616.0;

/// 2^-64. Below this, any result rounds to 1: |y·ln x| < 745·2^-64 < 2^-54.
const TINY_EXPONENT: f64 = 1.0 / HUGE_EXPONENT;

/// A power of two beyond every format's range, in both directions.
const OUT_OF_RANGE: i32 = 2048;

/// A binary floating-point format.
#[derive(Clone, Copy)]
pub struct Format {
    precision: i32,
    /// The least subnormal is 2 to this power.
    least: i32,
    infinity: u64,
}

impl Format {
    pub fn of<T: Float>() -> Self {
        let fraction_bits = T::FRACTION_BITS as i32;
        Self {
            precision: fraction_bits + 1,
            least: 1 - T::BIAS - fraction_bits,
            infinity: T::INFINITY.to_word(),
        }
    }

    /// The bits of the float nearest to `integer`·2^`scale`, ties to even. The integer is not 0.
    fn round(self, integer: u64, scale: i32) -> u64 {
        let zeros = integer.leading_zeros();
        let (integer, scale) = (u128::from(integer << zeros), scale - zeros as i32);
        let last_place = (scale + 64 - self.precision).max(self.least);
        let dropped = (last_place - scale).min(65);
        let odd = integer >> dropped & 1;
        let significand = (integer + (1 << (dropped - 1)) - 1 + odd) >> dropped;
        // The significand's leading bit adds the 1 that the exponent field of a normal float lacks.
        let field = (last_place - self.least).min(OUT_OF_RANGE) as u64;
        ((field << (self.precision - 1)) + significand as u64).min(self.infinity)
    }
}

/// The y of x^y: neither NaN nor the reciprocal of zero.
#[derive(Clone, Copy, Debug)]
pub enum Exponent {
    Power(f64),
    /// The reciprocal of this integer.
    Root(i32),
}

/// The bits of x^y, correctly rounded to `format`. Both arguments are values of that format, or
/// integers.
pub fn power(format: Format, x: f64, y: Exponent) -> u64 {
    let size = match y {
        Exponent::Power(y) => y.abs(),
        Exponent::Root(_) => 1.0,
    };
    if x == 1.0 || size < TINY_EXPONENT {
        return format.round(1, 0);
    }
    // No root is a midpoint: `docs/powers.md` has the argument.
    if let Exponent::Power(y) = y {
        if size >= HUGE_EXPONENT {
            let overflows = (x > 1.0) == (y > 0.0);
            return if overflows { format.infinity } else { 0 };
        }
        if let Some((integer, scale)) = dyadic(x, y) {
            return format.round(integer, scale);
        }
    }

    let slack = slack(size);
    let one_word = format.precision < 32 && slack < 1 << 30;
    (one_word.then(|| approximate::<1>(x, y).settle(format, slack)))
        .flatten()
        .or_else(|| approximate::<2>(x, y).settle(format, slack))
        .or_else(|| approximate::<3>(x, y).settle(format, slack))
        // No input is known to lie within 2^-317 of a midpoint, where this could be wrong.
        .unwrap_or_else(|| approximate::<6>(x, y).round(format))
}

/// The error budget's last line, for |y| = `size`.
pub fn slack(size: f64) -> u64 {
    size as u64 + 21
}

/// Splits a positive finite value into an integer with bit 63 set, and a power of two.
fn split(value: f64) -> (u64, i32) {
    let bits = value.to_bits();
    let field = (bits >> 52).max(1);
    let integer = bits - ((field - 1) << 52);
    let zeros = integer.leading_zeros();
    (integer << zeros, field as i32 - 1075 - zeros as i32)
}

/// Splits a positive finite value into an odd integer and a power of two.
fn split_odd(value: f64) -> (u64, i32) {
    let (integer, scale) = split(value);
    let zeros = integer.trailing_zeros();
    (integer >> zeros, scale + zeros as i32)
}

/// x^y as an integer and a power of two, whenever it is an odd integer below 2^64 times one.
///
/// Let x = a·2^e and y = b/2^k, with a odd, and b odd unless k = 0. Then x^y is rational only if
/// x is a perfect 2^k-th power, and has a power of two for its denominator only if a = 1 or b > 0.
fn dyadic(x: f64, y: f64) -> Option<(u64, i32)> {
    let (mut odd, mut scale) = split_odd(x);
    let halvings = (-split_odd(y.abs()).1).max(0);
    // Neither an exponent e ≠ 0 nor an odd a > 1 survives more than 10 square roots.
    if halvings > 10 || scale & ((1 << halvings) - 1) != 0 || (y < 0.0 && odd > 1) {
        return None;
    }
    scale >>= halvings;
    for _ in 0..halvings {
        let root = odd.isqrt();
        if root * root != odd {
            return None;
        }
        odd = root;
    }
    // Saturation is harmless: such a power overflows the integer or is out of range.
    let count = (y * f64::from(1 << halvings)) as i32;
    let scale = scale.saturating_mul(count);
    let integer = odd.checked_pow(count.unsigned_abs())?;
    Some((integer, scale.clamp(-OUT_OF_RANGE, OUT_OF_RANGE)))
}

/// The number `quarter`·2^(`exponent` + 2), with `quarter` in [1/4, 1/2).
pub struct Approximation<const N: usize> {
    pub quarter: Fraction<N>,
    pub exponent: i32,
}

impl<const N: usize> Approximation<N> {
    /// Rounds a value a little above this one, which is therefore no midpoint.
    fn round(&self, format: Format) -> u64 {
        format.round(self.quarter.0[0] | 1, self.exponent + 2 - 64)
    }

    /// The rounded result, if an error of `slack` units cannot change it.
    pub fn settle(&self, format: Format, slack: u64) -> Option<u64> {
        let slack = Fraction::word(N - 1, slack);
        let [low, high] = [self.quarter - slack, self.quarter + slack]
            .map(|quarter| Self { quarter, ..*self }.round(format));
        (low == high).then_some(low)
    }
}

/// x^y to within [`slack`] units, for 2^-64 ≤ |y| < 2^64. A result far out of range stays so.
#[inline(never)]
pub fn approximate<const N: usize>(x: f64, y: Exponent) -> Approximation<N> {
    let (whole, fraction) = log2::<N>(x);
    let below_one = whole < 0;
    let (whole, fraction) = negate_if(below_one, whole, fraction);
    let whole = whole as u64;

    let (negative, whole, fraction) = match y {
        Exponent::Power(y) => {
            let (factor, scale) = split(y.abs());
            let (carry, mut fraction) = fraction.times(factor);
            let mut whole = u128::from(whole) * u128::from(factor) + u128::from(carry);
            let mut shift = scale.unsigned_abs();
            while shift > 0 {
                let bits = shift.min(63);
                fraction = fraction.shifted(whole as u64, bits);
                whole >>= bits;
                shift -= bits;
            }
            (y < 0.0, whole.min(OUT_OF_RANGE as u128) as i32, fraction)
        }
        Exponent::Root(n) => {
            let divisor = u64::from(n.unsigned_abs());
            let fraction = fraction.divided(whole % divisor, divisor);
            (n < 0, (whole / divisor) as i32, fraction)
        }
    };

    let (exponent, fraction) = negate_if(below_one != negative, whole, fraction);
    Approximation {
        quarter: exp2_minus_one(fraction).shifted(1, 2),
        exponent,
    }
}

fn negate_if<const N: usize>(
    negate: bool,
    whole: i32,
    fraction: Fraction<N>,
) -> (i32, Fraction<N>) {
    if negate {
        let borrow = i32::from(fraction != Fraction::ZERO);
        (-whole - borrow, Fraction::ZERO - fraction)
    } else {
        (whole, fraction)
    }
}

/// The whole part and the fraction of log2 x.
///
/// A short c brings the significand m to m·c = 1 − r with 0 < r ≤ 2^-6, exact in one word. Then
/// log2 m = −log2 c − Σ r^k/(k·ln 2). That is at least 2^-53 from 0 and 1, so it cannot wrap.
fn log2<const N: usize>(x: f64) -> (i32, Fraction<N>) {
    let (significand, scale) = split(x);
    if significand == 1 << 63 {
        return (scale + 63, Fraction::ZERO);
    }
    let index = (significand >> 57) as usize % 64;
    let r = ((significand >> 10) * u64::from(REDUCERS[index])).wrapping_neg();
    let terms = LOG2_SERIES[..64 * N / 6].iter();
    let series = terms.rfold(Fraction::ZERO, |sum, coefficient| {
        (sum + Fraction::leading(coefficient)).scaled(r)
    });
    // The first coefficient is above 1, and the table holds only its fraction.
    let series = series + Fraction::word(0, r);
    (scale + 63, Fraction::leading(&REDUCER_LOGS[index]) - series)
}

/// 2^f − 1, from 2^(j/64)·e^t with t < ln(2)/64. Every step rounds down, so it cannot wrap.
fn exp2_minus_one<const N: usize>(mut f: Fraction<N>) -> Fraction<N> {
    let table = Fraction::leading(&POWERS_OF_TWO[(f.0[0] >> 58) as usize]);
    f.0[0] &= u64::MAX >> 6;
    let t = f * Fraction::leading(&LN_2_FRACTION);
    let terms = EXP_SERIES[..6 * N + 1].iter();
    let series = terms.rfold(Fraction::ZERO, |sum, coefficient| {
        (sum + Fraction::leading(coefficient)) * t
    });
    let small = t + series * t;
    table + small + table * small
}

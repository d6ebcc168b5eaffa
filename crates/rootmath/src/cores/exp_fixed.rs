//! The exponential in fixed point.
//!
//! # Method
//!
//! For the fraction f of z, 2^f is 2^(j/64)·e^t with t < ln(2)/64, from a table and a Taylor series.
//! Every step rounds down, so no sum can wrap.
//!
//! # Error budget
//!
//! In units of 2^(−64·N), for N ≤ 6 words and an error of E units in z:
//!
//! | Value | Error | From |
//! |---|---|---|
//! | e^t − 1 | 4.1·N + 3 | t = g·ln 2 has 2·N + 1, the last product 2·N, the rest 1.2 |
//! | 2^f, in [1, 2) | 10.2·N + 8 | twice the above, the table 1, one product 2·N |
//! | 2^f, with z's error | 1.4·E + 70 | the slope is at most 2·ln 2 |
//! | a quarter of that | E/2 + 19 | one truncation more |

use crate::arith::{Approximation, Fixed, Fraction};
use crate::tables::for_fixed::{EXP_SERIES, LN_2, LOG2_10, LOG2_SERIES, POWERS_OF_TWO};
use crate::tables::steps::Base;

/// 2^z, with a fraction in [1/4, 1/2). The error of z is at most twice `half_error` units.
#[inline]
pub fn exp2<const N: usize>(z: Fixed<N>, half_error: u64) -> Approximation<N> {
    let mut f = z.fraction;
    let table = Fraction::leading(&POWERS_OF_TWO[(f.0[0] >> 58) as usize]);
    f.0[0] &= u64::MAX >> 6;
    let t = f * Fraction::leading(&LN_2);
    // Two short chains of products take half as long as one long one.
    let (terms, square) = (EXP_SERIES[..6 * N + 2].as_chunks::<2>().0, t * t);
    let [even, odd] = [0, 1].map(
        #[inline(always)]
        |parity| square.series(terms.iter().map(|pair| &pair[parity])),
    );
    let series = (even + odd * t) * t;
    let small = t + series * t;
    Approximation {
        fraction: (table + small + table * small).shifted(1, 2),
        exponent: z.whole + 2,
        slack: half_error + 19,
    }
}

/// b^x, for 0 < |x| < 2^64. The error of z is |x| units from log2 b, and one truncation. A result
/// beyond 2^±2048 only stays so.
#[inline(never)]
pub fn power<const N: usize>(base: Base, x: f64) -> Approximation<N> {
    let (whole, fraction) = match base {
        Base::E => (1, Fraction::leading(&LOG2_SERIES[0])),
        Base::Two => (1, Fraction::ZERO),
        Base::Ten => (3, Fraction::leading(&LOG2_10)),
    };
    exp2(
        Fixed { whole, fraction }.times_float(x),
        x.abs() as u64 / 2 + 2,
    )
}

/// |e^x − 1|, for 2^−60 ≤ |x| ≤ 1400 and two or more words.
#[inline]
pub fn expm1<const N: usize>(x: f64) -> Approximation<N> {
    let Approximation {
        fraction,
        exponent,
        slack,
    } = power::<N>(Base::E, x);
    let quarter = Fraction::word(0, 1 << 62);
    let shift = exponent.abs_diff(2);
    let (fraction, exponent) = if x > 0.0 {
        (fraction - quarter.shifted_far(shift), exponent)
    } else {
        (quarter - fraction.shifted_far(shift), 2)
    };
    Approximation {
        fraction,
        exponent,
        slack: slack + 1,
    }
}

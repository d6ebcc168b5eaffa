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
use crate::tables::for_fixed::{EXP_SERIES, LN_2, POWERS_OF_TWO};

/// 2^z, with a fraction in [1/4, 1/2). The error of z is at most twice `half_error` units.
#[inline]
pub fn exp2<const N: usize>(z: Fixed<N>, half_error: u64) -> Approximation<N> {
    let mut f = z.fraction;
    let table = Fraction::leading(&POWERS_OF_TWO[(f.0[0] >> 58) as usize]);
    f.0[0] &= u64::MAX >> 6;
    let t = f * Fraction::leading(&LN_2);
    let terms = EXP_SERIES[..6 * N + 1].iter();
    let series = terms.rfold(Fraction::ZERO, |sum, coefficient| {
        (sum + Fraction::leading(coefficient)) * t
    });
    let small = t + series * t;
    Approximation {
        fraction: (table + small + table * small).shifted(1, 2),
        exponent: z.whole + 2,
        slack: half_error + 19,
    }
}

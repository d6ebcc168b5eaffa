//! The exponential in fixed point.
//!
//! # Method
//!
//! With z rounded to k + j/64, 2^z is 2^k·2^(j/64)·e^±t for t ≤ ln(2)/128. A table has the second
//! factor. The Taylor series of sinh t and cosh t give the third, with either sign. For j > 0 the
//! product stays between 2^(1/128) and 2^(127/128), so no sum can wrap.
//!
//! # Error budget
//!
//! In units of 2^(−64·N), for N ≤ 6 limbs and an error of E units in z:
//!
//! | Value | Error | From |
//! |---|---|---|
//! | sinh t | 4.1·N + 1.2 | t has 2·N + 1, the last product 2·N, the terms left out 0.1 |
//! | cosh t − 1 | 3.1·N + 0.3 | half the 2·N of t², the last product, the terms left out |
//! | 2^(j/64)·e^±t, below 2 | 16.4·N + 4 | twice their sum, the table 1, one product 2·N |
//! | With z's error | 1.4·E + 103 | the slope is at most 2·ln 2 |
//! | A quarter of that | E/2 + 27 | one truncation more |
//!
//! For j = 0, e^−t is below 1. It is halved, not quartered, but has only half of these errors.

use crate::arith::{Approximation, Fixed, Fraction};
use crate::tables::for_fixed::{EXP_SERIES, LN_2, LOG2_10, LOG2_SERIES, POWERS_OF_TWO};
use crate::tables::steps::Base;

/// 2^z, as 2^(`steps`/64)·e^±t.
pub struct Split<const N: usize> {
    steps: i32,
    /// Whether the last factor is e^−t.
    is_below: bool,
    sinh: Fraction<N>,
    cosh_less_one: Fraction<N>,
    slack: u64,
}

impl<const N: usize> Split<N> {
    /// The error of z is at most twice `half_error` units.
    #[inline]
    pub fn new(z: Fixed<N>, half_error: u64) -> Self {
        let nearest = (z.fraction.0[0] >> 57).div_ceil(2);
        let is_below = z.fraction.0[0] >> 57 & 1 == 1;
        // For 64 this wraps to 0, and the difference wraps back.
        let step = Fraction::of_limb(0, nearest << 58);
        let gap = if is_below {
            step - z.fraction
        } else {
            z.fraction - step
        };
        let t = gap * Fraction::leading(&LN_2);
        // The first term left out has the degree 2·count + 2. A small t needs fewer.
        let count = (3 * N).min(32 * N / t.0[0].leading_zeros() as usize);
        let (terms, square) = (EXP_SERIES[..2 * count].as_chunks::<2>().0, t * t);
        let [even, odd] = [0, 1].map(
            #[inline(always)]
            |parity| square.series(terms.iter().map(|two| &two[parity])) * square,
        );
        Self {
            steps: 64 * z.whole + nearest as i32,
            is_below,
            sinh: t + odd * t,
            cosh_less_one: even,
            slack: half_error + 27,
        }
    }

    /// b^x, for 0 < |x| < 2^64. The error of z is |x| units from log2 b, and one truncation. Beyond
    /// 2^±2048 the result saturates.
    #[inline(never)]
    pub fn of_power(base: Base, x: f64) -> Self {
        let (whole, fraction) = match base {
            Base::E => (1, Fraction::leading(&LOG2_SERIES[0])),
            Base::Two => (1, Fraction::ZERO),
            Base::Ten => (3, Fraction::leading(&LOG2_10)),
        };
        Self::new(
            Fixed { whole, fraction }.times_float(x),
            x.abs() as u64 / 2 + 2,
        )
    }

    /// 2^z or 2^−z, with a fraction in [1/4, 1/2).
    #[inline]
    pub fn power(&self, is_reciprocal: bool) -> Approximation<N> {
        let steps = if is_reciprocal {
            -self.steps
        } else {
            self.steps
        };
        let table = Fraction::leading(&POWERS_OF_TWO[steps as usize % 64]);
        let (fraction, exponent) = if self.is_below == is_reciprocal {
            let rise = self.sinh + self.cosh_less_one;
            ((table + rise + table * rise).shifted(1, 2), 2)
        } else {
            let fall = self.sinh - self.cosh_less_one;
            match steps % 64 {
                0 => (Fraction(fall.0.map(|limb| !limb)).shifted(0, 1), 1),
                _ => ((table - fall - table * fall).shifted(1, 2), 2),
            }
        };
        Approximation {
            fraction,
            exponent: (steps >> 6) + exponent,
            slack: self.slack,
        }
    }
}

/// 2^z, as in [`Split::new`].
#[inline]
pub fn exp2<const N: usize>(z: Fixed<N>, half_error: u64) -> Approximation<N> {
    Split::new(z, half_error).power(false)
}

/// b^x, as in [`Split::of_power`].
#[inline]
pub fn power<const N: usize>(base: Base, x: f64) -> Approximation<N> {
    Split::of_power(base, x).power(false)
}

/// |e^x − 1|, for 2^−60 ≤ |x| ≤ 1400 and two or more limbs.
#[inline]
pub fn expm1<const N: usize>(x: f64) -> Approximation<N> {
    let Approximation {
        fraction,
        exponent,
        slack,
    } = power::<N>(Base::E, x);
    let quarter = Fraction::of_limb(0, 1 << 62);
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

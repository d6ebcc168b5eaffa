//! Estimates of ordinary results, without branches or tables so that loops over them vectorise.
//!
//! Logarithms sum 2·atanh s with s = (m − 1) / (m + 1) and m in [√½, √2], so s² < 2^-5.
//! Exponentials sum the Taylor series for |r| < 0.35. The coefficients are plain reciprocals of
//! integers.

use super::{
    double_word::DoubleWord,
    number::{Number, over_factorials, polynomial},
};
use crate::format::{scale, two_to};
use std::f64::consts::{LN_2, LOG2_E, SQRT_2};

/// The number `value` · 2^`exponent`, with |`value`| within 2^±900.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub value: DoubleWord,
    pub exponent: i32,
}

impl Estimate {
    #[inline(always)]
    pub fn of(value: impl Number, exponent: i32) -> Self {
        Self {
            value: value.parts(),
            exponent,
        }
    }

    /// The value as one `f64`.
    pub fn to_f64(self) -> f64 {
        scale(self.value.hi, self.exponent)
    }
}

/// A number type in which results are estimated: a double word for `f64` results, else `f64`.
pub(crate) trait Arithmetic: Number {
    /// A bound on the relative error of results that lie in the format's range.
    const BOUND: f64;

    /// The length of a vector of up to [`LONGEST`] elements, or its reciprocal.
    fn norm(floats: &[f64], reciprocal: bool) -> Estimate;

    /// |x|^y, or |x|^(1 / y) for a `root`.
    fn power(x: f64, y: f64, root: bool) -> Estimate;

    /// √|x| or its reciprocal.
    fn square_root(x: f64, reciprocal: bool) -> Estimate;
}

/// The longest vector for which both bounds hold: each element adds at most 2^-53 to the error in
/// `f64`, where vectors have at most four, and 2^-100 in double words.
pub(crate) const LONGEST: usize = 1 << 24;

pub(crate) const LN_2_PARTS: DoubleWord = DoubleWord::new(LN_2, 2.319_046_813_846_299_6e-17);

/// Adding this rounds to an integer, which then lies in the low bits.
pub(crate) const ROUNDER: f64 = (3_u64 << 51) as f64;

/// The coefficients 1 / (2k + 1) of atanh(s) / s.
pub(crate) const ATANH: &[DoubleWord; 19] = &{
    let (mut odd, mut k) = ([DoubleWord::of(1.0); 19], 1);
    while k < 19 {
        odd[k] = DoubleWord::one_over(2 * k as i128 + 1);
        k += 1;
    }
    odd
};
const EXP: &[DoubleWord; 19] = &over_factorials(0, 1);

/// |x| as m · 2^e with m in [1, 2).
#[inline(always)]
pub(crate) fn split(x: f64) -> (f64, i32) {
    let subnormal = x.abs() < f64::MIN_POSITIVE;
    let bits = (x.abs() * if subnormal { two_to(64) } else { 1.0 }).to_bits();
    let m = f64::from_bits(bits & ((1 << 52) - 1) | 1_f64.to_bits());
    (
        m,
        (bits >> 52) as i32 - if subnormal { 1023 + 64 } else { 1023 },
    )
}

/// |x| as m · 2^e with m in [√½, √2].
#[inline(always)]
pub(crate) fn split_near_one(x: f64) -> (f64, i32) {
    let (m, e) = split(x);
    if m > SQRT_2 { (0.5 * m, e + 1) } else { (m, e) }
}

/// The integer nearest to t / ln 2, as a float and as an integer.
#[inline(always)]
pub(crate) fn binades(t: f64) -> (f64, i32) {
    let shifted = t * LOG2_E + ROUNDER;
    (shifted - ROUNDER, shifted.to_bits() as i32)
}

/// Beyond e^±`OUT_OF_RANGE`, every format overflows or underflows to zero.
pub(crate) const OUT_OF_RANGE: f64 = 800.0;

/// ln |x|.
#[inline(always)]
pub(crate) fn ln(x: f64) -> f64 {
    let (m, e) = split_near_one(x);
    let s = (m - 1.0) / (m + 1.0);
    f64::from(e) * LN_2 + 2.0 * s * polynomial(s * s, &ATANH[..10])
}

#[inline(always)]
pub(crate) fn exp(t: f64) -> Estimate {
    let t = t.clamp(-OUT_OF_RANGE, OUT_OF_RANGE);
    let (k, exponent) = binades(t);
    Estimate::of(polynomial(t - k * LN_2, &EXP[..13]), exponent)
}

/// ln |x|. The steps are spelled out because a loop this large would not be unrolled.
#[inline(always)]
pub(crate) fn ln_in_parts(x: f64) -> DoubleWord {
    let (m, e) = split_near_one(x);
    let s = DoubleWord::of(m - 1.0) / DoubleWord::sum(m, 1.0);
    let (z, c) = (s * s, ATANH);
    let tail = DoubleWord::of(polynomial(z.hi, &c[7..17]));
    let sum = c[0]
        + z * (c[1] + z * (c[2] + z * (c[3] + z * (c[4] + z * (c[5] + z * (c[6] + z * tail))))));
    DoubleWord::of(e.into()) * LN_2_PARTS + (s + s) * sum
}

#[inline(always)]
pub(crate) fn exp_in_parts(t: DoubleWord) -> Estimate {
    let t = if t.hi.abs() < OUT_OF_RANGE {
        t
    } else {
        DoubleWord::of(OUT_OF_RANGE.copysign(t.hi))
    };
    let (k, exponent) = binades(t.hi);
    let (r, c) = (t + DoubleWord::of(-k) * LN_2_PARTS, EXP);
    let tail = DoubleWord::of(polynomial(r.hi, &c[9..]));
    let tail = c[5] + r * (c[6] + r * (c[7] + r * (c[8] + r * tail)));
    Estimate::of(
        c[0] + r * (c[1] + r * (c[2] + r * (c[3] + r * (c[4] + r * tail)))),
        exponent,
    )
}

/// The sum of squares as a double word times 4^e, and e.
#[inline(always)]
pub(crate) fn sum_of_squares(floats: &[f64]) -> (DoubleWord, i32) {
    let mut largest = 0;
    for x in floats {
        largest = x.abs().to_bits().max(largest);
    }
    let e = split(f64::from_bits(largest)).1;
    let mut sum = DoubleWord::of(0.0);
    for x in floats {
        let x = scale(*x, -e);
        sum = sum + DoubleWord::product(x, x);
    }
    (sum, e)
}

/// √(`square` · 4^`e`) or its reciprocal.
#[inline(always)]
fn sqrt_in_parts(square: DoubleWord, e: i32, reciprocal: bool) -> Estimate {
    if reciprocal {
        Estimate::of(DoubleWord::of(1.0) / square.sqrt(), -e)
    } else {
        Estimate::of(square.sqrt(), e)
    }
}

/// Powers have the largest error. t = y·ln x has a relative error of fewer than 12 roundings, under
/// 2^-49.4, and |t| < 105 for results in range. So t, and with it the result, is off by 2^-42.6.
///
/// An estimate may have a low part, of which only the sign counts: the result is on that side of
/// the high part, which then has at most 25 bits, and within 2^-50 of it.
impl Arithmetic for f64 {
    const BOUND: f64 = 1.0 / (1_u64 << 40) as f64;

    #[inline(always)]
    fn norm(floats: &[f64], reciprocal: bool) -> Estimate {
        let mut sum = 0.0;
        for x in floats {
            sum += x * x;
        }
        Self::square_root(sum, reciprocal)
    }

    #[inline(always)]
    fn power(x: f64, y: f64, root: bool) -> Estimate {
        exp(if root { ln(x) / y } else { ln(x) * y })
    }

    #[inline(always)]
    fn square_root(x: f64, reciprocal: bool) -> Estimate {
        let root = x.abs().sqrt();
        Estimate::of(if reciprocal { 1.0 / root } else { root }, 0)
    }
}

/// Powers have the largest error. The logarithm sums terms below 2^-39 in `f64` and drops those
/// below 2^-91, so it is good to 2^-89, and t to 2^-79 as |t| < 746. The exponential sums terms
/// below 2^-32 in `f64` and drops those below 2^-85. In all, the result is off by less than 2^-78.
impl Arithmetic for DoubleWord {
    const BOUND: f64 = 1.0 / (1_u128 << 70) as f64;

    #[inline(always)]
    fn norm(floats: &[f64], reciprocal: bool) -> Estimate {
        let (sum, e) = sum_of_squares(floats);
        sqrt_in_parts(sum, e, reciprocal)
    }

    #[inline(always)]
    fn power(x: f64, y: f64, root: bool) -> Estimate {
        // |ln x| is 0 or at least 2^-53, so a larger y changes nothing but could overflow.
        let y = DoubleWord::of(y.clamp(-1e30, 1e30));
        let ln = ln_in_parts(x);
        exp_in_parts(if root { ln / y } else { ln * y })
    }

    #[inline(always)]
    fn square_root(x: f64, reciprocal: bool) -> Estimate {
        let (m, e) = split(x);
        sqrt_in_parts(
            DoubleWord::of(if e & 1 == 1 { 2.0 * m } else { m }),
            e >> 1,
            reciprocal,
        )
    }
}

//! Estimates of e^t and ln(1 + t) that keep their relative accuracy next to t = 0.
//!
//! A bound is given first for `f64` and then for double words, for an exact argument.

use super::{
    double_word::DoubleWord,
    estimate::{ATANH, Estimate, LN_2_PARTS, OUT_OF_RANGE, binades, split, split_near_one},
    number::{Number, over_factorials, series},
};
use crate::format::two_to;

/// Adding 2^-`NEGLIGIBLE` to 1 changes no estimate.
pub(crate) const NEGLIGIBLE: i32 = 200;

/// The number (1 + `fraction`) · 2^`exponent`, with |`fraction`| < 0.42.
#[derive(Clone, Copy)]
pub(crate) struct Exponential<N> {
    pub fraction: N,
    pub exponent: i32,
}

impl<N: Number> Exponential<N> {
    /// e^t, with t clamped just beyond the range of every format.
    ///
    /// r = t − k·ln 2 is exact for k = 0, and otherwise off by |t|·2^-52 or |t|·2^-99: 2^-45.3 or
    /// 2^-89 for results in range. (e^r − 1) / r, for |r| < 0.347, drops terms below 2^-50.8 or
    /// 2^-84.2 and in a double word sums those below 2^-30.6 in `f64`. The fraction is good to
    /// 2^-49.5 or 2^-81.5 for that r, and the whole to 2^-45.2 or 2^-82.5.
    #[inline(always)]
    pub fn of(t: N) -> Self {
        let t = if t.hi().abs() < OUT_OF_RANGE {
            t
        } else {
            N::of(OUT_OF_RANGE.copysign(t.hi()))
        };
        let (k, exponent) = binades(t.hi());
        let r = t - N::of(k) * N::from_parts(LN_2_PARTS);
        Self {
            fraction: r * series::<N, 8>(r, &const { over_factorials::<18>(1, 1) }, 12),
            exponent,
        }
    }

    #[inline(always)]
    pub fn significand(self) -> N {
        N::of(1.0) + self.fraction
    }

    /// The value, which must be at most 1, as one number. Its exponent is clamped at
    /// −[`NEGLIGIBLE`].
    #[inline(always)]
    pub fn small(self) -> N {
        self.significand()
            .times(two_to(self.exponent.max(-NEGLIGIBLE)))
    }

    #[inline(always)]
    pub fn estimate(self) -> Estimate {
        Estimate::of(self.significand(), self.exponent)
    }
}

/// atanh(√z) / √z, which for z < 0 is atan(√−z) / √−z, for |z| < 2^-4.6.
///
/// It drops terms below 2^-50.9 or 2^-89, and in a double word sums those below 2^-36 in `f64`.
#[inline(always)]
pub(crate) fn odd_reciprocals<N: Number>(z: N) -> N {
    series::<N, 7>(z, &ATANH[..18], 10)
}

/// ln(1 + t), as e·ln 2 + 2·atanh(d / (2 + d)) with 1 + d = (1 + t) / 2^e in [√½, √2].
///
/// d is t itself if e = 0. Otherwise the result is above 0.34, and the sum cancels at most one bit.
/// It is good to 2^-49 or 2^-86.
#[inline(always)]
pub(crate) fn ln_1p<N: Number>(t: N) -> N {
    let sum = N::of(1.0) + t;
    let e = split_near_one(sum.hi()).1;
    let d = if e == 0 {
        t
    } else {
        sum.scaled(-e) - N::of(1.0)
    };
    let s = d / (N::of(2.0) + d);
    N::of(e.into()) * N::from_parts(LN_2_PARTS) + s.times(2.0) * odd_reciprocals(s * s)
}

/// |x|, as a significand and an exponent.
#[inline(always)]
pub(crate) fn magnitude(x: f64) -> Estimate {
    let (m, e) = split(x);
    Estimate::of(m, e)
}

/// For a function of size `slope`·|x|·(1 + O(x)): the `estimate`, or for |x| < 2^-100, where a low
/// part might underflow, `slope`·|x|.
#[inline(always)]
pub(crate) fn linear_if_tiny<N: Number>(x: f64, slope: DoubleWord, estimate: Estimate) -> Estimate {
    if N::HAS_LOW & (x.abs() < two_to(-100)) {
        let (m, e) = split(x);
        Estimate::of(DoubleWord::of(m) * slope, e)
    } else {
        estimate
    }
}

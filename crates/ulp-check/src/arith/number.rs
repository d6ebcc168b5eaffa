//! One interface to `f64` and [`Pair`], so that an estimate is written once for both.

use super::pair::Pair;
use crate::format::scale;
use std::{
    hint::select_unpredictable,
    ops::{Add, Div, Mul, Neg, Sub},
};

/// An operation is good to 2^-53 of its result in `f64`, and to 2^-100 of its largest operand or
/// result in a [`Pair`].
pub(crate) trait Number:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    const PAIRED: bool;

    /// As much of `pair` as the type holds.
    fn from_pair(pair: Pair) -> Self;

    fn pair(self) -> Pair;

    fn root(self) -> Self;

    #[inline(always)]
    fn of(x: f64) -> Self {
        Self::from_pair(Pair::of(x))
    }

    #[inline(always)]
    fn hi(self) -> f64 {
        self.pair().hi
    }

    /// The product with plus or minus a power of two, or with zero.
    #[inline(always)]
    fn times(self, power: f64) -> Self {
        let Pair { hi, lo } = self.pair();
        Self::from_pair(Pair {
            hi: hi * power,
            lo: lo * power,
        })
    }

    /// The product with 2^`exponent`, for any exponent.
    #[inline(always)]
    fn scaled(self, exponent: i32) -> Self {
        let Pair { hi, lo } = self.pair();
        Self::from_pair(Pair {
            hi: scale(hi, exponent),
            lo: scale(lo, exponent),
        })
    }
}

impl Number for f64 {
    const PAIRED: bool = false;

    #[inline(always)]
    fn from_pair(pair: Pair) -> Self {
        pair.hi
    }

    #[inline(always)]
    fn pair(self) -> Pair {
        Pair::of(self)
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }
}

impl Number for Pair {
    const PAIRED: bool = true;

    #[inline(always)]
    fn from_pair(pair: Pair) -> Self {
        pair
    }

    #[inline(always)]
    fn pair(self) -> Pair {
        self
    }

    #[inline(always)]
    fn root(self) -> Self {
        if self.hi == 0.0 { self } else { self.sqrt() }
    }
}

/// `if`, part by part. With several branches on whole pairs, a loop may not vectorise.
#[inline(always)]
pub(crate) fn select<N: Number>(condition: bool, yes: N, no: N) -> N {
    let (yes, no) = (yes.pair(), no.pair());
    N::from_pair(Pair {
        hi: select_unpredictable(condition, yes.hi, no.hi),
        lo: select_unpredictable(condition, yes.lo, no.lo),
    })
}

/// A polynomial as c0 + x·(odd terms + x·even terms), two chains that the CPU runs side by side.
#[inline(always)]
pub(crate) fn polynomial(x: f64, c: &[Pair]) -> f64 {
    c[0].hi + x * (every_other(x * x, &c[1..]) + x * every_other(x * x, &c[2..]))
}

/// Horner's rule on c0, c2, c4 and so on.
#[inline(always)]
fn every_other(x: f64, c: &[Pair]) -> f64 {
    let mut k = (c.len() - 1) / 2;
    let mut sum = c[2 * k].hi;
    while k > 0 {
        k -= 1;
        sum = sum * x + c[2 * k].hi;
    }
    sum
}

/// Calls `step` with `COUNT` − 1 down to 0, for a count of up to 12. The calls are spelled out
/// because a loop over pairs is too large to be unrolled, and would keep its caller's from
/// vectorising.
#[inline(always)]
pub(crate) fn count_down<const COUNT: usize>(mut step: impl FnMut(usize)) {
    const { assert!(COUNT <= 12) };
    macro_rules! steps {
        ($($k:literal)*) => { $(if const { COUNT >= $k } { step($k - 1) })* };
    }
    steps!(12 11 10 9 8 7 6 5 4 3 2 1);
}

/// Σ c\[k\]·x^k. An `f64` takes the first `short` terms. A pair takes all, and sums those from
/// `PAIRED` on in `f64`.
#[inline(always)]
pub(crate) fn series<N: Number, const PAIRED: usize>(x: N, c: &[Pair], short: usize) -> N {
    if !N::PAIRED {
        return N::of(polynomial(x.hi(), &c[..short]));
    }
    let mut sum = N::of(polynomial(x.hi(), &c[PAIRED..]));
    count_down::<PAIRED>(
        #[inline(always)]
        |k| sum = N::from_pair(c[k]) + x * sum,
    );
    sum
}

/// 1 / `first`!, 1 / (`first` + `step`)! and so on.
pub(crate) const fn over_factorials<const LEN: usize>(first: i128, step: i128) -> [Pair; LEN] {
    let mut all = [Pair::of(1.0); LEN];
    let (mut k, mut n, mut factorial) = (0, 0, 1);
    while k < LEN {
        while n < first + step * k as i128 {
            n += 1;
            factorial *= n;
        }
        all[k] = Pair::one_over(factorial);
        k += 1;
    }
    all
}

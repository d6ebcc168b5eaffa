//! One interface to `f64` and [`DoubleWord`], so that an estimate is written once for both.

use super::double_word::DoubleWord;
use crate::format::scale;
use std::{
    hint::select_unpredictable,
    ops::{Add, Div, Mul, Neg, Sub},
};

/// An operation is good to 2^-53 of its result in `f64`, and to 2^-100 of its largest operand or
/// result in a [`DoubleWord`].
pub(crate) trait Number:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// Whether it is a double word.
    const HAS_LOW: bool;

    /// As much of a double word as the type holds.
    fn from_parts(parts: DoubleWord) -> Self;

    fn parts(self) -> DoubleWord;

    fn root(self) -> Self;

    #[inline(always)]
    fn of(x: f64) -> Self {
        Self::from_parts(DoubleWord::of(x))
    }

    #[inline(always)]
    fn hi(self) -> f64 {
        self.parts().hi
    }

    /// The exact product with ±2^k or with zero.
    #[inline(always)]
    fn times(self, power: f64) -> Self {
        let DoubleWord { hi, lo } = self.parts();
        Self::from_parts(DoubleWord::new(hi * power, lo * power))
    }

    /// The product with 2^`exponent`, for any exponent.
    #[inline(always)]
    fn scaled(self, exponent: i32) -> Self {
        let DoubleWord { hi, lo } = self.parts();
        Self::from_parts(DoubleWord::new(scale(hi, exponent), scale(lo, exponent)))
    }
}

impl Number for f64 {
    const HAS_LOW: bool = false;

    #[inline(always)]
    fn from_parts(parts: DoubleWord) -> Self {
        parts.hi
    }

    #[inline(always)]
    fn parts(self) -> DoubleWord {
        DoubleWord::of(self)
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }
}

impl Number for DoubleWord {
    const HAS_LOW: bool = true;

    #[inline(always)]
    fn from_parts(parts: DoubleWord) -> Self {
        parts
    }

    #[inline(always)]
    fn parts(self) -> DoubleWord {
        self
    }

    #[inline(always)]
    fn root(self) -> Self {
        if self.hi == 0.0 { self } else { self.sqrt() }
    }
}

/// Selects each part on its own, as several branches on double words can stop a loop vectorising.
#[inline(always)]
pub(crate) fn select<N: Number>(condition: bool, yes: N, no: N) -> N {
    let (yes, no) = (yes.parts(), no.parts());
    N::from_parts(DoubleWord::new(
        select_unpredictable(condition, yes.hi, no.hi),
        select_unpredictable(condition, yes.lo, no.lo),
    ))
}

/// A polynomial as c0 + x·(odd terms + x·even terms), two chains that the CPU runs side by side.
#[inline(always)]
pub(crate) fn polynomial(x: f64, c: &[DoubleWord]) -> f64 {
    c[0].hi + x * (every_other(x * x, &c[1..]) + x * every_other(x * x, &c[2..]))
}

/// Horner's rule on c0, c2, c4 and so on.
#[inline(always)]
fn every_other(x: f64, c: &[DoubleWord]) -> f64 {
    let mut k = (c.len() - 1) / 2;
    let mut sum = c[2 * k].hi;
    while k > 0 {
        k -= 1;
        sum = sum * x + c[2 * k].hi;
    }
    sum
}

/// Calls `step` with `COUNT` − 1 down to 0, for a count of up to 12. The calls are spelled out
/// because the compiler does not unroll a loop this large, and the caller's loop would then not
/// vectorise.
#[inline(always)]
pub(crate) fn count_down<const COUNT: usize>(mut step: impl FnMut(usize)) {
    const { assert!(COUNT <= 12) };
    macro_rules! steps {
        ($($k:literal)*) => { $(if const { COUNT >= $k } { step($k - 1) })* };
    }
    steps!(12 11 10 9 8 7 6 5 4 3 2 1);
}

/// Σ c\[k\]·x^k. An `f64` takes the first `short` terms. A double word takes all, but sums those
/// after the first `HEAD` in `f64`.
#[inline(always)]
pub(crate) fn series<N: Number, const HEAD: usize>(x: N, c: &[DoubleWord], short: usize) -> N {
    if !N::HAS_LOW {
        return N::of(polynomial(x.hi(), &c[..short]));
    }
    let mut sum = N::of(polynomial(x.hi(), &c[HEAD..]));
    count_down::<HEAD>(
        #[inline(always)]
        |k| sum = N::from_parts(c[k]) + x * sum,
    );
    sum
}

/// 1 / `first`!, 1 / (`first` + `step`)! and so on.
pub(crate) const fn over_factorials<const N: usize>(first: i128, step: i128) -> [DoubleWord; N] {
    let mut all = [DoubleWord::of(1.0); N];
    let (mut k, mut n, mut factorial) = (0, 0, 1);
    while k < N {
        while n < first + step * k as i128 {
            n += 1;
            factorial *= n;
        }
        all[k] = DoubleWord::one_over(factorial);
        k += 1;
    }
    all
}

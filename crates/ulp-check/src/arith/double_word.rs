//! Double-word (double-double) arithmetic. Each operation is good to 2^-100 of its largest operand
//! or result, barring underflow.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// The unevaluated sum hi + lo, with lo at most half an ulp of hi.
#[derive(Clone, Copy)]
pub(crate) struct DoubleWord {
    pub hi: f64,
    pub lo: f64,
}

impl DoubleWord {
    #[inline(always)]
    pub const fn new(hi: f64, lo: f64) -> Self {
        Self { hi, lo }
    }

    #[inline(always)]
    pub const fn of(hi: f64) -> Self {
        Self { hi, lo: 0.0 }
    }

    /// 1 / n, with a low part if n is below 2^47.
    pub const fn one_over(n: i128) -> Self {
        if n >> 47 != 0 {
            return Self::of(1.0 / n as f64);
        }
        let (hi, unit) = (1.0 / n as f64, (1_i128 << 100) as f64);
        let remainder = (1 << 100) - (hi * unit) as i128 * n;
        Self::new(hi, remainder as f64 / n as f64 / unit)
    }

    /// a + b exactly (Knuth).
    #[inline(always)]
    pub fn sum(a: f64, b: f64) -> Self {
        let hi = a + b;
        let b_part = hi - a;
        Self::new(hi, (a - (hi - b_part)) + (b - b_part))
    }

    /// a · b exactly.
    #[inline(always)]
    pub fn product(a: f64, b: f64) -> Self {
        Self::new(a * b, a.mul_add(b, -(a * b)))
    }

    /// a + b, exactly if |a| ≥ |b| (Dekker).
    #[inline(always)]
    fn ordered_sum(a: f64, b: f64) -> Self {
        Self::new(a + b, b - ((a + b) - a))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let root = self.hi.sqrt();
        Self::ordered_sum(
            root,
            (root.mul_add(-root, self.hi) + self.lo) / (2.0 * root),
        )
    }
}

impl Add for DoubleWord {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let top = Self::sum(self.hi, other.hi);
        Self::ordered_sum(top.hi, top.lo + (self.lo + other.lo))
    }
}

impl Sub for DoubleWord {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for DoubleWord {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.hi, -self.lo)
    }
}

impl Mul for DoubleWord {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let top = Self::product(self.hi, other.hi);
        Self::ordered_sum(top.hi, top.lo + (self.hi * other.lo + self.lo * other.hi))
    }
}

impl Div for DoubleWord {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        let quotient = self.hi / other.hi;
        let remainder = quotient.mul_add(-other.hi, self.hi) + (self.lo - quotient * other.lo);
        Self::ordered_sum(quotient, remainder / other.hi)
    }
}

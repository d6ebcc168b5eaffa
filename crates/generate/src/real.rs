//! Real numbers in fixed point, with far more bits than any table keeps.

use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};

/// Bits after the point. Each operation loses at most one unit in the last of them.
const POINT: usize = 640;

/// The floating-point type of a table.
#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    F32,
    F64,
}

/// A multiple of 2^-[`POINT`].
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Real(BigInt);

impl Real {
    pub fn ratio(numerator: i64, denominator: i64) -> Self {
        Self((BigInt::from(numerator) << POINT) / denominator)
    }

    pub fn integer(n: i64) -> Self {
        Self::ratio(n, 1)
    }

    pub fn from_f64(x: f64) -> Self {
        Self(BigInt::from_f64(x * 2f64.powi(POINT as i32)).expect("a finite value"))
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().expect("a finite value") / 2f64.powi(POINT as i32)
    }

    /// The nearest value of `kind`, unless this is within 2^-53 of a tie.
    pub fn nearest(&self, kind: Type) -> f64 {
        match kind {
            Type::F32 => (self.to_f64() as f32).into(),
            Type::F64 => self.to_f64(),
        }
    }

    pub fn ln_2() -> Self {
        Self::integer(2).ln()
    }

    pub fn pi() -> Self {
        Self(scaled_pi(POINT))
    }

    /// An angle of 2^`power` radians in turns, modulo 1.
    pub fn turns(power: usize) -> Self {
        let bits = POINT + power + 8;
        let turns = (BigInt::from(1) << (POINT + power + bits - 1)) / scaled_pi(bits);
        Self(turns % (BigInt::from(1) << POINT))
    }

    /// The nearest multiple of 2^-`bits`.
    pub fn round(&self, bits: usize) -> Self {
        let dropped = POINT - bits;
        Self((&self.0 + (BigInt::from(1) << (dropped - 1))) >> dropped << dropped)
    }

    /// The first `count` 64-bit limbs after the point, for a value that is not negative.
    pub fn limbs(&self, count: usize) -> Vec<u64> {
        let limb = |i| (&self.0 >> (POINT - 64 * i)) & BigInt::from(u64::MAX);
        (1..=count).filter_map(|i| limb(i).to_u64()).collect()
    }

    pub fn abs(&self) -> Self {
        Self(self.0.abs())
    }

    pub fn pow(&self, n: usize) -> Self {
        (0..n).fold(Self::integer(1), |product, _| product * self)
    }

    pub fn sqrt(&self) -> Self {
        Self((&self.0 << POINT).sqrt())
    }

    /// The arctangent, by Euler's series.
    pub fn atan(&self) -> Self {
        let first = self.clone() / &(self.pow(2) + &Self::integer(1));
        let ratio = first.clone() * self;
        series(first, |k| Self::ratio(2 * k, 2 * k + 1) * &ratio)
    }

    /// The arcsine of a value below 1.
    pub fn asin(&self) -> Self {
        (self.clone() / &(Self::integer(1) - &self.pow(2)).sqrt()).atan()
    }

    /// The natural logarithm, as 2·atanh((x − 1)/(x + 1)).
    pub fn ln(&self) -> Self {
        let one = Self::integer(1);
        let t = (self.clone() - &one) / &(self.clone() + &one);
        let square = t.pow(2);
        series(t * &Self::integer(2), |k| {
            Self::ratio(2 * k - 1, 2 * k + 1) * &square
        })
    }

    pub fn exp(&self) -> Self {
        series(Self::integer(1), |k| self.clone() / &Self::integer(k))
    }
}

/// π·2^`bits` to about a unit, by Machin's formula.
fn scaled_pi(bits: usize) -> BigInt {
    const GUARD: usize = 32;
    let arccot = |n: i64| -> BigInt {
        let first = (BigInt::from(1) << (bits + GUARD)) / n;
        let powers = std::iter::successors(Some(first), |power| Some(power / -(n * n)));
        let terms = powers.take_while(|power| !power.is_zero()).zip(0_i64..);
        terms.map(|(power, k)| power / (2 * k + 1)).sum()
    };
    (arccot(5) * 16 - arccot(239) * 4) >> GUARD
}

/// Sums a series in which term k is term k − 1 times `ratio(k)`, until the terms vanish.
fn series(first: Real, ratio: impl Fn(i64) -> Real) -> Real {
    (1..)
        .scan(first, |term, k| {
            let next = term.clone() * &ratio(k);
            Some(std::mem::replace(term, next))
        })
        .take_while(|term| !term.0.is_zero())
        .sum()
}

impl Add<&Real> for Real {
    type Output = Self;
    fn add(self, other: &Self) -> Self {
        Self(self.0 + &other.0)
    }
}

impl Sub<&Real> for Real {
    type Output = Self;
    fn sub(self, other: &Self) -> Self {
        Self(self.0 - &other.0)
    }
}

impl Mul<&Real> for Real {
    type Output = Self;
    fn mul(self, other: &Self) -> Self {
        // Rounding the magnitude lets negative terms of a series reach zero too.
        let (sign, magnitude) = (self.0 * &other.0).into_parts();
        Self(BigInt::from_biguint(sign, magnitude >> POINT))
    }
}

impl Div<&Real> for Real {
    type Output = Self;
    fn div(self, other: &Self) -> Self {
        Self((self.0 << POINT) / &other.0)
    }
}

impl Neg for Real {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sum for Real {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        Self(terms.map(|term| term.0).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::{E, FRAC_1_PI, LN_2, LN_10, PI};

    #[test]
    fn known_constants_come_out() {
        assert_eq!(Real::integer(2).ln().to_f64(), LN_2);
        assert_eq!(Real::ratio(1, 10).ln().to_f64(), -LN_10);
        assert_eq!(Real::integer(1).exp().to_f64(), E);
        assert_eq!(Real::pi().to_f64(), PI);
        assert_eq!(Real::turns(1).to_f64(), FRAC_1_PI);
        assert_eq!(Real::ratio(1, 3).limbs(2), [u64::MAX / 3; 2]);
    }

    #[test]
    fn exp_undoes_ln_to_600_bits() {
        for numerator in [33, 50, 64, 127] {
            let x = Real::ratio(numerator, 64);
            assert_eq!(x.ln().exp().round(600), x);
        }
    }
}

//! Fixed point with thousands of bits, which judges all 384 of the last tier's.
//!
//! It shares no table and no reduction with the library. It has enough bits for the worst cases without a
//! reduction: the sine of 2^1023, and an `erfc` of 2^−1074 from terms of 2^1074.

use core::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::LazyLock;
use std::vec::Vec;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, SquareRoot, UnsignedAbs};

use super::slack::integer;
use crate::arith::{Approximation, decompose};

/// The bits after the point.
const POINT: usize = 2816;

/// A multiple of 2^−[`POINT`].
#[derive(Clone)]
pub struct Long(IBig);

impl Long {
    /// How far `approximation` is from the absolute value of this number, as a share of its slack.
    pub fn share_of_slack(&self, approximation: Approximation<6>) -> f64 {
        let unit = (POINT as i32 + approximation.exponent - 384) as usize;
        let centre = IBig::from(integer(approximation.fraction)) << unit;
        let distance = (centre - self.0.clone().unsigned_abs()).unsigned_abs();
        (distance >> (unit - 8)).to_f64().value() / 256.0 / approximation.slack as f64
    }

    /// The number of bits before the point, which is negative for a small number.
    fn magnitude(&self) -> i32 {
        (&self.0).unsigned_abs().bit_len() as i32 - POINT as i32
    }

    /// About this number over 2^`power`, which must be at least its magnitude.
    fn roughly(&self, power: i32) -> f64 {
        let top = (&self.0 << 64) >> (POINT as i32 + power) as usize;
        top.to_f64().value() / 2_f64.powi(64)
    }

    pub fn pi() -> Self {
        static PI: LazyLock<Long> = LazyLock::new(|| Long::from(0.0).atan2(-1.0));
        PI.clone()
    }

    pub fn abs(self) -> Self {
        Self(self.0.unsigned_abs().into())
    }

    pub fn is_below(&self, limit: f64) -> bool {
        self.0 < Self::from(limit).0
    }

    pub fn square(self) -> Self {
        self.clone() * self
    }

    pub fn sqrt(self) -> Self {
        Self((self.0.unsigned_abs() << POINT).sqrt().into())
    }

    /// This number over 2^k, for a k that makes a Taylor series short, and that k.
    fn halved(self) -> (Self, usize) {
        let halvings = (self.magnitude() + 48).max(0) as usize;
        (Self(self.0 >> halvings), halvings)
    }

    /// The terms x^k/k! that are not zero.
    fn taylor_terms(self) -> impl Iterator<Item = Self> {
        let next = move |(term, k): &(Self, u32)| {
            let term = (term.clone() * self.clone()).0 / k;
            (!term.is_zero()).then_some((Self(term), k + 1))
        };
        core::iter::successors(Some((1.0.into(), 1)), next).map(|(term, _)| term)
    }

    pub fn exp(self) -> Self {
        let (small, halvings) = self.halved();
        let root = small.taylor_terms().fold(Self::from(0.0), Add::add);
        (0..halvings).fold(root, |power, _| power.square())
    }

    pub fn sin(self) -> Self {
        self.sin_cos().0
    }

    pub fn cos(self) -> Self {
        self.sin_cos().1
    }

    fn sin_cos(self) -> (Self, Self) {
        let (small, halvings) = self.halved();
        let mut sums = [const { IBig::ZERO }; 4];
        for (k, term) in small.taylor_terms().enumerate() {
            sums[k % 4] += term.0;
        }
        let first = (Self(&sums[1] - &sums[3]), Self(&sums[0] - &sums[2]));
        (0..halvings).fold(first, |(sin, cos), _| {
            (sin.clone() * cos.clone() * 2.0, cos.square() - sin.square())
        })
    }

    /// By Halley's method, of which each step triples the correct bits.
    pub fn ln(self) -> Self {
        let power = self.magnitude();
        let guess = self.roughly(power).ln() + f64::from(power) * core::f64::consts::LN_2;
        (0..4).fold(guess.into(), |ln: Self, _| {
            let power = ln.clone().exp();
            ln + (self.clone() - power.clone()) * 2.0 / (self.clone() + power)
        })
    }

    /// The angle of the point (x, `self`). Each step adds the tangent of what is missing, and so
    /// triples the correct bits.
    pub fn atan2(self, x: impl Into<Self>) -> Self {
        let (y, x): (Self, Self) = (self, x.into());
        let power = y.magnitude().max(x.magnitude());
        let guess = y.roughly(power).atan2(x.roughly(power));
        (0..4).fold(guess.into(), |angle: Self, _| {
            let (sin, cos) = angle.clone().sin_cos();
            let across = y.clone() * cos.clone() - x.clone() * sin.clone();
            angle + across / (x.clone() * cos + y.clone() * sin)
        })
    }

    /// ln |Γ| to 500 bits, by Stirling's series from 256 on, the recurrence and the reflection formula.
    pub fn ln_gamma(self) -> Self {
        /// B₂ₖ/(2k·(2k − 1)) for k up to 50, from the series of x/(e^x − 1).
        static TERMS: LazyLock<Vec<Long>> = LazyLock::new(|| {
            let divisor: Vec<_> = Long::from(1.0).taylor_terms().skip(2).collect();
            let mut quotient = std::vec![Long::from(1.0)];
            for _ in 0..100 {
                let products = quotient.iter().rev().zip(&divisor);
                quotient.push(-Long(
                    products.map(|(a, b)| (a.clone() * b.clone()).0).sum(),
                ));
            }
            let term = |k: usize| Long((1..2 * k - 1).fold(quotient[2 * k].0.clone(), Mul::mul));
            (1..=50).map(term).collect()
        });
        if self.0 < IBig::ZERO {
            let sine = (Self::pi() * self.clone()).sin().abs();
            return (Self::pi() / sine).ln() - (-self + 1.0).ln_gamma();
        }
        let (mut w, mut product) = (self, Self::from(1.0));
        while w.magnitude() <= 8 {
            (product, w) = (product * w.clone(), w + 1.0);
        }
        let step = Self::from(1.0) / w.clone().square();
        let terms = TERMS.iter().cloned();
        let series = terms.rfold(Self::from(0.0), |sum, term| sum * step.clone() + term);
        let logs = (w.clone() - 0.5) * w.clone().ln() - (product / (Self::pi() * 2.0).sqrt()).ln();
        logs - w.clone() + series / w
    }

    /// By its Maclaurin series.
    pub fn erf(self) -> Self {
        let terms = (-self.clone().square()).taylor_terms().zip(0_u32..);
        let sum = terms.map(|(term, k)| term.0 / (2 * k + 1)).sum();
        Self(sum) * self * 2.0 / Self::pi().sqrt()
    }
}

impl From<f64> for Long {
    fn from(x: f64) -> Self {
        let (digits, exponent) = decompose(x.abs());
        let magnitude = IBig::from(digits) << (POINT as i32 + exponent) as usize;
        Self(if x < 0.0 { -magnitude } else { magnitude })
    }
}

impl Neg for Long {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<T: Into<Self>> Add<T> for Long {
    type Output = Self;

    fn add(self, other: T) -> Self {
        Self(self.0 + other.into().0)
    }
}

impl<T: Into<Self>> Sub<T> for Long {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self(self.0 - other.into().0)
    }
}

impl<T: Into<Self>> Mul<T> for Long {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        Self((self.0 * other.into().0) >> POINT)
    }
}

impl<T: Into<Self>> Div<T> for Long {
    type Output = Self;

    fn div(self, other: T) -> Self {
        Self((self.0 << POINT) / other.into().0)
    }
}

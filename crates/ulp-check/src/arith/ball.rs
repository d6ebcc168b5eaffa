//! Ball arithmetic: big floats that carry a bound on their own error, so that a formula needs no
//! analysis. If cancellation leaves too few bits, the error is large and the precision rises.

use super::big;
use crate::{Exact, Format, format::scale};
use dashu_int::{
    IBig, UBig,
    ops::{BitTest, SquareRoot, UnsignedAbs},
};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// The exponent that stands for a size or error of zero. Its negative stands for infinity.
const NOTHING: i32 = -(1 << 28);

/// A real number within 2^`error` of `centre` · 2^`exponent`.
#[derive(Clone)]
pub(crate) struct Ball {
    centre: IBig,
    exponent: i32,
    error: i32,
    /// The precision of results. An operation takes the greater of its operands'.
    pub bits: usize,
}

/// The first 128 bits of `formula` at x. It never returns if the value fits in 128 bits.
pub(crate) fn evaluate(x: f64, formula: impl Fn(Ball) -> Ball) -> Exact {
    // The margin covers what a formula without cancellation loses.
    big::with_rising_precision(|bits| formula(Ball::of(x, bits + 48)).settled())
}

/// An integer times 2^`places`, rounded down.
fn shifted(integer: &IBig, places: i32) -> IBig {
    if places >= 0 {
        integer << places as usize
    } else {
        integer >> places.unsigned_abs() as usize
    }
}

fn length(integer: &IBig) -> i32 {
    integer.unsigned_abs().bit_len() as i32
}

impl Ball {
    /// A finite float, exactly.
    pub fn of(x: f64, bits: usize) -> Self {
        let (significand, exponent) = Format::F64.unpack(x.to_bits());
        let centre = significand as i64 * x.signum() as i64;
        Self::new(centre.into(), exponent, NOTHING, bits.max(64))
    }

    pub fn of_integer(integer: IBig, bits: usize) -> Self {
        Self::new(integer, 0, NOTHING, bits)
    }

    /// Truncates the centre to `bits` bits.
    pub fn new(centre: IBig, exponent: i32, error: i32, bits: usize) -> Self {
        let excess = (length(&centre) - bits as i32).max(0);
        let error = match excess {
            0 => error,
            _ => error.max(exponent + excess) + 1,
        };
        Self {
            centre: centre >> excess as usize,
            exponent: exponent + excess,
            error: error.clamp(NOTHING, -NOTHING),
            bits,
        }
    }

    pub fn with_bits(self, bits: usize) -> Self {
        Self::new(self.centre, self.exponent, self.error, bits)
    }

    /// The centre's size is in [2^(top − 1), 2^top).
    pub fn top(&self) -> i32 {
        if self.centre.is_zero() {
            NOTHING
        } else {
            self.exponent + length(&self.centre)
        }
    }

    /// Whether the centre is negative.
    pub fn is_negative(&self) -> bool {
        self.centre < IBig::ZERO
    }

    /// Whether the error is at most a quarter of the size.
    fn is_narrow(&self) -> bool {
        self.error <= self.top() - 3
    }

    /// All of the ball is below 2 to this power in size.
    pub fn ceiling(&self) -> i32 {
        self.top().max(self.error) + 1
    }

    /// The centre cut to half the precision, as an exact number whose square is exact too.
    pub fn short_centre(&self) -> Self {
        let places = self.bits as i32 / 2 - self.top();
        Self::new(self.floor(places), -places, NOTHING, self.bits)
    }

    /// The same centre, with 2^`error` more doubt.
    pub fn widened(self, error: i32) -> Self {
        let error = self.error.max(error) + 1;
        Self::new(self.centre, self.exponent, error, self.bits)
    }

    pub fn unknown(bits: usize) -> Self {
        Self::new(IBig::ZERO, 0, -NOTHING, bits)
    }

    /// The centre times 2^`places`, rounded down.
    pub fn floor(&self, places: i32) -> IBig {
        shifted(&self.centre, self.exponent + places)
    }

    /// The approximate centre, for choices that affect only the speed of convergence.
    pub fn roughly(&self) -> f64 {
        let places = 60 - length(&self.centre);
        let top = i64::try_from(shifted(&self.centre, places)).expect("it has 60 bits");
        scale(top as f64, self.exponent - places)
    }

    /// The product with 2^`power`.
    pub fn scaled(self, power: i32) -> Self {
        let (exponent, error) = (self.exponent + power, self.error + power);
        Self::new(self.centre, exponent, error, self.bits)
    }

    pub fn square(&self) -> Self {
        self.clone() * self.clone()
    }

    /// The square root of a number that is not negative.
    pub fn sqrt(self) -> Self {
        if !self.is_narrow() {
            // It is below 2^(error + 4).
            return Self::new(IBig::ZERO, 0, self.error / 2 + 3, self.bits);
        }
        let least = 2 * self.bits as i32 - length(&self.centre);
        let places = least + (self.exponent - least).rem_euclid(2);
        let root = shifted(&self.centre, places).unsigned_abs().sqrt();
        let exponent = (self.exponent - places) / 2;
        // |√a − √b| ≤ |a − b| / √a.
        let error = self.error - ((self.top() - 1) >> 1);
        Self::new(root.into(), exponent, error.max(exponent) + 1, self.bits)
    }

    /// 1 + t₁ + t₂ + …, where each term is the last times this number and `ratio`(k), a numerator
    /// of at most 2k over a denominator. Once the terms fall they must go on falling to below the
    /// last place, and what follows then must be at most twice the next term.
    ///
    /// In fixed point each step loses under 2 units, which later steps magnify at most by the
    /// largest term A. An error δ in this number moves term k by under 4k²·A·δ. So n terms and
    /// their tail are off by under 16n³·A·max(δ, 1 unit).
    pub fn series(&self, ratio: impl Fn(u64) -> (u64, u64)) -> Self {
        if self.error > -32 {
            return Self::unknown(self.bits);
        }
        let w = self.bits;
        let (z, alternates) = (self.floor(w as i32).unsigned_abs(), self.is_negative());
        let mut term = UBig::ONE << w;
        let (mut sums, mut longest, mut k) = ([UBig::ZERO, UBig::ZERO], 0, 0);
        while !term.is_zero() {
            longest = longest.max(term.bit_len());
            sums[usize::from(alternates && k % 2 == 1)] += &term;
            k += 1;
            let (above, below) = ratio(k);
            term = ((term * &z * above) >> w) / below;
        }
        let [plus, minus] = sums.map(IBig::from);
        let growth = (longest - w) as i32 + 3 * (k.ilog2() as i32 + 1) + 4;
        let error = self.error.max(-(w as i32)) + 1 + growth;
        Self::new(plus - minus, -(w as i32), error, w)
    }

    /// The number, if all of the ball has the same first 128 bits.
    fn settled(self) -> Option<Exact> {
        let slack = (self.error - self.exponent).max(0);
        if length(&self.centre) < slack + 130 {
            return None;
        }
        let negative = self.is_negative();
        big::enclosed(self.centre.unsigned_abs(), self.exponent, slack as usize)
            .map(|size| size.negated_if(negative))
    }
}

impl Neg for Ball {
    type Output = Self;

    fn neg(mut self) -> Self {
        self.centre = -self.centre;
        self
    }
}

/// A float as an exact operand, which leaves the precision to the other.
impl From<f64> for Ball {
    fn from(x: f64) -> Self {
        Self::of(x, 0)
    }
}

impl<T: Into<Ball>> Add<T> for Ball {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other: Self = other.into();
        let bits = self.bits.max(other.bits);
        let finest = self.exponent.min(other.exponent);
        let exponent = finest.max(self.top().max(other.top()) - bits as i32);
        let lost = if exponent > finest { exponent } else { NOTHING };
        let centre = self.floor(-exponent) + other.floor(-exponent);
        let error = self.error.max(other.error).max(lost) + 2;
        Self::new(centre, exponent, error, bits)
    }
}

impl<T: Into<Ball>> Sub<T> for Ball {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl<T: Into<Ball>> Mul<T> for Ball {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        let other: Self = other.into();
        let error = (self.error + other.top())
            .max(other.error + self.top())
            .max(self.error + other.error);
        let (exponent, bits) = (self.exponent + other.exponent, self.bits.max(other.bits));
        Self::new(self.centre * other.centre, exponent, error + 2, bits)
    }
}

impl<T: Into<Ball>> Div<T> for Ball {
    type Output = Self;

    fn div(self, other: T) -> Self {
        let other: Self = other.into();
        let bits = self.bits.max(other.bits);
        if !other.is_narrow() {
            return Self::unknown(bits);
        }
        // a / b is off by (δa + |a / b|·δb) / (|b| − δb), and by one unit.
        let (above, below) = (self.top(), other.top());
        let error = self.error.max(above - below + 1 + other.error) + 1 - (below - 2);
        let places = bits as i32 + length(&other.centre) - length(&self.centre);
        let exponent = self.exponent - places - other.exponent;
        let centre = shifted(&self.centre, places) / other.centre;
        Self::new(centre, exponent, error.max(exponent) + 1, bits)
    }
}

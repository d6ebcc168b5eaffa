//! Fixed-point numbers with `N` limbs after the point, for the last tier. A *unit* is 2^(−64·N).

use core::array;
use core::ops::{Add, Mul, Sub};

use super::format::normalize;

/// The number `whole` + `fraction`.
#[derive(Clone, Copy, Debug)]
pub struct Fixed<const N: usize> {
    pub whole: i32,
    pub fraction: Fraction<N>,
}

impl<const N: usize> Fixed<N> {
    /// The integer part of a product saturates here. 2 to this power is beyond every format's range.
    const LIMIT: u128 = 2048;

    /// The exact negative, if `negate`.
    #[inline]
    pub fn negated_if(self, negate: bool) -> Self {
        if !negate {
            return self;
        }
        Self {
            whole: -self.whole - i32::from(self.fraction != Fraction::ZERO),
            fraction: Fraction::ZERO - self.fraction,
        }
    }

    /// The product with y, truncated toward zero by less than a unit, for 0 < |y| < 2^64. A product beyond
    /// ±2048 is only known to be beyond it.
    #[inline]
    pub fn times_float(self, y: f64) -> Self {
        self.times_normalized(normalize(y), y < 0.0)
    }

    /// The same for a y of up to 64 bits, whose magnitude is given as by [`normalize`].
    #[inline(always)]
    pub fn times_normalized(self, (factor, scale): (u64, i32), is_negative: bool) -> Self {
        let magnitude = self.negated_if(self.whole < 0);
        let (carry, mut fraction) = magnitude.fraction.times(factor);
        let mut whole = magnitude.whole as u128 * u128::from(factor) + u128::from(carry);
        let mut shift = scale.unsigned_abs();
        while shift > 0 {
            let bits = shift.min(63);
            fraction = fraction.shifted(whole as u64, bits);
            whole >>= bits;
            shift -= bits;
        }
        let whole = whole.min(Self::LIMIT) as i32;
        Self { whole, fraction }.negated_if((self.whole < 0) != is_negative)
    }

    /// The product of a number that is not negative with a fraction, less than 2·N units too small.
    #[inline]
    pub fn times_fraction(self, factor: Fraction<N>) -> Self {
        let (whole, fraction) = factor.times(self.whole as u64);
        let whole = whole as i32;
        Self { whole, fraction } + Self::from(self.fraction * factor)
    }

    /// The quotient by n ≠ 0, truncated toward zero by less than a unit.
    #[inline]
    pub fn divided(self, n: i32) -> Self {
        let magnitude = self.negated_if(self.whole < 0);
        let (whole, divisor) = (magnitude.whole as u64, u64::from(n.unsigned_abs()));
        let quotient = Self {
            whole: (whole / divisor) as i32,
            fraction: magnitude.fraction.divided(whole % divisor, divisor),
        };
        quotient.negated_if((self.whole < 0) != (n < 0))
    }
}

impl<const N: usize> From<Fraction<N>> for Fixed<N> {
    fn from(fraction: Fraction<N>) -> Self {
        Self { whole: 0, fraction }
    }
}

impl<const N: usize> Add for Fixed<N> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let fraction = self.fraction + other.fraction;
        let whole = self.whole + other.whole + i32::from(fraction.0 < self.fraction.0);
        Self { whole, fraction }
    }
}

/// A multiple of one unit in [0, 1), highest limb first. Sums wrap, and all else rounds down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fraction<const N: usize>(pub [u64; N]);

impl<const N: usize> Fraction<N> {
    pub const ZERO: Self = Self([0; N]);

    /// The first `N` limbs of a table entry.
    pub fn leading(limbs: &[u64; 6]) -> Self {
        Self(array::from_fn(|i| limbs[i]))
    }

    /// The fraction whose only nonzero limb is at `index`.
    pub fn of_limb(index: usize, limb: u64) -> Self {
        Self(array::from_fn(|i| if i == index { limb } else { 0 }))
    }

    /// The 64 bits from the leading set bit on, and how many zeros come before it. Only the first
    /// two limbs are read, and they are not both zero.
    pub fn leading_bits(self) -> (u64, u32) {
        let top = u128::from(self.0[0]) << 64 | self.0.get(1).map_or(0, |&limb| u128::from(limb));
        let zeros = top.leading_zeros();
        ((top << zeros >> 64) as u64, zeros)
    }

    /// The exact product with an integer: its whole part and its fraction.
    pub fn times(mut self, factor: u64) -> (u64, Self) {
        let mut carry = 0;
        for limb in self.0.iter_mut().rev() {
            let full = u128::from(*limb) * u128::from(factor) + u128::from(carry);
            (carry, *limb) = ((full >> 64) as u64, full as u64);
        }
        (carry, self)
    }

    /// The product with `factor`/2^64, less than one unit too small.
    pub fn scaled(self, factor: u64) -> Self {
        let (whole, rest) = self.times(factor);
        Self(array::from_fn(
            |i| if i == 0 { whole } else { rest.0[i - 1] },
        ))
    }

    /// The fraction of (`whole` + `self`) / 2^`bits`, for `bits` from 1 to 63.
    pub fn shifted(mut self, mut whole: u64, bits: u32) -> Self {
        for limb in &mut self.0 {
            (whole, *limb) = (*limb, whole << (64 - bits) | *limb >> bits);
        }
        self
    }

    /// `self` / 2^`bits`, for any number of bits.
    pub fn shifted_far(mut self, mut bits: u32) -> Self {
        bits = bits.min(64 * N as u32);
        while bits > 0 {
            self = self.shifted(0, bits.min(63));
            bits -= bits.min(63);
        }
        self
    }

    /// (`remainder` + `self`) / `divisor`, for a remainder below the divisor.
    pub fn divided(mut self, mut remainder: u64, divisor: u64) -> Self {
        for limb in &mut self.0 {
            let quotient = (u128::from(remainder) << 64 | u128::from(*limb)) / u128::from(divisor);
            remainder = limb.wrapping_sub((quotient as u64).wrapping_mul(divisor));
            *limb = quotient as u64;
        }
        self
    }

    /// c₀ + c₁·`self` + c₂·`self`² + …, by Horner's scheme. The sum must stay below 1.
    #[inline(always)]
    pub fn series<'a>(
        self,
        mut coefficients: impl DoubleEndedIterator<Item = &'a [u64; 6]>,
    ) -> Self {
        let last = coefficients.next_back().map_or(Self::ZERO, Self::leading);
        coefficients.rfold(last, |sum, coefficient| {
            sum * self + Self::leading(coefficient)
        })
    }

    /// The sum, or if `is_minus` the difference, with no branch.
    #[inline]
    pub fn plus_or_minus(mut self, other: Self, is_minus: bool) -> Self {
        let mut carry = u64::from(is_minus);
        let flip = carry.wrapping_neg();
        for i in (0..N).rev() {
            let full = u128::from(self.0[i]) + u128::from(other.0[i] ^ flip) + u128::from(carry);
            (carry, self.0[i]) = ((full >> 64) as u64, full as u64);
        }
        self
    }
}

impl<const N: usize> Add for Fraction<N> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.plus_or_minus(other, false)
    }
}

impl<const N: usize> Sub for Fraction<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.plus_or_minus(other, true)
    }
}

impl<const N: usize> Mul for Fraction<N> {
    type Output = Self;

    /// Less than 2·N units too small.
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        // Hardly an input needs six limbs, so that long code is not repeated at each use.
        if N < 6 {
            self.product(other)
        } else {
            self.product_by_call(&other)
        }
    }
}

impl<const N: usize> Fraction<N> {
    #[inline(never)]
    fn product_by_call(&self, other: &Self) -> Self {
        self.product(*other)
    }

    /// Each row of the long multiplication drops the low half of its last product, and the products after that.
    #[inline(always)]
    fn product(self, other: Self) -> Self {
        let mut sum = [0; N];
        for row in (0..N).rev() {
            let product = |i: usize| u128::from(self.0[row]) * u128::from(other.0[i]);
            let mut carry = product(N - 1 - row) >> 64;
            for i in (row + 1..N).rev() {
                let full = product(i - row - 1) + u128::from(sum[i]) + carry;
                (carry, sum[i]) = (full >> 64, full as u64);
            }
            sum[row] = carry as u64;
        }
        Self(sum)
    }
}

//! Fixed-point fractions of `N` words, for the fall-back. A *unit* is 2^(−64·N).

use core::array;
use core::ops::{Add, Mul, Sub};

/// A multiple of one unit in [0, 1), highest word first. Sums wrap, and all else rounds down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fraction<const N: usize>(pub [u64; N]);

impl<const N: usize> Fraction<N> {
    pub const ZERO: Self = Self([0; N]);

    /// The first `N` words of a table entry.
    pub fn leading(words: &[u64; 6]) -> Self {
        Self(array::from_fn(|i| words[i]))
    }

    /// The fraction whose only word that is not zero is at `index`.
    pub fn word(index: usize, word: u64) -> Self {
        Self(array::from_fn(|i| if i == index { word } else { 0 }))
    }

    /// The exact product with an integer: its whole part and its fraction.
    pub fn times(mut self, factor: u64) -> (u64, Self) {
        let mut carry = 0;
        for word in self.0.iter_mut().rev() {
            let wide = u128::from(*word) * u128::from(factor) + u128::from(carry);
            (carry, *word) = ((wide >> 64) as u64, wide as u64);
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
        for word in &mut self.0 {
            (whole, *word) = (*word, whole << (64 - bits) | *word >> bits);
        }
        self
    }

    /// (`remainder` + `self`) / `divisor`, for a remainder below the divisor.
    pub fn divided(mut self, mut remainder: u64, divisor: u64) -> Self {
        for word in &mut self.0 {
            let quotient = (u128::from(remainder) << 64 | u128::from(*word)) / u128::from(divisor);
            remainder = word.wrapping_sub((quotient as u64).wrapping_mul(divisor));
            *word = quotient as u64;
        }
        self
    }

    fn add_with_carry(mut self, other: Self, mut carry: u64) -> Self {
        for i in (0..N).rev() {
            let wide = u128::from(self.0[i]) + u128::from(other.0[i]) + u128::from(carry);
            (carry, self.0[i]) = ((wide >> 64) as u64, wide as u64);
        }
        self
    }
}

impl<const N: usize> Add for Fraction<N> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.add_with_carry(other, 0)
    }
}

impl<const N: usize> Sub for Fraction<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add_with_carry(Self(array::from_fn(|i| !other.0[i])), 1)
    }
}

impl<const N: usize> Mul for Fraction<N> {
    type Output = Self;

    /// Less than 2·N units too small: each row of the long multiplication drops the low half of
    /// its last product, and the products after that.
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let mut sum = [0; N];
        for row in (0..N).rev() {
            let product = |i: usize| u128::from(self.0[row]) * u128::from(other.0[i]);
            let mut carry = product(N - 1 - row) >> 64;
            for i in (row + 1..N).rev() {
                let wide = product(i - row - 1) + u128::from(sum[i]) + carry;
                (carry, sum[i]) = (wide >> 64, wide as u64);
            }
            sum[row] = carry as u64;
        }
        Self(sum)
    }
}

//! Exact non-negative numbers, long enough for any sum of squares of `f64` values.

use core::cmp::Ordering;

use super::format::decompose;

/// Squares span 2·2098 bits. Adding 2^64 of them takes 64 more, and two factors a limb each.
const LIMBS: usize = 70;

/// `limbs[..len]` · 2^`exponent`, least significant limb first. The top limb is not zero.
#[derive(Clone)]
pub struct Dyadic {
    limbs: [u64; LIMBS],
    len: usize,
    exponent: i32,
}

impl Dyadic {
    /// `mantissa` · 2^`exponent`.
    #[inline]
    pub fn new(mantissa: u64, exponent: i32) -> Self {
        let mut limbs = [0; LIMBS];
        limbs[0] = mantissa;
        Self {
            limbs,
            len: usize::from(mantissa != 0),
            exponent,
        }
    }

    /// |x|, for finite x.
    #[inline]
    pub fn magnitude(x: f64) -> Self {
        let (mantissa, exponent) = decompose(x);
        Self::new(mantissa, exponent)
    }

    /// Σx², for finite values.
    #[inline]
    pub fn sum_of_squares(values: impl Iterator<Item = f64> + Clone) -> Self {
        let terms = values.map(decompose).filter(|&(mantissa, _)| mantissa != 0);
        // Counting from the smallest term keeps ordinary sums a few limbs long.
        let least = terms
            .clone()
            .map(|(_, exponent)| exponent)
            .min()
            .unwrap_or(0);
        let mut sum = Self::new(0, 2 * least);
        for (mantissa, exponent) in terms {
            sum.add(u128::from(mantissa).pow(2), 2 * (exponent - least) as usize);
        }
        while sum.len > 0 && sum.limbs[sum.len - 1] == 0 {
            sum.len -= 1;
        }
        sum
    }

    /// Adds `term` · 2^`position` units. It may leave zero limbs on top.
    #[inline]
    fn add(&mut self, term: u128, position: usize) {
        let (mut at, shift) = (position / 64, position % 64);
        let shifted = term << shift;
        let mut carry = 0;
        for part in [
            shifted as u64,
            (shifted >> 64) as u64,
            (term >> 64 << shift >> 64) as u64,
        ] {
            carry += u128::from(self.limbs[at]) + u128::from(part);
            self.limbs[at] = carry as u64;
            carry >>= 64;
            at += 1;
        }
        while carry != 0 {
            carry += u128::from(self.limbs[at]);
            self.limbs[at] = carry as u64;
            carry >>= 64;
            at += 1;
        }
        self.len = self.len.max(at);
    }

    /// Multiplies by `mantissa` · 2^`exponent`, which is not zero.
    #[inline]
    pub fn multiply(&mut self, mantissa: u64, exponent: i32) {
        let mut carry = 0;
        for limb in &mut self.limbs[..self.len] {
            carry += u128::from(*limb) * u128::from(mantissa);
            *limb = carry as u64;
            carry >>= 64;
        }
        if carry != 0 {
            self.limbs[self.len] = carry as u64;
            self.len += 1;
        }
        self.exponent += exponent;
    }

    pub fn is_zero(&self) -> bool {
        self.len == 0
    }

    /// The e with 2^(e − 1) ≤ self < 2^e. The number is not zero.
    pub fn binade(&self) -> i32 {
        self.exponent + 64 * self.len as i32 - self.limbs[self.len - 1].leading_zeros() as i32
    }

    /// The `index`th group of 64 bits, counting down from the leading one. The number is not zero.
    pub fn digit(&self, index: usize) -> u64 {
        let from_top = |i: usize| self.len.checked_sub(i + 1).map_or(0, |at| self.limbs[at]);
        let two_limbs = u128::from(from_top(index)) << 64 | u128::from(from_top(index + 1));
        (two_limbs << from_top(0).leading_zeros() >> 64) as u64
    }

    /// Orders two numbers, neither of them zero.
    pub fn compare(&self, other: &Self) -> Ordering {
        self.binade().cmp(&other.binade()).then_with(|| {
            let indices = 0..self.len.max(other.len);
            indices
                .clone()
                .map(|i| self.digit(i))
                .cmp(indices.map(|i| other.digit(i)))
        })
    }
}

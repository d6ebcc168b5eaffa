//! Exact non-negative numbers, long enough for any sum of squares of `f64` values.

use core::cmp::Ordering;

use super::format::{Format, decompose};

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

    /// `limbs` · 2^`exponent`, without the zero limbs at either end.
    pub fn from_limbs(limbs: &[u64], exponent: i32) -> Self {
        let start = limbs.iter().position(|&limb| limb != 0).unwrap_or(0);
        let end = limbs.iter().rposition(|&limb| limb != 0);
        let mut number = Self::new(0, 0);
        if let Some(end) = end {
            number.len = end + 1 - start;
            number.limbs[..number.len].copy_from_slice(&limbs[start..=end]);
            number.exponent = exponent + 64 * start as i32;
        }
        number
    }

    /// self − `root`², unless that is negative. Both exponents are multiples of 64, and self and the
    /// square lie within the same [`LIMBS`] limbs.
    pub fn minus_square(&self, root: &Self) -> Option<Self> {
        let exponent = self.exponent.min(2 * root.exponent);
        let offset = |of: i32| (of - exponent) as usize / 64;
        let end = offset(self.exponent) + self.len;
        let mut limbs = [0; LIMBS];
        limbs[offset(self.exponent)..end].copy_from_slice(&self.limbs[..self.len]);
        let factors = &root.limbs[..root.len];
        for (row, &a) in factors.iter().enumerate() {
            let (mut at, mut borrow) = (offset(2 * root.exponent) + row, 0);
            let mut factors = factors.iter();
            while factors.len() > 0 || borrow != 0 {
                borrow += u128::from(a) * u128::from(*factors.next().unwrap_or(&0));
                let limb = limbs.get_mut(at)?;
                let (difference, wrapped) = limb.overflowing_sub(borrow as u64);
                *limb = difference;
                borrow = (borrow >> 64) + u128::from(wrapped);
                at += 1;
            }
        }
        Some(Self::from_limbs(&limbs[..end], exponent))
    }

    /// The nearest value, ties to even.
    pub fn round(&self, format: Format) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        let is_inexact = self.last_bit() < self.binade() - 64;
        format.nearest(self.digit(0) | u64::from(is_inexact), self.binade() - 64)
    }

    /// The largest e such that the number is a multiple of 2^e. The number is not zero.
    pub fn last_bit(&self) -> i32 {
        let zero_limbs = self.limbs.iter().take_while(|&&limb| limb == 0).count();
        self.exponent + 64 * zero_limbs as i32 + self.limbs[zero_limbs].trailing_zeros() as i32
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

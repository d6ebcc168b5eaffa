//! [`Mask`]: the result of a comparison.

use core::fmt;
use core::ops::{BitAnd, BitOr, Not};

use super::leaf::leaf;
use super::{Simd, Vector};
use crate::Float;

/// One truth value for each lane of a [`Vector`], combined with `&`, `|` and `!`. No method panics.
#[derive(Clone, Copy)]
pub struct Mask<S: Simd<T>, T: Float> {
    token: S,
    raw: S::Mask,
}

impl<S: Simd<T>, T: Float> fmt::Debug for Mask<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries((0..S::LANES).map(|i| self.bits() >> i & 1 == 1))
            .finish()
    }
}

impl<S: Simd<T>, T: Float> Mask<S, T> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn from_raw(token: S, raw: S::Mask) -> Self {
        Self { token, raw }
    }

    /// Lane i's truth value in bit i.
    #[doc = example!("assert_eq!(v(1.0).lt(v(2.0)).bits(), 1);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn bits(self) -> u64 {
        leaf!(self as this => this.token.mask_bits(this.raw))
    }

    /// Whether any lane is set.
    #[doc = example!("assert!(v(1.0).lt(v(2.0)).any());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn any(self) -> bool {
        self.bits() != 0
    }

    /// Whether every lane is set.
    #[doc = example!("assert!(v(1.0).lt(v(2.0)).all());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn all(self) -> bool {
        leaf!(self as this => this.token.mask_all(this.raw))
    }

    /// The bits of `yes` in the lanes that are set, and of `no` in the others.
    #[doc = example!("assert_eq!(v(1.0).lt(v(2.0)).select(v(3.0), v(4.0)).lane(0), 3.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn select(self, yes: Vector<S, T>, no: Vector<S, T>) -> Vector<S, T> {
        leaf!(self as this, yes, no => yes.with(this.token.select(this.raw, yes.raw, no.raw)))
    }
}

impl<S: Simd<T>, T: Float> BitAnd for Mask<S, T> {
    type Output = Self;
    #[cfg_attr(not(unoptimized), inline(always))]
    fn bitand(self, other: Self) -> Self {
        leaf!(self as this, other => Self::from_raw(this.token, this.token.mask_and(this.raw, other.raw)))
    }
}

impl<S: Simd<T>, T: Float> BitOr for Mask<S, T> {
    type Output = Self;
    #[cfg_attr(not(unoptimized), inline(always))]
    fn bitor(self, other: Self) -> Self {
        leaf!(self as this, other => Self::from_raw(this.token, this.token.mask_or(this.raw, other.raw)))
    }
}

impl<S: Simd<T>, T: Float> Not for Mask<S, T> {
    type Output = Self;
    #[cfg_attr(not(unoptimized), inline(always))]
    fn not(self) -> Self {
        Self::from_raw(self.token, self.token.mask_not(self.raw))
    }
}

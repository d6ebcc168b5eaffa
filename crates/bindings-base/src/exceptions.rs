//! The exceptions of IEEE 754.

use core::ops::{BitOr, BitOrAssign};

/// A set of IEEE 754's exceptions. "Inexact" is not among them: nearly every result is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exceptions(u8);

impl Exceptions {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// A NaN from inputs that are not, or a signalling NaN among the inputs. C's `EDOM`.
    pub const INVALID: Self = Self(1);
    /// An exact infinity from finite inputs: a pole. C's `ERANGE`, as are the next two.
    pub const DIVIDE_BY_ZERO: Self = Self(2);
    /// A finite value that rounded to infinity.
    pub const OVERFLOW: Self = Self(4);
    /// A subnormal result, even an exact one, or a value that rounded to zero.
    pub const UNDERFLOW: Self = Self(8);

    /// Whether all of `other` is in this set.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The set as a mask with these bits for invalid, divide-by-zero, overflow and underflow.
    #[inline]
    pub fn to_mask(self, bits: [u32; 4]) -> u32 {
        let raised = (0..4).filter(|i| self.0 >> i & 1 == 1);
        raised.fold(0, |mask, i| mask | bits[i])
    }
}

impl BitOr for Exceptions {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Exceptions {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

//! The two floating-point types that lanes hold.

use core::fmt::Display;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::Element;

/// `f32` or `f64`. Sealed.
///
/// The methods are exact, except that `from_f64` rounds to nearest, and none panics. A bit pattern
/// of either width travels in the low bits of a `u64`, called a word.
///
/// ```
/// use cpumath_core::Float;
///
/// assert_eq!(1.0f32.to_word(), 0x3f80_0000);
/// assert_eq!(f32::from_word(0x3f80_0000).to_f64(), 1.0);
/// assert_eq!(f32::from_f64(-0.1).magnitude(), 0.1);
/// assert_eq!(f64::power_of_two(-2), 0.25);
/// assert!(!Float::is_nan(1.0f64));
/// ```
pub trait Float:
    Element<Wide = Self>
    + Display
    + Default
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
    /// Positive zero.
    const ZERO: Self;
    /// One.
    const ONE: Self;
    /// Positive infinity.
    const INFINITY: Self;
    /// A quiet NaN.
    const NAN: Self;
    /// The width of the type.
    const BITS: u32 = 8 * size_of::<Self>() as u32;
    /// The number of stored significand bits: 23 or 52.
    const FRACTION_BITS: u32;
    /// The exponent's bias: 127 or 1023.
    const BIAS: i32 = (1 << (Self::BITS - Self::FRACTION_BITS - 2)) - 1;
    /// The word with only the sign bit set.
    const SIGN_BIT: u64 = 1 << (Self::BITS - 1);

    /// The bit pattern, zero-extended.
    fn to_word(self) -> u64;
    /// The value whose bit pattern is the low bits of `word`.
    fn from_word(word: u64) -> Self;
    /// The same value as an `f64`.
    fn to_f64(self) -> f64;
    /// The nearest value to `x`.
    fn from_f64(x: f64) -> Self;
    /// The value with its sign bit cleared.
    fn magnitude(self) -> Self;
    /// Whether the value is a NaN.
    fn is_nan(self) -> bool;

    /// 2 to the power `exponent`, which must be in the normal range.
    #[inline(always)]
    fn power_of_two(exponent: i32) -> Self {
        Self::from_word(((exponent + Self::BIAS) as u64) << Self::FRACTION_BITS)
    }
}

impl Float for f32 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const INFINITY: Self = f32::INFINITY;
    const NAN: Self = f32::NAN;
    const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;

    #[inline(always)]
    fn to_word(self) -> u64 {
        self.to_bits().into()
    }
    #[inline(always)]
    fn from_word(word: u64) -> Self {
        Self::from_bits(word as u32)
    }
    #[inline(always)]
    fn to_f64(self) -> f64 {
        self.into()
    }
    #[inline(always)]
    fn from_f64(x: f64) -> Self {
        x as f32
    }
    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }
    #[inline(always)]
    fn is_nan(self) -> bool {
        f32::is_nan(self)
    }
}

impl Float for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const INFINITY: Self = f64::INFINITY;
    const NAN: Self = f64::NAN;
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

    #[inline(always)]
    fn to_word(self) -> u64 {
        self.to_bits()
    }
    #[inline(always)]
    fn from_word(word: u64) -> Self {
        Self::from_bits(word)
    }
    #[inline(always)]
    fn to_f64(self) -> f64 {
        self
    }
    #[inline(always)]
    fn from_f64(x: f64) -> Self {
        x
    }
    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }
    #[inline(always)]
    fn is_nan(self) -> bool {
        f64::is_nan(self)
    }
}

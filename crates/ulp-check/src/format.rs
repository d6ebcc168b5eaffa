//! The four binary formats. Most of the crate works on bit patterns and a run-time [`Format`], so
//! it is compiled once and never relies on a type's own conversions.

use crate::{UnknownName, name};
use std::{fmt, str::FromStr};

/// A binary floating-point format. Its values are passed as bit patterns in a `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Format {
    /// IEEE 754 binary16.
    F16,
    /// bfloat16: the top half of an `f32`.
    Bf16,
    /// IEEE 754 binary32.
    F32,
    /// IEEE 754 binary64.
    F64,
}

/// The width and precision of each format.
const LAYOUTS: &[(u32, i32); 4] = &[(16, 11), (16, 8), (32, 24), (64, 53)];

impl Format {
    /// Every format.
    pub const ALL: [Self; 4] = [Self::F16, Self::Bf16, Self::F32, Self::F64];

    /// The name of the Rust type.
    ///
    /// ```
    /// assert_eq!(ulp_check::Format::Bf16.name(), "bf16");
    /// ```
    pub const fn name(self) -> &'static str {
        ["f16", "bf16", "f32", "f64"][self as usize]
    }

    /// The size of a value in bits.
    ///
    /// ```
    /// assert_eq!(ulp_check::Format::F32.width(), 32);
    /// ```
    #[inline]
    pub const fn width(self) -> u32 {
        LAYOUTS[self as usize].0
    }

    /// The number of significant bits, the hidden one included.
    ///
    /// ```
    /// assert_eq!(ulp_check::Format::F32.precision(), 24);
    /// ```
    #[inline]
    pub const fn precision(self) -> i32 {
        LAYOUTS[self as usize].1
    }

    /// The value of a bit pattern, exactly. Every NaN gives a quiet NaN.
    ///
    /// ```
    /// assert_eq!(ulp_check::Format::F16.decode(0x7bff), 65504.0);
    /// ```
    #[inline(always)]
    pub fn decode(self, bits: u64) -> f64 {
        if self == Self::F64 {
            return if self.is_nan(bits) {
                f64::NAN
            } else {
                f64::from_bits(bits)
            };
        }
        let (significand, exponent) = self.unpack(bits);
        let finite = f64::from(significand as i32) * two_to(exponent);
        let infinite = if self.is_nan(bits) {
            f64::NAN
        } else {
            f64::INFINITY
        };
        let size = if self.magnitude(bits) < self.infinity() {
            finite
        } else {
            infinite
        };
        if self.is_negative(bits) { -size } else { size }
    }

    /// The exponent of the largest binade.
    #[inline]
    pub(crate) const fn max_exponent(self) -> i32 {
        (1 << (self.width() as i32 - self.precision() - 1)) - 1
    }

    /// The exponent of the least normal value.
    #[inline]
    pub(crate) const fn min_exponent(self) -> i32 {
        1 - self.max_exponent()
    }

    /// The exponent of the least subnormal value.
    #[inline]
    pub(crate) const fn least_exponent(self) -> i32 {
        self.min_exponent() - self.precision() + 1
    }

    #[inline]
    pub(crate) const fn sign(self) -> u64 {
        1 << (self.width() - 1)
    }

    #[inline]
    pub(crate) const fn least_normal(self) -> u64 {
        1 << (self.precision() - 1)
    }

    #[inline]
    pub(crate) const fn one(self) -> u64 {
        self.max_exponent() as u64 * self.least_normal()
    }

    #[inline]
    pub(crate) const fn infinity(self) -> u64 {
        self.sign() - self.least_normal()
    }

    #[inline]
    pub(crate) const fn nan(self) -> u64 {
        self.infinity() | self.least_normal() >> 1
    }

    #[inline]
    pub(crate) const fn magnitude(self, bits: u64) -> u64 {
        bits & (self.sign() - 1)
    }

    #[inline]
    pub(crate) const fn is_negative(self, bits: u64) -> bool {
        bits & self.sign() != 0
    }

    #[inline]
    pub(crate) const fn is_nan(self, bits: u64) -> bool {
        self.magnitude(bits) > self.infinity()
    }

    pub(crate) const fn is_signalling(self, bits: u64) -> bool {
        self.is_nan(bits) && self.magnitude(bits) < self.nan()
    }

    pub(crate) const fn is_subnormal(self, bits: u64) -> bool {
        self.magnitude(bits) != 0 && self.magnitude(bits) < self.least_normal()
    }

    /// Bitwise equality, with all NaNs counted as one value.
    #[inline]
    pub(crate) const fn same(self, a: u64, b: u64) -> bool {
        (a == b) | (self.is_nan(a) & self.is_nan(b))
    }

    /// The magnitude as significand · 2^exponent. Infinity reads as the first value past `MAX`.
    #[inline(always)]
    pub(crate) fn unpack(self, bits: u64) -> (u64, i32) {
        let shift = self.precision() - 1;
        let binade = (self.magnitude(bits) >> shift).max(1) - 1;
        (
            self.magnitude(bits) - (binade << shift),
            binade as i32 + self.least_exponent(),
        )
    }

    /// The place of a number among all floats in rising order: 0 for +0, and −1 for −0.
    #[inline]
    pub(crate) const fn rank(self, bits: u64) -> i64 {
        let size = self.magnitude(bits) as i64;
        if self.is_negative(bits) { !size } else { size }
    }

    /// The inverse of [`rank`](Self::rank).
    #[inline]
    pub(crate) const fn with_rank(self, rank: i64) -> u64 {
        if rank < 0 {
            !rank as u64 | self.sign()
        } else {
            rank as u64
        }
    }

    /// A value in decimal and hexadecimal, for messages.
    pub(crate) fn show(self, bits: u64) -> String {
        let (value, digits) = (self.decode(bits), self.width() as usize / 4);
        match self {
            Self::F64 => format!("{value:?} (0x{bits:0digits$x})"),
            _ => format!("{:?} (0x{bits:0digits$x})", value as f32),
        }
    }
}

/// 2^exponent, for an exponent in `f64`'s normal range.
#[inline(always)]
pub(crate) fn two_to(exponent: i32) -> f64 {
    f64::from_bits((exponent.wrapping_add(1023) as u64) << 52)
}

/// value · 2^exponent for any exponent; exact if the result is representable.
#[inline(always)]
pub(crate) fn scale(value: f64, exponent: i32) -> f64 {
    let exponent = exponent.clamp(-2044, 2046);
    value * two_to(exponent >> 1) * two_to(exponent - (exponent >> 1))
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        name::find("type", &Self::ALL, text)
    }
}

/// `f32`, `f64` and, with the feature `half`, `half::f16` and `half::bf16`.
pub trait Float: bytemuck::Pod + fmt::Debug + Send + Sync + sealed::Sealed {
    /// The type's format.
    const FORMAT: Format;

    /// The bit pattern.
    ///
    /// ```
    /// assert_eq!(ulp_check::Float::to_raw(1.0_f32), 0x3f80_0000);
    /// ```
    fn to_raw(self) -> u64;

    /// The value whose pattern is the low bits of `bits`.
    ///
    /// ```
    /// assert_eq!(<f32 as ulp_check::Float>::from_raw(0x3f80_0000), 1.0);
    /// ```
    fn from_raw(bits: u64) -> Self;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! float {
    ($type:ty, $bits:ty, $format:ident) => {
        impl sealed::Sealed for $type {}

        impl Float for $type {
            const FORMAT: Format = Format::$format;

            #[inline]
            fn to_raw(self) -> u64 {
                self.to_bits().into()
            }

            #[inline]
            fn from_raw(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }
        }
    };
}

float!(f32, u32, F32);
float!(f64, u64, F64);
#[cfg(feature = "half")]
float!(half::f16, u16, F16);
#[cfg(feature = "half")]
float!(half::bf16, u16, Bf16);

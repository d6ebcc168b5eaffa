//! The element types that the benchmarks cover.

use std::fmt;

use clap::ValueEnum;
use half::{bf16, f16};
use serde::{Deserialize, Serialize};

/// The type of the elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each variant is the type of its name")]
pub enum Type {
    F32,
    F64,
    F16,
    Bf16,
}

impl Type {
    /// Whether this is `f16` or `bf16`.
    pub fn is_half(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16)
    }

    /// The significant bits, the implicit one included.
    pub fn digits(self) -> u32 {
        match self {
            Self::F32 => f32::MANTISSA_DIGITS,
            Self::F64 => f64::MANTISSA_DIGITS,
            Self::F16 => f16::MANTISSA_DIGITS,
            Self::Bf16 => bf16::MANTISSA_DIGITS,
        }
    }

    /// The binades of normal numbers below 1.
    pub fn binades(self) -> i32 {
        1 - match self {
            Self::F32 => f32::MIN_EXP,
            Self::F64 => f64::MIN_EXP,
            Self::F16 => f16::MIN_EXP,
            Self::Bf16 => bf16::MIN_EXP,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

//! Error limits, and the tables of them that the conformance suites use.

use crate::{Format, Function, UnknownName, name};
use std::{fmt, str::FromStr};

/// How wrong an ordinary result may be. The correctly rounded value passes every limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// Only the correctly rounded bits pass.
    Exact,
    /// The largest magnitude of [`ulp_error`](crate::ulp_error).
    Ulp(f64),
    /// The most [`steps`](crate::steps) from the correctly rounded value.
    Steps(u64),
}

/// A table of limits by function and format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Profile {
    /// Correct rounding everywhere.
    #[default]
    Exact,
    /// The limits of the HIP tests, in steps.
    Hip,
    /// OpenCL's full profile, in fractional ULP.
    OpenClFull,
    /// OpenCL's embedded profile, in fractional ULP.
    OpenClEmbedded,
}

impl Profile {
    /// Every profile.
    pub const ALL: [Self; 4] = [
        Self::Exact,
        Self::Hip,
        Self::OpenClFull,
        Self::OpenClEmbedded,
    ];

    /// The name that [`str::parse`] accepts.
    ///
    /// ```
    /// assert_eq!(ulp_check::Profile::OpenClFull.name(), "opencl-full");
    /// ```
    pub const fn name(self) -> &'static str {
        ["exact", "hip", "opencl-full", "opencl-embedded"][self as usize]
    }

    /// The limit, or `None` where the profile sets none.
    ///
    /// ```
    /// use ulp_check::{Format, Function, Limit, Profile};
    /// assert_eq!(Profile::Hip.limit(Function::Pow, Format::F32), Some(Limit::Steps(4)));
    /// assert_eq!(Profile::Hip.limit(Function::Rootn, Format::F32), None);
    /// ```
    pub fn limit(self, function: Function, format: Format) -> Option<Limit> {
        match self {
            Self::Exact => Some(Limit::Exact),
            Self::Hip => hip(function, format),
            Self::OpenClFull => opencl(function, format, 0),
            Self::OpenClEmbedded => opencl(function, format, 1),
        }
    }
}

fn hip(function: Function, format: Format) -> Option<Limit> {
    use Function::*;
    let (single, double) = match function {
        Sqrt => (1, 0),
        Rsqrt => (2, 1),
        Cbrt | Rcbrt => (1, 1),
        Hypot | Norm3d | Norm4d => (3, 2),
        Rhypot | Rnorm3d | Rnorm4d => (2, 2),
        Norm | Rnorm => (10, 10),
        Pow | Pown => (4, 2),
        Powr | Rootn => return None,
    };
    match format {
        Format::F32 => Some(Limit::Steps(single)),
        Format::F64 => Some(Limit::Steps(double)),
        Format::F16 | Format::Bf16 => None,
    }
}

/// `column` is 0 for the full profile and 1 for the embedded one.
fn opencl(function: Function, format: Format, column: usize) -> Option<Limit> {
    use {Function::*, Limit::Ulp};
    let (half, single, double) = match function {
        Sqrt => ([1.5, 1.5], [3.0, 4.0], Limit::Exact),
        Rsqrt => ([1.0, 1.0], [2.0, 4.0], Ulp(2.0)),
        Cbrt => ([2.0, 2.0], [2.0, 4.0], Ulp(2.0)),
        Hypot => ([2.0, 3.0], [4.0, 4.0], Ulp(4.0)),
        Pow | Pown | Powr | Rootn => ([4.0, 5.0], [16.0, 16.0], Ulp(16.0)),
        _ => return None,
    };
    match format {
        Format::F16 => Some(Ulp(half[column])),
        Format::F32 => Some(Ulp(single[column])),
        Format::F64 => Some(double),
        Format::Bf16 => None,
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact => f.pad("exact"),
            Self::Ulp(ulp) => f.pad(&format!("{ulp} ULP")),
            Self::Steps(1) => f.pad("1 step"),
            Self::Steps(steps) => f.pad(&format!("{steps} steps")),
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Profile {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        name::find("profile", &Self::ALL, text)
    }
}

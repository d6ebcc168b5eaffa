//! The tables of limits that the conformance suites use.

use crate::{Format, Function, Limit, UnknownName, name};
use std::{fmt, str::FromStr};

/// A table of limits by function and format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
    pub const ALL: &[Self] = &[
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
        let record = function.record();
        let column = usize::from(self == Self::OpenClEmbedded);
        match (self, format) {
            (Self::Exact, _) => Some(Limit::Exact),
            (Self::Hip, Format::F32) => Some(Limit::Steps(record.hip?.f32)),
            (Self::Hip, Format::F64) => Some(Limit::Steps(record.hip?.f64)),
            (Self::Hip, _) | (_, Format::Bf16) => None,
            (_, Format::F16) => Some(Limit::Ulp(record.opencl?.f16[column])),
            (_, Format::F32) => Some(Limit::Ulp(record.opencl?.f32[column])),
            (_, Format::F64) => Some(record.opencl?.f64),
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
        name::find("profile", Self::ALL, text)
    }
}

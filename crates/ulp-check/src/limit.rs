//! How wrong a result may be.

use std::fmt;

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

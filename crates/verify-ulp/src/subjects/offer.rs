//! What every kind of subject provides.

use conformance::operations::Number;
use ulp_check::{Function, Profile, Subject};

/// A type that both the table of operations and the oracle know.
pub(crate) trait Judged: Number + ulp_check::Float {}

impl<T: Number + ulp_check::Float> Judged for T {}

/// What a subject says about itself.
pub(crate) struct About {
    /// Its name and version.
    pub description: String,
    /// The profile to use if none is asked for.
    pub profile: Profile,
    /// Facts that a reader of its report needs.
    pub notes: Vec<String>,
}

impl About {
    pub fn exact(description: impl Into<String>) -> Self {
        Self {
            description: description.into(),
            profile: Profile::Exact,
            notes: Vec::new(),
        }
    }
}

/// One function in one type, as a subject provides it.
pub(crate) enum Offer<'a, T> {
    /// For each back end in turn, equally many ways to call it.
    Ready(Vec<Subject<'a, T>>),
    /// It has no such function, for this reason.
    Lacking(String),
}

/// Which of the two results of `sincos` is this function's. That call is judged as a further form
/// of `sin` and of `cos`.
pub(super) fn place_in_sincos(function: Function) -> Option<usize> {
    [Function::Sin, Function::Cos]
        .iter()
        .position(|own| *own == function)
}

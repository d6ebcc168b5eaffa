//! Parsing of the names of functions, formats and profiles.

use std::fmt;

/// A name that is not among the valid ones, which the message lists.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnknownName(String);

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownName {}

/// The member of `all` that displays as `text`, in any letter case.
pub(crate) fn find<T: Copy + fmt::Display>(
    kind: &str,
    all: &[T],
    text: &str,
) -> Result<T, UnknownName> {
    let text = text.trim();
    let found = all
        .iter()
        .find(|item| item.to_string().eq_ignore_ascii_case(text));
    found.copied().ok_or_else(|| {
        let names: Vec<String> = all.iter().map(T::to_string).collect();
        UnknownName(format!(
            "unknown {kind} `{text}`; expected one of {}",
            names.join(", ")
        ))
    })
}

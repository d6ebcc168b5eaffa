//! The doc comments of the functions and the kernels, as plain text.

use alloc::string::String;

/// Each name and the text of its doc comment, from `build.rs`.
const DESCRIPTIONS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/descriptions.rs"));

/// What the function or kernel of that name does, or nothing if there is none. Each of the `changes` is
/// a phrase about Rust, and what the other language says in its place.
///
/// ```
/// let text = bindings_base::description("mean", &[("`None`", "NaN")]);
/// assert!(text.starts_with("Σx/n, or NaN if x is empty."));
/// ```
pub fn description(name: &str, changes: &[(&str, &str)]) -> String {
    let found = DESCRIPTIONS.iter().find(|(known, _)| *known == name);
    let text = found.map_or("", |(_, text)| text).into();
    changes
        .iter()
        .fold(text, |text, (from, to)| text.replace(from, to))
}

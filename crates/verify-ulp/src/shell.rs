//! Commands that a reader of the report can paste into a shell.

use std::ffi::{OsStr, OsString};

/// How the user started this program.
pub(crate) fn program() -> &'static str {
    match std::env::var_os("CPUMATH_XTASK") {
        Some(_) => "cargo xtask verify-ulp",
        None => "verify-ulp",
    }
}

/// The line to type for these arguments.
pub(crate) fn command(arguments: &[OsString]) -> String {
    let arguments = arguments.iter().map(|argument| quoted(argument));
    arguments.fold(program().into(), |line, argument| line + " " + &argument)
}

fn quoted(argument: &OsStr) -> String {
    match argument.to_str().map(shlex::try_quote) {
        Some(Ok(text)) => text.into(),
        // A report is UTF-8, so other bytes are spelled out.
        _ => format!("$'{}'", argument.as_encoded_bytes().escape_ascii()),
    }
}

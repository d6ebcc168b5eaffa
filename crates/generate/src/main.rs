//! Writes the tables and coefficients of `rootmath`'s powers.
//!
//! All the arithmetic is on integers, so the output is the same on every machine.

mod polynomial;
mod real;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

const TABLES: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../rootmath/src/power/tables.rs"
);

/// Writes the tables and coefficients of rootmath's powers.
#[derive(Parser)]
#[command(bin_name = "cargo xtask generate")]
struct Arguments {
    /// Write nothing, and fail if the file differs from what would be written
    #[arg(long)]
    check: bool,
    /// The file to write or check, in place of rootmath's own
    #[arg(default_value = TABLES, hide_default_value = true)]
    file: PathBuf,
}

/// Compares by lines, because a checkout may have changed the line endings.
fn check(file: &Path, expected: &str) -> Result<(), String> {
    let found = fs::read_to_string(file).map_err(|error| format!("cannot read it: {error}"))?;
    let found = found.trim_start_matches('\u{feff}');
    if found.lines().eq(expected.lines()) {
        return Ok(());
    }
    let pairs = found.lines().zip(expected.lines());
    let line = pairs.take_while(|(a, b)| a == b).count() + 1;
    Err(format!(
        "line {line} is out of date; run `cargo xtask generate`"
    ))
}

fn main() -> ExitCode {
    let Arguments { check: only, file } = Arguments::parse();
    let source = tables::source();
    let outcome = if only {
        check(&file, &source)
    } else {
        fs::write(&file, source).map_err(|error| format!("cannot write it: {error}"))
    };
    match outcome {
        Ok(()) => {
            println!("{} is up to date", file.display());
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("error: {}: {message}", file.display());
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_tables_are_current() {
        assert_eq!(check(TABLES.as_ref(), &tables::source()), Ok(()));
    }

    #[test]
    fn a_difference_is_reported_with_its_line() {
        let source = tables::source();
        let message = check(TABLES.as_ref(), &source.replacen('\n', "\nx", 1)).unwrap_err();
        assert!(message.starts_with("line 2 "), "{message}");
        assert!(check(TABLES.as_ref(), &(source + "more\n")).is_err());
    }
}

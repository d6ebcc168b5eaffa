//! Writes the tables and coefficients of `rootmath`.
//!
//! All the arithmetic is on integers, so the output is the same on every machine.

mod arcs;
mod circular;
mod double_words;
mod fixed;
mod gamma;
mod gaussian;
mod gelu_tanh;
mod logaddexp;
mod polynomial;
mod quantile;
mod real;
mod series;
mod source;
mod tanh_pieces;
mod wide;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

const TABLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../rootmath/src/tables");

/// The name and text of each file.
fn files() -> [(&'static str, String); 12] {
    [
        ("for_arcs.rs", arcs::source()),
        ("for_wide.rs", wide::source()),
        ("for_double_words.rs", double_words::source()),
        ("for_fixed.rs", fixed::source()),
        ("for_logaddexp.rs", logaddexp::source()),
        ("for_series.rs", series::source()),
        ("for_tanh.rs", tanh_pieces::source()),
        ("for_circular.rs", circular::source()),
        ("for_gaussian.rs", gaussian::source()),
        ("for_gelu_tanh.rs", gelu_tanh::source()),
        ("for_quantile.rs", quantile::source()),
        ("for_gamma.rs", gamma::source()),
    ]
}

/// Writes the tables and coefficients of rootmath.
#[derive(Parser)]
#[command(bin_name = "cargo xtask generate")]
struct Arguments {
    /// Write nothing, and fail if a file differs from what would be written
    #[arg(long)]
    check: bool,
    /// The folder to write or check, in place of rootmath's own
    #[arg(default_value = TABLES, hide_default_value = true)]
    folder: PathBuf,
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
    let Arguments {
        check: only,
        folder,
    } = Arguments::parse();
    let mut status = ExitCode::SUCCESS;
    for (name, source) in files() {
        let file = folder.join(name);
        let outcome = if only {
            check(&file, &source)
        } else {
            fs::write(&file, source).map_err(|error| format!("cannot write it: {error}"))
        };
        match outcome {
            Ok(()) => eprintln!("{} is up to date", file.display()),
            Err(message) => {
                eprintln!("error: {}: {message}", file.display());
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_tables_are_current_and_a_difference_is_reported_with_its_line() {
        for (name, source) in files() {
            let file = Path::new(TABLES).join(name);
            assert_eq!(check(&file, &source), Ok(()), "{name}");
            let message = check(&file, &source.replacen('\n', "\nx", 1)).unwrap_err();
            assert!(message.starts_with("line 2 "), "{message}");
            assert!(check(&file, &(source + "more\n")).is_err());
        }
    }
}

//! The command `f32-hashes`, which `docs/accuracy.md` describes.

mod call;
mod hash;
mod store;
mod sweep;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use cpumath_simd::Backend;
use ulp_check::Inputs;

use call::{Call, Form};
use store::Hashes;

/// Checks all 2^32 f32 results of rootmath's functions of one argument against their stored hashes.
/// A LIST is separated by commas.
///
/// The exit status is 0 if all pass, 1 if one fails, and 2 on an error.
#[derive(Parser)]
#[command(name = "f32-hashes", bin_name = "cargo xtask f32-hashes", version)]
struct Options {
    /// The default is all of them
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(call::operations().iter().map(|op| op.name)))]
    function: Vec<String>,

    /// The default is that of CPUMATH_BACKEND, or else the best that this CPU has
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    backend: Vec<Backend>,

    /// How the functions are called
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    #[arg(default_value = "slice")]
    form: Vec<Form>,

    /// Have the oracle judge every result, and store each missing hash if all are right
    #[arg(long)]
    record: bool,

    /// The file of hashes, if not the repository's
    #[arg(long, default_value = store::PATH, hide_default_value = true)]
    file: PathBuf,
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(failures) => {
            _ = writeln!(io::stderr(), "{failures} failed");
            ExitCode::FAILURE
        }
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Prints a line for each function, back end and form, and returns how many failed.
fn run(mut options: Options) -> Result<usize> {
    if options.backend.is_empty() {
        options.backend = vec![Backend::from_env()?.unwrap_or_else(Backend::best)];
    }
    let mut operations = call::operations();
    operations.retain(|op| {
        let mut names = options.function.iter();
        options.function.is_empty() || names.any(|name| name.eq_ignore_ascii_case(op.name))
    });
    let mut stored = store::read(&options.file)?;
    for function in operations.iter().flat_map(call::outputs) {
        ensure!(
            options.record || stored.contains_key(&function),
            "{} has no hash of {function}; add it with --record --function {function}",
            options.file.display()
        );
    }

    let mut failures = 0;
    for op in &operations {
        for &backend in &options.backend {
            for &form in &options.form {
                let (call, start) = (Call::new(op, backend, form), Instant::now());
                let verdict = if options.record {
                    record(&call, &mut stored, &options)?
                } else {
                    check(&call, &stored)
                };
                failures += usize::from(verdict.is_err());
                let verdict = verdict.map_or_else(|cause| format!("FAIL: {cause}"), str::to_owned);
                let (name, seconds) = (op.name, start.elapsed().as_secs_f64());
                // A closed pipe should not end a run that records.
                _ = writeln!(
                    io::stdout(),
                    "{name:12}{:9}{form:9}{seconds:6.1} s  {verdict}",
                    backend.name()
                );
            }
        }
    }
    Ok(failures)
}

/// What passed, or why it failed.
type Verdict = Result<&'static str, String>;

fn check(call: &Call, stored: &Hashes) -> Verdict {
    let found = sweep::hashes(call, sweep::EVERY_INPUT);
    for (output, (function, found)) in call.outputs.iter().zip(found).enumerate() {
        let expected = stored[function];
        if found != expected {
            // A hash cannot say which input is at fault, but the oracle can.
            let cause = match sweep::judged_hash(call, output, Inputs::Exhaustive) {
                Err(report) => report.to_string(),
                Ok(judged) if judged == expected => "The results vary from run to run".into(),
                Ok(_) => "The oracle accepts every result, so suspect the stored hash".into(),
            };
            return Err(format!(
                "{function} has the hash {found:016x}, not {expected:016x}. {cause}"
            ));
        }
    }
    Ok("matches")
}

/// Never replaces a stored hash: one that differs means that the oracle or the file has changed.
fn record(call: &Call, stored: &mut Hashes, options: &Options) -> Result<Verdict> {
    let mut verdict = "judged, and matches";
    for (output, &function) in call.outputs.iter().enumerate() {
        let judged = match sweep::judged_hash(call, output, Inputs::Exhaustive) {
            Ok(judged) => judged,
            Err(report) => return Ok(Err(report.to_string())),
        };
        match stored.get(&function) {
            Some(&old) if old == judged => {}
            Some(old) => {
                return Ok(Err(format!(
                    "the oracle accepts {function} with the hash {judged:016x}, but {old:016x} is stored"
                )));
            }
            None => {
                store::add(&options.file, function, judged)?;
                stored.insert(function, judged);
                verdict = "judged, and recorded";
            }
        }
    }
    Ok(Ok(verdict))
}

//! `cargo xtask bench-matrix`.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Error, Result};
use clap::Parser;
use perf::options::Options;
use perf::race::Race;
use perf::report::text::{self, Format};
use perf::report::{Report, baseline, files, summary};
use perf::timing::Effort;
use perf::{peers, processor};

fn main() -> ExitCode {
    let mut faults = Vec::new();
    let outcome = run(&Options::parse(), &mut faults);
    faults.extend(outcome.err());
    for fault in &faults {
        note(format_args!("error: {fault:#}"));
    }
    ExitCode::from(u8::from(!faults.is_empty()))
}

/// `eprintln!` would panic on a closed pipe.
fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Returns early only before the timing starts. Later errors go to `faults`, and the rest goes on.
fn run(options: &Options, faults: &mut Vec<Error>) -> Result<()> {
    let earlier = options.baseline.as_deref().map(Report::read).transpose()?;
    files::prepare_to_save(&options.out)?;
    if options.publish {
        files::prepare_to_publish(&files::documentation(), options.settings()?.backend.name())?;
    }
    let report = match &options.from {
        Some(path) => Report::read(path)?,
        None => measure(options, earlier.as_ref(), faults)?,
    };
    if report.rows.is_empty() && !faults.is_empty() {
        return Ok(());
    }
    let every_result_is_right = faults.is_empty();
    let comparison = earlier.map(|earlier| baseline::compare(&earlier, &report));
    let regressions = |format| match &comparison {
        Some(comparison) => text::regressions(comparison, format),
        None => String::new(),
    };

    // The files come first, as stdout may block.
    let saved = files::save(&report, &options.out, &regressions(Format::Markdown));
    let closing = match saved {
        Ok(()) => format!(
            "\nThe results and charts are in {}\n",
            options.out.display()
        ),
        Err(_) => String::new(),
    };
    faults.extend(saved.err());
    if options.publish && every_result_is_right {
        faults.extend(files::publish(&report, &files::documentation()).err());
    } else if options.publish {
        faults.push(Error::msg("a run with a failed row is not published"));
    }
    let text = [
        text::conditions(&report),
        text::measurements(&report, Format::Terminal),
        summary::peer_wins(&report, Format::Terminal),
        text::rejections(&report, Format::Terminal),
        regressions(Format::Terminal),
        closing,
    ];
    match io::stdout().write_all(text.concat().as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

/// A row on which one of our results is wrong is left out, and goes to `faults`.
fn measure(options: &Options, earlier: Option<&Report>, faults: &mut Vec<Error>) -> Result<Report> {
    let settings = options.settings()?;
    let workloads = options.workloads()?;
    // This edits the environment, so it comes before any other thread starts.
    let (present, absent) = peers::census(settings.backend);
    let mut report = Report {
        cpu: processor::name(),
        cpu_model: processor::model(),
        threads: rayon::current_num_threads(),
        compiler: env!("PERF_COMPILER").to_owned(),
        seed: settings.seed,
        backend: settings.backend.name().to_owned(),
        quick: options.quick,
        case_files: !options.cases.is_empty(),
        present,
        absent,
        rows: Vec::new(),
    };
    if let Some(warning) = earlier.and_then(|earlier| baseline::other_cpu(earlier, &report)) {
        note(warning);
    }
    let (rows, seed) = (workloads.len(), settings.seed);
    note(format_args!("Timing {rows} rows with CPUMATH_SEED={seed}"));

    let effort = if options.quick {
        Effort::QUICK
    } else {
        Effort::FULL
    };
    #[cfg(not(target_family = "wasm"))]
    let workloads = indicatif::ProgressIterator::progress(workloads.into_iter());
    for workload in workloads {
        match Race::new(&workload, &settings) {
            Ok(race) => report.rows.push(race.run(effort)),
            Err(fault) => faults.push(fault),
        }
    }
    Ok(report)
}

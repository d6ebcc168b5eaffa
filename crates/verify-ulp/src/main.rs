//! The command `verify-ulp`, which `docs/verify-ulp.md` describes.

mod function_rows;
mod html;
mod kernel_rows;
mod markdown;
mod options;
mod output;
mod plot;
mod report;
mod subjects;

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::Parser;
use half::{bf16, f16};
use indicatif::{ProgressBar, ProgressStyle};
use ulp_check::{Case, Format, Function, Profile};

use options::{Exponent, Options};
use output::Outputs;
use report::{Report, Row, Status};
use subjects::{Judged, Library};

fn main() -> ExitCode {
    run(Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(options: Options) -> Result<ExitCode> {
    if options.list_subjects {
        let rows = subjects::list().into_iter().map(Vec::from);
        output::print(&markdown::table(&["Subject", "Description"], rows))?;
        return Ok(ExitCode::SUCCESS);
    }
    let options = options.complete()?;
    let library = Library::open(
        &options.subject,
        &options.backend,
        &options.form,
        options.flush_subnormals,
    )?;
    let about = library.about();
    let session = Session {
        options: &options,
        library: &library,
        profile: options.profile.unwrap_or(about.profile),
        cases: cases(&options)?,
    };
    let jobs = session.jobs()?;
    let outputs = Outputs::new(&options)?;

    let style = ProgressStyle::with_template("{msg:24} {wide_bar} {percent:>3}%, {eta} left")?;
    let bar = ProgressBar::new(jobs.iter().map(|job| job.work).sum()).with_style(style);
    let mut rows = Vec::new();
    for job in jobs {
        bar.set_message(format!("{} {}", job.title, job.format));
        let end = bar.position() + job.work;
        for mut row in (job.run)(&|work| bar.inc(work)) {
            if matches!(row.status, Status::Fail | Status::Error) {
                row.repeat = Some(session.repeat(job.name, job.exponent, &row));
                // A long run should not keep a failure to itself until the end.
                bar.suspend(|| eprintln!("{}: {}", row.heading(), row.reason));
            }
            rows.push(row);
        }
        bar.set_position(end);
    }
    bar.finish_and_clear();

    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let report = Report::new(
        &options,
        about,
        session.profile,
        options::command(&arguments),
        rows,
    );
    outputs.write(&report)?;
    if report.summary.exit_status() != 0 {
        eprintln!("{}", report.summary);
    }
    Ok(ExitCode::from(report.summary.exit_status()))
}

/// The cases asked for. A stated result is not used to judge, but must be right: if it is not,
/// either the file or the oracle is at fault, and no verdict could be trusted.
fn cases(options: &Options) -> Result<Vec<Case>> {
    let mut all = Vec::new();
    for path in &options.cases {
        let mut cases = ulp_check::cases::read(path)?;
        ensure!(
            !cases.is_empty(),
            "{}: there are no cases here",
            path.display()
        );
        cases.retain(|case| {
            options.format.contains(&case.format)
                && (options.function.is_empty() || options.function.contains(&case.function.name()))
        });
        if let Some(case) = cases.iter().find(|case| !case.agrees_with_oracle()) {
            bail!(
                "{}: the result of `{case}` is not the correctly rounded one",
                path.display()
            );
        }
        all.append(&mut cases);
    }
    Ok(all)
}

/// What all the rows of one run share.
struct Session<'a> {
    options: &'a Options,
    library: &'a Library,
    profile: Profile,
    cases: Vec<Case>,
}

/// Told of work as it is done.
type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// Makes the rows of one operation and type.
struct Job<'a> {
    name: &'static str,
    exponent: Option<&'a Exponent>,
    /// The name, with the exponent if that is fixed.
    title: String,
    format: Format,
    /// Roughly, the numbers that it will go through.
    work: u64,
    run: Box<Task<'a>>,
}

type Task<'a> = dyn FnOnce(Progress<'_>) -> Vec<Row> + 'a;

impl Session<'_> {
    fn jobs(&self) -> Result<Vec<Job<'_>>> {
        let Options {
            function: named,
            exponent: exponents,
            format: formats,
            subject,
            ..
        } = self.options;
        let mut jobs = Vec::new();
        for name in options::chosen(options::operations(), named) {
            let function = name.parse::<Function>().ok();
            let applies = if exponents.is_empty() {
                let known = function.is_some() || !self.library.backends().is_empty();
                ensure!(
                    known || named.is_empty(),
                    "{name} is a kernel of the workspace, not of {subject}"
                );
                known
            } else {
                let power = function.is_some_and(function_rows::is_power);
                ensure!(
                    power || named.is_empty(),
                    "--exponent applies only to the powers, not to {name}"
                );
                power
            };
            for format in formats.iter().filter(|_| applies) {
                jobs.extend(match format {
                    Format::F16 => self.jobs_in::<f16>(name, function),
                    Format::Bf16 => self.jobs_in::<bf16>(name, function),
                    Format::F32 => self.jobs_in::<f32>(name, function),
                    Format::F64 => self.jobs_in::<f64>(name, function),
                });
            }
        }
        Ok(jobs)
    }

    fn jobs_in<T: Judged>(&self, name: &'static str, function: Option<Function>) -> Vec<Job<'_>> {
        let exponents = &self.options.exponent;
        match function {
            None => kernel_rows::job::<T>(self, name).into_iter().collect(),
            Some(function) if exponents.is_empty() => {
                vec![function_rows::job::<T>(self, function, None)]
            }
            Some(function) => exponents
                .iter()
                .map(|fixed| function_rows::job::<T>(self, function, Some(fixed)))
                .collect(),
        }
    }

    /// The command that makes this row again. It draws the same batches, since a fault may depend
    /// on an input's lane or its neighbours.
    fn repeat(&self, name: &str, exponent: Option<&Exponent>, row: &Row) -> String {
        let mut words = ["--function", name, "--type", row.format]
            .map(String::from)
            .to_vec();
        if !self.library.backends().is_empty() {
            words.extend(["--backend".into(), row.backend.into()]);
        }
        if let Some(exponent) = exponent {
            words.extend(["--exponent".into(), exponent.text.clone()]);
        }
        words.extend(self.options.settings(self.profile));
        options::command(&words)
    }
}

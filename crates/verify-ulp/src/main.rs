//! The command `verify-ulp`, which `docs/verify-ulp.md` describes.

mod function_rows;
mod html;
mod jobs;
mod kernel_rows;
mod listed;
mod markdown;
mod options;
mod output;
mod plot;
mod report;
mod session;
mod shell;
mod subjects;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};

use listed::Listed;
use options::Options;
use output::Outputs;
use report::{CaseCounts, Report, Status};
use session::Session;
use subjects::Library;

fn main() -> ExitCode {
    run(Options::parse()).unwrap_or_else(|error| {
        output::tell(format_args!("error: {error:#}"));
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
    let listed = Listed::read(&options)?;
    let outputs = Outputs::new(&options, &listed.files)?;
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
        cases: listed.cases,
    };
    let jobs = jobs::all(&session)?;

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
                bar.suspend(|| output::tell(format_args!("{}: {}", row.heading(), row.reason)));
            }
            rows.push(row);
        }
        bar.set_position(end);
    }
    bar.finish_and_clear();

    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let cases = CaseCounts::new(&session.cases, listed.left_out, &rows);
    let report = Report::new(
        &options,
        about,
        session.profile,
        shell::command(&arguments),
        cases,
        rows,
    );
    outputs.write(&report)?;
    if report.summary.exit_status() != 0 {
        output::tell(&report.summary);
    }
    Ok(ExitCode::from(report.summary.exit_status()))
}

//! `cargo xtask bench-matrix`.

use std::io::{self, Write};

use anyhow::Result;
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use perf::options::Options;
use perf::race::Race;
use perf::report::tables::{self, Format};
use perf::report::targets::Level;
use perf::report::{Report, baseline, files};
use perf::timing::Effort;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

fn main() -> Result<()> {
    let options = Options::parse();
    let earlier = options.baseline.as_deref().map(Report::read).transpose()?;
    let report = match &options.from {
        Some(path) => Report::read(path)?,
        None => measure(&options)?,
    };
    let comparison = earlier.map(|earlier| baseline::compare(&earlier, &report));
    let regressions = |format| match &comparison {
        Some(comparison) => tables::regressions(comparison, format),
        None => String::new(),
    };

    // The files come first, so that a closed pipe cannot lose the run.
    files::make_directory(&options.out)?;
    files::save(&report, &options.out, &regressions(Format::Markdown))?;
    if options.publish {
        files::publish(&report, &files::documentation())?;
    }
    let text = [
        tables::conditions(&report),
        tables::measurements(&report, Format::Terminal),
        tables::verdicts(&report, Format::Terminal),
        tables::misses(&report, Level::Floor, Format::Terminal),
        tables::peer_wins(&report, |_| true, Format::Terminal),
        tables::rejections(&report, Format::Terminal),
        regressions(Format::Terminal),
        format!(
            "\nThe results and charts are in {}\n",
            options.out.display()
        ),
    ];
    match io::stdout().write_all(text.concat().as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn measure(options: &Options) -> Result<Report> {
    let settings = options.settings()?;
    let workloads = options.workloads()?;
    files::make_directory(&options.out)?;
    // This edits the environment, so it comes before any other thread starts.
    let (present, absent) = perf::peers::census();
    eprintln!(
        "Timing {} rows with CPUMATH_SEED={}",
        workloads.len(),
        settings.seed
    );

    let effort = if options.quick {
        Effort::QUICK
    } else {
        Effort::FULL
    };
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {msg}")?;
    let progress = ProgressBar::new(workloads.len() as u64).with_style(style);
    let mut rows = Vec::new();
    for workload in progress.wrap_iter(workloads.iter()) {
        progress.set_message(workload.to_string());
        rows.push(Race::new(workload, &settings)?.run(effort));
    }
    progress.finish_and_clear();

    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let cpu = system.cpus().first().map_or("unknown", |cpu| cpu.brand());
    Ok(Report {
        cpu: format!("{cpu} ({})", std::env::consts::ARCH),
        threads: rayon::current_num_threads(),
        compiler: env!("PERF_COMPILER").to_owned(),
        seed: settings.seed,
        backend: settings.backend.name().to_owned(),
        quick: options.quick,
        case_files: options.cases.is_some(),
        present,
        absent,
        rows,
    })
}

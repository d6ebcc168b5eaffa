//! Writes a report to disk: for the user's own runs, and into the project's documentation.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::tables::{self, Format::Markdown};
use super::targets::Level;
use super::{Report, charts};
use crate::workload::{self, Suite};

const START: &str = "<!-- Written by `cargo xtask bench-matrix --publish`, from here -->\n";
const END: &str = "<!-- to here. -->\n";

fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// Makes the directory that a run will write to.
///
/// # Errors
/// If that fails.
pub fn make_directory(directory: &Path) -> Result<()> {
    fs::create_dir_all(directory).with_context(|| format!("cannot create {}", directory.display()))
}

fn write_page_and_charts(report: &Report, directory: &Path, regressions: &str) -> Result<()> {
    let page = [
        "# Benchmark results\n\n",
        &tables::conditions(report),
        "\n## Verdicts\n",
        &tables::verdicts(report, Markdown),
        &tables::misses(report, Level::Floor, Markdown),
        &tables::misses(report, Level::Aim, Markdown),
        &tables::peer_wins(report, |_| true, Markdown),
        &tables::rejections(report, Markdown),
        regressions,
        "\n## Measurements\n",
        &tables::measurements(report, Markdown),
    ];
    write(&directory.join("results.md"), &page.concat())?;
    for (name, svg) in charts::all(report)? {
        write(&directory.join(name), &svg)?;
    }
    Ok(())
}

/// Writes `results.json`, `results.md` with `regressions` in it, and the charts.
///
/// # Errors
/// If a file cannot be written.
pub fn save(report: &Report, directory: &Path, regressions: &str) -> Result<()> {
    write(
        &directory.join("results.json"),
        &serde_json::to_string(report)?,
    )?;
    write_page_and_charts(report, directory, regressions)
}

/// The project's `docs` directory.
pub fn documentation() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")
}

/// Replaces the marked part of `benchmarks.md` in `docs`, and the files in `benchmarks/` beside it.
///
/// # Errors
/// If the run is not complete, the page lacks its marks, or a file cannot be written.
pub fn publish(report: &Report, docs: &Path) -> Result<()> {
    let planned = workload::plan(&workload::SWEPT);
    ensure!(
        report.rows.iter().map(|row| &row.workload).eq(&planned),
        "only a run of every suite with no filter can be published"
    );
    let path = docs.join("benchmarks.md");
    let page =
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let page = page.replace("\r\n", "\n");
    let (before, after) = (page.split_once(START))
        .and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)))
        .with_context(|| format!("{} lacks the lines\n{START}{END}", path.display()))?;
    let parts = [
        before,
        START,
        "\n",
        &tables::conditions(report),
        &tables::verdicts(report, Markdown),
        &tables::misses(report, Level::Floor, Markdown),
        &tables::peer_wins(
            report,
            |suite| !matches!(suite, Suite::Tiny | Suite::Sweep),
            Markdown,
        ),
        &tables::rejections(report, Markdown),
        "\n",
        END,
        after,
    ];
    make_directory(&docs.join("benchmarks"))?;
    write_page_and_charts(report, &docs.join("benchmarks"), "")?;
    write(&path, &parts.concat())
}

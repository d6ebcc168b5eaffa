//! Writes a report to disk: for the user's own runs, and into the project's documentation.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::text::{self, Format::Markdown};
use super::{Report, charts, summary};
use crate::workload::{FULL_PLAN, Family, Suite, Workload};

const END: &str = "<!-- to here. -->\n";

const JSON: &str = "results.json";
const PREVIOUS: &str = "previous.json";
const PAGE: &str = "results.md";
/// The one page that is published beside the charts.
const WINS: &str = "peer-wins.md";

/// Where the new text of `path` waits until it is whole.
fn draft(path: &Path) -> PathBuf {
    static MARK: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()));
    path.with_extension(format!("{:x}.tmp", *MARK))
}

/// A failure leaves the earlier file as it was.
fn write(path: &Path, text: &str) -> Result<()> {
    let draft = draft(path);
    let written = fs::write(&draft, text).and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Makes `directory`, and checks that [`write`] could replace each of `names` in it.
fn probe<'a>(directory: &Path, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let shown = directory.display();
    fs::create_dir_all(directory).with_context(|| format!("cannot create {shown}"))?;
    for path in names.into_iter().map(|name| directory.join(name)) {
        let attempt = || -> io::Result<()> {
            if path.is_dir() || path.is_file() {
                File::options().append(true).open(&path)?;
            }
            let written = fs::write(draft(&path), "\n");
            written.and(fs::remove_file(draft(&path)))
        };
        attempt().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn write_charts(report: &Report, directory: &Path) -> Result<()> {
    for (name, draw) in charts::ALL {
        write(&directory.join(name), &draw(report)?)?;
    }
    Ok(())
}

fn chart_names() -> impl Iterator<Item = &'static str> {
    charts::ALL.into_iter().map(|chart| chart.0)
}

/// Makes `directory`, and checks that [`save`] can write there. No file changes.
///
/// # Errors
/// If it cannot.
pub fn prepare_to_save(directory: &Path) -> Result<()> {
    probe(directory, chart_names().chain([PAGE, JSON, PREVIOUS]))
}

/// Writes `results.json`, `results.md` with `regressions` in it, and the charts. Another run
/// that was there, which may be the baseline, becomes `previous.json`.
///
/// # Errors
/// If a file cannot be written. If that is `results.json`, the error says where the run went.
pub fn save(report: &Report, directory: &Path, regressions: &str) -> Result<()> {
    let json = serde_json::to_string(report)?;
    let path = directory.join(JSON);
    let set_aside = match path.is_file().then(|| fs::read_to_string(&path)) {
        Some(Ok(other)) if other != json => write(&directory.join(PREVIOUS), &other),
        _ => Ok(()),
    };
    (set_aside.and_then(|()| write(&path, &json))).with_context(|| rescue(&json))?;
    let page = [
        "# Benchmark results\n\n",
        &text::conditions(report),
        "\n## Summary\n",
        &summary::headlines(report),
        &summary::peer_wins(report, Markdown),
        &text::rejections(report, Markdown),
        regressions,
        "\n## Measurements\n",
        &text::measurements(report, Markdown),
    ];
    write(&directory.join(PAGE), &page.concat())?;
    write_charts(report, directory)
}

/// Puts `json` somewhere else, and says where.
fn rescue(json: &str) -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let path = std::env::temp_dir().join(format!("bench-matrix-{}.json", now.as_micros()));
    match File::create_new(&path).and_then(|mut file| file.write_all(json.as_bytes())) {
        Ok(()) => format!("the run is kept in {}, which --from reads", path.display()),
        Err(_) => format!("no file could take the run, so here it is for --from\n{json}\n"),
    }
}

/// The project's `docs` directory.
pub fn documentation() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")
}

/// The line that starts a back end's part of `benchmarks.md`, and the folder of its files. AVX2, which most
/// users have, is published beside the best back end.
fn place(backend: &str) -> (String, &'static str) {
    let (option, folder) = if backend == "avx2" {
        (" -b avx2", "benchmarks/avx2")
    } else {
        ("", "benchmarks")
    };
    (
        format!("<!-- Written by `cargo xtask bench-matrix --publish{option}`, from here -->\n"),
        folder,
    )
}

/// Checks that [`publish`] can write to `docs`, and gives the text around the marked part of its
/// `benchmarks.md`. No file changes.
///
/// # Errors
/// If the page lacks its marks, or a file cannot be written.
pub fn prepare_to_publish(docs: &Path, backend: &str) -> Result<[String; 2]> {
    let (start, folder) = place(backend);
    let path = docs.join("benchmarks.md");
    let page =
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let page = page.replace("\r\n", "\n");
    let around = (page.split_once(&start))
        .and_then(|(before, rest)| Some([before, rest.split_once(END)?.1]))
        .with_context(|| format!("{} lacks the lines\n{start}{END}", path.display()))?;
    probe(docs, ["benchmarks.md"])?;
    probe(&docs.join(folder), chart_names().chain([WINS]))?;
    Ok(around.map(str::to_owned))
}

/// Whether the run has every suite, and every family, type and size of the suite `matrix`. Rows are
/// not compared one by one, as a stored run lacks those that were added since.
fn is_unfiltered(report: &Report) -> bool {
    let kind = |w: &Workload| {
        let in_matrix = (w.suite == Suite::Matrix).then_some((w.family, w.element, w.size));
        (w.suite, in_matrix)
    };
    let was_run = |planned| report.rows.iter().any(|row| kind(&row.workload) == planned);
    // A stored run may be older than the exact sums.
    let has_exact = report
        .rows
        .iter()
        .any(|row| row.workload.family == Family::Exact);
    let due = FULL_PLAN
        .iter()
        .filter(|w| has_exact || w.family != Family::Exact);
    due.map(kind).all(was_run)
}

/// Replaces the marked part of `benchmarks.md` in `docs`, and in `benchmarks/` beside it the charts
/// and the list of where a peer wins. The measurements themselves stay with the run.
///
/// # Errors
/// If the run is not complete, or as [`prepare_to_publish`].
pub fn publish(report: &Report, docs: &Path) -> Result<()> {
    ensure!(
        is_unfiltered(report),
        "only a run of every suite with no filter can be published"
    );
    let [before, after] = prepare_to_publish(docs, &report.backend)?;
    let (start, folder) = place(&report.backend);
    let wins = [
        &format!("# The `{}` run against its peers\n\n", report.backend),
        &format!(
            "On {}. Under each group of rows are the worst cells of the\n\
             operations that a peer wins by more than a tenth.\n",
            report.processor()
        ),
        &summary::peer_wins(report, Markdown),
        &text::rejections(report, Markdown),
    ];
    write(
        &docs.join(folder).join(WINS),
        &wins.map(String::as_str).concat(),
    )?;
    write_charts(report, &docs.join(folder))?;
    let (conditions, headlines) = (text::conditions(report), summary::headlines(report));
    let page = format!("{before}{start}\n{conditions}{headlines}\n{END}{after}");
    write(&docs.join("benchmarks.md"), &page)
}

//! Writes a report to disk: for the user's own runs, and into the project's documentation.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::text::{self, Format::Markdown};
use super::verdict::Level;
use super::{Report, charts};
use crate::workload::FULL_PLAN;

const END: &str = "<!-- to here. -->\n";

const JSON: &str = "results.json";
const PREVIOUS: &str = "previous.json";
const PAGE: &str = "results.md";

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

fn write_page_and_charts(report: &Report, directory: &Path, regressions: &str) -> Result<()> {
    let page = [
        "# Benchmark results\n\n",
        &text::conditions(report),
        "\n## Verdicts\n",
        &text::verdicts(report, Markdown),
        &text::misses(report, Level::Floor, Markdown),
        &text::misses(report, Level::Aim, Markdown),
        &text::peer_wins(report, Markdown),
        &text::rejections(report, Markdown),
        regressions,
        "\n## Measurements\n",
        &text::measurements(report, Markdown),
    ];
    write(&directory.join(PAGE), &page.concat())?;
    for (name, draw) in charts::ALL {
        write(&directory.join(name), &draw(report)?)?;
    }
    Ok(())
}

fn page_and_charts() -> impl Iterator<Item = &'static str> {
    charts::ALL.map(|chart| chart.0).into_iter().chain([PAGE])
}

/// Makes `directory`, and checks that [`save`] can write there. No file changes.
///
/// # Errors
/// If it cannot.
pub fn prepare_to_save(directory: &Path) -> Result<()> {
    probe(directory, page_and_charts().chain([JSON, PREVIOUS]))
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
    write_page_and_charts(report, directory, regressions)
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
    probe(&docs.join(folder), page_and_charts())?;
    Ok(around.map(str::to_owned))
}

/// Replaces the marked part of `benchmarks.md` in `docs`, and the files in `benchmarks/` beside it.
///
/// # Errors
/// If the run is not complete, or as [`prepare_to_publish`].
pub fn publish(report: &Report, docs: &Path) -> Result<()> {
    ensure!(
        report.rows.iter().map(|row| &row.workload).eq(&*FULL_PLAN),
        "only a run of every suite with no filter can be published"
    );
    let [before, after] = prepare_to_publish(docs, &report.backend)?;
    let (start, folder) = place(&report.backend);
    let (conditions, headlines) = (text::conditions(report), text::headlines(report));
    write_page_and_charts(report, &docs.join(folder), "")?;
    let page = format!("{before}{start}\n{conditions}{headlines}\n{END}{after}");
    write(&docs.join("benchmarks.md"), &page)
}

//! Where the report goes.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::options::Options;
use crate::report::Report;
use crate::{html, markdown};

type Render = fn(&Report) -> Result<String>;

pub(crate) struct Outputs<'a> {
    standard: Render,
    files: Vec<(&'a Path, Render)>,
}

impl<'a> Outputs<'a> {
    /// Finds a bad path before a run that may take an hour. `inputs` are files that must stay.
    pub fn new(options: &'a Options, inputs: &[PathBuf]) -> Result<Self> {
        let markdown: Render = |report| Ok(markdown::render(report));
        let json: Render = |report| Ok(serde_json::to_string_pretty(report)? + "\n");
        let asked = [
            (&options.markdown, markdown),
            (&options.json, json),
            (&options.html, html::render),
        ];
        let asked = asked
            .into_iter()
            .filter_map(|(path, render)| Some((path.as_deref()?, render)));
        let (standard, files): (Vec<_>, Vec<_>) =
            asked.partition(|(path, _)| *path == Path::new("-"));
        ensure!(
            standard.len() <= 1,
            "only one format can go to standard output; name a file for the rest"
        );
        let mut seen = Vec::new();
        for (path, _) in &files {
            let real = probe(path).with_context(|| cannot_write(path))?;
            ensure!(
                !inputs.contains(&real),
                "{} is a case file of this run",
                path.display()
            );
            ensure!(
                !seen.contains(&real),
                "{} is named for two formats",
                path.display()
            );
            seen.push(real);
        }
        Ok(Self {
            standard: standard.first().map_or(markdown, |(_, render)| *render),
            files,
        })
    }

    /// Writes every output, even if one fails.
    pub fn write(&self, report: &Report) -> Result<()> {
        let write = |(path, render): &(&Path, Render)| {
            save(path, &render(report)?).with_context(|| cannot_write(path))
        };
        let saved: Vec<Result<()>> = self.files.iter().map(write).collect();
        print(&(self.standard)(report)?)?;
        saved.into_iter().collect()
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Whether this is a pipe or a device, whose reader would take an early opening for the report.
fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file() && !path.is_dir()
}

/// The canonical path, if the file can be written. It is left as it was, or absent.
fn probe(path: &Path) -> io::Result<PathBuf> {
    if is_stream(path) {
        return Ok(path.into());
    }
    let existed = path.exists();
    File::options().create(true).append(true).open(path)?;
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if !existed {
        fs::remove_file(&real)?;
    }
    Ok(real)
}

/// Writes a file. An old report gives way only to a whole new one, so a full disk loses nothing.
fn save(path: &Path, text: &str) -> io::Result<()> {
    if let Ok(old) = fs::canonicalize(path)
        && old.is_file()
    {
        let draft = old.with_file_name(format!(".verify-ulp-{}", std::process::id()));
        // The file may be writable where its directory is not.
        if File::create_new(&draft).is_ok() {
            let replace = || {
                fs::set_permissions(&draft, old.metadata()?.permissions())?;
                fs::write(&draft, text)?;
                fs::rename(&draft, &old)
            };
            return replace().inspect_err(|_| _ = fs::remove_file(&draft));
        }
    }
    unless_closed(fs::write(path, text))
}

/// A reader that stops early, such as `head`, is no error.
fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub(crate) fn print(text: &str) -> Result<()> {
    unless_closed(io::stdout().write_all(text.as_bytes()))
        .context("cannot write to standard output")
}

/// Writes a line to standard error. `eprintln!` would panic if that is closed, and lose the run.
pub(crate) fn tell(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

//! Where the report goes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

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
    /// Finds a bad path before a run that may take an hour. An old report is left as it is until
    /// the new one is ready.
    pub fn new(options: &'a Options) -> Result<Self> {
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
            File::options()
                .create(true)
                .append(true)
                .open(path)
                .with_context(|| cannot_write(path))?;
            let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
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
        let save = |(path, render): &(&Path, Render)| {
            fs::write(path, render(report)?).with_context(|| cannot_write(path))
        };
        let saved: Vec<Result<()>> = self.files.iter().map(save).collect();
        print(&(self.standard)(report)?)?;
        saved.into_iter().collect()
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes to standard output. A reader that stops early, such as `head`, is no error.
pub(crate) fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

//! The command line of `bench-matrix`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use conformance::operations::Number;
use cpumath_simd::Backend;
use itertools::Itertools;

use crate::inputs;
use crate::race::Settings;
use crate::workload::{self, LARGE, SMALL, SWEPT, Suite, Type, Workload};

/// Times every operation beside its peers, and checks that they compute the same thing.
///
/// Each filter takes a list with commas. CPUMATH_SEED (an integer or `random`) seeds the inputs.
#[derive(Debug, Parser)]
#[command(name = "bench-matrix", bin_name = "cargo xtask bench-matrix")]
pub struct Options {
    /// Only these operations
    #[arg(short, long, value_delimiter = ',', ignore_case = true, hide_possible_values = true,
        value_parser = PossibleValuesParser::new(f32::operations().into_iter().map(|op| op.name)))]
    pub operation: Vec<String>,
    /// Only these sizes: numbers, `small` (256) or `large` (1000003)
    #[arg(short, long)]
    pub size: Vec<String>,
    /// Only these element types
    #[arg(
        short = 't',
        long = "type",
        value_name = "TYPE",
        value_delimiter = ',',
        ignore_case = true
    )]
    pub element: Vec<Type>,
    /// Only these back ends. The first is the one that the peers are compared with
    #[arg(short, long, value_delimiter = ',')]
    pub backend: Vec<Backend>,
    /// The groups of rows to run
    #[arg(
        long,
        value_delimiter = ',',
        ignore_case = true,
        default_value = "matrix,forms,inputs"
    )]
    pub suite: Vec<Suite>,
    /// Run every suite
    #[arg(long, conflicts_with = "suite")]
    pub all: bool,
    /// Take fewer and shorter samples
    #[arg(long)]
    pub quick: bool,
    /// Take the hardest inputs from this case file or directory, where it has enough. Repeatable
    #[arg(long, value_name = "PATH")]
    pub cases: Vec<PathBuf>,
    /// List the regressions since the run that wrote this results.json
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Where to write results.md, results.json and the charts
    #[arg(long, value_name = "DIR", default_value = "target/bench-matrix")]
    pub out: PathBuf,
    /// Present this results.json again, and measure nothing
    #[arg(long, value_name = "FILE",
        conflicts_with_all = ["operation", "size", "element", "backend", "suite", "all", "quick", "cases"])]
    pub from: Option<PathBuf>,
    /// Run every suite, then replace the figures and charts of docs/benchmarks.md. AVX2 has its own
    #[arg(long, conflicts_with_all = ["operation", "size", "element", "suite", "quick"])]
    pub publish: bool,
}

impl Options {
    /// The seed and the back ends, from the options and the environment.
    ///
    /// # Errors
    /// If `CPUMATH_SEED` or `CPUMATH_BACKEND` is not valid, or `--cases` cannot be read.
    pub fn settings(&self) -> Result<Settings> {
        let default = Backend::from_env()?.unwrap_or_else(Backend::best);
        let backend = self.backend.first().copied().unwrap_or(default);
        let mut others = self.backend.clone();
        if others.is_empty() {
            others = Backend::available().collect();
            others.reverse();
        }
        others.retain(|&other| other != backend);
        let mut cases = Vec::new();
        for path in &self.cases {
            let listed = ulp_check::cases::read(path)?;
            ensure!(
                !listed.is_empty(),
                "--cases: {} has no cases",
                path.display()
            );
            cases.extend(listed);
        }
        Ok(Settings {
            seed: inputs::seed_from_env()?,
            backend,
            others: others.into_iter().unique_by(|other| other.name()).collect(),
            cases,
        })
    }

    /// The rows that pass the filters.
    ///
    /// # Errors
    /// If a size is not among those of the chosen suites, or no row passes.
    pub fn workloads(&self) -> Result<Vec<Workload>> {
        let named = self
            .operation
            .iter()
            .map(|name| name.to_lowercase())
            .collect_vec();
        let named = named.iter().map(String::as_str).collect_vec();
        let mut rows = workload::plan(if named.is_empty() { &SWEPT } else { &named });
        rows.retain(|row| self.all || self.publish || self.suite.contains(&row.suite));
        let valid = rows
            .iter()
            .map(|row| row.size)
            .sorted()
            .dedup()
            .collect_vec();
        let sizes: Vec<_> = (self.size.iter())
            .map(|list| parse_sizes(list, &valid))
            .flatten_ok()
            .try_collect()?;
        rows.retain(|row| {
            (named.is_empty() || row.is(&named))
                && (sizes.is_empty() || sizes.contains(&row.size))
                && (self.element.is_empty() || self.element.contains(&row.element))
        });
        ensure!(
            !rows.is_empty(),
            "no row passes all the filters. Only sums, matrix kernels and rootmath take f16 \
             and bf16, and only in the suites `matrix`, `forms` and `inputs`; --help says what each suite holds"
        );
        Ok(rows)
    }
}

/// Reads a list of sizes. `1,000,003` is one size, since `000` could not be one.
fn parse_sizes(list: &str, valid: &[usize]) -> Result<Vec<usize>> {
    let parse = |text: &str| {
        let size = match text.trim().to_lowercase().as_str() {
            "small" => SMALL,
            "large" => LARGE,
            digits => digits.replace([',', '_'], "").parse().ok()?,
        };
        valid.contains(&size).then_some(size)
    };
    let each: Option<_> = list.split(',').map(parse).collect();
    match each.or_else(|| Some(vec![parse(list)?])) {
        Some(sizes) => Ok(sizes),
        None => bail!(
            "invalid size {list:?}; the sizes of the chosen suites are {}",
            valid.iter().join(", ")
        ),
    }
}

//! The outcome of a run, as it is stored in JSON, and its presentations.

pub mod baseline;
mod charts;
pub mod files;
pub mod summary;
mod svg;
pub mod text;

use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

pub use crate::column;
use crate::timing::Spread;
use crate::workload::Workload;

/// A whole run. Stored runs must always open, so a new field needs a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// The processor's name.
    pub cpu: String,
    /// Its family and model, if it has them and the run recorded them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_model: Option<String>,
    /// The threads of the pool that the `par` forms ran in.
    pub threads: usize,
    /// The compiler's version.
    pub compiler: String,
    /// The seed of the inputs.
    pub seed: u64,
    /// The back end that ratios refer to.
    pub backend: String,
    /// Whether the run took fewer and shorter samples.
    pub quick: bool,
    /// Whether the hardest inputs came from case files, where those have any.
    pub case_files: bool,
    /// The optional peers that were found, with their versions where they tell them.
    pub present: Vec<String>,
    /// The others, each with the reason.
    pub absent: Vec<String>,
    /// The measurements.
    pub rows: Vec<Row>,
}

impl Report {
    /// All that is known of the processor.
    pub fn processor(&self) -> String {
        match &self.cpu_model {
            Some(model) => format!("{}, {model}", self.cpu),
            None => self.cpu.clone(),
        }
    }

    /// Reads the JSON of an earlier run.
    ///
    /// # Errors
    /// If the file cannot be read or is not such a report.
    pub fn read(path: &Path) -> Result<Self> {
        let shown = path.display();
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {shown}"))?;
        let report: Self = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .with_context(|| format!("{shown} is not the results.json of a run"))?;
        for row in &report.rows {
            ensure!(
                !row.timings.is_empty(),
                "{shown}: {} has no timings",
                row.workload
            );
        }
        Ok(report)
    }
}

/// The measurements of one workload.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// What was run.
    pub workload: Workload,
    /// The elements that one call works on.
    pub elements: usize,
    /// The bytes that one call reads and writes.
    pub bytes: usize,
    /// One entry for each implementation. The first is the report's back end.
    pub timings: Vec<Timing>,
    /// The peers that gave another result, and were not timed, each with the difference.
    pub rejected: Vec<(String, String)>,
}

impl Row {
    /// The timing of the report's back end.
    pub fn ours(&self) -> &Timing {
        &self.timings[0]
    }

    /// The timing in the column `name`.
    pub fn get(&self, name: &str) -> Option<&Timing> {
        self.timings.iter().find(|timing| timing.name == name)
    }

    /// The peers that compete with the report's back end.
    pub fn peers(&self) -> impl Iterator<Item = &Timing> {
        self.timings.iter().filter(|t| t.role == Role::Peer)
    }

    /// The peer with the least time.
    pub fn fastest_peer(&self) -> Option<&Timing> {
        self.peers()
            .min_by(|a, b| a.ratio.median.total_cmp(&b.ratio.median))
    }

    /// The median time of `timing` for one element, in nanoseconds.
    pub fn per_element(&self, timing: &Timing) -> f64 {
        timing.ns.median / self.elements as f64
    }
}

/// What a column is to us.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// One of our back ends.
    Backend,
    /// Our `par` form.
    Par,
    /// Another implementation of the same operation.
    Peer,
    /// A peer's variant for the instruction set of this narrower back end.
    PeerOf(String),
    /// A yardstick that does another job.
    Reference,
}

/// The measurements of one implementation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timing {
    /// The column's name.
    pub name: String,
    /// What it is to us.
    pub role: Role,
    /// Nanoseconds per call.
    pub ns: Spread,
    /// Its time over that of the report's back end, or of the back end that its role names.
    pub ratio: Spread,
    /// Its measured error.
    pub error: Option<Error>,
}

/// The error of one implementation on the inputs that it was timed on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Error {
    /// The largest distance from the exact value, in units in the last place.
    Ulp(f64),
    /// The largest error of a sum, as a share of the bound that we promise.
    Bound(f64),
    /// Whether the bits are those of the plain loop.
    SameAsLoop(bool),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Ulp(ulp) => write!(f, "{ulp:.2} ULP"),
            Self::Bound(share) => write!(f, "{share:.1e} B"),
            Self::SameAsLoop(true) => f.write_str("= loop"),
            Self::SameAsLoop(false) => f.write_str("≠ loop"),
        }
    }
}

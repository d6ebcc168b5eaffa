//! What a target is, and the verdict of a run on it.

use std::fmt;

use super::{Report, Row, column};
use crate::workload::{FULL_PLAN, Suite, Workload};

/// A floor must be reached. An aim is worth reaching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the type's documentation covers both")]
pub enum Level {
    Floor,
    Aim,
}

/// What is read from each row.
#[derive(Clone, Copy)]
pub(super) enum Figure {
    /// The time of the fastest peer over ours.
    FastestPeer,
    /// Another figure, as one geometric mean of all rows.
    Mean(&'static Figure),
    /// The least time among these columns over ours. All must have run.
    Against(&'static [&'static str]),
    /// Another figure, in a run that compares the peers with this back end.
    On(&'static str, &'static Figure),
    /// The time of this column over that of the SSE2 back end.
    Sse2Against(&'static str),
    /// Our time on one thread over that of the `par` form.
    Par,
    /// Our time for one element, in microseconds.
    Microseconds,
    /// Our time less that of the plain loop, in nanoseconds.
    Overhead,
    /// Our time over the least of any longer slice, with 3 ns of grace.
    Cliff,
    /// Our time per element over that at half the size, net of any change in bandwidth.
    Growth,
}

/// One line of the table of targets.
pub struct Target {
    /// Whether it is a floor or an aim.
    pub level: Level,
    /// The rows that it covers, in words.
    pub subject: &'static str,
    pub(super) rows: fn(&Workload) -> bool,
    pub(super) limit: f64,
    pub(super) figure: Figure,
}

impl Figure {
    fn read(self, row: &Row, report: &Report) -> Option<f64> {
        let ratio = |name| Some(row.get(name)?.ratio.median);
        let ours = row.ours().ns.median;
        let this = &row.workload;
        let mut sweep = report.rows.iter().filter(|other| {
            let other = &other.workload;
            (other.suite, &other.operation, other.element)
                == (Suite::Sweep, &this.operation, this.element)
        });
        match self {
            Self::FastestPeer => Some(row.fastest_peer()?.ratio.median),
            Self::Mean(each) => each.read(row, report),
            Self::Against(names) => names
                .iter()
                .try_fold(f64::INFINITY, |least, name| Some(least.min(ratio(name)?))),
            Self::On(backend, figure) => figure
                .read(row, report)
                .filter(|_| report.backend == backend),
            Self::Sse2Against(name) => Some(ratio(name)? / ratio("sse2")?),
            Self::Par => Some(1.0 / ratio(column::PAR)?),
            Self::Microseconds => Some(row.per_element(row.ours()) / 1e3),
            Self::Overhead => Some(ours * (1.0 - ratio(column::LOOP)?)),
            Self::Cliff => sweep
                .filter(|other| other.workload.size > this.size)
                .map(|other| ours / (other.ours().ns.median + 3.0))
                .reduce(f64::max),
            Self::Growth => {
                let half = sweep.find(|other| other.workload.size == this.size / 2)?;
                // Half the size may still fit partly in a cache, which the bandwidth shows.
                let cost = |row: &Row| match row.get(column::BANDWIDTH) {
                    Some(bandwidth) => 1.0 / bandwidth.ratio.median,
                    None => row.per_element(row.ours()),
                };
                Some(cost(row) / cost(half))
            }
        }
    }

    fn demand(self, limit: f64) -> String {
        match self {
            Self::FastestPeer => format!("{limit}× the fastest peer"),
            Self::Mean(each) => each.demand(limit) + ", geometric mean",
            Self::Against(names) => format!("{limit}× {}", names.join(" and ")),
            Self::On(backend, figure) => format!("{} on {backend}", figure.demand(limit)),
            Self::Sse2Against(name) => format!("{limit}× {name}"),
            Self::Par => format!("{limit}× one thread"),
            Self::Microseconds => format!("at most {limit} µs an element"),
            Self::Overhead => format!("at most {limit} ns over the plain loop"),
            Self::Cliff => format!("at most {limit}× any longer call plus 3 ns"),
            Self::Growth => {
                format!("at most {limit}× an element's time at 5·10^6, net of bandwidth")
            }
        }
    }

    fn less_is_better(self) -> bool {
        matches!(
            self,
            Self::Microseconds | Self::Overhead | Self::Cliff | Self::Growth
        )
    }
}

pub(super) fn geometric_mean(figures: &[f64]) -> f64 {
    (figures.iter().map(|f| f.ln()).sum::<f64>() / figures.len() as f64).exp()
}

/// What a run says about a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every cell ran and reached the limit.
    Met,
    /// The cells that ran reached it, but some did not run.
    Incomplete,
    /// A cell fell short.
    Missed,
    /// No cell ran, or its peer was absent.
    NotRun,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Met => "met",
            Self::Incomplete => "partly run",
            Self::Missed => "missed",
            Self::NotRun => "not run",
        })
    }
}

/// A verdict and its grounds.
pub struct Judgement<'a> {
    /// The verdict.
    pub verdict: Verdict,
    /// The number of cells in a complete run.
    pub planned: usize,
    /// The figure of each cell that ran.
    pub figures: Vec<f64>,
    /// The geometric mean of the figures, where the target is about that.
    pub mean: Option<f64>,
    /// The cells that fell short, each with its figure.
    pub misses: Vec<(&'a Workload, f64)>,
}

impl Target {
    /// The limit in words.
    pub fn demand(&self) -> String {
        let limit = (self.limit * 100.0).round() / 100.0;
        self.figure.demand(limit)
    }

    /// Judges `report`, on figures rounded to the two decimals that the tables show.
    pub fn judge<'a>(&self, report: &'a Report) -> Judgement<'a> {
        let hundredths = |figure: f64| (figure * 100.0).round();
        let falls_short = |figure: f64| match self.figure.less_is_better() {
            true => hundredths(figure) > hundredths(self.limit),
            false => hundredths(figure) < hundredths(self.limit),
        };
        let mut cells: Vec<_> = (report.rows.iter())
            .filter(|row| (self.rows)(&row.workload))
            .filter_map(|row| Some((&row.workload, self.figure.read(row, report)?)))
            .collect();
        let plan: Vec<_> = FULL_PLAN.iter().filter(|w| (self.rows)(w)).collect();
        let complete = plan.iter().all(|&w| cells.iter().any(|cell| cell.0 == w));
        let figures: Vec<_> = cells.iter().map(|cell| cell.1).collect();
        let mean = (matches!(self.figure, Figure::Mean(_)) && !figures.is_empty())
            .then(|| geometric_mean(&figures));
        cells.retain(|cell| mean.is_none() && falls_short(cell.1));
        let verdict = if figures.is_empty() {
            Verdict::NotRun
        } else if !cells.is_empty() || (complete && mean.is_some_and(falls_short)) {
            Verdict::Missed
        } else if complete {
            Verdict::Met
        } else {
            Verdict::Incomplete
        };
        Judgement {
            verdict,
            planned: plan.len(),
            figures,
            mean,
            misses: cells,
        }
    }
}

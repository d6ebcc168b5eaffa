//! Compares a run with an earlier one.

use super::{Report, Role, Row};
use crate::timing::Spread;

/// Smaller changes are lost in the noise between two runs.
const TOLERANCE: f64 = 1.1;

/// One of our timings that got slower.
#[derive(Debug)]
pub struct Regression {
    /// The row and the column.
    pub cell: String,
    /// The earlier time in nanoseconds.
    pub before: f64,
    /// The present time in nanoseconds.
    pub after: f64,
    /// The factor by which the peers' times changed on the same row.
    pub drift: f64,
}

/// The outcome of a comparison.
#[derive(Debug, Default)]
pub struct Comparison {
    /// The number of our timings that both runs have.
    pub compared: usize,
    /// Those that got slower.
    pub regressions: Vec<Regression>,
    /// What [`other_cpu`] says of the two runs.
    pub warning: Option<String>,
}

/// A warning, unless both runs are known to be from one kind of CPU.
pub fn other_cpu(before: &Report, after: &Report) -> Option<String> {
    let (then, now) = (before.processor(), after.processor());
    let one_lacks_model = before.cpu_model.is_some() != after.cpu_model.is_some();
    let verb = match before.cpu == after.cpu && one_lacks_model {
        true => "may have come",
        false => "came",
    };
    (then != now).then(|| {
        format!(
            "Warning: the baseline {verb} from another CPU. It ran on {then}; this run on {now}."
        )
    })
}

/// Finds the timings of ours that are over a tenth slower than in `before`, with quartiles that do
/// not overlap, after discounting any slow-down that the peers on the same row share.
pub fn compare(before: &Report, after: &Report) -> Comparison {
    let mut comparison = Comparison {
        warning: other_cpu(before, after),
        ..Comparison::default()
    };
    for row in &after.rows {
        let Some(old_row) = before.rows.iter().find(|old| old.workload == row.workload) else {
            continue;
        };
        let drift = drift(old_row, row);
        let discount = drift.max(1.0);
        for new in &row.timings {
            let (Role::Backend | Role::Par, Some(old)) = (&new.role, old_row.get(&new.name)) else {
                continue;
            };
            comparison.compared += 1;
            if new.ns.median > old.ns.median * discount * TOLERANCE
                && new.ns.low > old.ns.high * discount
            {
                comparison.regressions.push(Regression {
                    cell: format!("{:?}, {} on {}", row.workload.suite, row.workload, new.name),
                    before: old.ns.median,
                    after: new.ns.median,
                    drift,
                });
            }
        }
    }
    comparison
}

fn drift(before: &Row, after: &Row) -> f64 {
    let changes = after
        .peers()
        .filter_map(|peer| Some(peer.ns.median / before.get(&peer.name)?.ns.median));
    let median = Spread::of(changes).median;
    if median.is_nan() { 1.0 } else { median }
}

//! What a run comes to: the mean against each peer, and where a peer wins.

use itertools::Itertools;

use super::text::{Format, family_title, header, list};
use super::{Report, Role, Row, Timing};
use crate::workload::{Family, Suite, Variant};

/// A ratio below this shows as less than 1.00.
const WIN: f64 = 0.995;
/// A peer that gains less than a tenth may lose in the next run.
const CLEAR_WIN: f64 = 1.0 / 1.1;
/// The operations of a group whose worst cell is shown. The others are only named.
const SHOWN: usize = 3;

fn group_title(row: &Row) -> &'static str {
    match row.workload.variant {
        Variant::Single => "single values",
        _ if row.workload.is_elementary() => "elementary functions",
        _ if row.workload.family == Family::Function => "roots and powers",
        _ => family_title(row.workload.family),
    }
}

fn geometric_mean(figures: &[f64]) -> f64 {
    (figures.iter().map(|f| f.ln()).sum::<f64>() / figures.len() as f64).exp()
}

/// A Markdown table that sums up each peer on the usual `f32` and `f64` rows of each family.
pub fn headlines(report: &Report) -> String {
    let mut records = header(&["Rows", "Peer", "Cells", "Geometric mean", "Least", "At"]);
    let rows = report.rows.iter().filter(|row| {
        let w = &row.workload;
        (w.suite == Suite::Matrix || w.variant == Variant::Single) && !w.element.is_half()
    });
    let title = |row: &&Row| group_title(row);
    for (title, rows) in &rows.sorted_by_key(title).chunk_by(title) {
        let cells = rows.flat_map(|row| {
            let fastest = row.fastest_peer().map(|peer| ("**the fastest**", peer));
            let peers = row
                .peers()
                .map(|peer| (peer.name.as_str(), peer))
                .chain(fastest);
            peers.map(move |(name, peer)| (name, peer.ratio.median, &row.workload))
        });
        let cells = cells
            .sorted_by(|a, b| a.0.cmp(b.0).then(a.1.total_cmp(&b.1)))
            .collect_vec();
        for cells in cells.chunk_by(|a, b| a.0 == b.0) {
            let ratios = cells.iter().map(|cell| cell.1).collect_vec();
            let (peer, _, worst) = cells[0];
            records.push(vec![
                title.to_owned(),
                peer.to_owned(),
                cells.len().to_string(),
                format!("{:.2}×", geometric_mean(&ratios)),
                format!("{:.2}×", ratios[0]),
                format!("`{}` {} {}", worst.operation, worst.element, worst.size),
            ]);
        }
    }
    Format::Markdown.table("Each peer's time over ours", records)
}

/// For each group of rows, the number that a peer wins, and the operations that it wins by more than
/// a tenth.
pub fn peer_wins(report: &Report, format: Format) -> String {
    // The fastest peer of each row on each back end.
    let contests = report.rows.iter().flat_map(|row| {
        let peers = row.timings.iter().filter_map(|timing| match &timing.role {
            Role::Peer => Some((None, timing)),
            Role::PeerOf(backend) => Some((Some(backend), timing)),
            _ => None,
        });
        let fastest = peers
            .sorted_by(|a, b| a.1.ratio.median.total_cmp(&b.1.ratio.median))
            .unique_by(|(backend, _)| *backend);
        fastest.map(move |(backend, peer)| (backend, row, peer))
    });
    let groups = contests.into_group_map_by(|&(backend, row, _)| {
        (backend, row.workload.suite as u8, group_title(row))
    });
    let groups = groups.into_iter().sorted_by_key(|group| group.0);
    let items = groups.filter_map(|((backend, _, title), contests)| {
        let (suite, rows) = (contests[0].1.workload.suite, contests.len());
        let wins = contests
            .into_iter()
            .map(|(_, row, peer)| (row, peer))
            .filter(|(_, peer)| peer.ratio.median < WIN)
            .sorted_by(|a, b| a.1.ratio.median.total_cmp(&b.1.ratio.median))
            .collect_vec();
        let on = backend.map_or(String::new(), |backend| format!(" on {backend}"));
        let head = format!("{suite:?}, {title}{on}: {} of {rows} rows", wins.len());
        (!wins.is_empty()).then(|| [head].into_iter().chain(clear_wins(&wins)).join("\n  - "))
    });
    list("Where a peer wins", &items.collect_vec(), format)
}

/// A line for the worst cell of each of the worst operations, and one that names the other operations.
/// `wins` has the worst first.
fn clear_wins(wins: &[(&Row, &Timing)]) -> Vec<String> {
    let mut worst = wins
        .iter()
        .filter(|(_, peer)| peer.ratio.median < CLEAR_WIN)
        .unique_by(|(row, _)| &row.workload.operation);
    let cell = |(row, peer): &(&Row, &Timing)| {
        let (name, details) = (&row.workload.operation, row.workload.details());
        format!(
            "`{name}` {details}: {} takes {:.2}× our time",
            peer.name, peer.ratio.median
        )
    };
    let mut lines = worst.by_ref().take(SHOWN).map(cell).collect_vec();
    let others = worst
        .map(|(row, _)| format!("`{}`", row.workload.operation))
        .join(", ");
    if !others.is_empty() {
        lines.push(format!("By less, but over a tenth: {others}"));
    }
    lines
}

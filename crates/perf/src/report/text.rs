//! The report as text, for a terminal or as Markdown.

use itertools::Itertools;
use tabled::builder::Builder;
use tabled::settings::{Padding, Style};

use super::baseline::Comparison;
use super::targets;
use super::verdict::{Level, Verdict, geometric_mean};
use super::{Report, Role, Row, Timing, column};
use crate::workload::{Family, Suite, Variant, Workload};

/// Where the text will be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns, with several lines in a cell.
    Terminal,
    /// Markdown tables.
    Markdown,
}

impl Format {
    fn table(self, title: &str, records: Vec<Vec<String>>) -> String {
        if self == Self::Terminal {
            let mut table = Builder::from(records).build();
            return format!("\n{title}\n\n{}\n", table.with(Style::psql()));
        }
        let one_line = |cell: String| cell.replace('\n', "<br>");
        let records = records.into_iter().map(|r| r.into_iter().map(one_line));
        let mut table = Builder::from_iter(records).build();
        table.with(Style::markdown()).with(Padding::zero());
        // Alignment would triple the size of the file.
        let text = table.to_string();
        let text = text.split('|').map(|cell| cell.trim_matches(' ')).join("|");
        format!("\n### {title}\n\n{text}\n")
    }
}

fn header(names: &[&str]) -> Vec<Vec<String>> {
    vec![names.iter().map(|&name| name.to_owned()).collect()]
}

/// A time in nanoseconds, to three digits and in a unit that suits it.
fn time(ns: f64) -> String {
    let (value, unit) = match ns {
        ..999.5 => (ns, "ns"),
        ..999_500.0 => (ns / 1e3, "µs"),
        _ => (ns / 1e6, "ms"),
    };
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$} {unit}")
}

/// The machine, the compiler, the seed and the peers.
pub fn conditions(report: &Report) -> String {
    let list = |items: &[String]| match items {
        [] => "none".to_owned(),
        _ => items.join("; "),
    };
    format!(
        "- CPU: {}; back end `{}`; `par` on {} threads\n\
         - Compiler: {}\n\
         - Inputs: `CPUMATH_SEED={}`{}{}\n\
         - Optional peers present: {}\n\
         - Absent, and so not compared: {}\n",
        report.processor(),
        report.backend,
        report.threads,
        report.compiler,
        report.seed,
        if report.case_files {
            ", with `--cases`"
        } else {
            ""
        },
        if report.quick { ", with `--quick`" } else { "" },
        list(&report.present),
        list(&report.absent),
    )
}

/// A Markdown table that sums up each peer on the usual `f32` and `f64` rows of each family.
pub fn headlines(report: &Report) -> String {
    let mut records = header(&["Rows", "Peer", "Cells", "Geometric mean", "Least", "At"]);
    let rows = report.rows.iter().filter(|row| {
        let w = &row.workload;
        (w.suite == Suite::Matrix || w.variant == Variant::Single) && !w.element.is_half()
    });
    let title = |row: &&Row| match row.workload.variant {
        Variant::Single => "single values",
        _ if row.workload.is_elementary() => "elementary functions",
        _ if row.workload.family == Family::Function => "roots and powers",
        _ => family_title(row.workload.family),
    };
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

/// Every measurement, in one table for each suite and family.
pub fn measurements(report: &Report, format: Format) -> String {
    let mut text =
        "\nA cell holds the time of one call, its ratio to ours (above 1 we are faster) \
                    and the error.\n"
            .to_owned();
    let group = |row: &Row| (row.workload.suite, row.workload.family);
    for rows in report.rows.chunk_by(|a, b| group(a) == group(b)) {
        let (suite, family) = group(&rows[0]);
        let title = format!("{suite:?}: {}", family_title(family));
        let columns = rows.iter().flat_map(|row| &row.timings);
        let (narrow, main): (Vec<_>, Vec<_>) = columns.unique_by(|t| &t.name).partition(|t| {
            matches!(t.role, Role::Backend | Role::PeerOf(_)) && t.name != report.backend
        });
        text += &format.table(&title, records(rows, &main));
        if !narrow.is_empty() {
            let title = format!("{title}, other back ends");
            text += &format.table(&title, records(rows, &narrow));
        }
    }
    text
}

fn family_title(family: Family) -> &'static str {
    match family {
        Family::Dense => "dense kernels",
        Family::Sparse => "sparse kernels",
        Family::Matrix => "matrix kernels",
        Family::Function => "element-wise functions",
        Family::Norm => "norms of a slice",
        Family::Product => "matrix products",
        Family::Logits => "logits",
    }
}

fn records(rows: &[Row], columns: &[&Timing]) -> Vec<Vec<String>> {
    let names = columns.iter().map(|timing| timing.name.as_str());
    let mut records = header(&["Workload"].into_iter().chain(names).collect_vec());
    for row in rows {
        let label = format!("{}\n{}", row.workload.operation, row.workload.details());
        let cells = columns.iter().map(|column| match row.get(&column.name) {
            Some(timing) => cell(row, timing),
            None => String::new(),
        });
        records.push([label].into_iter().chain(cells).collect());
    }
    records
}

fn cell(row: &Row, timing: &Timing) -> String {
    let rate = match row.workload.family {
        Family::Product => format!("{:.1} GFLOPS", 2.0 / row.per_element(timing)),
        _ => format!("{:.1} GB/s", row.bytes as f64 / timing.ns.median),
    };
    let (ratio, spread) = (timing.ratio.median, timing.ratio.percent());
    if timing.name == column::BANDWIDTH {
        return format!("{rate}\nwe reach\n{:.0}% ±{spread:.0}%", ratio * 100.0);
    }
    let comparison = if timing.name != row.ours().name {
        format!("{ratio:.2}× ±{spread:.0}%")
    } else if row.workload.family.is_kernel() {
        rate
    } else {
        format!("{} each, {rate}", time(row.per_element(timing)))
    };
    let error = timing.error.map(|error| error.to_string());
    let lines = [time(timing.ns.median), comparison].into_iter();
    lines.chain(error).join("\n")
}

/// The verdict on each target. The terminal, which often shows a filtered run, gets only a count of
/// those that did not run.
pub fn verdicts(report: &Report, format: Format) -> String {
    let mut records = header(&[
        "Rows",
        "Level",
        "Target",
        "Verdict",
        "Cells met",
        "Measured",
    ]);
    let mut not_run = 0;
    for target in targets::all() {
        let judgement = target.judge(report);
        if judgement.verdict == Verdict::NotRun && format == Format::Terminal {
            not_run += 1;
            continue;
        }
        let ran = judgement.figures.len();
        let mut cells = match judgement.mean {
            Some(_) => format!("mean of {ran}"),
            None => format!("{} of {ran}", ran - judgement.misses.len()),
        };
        if ran < judgement.planned {
            cells += &format!(", {} not run", judgement.planned - ran);
        }
        let range = judgement.figures.iter().minmax().into_option();
        let measured = match (judgement.mean, range) {
            (Some(mean), _) => format!("{mean:.2}"),
            (None, Some((only, _))) if ran == 1 => format!("{only:.2}"),
            (None, Some((least, most))) => format!("{least:.2} to {most:.2}"),
            (None, None) => String::new(),
        };
        records.push(vec![
            target.subject.to_owned(),
            format!("{:?}", target.level).to_lowercase(),
            target.demand(),
            judgement.verdict.to_string(),
            cells,
            measured,
        ]);
    }
    let mut text = format.table("Targets", records);
    if not_run > 0 {
        text += &format!("\n{not_run} other targets: not run.\n");
    }
    text
}

/// Lists cells under their operations: `dot: f32 256 (0.93), f64 256 (0.97); sum: ...`.
fn by_operation(cells: &[(&Workload, f64)]) -> String {
    let groups = cells.chunk_by(|a, b| a.0.operation == b.0.operation);
    let mut groups = groups.map(|group| {
        let figure =
            |(cell, figure): &(&Workload, f64)| format!("{} ({figure:.2})", cell.details());
        let figures = group.iter().map(figure).join(", ");
        format!("`{}` {figures}", group[0].0.operation)
    });
    groups.join("; ")
}

fn list(title: &str, items: &[String], format: Format) -> String {
    let mark = if format == Format::Markdown {
        "### "
    } else {
        ""
    };
    let body = match items {
        [] => "None.".to_owned(),
        _ => items.iter().map(|item| format!("- {item}")).join("\n"),
    };
    format!("\n{mark}{title}\n\n{body}\n")
}

/// The cells that miss a target of this level.
pub fn misses(report: &Report, level: Level, format: Format) -> String {
    let mut items = Vec::new();
    for target in targets::all().iter().filter(|target| target.level == level) {
        let cells = by_operation(&target.judge(report).misses);
        if !cells.is_empty() {
            items.push(format!("{}, {}: {cells}", target.subject, target.demand()));
        }
    }
    let title = match level {
        Level::Floor => "Cells that miss a floor",
        Level::Aim => "Cells that miss an aim",
    };
    list(title, &items, format)
}

/// Every cell in which a peer's ratio shows as less than 1.00.
pub fn peer_wins(report: &Report, format: Format) -> String {
    let mut wins = Vec::new();
    for row in &report.rows {
        for timing in &row.timings {
            if matches!(timing.role, Role::Peer | Role::PeerOf(_)) && timing.ratio.median < 0.995 {
                wins.push((&timing.name, (&row.workload, timing.ratio.median)));
            }
        }
    }
    wins.sort_by_key(|(peer, (workload, _))| (workload.suite as u8, *peer));
    let items = wins.chunk_by(|(a, (x, _)), (b, (y, _))| (a, x.suite) == (b, y.suite));
    let items = items.map(|group| {
        let (peer, (first, _)) = group[0];
        let cells = group.iter().map(|win| win.1).collect_vec();
        format!("{:?}, {peer}: {}", first.suite, by_operation(&cells))
    });
    list("Cells where a peer wins", &items.collect_vec(), format)
}

/// The peers that were not timed because their results were off, if there are any.
pub fn rejections(report: &Report, format: Format) -> String {
    let all = report
        .rows
        .iter()
        .flat_map(|row| row.rejected.iter().map(|r| (&row.workload, r)));
    let items = all
        .sorted_by_key(|(workload, (peer, _))| (peer, &workload.operation))
        .dedup_by_with_count(|(a, (p, _)), (b, (q, _))| (p, &a.operation) == (q, &b.operation))
        .map(|(rows, (first, (peer, why)))| {
            let (name, details) = (&first.operation, first.details());
            format!("{peer}, `{name}` (rows: {rows}): at {details}, {why}")
        })
        .collect_vec();
    match items.is_empty() {
        true => String::new(),
        false => list("Not timed, for giving another result", &items, format),
    }
}

/// The regressions against a baseline.
pub fn regressions(comparison: &Comparison, format: Format) -> String {
    let items = comparison.regressions.iter().map(|regression| {
        format!(
            "{}: {} became {} ({:.2}×; the peers' times {:.2}×)",
            regression.cell,
            time(regression.before),
            time(regression.after),
            regression.after / regression.before,
            regression.drift,
        )
    });
    let compared = comparison.compared;
    let title = format!("Regressions among the {compared} timings that the baseline also has");
    let warning = comparison.warning.iter().map(|text| format!("\n{text}\n"));
    warning.collect::<String>() + &list(&title, &items.collect_vec(), format)
}

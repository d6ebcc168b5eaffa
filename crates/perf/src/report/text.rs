//! The report as text, for a terminal or as Markdown.

use itertools::Itertools;
use tabled::builder::Builder;
use tabled::settings::{Padding, Style};

use super::baseline::Comparison;
use super::{Report, Role, Row, Timing, column};
use crate::workload::Family;

/// Where the text will be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns, with several lines in a cell.
    Terminal,
    /// Markdown tables.
    Markdown,
}

impl Format {
    pub(super) fn table(self, title: &str, records: Vec<Vec<String>>) -> String {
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

pub(super) fn header(names: &[&str]) -> Vec<Vec<String>> {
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
        let (others, main): (Vec<_>, Vec<_>) = columns.unique_by(|t| &t.name).partition(|t| {
            matches!(t.role, Role::Backend | Role::PeerOf(_)) && t.name != report.backend
        });
        text += &format.table(&title, records(rows, &main));
        if !others.is_empty() {
            let title = format!("{title}, other back ends");
            text += &format.table(&title, records(rows, &others));
        }
    }
    text
}

pub(super) fn family_title(family: Family) -> &'static str {
    match family {
        Family::Dense => "dense kernels",
        Family::Sparse => "sparse kernels",
        Family::Matrix => "matrix kernels",
        Family::Function => "element-wise functions",
        Family::Norm => "norms of a slice",
        Family::Product => "matrix products",
        Family::Logits => "logits",
        Family::Exact => "exact sums",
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

pub(super) fn list(title: &str, items: &[String], format: Format) -> String {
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

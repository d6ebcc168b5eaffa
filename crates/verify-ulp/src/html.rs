//! The report as one page that needs no script and no other file. `maud` escapes every name; only
//! the style sheet and the plots, which hold nothing but numbers, go in as markup.

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::plot;
use crate::report::{Report, Row, Status};

const STYLE: &str = "
body { font: 15px/1.45 system-ui, sans-serif; margin: 2em auto; max-width: 1400px; padding: 0 1em;
       color: #1c2128; background: #fff; overflow-wrap: anywhere }
pre { background: #f3f4f6; padding: .6em .8em; white-space: pre-wrap }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; width: 100% }
th, td { border-bottom: 1px solid #dde1e6; padding: .25em .6em; text-align: left; white-space: nowrap }
td:nth-child(6), td:last-child { white-space: normal; overflow-wrap: normal }
.fail { background: #fdecea; color: #9f1c14 }
.skipped { color: #667085 }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 420px), 1fr)); gap: 1em }
figure { margin: 0 }
svg { width: 100%; height: auto }
";

pub(crate) fn render(report: &Report) -> Result<String> {
    let groups = report
        .rows
        .chunk_by(|a, b| (&a.function, a.format) == (&b.function, b.format));
    let figures = groups.filter_map(figure).collect::<Result<Vec<Markup>>>()?;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "verify-ulp: " (report.subject) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { "verify-ulp: " (report.subject) }
                p { strong { (report.summary) } " " a href="#rows" { "All rows" } }
                pre { (report.command) }
                ul { @for line in report.preamble() { li { (line) } } }
                @if !figures.is_empty() {
                    h2 { "Error against input" }
                    p {
                        "The largest error in ULP for each range of the first argument, with all "
                        "floats evenly spaced. The dashed line is the limit, and ranges above it are "
                        "red. Infinite and NaN arguments are judged but not drawn."
                    }
                    div.plots { @for figure in &figures { (figure) } }
                }
                @if report.failures().next().is_some() { h2 { "Failures" } }
                @for row in report.failures() { (failure(row)) }
                h2 #rows { "All rows" }
                div.scroll { (table(&report.rows)) }
            }
        }
    };
    Ok(page.into_string() + "\n")
}

fn class(row: &Row) -> &'static str {
    match row.status {
        Status::Pass => "pass",
        Status::Fail | Status::Error => "fail",
        Status::Skipped => "skipped",
    }
}

fn table(rows: &[Row]) -> Markup {
    html! {
        table {
            thead { tr { @for column in Row::COLUMNS { th { (column) } } } }
            tbody { @for row in rows { tr class=(class(row)) { @for cell in row.cells() { td { (cell) } } } } }
        }
    }
}

fn failure(row: &Row) -> Markup {
    html! {
        h3 { (row.heading()) }
        pre { (row.reason) @if let Some(line) = row.failing_case() { "\n\nAs a line of a case file: " (line) } }
        pre { (row.repeat.as_deref().unwrap_or_default()) }
    }
}

/// The plot for one function and type, from the back end that did worst.
fn figure(rows: &[Row]) -> Option<Result<Markup>> {
    let drawable = rows
        .iter()
        .filter(|row| row.plot.as_ref().is_some_and(|(_, bins)| !bins.is_empty()));
    let row = drawable.max_by_key(|row| (row.failures, row.misrounded))?;
    let ((limit, bins), largest) = (row.plot.as_ref()?, row.largest_error?);
    Some(
        plot::svg(row.format.parse().ok()?, *limit, bins).map(|svg| {
            html! {
                figure {
                    figcaption class=(class(row)) {
                        strong { (row.function) " " (row.format) }
                        " on " (row.backend) ": " (largest) ", limit " (limit)
                        @if row.status == Status::Fail { ", FAIL" }
                    }
                    (PreEscaped(svg))
                }
            }
        }),
    )
}

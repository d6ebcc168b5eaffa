//! The SVG charts: speed against the peers, speed against error, and the sweep.

use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;
use plotters::coord::Shift;
use plotters::coord::combinators::{BindKeyPoints, IntoLogRange};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Error, Report, Role, Row, Timing, column, svg};
use crate::workload::{Family, LARGE, SMALL, Suite, Type};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const WIDTH: u32 = 960;
const HEADER: u32 = 94;
const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(40, 40, 40);
const GRID: RGBColor = RGBColor(228, 228, 228);

/// Each implementation has one colour in all charts.
const COLOURS: [(&str, RGBColor); 15] = [
    ("ours", RGBColor(0, 0, 0)),
    (column::PAR, RGBColor(110, 110, 110)),
    (column::LOOP_WITH_FLAGS, RGBColor(175, 175, 175)),
    ("std", RGBColor(140, 86, 75)),
    (column::NDARRAY_WITH_FLAGS, RGBColor(230, 159, 0)),
    ("NumKong", RGBColor(204, 121, 167)),
    ("OpenBLAS", RGBColor(0, 158, 115)),
    ("MKL", RGBColor(0, 114, 178)),
    ("SLEEF", RGBColor(213, 94, 0)),
    ("libmvec", RGBColor(86, 180, 233)),
    ("SVML", RGBColor(20, 40, 130)),
    ("SVML exact", RGBColor(200, 20, 60)),
    ("CORE-MATH", RGBColor(120, 60, 170)),
    ("pxfm", RGBColor(170, 180, 30)),
    (column::RTEN, RGBColor(0, 100, 60)),
];

/// The name and colour under which `timing` is drawn, if it is.
fn look(row: &Row, timing: &Timing) -> Option<(&'static str, RGBColor)> {
    let name = if timing.name == row.ours().name {
        "ours"
    } else {
        &timing.name
    };
    // Of a peer that is built twice, only the build with our back end's instructions is drawn.
    let with_flags = format!("{name} + flags");
    let name = match row.get(&with_flags) {
        Some(_) => return None,
        None if matches!(name, column::LOOP | "ndarray") => &with_flags,
        None => name,
    };
    COLOURS.into_iter().find(|(known, _)| *known == name)
}

type Draw = fn(&Report) -> Result<String>;

/// The file name of each chart, and what makes its text. One whose rows were not run says so.
pub(super) const ALL: [(&str, Draw); 3] = [
    ("speed.svg", speed),
    ("error.svg", error),
    ("sweep.svg", sweep),
];

fn text(size: u32) -> TextStyle<'static> {
    (FONT, size).into_font().color(&INK)
}

/// Draws a title, a legend of the implementations that are `shown`, and one panel for each group of
/// rows, `per_line` of them side by side.
fn page(
    report: &Report,
    title: &str,
    groups: &[Vec<&Row>],
    shown: fn(&Timing) -> bool,
    (per_line, panel_height): (usize, u32),
    draw: impl Fn(&Area<'_>, &[&Row]) -> Result<()>,
) -> Result<String> {
    let lines = groups.len().div_ceil(per_line);
    let mut svg = String::new();
    {
        let size = (WIDTH, HEADER + lines as u32 * panel_height);
        let root = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        root.fill(&WHITE)?;
        root.draw_text(title, &text(21), (16, 10))?;
        let note = match lines {
            0 => "The rows of this chart were not run.".to_owned(),
            _ => format!("{}, {} back end", report.cpu, report.backend),
        };
        root.draw_text(&note, &text(15), (16, 34))?;
        let rows = groups.iter().flatten();
        let looks = rows.flat_map(|row| {
            row.timings
                .iter()
                .filter(|t| shown(t))
                .map(|t| look(row, t))
        });
        let looks = looks.flatten().collect_vec();
        let (mut x, mut y) = (22, 62);
        for (name, colour) in COLOURS.iter().filter(|look| looks.contains(look)) {
            // The viewer chooses the font, so this allows for broad letters.
            let width = 28 + 8 * name.len() as i32;
            if x + width > WIDTH as i32 {
                (x, y) = (22, y + 18);
            }
            root.draw(&Circle::new((x, y), 5, colour.filled()))?;
            root.draw_text(name, &text(15), (x + 9, y - 6))?;
            x += width;
        }
        let panels = root
            .margin(HEADER, 0, 0, 0)
            .split_evenly((lines.max(1), per_line));
        for (panel, rows) in panels.iter().zip(groups) {
            draw(panel, rows)?;
        }
        root.present()?;
    }
    let font = format!(r#" font-family="{FONT}""#);
    let ink = format!(r##" fill="#{:02X}{:02X}{:02X}""##, INK.0, INK.1, INK.2);
    Ok(svg::compact(&svg, &[&font, &ink]))
}

/// A range on a logarithmic axis that holds `values` with some room.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (least, most) = values.minmax().into_option().unwrap_or((1.0, 1.0));
    least / 1.4..most * 1.4
}

/// Round values within `range`: 1, 2 and 5 in each decade, or fewer if there are many decades.
fn ticks(range: &Range<f64>) -> Vec<f64> {
    let steps: &[f64] = match range.end / range.start {
        ..300.0 => &[1.0, 2.0, 5.0],
        _ => &[1.0],
    };
    let all = (-3..9).cartesian_product(steps);
    let all = all.map(|(power, step)| step * 10f64.powi(power));
    all.filter(|tick| range.contains(tick)).collect()
}

fn number(value: &f64) -> String {
    match *value {
        1e6.. => format!("{}M", (value / 1e6).round()),
        1e3.. => format!("{}k", (value / 1e3).round()),
        _ => format!("{}", *value as f32),
    }
}

fn speed(report: &Report) -> Result<String> {
    let rows = |wanted: fn(&Row) -> bool| {
        let rows = report.rows.iter().filter(|row| {
            let w = &row.workload;
            (w.suite, w.size) == (Suite::Matrix, SMALL) && !w.element.is_half() && wanted(row)
        });
        rows.collect_vec()
    };
    // A selection of the operations that some tuned library has too.
    let mut groups = vec![
        rows(|row| {
            (row.workload.element, row.workload.family) == (Type::F32, Family::Dense)
                && row.workload.is(&[
                    "dot",
                    "sum",
                    "sum_sq",
                    "sum_abs",
                    "dist_sq",
                    "cosine_similarity",
                    "max_abs",
                    "argmax",
                    "scale",
                    "add_scaled",
                    "mul_into",
                    "div_into",
                    "normalize",
                    "add",
                ])
        }),
        rows(|row| {
            row.workload.is(&[
                "cbrt", "hypot", "pow", "exp", "log", "sin", "atan2", "tanh", "erf",
            ])
        }),
    ];
    groups.retain(|rows| !rows.is_empty());
    let title = "How many times as long each peer takes, on 256 elements";
    let shown = |timing: &Timing| timing.role == Role::Peer;
    page(report, title, &groups, shown, (2, 420), |area, rows| {
        let ratios = rows
            .iter()
            .flat_map(|row| row.peers().map(|peer| peer.ratio.median));
        let range = span(ratios.chain([0.8, 2.0]));
        let marks = ticks(&range);
        let (kernels, bottom) = (rows[0].workload.family.is_kernel(), rows.len() as f64 - 0.4);
        let caption = if kernels {
            "Kernels, f32"
        } else {
            "Functions (ours are correctly rounded)"
        };
        let mut chart = ChartBuilder::on(area)
            .caption(caption, text(17))
            .margin(10)
            .margin_right(20)
            .x_label_area_size(42)
            .y_label_area_size(if kernels { 110 } else { 75 })
            .build_cartesian_2d(range.log_scale().with_key_points(marks), bottom..-0.6)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .disable_y_axis()
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .label_style(text(15))
            .x_label_formatter(&|ratio| format!("{}×", number(ratio)))
            .x_desc("peer's time over ours: right of the line we are faster")
            .draw()?;
        let Range { start, end } = chart.x_range();
        let plot = chart.plotting_area();
        for (y, row) in rows.iter().enumerate() {
            let (y, w) = (y as f64, &row.workload);
            plot.draw(&PathElement::new([(start, y), (end, y)], GRID))?;
            let label = if kernels {
                w.operation.clone()
            } else {
                format!("{} {}", w.operation, w.element)
            };
            let style = text(15).pos(Pos::new(HPos::Right, VPos::Center));
            let (left, top) = chart.backend_coord(&(start, y));
            let (x0, y0) = area.get_base_pixel();
            area.draw_text(&label, &style, (left - x0 - 6, top - y0))?;
            // Staggered, so that peers of equal speed do not hide each other.
            let peers = row
                .peers()
                .filter_map(|peer| Some((peer, look(row, peer)?.1)));
            for (i, (peer, colour)) in peers.enumerate() {
                let at = (peer.ratio.median, y + 0.1 * ((i % 3) as f64 - 1.0));
                plot.draw(&Circle::new(at, 5, colour.mix(0.9).filled()))?;
            }
        }
        plot.draw(&PathElement::new(
            [(1.0, -0.6), (1.0, bottom)],
            BLACK.stroke_width(2),
        ))?;
        Ok(())
    })
}

/// A colour and the points that are drawn in it.
type Series = (RGBColor, Vec<(f64, f64)>);

/// Draws `series` as lines, or as dots if they have one point. The y axis is nanoseconds per
/// element. The x axis is called `x_name`, and spans at least `x_shown`.
fn panel(
    area: &Area<'_>,
    row: &Row,
    (x_name, x_shown): (&str, [f64; 2]),
    series: &[Series],
) -> Result<()> {
    let points = || series.iter().flat_map(|(_, points)| points);
    let (xs, ys) = (
        span(points().map(|p| p.0).chain(x_shown)),
        span(points().map(|p| p.1)),
    );
    let (x_marks, y_marks) = (ticks(&xs), ticks(&ys));
    let mut chart = ChartBuilder::on(area)
        .caption(
            format!("{} {}", row.workload.operation, row.workload.element),
            text(17),
        )
        .margin(8)
        .margin_right(14)
        .x_label_area_size(38)
        .y_label_area_size(48)
        .build_cartesian_2d(
            xs.log_scale().with_key_points(x_marks),
            ys.log_scale().with_key_points(y_marks),
        )?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .label_style(text(14))
        .x_label_formatter(&number)
        .y_label_formatter(&number)
        .x_desc(x_name)
        .y_desc("ns per element")
        .draw()?;
    // Ours comes first, and is drawn last to lie on top.
    for (colour, points) in series.iter().rev() {
        match points[..] {
            [point] => chart.draw_series([Circle::new(point, 5, colour.filled())])?,
            _ => chart.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2)))?,
        };
    }
    Ok(())
}

fn error(report: &Report) -> Result<String> {
    let rows = report.rows.iter().filter(|row| {
        let w = &row.workload;
        (w.suite, w.size) == (Suite::Matrix, LARGE)
            && !w.element.is_half()
            && w.is(&["rsqrt", "cbrt", "hypot", "pow"])
    });
    let rows = rows.sorted_by_key(|row| row.workload.element as u8);
    let groups = rows.map(|row| vec![row]).collect_vec();
    let title = "Speed against error, on 1,000,003 elements: lower left is better";
    let shown = |timing: &Timing| timing.role != Role::Par;
    page(report, title, &groups, shown, (4, 260), |area, rows| {
        let row = rows[0];
        let point = |timing: &Timing| match timing.error? {
            Error::Ulp(ulp) => Some((
                look(row, timing)?.1,
                vec![(ulp.max(0.25), row.per_element(timing))],
            )),
            _ => None,
        };
        let series = row
            .timings
            .iter()
            .filter(|t| shown(t))
            .filter_map(point)
            .collect_vec();
        panel(area, row, ("largest error seen, ULP", [0.5, 2.0]), &series)
    })
}

fn sweep(report: &Report) -> Result<String> {
    let rows = report
        .rows
        .iter()
        .filter(|row| row.workload.suite == Suite::Sweep);
    let by_call = rows.chunk_by(|row| (&row.workload.operation, row.workload.element));
    let groups = by_call.into_iter().map(|(_, rows)| rows.collect_vec());
    let groups = groups
        .sorted_by_key(|rows| rows[0].workload.element as u8)
        .collect_vec();
    let title = "Time per element, from 1 to 10,000,000 elements";
    page(
        report,
        title,
        &groups,
        |_| true,
        (3, 240),
        |area, rows| {
            let line = |timing: &Timing| {
                let point = |row: &&Row| {
                    Some((row.elements as f64, row.per_element(row.get(&timing.name)?)))
                };
                Some((
                    look(rows[0], timing)?.1,
                    rows.iter().filter_map(point).collect(),
                ))
            };
            let series = rows[0].timings.iter().filter_map(line).collect_vec();
            panel(area, rows[0], ("elements", [1.0, 1e7]), &series)
        },
    )
}

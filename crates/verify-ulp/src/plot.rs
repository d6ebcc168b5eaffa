//! Draws the largest error against the first argument.

use anyhow::Result;
use plotters::prelude::*;
use ulp_check::{Bin, Format, Limit};

/// The number of bars on each side of zero. A bar's *place* is the top bits of its magnitudes.
const SIDE: i32 = 512;

/// Errors above this get a logarithmic axis, which ends at [`TOP`].
const LINEAR: f64 = 32.0;
const TOP: f64 = 1e9;

const WITHIN: RGBColor = RGBColor(70, 130, 190);
const OVER: RGBColor = RGBColor(205, 55, 45);

fn shift(format: Format) -> u32 {
    format.width() - 1 - SIDE.ilog2()
}

/// The left edge of the place that holds `x`.
fn place(format: Format, x: f64) -> i32 {
    let top = (format.encode(x.abs()) >> shift(format)) as i32;
    if x.is_sign_negative() { -top - 1 } else { top }
}

fn label(format: Format, edge: i32) -> String {
    let size = format.decode(u64::from(edge.unsigned_abs()) << shift(format));
    match size.copysign(edge.into()) {
        0.0 => "0".into(),
        // The place of 1 starts a little below it in `f64`.
        _ if edge.abs() == place(format, 1.0) => edge.signum().to_string(),
        x => format!("{x:.0e}"),
    }
}

/// The outline of the bars `(place, height)`, with the corners that draw nothing left out.
fn outline(bars: impl Iterator<Item = (i32, f64)>) -> Vec<(i32, f64)> {
    let mut points: Vec<(i32, f64)> = Vec::new();
    for (left, height) in bars {
        if points.last() == Some(&(left, 0.0)) {
            points.pop();
        } else {
            points.push((left, 0.0));
        }
        if points.last() == Some(&(left, height)) {
            points.pop();
        } else {
            points.push((left, height));
        }
        points.extend([(left + 1, height), (left + 1, 0.0)]);
    }
    points
}

pub(crate) fn svg(format: Format, limit: Limit, bins: &[Bin]) -> Result<String> {
    let limit = match limit {
        Limit::Exact => 0.5,
        Limit::Ulp(ulp) => ulp,
        Limit::Steps(steps) => steps as f64 + 0.5,
    };
    let largest = bins.iter().map(|bin| bin.max_ulp).fold(limit, f64::max);
    let logarithmic = largest > LINEAR;
    let scale = |ulp: f64| {
        if logarithmic {
            ulp.clamp(0.1, TOP).log10() + 1.0
        } else {
            ulp
        }
    };
    let unscale = |y: &f64| match *y {
        y if !logarithmic => format!("{}", y as f32),
        y if y.fract() != 0.0 => String::new(),
        y if y >= scale(TOP) => format!("≥{TOP:e}"),
        y => format!("1e{}", y - 1.0),
    };
    let top = scale(largest) * 1.08;

    let (one, end) = (place(format, 1.0), place(format, f64::INFINITY) + 1);
    let ticks = [0, one / 2, one, one + one / 2, end - 2]
        .into_iter()
        .flat_map(|edge| [-edge, edge]);
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (520, 210)).into_drawing_area();
    let mut chart = ChartBuilder::on(&area)
        .margin(6)
        .margin_right(24)
        .x_label_area_size(22)
        .y_label_area_size(44)
        .build_cartesian_2d(
            (-end..end).with_key_points(ticks.skip(1).collect()),
            0.0..top,
        )?;
    chart
        .configure_mesh()
        .y_labels(if logarithmic { top as usize + 1 } else { 6 })
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style(("sans-serif", 14))
        .x_label_formatter(&|edge| label(format, *edge))
        .y_label_formatter(&unscale)
        .draw()?;
    // Heights are rounded to about a pixel, so that level neighbours merge.
    let height = |ulp| (scale(ulp) / top * 200.0).round().max(1.0) * top / 200.0;
    let bar = |bin: &Bin| (place(format, bin.low), height(bin.max_ulp));
    let bars = outline(bins.iter().map(bar));
    // A bar is under a pixel wide, so a lone one shows only as a line.
    chart.draw_series([PathElement::new(bars.clone(), WITHIN)])?;
    chart.draw_series([Polygon::new(bars, WITHIN)])?;
    // A bin's error is only good to 2^-14 ULP.
    let over = bins
        .iter()
        .filter(|bin| bin.max_ulp > limit + 1e-4)
        .map(bar);
    chart.draw_series(over.map(|(x, y)| PathElement::new([(x, 0.0), (x, y)], OVER)))?;
    let dashes = (-end..end)
        .step_by(16)
        .map(|x| [(x, scale(limit)), (x + 9, scale(limit))]);
    chart.draw_series(dashes.map(|dash| PathElement::new(dash, BLACK)))?;
    area.present()?;
    drop((chart, area));
    Ok(svg)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_rise_with_the_value_and_are_labelled() {
        for format in Format::ALL {
            let places = [-1e4, -1.0, -0.0, 0.0, 1.0, 1e4].map(|x| place(format, x));
            assert!(places.is_sorted_by(|a, b| a < b), "{format}: {places:?}");
            assert_eq!([label(format, 0), label(format, -places[4])], ["0", "-1"]);
        }
    }

    #[test]
    fn level_neighbours_merge_and_gaps_reach_the_axis() {
        let points = outline([(0, 1.0), (1, 1.0), (4, 2.0)].into_iter());
        let corners = [
            (0, 0.0),
            (0, 1.0),
            (2, 1.0),
            (2, 0.0),
            (4, 0.0),
            (4, 2.0),
            (5, 2.0),
            (5, 0.0),
        ];
        assert_eq!(points, corners);
    }
}

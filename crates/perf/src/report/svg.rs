//! Shortens the SVG text that `plotters` writes, which spells out every attribute of every element.

use itertools::Itertools;

/// Attributes that have SVG's default value.
const DEFAULTS: [&str; 4] = [
    r#" opacity="1""#,
    r#" stroke="none""#,
    r#" stroke-width="1""#,
    r#" text-anchor="start""#,
];

/// The same picture in fewer bytes. The attributes `inherited` move to the root, so
/// each element must either have them or override them.
pub(super) fn compact(svg: &str, inherited: &[&str]) -> String {
    // Attribute values are at the odd places between quotes. Font sizes come with 17 digits.
    let rounded = |(place, text): (usize, &str)| match text.parse::<f64>() {
        Ok(number) if place % 2 == 1 => ((number * 10.0).round() / 10.0).to_string(),
        _ => text.to_owned(),
    };
    let mut svg = svg.split('"').enumerate().map(rounded).join("\"");
    for attribute in DEFAULTS.iter().chain(inherited) {
        svg = svg.replace(attribute, "");
    }
    let root = format!("<svg{}", inherited.concat());
    svg.replacen("<svg", &root, 1).replace('\n', "") + "\n"
}

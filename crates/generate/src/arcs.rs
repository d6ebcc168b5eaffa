//! The tables and polynomials of the inverse trigonometric functions.

use crate::double_words::{split, table, two_parts};
use crate::fixed::fractions;
use crate::polynomial::{Fit, alternating, fit};
use crate::real::Real;
use crate::real::Type::{self, F32, F64};
use crate::source::{file, item, lines, record};
use crate::wide::polynomial;

pub fn source() -> String {
    let items = [
        polynomial(
            "ATAN_WIDE",
            "atan(t)/t in powers of t², for |t| ≤ 1/2.",
            &even_fit(atan_term, 0.5, 8, F64),
        ),
        polynomial(
            "ASIN_WIDE",
            "asin(t)/t in powers of t², for |t| ≤ 1/2.",
            &even_fit(asin_term, 0.5, 9, F64),
        ),
        steps("ARCS_F64", F64, 32, [0.01588, 0.0228], 4),
        steps("ARCS_F64_SHORT", F64, 16, [0.03226, 0.0457], 5),
        steps("ARCS_F32", F32, 32, [0.01588, 0.0228], 2),
        steps("ARCS_F32_SHORT", F32, 8, [0.06667, 0.091], 3),
        long_tail("ATAN_LONG", atan_term, 0.01588),
        long_tail("ASIN_LONG", asin_term, 0.0228),
        fractions(
            "ARCTANGENTS",
            "atan(j/64).",
            (0..=64).map(|j| Real::ratio(j, 64).atan()),
        ),
        fractions(
            "ATAN_SERIES",
            "1/(2k + 1), from k = 1.",
            (1..=27).map(|k| Real::ratio(1, 2 * k + 1)),
        ),
    ];
    let layouts = "{ArcSeries, ArcSteps, Fit, LongFit, Table}";
    file("For the inverse trigonometric functions.", layouts, &items)
}

/// The coefficient of t^(2k + 1) in atan t.
fn atan_term(k: i64) -> Real {
    alternating(k, 2 * k + 1)
}

/// The coefficient of t^(2k + 1) in asin t.
fn asin_term(k: i64) -> Real {
    let factor = |product, i| product * &Real::ratio(2 * i - 1, 2 * i);
    (1..=k).fold(Real::ratio(1, 2 * k + 1), factor)
}

/// `count` coefficients in powers of t² for Σ `term(k)`·t^2k.
fn even_fit(term: impl Fn(i64) -> Real, radius: f64, count: usize, kind: Type) -> Fit {
    let taylor = |k| term(k / 2) * &Real::integer(1 - k % 2);
    let mut even = fit(taylor, &Real::from_f64(radius), 2 * count - 2, kind);
    even.coefficients = even.coefficients.into_iter().step_by(2).collect();
    even
}

/// The tables of `count` rows, with the radii of the arctangent and the arcsine, and tails of `terms`.
fn steps(name: &str, kind: Type, count: i64, radii: [f64; 2], terms: usize) -> String {
    // Sums of such multiples are exact up to π.
    let bits = if kind == F32 { 22 } else { 50 };
    let series = |angle: &dyn Fn(i64) -> Real, term: fn(i64) -> Real, radius: f64| {
        let rows = (0..count).map(|j| split(&angle(j), bits, kind));
        let tail = even_fit(|k| term(k + 1), radius, terms, kind);
        let fields = [
            ("angles", table(kind, rows)),
            ("radius", F64.literal(radius)),
            ("tail", kind.fit(&tail)),
        ];
        record("ArcSeries", &fields)
    };
    // The arcsine reads no row past 3/4.
    let sine = |j: i64| Real::ratio(j.min(3 * count / 4), count);
    let cosine = |j| two_parts(&(Real::integer(1) - &sine(j).pow(2)).sqrt(), kind);
    let right_angle = Real::integer(1).atan() * &Real::integer(2);
    let fields = [
        ("right_angle", kind.row(&split(&right_angle, bits, kind))),
        (
            "atan",
            series(&|j| Real::ratio(j, count).atan(), atan_term, radii[0]),
        ),
        ("asin", series(&|j| sine(j).asin(), asin_term, radii[1])),
        ("cosines", table(kind, (0..count).map(cosine))),
    ];
    item(
        name,
        &format!("The high parts of angles are multiples of 2^-{bits}."),
        &format!("ArcSteps<{}, {count}>", kind.name()),
        &record("ArcSteps", &fields),
    )
}

fn long_tail(name: &str, term: fn(i64) -> Real, radius: f64) -> String {
    let leading = [1, 2].map(|k| F64.row(&two_parts(&term(k), F64)));
    let fields = [
        ("leading", format!("&{}", lines(&leading, 1))),
        ("rest", F64.fit(&even_fit(|k| term(k + 3), radius, 4, F64))),
    ];
    let about = format!("(f(t) − t)/t³ in powers of t², for |t| ≤ {radius}.");
    item(name, &about, "LongFit", &record("LongFit", &fields))
}

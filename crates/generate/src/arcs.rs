//! The tables and polynomials of the inverse trigonometric functions.

use crate::double::{split, table, two_words};
use crate::fixed::fractions;
use crate::polynomial::{Fit, alternating, fit};
use crate::real::{Real, Type::F64};
use crate::source::{file, item, lines, record};
use crate::wide::polynomial;

/// Sums of such multiples are exact below 8.
const HIGH_BITS: usize = 50;

pub fn source() -> String {
    let right_angle = Real::integer(1).atan() * &Real::integer(2);
    // The arcsine reads no row past 23/32.
    let sine = |j: i64| Real::ratio(j.min(23), 32);
    let cosine = |j| two_words(&(Real::integer(1) - &sine(j).pow(2)).sqrt(), F64);
    let items = [
        polynomial(
            "ATAN_WIDE",
            "atan(t)/t in powers of t², for |t| ≤ 1/2.",
            &even_fit(atan_term, 0.5, 8),
        ),
        polynomial(
            "ASIN_WIDE",
            "asin(t)/t in powers of t², for |t| ≤ 1/2.",
            &even_fit(asin_term, 0.5, 9),
        ),
        item(
            "RIGHT_ANGLE",
            &format!("π/2. The high word is a multiple of 2^-{HIGH_BITS}."),
            "[f64; 2]",
            &F64.row(&split(&right_angle, HIGH_BITS, F64)),
        ),
        steps("ATAN", |j| Real::ratio(j, 32).atan(), atan_term, 0.01588),
        steps("ASIN", |j| sine(j).asin(), asin_term, 0.0228),
        item(
            "COSINES",
            "√(1 − (j/32)²) in two words, up to j = 23.",
            "Table<f64, 32>",
            &table(F64, (0..32).map(cosine)),
        ),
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
    let layouts = "{ArcSteps, Fit, LongFit, Table}";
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
fn even_fit(term: impl Fn(i64) -> Real, radius: f64, count: usize) -> Fit {
    let taylor = |k| term(k / 2) * &Real::integer(1 - k % 2);
    let mut even = fit(taylor, &Real::from_f64(radius), 2 * count - 2, F64);
    even.coefficients = even.coefficients.into_iter().step_by(2).collect();
    even
}

fn steps(name: &str, angle: impl Fn(i64) -> Real, term: fn(i64) -> Real, radius: f64) -> String {
    let rows = (0..32).map(|j| split(&angle(j), HIGH_BITS, F64));
    let from = |first: i64, count| F64.fit(&even_fit(|k| term(k + first), radius, count));
    let leading = [1, 2].map(|k| F64.row(&two_words(&term(k), F64)));
    let long = [
        ("leading", format!("&{}", lines(&leading, 1))),
        ("rest", from(3, 4)),
    ];
    let fields = [
        ("angles", table(F64, rows)),
        ("radius", F64.literal(radius)),
        ("tail", from(1, 4)),
        ("long_tail", record("LongFit", &long)),
    ];
    let about = format!("High words are multiples of 2^-{HIGH_BITS}.");
    item(name, &about, "ArcSteps", &record("ArcSteps", &fields))
}

//! The Maclaurin series that the last tier tries first.

use crate::fixed::limbs;
use crate::polynomial::inverse_factorial;
use crate::real::Real;
use crate::source::{file, item, lines, record};

const TERMS: i64 = 17;

pub fn source() -> String {
    let (one, pi) = (Real::integer(1), Real::pi());
    let taylor = |rate: &Real, n: i64| rate.pow(n as usize) * &inverse_factorial(n);
    let (ln2, ln10, tangent) = (Real::ln_2(), Real::integer(10).ln(), tangent());
    let erf = |k| Real::ratio(2, 2 * k + 1) * &inverse_factorial(k) / &pi.sqrt();
    let asin = |k: i64| {
        let first = Real::ratio(1, 2 * k + 1);
        (1..=k).fold(first, |product, i| product * &Real::ratio(2 * i - 1, 2 * i))
    };
    let right_angle = sixteenth(pi.clone() / &Real::integer(2), 3);
    let items = [
        item("RIGHT_ANGLE", "π/2.", "[u64; 3]", &right_angle),
        series("EXP", "e^x − 1", |k| taylor(&one, k + 1)),
        series("EXP2", "2^x − 1", |k| taylor(&ln2, k + 1)),
        series("EXP10", "10^x − 1", |k| taylor(&ln10, k + 1)),
        series("LOG1P", "ln(1 + x)", |k| Real::ratio(1, k + 1)),
        series("SINH", "sinh x and sin x", |k| taylor(&one, 2 * k + 1)),
        series("COSH", "cosh x − 1 and 1 − cos x", |k| {
            taylor(&one, 2 * k + 2)
        }),
        series("SINPI", "sin(πx)", |k| taylor(&pi, 2 * k + 1)),
        series("COSPI", "1 − cos(πx)", |k| taylor(&pi, 2 * k + 2)),
        series("TAN", "tan x and tanh x", |k| tangent[k as usize].clone()),
        series("ATANH", "atanh x and atan x", |k| Real::ratio(1, 2 * k + 1)),
        series("ASIN", "asin x and asinh x", asin),
        series("ERF", "erf x", erf),
    ];
    file(
        "Each fraction is a sixteenth of its number, rounded down, from the highest limb on.",
        "SeriesTerms",
        &items,
    )
}

/// The coefficients of x, x³ and so on, from tan′ = 1 + tan².
fn tangent() -> Vec<Real> {
    let mut terms = vec![Real::integer(1)];
    for k in 1..TERMS {
        let pairs = terms.iter().zip(terms.iter().rev());
        let of_square: Real = pairs.map(|(a, b)| a.clone() * b).sum();
        terms.push(of_square / &Real::integer(2 * k + 1));
    }
    terms
}

fn sixteenth(value: Real, count: usize) -> String {
    limbs(&(value / &Real::integer(16)), count)
}

fn series(name: &str, function: &str, term: impl Fn(i64) -> Real) -> String {
    let later: Vec<_> = (1..TERMS).map(|k| sixteenth(term(k), 2)).collect();
    let fields = [
        ("first", sixteenth(term(0), 3)),
        ("later", lines(&later, 2)),
    ];
    let about = format!("The series of {function}.");
    item(name, &about, "SeriesTerms", &record("SeriesTerms", &fields))
}

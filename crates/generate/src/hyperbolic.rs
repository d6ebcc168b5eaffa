//! The tables and polynomials of the hyperbolic functions and their inverses, all for `f32` results.

use crate::polynomial::{alternating, fit, inverse_factorial};
use crate::real::{Real, Type::F64};
use crate::source::{array, doubles, file, item};
use crate::tanh_pieces;

pub fn source() -> String {
    let ln2 = Real::ln_2();
    let polynomial = |name, about, taylor: &dyn Fn(i64) -> Real, parts, degree| {
        let fit = fit(taylor, &Real::ratio(1, parts), degree, F64);
        item(name, about, "Fit<f64>", &F64.fit(&fit))
    };
    let power = |j| (Real::ratio(j, 64) * &ln2).exp().to_f64();
    let reducer = |j: i64| {
        let c = Real::ratio(128, 128 + j).to_f64();
        F64.row(&[c, (-Real::from_f64(c).ln()).to_f64()])
    };
    let items = [
        polynomial(
            "EXP2_QUOTIENT",
            "f/(1 − 2^−f) for |f| ≤ 1/2. Its only odd term is f/2.",
            &exp2_quotient(),
            2,
            6,
        ),
        doubles("EXP2_STEPS", "2^(j/64).", (0..64).map(power)),
        polynomial(
            "STEP_QUOTIENT",
            "f/(1 − 2^−f) for |f| ≤ 1/128.",
            &exp2_quotient(),
            128,
            2,
        ),
        polynomial(
            "STEP_MINUS_ONE",
            "(2^f − 1)/f for |f| ≤ 1/128.",
            &|k| ln2.pow(k as usize + 1) * &inverse_factorial(k + 1),
            128,
            3,
        ),
        array(
            "LN_REDUCERS",
            "The float c nearest to 1/(1 + j/128), and −ln c.",
            "[f64; 2]",
            (0..128).map(reducer),
            2,
        ),
        polynomial(
            "LN_NEAR_ONE",
            "ln(1 + r)/r for |r| ≤ 1/255.",
            &|k| alternating(k, k + 1),
            255,
            3,
        ),
    ];
    file(
        "For the hyperbolic functions and their inverses.",
        "{Fit, TanhPiece}",
        &[&items[..], &tanh_pieces::items()].concat(),
    )
}

/// The series of f/(1 − 2^−f), by long division.
fn exp2_quotient() -> impl Fn(i64) -> Real {
    let ln2 = Real::ln_2();
    let divisor: Vec<Real> = (0..64)
        .map(|k| ln2.pow(k as usize + 1) * &inverse_factorial(k + 1) * &alternating(k, 1))
        .collect();
    let mut series = vec![Real::integer(1) / &ln2, Real::ratio(1, 2)];
    for k in 2..divisor.len() {
        let known: Real = (0..k).map(|i| series[i].clone() * &divisor[k - i]).sum();
        series.push(if k % 2 == 0 {
            -known / &ln2
        } else {
            Real::integer(0)
        });
    }
    move |k| series[k as usize].clone()
}

//! The polynomials of the hyperbolic tangent.

use crate::polynomial::{alternating, fit, inverse_factorial};
use crate::real::{Real, Type::F64};
use crate::source::{file, item};

pub fn source() -> String {
    let items = [item(
        "EXP2_QUOTIENT",
        "f/(1 − 2^−f) for |f| ≤ 1/2. Its only odd term is f/2.",
        "Fit<f64>",
        &F64.fit(&fit(exp2_quotient(), &Real::ratio(1, 2), 6, F64)),
    )];
    file("For the hyperbolic tangent.", "Fit", &items)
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

//! The polynomials with which `f32` results are computed in `f64`.

use crate::polynomial::{Fit, alternating, fit, inverse_factorial};
use crate::real::{Real, Type::F64};
use crate::source::{doubles, file, item};

pub fn source() -> String {
    let ln2 = Real::ln_2();
    let atanh = |k| Real::ratio(if k % 2 == 0 { 2 } else { 0 }, k + 1) / &ln2;
    let mut log2 = fit(atanh, &Real::ratio(1716, 10_000), 10, F64);
    log2.coefficients = log2.coefficients.into_iter().step_by(2).collect();
    let near_one = |k| alternating(k, k + 1) / &ln2;
    let step = |j| (Real::ratio(j, 32) - &(Real::ratio(32 + j, 32).ln() / &ln2)).to_f64();
    let exp2 = |k| ln2.pow(k as usize) * &inverse_factorial(k);
    let items = [
        polynomial(
            "LOG2",
            "log2((1 + t)/(1 − t)) / t in powers of t², for |t| ≤ 0.1716.",
            &log2,
        ),
        doubles("LOG2_STEPS", "j/32 − log2(1 + j/32).", (0..32).map(step)),
        polynomial(
            "LOG2_NEAR_ONE",
            "log2(1 + r) / r for |r| ≤ 0.0176.",
            &fit(near_one, &Real::ratio(176, 10_000), 6, F64),
        ),
        polynomial(
            "EXP2",
            "2^f for |f| ≤ 1/2.",
            &fit(exp2, &Real::ratio(1, 2), 8, F64),
        ),
        polynomial(
            "EXP2_MINUS_ONE",
            "(2^f − 1)/f for |f| ≤ 1/2.",
            &fit(|k| exp2(k + 1), &Real::ratio(1, 2), 8, F64),
        ),
    ];
    file("For `f32` results computed in `f64`.", "Fit", &items)
}

pub fn polynomial(name: &str, about: &str, fit: &Fit) -> String {
    item(name, about, "Fit<f64>", &F64.fit(fit))
}

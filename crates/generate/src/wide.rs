//! The polynomials and tables with which `f32` results are computed in `f64`, and those of the logits.

use crate::polynomial::{Fit, alternating, fit, inverse_factorial};
use crate::real::Real;
use crate::real::Type::{F32, F64};
use crate::source::{array, f64_array, file, item};

pub fn source() -> String {
    let ln2 = Real::ln_2();
    let atanh = |k| Real::ratio(if k % 2 == 0 { 2 } else { 0 }, k + 1) / &ln2;
    let mut log2 = fit(atanh, &Real::ratio(1716, 10_000), 10, F64);
    log2.coefficients = log2.coefficients.into_iter().step_by(2).collect();
    let near_one = |k| alternating(k, k + 1) / &ln2;
    let step = |j| (Real::ratio(j, 32) - &(Real::ratio(32 + j, 32).ln() / &ln2)).to_f64();
    let exp2 = |k| ln2.pow(k as usize) * &inverse_factorial(k);
    let power = |j| (Real::ratio(j, 64) * &ln2).exp().to_f64();
    let reducer = |j: i64| {
        let c = Real::ratio(128, 128 + j).to_f64();
        F64.row(&[c, (-Real::from_f64(c).ln()).to_f64()])
    };
    let within = |taylor: &dyn Fn(i64) -> Real, parts, degree| {
        fit(taylor, &Real::ratio(1, parts), degree, F64)
    };
    let logit = |degree, kind| {
        fit(
            |k| inverse_factorial(k + 1),
            &Real::ratio(347, 1000),
            degree,
            kind,
        )
    };
    let items = [
        polynomial(
            "LOG2",
            "log2((1 + t)/(1 − t)) / t in powers of t², for |t| ≤ 0.1716.",
            &log2,
        ),
        f64_array("LOG2_STEPS", "j/32 − log2(1 + j/32).", (0..32).map(step)),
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
        polynomial(
            "EXP2_QUOTIENT",
            "f/(1 − 2^−f) for |f| ≤ 1/2. Its only odd term is f/2.",
            &within(&exp2_quotient(), 2, 6),
        ),
        f64_array("EXP2_STEPS", "2^(j/64).", (0..64).map(power)),
        polynomial(
            "STEP_QUOTIENT",
            "f/(1 − 2^−f) for |f| ≤ 1/128.",
            &within(&exp2_quotient(), 128, 2),
        ),
        polynomial(
            "STEP_MINUS_ONE",
            "(2^f − 1)/f for |f| ≤ 1/128.",
            &within(&|k| exp2(k + 1), 128, 3),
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
            &within(&|k| alternating(k, k + 1), 255, 3),
        ),
        polynomial(
            "LOGIT_F32",
            "(e^r − 1)/r for |r| ≤ 0.347, in `f32`.",
            &logit(4, F32),
        ),
        polynomial("LOGIT_F64", "The same in `f64`.", &logit(9, F64)),
    ];
    file(
        "For `f32` results computed in `f64`, and for logits.",
        "Fit",
        &items,
    )
}

pub fn polynomial(name: &str, about: &str, fit: &Fit) -> String {
    item(name, about, "Fit<f64>", &F64.fit(fit))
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

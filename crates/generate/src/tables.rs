//! What each table holds, and its text as Rust source.

use crate::polynomial::{Fit, fit};
use crate::real::Real;

/// The 64-bit words in each constant of the fall-back.
const WORDS: usize = 6;

/// The whole of the generated file.
pub fn source() -> String {
    let ln2 = Real::integer(2).ln();
    let header = "//! Written by `cargo xtask generate`: edit `crates/generate`, not this file.\n\
        //!\n\
        //! Coefficients run from the lowest degree up. Fractions run from the highest word down.\n";
    let items = [single(&ln2), double(&ln2), fall_back(&ln2)].concat();
    format!("{header}\n{}", items.join("\n"))
}

/// The polynomials of the `f32` fast path.
fn single(ln2: &Real) -> Vec<String> {
    let atanh = |k| Real::ratio(if k % 2 == 0 { 2 } else { 0 }, k + 1) / ln2;
    let mut log2 = fit(atanh, &Real::ratio(1716, 10_000), 10);
    log2.coefficients = log2.coefficients.into_iter().step_by(2).collect();
    let near_one = |k| alternating(k, k + 1) / ln2;
    let steps: Vec<f64> = (0..32)
        .map(|j| (Real::ratio(j, 32) - &(Real::ratio(32 + j, 32).ln() / ln2)).to_f64())
        .collect();
    let exp2 = |k| ln2.pow(k as usize) * &inverse_factorial(k);
    vec![
        polynomial(
            "LOG2",
            "log2((1 + t)/(1 − t)) / t in powers of t², for |t| ≤ 0.1716.",
            &log2,
        ),
        floats("LOG2_STEPS", "j/32 − log2(1 + j/32).", &steps),
        polynomial(
            "LOG2_NEAR_ONE",
            "log2(1 + r) / r for |r| ≤ 0.0176.",
            &fit(near_one, &Real::ratio(176, 10_000), 6),
        ),
        polynomial(
            "EXP2",
            "2^f for |f| ≤ 1/2.",
            &fit(exp2, &Real::ratio(1, 2), 8),
        ),
    ]
}

/// The tables and polynomials of the `f64` fast path.
fn double(ln2: &Real) -> Vec<String> {
    let step = ln2.clone() * &Real::ratio(1, 32);
    let multiple = |j| step.clone() * &Real::integer(j);
    let split = |x: Real| (x.round(43).to_f64(), (x.clone() - &x.round(43)).to_f64());
    let (step_high, step_low) = split(step.clone());
    let (log_high, log_low): (Vec<_>, Vec<_>) = (0..32)
        .map(|j| split(multiple(j) - &Real::ratio(32 + j, 32).ln()))
        .unzip();
    let (exp_high, exp_low): (Vec<_>, Vec<_>) = (0..32)
        .map(|j| {
            let high = multiple(j).exp().round(25);
            (high.to_f64(), (multiple(j) - &high.ln()).to_f64())
        })
        .unzip();
    let reciprocals: Vec<f64> = (0..128)
        .map(|i| Real::ratio(256, 257 + 2 * i).round(6).to_f64())
        .collect();
    let ln_tail = |k| alternating(k, k + 3);
    vec![
        floats(
            "RECIPROCALS",
            "1/(1 + (i + 1/2)/128), to a multiple of 1/64.",
            &reciprocals,
        ),
        float("STEP_HIGH", "ln(2)/32, to a multiple of 2^-43.", step_high),
        float("STEP_LOW", "The rest of ln(2)/32.", step_low),
        floats(
            "LN_HIGH",
            "j·ln(2)/32 − ln(1 + j/32), to a multiple of 2^-43.",
            &log_high,
        ),
        floats("LN_LOW", "What [`LN_HIGH`] leaves out.", &log_low),
        polynomial(
            "LN_TAIL",
            "(ln(1 + r) − r + r²/2) / r³ for |r| ≤ 0.0176.",
            &fit(ln_tail, &Real::ratio(176, 10_000), 7),
        ),
        floats("EXP_HIGH", "2^(j/32), to 26 bits.", &exp_high),
        floats("EXP_LOW", "ln(2^(j/32) / [`EXP_HIGH`]).", &exp_low),
        polynomial(
            "EXP_TAIL",
            "(e^t − 1 − t) / t² for |t| ≤ 0.01084.",
            &fit(|k| inverse_factorial(k + 2), &Real::ratio(1084, 100_000), 5),
        ),
    ]
}

/// The long fractions of the fall-back, rounded down.
fn fall_back(ln2: &Real) -> Vec<String> {
    let reducers: Vec<i64> = (0..64).map(|j| 2048 * 64 / (65 + j)).collect();
    let reducer_log = |&c| match c {
        // The logarithm is exactly 1, which a quotient of two rounded values might miss.
        1024 => Real::integer(1),
        _ => Real::ratio(2048, c).ln() / ln2,
    };
    vec![
        item(
            "LN_2_FRACTION",
            "ln(2).",
            &format!("[u64; {WORDS}]"),
            &words(ln2),
        ),
        array(
            "REDUCERS",
            "The largest c for which c/2048 · (1 + (j + 1)/64) is at most 1.",
            "u16",
            reducers.iter().map(i64::to_string),
            16,
        ),
        fractions(
            "REDUCER_LOGS",
            "−log2(c/2048) modulo 1, for each c of [`REDUCERS`].",
            reducers.iter().map(reducer_log),
        ),
        fractions(
            "LOG2_SERIES",
            "1/(k·ln(2)) modulo 1, from k = 1.",
            (1..=64).map(|k| Real::ratio(1, k) / ln2),
        ),
        fractions(
            "POWERS_OF_TWO",
            "2^(j/64) − 1.",
            (0..64).map(|j| (Real::ratio(j, 64) * ln2).exp()),
        ),
        fractions(
            "EXP_SERIES",
            "1/k!, from k = 2.",
            (2..=38).map(inverse_factorial),
        ),
    ]
}

/// (−1)^k / `denominator`.
fn alternating(k: i64, denominator: i64) -> Real {
    Real::ratio(if k % 2 == 0 { 1 } else { -1 }, denominator)
}

fn inverse_factorial(n: i64) -> Real {
    (1..=n).fold(Real::integer(1), |value, k| value / &Real::integer(k))
}

fn item(name: &str, about: &str, kind: &str, value: &str) -> String {
    format!("/// {about}\npub const {name}: {kind} = {value};\n")
}

fn array(
    name: &str,
    about: &str,
    kind: &str,
    values: impl Iterator<Item = String>,
    per_line: usize,
) -> String {
    let values: Vec<String> = values.collect();
    let line = |values: &[String]| format!("    {},\n", values.join(", "));
    let lines: String = values.chunks(per_line).map(line).collect();
    let kind = format!("[{kind}; {}]", values.len());
    item(name, about, &kind, &format!("[\n{lines}]"))
}

fn float(name: &str, about: &str, value: f64) -> String {
    item(name, about, "f64", &format!("{value:e}"))
}

fn floats(name: &str, about: &str, values: &[f64]) -> String {
    let values = values.iter().map(|value| format!("{value:e}"));
    array(name, about, "f64", values, 3)
}

fn polynomial(name: &str, about: &str, fit: &Fit) -> String {
    let error = float(
        &format!("{name}_ERROR"),
        &format!("A bound on the absolute error of [`{name}`], evaluated exactly."),
        fit.error,
    );
    format!("{}\n{error}", floats(name, about, &fit.coefficients))
}

fn words(value: &Real) -> String {
    let hex = |word| format!("{word:#018x}");
    let words: Vec<String> = value.words(WORDS).into_iter().map(hex).collect();
    format!("[{}]", words.join(", "))
}

fn fractions(name: &str, about: &str, values: impl Iterator<Item = Real>) -> String {
    let values = values.map(|value| words(&value));
    array(name, about, &format!("[u64; {WORDS}]"), values, 1)
}

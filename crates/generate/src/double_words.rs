//! The tables and polynomials of the double-word cores.

use crate::polynomial::{Fit, alternating, fit, inverse_factorial};
use crate::real::Real;
use crate::real::Type::{self, F32, F64};
use crate::source::{f64_array, file, item, lines, record};

pub fn source() -> String {
    let reciprocal = |i: i64| Real::ratio(256, 257 + 2 * i).round(6).to_f64();
    let items = [
        f64_array(
            "RECIPROCALS",
            "1/(1 + (i + 1/2)/128), to a multiple of 1/64.",
            (0..128).map(reciprocal),
        ),
        log_steps("LOG_F64", F64, 32, 0.0176, [7, 7]),
        log_steps("LOG_F32", F32, 32, 0.01563, [3, 2]),
        log_steps("LOG_F32_SHORT", F32, 8, 0.06251, [5, 4]),
        exp_steps("EXP_F64", F64, 32, 0.01084, [5, 5]),
        exp_steps("EXP_F64_SHORT", F64, 16, 0.02167, [5, 5]),
        exp_steps("EXP_F64_LONG", F64, 256, 0.001354, [3, 3]),
        exp_steps("EXP_F32", F32, 32, 0.01085, [2, 2]),
        exp_steps("EXP_F32_SHORT", F32, 8, 0.04335, [3, 2]),
        bases("BASES_F64", F64),
        bases("BASES_F32", F32),
        long_fit(
            "EXP_LONG",
            "(e^t − 1 − t)/t² for |t| ≤ 0.01084.",
            |k| inverse_factorial(k + 2),
            0.01084,
            5,
        ),
        long_fit(
            "LOG_LONG",
            "(ln(1 + r) − r)/r² for |r| ≤ 0.0176.",
            |k| -alternating(k, k + 2),
            0.0176,
            8,
        ),
    ];
    let layouts = "{BaseConstants, ExpSteps, Fit, LogSteps, LongFit, Table}";
    file("For the double-word cores.", layouts, &items)
}

/// x as a multiple of 2^-`bits`, and the nearest value to what that leaves.
pub fn split(x: &Real, bits: usize, kind: Type) -> [f64; 2] {
    let high = x.round(bits);
    [high.to_f64(), (x.clone() - &high).nearest(kind)]
}

pub fn table(kind: Type, rows: impl Iterator<Item = [f64; 2]>) -> String {
    let rows: Vec<_> = rows.map(|row| kind.row(&row)).collect();
    format!("Table::new({})", lines(&rows, 1))
}

fn log_steps(name: &str, kind: Type, count: i64, radius: f64, degrees: [usize; 2]) -> String {
    // Such multiples are exact below 2^10 in `f64`, as every logarithm is, and below 1/8 in `f32`.
    let bits = if kind == F32 { 27 } else { 43 };
    let step = Real::ln_2() / &Real::integer(count);
    let row = |j| {
        let value = step.clone() * &Real::integer(j) - &Real::ratio(count + j, count).ln();
        split(&value, bits, kind)
    };
    let tail = |skipped, degree| {
        let taylor = |k| -alternating(k + skipped, k + skipped);
        kind.fit(&fit(taylor, &Real::from_f64(radius), degree, kind))
    };
    let fields = [
        ("step", kind.row(&split(&step, bits, kind))),
        ("table", table(kind, (0..count).map(row))),
        ("square_tail", tail(2, degrees[0])),
        ("tail", tail(3, degrees[1])),
    ];
    item(
        name,
        &format!("High parts are multiples of 2^-{bits}. For |r| ≤ {radius}."),
        &format!("LogSteps<{}, {count}>", kind.name()),
        &record("LogSteps", &fields),
    )
}

/// In `f64`, half the precision leaves room for exact products without fused multiply-add.
fn power_bits(kind: Type) -> usize {
    if kind == F32 { 24 } else { 26 }
}

/// A float near 2^(j/`count`), and its defect.
pub fn exp_entry(kind: Type, count: i64, j: i64) -> (Real, Real) {
    let exponent = Real::ln_2() / &Real::integer(count) * &Real::integer(j);
    let power = exponent.exp().round(power_bits(kind) - 1);
    let defect = exponent - &power.ln();
    (power, defect)
}

fn exp_steps(name: &str, kind: Type, count: i64, radius: f64, degrees: [usize; 2]) -> String {
    let bits = power_bits(kind);
    let row = |j| {
        let (power, defect) = exp_entry(kind, count, j);
        [power.to_f64(), defect.nearest(kind)]
    };
    let tail = |skipped, degree| {
        let taylor = |k| inverse_factorial(k + skipped);
        kind.fit(&fit(taylor, &Real::from_f64(radius), degree, kind))
    };
    let fields = [
        ("table", table(kind, (0..count).map(row))),
        ("tail", tail(2, degrees[0])),
        ("cubic_tail", tail(3, degrees[1])),
    ];
    item(
        name,
        &format!("Powers have {bits} bits. For |t| ≤ {radius}."),
        &format!("ExpSteps<{}, {count}>", kind.name()),
        &record("ExpSteps", &fields),
    )
}

/// The nearest value to x, and the nearest to what that leaves.
pub fn two_parts(x: &Real, kind: Type) -> [f64; 2] {
    let high = x.nearest(kind);
    [high, (x.clone() - &Real::from_f64(high)).nearest(kind)]
}

/// The bits of `log_of_two` in `f64`.
pub const SHORT_BITS: usize = 38;

fn bases(name: &str, kind: Type) -> String {
    let one = Real::integer(1);
    let constants = |ln: Real| {
        let log_of_two = Real::ln_2() / &ln;
        // Only `f64` must do without fused multiply-add: there a product with 16 bits has to be exact.
        let short = match kind {
            F32 => log_of_two.nearest(kind),
            F64 => log_of_two.round(SHORT_BITS).to_f64(),
        };
        let rest = Real::ln_2() - &(Real::from_f64(short) * &ln);
        let fields = [
            (
                "log2_base",
                kind.literal((ln.clone() / &Real::ln_2()).nearest(kind)),
            ),
            ("log_of_two", kind.literal(short)),
            ("rest", kind.literal(rest.nearest(kind))),
            ("ln", kind.row(&two_parts(&ln, kind))),
            ("log_e", kind.row(&two_parts(&(one.clone() / &ln), kind))),
        ];
        record("BaseConstants", &fields).replace('\n', "\n    ")
    };
    let all = [one.clone(), Real::ln_2(), Real::integer(10).ln()].map(constants);
    let layout = format!("[BaseConstants<{}>; 3]", kind.name());
    item(name, "For the bases e, 2 and 10.", &layout, &lines(&all, 1))
}

/// A series whose first two coefficients are double words, and a fit of `degree` to the others.
pub fn long_fit(
    name: &str,
    about: &str,
    taylor: impl Fn(i64) -> Real,
    radius: f64,
    degree: usize,
) -> String {
    let rest = fit(|k| taylor(k + 2), &Real::from_f64(radius), degree, F64);
    long_item(name, about, &[0, 1].map(taylor), &rest)
}

/// A `LongFit`.
pub fn long_item(name: &str, about: &str, leading: &[Real], rest: &Fit) -> String {
    let leading: Vec<_> = leading
        .iter()
        .map(|c| F64.row(&two_parts(c, F64)))
        .collect();
    let fields = [
        ("leading", format!("&{}", lines(&leading, 1))),
        ("rest", F64.fit(rest)),
    ];
    item(name, about, "LongFit", &record("LongFit", &fields))
}

//! The tables and polynomials of the double-word cores.

use crate::polynomial::{alternating, fit, inverse_factorial};
use crate::real::{Real, Type};
use crate::source::{doubles, file, item, lines, record};

pub fn source() -> String {
    let reciprocal = |i: i64| Real::ratio(256, 257 + 2 * i).round(6).to_f64();
    let items = [
        doubles(
            "RECIPROCALS",
            "1/(1 + (i + 1/2)/128), to a multiple of 1/64.",
            (0..128).map(reciprocal),
        ),
        log_steps("LOG_F64", Type::F64, 32, 0.0176, 7),
        exp_steps("EXP_F64", Type::F64, 32, 0.01084, 5),
        exp_base("BASE_E_F64", Type::F64, &Real::integer(1)),
    ];
    let layouts = "{ExpBase, ExpSteps, Fit, LogSteps, Table}";
    file("For the double-word cores.", layouts, &items)
}

/// x as a multiple of 2^-`bits`, and the nearest value to what that leaves.
fn split(x: &Real, bits: usize, kind: Type) -> [f64; 2] {
    let high = x.round(bits);
    [high.to_f64(), (x.clone() - &high).nearest(kind)]
}

fn table(kind: Type, rows: impl Iterator<Item = [f64; 2]>) -> String {
    let rows: Vec<_> = rows.map(|row| kind.row(&row)).collect();
    format!("Table::new({})", lines(&rows, 1))
}

fn log_steps(name: &str, kind: Type, count: i64, radius: f64, degree: usize) -> String {
    // Every logarithm is below 2^7 or 2^10, so sums of such multiples are exact.
    let bits = if kind == Type::F32 { 17 } else { 43 };
    let step = Real::ln_2() / &Real::integer(count);
    let row = |j| {
        let value = step.clone() * &Real::integer(j) - &Real::ratio(count + j, count).ln();
        split(&value, bits, kind)
    };
    let tail = fit(
        |k| alternating(k, k + 3),
        &Real::from_f64(radius),
        degree,
        kind,
    );
    let fields = [
        ("step", kind.row(&split(&step, bits, kind))),
        ("table", table(kind, (0..count).map(row))),
        ("tail", kind.fit(&tail)),
    ];
    item(
        name,
        &format!("High words are multiples of 2^-{bits}. For |r| ≤ {radius}."),
        &format!("LogSteps<{}, {count}>", kind.name()),
        &record("LogSteps", &fields),
    )
}

fn exp_steps(name: &str, kind: Type, count: i64, radius: f64, degree: usize) -> String {
    // In `f64`, half a word leaves room for exact products without fused multiply-add.
    let bits = if kind == Type::F32 { 24 } else { 26 };
    let step = Real::ln_2() / &Real::integer(count);
    let row = |j| {
        let exponent = step.clone() * &Real::integer(j);
        let power = exponent.exp().round(bits - 1);
        [power.to_f64(), (exponent - &power.ln()).nearest(kind)]
    };
    let tail = fit(
        |k| inverse_factorial(k + 2),
        &Real::from_f64(radius),
        degree,
        kind,
    );
    let fields = [
        ("table", table(kind, (0..count).map(row))),
        ("tail", kind.fit(&tail)),
    ];
    item(
        name,
        &format!("Powers have {bits} bits. For |t| ≤ {radius}."),
        &format!("ExpSteps<{}, {count}>", kind.name()),
        &record("ExpSteps", &fields),
    )
}

/// The constants of the base whose natural logarithm is `ln`.
fn exp_base(name: &str, kind: Type, ln: &Real) -> String {
    let octave = Real::ln_2() / ln;
    // Only `f64` must do without fused multiply-add: there a product with 16 bits has to be exact.
    let (short, about) = match kind {
        Type::F32 => (octave.nearest(kind), "The octave has 24 bits."),
        Type::F64 => (
            octave.round(38).to_f64(),
            "The octave is a multiple of 2^-38.",
        ),
    };
    let rest = Real::ln_2() - &(Real::from_f64(short) * ln);
    let fields = [
        (
            "octaves",
            kind.literal((ln.clone() / &Real::ln_2()).nearest(kind)),
        ),
        ("octave", kind.literal(short)),
        ("rest", kind.literal(rest.nearest(kind))),
    ];
    let layout = format!("ExpBase<{}>", kind.name());
    item(name, about, &layout, &record("ExpBase", &fields))
}

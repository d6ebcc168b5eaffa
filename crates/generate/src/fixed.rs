//! The long fractions of the last tier.

use crate::polynomial::inverse_factorial;
use crate::real::Real;
use crate::source::{array, file, item};

/// The 64-bit limbs in each fraction.
const LIMBS: usize = 6;

pub fn source() -> String {
    let (ln2, ln10) = (Real::ln_2(), Real::integer(10).ln());
    let reducers: Vec<i64> = (0..64).map(|j| 2048 * 64 / (65 + j)).collect();
    let reducer_log = |&c| match c {
        // The logarithm is exactly 1, which a quotient of two rounded values might miss.
        1024 => Real::integer(1),
        _ => Real::ratio(2048, c).ln() / &ln2,
    };
    let items = [
        fraction("LN_2", "ln(2).", &ln2),
        fraction("FRAC_PI_4", "π/4.", &(Real::pi() / &Real::integer(4))),
        fraction("LOG10_2", "log10(2).", &(ln2.clone() / &ln10)),
        fraction("LOG2_10", "log2(10) − 3.", &(ln10 / &ln2)),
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
            (1..=64).map(|k| Real::ratio(1, k) / &ln2),
        ),
        fractions(
            "POWERS_OF_TWO",
            "2^(j/64) − 1.",
            (0..64).map(|j| (Real::ratio(j, 64) * &ln2).exp()),
        ),
        fractions(
            "EXP_SERIES",
            "1/k!, from k = 2.",
            (2..=81).map(inverse_factorial),
        ),
    ];
    file(
        "Fractions run from the highest limb down, and are rounded down.",
        "",
        &items,
    )
}

/// An array expression for the first `count` limbs of a fraction.
pub fn limbs(value: &Real, count: usize) -> String {
    let hex = |limb| format!("{limb:#018x}");
    let limbs: Vec<String> = value.limbs(count).into_iter().map(hex).collect();
    format!("[{}]", limbs.join(", "))
}

pub fn fraction(name: &str, about: &str, value: &Real) -> String {
    item(
        name,
        about,
        &format!("[u64; {LIMBS}]"),
        &limbs(value, LIMBS),
    )
}

pub fn fractions(name: &str, about: &str, values: impl Iterator<Item = Real>) -> String {
    let values = values.map(|value| limbs(&value, LIMBS));
    array(name, about, &format!("[u64; {LIMBS}]"), values, 1)
}

//! The constants of `gelu_tanh`, which is x·sigmoid(g) with g = √(8/π)·(x + 0.044715·x³).

use crate::double_words::two_parts;
use crate::fixed::fraction;
use crate::real::{Real, Type};
use crate::source::{file, item};

pub fn source() -> String {
    let linear = (Real::integer(8) / &Real::pi()).sqrt();
    let cubic = linear.clone() * &Real::ratio(44_715, 1_000_000);
    let ratio = Real::ratio(1_000_000, 44_715);
    let short = ratio.round(44);
    let to_base_two = [&linear, &cubic].map(|c| c.clone() / &Real::ln_2());
    let two =
        |name, about, values: [f64; 2]| item(name, about, "[f64; 2]", &Type::F64.row(&values));
    let items = [
        two("CUBIC", "b in two parts.", two_parts(&cubic, Type::F64)),
        two(
            "RATIO",
            "a/b in two parts, of which the first is a multiple of 2^−44.",
            [short.to_f64(), (ratio - &short).to_f64()],
        ),
        two(
            "IN_BINADES",
            "a/ln(2) and b/ln(2).",
            to_base_two.each_ref().map(Real::to_f64),
        ),
        fraction("LINEAR_IN_BINADES", "a/ln(2) − 2.", &to_base_two[0]),
        fraction("CUBIC_IN_BINADES", "b/ln(2).", &to_base_two[1]),
    ];
    file(
        "For gelu_tanh, whose gate is a·x + b·x³ with a = √(8/π) and b = 0.044715·a.",
        "",
        &items,
    )
}

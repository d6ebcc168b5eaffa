//! What `logaddexp` needs to take the exponential of `EXP_F64` to 120 bits.

use crate::double_words::{SHORT_BITS, exp_entry, long_item, split, table};
use crate::polynomial::{fit, inverse_factorial};
use crate::real::{Real, Type::F64};
use crate::source::{file, item};

/// Multiples of 2 to minus this are exact below 2^−25.
const BITS: usize = 78;

pub fn source() -> String {
    let rest = (Real::ln_2() - &Real::ln_2().round(SHORT_BITS)) / &Real::integer(32);
    let defects = (0..32).map(|j| split(&exp_entry(F64, 32, j).1, BITS, F64));
    let later = fit(
        |k| inverse_factorial(k + 9),
        &Real::from_f64(0.01084),
        4,
        F64,
    );
    let items = [
        item(
            "DEFECTS",
            "The defects of `EXP_F64` in two parts. The first is a multiple of 2^−78.",
            "Table<f64, 32>",
            &table(F64, defects),
        ),
        item(
            "STEP_REST",
            "The same for the `rest` of base e, over 32.",
            "[f64; 2]",
            &F64.row(&split(&rest, BITS, F64)),
        ),
        long_item(
            "CUBIC_TAIL",
            "(e^t − 1 − t − t²/2)/t³ for |t| ≤ 0.01084.",
            &[3, 4, 5, 6, 7, 8].map(inverse_factorial),
            &later,
        ),
    ];
    file("For logaddexp.", "{Fit, LongFit, Table}", &items)
}

//! The inputs of these tests.

use std::vec::Vec;

use cpumath_core::Float;
use ulp_check::{Distribution, Function, Inputs};

use crate::functions::powers::rules::Family;

pub const SEED: u64 = 253_421;

pub const FUNCTIONS: [(Family, Function); 4] = [
    (Family::Pow, Function::Pow),
    (Family::Powr, Function::Powr),
    (Family::Pown, Function::Pown),
    (Family::Rootn, Function::Rootn),
];

/// Arguments (|x|, y or n), `count` from each distribution, except those that have special rules.
pub fn regular_inputs<T: Float + ulp_check::Float>(
    function: Function,
    count: u64,
) -> Vec<(T, f64)> {
    let mut arguments = Vec::new();
    for &distribution in Distribution::ALL {
        let inputs = Inputs::Random {
            distribution,
            count,
            seed: SEED,
        };
        for batch in inputs.batches::<T>(function) {
            arguments.extend((0..batch.len()).map(|i| {
                let floats = batch.floats(i);
                let y = floats
                    .get(1)
                    .map_or(batch.n(i).into(), |&y| Float::to_f64(y));
                (floats[0].magnitude(), y)
            }));
        }
    }
    arguments.retain(|&(x, y)| {
        let x = Float::to_f64(x);
        x > 0.0 && x.is_finite() && x != 1.0 && y != 0.0 && y.is_finite()
    });
    arguments
}

/// The oracle's value of x^y, or for `Rootn` of the y-th root.
pub fn oracle(function: Function, x: f64, y: f64) -> ulp_check::Exact {
    match function {
        Function::Rootn => ulp_check::oracle::exact(function, &[x], y as i32),
        _ => ulp_check::oracle::exact(Function::Pow, &[x, y], 0),
    }
}

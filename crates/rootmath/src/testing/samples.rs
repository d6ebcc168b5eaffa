//! Seeded inputs.

use std::vec::Vec;

use ulp_check::{Distribution, Function, Inputs};

use crate::width::Width;

pub trait Tested: Width + ulp_check::Float {}
impl<T: Width + ulp_check::Float> Tested for T {}

/// `count` lists of float arguments from each of the `distributions`.
pub fn inputs<T: Tested>(
    function: Function,
    distributions: &[Distribution],
    count: u64,
) -> Vec<Vec<T>> {
    let mut all = Vec::new();
    for &distribution in distributions {
        let random = Inputs::Random {
            distribution,
            count,
            seed: 4,
        };
        for batch in random.batches::<T>(function) {
            all.extend((0..batch.len()).map(|i| batch.floats(i)));
        }
    }
    all
}

/// Evenly spread points of the unit square, with no pattern in their bits.
pub fn scattered(count: u32) -> impl Iterator<Item = (f64, f64)> {
    let along = |i, square: f64| (f64::from(i) * square.sqrt()).fract();
    (1..=count).map(move |i| (along(i, 2.0), along(i, 3.0)))
}

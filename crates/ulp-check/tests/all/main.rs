//! Tests through the public API, in one binary so that they link once.

mod cases;
mod edges;
mod estimates;
mod faults;
#[cfg(feature = "statistics")]
mod gammas;
mod generators;
mod measures;
#[cfg(feature = "statistics")]
mod normal;
mod oracle;
mod own_code;
mod runs;
mod transcendental;

use ulp_check::{Distribution, Float, Function, Inputs};

/// Each input of a set, as its floats and its integer.
fn each_input<T: Float>(inputs: &Inputs, function: Function) -> Vec<(Vec<T>, i32)> {
    let batches = inputs.batches::<T>(function);
    batches
        .flat_map(|batch| (0..batch.len()).map(move |i| (batch.floats(i), batch.n(i))))
        .collect()
}

fn random(distribution: Distribution, count: u64) -> Inputs {
    Inputs::Random {
        distribution,
        count,
        seed: 3,
    }
}

//! Inputs that are hard to round.

use anyhow::{Context, Result};
use conformance::operations::{Case, Operation};
use ulp_check::{Distribution, Function, Inputs, cases, oracle, ulp_error};

use crate::peers::Benched;

/// The inputs from which the hardest are chosen.
const CANDIDATES: usize = 2048;

/// Replaces the inputs of `case` with those candidates whose results are nearest to a midpoint.
/// The candidates come from `listed` if it has enough, and are else constructed.
pub(crate) fn make_hardest<T: Benched>(
    case: &mut Case<T>,
    operation: &Operation<T>,
    seed: u64,
    listed: &[cases::Case],
) -> Result<()> {
    let function: Function = operation.outputs()[0].parse()?;
    let mut listed = Vec::from_iter(listed);
    let shared = crate::functions::find(operation.name).shares_cases_of;
    listed.retain(|listed| {
        let is_shared = shared == Some(listed.function.name());
        listed.format == T::FORMAT
            && (listed.function == function || is_shared && listed.args::<T>()[0].as_f64() > 0.0)
    });
    let mut candidates: Vec<(Vec<T>, i32)> = Vec::new();
    if listed.len() >= case.x.len() {
        let spread = listed.iter().step_by(listed.len().div_ceil(CANDIDATES));
        candidates.extend(spread.map(|listed| (listed.args(), listed.n)));
    } else {
        let inputs = Inputs::Random {
            distribution: Distribution::NearMidpoint,
            count: CANDIDATES as u64,
            seed,
        };
        for batch in inputs.batches::<T>(function) {
            candidates.extend((0..batch.len()).map(|i| (batch.floats(i), batch.n(i))));
        }
    }
    candidates.sort_by_cached_key(|(floats, n)| {
        let exact = oracle::exact(function, floats, *n);
        let to_midpoint = 0.5 - ulp_error(exact.round::<T>(), exact).abs();
        to_midpoint.abs().to_bits()
    });
    for i in 0..case.x.len() {
        let (floats, n) = candidates.get(i).context("too few hard inputs")?;
        for (column, &float) in [&mut case.x, &mut case.y, &mut case.z, &mut case.w]
            .into_iter()
            .zip(floats)
        {
            column[i] = float;
        }
        if let Some(exponent) = case.n.get_mut(i) {
            *exponent = *n;
        }
    }
    Ok(())
}

//! What the benchmarks take from `ulp-check`: exact values, and inputs that are hard to round.

use std::path::Path;

use anyhow::{Context, Result};
use conformance::operations::Case;
use itertools::Itertools;
use ulp_check::{Distribution, Exact, Function, Inputs, cases, oracle, ulp_error};

use crate::peers::Benched;
use crate::workload::{Family, Suite, Workload};

/// The leading elements on which the error of an element-wise function is measured.
const MEASURED: usize = 4096;
/// The same in the suites whose many rows would only repeat that figure.
const MEASURED_ELSEWHERE: usize = 256;
/// The inputs from which the hardest are chosen.
const CANDIDATES: usize = 2048;

/// The exact values of the first outputs of a case.
pub(crate) fn exact_values<T: Benched>(workload: &Workload, case: &Case<T>) -> Result<Vec<Exact>> {
    let function: Function = workload.operation.parse()?;
    if workload.family == Family::Norm {
        return Ok(vec![oracle::exact(function, &case.x, 0)]);
    }
    let exact = |i| {
        let floats = [&case.x, &case.y, &case.z, &case.w].map(|column| column.get(i).copied());
        let floats = floats.into_iter().flatten().collect_vec();
        oracle::exact(function, &floats, case.n.get(i).copied().unwrap_or(0))
    };
    let count = if workload.suite == Suite::Matrix {
        MEASURED
    } else {
        MEASURED_ELSEWHERE
    };
    Ok((0..case.x.len().min(count)).map(exact).collect())
}

/// The largest error in ULP of `results`, which are values of type `T`.
pub(crate) fn largest_error<T: Benched>(results: &[f64], exact: &[Exact]) -> f64 {
    let error = |(&result, &exact)| ulp_error(T::nearest(result), exact).abs();
    results.iter().zip(exact).map(error).fold(0.0, f64::max)
}

/// Replaces the inputs of `case` with those candidates whose results are nearest to a midpoint.
/// The candidates come from the files in `directory` if they have enough, and are else constructed.
pub(crate) fn make_hardest<T: Benched>(
    case: &mut Case<T>,
    workload: &Workload,
    seed: u64,
    directory: Option<&Path>,
) -> Result<()> {
    let function: Function = workload.operation.parse()?;
    let mut listed = directory.map(cases::read).transpose()?.unwrap_or_default();
    // `powr` is `pow` on positive bases, and has no files of its own.
    listed.retain(|listed| {
        let serves_powr = (function, listed.function) == (Function::Powr, Function::Pow);
        listed.format == T::FORMAT
            && (listed.function == function || serves_powr && listed.args::<T>()[0].as_f64() > 0.0)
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

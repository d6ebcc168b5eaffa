//! Checks each implementation on the inputs that it will be timed on, and measures its error.

use anyhow::Result;
use conformance::operations::{Case, Expected, Kind, Model, Number, Operation, Results};
use itertools::Itertools;
use ulp_check::{Exact, Function, oracle, ulp_error};

use crate::arena::Arena;
use crate::peers::{Benched, Call};
use crate::report::{Error, column};
use crate::workload::{Family, LARGE, Suite, Workload};

/// The leading elements on which the error of an element-wise function is measured.
const MEASURED: usize = 4096;
/// The same in the suites whose many rows would only repeat that figure.
const MEASURED_ELSEWHERE: usize = 256;

/// How far an element may be from ours, in units of `EPSILON`. The loosest peer, a root taken as a
/// power with a rounded exponent, needs a few; another function would be off by millions.
const ELEMENT_TOLERANCE: f64 = 16.0;

/// What errors are measured against.
enum Truth {
    /// The plain loop's bits.
    Loop(Expected),
    /// Exact sums.
    Sums(Expected),
    /// The exact values of a function, and the measure of error for its type.
    Oracle(Vec<Exact>, fn(&[f64], &[Exact]) -> f64),
    /// Nothing: past the large size, exact values would take longer than the timing.
    Unknown,
}

/// The judge of one row.
pub struct Checker {
    /// The results of the back end under comparison.
    ours: Results,
    truth: Truth,
    /// The distance from our results that a peer may keep, relative to their size.
    tolerance: f64,
    /// Whether that size is each result's own, and not the largest.
    element_wise: bool,
    /// The gap between subnormals.
    least: f64,
}

impl Checker {
    /// No call may have been made in `arena` yet. `ours` is the back end under comparison.
    ///
    /// # Errors
    /// If the oracle lacks the function.
    pub fn new<T: Benched>(
        operation: &Operation<T>,
        workload: &Workload,
        arena: &mut Arena<T>,
        ours: &Call<T>,
    ) -> Result<Self> {
        let case = arena.case();
        let epsilon = 2f64.powi(1 - T::DIGITS as i32);
        let truth = match operation.kind {
            _ if workload.size > LARGE => Truth::Unknown,
            Kind::Kernel(Model::Loop(_)) => Truth::Loop(operation.expected(case)),
            Kind::Kernel(_) => Truth::Sums(operation.expected(case)),
            Kind::Exact(statistic) => {
                Truth::Oracle(statistic.exact_values(case), largest_error::<T>)
            }
            Kind::Function(_) | Kind::Norm => {
                Truth::Oracle(exact_values(operation, workload, case)?, largest_error::<T>)
            }
        };
        // Adding n terms one by one may lose n roundings, and at 10^7 it does lose a few percent.
        let summed = |epsilon: f64| ((workload.size as f64 + ELEMENT_TOLERANCE) * epsilon).min(0.1);
        let tolerance = match operation.kind {
            Kind::Kernel(Model::Loop(_)) | Kind::Function(_) => ELEMENT_TOLERANCE * epsilon,
            _ => summed(<T::Wide as num_traits::Float>::epsilon().as_f64()),
        };
        Ok(Self {
            ours: arena.results(ours),
            truth,
            tolerance,
            element_wise: !operation.is_kernel(),
            least: T::with_bits(1).as_f64(),
        })
    }

    /// The error of one of our own calls, which must keep every promise.
    ///
    /// # Errors
    /// Says which promise it breaks.
    pub fn ours(&self, results: &Results) -> Result<Option<Error>, String> {
        results.matches(&self.ours)?;
        if let Truth::Loop(expected) | Truth::Sums(expected) = &self.truth {
            expected.check(results)?;
        }
        match self.error(results) {
            Some(Error::Ulp(ulp)) if ulp > 0.5 => Err(format!("the error is {ulp} ULP")),
            error => Ok(error),
        }
    }

    /// The error of the peer in the column `name`.
    ///
    /// # Errors
    /// Says how it fails to compute the same thing as we do.
    pub fn peer(&self, name: &str, results: &Results) -> Result<Option<Error>, String> {
        let error = self.error(results);
        // A sum that cancels can be far from ours, in relative terms, and still be accurate.
        if matches!(error, Some(Error::Bound(..=1.0))) {
            return Ok(error);
        }
        let (theirs, ours) = (&results.values, &self.ours.values);
        if theirs.len() != ours.len() {
            return Err(format!("{} outputs, not {}", theirs.len(), ours.len()));
        }
        let largest = ours
            .iter()
            .fold(0.0, |most: f64, value| most.max(value.abs()));
        let agrees = |(&their, &our): (&f64, &f64)| {
            let scale = if self.element_wise && name != column::RTEN {
                our.abs()
            } else {
                largest
            };
            their == our
                || (their.is_nan() && our.is_nan())
                || (our.is_finite() && (their - our).abs() <= self.tolerance * scale + self.least)
        };
        match theirs.iter().zip(ours).position(|both| !agrees(both)) {
            Some(i) => Err(format!("output {i} is {:e}, not {:e}", theirs[i], ours[i])),
            None => Ok(error),
        }
    }

    /// The error of `results`, whatever it is.
    fn error(&self, results: &Results) -> Option<Error> {
        Some(match &self.truth {
            Truth::Loop(expected) => Error::SameAsLoop(*results == expected.results),
            Truth::Sums(expected) => Error::Bound(expected.error(results).min(f64::MAX)),
            Truth::Oracle(exact, measure) => {
                Error::Ulp(measure(&results.values, exact).min(f64::MAX))
            }
            Truth::Unknown => return None,
        })
    }
}

/// The exact values of the first outputs of a case.
fn exact_values<T: Benched>(
    operation: &Operation<T>,
    workload: &Workload,
    case: &Case<T>,
) -> Result<Vec<Exact>> {
    let function: Function = operation.outputs()[0].parse()?;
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
fn largest_error<T: Benched>(results: &[f64], exact: &[Exact]) -> f64 {
    let error = |(&result, &exact)| ulp_error(T::nearest(result), exact).abs();
    results.iter().zip(exact).map(error).fold(0.0, f64::max)
}

//! Judges a kernel of `cpumath-simd` against its model in the table of operations, and an exact sum
//! against the oracle.

use cpumath_simd::Backend;
use rayon::prelude::*;

use crate::report::{Coverage, Error, Example, Row, Status};
use crate::session::{Job, Progress, Session};
use crate::subjects::Judged;
use conformance::operations::{Case, Kind, Model, Operation, Size, Values, find};

/// `None` for a kernel that does not take `T` and was not asked for by name.
pub(crate) fn job<'a, T: Judged>(session: &'a Session<'_>, name: &'static str) -> Option<Job<'a>> {
    let options = session.options;
    let blank = Row::new(name.into(), T::FORMAT);
    let job = |work, run| Job {
        name,
        exponent: None,
        title: name.into(),
        format: T::FORMAT,
        work,
        run,
    };
    let Some(op) = find::<T>(name) else {
        let reason = format!("{name} does not take {}", T::FORMAT);
        let rows = blank.not_run(&session.library.labels(), Status::Skipped, &reason);
        return (!options.function.is_empty()).then(|| job(0, Box::new(|_| rows)));
    };
    let calls = Calls::new(&op, options.samples, options.seed);
    let backends = session.library.backends();
    Some(job(
        calls.elements(),
        Box::new(move |progress| rows(&op, &calls, backends, &blank, progress)),
    ))
}

/// The calls to make: rounds over the table's sizes, each round with its own kind of values.
struct Calls {
    sizes: Vec<Size>,
    rounds: u64,
    /// The benchmarks' size, tried once with sums that cancel and once with sums that do not.
    large: Vec<(Size, Values)>,
    seed: u64,
}

/// The numbers that a call of this size goes through.
fn elements(size: Size) -> u64 {
    size.len.max(size.rows * size.cols) as u64
}

impl Calls {
    fn new<T: Judged>(op: &Operation<T>, samples: u64, seed: u64) -> Self {
        let mut sizes = op.sizes();
        let large = sizes.pop().filter(|_| samples >= 1_000_000);
        sizes.retain(|size| elements(*size) <= samples.max(100));
        let round: u64 = sizes.iter().copied().map(elements).sum();
        Self {
            sizes,
            rounds: samples.div_ceil(round.max(1)).max(Values::ALL.len() as u64),
            large: large.map_or_else(Vec::new, |size| {
                vec![(size, Values::Ordinary), (size, Values::Positive)]
            }),
            seed,
        }
    }

    fn count(&self) -> u64 {
        self.large.len() as u64 + self.rounds * self.sizes.len() as u64
    }

    fn elements(&self) -> u64 {
        let round: u64 = self.sizes.iter().copied().map(elements).sum();
        self.rounds * round
            + self
                .large
                .iter()
                .map(|(size, _)| elements(*size))
                .sum::<u64>()
    }

    /// The size, values and seed of call `number`.
    fn get(&self, number: u64) -> (Size, Values, u64) {
        let (round, turn) = (
            number / self.sizes.len() as u64,
            number as usize % self.sizes.len(),
        );
        let (size, values) = match round.checked_sub(self.rounds) {
            Some(_) => self.large[turn],
            None => (
                self.sizes[turn],
                Values::ALL[round as usize % Values::ALL.len()],
            ),
        };
        let offset = (number % 17) as usize;
        (
            Size { offset, ..size },
            values,
            self.seed.rotate_left(32) ^ number,
        )
    }

    fn describe(&self, number: u64) -> String {
        let (
            Size {
                len,
                rows,
                cols,
                stride,
                ..
            },
            values,
            _,
        ) = self.get(number);
        let shape = match (rows, cols) {
            (0, 0) => format!("length {len}"),
            (0, _) if stride == 0 => format!("{len} entries in {cols}"),
            _ => format!("{rows} × {cols}, stride {stride}"),
        };
        format!(
            "call {number}: {shape}, {} values",
            format!("{values:?}").to_lowercase()
        )
    }
}

/// What one back end made of some calls. Merging does not depend on the order.
#[derive(Clone, Default)]
struct Tally {
    /// Calls whose bits were not the model's.
    differing: u64,
    failures: u64,
    /// The largest share of the bound, and its call.
    worst: Option<(f64, u64)>,
    first_failure: Option<(u64, String)>,
}

impl Tally {
    fn merge(self, other: Self) -> Self {
        let worse = |a: &(f64, u64), b: &(f64, u64)| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1));
        Self {
            differing: self.differing + other.differing,
            failures: self.failures + other.failures,
            worst: self.worst.into_iter().chain(other.worst).max_by(worse),
            first_failure: self
                .first_failure
                .into_iter()
                .chain(other.first_failure)
                .min(),
        }
    }
}

fn rows<T: Judged>(
    op: &Operation<T>,
    calls: &Calls,
    backends: &[Backend],
    blank: &Row,
    progress: Progress<'_>,
) -> Vec<Row> {
    let try_call = |number| {
        let (size, values, seed) = calls.get(number);
        let case = Case::random(op, size, values, seed);
        let expected = op.expected(&case);
        let tally = |&backend: &Backend| {
            let results = case.results(op.run, backend);
            match expected.check(&results) {
                Ok(error) => Tally {
                    worst: Some((error, number)),
                    ..Tally::default()
                },
                Err(fault) => Tally {
                    differing: (results != expected.results).into(),
                    failures: 1,
                    worst: Some((expected.error(&results), number)),
                    first_failure: Some((number, fault)),
                },
            }
        };
        let tallies: Vec<Tally> = backends.iter().map(tally).collect();
        progress(elements(size));
        tallies
    };
    let tallies = (0..calls.count()).into_par_iter().map(try_call).reduce(
        || vec![Tally::default(); backends.len()],
        |a, b| a.into_iter().zip(b).map(|(a, b)| a.merge(b)).collect(),
    );

    let (limit, bounded) = match op.kind {
        Kind::Kernel(Model::Sum(_)) => ("ordered sum's bits; bound", true),
        Kind::Kernel(Model::Close(_)) => ("scalar's bits; bound", true),
        Kind::Exact(_) => ("correctly rounded", false),
        _ => ("plain loop's bits", false),
    };
    let row = |(tally, backend): (Tally, &Backend)| {
        let worst = tally.worst.filter(|_| bounded);
        let failure = tally
            .first_failure
            .map(|(number, fault)| (calls.describe(number), fault));
        Row {
            backend: backend.name(),
            status: if failure.is_some() {
                Status::Fail
            } else {
                Status::Pass
            },
            reason: failure
                .as_ref()
                .map(|(call, fault)| format!("{call}: {fault}"))
                .unwrap_or_default(),
            coverage: Some(Coverage::Sampled),
            inputs: calls.count(),
            elements: Some(calls.elements()),
            largest_error: worst.map(|(share, _)| Error::ShareOfBound(share)),
            worst: worst.map(|(_, number)| Example::described(calls.describe(number))),
            misrounded: tally.differing,
            failures: tally.failures,
            limit: Some(limit.into()),
            first_failure: failure.map(|(call, _)| Example::described(call)),
            ..blank.clone()
        }
    };
    tallies.into_iter().zip(backends).map(row).collect()
}

#[cfg(test)]
mod tests {
    use ulp_check::Format;

    use super::*;
    use conformance::operations::{Outcome, Run};

    fn judge(name: &str, run: Option<Run<f32>>) -> Row {
        let mut op = find::<f32>(name).unwrap();
        op.run = run.unwrap_or(op.run);
        let blank = Row::new(name.into(), Format::F32);
        rows(
            &op,
            &Calls::new(&op, 300, 0),
            &[Backend::SCALAR],
            &blank,
            &|_| {},
        )
        .remove(0)
    }

    #[test]
    fn a_sum_in_another_order_fails() {
        assert_eq!(judge("sum", None).status, Status::Pass);
        let row = judge(
            "sum",
            Some(|_, o| Outcome::Value(o.x.iter().fold(0.0, |sum, x| sum + x))),
        );
        assert_eq!(row.status, Status::Fail);
        assert!(row.misrounded > 0 && row.misrounded < row.inputs);
    }

    #[test]
    fn an_exact_sum_that_is_only_accurate_fails() {
        assert_eq!(judge("exact_sum", None).status, Status::Pass);
        let row = judge(
            "exact_sum",
            Some(|backend, o| Outcome::Value(backend.sum(o.x))),
        );
        assert_eq!(row.status, Status::Fail);
        assert!(row.misrounded > 0 && row.misrounded < row.inputs);
    }

    #[test]
    fn a_fault_at_one_length_is_placed() {
        let row = judge(
            "scale",
            Some(|backend, o| {
                let done = if o.d.len() == 67 { 64 } else { o.d.len() };
                backend.scale(o.a, &mut o.d[..done]);
                Outcome::Nothing
            }),
        );
        assert!(
            row.reason.contains("length 67, ordinary values: output 64"),
            "{}",
            row.reason
        );
    }
}

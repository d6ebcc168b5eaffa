//! Judges a function against the oracle.

use std::{num::NonZero, thread};

use ulp_check::{Check, Finding, Format, Function, Inputs, Outcome, Second, Shape};

use crate::options::Exponent;
use crate::report::{Coverage, Error, Example, Row, Status};
use crate::session::{Job, Progress, Session};
use crate::subjects::{Judged, Offer, Refusals};

/// Inputs in one transfer to a device: a few megabytes for each thread.
const DEVICE_BATCH: usize = 1 << 16;

/// With more threads than this, their batches could pass 1 GB.
const DEVICE_THREADS: usize = 16;

/// For the progress bar, a vector counts as this many inputs.
const VECTOR_WORK: u64 = 64;

pub(crate) fn job<'a, T: Judged>(
    session: &'a Session<'_>,
    function: Function,
    exponent: Option<&'a Exponent>,
) -> Job<'a> {
    let title = exponent.map_or(function.to_string(), |fixed| {
        format!("{function}(x, {})", fixed.text)
    });
    let plan = Plan::new(session, function, T::FORMAT, exponent);
    let work = plan
        .as_ref()
        .map_or(0, |plan| plan.work(function, T::FORMAT));
    let blank = Row::new(title.clone(), T::FORMAT);
    let run = move |progress: Progress<'_>| {
        let mut rows = rows::<T>(session, function, plan, &blank, progress);
        let refusals = session.library.refusals(function, T::FORMAT);
        rows.extend(refusals.map(|refusals| compiler_row(refusals, blank)));
        rows
    };
    Job {
        name: function.name(),
        exponent,
        title,
        format: T::FORMAT,
        work,
        run: Box::new(run),
    }
}

/// The inputs of one row.
struct Plan {
    inputs: Vec<Inputs>,
    coverage: Coverage,
    /// The exponent, if it is fixed, in the row's type.
    second: Option<f64>,
    /// How many of the inputs come from case files.
    cases: u64,
}

impl Plan {
    /// An error is the reason to skip the row.
    fn new(
        session: &Session<'_>,
        function: Function,
        format: Format,
        exponent: Option<&Exponent>,
    ) -> Result<Self, String> {
        let (samples, seed) = (session.options.samples, session.options.seed);
        let second = exponent
            .and_then(|fixed| fixed.second(function.shape()))
            .map(|second| match second {
                Second::Float(y) => format.decode(format.encode(y)),
                Second::Integer(n) => n.into(),
            });
        let (sweep, sampled) = match exponent {
            Some(exponent) => {
                let second = exponent.second(function.shape());
                let second = second.ok_or_else(|| format!("{} is not an i32", exponent.text))?;
                (
                    Inputs::AllBases(second),
                    vec![Inputs::RandomBases {
                        second,
                        count: samples,
                        seed,
                    }],
                )
            }
            None => {
                let mut inputs = Inputs::standard(function, samples, seed);
                let count = samples.div_ceil(128);
                let fixed = common_exponents(function).into_iter();
                inputs.extend(fixed.map(|second| Inputs::RandomBases {
                    second,
                    count,
                    seed,
                }));
                (Inputs::Exhaustive, inputs)
            }
        };
        let most = if session.options.exhaustive {
            1 << 32
        } else {
            1 << 16
        };
        let (mut inputs, coverage) = if (1..=most).contains(&sweep.count(function, format)) {
            (vec![sweep], Coverage::Exhaustive)
        } else {
            (sampled, Coverage::Sampled)
        };
        let own = session
            .cases
            .iter()
            .filter(|case| (case.function, case.format) == (function, format));
        let listed = Inputs::List(own.cloned().collect());
        let cases = listed.count(function, format);
        inputs.push(listed);
        Ok(Self {
            inputs,
            coverage,
            second,
            cases,
        })
    }

    fn work(&self, function: Function, format: Format) -> u64 {
        self.inputs
            .iter()
            .map(|inputs| inputs.count(function, format) * work_each(function))
            .sum()
    }
}

fn work_each(function: Function) -> u64 {
    if function.shape() == Shape::Vector {
        VECTOR_WORK
    } else {
        1
    }
}

/// Second arguments that programs pass for a whole slice, which libraries treat specially.
fn common_exponents(function: Function) -> Vec<Second> {
    let integers = [-33, -16, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 16, 32];
    match function.shape() {
        Shape::WithInteger => integers.map(Second::Integer).to_vec(),
        Shape::Binary if function.has_exponent() => {
            let fractions = [-1.5, -0.5, 1.0 / 3.0, 1.0 / 2.4, 0.5, 2.4];
            integers
                .map(f64::from)
                .into_iter()
                .chain(fractions)
                .map(Second::Float)
                .collect()
        }
        Shape::Binary if function == Function::Atan2 => {
            [-3.0, -0.0, 0.7, 1.0].map(Second::Float).to_vec()
        }
        Shape::Binary => vec![Second::Float(1.0)],
        _ => Vec::new(),
    }
}

/// One row for each back end. The oracle is asked once for all of them.
fn rows<T: Judged>(
    session: &Session<'_>,
    function: Function,
    plan: Result<Plan, String>,
    blank: &Row,
    progress: Progress<'_>,
) -> Vec<Row> {
    let labels = session.library.labels();
    let not_run = |status, reason: String| blank.not_run(&labels, status, &reason);
    let (plan, subjects) = match (plan, session.library.offer::<T>(function)) {
        (_, Err(error)) => return not_run(Status::Error, format!("{error:#}")),
        (_, Ok(Offer::Lacking(reason))) | (Err(reason), _) => {
            return not_run(Status::Skipped, reason);
        }
        (Ok(plan), Ok(Offer::Ready(subjects))) => (plan, subjects),
    };
    let mut check = Check::<T>::new(function)
        .profile(session.profile)
        .inputs(plan.inputs)
        .samples(session.options.samples)
        .seed(session.options.seed)
        .progress(|inputs| progress(inputs * work_each(function)));
    if plan.coverage == Coverage::Sampled {
        check = match plan.second {
            None => check.edges(true),
            // These powers have no edges, and no range holds one of them alone.
            Some(y) if y == 0.0 || y.is_nan() => check,
            Some(y) => check.domain(1, y..=y).edges(true),
        };
    }
    if session.library.is_device() {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        check = check.threads(cores.min(DEVICE_THREADS));
        // A batch of vectors is long already.
        if function.shape() != Shape::Vector {
            check = check.batch_len(DEVICE_BATCH);
        }
    }
    let reports = check.run(&subjects);
    let each_backend = reports.chunks(reports.len() / labels.len()).zip(&labels);
    each_backend
        .map(|(forms, &backend)| {
            let blank = Row {
                backend,
                ..blank.clone()
            };
            let row = measured(function, worst_form(forms), blank);
            match row.inputs {
                0 => row,
                _ => Row {
                    coverage: Some(plan.coverage),
                    cases: plan.cases,
                    ..row
                },
            }
        })
        .collect()
}

/// The report that stands for a back end: that of the form which did worst.
fn worst_form(forms: &[ulp_check::Report]) -> &ulp_check::Report {
    let badness = |report: &&ulp_check::Report| {
        (
            matches!(report.outcome, Outcome::Error(_)),
            report.failures,
            report.misrounded,
        )
    };
    forms
        .iter()
        .rev()
        .max_by_key(badness)
        .expect("each back end has a form")
}

fn measured(function: Function, report: &ulp_check::Report, blank: Row) -> Row {
    let (status, reason) = match (&report.outcome, &report.first_failure) {
        (Outcome::Pass, _) => (Status::Pass, String::new()),
        (Outcome::Skipped(reason), _) => (Status::Skipped, reason.clone()),
        (Outcome::Error(cause), _) => (Status::Error, format!("{}: {cause}", report.subject)),
        (Outcome::Fail, first) => {
            let first = first.as_ref().map(Finding::to_string).unwrap_or_default();
            (Status::Fail, format!("{} of {first}", report.subject))
        }
    };
    let example = |finding: &Finding| Example::new(function, finding);
    Row {
        status,
        reason,
        inputs: report.inputs,
        elements: (function.shape() == Shape::Vector).then_some(report.elements),
        largest_error: report.worst.as_ref().map(|_| Error::Ulp(report.max_ulp)),
        largest_steps: report
            .worst
            .as_ref()
            .map(|_| report.max_steps)
            .filter(|s| *s != u64::MAX),
        worst: report.worst.as_ref().map(example),
        misrounded: report.misrounded,
        failures: report.failures,
        flushed: report.flushed,
        limit: report.limit.map(|limit| limit.to_string()),
        first_failure: report.first_failure.as_ref().map(example),
        plot: report.limit.map(|limit| (limit, report.histogram.clone())),
        ..blank
    }
}

fn compiler_row(refusals: anyhow::Result<Refusals>, blank: Row) -> Row {
    let row = Row {
        backend: "compiler",
        limit: Some("refuses them".into()),
        ..blank
    };
    let Refusals { tried, accepted } = match refusals {
        Ok(refusals) => refusals,
        Err(error) => {
            return Row {
                status: Status::Error,
                reason: format!("{error:#}"),
                ..row
            };
        }
    };
    let (status, reason) = match &accepted[..] {
        [] => (Status::Pass, String::new()),
        calls => (Status::Fail, format!("it accepts {}", calls.join(" and "))),
    };
    let (inputs, failures) = (tried as u64, accepted.len() as u64);
    Row {
        status,
        reason,
        inputs,
        failures,
        coverage: Some(Coverage::WrongTypes),
        ..row
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Subject;

    use super::*;

    #[test]
    fn a_fault_in_either_form_fails_the_row() {
        for faulty in ["slice", "single"] {
            let subjects = ["slice", "single"].map(|form| {
                let wrong = move |x: f32| u32::from(form == faulty && x == 2.0);
                Subject::from_values(form, move |a: &[f32], _| {
                    f32::from_bits(a[0].sqrt().to_bits() + wrong(a[0]))
                })
            });
            let reports = Check::new(Function::Sqrt)
                .inputs([Inputs::Difficult])
                .run(&subjects);
            let row = measured(
                Function::Sqrt,
                worst_form(&reports),
                Row::new("sqrt".into(), Format::F32),
            );
            assert_eq!((row.status, row.misrounded), (Status::Fail, 1));
            assert!(row.reason.starts_with(faulty), "{}", row.reason);
        }
    }

    #[test]
    fn an_accepted_call_fails_the_compiler() {
        let refusals = Refusals {
            tried: 2,
            accepted: vec!["sqrtf(float*)".into()],
        };
        let row = compiler_row(Ok(refusals), Row::new("sqrt".into(), Format::F32));
        assert_eq!(
            (row.status, &*row.reason),
            (Status::Fail, "it accepts sqrtf(float*)")
        );
    }
}

//! Running totals for one subject. Merging them is commutative, with ties going to the earlier
//! input, so a report does not depend on which thread took which batch.

use crate::{
    Bin, Finding, Format, Outcome, Report, Shape,
    batch::Rows,
    cpu::vectorised,
    judge::{Judge, Verdict},
    measure::steps_between,
    oracle::Answers,
};

const BIN_BITS: u32 = 10;

/// The largest error for each value of the first argument's top bits; negative if untried.
type Bins = [f32; 1 << BIN_BITS];

const UNTRIED: Bins = [-1.0; 1 << BIN_BITS];

/// Notes the error of input `i`, if its first argument is finite.
#[inline]
fn raise(bins: &mut Bins, rows: &Rows, i: usize, ulp: f32) {
    let format = rows.format;
    let first = if rows.shape == Shape::Vector {
        rows.span(i).next()
    } else {
        Some(i)
    };
    if let Some(bits) = first.map(|first| rows.columns[0][first]) {
        let bin = &mut bins[(bits >> (format.width() - BIN_BITS)) as usize];
        if ulp > *bin && format.magnitude(bits) < format.infinity() {
            *bin = ulp;
        }
    }
}

fn raise_all(bins: &mut Bins, other: &Bins) {
    for (bin, other) in bins.iter_mut().zip(other) {
        *bin = if *other > *bin { *other } else { *bin };
    }
}

/// A batch's rounding errors if every result is right. They are found once for all such subjects.
pub(crate) struct Ideal {
    largest: f32,
    bins: Bins,
}

impl Ideal {
    pub fn new(rows: &Rows, answers: &Answers) -> Self {
        let (format, firsts) = (rows.format, &rows.columns[0]);
        let (largest, spread) = vectorised(
            #[inline(always)]
            || {
                let (mut largest, mut any, mut all) = (0, 0, u64::MAX);
                for excess in &answers.excess {
                    largest = excess.abs().to_bits().max(largest);
                }
                for bits in firsts {
                    (any, all) = (any | bits, all & bits);
                }
                (f32::from_bits(largest), any ^ all)
            },
        );
        let mut bins = UNTRIED;
        // A sweep's batch usually lies in one bin and one binade.
        let shared_low_bits = (format.width() - BIN_BITS).min(format.precision() as u32 - 1);
        if rows.shape != Shape::Vector && spread >> shared_low_bits == 0 {
            raise(&mut bins, rows, 0, largest);
        } else {
            for (i, excess) in answers.excess.iter().enumerate() {
                raise(&mut bins, rows, i, excess.abs());
            }
        }
        Self { largest, bins }
    }
}

/// A finding and the number of its batch.
type Placed = (u64, Finding);

#[derive(Clone)]
pub(crate) struct Tally {
    inputs: u64,
    elements: u64,
    misrounded: u64,
    failures: u64,
    flushed: u64,
    max_steps: u64,
    worst: Option<Placed>,
    first_failure: Option<Placed>,
    bins: Bins,
}

/// A batch with its right answers. Each tally must be given batches in rising order of `number`.
#[derive(Clone, Copy)]
pub(crate) struct Solved<'a> {
    pub number: u64,
    pub rows: &'a Rows,
    pub answers: &'a Answers,
}

impl Solved<'_> {
    fn finding(self, index: usize, actual: u64, ulp: f64) -> Option<Placed> {
        let Self {
            number,
            rows,
            answers,
        } = self;
        let (format, expected) = (rows.format, answers.bits[index]);
        let finding = Finding {
            format,
            floats: rows.floats(index),
            n: rows.integers.get(index).copied(),
            actual,
            expected,
            ulp,
            steps: steps_between(format, actual, expected).unwrap_or(u64::MAX),
            index,
            batch_len: rows.len(),
        };
        Some((number, finding))
    }
}

impl Tally {
    pub const EMPTY: Self = Self {
        inputs: 0,
        elements: 0,
        misrounded: 0,
        failures: 0,
        flushed: 0,
        max_steps: 0,
        worst: None,
        first_failure: None,
        bins: UNTRIED,
    };

    fn count(&mut self, rows: &Rows) {
        self.inputs += rows.len() as u64;
        self.elements += rows.columns[0].len() as u64;
    }

    fn worst_ulp(&self) -> f64 {
        self.worst.as_ref().map_or(-1.0, |(_, finding)| finding.ulp)
    }

    /// Adds a batch whose results were all correctly rounded.
    pub fn add_ideal(&mut self, batch: Solved, ideal: &Ideal) {
        self.count(batch.rows);
        raise_all(&mut self.bins, &ideal.bins);
        if f64::from(ideal.largest) > self.worst_ulp()
            && let Some(i) = batch
                .answers
                .excess
                .iter()
                .position(|excess| excess.abs() == ideal.largest)
        {
            self.worst = batch.finding(i, batch.answers.bits[i], ideal.largest.into());
        }
    }

    /// Adds a batch with any results.
    pub fn add(&mut self, batch: Solved, judge: &Judge, results: &[u64]) {
        let Solved { rows, answers, .. } = batch;
        self.count(rows);
        for (i, &actual) in results.iter().enumerate() {
            let right = (answers.bits[i], answers.excess[i]);
            let ulp = if rows.format.same(actual, right.0) {
                right.1.abs().into()
            } else {
                match judge.verdict(rows, i, actual, right) {
                    Verdict::Signalled => continue,
                    Verdict::Flushed => {
                        self.flushed += 1;
                        continue;
                    }
                    Verdict::Misrounded { ulp, steps, fails } => {
                        self.misrounded += 1;
                        self.failures += u64::from(fails);
                        self.max_steps = self.max_steps.max(steps);
                        if fails && self.first_failure.is_none() {
                            self.first_failure = batch.finding(i, actual, ulp);
                        }
                        ulp
                    }
                }
            };
            raise(&mut self.bins, rows, i, ulp as f32);
            if ulp > self.worst_ulp() {
                self.worst = batch.finding(i, actual, ulp);
            }
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.inputs += other.inputs;
        self.elements += other.elements;
        self.misrounded += other.misrounded;
        self.failures += other.failures;
        self.flushed += other.flushed;
        self.max_steps = self.max_steps.max(other.max_steps);
        raise_all(&mut self.bins, &other.bins);
        let worse = |a: &Placed, b: &Placed| a.1.ulp.total_cmp(&b.1.ulp).then(b.0.cmp(&a.0));
        self.worst = self.worst.into_iter().chain(other.worst).max_by(worse);
        self.first_failure = self
            .first_failure
            .into_iter()
            .chain(other.first_failure)
            .min_by_key(|placed| placed.0);
        self
    }

    pub fn report(self, subject: &str, judge: &Judge) -> Report {
        let format = judge.format;
        let remeasure = |(_, finding): Placed| {
            let floats: Vec<f64> = finding
                .floats
                .iter()
                .map(|bits| format.decode(*bits))
                .collect();
            let exact = judge.truth.exact(&floats, finding.n.unwrap_or(0));
            Finding {
                ulp: exact.error_of(format, finding.actual).abs(),
                ..finding
            }
        };
        let worst = self.worst.map(remeasure);
        Report {
            subject: subject.into(),
            outcome: match (self.inputs, self.failures) {
                (0, _) => Outcome::Skipped("no inputs".into()),
                (_, 0) => Outcome::Pass,
                _ => Outcome::Fail,
            },
            limit: judge.reported_limit(),
            inputs: self.inputs,
            elements: self.elements,
            misrounded: self.misrounded,
            failures: self.failures,
            flushed: self.flushed,
            max_ulp: worst.as_ref().map_or(0.0, |finding| finding.ulp),
            max_steps: self.max_steps,
            worst,
            first_failure: self.first_failure.map(remeasure),
            histogram: histogram(format, &self.bins),
        }
    }
}

fn histogram(format: Format, bins: &Bins) -> Vec<Bin> {
    let shift = format.width() - BIN_BITS;
    let tried = (0_u64..).zip(bins).filter(|(_, ulp)| **ulp >= 0.0);
    let mut histogram: Vec<Bin> = tried
        .map(|(top, ulp)| {
            let first = top << shift;
            let last_finite = (first & format.sign()) | (format.infinity() - 1);
            let [a, b] = [first, last_finite.min(first | ((1 << shift) - 1))]
                .map(|bits| format.decode(bits));
            Bin {
                low: a.min(b),
                high: a.max(b),
                max_ulp: (*ulp).into(),
            }
        })
        .collect();
    histogram.sort_by(|a, b| a.low.total_cmp(&b.low));
    histogram
}

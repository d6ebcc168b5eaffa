//! What a check found.

use crate::{Case, Format, Function, Limit};
use std::fmt;

/// The verdict on one subject.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// At least one input was tried, and every result was acceptable.
    Pass,
    /// Some result was not acceptable.
    Fail,
    /// Nothing was tried, for this reason.
    Skipped(String),
    /// The subject returned this error or panicked. The report's counts are then zero.
    Error(String),
}

/// One input and what the subject made of it. Floats are bit patterns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The format of the floats.
    pub format: Format,
    /// The floating-point arguments.
    pub floats: Vec<u64>,
    /// The integer argument, if there is one.
    pub n: Option<i32>,
    /// The subject's result.
    pub actual: u64,
    /// The correctly rounded result.
    pub expected: u64,
    /// The magnitude of [`ulp_error`](crate::ulp_error).
    pub ulp: f64,
    /// [`steps`](crate::steps) between the results; `u64::MAX` for NaN against a number.
    pub steps: u64,
    /// The input's place in its batch, which points to faults in one lane or the tail.
    pub index: usize,
    /// The length of that batch.
    pub batch_len: usize,
}

/// The largest error among the inputs whose first argument is in a range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bin {
    /// The least value in the range.
    pub low: f64,
    /// The greatest value in the range.
    pub high: f64,
    /// The largest fractional error, to within 2^-14 ULP and `f32`'s precision.
    pub max_ulp: f64,
}

/// The result of checking one subject. It does not depend on the number of threads.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a report does nothing unless it is read; see `assert_passed`"]
#[non_exhaustive]
pub struct Report {
    /// The subject's name.
    pub subject: String,
    /// The verdict.
    pub outcome: Outcome,
    /// The limit applied; `None` if the profile sets none, or if there is only an absolute or a
    /// relative one.
    pub limit: Option<Limit>,
    /// The number of inputs tried.
    pub inputs: u64,
    /// The total length of the vectors tried; for other shapes, the same as `inputs`.
    pub elements: u64,
    /// Results that were not the correctly rounded bits, leaving out the `flushed` ones.
    pub misrounded: u64,
    /// Results over the limit, wrong special values, and zeros of the wrong sign.
    pub failures: u64,
    /// Results accepted only because the subject is declared to flush subnormals.
    pub flushed: u64,
    /// The fractional error of `worst`.
    pub max_ulp: f64,
    /// The most steps from a correctly rounded value; `u64::MAX` for NaN against a number.
    pub max_steps: u64,
    /// The input with the largest fractional error, to within 2^-13 ULP.
    pub worst: Option<Finding>,
    /// The first of the `failures`.
    pub first_failure: Option<Finding>,
    /// Error against the first argument, if that is finite: at most 1,024 ranges, in rising order,
    /// each of equally many floats. Untried ranges are left out. A vector's first element counts.
    pub histogram: Vec<Bin>,
}

impl Report {
    pub(crate) fn empty(subject: &str, limit: Option<Limit>, outcome: Outcome) -> Self {
        Self {
            subject: subject.into(),
            outcome,
            limit,
            inputs: 0,
            elements: 0,
            misrounded: 0,
            failures: 0,
            flushed: 0,
            max_ulp: 0.0,
            max_steps: 0,
            worst: None,
            first_failure: None,
            histogram: Vec::new(),
        }
    }

    /// Whether the outcome is [`Outcome::Pass`]. A skipped check has not passed.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// assert!(!Check::<f32>::new(Function::Sqrt).samples(100).values(|a, _| a[0]).passed());
    /// ```
    pub fn passed(&self) -> bool {
        self.outcome == Outcome::Pass
    }

    /// Ends a test unless the check passed.
    ///
    /// # Panics
    /// With the report as the message, if it did not.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// Check::<f32>::new(Function::Sqrt).samples(100).values(|a, _| a[0].sqrt()).assert_passed();
    /// ```
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }
}

impl Finding {
    /// The input and its right result as a case, to keep as a regression test.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// let report = Check::<f32>::new(Function::Sqrt).samples(100).values(|a, _| a[0].sqrt().abs());
    /// let case = report.first_failure.unwrap().case(Function::Sqrt);
    /// assert_eq!(case.to_string(), "sqrt f32 0x80000000 = 0x80000000");
    /// ```
    pub fn case(&self, function: Function) -> Case {
        Case {
            function,
            format: self.format,
            floats: self.floats.clone(),
            n: self.n.unwrap_or(0),
            result: self.expected,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        let Self {
            format,
            floats,
            ulp,
            index,
            batch_len,
            ..
        } = self;
        let mut args: Vec<String> = floats
            .iter()
            .take(SHOWN)
            .map(|bits| format.show(*bits))
            .collect();
        args.extend((floats.len() > SHOWN).then(|| format!("and {} more", floats.len() - SHOWN)));
        args.extend(self.n.map(|n| n.to_string()));
        let (actual, expected) = (format.show(self.actual), format.show(self.expected));
        write!(
            f,
            "[{}] gave {actual}, expected {expected}: ",
            args.join(", ")
        )?;
        match self.steps {
            u64::MAX => write!(f, "NaN against a number")?,
            0 if !format.same(self.actual, self.expected) => write!(f, "wrong sign of zero")?,
            steps => write!(f, "{ulp:.4} ULP, {}", Limit::Steps(steps))?,
        }
        write!(f, ", at index {index} of {batch_len}")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            subject,
            inputs,
            misrounded,
            failures,
            flushed,
            ..
        } = self;
        let verdict = match &self.outcome {
            Outcome::Pass => "pass",
            Outcome::Fail => "FAIL",
            Outcome::Skipped(reason) => return write!(f, "{subject}: skipped: {reason}"),
            Outcome::Error(cause) => return write!(f, "{subject}: ERROR: {cause}"),
        };
        write!(
            f,
            "{subject}: {verdict}: {inputs} inputs, {misrounded} misrounded, {failures} failing"
        )?;
        if *flushed > 0 {
            write!(f, ", {flushed} flushed to zero")?;
        }
        if let Some(limit) = self.limit {
            write!(f, " (limit: {limit})")?;
        }
        for (label, finding) in [
            ("worst", &self.worst),
            ("first failure", &self.first_failure),
        ] {
            if let Some(finding) = finding {
                write!(f, "\n  {label}: {finding}")?;
            }
        }
        Ok(())
    }
}

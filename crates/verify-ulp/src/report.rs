//! What a run found. The JSON output is these structures; the other formats show [`Row::cells`].

use std::fmt;

use indicatif::HumanCount;
use serde::{Serialize, Serializer};
use ulp_check::{Bin, Case, Finding, Format, Function, Limit, Profile};

use crate::options::Options;
use crate::subjects::About;

#[derive(Serialize)]
pub(crate) struct Report {
    pub subject: String,
    pub description: String,
    pub profile: &'static str,
    pub samples: u64,
    pub seed: u64,
    pub command: String,
    pub notes: Vec<String>,
    pub cases: Option<CaseCounts>,
    pub summary: Summary,
    pub rows: Vec<Row>,
}

impl Report {
    pub fn new(
        options: &Options,
        about: About,
        profile: Profile,
        command: String,
        cases: Option<CaseCounts>,
        rows: Vec<Row>,
    ) -> Self {
        let count = |status| rows.iter().filter(|row| row.status == status).count();
        let mut notes = about.notes;
        if options.exhaustive
            && rows
                .iter()
                .any(|row| row.coverage == Some(Coverage::Sampled))
        {
            notes.push("Rows with more than 2^32 possible inputs were sampled.".into());
        }
        Self {
            subject: options.subject.to_string(),
            description: about.description,
            profile: profile.name(),
            samples: options.samples,
            seed: options.seed,
            command,
            notes,
            cases,
            summary: Summary {
                passed: count(Status::Pass),
                failed: count(Status::Fail),
                errors: count(Status::Error),
                skipped: count(Status::Skipped),
            },
            rows,
        }
    }

    /// The sentences that head a report.
    pub fn preamble(&self) -> Vec<String> {
        let Self {
            description,
            profile,
            samples,
            seed,
            ..
        } = self;
        let samples = HumanCount(*samples);
        let own = [
            format!("Subject: {description}."),
            format!("Profile: {profile}. Samples: {samples}. Seed: {seed}."),
        ];
        let cases = Vec::from_iter(self.cases.as_ref().map(CaseCounts::to_string));
        [&own[..], &cases, &self.notes].concat()
    }

    /// The rows that failed or met an error.
    pub fn failures(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.repeat.is_some())
    }
}

/// What became of the lines of the case files.
#[derive(Serialize)]
pub(crate) struct CaseCounts {
    tried: u64,
    /// By `--function` and `--type`.
    left_out: u64,
    /// In rows that were skipped or could not run.
    not_run: u64,
}

impl CaseCounts {
    /// `None` if no case was read.
    pub fn new(chosen: &[Case], left_out: u64, rows: &[Row]) -> Option<Self> {
        let each = rows.chunk_by(|a, b| (&a.function, a.format) == (&b.function, b.format));
        let tried = each
            .filter_map(|backends| backends.iter().map(|row| row.cases).max())
            .sum();
        (left_out > 0 || !chosen.is_empty()).then(|| Self {
            tried,
            left_out,
            not_run: chosen.len() as u64 - tried,
        })
    }
}

impl fmt::Display for CaseCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [tried, left_out, not_run] = [self.tried, self.left_out, self.not_run].map(HumanCount);
        write!(
            f,
            "Cases: {tried} tried, {left_out} left out by --function and --type, {not_run} in rows that did not run."
        )
    }
}

/// Counts of rows.
#[derive(Serialize)]
pub(crate) struct Summary {
    passed: usize,
    failed: usize,
    errors: usize,
    skipped: usize,
}

impl Summary {
    pub fn exit_status(&self) -> u8 {
        match self {
            Self { errors: 1.., .. } => 2,
            Self { failed: 1.., .. } | Self { passed: 0, .. } => 1,
            _ => 0,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            passed,
            failed,
            errors,
            skipped,
        } = self;
        if passed + failed + errors == 0 {
            write!(f, "Nothing ran: ")?;
        }
        write!(f, "{passed} passed, {failed} failed, {skipped} skipped")?;
        if *errors > 0 {
            write!(f, ", {errors} could not run")?;
        }
        write!(f, ".")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Pass,
    Fail,
    /// The subject could not be run, though it should have the function.
    Error,
    #[default]
    Skipped,
}

/// Which inputs a row tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Coverage {
    Exhaustive,
    Sampled,
    /// Calls that a compiler must refuse.
    WrongTypes,
}

/// The size of an error, in the unit that suits the operation.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Error {
    #[serde(serialize_with = "number_or_inf")]
    Ulp(f64),
    #[serde(serialize_with = "number_or_inf")]
    ShareOfBound(f64),
}

/// JSON has no infinity, and its `null` would read as no error at all.
fn number_or_inf<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.is_finite() {
        serializer.serialize_f64(*value)
    } else {
        serializer.serialize_str("inf")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, unit) = match self {
            Self::Ulp(size) => (size, "ULP"),
            Self::ShareOfBound(size) => (size, "of bound"),
        };
        if *size < 1e5 {
            write!(f, "{size:.4} {unit}")
        } else {
            write!(f, "{size:.2e} {unit}")
        }
    }
}

/// An input worth showing.
#[derive(Clone, Serialize)]
pub(crate) struct Example {
    /// The arguments in decimal, or a description of a kernel's call.
    pub input: String,
    /// The exact input and the right result, as a line of a case file.
    pub case: Option<String>,
    /// The bits that the subject returned.
    pub returned: Option<String>,
}

impl Example {
    pub fn new(function: Function, finding: &Finding) -> Self {
        const SHOWN: usize = 4;
        let Finding {
            format,
            floats,
            n,
            actual,
            ..
        } = finding;
        let decimal = |bits: &u64| match format.decode(*bits) {
            value if *format == Format::F64 => format!("{value:?}"),
            narrow => format!("{:?}", narrow as f32),
        };
        let mut shown: Vec<String> = floats.iter().take(SHOWN).map(decimal).collect();
        shown.extend((floats.len() > SHOWN).then(|| format!("… ({} in all)", floats.len())));
        shown.extend(n.map(|n| n.to_string()));
        Self {
            input: if shown.is_empty() {
                "empty".into()
            } else {
                shown.join(", ")
            },
            case: Some(finding.case(function).to_string()),
            returned: Some(format!("{actual:#x}")),
        }
    }

    pub fn described(input: String) -> Self {
        Self {
            input,
            case: None,
            returned: None,
        }
    }
}

/// One operation in one type on one back end.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Row {
    pub function: String,
    #[serde(rename = "type")]
    pub format: &'static str,
    pub backend: &'static str,
    pub status: Status,
    /// Why the row did not pass.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    pub coverage: Option<Coverage>,
    pub inputs: u64,
    /// The total length of the inputs, where they are slices.
    pub elements: Option<u64>,
    /// How many of the inputs came from case files.
    pub cases: u64,
    pub largest_error: Option<Error>,
    pub largest_steps: Option<u64>,
    pub worst: Option<Example>,
    pub misrounded: u64,
    pub failures: u64,
    pub flushed: u64,
    pub limit: Option<String>,
    pub first_failure: Option<Example>,
    /// The command that repeats a failure or an error.
    pub repeat: Option<String>,
    #[serde(skip)]
    pub plot: Option<(Limit, Vec<Bin>)>,
}

impl Row {
    pub const COLUMNS: [&str; 9] = [
        "Function",
        "Type",
        "Back end",
        "Inputs",
        "Largest error",
        "At",
        "Misrounded",
        "Limit",
        "Result",
    ];

    pub fn new(function: String, format: Format) -> Self {
        Self {
            function,
            format: format.name(),
            ..Self::default()
        }
    }

    /// A copy for each back end, saying why nothing was measured.
    pub fn not_run(&self, backends: &[&'static str], status: Status, reason: &str) -> Vec<Self> {
        let row = |&backend| Self {
            backend,
            status,
            reason: reason.into(),
            ..self.clone()
        };
        backends.iter().map(row).collect()
    }

    pub fn heading(&self) -> String {
        let verdict = if self.status == Status::Error {
            "ERROR"
        } else {
            "FAIL"
        };
        format!(
            "{verdict} {} {} on {}",
            self.function, self.format, self.backend
        )
    }

    /// The first failing input as a line of a case file, unless it is too long to read.
    pub fn failing_case(&self) -> Option<&str> {
        self.first_failure
            .as_ref()?
            .case
            .as_deref()
            .filter(|line| line.len() <= 400)
    }

    /// The text under each of [`Self::COLUMNS`].
    pub fn cells(&self) -> Vec<String> {
        let result = match self.status {
            Status::Pass => "pass".into(),
            Status::Fail => format!("FAIL ({})", HumanCount(self.failures)),
            Status::Error => "ERROR".into(),
            Status::Skipped => format!("skipped: {}", self.reason),
        };
        vec![
            self.function.clone(),
            self.format.into(),
            self.backend.into(),
            self.inputs_cell(),
            self.largest_error
                .map(|error| error.to_string())
                .unwrap_or_default(),
            self.worst
                .as_ref()
                .map(|worst| worst.input.clone())
                .unwrap_or_default(),
            self.misrounded_cell(),
            self.limit.clone().unwrap_or_default(),
            result,
        ]
    }

    fn inputs_cell(&self) -> String {
        let drawn = HumanCount(self.inputs - self.cases);
        let mut text = match self.coverage {
            None => return String::new(),
            Some(Coverage::Exhaustive) => format!("all {drawn}"),
            Some(Coverage::Sampled) => drawn.to_string(),
            Some(Coverage::WrongTypes) => format!("{drawn} wrong types"),
        };
        if self.cases > 0 {
            text += &format!(" + {} listed", HumanCount(self.cases));
        }
        if let Some(elements) = self.elements {
            text += &format!(" ({} elements)", HumanCount(elements));
        }
        text
    }

    fn misrounded_cell(&self) -> String {
        if matches!(self.coverage, None | Some(Coverage::WrongTypes)) {
            return String::new();
        }
        let mut text = HumanCount(self.misrounded).to_string();
        match 100.0 * self.misrounded as f64 / self.inputs as f64 {
            0.0 => {}
            ..0.01 => text += " (under 0.01%)",
            percent => text += &format!(" ({percent:.2}%)"),
        }
        if self.flushed > 0 {
            text += &format!("; {} flushed", HumanCount(self.flushed));
        }
        text
    }
}

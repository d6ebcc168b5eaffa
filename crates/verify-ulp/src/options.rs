//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use clap::builder::{OsStringValueParser, TypedValueParser};
use cpumath_simd::Backend;
use ulp_check::{Format, Function, Profile, Second, Shape};

use crate::subjects::{Form, Name};
use conformance::operations::{Kind, Number};

/// Measures the error of this workspace, or of another maths library, against correctly rounded
/// results. A LIST is separated by commas, and its default is everything.
///
/// The exit status is 0 if something ran and nothing failed, 1 on a failure or if nothing ran, and
/// 2 on an error.
#[derive(Parser)]
#[command(name = "verify-ulp", bin_name = crate::shell::program(), version)]
pub(crate) struct Options {
    /// What to judge: workspace, std, c:LIBRARY, opencl, opencl:N, cuda or cuda:N
    #[arg(long, default_value = "workspace")]
    #[arg(value_parser = OsStringValueParser::new().try_map(|text| Name::parse(&text)))]
    pub subject: Name,

    /// Show the subjects that this machine has
    #[arg(long, exclusive = true)]
    pub list_subjects: bool,

    /// Functions, or kernels of the workspace
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = operation)]
    pub function: Vec<&'static str>,

    /// Of f32, f64, f16 and bf16
    #[arg(long = "type", value_name = "LIST", value_delimiter = ',')]
    pub format: Vec<Format>,

    /// The workspace's back ends; CPUMATH_BACKEND also sets this
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub backend: Vec<Backend>,

    /// How rootmath's functions are called
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    pub form: Vec<Form>,

    /// The limits: exact, hip, opencl-full or opencl-embedded. The default is exact, but hip for
    /// CUDA and an OpenCL device's own
    #[arg(long)]
    pub profile: Option<Profile>,

    /// Random inputs for each row, on top of the fixed sets; elements for vectors
    #[arg(long, value_name = "N", default_value = "1e6", value_parser = count)]
    pub samples: u64,

    /// The seed of the random inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// Try every input wherever there are at most 2^32: one f32, or two of a half type
    #[arg(long)]
    pub exhaustive: bool,

    /// Fix the second argument of the powers at each of these in turn, such as 2.4,1/2.4,-2
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    #[arg(value_parser = exponent, conflicts_with = "cases")]
    pub exponent: Vec<Exponent>,

    /// Add the inputs of the .txt case files in this directory, or of one file
    #[arg(long, value_name = "DIR")]
    pub cases: Vec<PathBuf>,

    /// Build device code to flush subnormals to zero, or accept that a C library does
    #[arg(long)]
    pub flush_subnormals: bool,

    /// Also write the report as Markdown to FILE
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub markdown: Option<PathBuf>,

    /// Also write it as JSON; with no FILE, in place of the Markdown on standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub json: Option<PathBuf>,

    /// Also write it as one HTML page with plots; with no FILE, as for --json
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub html: Option<PathBuf>,
}

impl Options {
    /// Refuses options that the subject would ignore, and fills in the lists left empty, except
    /// that of functions.
    pub fn complete(mut self) -> Result<Self> {
        let from_environment = Backend::from_env()?;
        if self.subject == Name::Workspace {
            if self.backend.is_empty() {
                self.backend = from_environment
                    .map_or_else(|| Backend::available().collect(), |one| vec![one]);
            }
            self.backend = chosen(Backend::available(), &self.backend);
            self.form = chosen(Form::ALL, &self.form);
        } else {
            ensure!(
                self.backend.is_empty() && self.form.is_empty(),
                "--backend and --form apply only to the workspace, not to {}",
                self.subject
            );
        }
        ensure!(
            !self.flush_subnormals || !matches!(self.subject, Name::Workspace | Name::Std),
            "--flush-subnormals applies only to a C library or a device"
        );
        self.format = chosen(
            [Format::F32, Format::F64, Format::F16, Format::Bf16],
            &self.format,
        );
        Ok(self)
    }

    /// The options that decide which inputs are drawn and how results are judged.
    pub fn settings(&self, profile: Profile) -> Vec<OsString> {
        let mut arguments = vec![];
        let mut add = |option: &str, value: OsString| arguments.extend([option.into(), value]);
        add("--subject", self.subject.argument());
        add("--profile", profile.name().into());
        add("--samples", self.samples.to_string().into());
        add("--seed", self.seed.to_string().into());
        for path in &self.cases {
            add("--cases", path.into());
        }
        if let [form] = self.form[..] {
            add("--form", form.name().into());
        }
        arguments.extend(self.exhaustive.then(|| "--exhaustive".into()));
        arguments.extend(self.flush_subnormals.then(|| "--flush-subnormals".into()));
        arguments
    }
}

/// Those of `all` that are `wanted`, once each and in order; all of them if none is.
pub(crate) fn chosen<T: PartialEq>(all: impl IntoIterator<Item = T>, wanted: &[T]) -> Vec<T> {
    all.into_iter()
        .filter(|item| wanted.is_empty() || wanted.contains(item))
        .collect()
}

/// Every name in the table of operations: the oracle's functions, then the kernels and the exact sums.
pub(crate) fn operations() -> Vec<&'static str> {
    let kernels = f32::operations()
        .into_iter()
        .filter(|op| op.is_kernel() || matches!(op.kind, Kind::Exact(_)))
        .map(|op| op.name);
    Function::ALL
        .iter()
        .copied()
        .map(Function::name)
        .chain(kernels)
        .collect()
}

fn operation(text: &str) -> Result<&'static str, String> {
    let names = operations();
    let found = names
        .iter()
        .find(|name| name.eq_ignore_ascii_case(text.trim()));
    found
        .copied()
        .ok_or_else(|| format!("expected one of {}", names.join(", ")))
}

fn count(text: &str) -> Result<u64, String> {
    match text.trim().replace('_', "").parse::<f64>() {
        Ok(count) if (0.0..=1e12).contains(&count) && count.fract() == 0.0 => Ok(count as u64),
        _ => Err("expected a whole number up to 1e12, such as 5000 or 1e8".into()),
    }
}

/// A fixed second argument of a power.
#[derive(Clone, Debug)]
pub(crate) struct Exponent {
    /// As it was typed.
    pub text: String,
    value: f64,
}

impl Exponent {
    /// The argument for a function of this shape, unless that takes an `i32` and this is none.
    pub fn second(&self, shape: Shape) -> Option<Second> {
        let integer = self.value as i32;
        match shape {
            Shape::WithInteger => {
                (f64::from(integer) == self.value).then_some(Second::Integer(integer))
            }
            _ => Some(Second::Float(self.value)),
        }
    }
}

fn exponent(text: &str) -> Result<Exponent, String> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    match (above.trim().parse::<f64>(), below.trim().parse::<f64>()) {
        (Ok(above), Ok(below)) => Ok(Exponent {
            text: text.trim().into(),
            value: above / below,
        }),
        _ => Err("expected a number or a ratio, such as -2, 2.4 or 1/2.4".into()),
    }
}

//! `rootmath`, called through the table of operations.

use std::iter::repeat;

use anyhow::{Result, ensure};
use cpumath_core::Float;
use cpumath_simd::Backend;
use ulp_check::{Batch, Function, Subject};

use super::offer::{About, Judged, Offer};
use conformance::operations::{Kind, Operands, Operation, Outcome, find};

/// A way to call a function of `rootmath`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Form {
    /// Whole slices, with one value for an exponent that is fixed
    Slice,
    /// One call for each value
    Single,
}

impl Form {
    pub const ALL: [Self; 2] = [Self::Slice, Self::Single];

    pub fn name(self) -> &'static str {
        match self {
            Self::Slice => "slice",
            Self::Single => "single",
        }
    }
}

pub(crate) struct Workspace {
    pub(super) backends: Vec<Backend>,
    forms: Vec<Form>,
}

impl Workspace {
    pub(super) fn new(backends: &[Backend], forms: &[Form]) -> Result<Self> {
        ensure!(!backends.is_empty(), "no back end was chosen");
        Ok(Self {
            backends: backends.to_vec(),
            forms: forms.to_vec(),
        })
    }

    pub(super) fn about(&self) -> About {
        let tried: Vec<&str> = self.backends.iter().map(|backend| backend.name()).collect();
        let mut about = About::exact(format!(
            "cpumath-simd and rootmath {} on {}",
            env!("CARGO_PKG_VERSION"),
            tried.join(", ")
        ));
        let foreign = |name: &&str| Backend::available().all(|backend| backend.name() != *name);
        let foreign: Vec<&str> = Backend::NAMES.iter().copied().filter(foreign).collect();
        about.notes.push(format!(
            "Not run, as this CPU lacks them: {}.",
            foreign.join(", ")
        ));
        let forms: Vec<&str> = self.forms.iter().map(|form| form.name()).collect();
        about.notes.push(format!(
            "Forms of rootmath's functions tried: {}.",
            forms.join(", ")
        ));
        about
    }

    pub(super) fn offer<T: Judged>(&self, function: Function) -> Offer<'_, T> {
        let Some(op) = find::<T>(function.name()) else {
            return Offer::Lacking("not in the table of operations".into());
        };
        let forms = if matches!(op.kind, Kind::Norm) {
            &[Form::Slice]
        } else {
            &self.forms[..]
        };
        // An operation with two outputs counts as more forms of each.
        let mut sources = Vec::new();
        for other in T::operations() {
            let output = other.outputs().iter().position(|&name| name == op.name);
            sources.extend(output.map(|output| (other, output)));
        }
        let mut subjects = Vec::new();
        for &backend in &self.backends {
            for (&(source, output), &form) in sources.iter().flat_map(|s| repeat(s).zip(forms)) {
                let mut name = format!("{} form", form.name());
                if source.name != op.name {
                    name += &format!(" of {}", source.name);
                }
                subjects.push(Subject::new(name, move |batch, out| {
                    call((&source, output), backend, form, batch, out)
                }));
            }
        }
        Offer::Ready(subjects)
    }
}

/// Writes that `output` of the operation to `out`.
fn call<T: Judged>(
    (op, output): (&Operation<T>, usize),
    backend: Backend,
    form: Form,
    batch: &Batch<T>,
    out: &mut [T],
) -> Result<(), String> {
    let mut operands = Operands::default();
    let Kind::Function(forms) = op.kind else {
        for (i, out) in out.iter_mut().enumerate() {
            operands.x = batch.vector(i);
            match (op.run)(backend, &mut operands) {
                Outcome::Value(widened) => *out = T::nearest(widened.to_f64()),
                _ => return Err(format!("{} returned no value", op.name)),
            }
        }
        return Ok(());
    };
    let run = match (form, forms.broadcast) {
        (Form::Single, _) => forms.single,
        (Form::Slice, Some(broadcast)) if batch.second_is_fixed() => broadcast,
        (Form::Slice, _) => op.run,
    };
    [operands.x, operands.y, operands.z, operands.w] = [0, 1, 2, 3].map(|k| batch.column(k));
    let mut other = out.repeat(op.outputs().len() - 1);
    [operands.d, operands.e] = match output {
        0 => [out, &mut other],
        _ => [&mut other, out],
    };
    operands.n = batch.integers();
    run(backend, &mut operands);
    Ok(())
}

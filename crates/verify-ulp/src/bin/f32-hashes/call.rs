//! The functions of one argument, and the ways to call them, from the table of operations.

use std::fmt;

use clap::ValueEnum;
use conformance::operations::{Kind, Number, Operands, Operation, Run, formulas};
use cpumath_simd::Backend;
use ulp_check::{Function, Shape};

/// A way to call a function of `rootmath`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Form {
    /// From one slice to another
    Slice,
    /// On one slice
    InPlace,
    /// From one slice to another, on several threads
    Par,
    /// One call for each value
    Single,
    /// As the only step of a formula
    Formula,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// The operations that take one argument.
pub(crate) fn operations() -> Vec<Operation<f32>> {
    let mut all = f32::operations();
    all.retain(|op| {
        matches!(op.kind, Kind::Function(_)) && outputs(op).all(|f| f.shape() == Shape::Unary)
    });
    all
}

/// The function whose results each output holds. `sincos` has two.
pub(crate) fn outputs(op: &Operation<f32>) -> impl Iterator<Item = Function> {
    let names = op.outputs().iter();
    names.map(|name| name.parse().expect("the oracle knows every function"))
}

/// One operation on one back end, in one form.
pub(crate) struct Call {
    pub outputs: Vec<Function>,
    pub backend: Backend,
    pub form: Form,
    pub run: Run<f32>,
}

/// Fills the outputs before a call, so that a place left unwritten does not keep an earlier result.
const UNWRITTEN: f32 = -1.234_567_9e33;

impl Call {
    /// For one of the [`operations`].
    pub fn new(op: &Operation<f32>, backend: Backend, form: Form) -> Self {
        let Kind::Function(forms) = op.kind else {
            unreachable!("{} is not an element-wise function", op.name);
        };
        let run = match form {
            Form::Slice => Some(op.run),
            Form::InPlace => Some(forms.in_place),
            Form::Par => op.par,
            Form::Single => Some(forms.single),
            Form::Formula => formulas()
                .into_iter()
                .find_map(|(name, run)| (name == op.name).then_some(run)),
        };
        Self {
            outputs: outputs(op).collect(),
            backend,
            form,
            run: run.expect("every function has every form"),
        }
    }

    /// Writes the results to `first` and, if there are two outputs, to `second`.
    pub fn apply(&self, inputs: &[f32], [first, second]: [&mut [f32]; 2]) {
        if self.form == Form::InPlace {
            first.copy_from_slice(inputs);
        } else {
            first.fill(UNWRITTEN);
        }
        if self.outputs.len() > 1 {
            second.fill(UNWRITTEN);
        }
        let mut operands = Operands::default();
        (operands.x, operands.d, operands.e) = (inputs, first, second);
        (self.run)(self.backend, &mut operands);
    }
}

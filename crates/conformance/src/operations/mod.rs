//! The table of operations that feeds the tests, `verify-ulp` and the benchmarks.
//!
//! A row says how to call one operation on plain [`Operands`] and what it must return.
//!
//! ```
//! use conformance::operations::{Case, Size, Values, find};
//! use cpumath_simd::Backend;
//!
//! let dot = find::<f32>("dot").unwrap();
//! let case = Case::random(&dot, Size::dense(1000), Values::Ordinary, 1);
//! let expected = dot.expected(&case);
//! for backend in Backend::available() {
//!     expected.check(&case.results(dot.run, backend)).unwrap();
//! }
//! ```

mod case;
mod exact;
mod exact_sums;
mod functions;
mod kernels;
mod model;
mod number;
mod operands;
mod product;
mod row_wise;
mod sizes;
mod statistics;
mod values;

use rootmath::catalogue;

pub use case::{Buffer, Case, Results};
pub use exact::Reference;
pub use exact_sums::Statistic;
pub use functions::formulas;
pub use model::{Approximation, Expected, Model, Term};
pub use number::Number;
pub use operands::{Arg, Operands, Outcome, Run};
pub use sizes::{LARGE, Shape, Size};
pub use values::Values;

/// One row of the table.
#[derive(Clone, Copy)]
pub struct Operation<T: Number> {
    /// The name of the public function.
    pub name: &'static str,
    /// How the lengths of the operands follow from a [`Size`].
    pub shape: Shape,
    /// The operands it takes, in call order.
    pub args: &'static [Arg],
    /// Runs it on the given back end.
    pub run: Run<T>,
    /// Runs the free function, which ignores the given back end for the active one.
    pub free: Run<T>,
    /// Runs the threaded form on the given back end, in the current rayon pool.
    pub par: Option<Run<T>>,
    /// Runs the threaded free function.
    pub par_free: Option<Run<T>>,
    /// Which promise it keeps.
    pub kind: Kind<T>,
}

/// The families of operations.
#[derive(Clone, Copy)]
pub enum Kind<T: Number> {
    /// A kernel of `cpumath-simd` or a function of logits, with the model that it must match.
    Kernel(Model<T>),
    /// A correctly rounded element-wise function of `rootmath`.
    Function(Forms<T>),
    /// A correctly rounded norm of a whole slice.
    Norm,
    /// A function of `rootmath::exact`. The row has its name, after `exact_`.
    Exact(Statistic),
}

/// The other ways to call an element-wise function of `rootmath`.
#[derive(Clone, Copy)]
pub struct Forms<T: Number> {
    /// Takes `d` as the first argument and replaces it with the result.
    pub in_place: Run<T>,
    /// The same through the free function.
    pub in_place_free: Run<T>,
    /// The same on the current rayon pool.
    pub in_place_par: Run<T>,
    /// Fills `d` with one single-value call per element, on the given back end.
    pub single: Run<T>,
    /// The same through the free function.
    pub single_free: Run<T>,
    /// Passes the first element of each later argument in place of the slice.
    pub broadcast: Option<Run<T>>,
}

impl<T: Number> Operation<T> {
    /// Whether it has a model, and is not correctly rounded.
    pub fn is_kernel(&self) -> bool {
        matches!(self.kind, Kind::Kernel(_))
    }

    /// Whether it belongs to `rootmath::logits`.
    pub fn takes_logits(&self) -> bool {
        let one_row = self.name.trim_end_matches("_rows");
        catalogue::find(one_row).is_some_and(|row| row.kind.takes_logits())
    }

    /// Whether it is a sum whose terms may cancel, and which therefore recovers from an overflow.
    pub fn may_cancel(&self) -> bool {
        let Kind::Kernel(Model::Sum(term)) = self.kind else {
            return false;
        };
        let size = Size {
            len: 1,
            ..Size::matrix(1, 1)
        };
        let mut case = Case::new(self, size, |_| 1.0, |_| 0);
        matches!(
            term(&case.operands(), 0, 0),
            Term::Plain(_) | Term::Product(..)
        )
    }

    /// For a row of `rootmath`, the function that each output holds: `d`, and then `e`.
    pub fn outputs(&self) -> &[&'static str] {
        catalogue::find(self.name).map_or(std::slice::from_ref(&self.name), |row| row.outputs)
    }

    /// Whether `arg` is one of its operands.
    pub fn takes(&self, arg: Arg) -> bool {
        self.args.contains(&arg)
    }
}

/// The row called `name`, if that operation takes elements of type `T`.
pub fn find<T: Number>(name: &str) -> Option<Operation<T>> {
    T::operations().into_iter().find(|op| op.name == name)
}

//! Every operation in the table, on every back end that this CPU has, against the promises.

/// One `#[test]` for each named generic function and each element type.
macro_rules! for_each_type {
    ($($check:ident),+) => {$(
        mod $check {
            for_each_type!(@ $check, f32: f32, f64: f64, f16: half::f16, bf16: half::bf16);
        }
    )+};
    (@ $check:ident, $($name:ident: $type:ty),+) => {$(
        #[test]
        fn $name() {
            super::$check::<$type>();
        }
    )+};
}

mod aligned;
mod backends;
mod csr;
mod environment;
mod examples;
#[cfg(unix)]
mod guard_pages;
mod misuse;
mod models;
mod moments;
mod overflow;
mod overlap;
mod packed;
mod pairwise;
mod product;
mod row_wise;
mod splitter;
mod stack;
mod table;
mod threads;

use std::env;
use std::sync::LazyLock;

use conformance::operations::{Case, Kind, Number, Operation, Run, Shape, Size};
use cpumath_simd::Backend;

/// The CPU's back ends, or only the one that an emulated run is there for.
fn backends() -> impl Iterator<Item = Backend> {
    static ONLY: LazyLock<Option<String>> =
        LazyLock::new(|| env::var("CPUMATH_EXPECT_BACKEND").ok());
    let is_wanted = |backend: &Backend| ONLY.as_ref().is_none_or(|only| only == backend.name());
    assert!(
        is_wanted(&Backend::best()),
        "the best back end is not {ONLY:?}"
    );
    Backend::available().filter(is_wanted)
}

/// Every way to call `op` that takes the same slices.
fn slice_forms<T: Number>(op: &Operation<T>) -> Vec<Run<T>> {
    [Some(op.run), Some(op.free), op.par, op.par_free]
        .into_iter()
        .flatten()
        .collect()
}

/// The forms of `op` that run on a given back end and on the calling thread.
fn serial_forms<T: Number>(op: &Operation<T>) -> Vec<Run<T>> {
    match op.kind {
        Kind::Function(forms) => [op.run, forms.in_place, forms.single]
            .into_iter()
            .chain(forms.broadcast)
            .collect(),
        _ => vec![op.run],
    }
}

fn kernels<T: Number>() -> impl Iterator<Item = Operation<T>> {
    T::operations().into_iter().filter(Operation::is_kernel)
}

/// A size at which each of `op`'s innermost sums or loops has `len` steps.
fn size_of_length<T: Number>(op: &Operation<T>, len: usize) -> Size {
    let rows = 1 + len % 6;
    match op.shape {
        Shape::Dense => Size::dense(len),
        Shape::Sparse => Size::sparse(len, len + 2),
        Shape::Rows | Shape::Columns | Shape::EachRow => Size::matrix(rows, len),
        Shape::CsrRows | Shape::CsrColumns => Size {
            len: rows * len,
            ..Size::matrix(rows, len + 2)
        },
        Shape::Product => {
            let [m, n] = if len > 140 {
                [rows, 3]
            } else {
                [1 + len % 19, 1 + len * 7 % 37]
            };
            Size::product(m, len, n, [len % 2 == 1, len % 4 > 1])
        }
        Shape::SparseRows | Shape::Cells => Size {
            len,
            ..Size::matrix(rows, len + 2)
        },
    }
}

/// The size for each of `lengths`, and the narrow matrices.
fn sizes<T: Number>(op: &Operation<T>, lengths: impl IntoIterator<Item = usize>) -> Vec<Size> {
    let sizes = lengths.into_iter().map(|len| size_of_length(op, len));
    sizes.chain(op.narrow_sizes()).collect()
}

/// Runs `case` on every back end and compares it with the model. `about` describes the inputs.
#[track_caller]
fn assert_promises<T: Number>(op: &Operation<T>, case: &Case<T>, about: impl std::fmt::Debug) {
    let expected = op.expected(case);
    for backend in backends() {
        if let Err(fault) = expected.check(&case.results(op.run, backend)) {
            panic!(
                "{} {} on {backend}, {:?}, {about:?}: {fault}",
                op.name,
                T::NAME,
                case.size
            );
        }
    }
}

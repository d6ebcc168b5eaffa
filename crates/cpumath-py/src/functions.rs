//! A ufunc for each row of rootmath's catalogue.

use std::array::from_fn;
use std::marker::PhantomData;
use std::sync::LazyLock;

use bindings_base::{Exceptions, Input, Rules};
use cpumath_simd::{Matrix, MatrixMut};
use pyo3::prelude::*;
use rootmath::catalogue::{self, Kind, Row};

use crate::call::{Body, Call, inner_loop};
use crate::element::{Element, loops};
use crate::elementwise::{self, Kernel};
use crate::rows::{self, MapsRows, ReducesRows};
use crate::ufunc::{Loops, Operand, Ufunc};

/// Rust's names for the types in a description, and NumPy's.
const TYPE_NAMES: [(&str, &str); 5] = [
    ("`f16`", "float16"),
    ("`bf16`", "bfloat16"),
    ("`f32`", "float32"),
    ("`f64`", "float64"),
    ("`T`", "a float"),
];

/// A row of the catalogue, with its ufunc.
#[pyclass(frozen, get_all, module = "cpumath._native")]
pub struct Function {
    name: &'static str,
    /// Its name in `numpy`.
    numpy: Option<&'static str>,
    /// Its name in `scipy.special`.
    scipy: Option<&'static str>,
    /// "elementwise", or "map" or "reduction" for a generalised ufunc on whole rows.
    kind: &'static str,
    ufunc: Py<PyAny>,
    description: String,
}

/// The inner loop of the function `F` in the type `T`.
struct Loop<F, T>(PhantomData<(F, T)>);

fn row_of(name: &str) -> Row {
    catalogue::find(name).expect("the name comes from a row")
}

/// The [`Loops`] of a row.
macro_rules! loops_of {
    (
        Elementwise $feature:tt $name:ident, $in_place:ident
        ($x:ident = $xs:tt $(, $arg:ident: $type:ident = $value:expr)*) -> ($($out:ident = $result:tt),+) $($other:tt)*
    ) => {{
        struct This;
        static RULES: LazyLock<[Rules; [$(stringify!($out)),+].len()]> =
            LazyLock::new(|| from_fn(|output| Rules::new(&row_of(stringify!($name)), output)));
        // Now, so that a process never forks while a thread is halfway through it.
        LazyLock::force(&RULES);

        impl<T: Element> Body for Loop<This, T> {
            unsafe fn run(call: Call) -> PyResult<Exceptions> {
                let kernel = Kernel {
                    takes_integers: [false $(, loops_of!(@is_integer $type))*],
                    rules: &RULES,
                    on_slices: |[$x $(, $arg)*], [$($out),+]| {
                        rootmath::slice::$name::<T>(floats($x), $(loops_of!(@slice $arg: $type),)* $($out),+)
                    },
                    on_repeats: |[$x $(, $arg)*], [$($out),+]| {
                        rootmath::slice::$name::<T>(floats($x), $(loops_of!(@slice $arg: $type)[0],)* $($out),+)
                    },
                    on_values: |[$x $(, $arg)*]| {
                        #[allow(unused_parens, reason = "one output is no tuple")]
                        let ($($out),+) = rootmath::$name(floats($x)[0] $(, loops_of!(@slice $arg: $type)[0])*);
                        [$($out),+]
                    },
                };
                // SAFETY: `describe` gives the ufunc the row's inputs and outputs.
                unsafe { elementwise::run(&kernel, call) }
            }
        }
        loops!(T => inner_loop::<Loop<This, T>>)
    }};
    (Reduction $feature:tt $name:ident $($other:tt)*) => {{
        struct This;
        impl<T: Element> ReducesRows<T> for This {
            fn reduce(x: &[T]) -> T {
                rootmath::$name(x)
            }
        }
        loops!(T => inner_loop::<rows::Reduce<This, T>>)
    }};
    (LogitsReduction $feature:tt $name:ident $($other:tt)*) => {{
        struct This;
        impl<T: Element + rootmath::Float> ReducesRows<T> for This {
            fn reduce(x: &[T]) -> T {
                rootmath::logits::$name(x)
            }
        }
        loops!(without half types, T => inner_loop::<rows::Reduce<This, T>>)
    }};
    (Logits $feature:tt $name:ident $($other:tt)*) => {{
        struct This;
        impl<T: Element + rootmath::Float> MapsRows<T> for This {
            fn map(x: Matrix<'_, T>, out: MatrixMut<'_, T>) {
                loops_of!(@over_rows $name)(x, out)
            }
        }
        loops!(without half types, T => inner_loop::<rows::Map<This, T>>)
    }};
    (@over_rows softmax) => { rootmath::logits::softmax_rows };
    (@over_rows log_softmax) => { rootmath::logits::log_softmax_rows };
    (@is_integer T) => { false };
    (@is_integer i32) => { true };
    (@slice $input:ident: T) => { floats($input) };
    (@slice $input:ident: i32) => { integers($input) };
}

#[inline]
fn floats<T>(input: Input<'_, T>) -> &[T] {
    let Input::Floats(x) = input else {
        unreachable!("the row says which inputs are integers")
    };
    x
}

#[inline]
fn integers<T>(input: Input<'_, T>) -> &[i32] {
    let Input::Integers(n) = input else {
        unreachable!("the row says which inputs are integers")
    };
    n
}

/// Makes every function. `bfloat16` is the number of that dtype, if it exists.
#[pyfunction]
pub fn functions(py: Python<'_>, bfloat16: Option<i32>) -> PyResult<Vec<Function>> {
    let mut all = Vec::new();
    macro_rules! push {
        ($kind:ident $feature:tt $name:ident $($other:tt)*) => {
            let loops = loops_of!($kind $feature $name $($other)*);
            all.push(describe(py, row_of(stringify!($name)), loops, bfloat16)?);
        };
    }
    rootmath::for_each_function!(push);
    Ok(all)
}

fn describe(py: Python<'_>, row: Row, loops: Loops, bfloat16: Option<i32>) -> PyResult<Function> {
    let description = bindings_base::description(row.name, &TYPE_NAMES);
    let (kind, signature) = match row.kind {
        Kind::Elementwise => ("elementwise", None),
        Kind::Logits => ("map", Some("(n)->(n)")),
        _ => ("reduction", Some("(n)->()")),
    };
    // So that `reduce` takes no elements and several axes wherever NumPy's does.
    let identity = match row.numpy {
        Some(name) => Some(py.import("numpy")?.getattr(name)?.getattr("identity")?),
        None => None,
    };
    let names: Vec<_> = row.inputs.iter().map(|input| input.name).collect();
    let operand = |input: &catalogue::Input| {
        if input.is_integer {
            Operand::Int64
        } else {
            Operand::Float
        }
    };
    let inputs: Vec<_> = row.inputs.iter().map(operand).collect();
    let ufunc = Ufunc {
        name: row.name,
        doc: &format!("{}({}): {description}", row.name, names.join(", ")),
        inputs: &inputs,
        outputs: &vec![Operand::Float; row.outputs.len()],
        signature,
        identity: identity.filter(|identity| !identity.is_none()),
        loops,
    };
    Ok(Function {
        name: row.name,
        numpy: row.numpy,
        scipy: row.scipy,
        kind,
        // SAFETY: the loops were made from the same row.
        ufunc: unsafe { ufunc.create(py, bfloat16) }?.unbind(),
        description,
    })
}

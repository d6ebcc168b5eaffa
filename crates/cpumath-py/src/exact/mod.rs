//! The generalised ufuncs behind `cpumath.exact`. They raise no flags.
//!
//! | Ufunc | Takes | Gives |
//! |---|---|---|
//! | whole | A row of each input; ddof | The result |
//! | start | A row of each input | An accumulator, as bytes |
//! | merge | A row of accumulators; a float | One accumulator |
//! | finish | An accumulator; a float; ddof | The result |
//!
//! The lone float's value is not used. NumPy chooses the loop by its type.

mod reductions;

use std::array::from_fn;
use std::collections::HashMap;
use std::marker::PhantomData;

use bindings_base::Exceptions;
use bytemuck::Pod;
use cpumath_simd::Matrix;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use self::reductions::{Dot, Mean, Reduction, State, StdDev, Sum, Variance};
use crate::call::{Body, Call, inner_loop, is_long_with_few_results};
use crate::element::{Element, loops};
use crate::grid::Grid;
use crate::rows::each_row;
use crate::ufunc::{Operand, Ufunc};

/// The four ufuncs of a reduction, and the bytes of its accumulator.
type Steps<'py> = (
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    usize,
);

/// Makes the ufuncs of each reduction. `bfloat16` is the number of that dtype, if it exists.
#[pyfunction]
pub fn exact_reductions(
    py: Python<'_>,
    bfloat16: Option<i32>,
) -> PyResult<HashMap<&'static str, Steps<'_>>> {
    Ok(HashMap::from([
        ("sum", steps::<Sum, 1>(py, bfloat16)?),
        ("dot", steps::<Dot, 2>(py, bfloat16)?),
        ("mean", steps::<Mean, 1>(py, bfloat16)?),
        ("var", steps::<Variance, 1>(py, bfloat16)?),
        ("std", steps::<StdDev, 1>(py, bfloat16)?),
    ]))
}

fn steps<R: Reduction<N>, const N: usize>(
    py: Python<'_>,
    bfloat16: Option<i32>,
) -> PyResult<Steps<'_>> {
    use Operand::{Byte, Float, Int64};

    let create = |inputs: &[Operand], output, signature: String, loops| {
        let ufunc = Ufunc {
            name: "exact",
            doc: "",
            inputs,
            outputs: &[output],
            signature: Some(&signature),
            identity: None,
            loops,
        };
        // SAFETY: each loop below reads the operands of the signature beside it.
        unsafe { ufunc.create(py, bfloat16) }
    };
    let (rows, bytes) = (["(n)"; N].join(","), R::State::BYTES);
    let rows_and_ddof = [&[Float; N][..], &[Int64]].concat();
    Ok((
        create(
            &rows_and_ddof,
            Float,
            format!("{rows},()->()"),
            loops!(T => inner_loop::<Whole<R, T, N>>),
        )?,
        create(
            &[Float; N],
            Byte,
            format!("{rows}->({bytes})"),
            loops!(T => inner_loop::<Start<R::State, T, N>>),
        )?,
        create(
            &[Byte, Float],
            Byte,
            format!("(n,{bytes}),()->({bytes})"),
            loops!(_T => inner_loop::<Merge<R::State, N>>),
        )?,
        create(
            &[Byte, Float, Int64],
            Float,
            format!("({bytes}),(),()->()"),
            loops!(T => inner_loop::<Finish<R, T, N>>),
        )?,
        bytes,
    ))
}

struct Whole<R, T, const N: usize>(PhantomData<(R, T)>);
struct Start<S, T, const N: usize>(PhantomData<(S, T)>);
struct Merge<S, const N: usize>(PhantomData<S>);
struct Finish<R, T, const N: usize>(PhantomData<(R, T)>);

impl<R: Reduction<N>, T: Element, const N: usize> Body for Whole<R, T, N> {
    unsafe fn run(call: Call) -> PyResult<Exceptions> {
        // SAFETY: the operands are N rows, ddof and the result.
        unsafe {
            let inputs = input_rows::<T, N>(call, N + 2);
            let ddof = read_ddof(call, N)?;
            let out = Grid::new(call.data(N + 1), [inputs[0].rows, 1], [call.step(N + 1), 0]);
            reduce(
                inputs,
                out,
                |row, out| out[0] = R::of_row(row, ddof).unwrap_or(T::NAN),
                |columns, out| {
                    out.fill(T::NAN);
                    R::of_columns(columns, ddof, out);
                },
            )
        }
    }

    unsafe fn should_release_gil(call: Call) -> bool {
        // SAFETY: as above.
        let [rows, cols] = unsafe { call.sizes() };
        is_long_with_few_results(rows, cols)
    }
}

impl<S: State<N>, T: Element, const N: usize> Body for Start<S, T, N> {
    unsafe fn run(call: Call) -> PyResult<Exceptions> {
        // SAFETY: the operands are N rows and the bytes.
        unsafe {
            let inputs = input_rows::<T, N>(call, N + 1);
            let steps = [call.step(N), call.step(2 * N + 1)];
            reduce(
                inputs,
                Grid::new(call.data(N), [inputs[0].rows, S::BYTES], steps),
                |row, bytes| {
                    let mut state = S::default();
                    state.add_row(row);
                    state.store(bytes);
                },
                |columns, bytes| {
                    let mut states = vec![S::default(); columns[0].cols()];
                    S::add_columns(&mut states, columns);
                    for (state, bytes) in states.iter().zip(bytes.chunks_mut(S::BYTES)) {
                        state.store(bytes);
                    }
                },
            )
        }
    }
}

impl<S: State<N>, const N: usize> Body for Merge<S, N> {
    unsafe fn run(call: Call) -> PyResult<Exceptions> {
        // SAFETY: the operands are rows of accumulators, a float and an accumulator.
        unsafe {
            let [rows, len] = call.sizes();
            let out = Grid::new(call.data(2), [rows, S::BYTES], [call.step(2), call.step(5)]);
            let (mut copy, mut bytes) = (Vec::new(), vec![0; S::BYTES]);
            for r in 0..rows {
                let start = call.data(0).wrapping_offset(r as isize * call.step(0));
                let parts = Grid::new(start, [len, S::BYTES], [call.step(3), call.step(4)])
                    .read(&mut copy)?;
                let mut total = S::default();
                for i in 0..len {
                    total.absorb(&load(parts.row(i))?);
                }
                total.store(&mut bytes);
                out.rows_from(r, 1).write(&bytes);
            }
        }
        Ok(Exceptions::NONE)
    }
}

impl<R: Reduction<N>, T: Element, const N: usize> Body for Finish<R, T, N> {
    unsafe fn run(call: Call) -> PyResult<Exceptions> {
        // SAFETY: the operands are an accumulator, a float, ddof and the result.
        unsafe {
            let [rows] = call.sizes();
            let states = Grid::new(
                call.data(0),
                [rows, R::State::BYTES],
                [call.step(0), call.step(4)],
            );
            let out = Grid::new(call.data(3), [rows, 1], [call.step(3), 0]);
            let (ddof, mut copy) = (read_ddof(call, 2)?, Vec::new());
            for r in 0..rows {
                let state = load(states.rows_from(r, 1).read(&mut copy)?.row(0))?;
                out.rows_from(r, 1)
                    .write(&[R::of_state(&state, ddof).unwrap_or(T::NAN)]);
            }
        }
        Ok(Exceptions::NONE)
    }
}

fn load<S: State<N>, const N: usize>(bytes: &[u8]) -> PyResult<S> {
    S::load(bytes).map_err(|error| PyValueError::new_err(error.to_string()))
}

/// The first `N` of this many operands, which have the signature `(n)`.
unsafe fn input_rows<T: Pod, const N: usize>(call: Call, operands: usize) -> [Grid<T>; N] {
    // SAFETY: the caller's promise.
    from_fn(|i| unsafe {
        Grid::new(
            call.data(i),
            call.sizes(),
            [call.step(i), call.step(operands + i)],
        )
    })
}

/// The value of an `int64` operand that is the same for all rows.
unsafe fn read_ddof(call: Call, operand: usize) -> PyResult<usize> {
    // SAFETY: the caller's promise. With a row there is a value.
    let ddof = unsafe {
        match call.sizes() {
            [0] => 0,
            _ => call.data(operand).cast::<i64>().read(),
        }
    };
    usize::try_from(ddof).map_err(|_| PyValueError::new_err("ddof must not be negative"))
}

/// Reduces each row of the inputs to that row of `out`, which must be writable. Rows that lie in memory
/// as the columns of a matrix go to `of_columns`, a strip at a time, and are not copied.
unsafe fn reduce<T: Pod, U: Pod, const N: usize>(
    inputs: [Grid<T>; N],
    out: Grid<U>,
    of_row: impl Fn([&[T]; N], &mut [U]),
    of_columns: impl Fn([Matrix<'_, T>; N], &mut [U]),
) -> PyResult<Exceptions> {
    /// Limits the memory for accumulators.
    const STRIP: usize = 1024;

    let are_columns =
        |x: &Grid<T>| x.rows > 1 && x.as_matrix().is_none() && x.t().as_matrix().is_some();
    if !inputs.iter().all(are_columns) {
        // SAFETY: the caller's promise.
        return unsafe { each_row(inputs, out, of_row) };
    }
    let mut results = vec![U::zeroed(); out.rows.min(STRIP) * out.cols];
    for first in (0..out.rows).step_by(STRIP) {
        let out = out.rows_from(first, STRIP);
        let strips = inputs.map(|x| {
            x.rows_from(first, STRIP)
                .t()
                .as_matrix()
                .expect("a strip of a matrix is one")
        });
        of_columns(strips, &mut results[..out.rows * out.cols]);
        // SAFETY: the caller's promise.
        unsafe { out.write(&results) };
    }
    Ok(Exceptions::NONE)
}

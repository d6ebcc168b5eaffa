//! The inner loops of functions of whole rows: `(n)->()` and `(n)->(n)`. They raise no flags.

use std::marker::PhantomData;

use bindings_base::Exceptions;
use bytemuck::Pod;
use cpumath_simd::{Matrix, MatrixMut};
use pyo3::prelude::*;

use crate::call::{Body, Call, is_long_with_few_results};
use crate::element::Element;
use crate::grid::{Grid, resize};

/// A function from a row to one value.
pub trait ReducesRows<T> {
    fn reduce(x: &[T]) -> T;
}

/// A function from each row of a matrix to a row of the same length.
pub trait MapsRows<T> {
    fn map(x: Matrix<'_, T>, out: MatrixMut<'_, T>);
}

/// The loop of a [`ReducesRows`].
pub struct Reduce<F, T>(PhantomData<(F, T)>);

/// The loop of a [`MapsRows`].
pub struct Map<F, T>(PhantomData<(F, T)>);

impl<F: ReducesRows<T>, T: Element> Body for Reduce<F, T> {
    unsafe fn run(call: Call) -> PyResult<Exceptions> {
        // SAFETY: the signature is `(n)->()`.
        unsafe {
            let [rows, cols] = call.sizes();
            let x = Grid::new(call.data(0), [rows, cols], [call.step(0), call.step(2)]);
            let out = Grid::new(call.data(1), [rows, 1], [call.step(1), 0]);
            each_row([x], out, |[x], out| out[0] = F::reduce(x))
        }
    }

    unsafe fn should_release_gil(call: Call) -> bool {
        // SAFETY: as above.
        let [rows, cols] = unsafe { call.sizes() };
        is_long_with_few_results(rows, cols)
    }
}

impl<F: MapsRows<T>, T: Element> Body for Map<F, T> {
    unsafe fn run(call: Call) -> PyResult<Exceptions> {
        // SAFETY: the signature is `(n)->(n)`.
        unsafe {
            let x = Grid::new(call.data(0), call.sizes(), [call.step(0), call.step(2)]);
            let out = Grid::new(call.data(1), call.sizes(), [call.step(1), call.step(3)]);
            each_batch([x], out, |[x], out| F::map(x, out))
        }
    }
}

/// Calls `function` on each row of the `inputs`, which have one shape, and on the same row of `out`.
///
/// # Safety
/// `out` must be writable.
pub unsafe fn each_row<T: Pod, U: Pod, const N: usize>(
    inputs: [Grid<T>; N],
    out: Grid<U>,
    function: impl Fn([&[T]; N], &mut [U]),
) -> PyResult<Exceptions> {
    let by_rows = |inputs: [Matrix<'_, T>; N], mut out: MatrixMut<'_, U>| {
        (0..out.rows()).for_each(|r| function(inputs.map(|x| x.row(r)), out.row_mut(r)));
    };
    // SAFETY: the caller promises the same.
    unsafe { each_batch(inputs, out, by_rows) }
}

/// [`each_row`] for a `function` that takes some rows at a time.
///
/// # Safety
/// `out` must be writable.
unsafe fn each_batch<T: Pod, U: Pod, const N: usize>(
    inputs: [Grid<T>; N],
    out: Grid<U>,
    function: impl Fn([Matrix<'_, T>; N], MatrixMut<'_, U>),
) -> PyResult<Exceptions> {
    let is_only_row_by_row =
        |x: &Grid<T>| x.as_matrix().is_none() && x.rows_from(0, 1).as_matrix().is_some();
    let batch = match inputs.iter().any(is_only_row_by_row) {
        true => 1,
        // Rows that must be copied may be neighbouring columns. Together they use whole cache lines.
        false => ((1 << 21) / inputs[0].cols.max(1)).clamp(1, 16),
    };
    let (mut copies, mut results) = ([const { Vec::new() }; N], Vec::new());
    for first in (0..out.rows).step_by(batch) {
        let (inputs, out) = (
            inputs.map(|x| x.rows_from(first, batch)),
            out.rows_from(first, batch),
        );
        let is_apart = !inputs.iter().any(|x| out.overlaps(x));
        let mut matrices = [Matrix::new(&[], 0, 0).expect("it is empty"); N];
        for ((matrix, x), copy) in matrices.iter_mut().zip(inputs).zip(&mut copies) {
            *matrix = x.read(copy)?;
        }
        // SAFETY: the caller promises that `out` is writable, and the inputs are elsewhere or no longer read.
        unsafe {
            if is_apart && let Some(out) = out.as_matrix_mut() {
                function(matrices, out);
            } else {
                let cells = out.rows * out.cols;
                resize(&mut results, cells)?;
                function(
                    matrices,
                    MatrixMut::new(&mut results[..cells], out.rows, out.cols)
                        .expect("it has that size"),
                );
                out.write(&results);
            }
        }
    }
    Ok(Exceptions::NONE)
}

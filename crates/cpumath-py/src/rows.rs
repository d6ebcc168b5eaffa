//! The inner loops of functions of whole rows: `(n)->()` and `(n)->(n)`. They raise no flags.

use std::marker::PhantomData;

use bindings_base::Exceptions;
use cpumath_simd::Matrix;
use pyo3::prelude::*;

use crate::call::{Body, Call, is_long_with_few_results};
use crate::element::Element;
use crate::grid::{Grid, resize};

/// A function from a row to one value.
pub trait ReducesRows<T> {
    fn reduce(x: &[T]) -> T;
}

/// A function from a row to a row of the same length.
pub trait MapsRows<T> {
    fn map(x: &[T], out: &mut [T]);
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
            each_row(x, out, |x, out| out[0] = F::reduce(x))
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
            each_row(x, out, F::map)
        }
    }
}

/// Calls `function` on each row of `x` and the same row of `out`, which must be writable.
unsafe fn each_row<T: Element>(
    x: Grid<T>,
    out: Grid<T>,
    function: fn(&[T], &mut [T]),
) -> PyResult<Exceptions> {
    // Rows that must be copied may be neighbouring columns. Together they use whole cache lines.
    let batch = ((1 << 21) / x.cols.max(1)).clamp(1, 16);
    let (mut copy, mut results) = (Vec::new(), Vec::new());
    for first in (0..x.rows).step_by(batch) {
        let (x, out) = (x.rows_from(first, batch), out.rows_from(first, batch));
        let is_apart = !out.overlaps(&x);
        let x: Matrix<'_, T> = x.read(&mut copy)?;
        // SAFETY: the caller promises that `out` is writable, and `x` is elsewhere or no longer read.
        unsafe {
            if is_apart && let Some(mut out) = out.as_matrix_mut() {
                (0..x.rows()).for_each(|r| function(x.row(r), out.row_mut(r)));
            } else {
                resize(&mut results, out.rows * out.cols)?;
                (0..x.rows())
                    .for_each(|r| function(x.row(r), &mut results[r * out.cols..][..out.cols]));
                out.write(&results);
            }
        }
    }
    Ok(Exceptions::NONE)
}

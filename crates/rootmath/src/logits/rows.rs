//! The [passes](super::passes) over each row of a matrix. Short rows take the same steps with one row to a lane.

use cpumath_core::kernels::narrow::{self, Column, HEIGHT, get, registers, set};
use cpumath_core::shape::check_lengths;
use cpumath_simd::vector::{Isa, Simd, Vector};
use cpumath_simd::{Backend, Matrix, MatrixMut};

use super::exponential::{HEADROOM, scaled_exp};
use super::passes::{self, LARGE_SUM, logits};
use crate::forms::{Float, slice};
use crate::width::{Job, Width};

/// A function over rows, compiled for `f32` and for `f64`. Without x, it works in place.
pub struct Rows(RowsIn<f32>, RowsIn<f64>);
type RowsIn<T> = fn(Backend, Option<Matrix<'_, T>>, MatrixMut<'_, T>);

pub static SOFTMAX: Rows = Rows(each_row::<_, false>, each_row::<_, false>);
pub static LOG_SOFTMAX: Rows = Rows(each_row::<_, true>, each_row::<_, true>);

impl Rows {
    #[inline]
    pub fn run<T: Float>(&self, backend: Backend, x: Option<Matrix<'_, T>>, out: MatrixMut<'_, T>) {
        if T::BITS == 32 {
            self.0(backend, x.map(Matrix::cast), out.cast());
        } else {
            self.1(backend, x.map(Matrix::cast), out.cast());
        }
    }
}

#[inline]
#[track_caller]
pub fn check_shapes<T>(x: &Matrix<'_, T>, out: &MatrixMut<'_, T>) {
    check_lengths(("a column of x", x.rows()), ("a column of out", out.rows()));
    check_lengths(("a row of x", x.cols()), ("a row of out", out.cols()));
}

/// `softmax`, or with `LOG` its logarithm.
fn each_row<T: Float + Width, const LOG: bool>(
    backend: Backend,
    x: Option<Matrix<'_, T>>,
    mut out: MatrixMut<'_, T>,
) {
    if narrow::suits(&out) {
        narrow::with_columns(out.cols(), |columns, partial_sums| {
            let strips = Strips::<T, LOG> {
                backend,
                x,
                out: out.reborrow(),
                columns,
                partial_sums,
            };
            T::with_vectors(backend, strips);
        });
    } else if out.cols() > 0 {
        let one_row = if LOG {
            passes::log_softmax
        } else {
            passes::softmax
        };
        for r in 0..out.rows() {
            one_row(backend, x.map(|x| x.row(r)), out.row_mut(r));
        }
    }
}

struct Strips<'a, T, const LOG: bool> {
    backend: Backend,
    x: Option<Matrix<'a, T>>,
    out: MatrixMut<'a, T>,
    columns: &'a mut [Column<T>],
    partial_sums: &'a mut [Column<T>],
}

impl<T: Float + Width, const LOG: bool> Job<T> for Strips<'_, T, LOG> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) {
        let Self {
            backend,
            mut x,
            out: mut rest,
            columns,
            partial_sums,
        } = self;
        logits(
            s,
            #[inline(always)]
            move || {
                while rest.rows() > 0 {
                    let mut out;
                    (out, rest) = narrow::split(rest);
                    let strip;
                    (strip, x) = x.map(|x| x.split_rows(out.rows())).unzip();
                    let input = strip.unwrap_or(out.as_matrix());
                    narrow::load(s, &input, columns);
                    let max = maxima(s, columns);
                    exponentials(s, &max, columns);
                    let sums = narrow::sum(s, columns, partial_sums);
                    if LOG {
                        let mut excess = others(s, &sums, columns, partial_sums);
                        slice::On(backend).log1p_in_place(&mut excess[..]);
                        narrow::load(s, &input, columns);
                        differences(s, &max, &excess, columns);
                    } else {
                        quotients(s, &max, &sums, columns);
                    }
                    narrow::store(s, columns, &mut out);
                }
            },
        );
    }
}

/// Each row's largest element, or a NaN if that is not finite or any element is a NaN.
#[cfg_attr(not(unoptimized), inline(always))]
fn maxima<S: Isa + Simd<T>, T: Width>(s: S, columns: &[Column<T>]) -> Column<T> {
    let mut maxima = [T::ZERO; HEIGHT];
    for i in 0..registers::<S, T>() {
        let mut max = get(s, &columns[0], i);
        let mut has_nan = max.is_nan();
        for column in &columns[1..] {
            let x = get(s, column, i);
            (max, has_nan) = (max.max(x), has_nan | x.is_nan());
        }
        let is_number = max.abs().lt(max.constant(T::INFINITY)) & !has_nan;
        set(&mut maxima, i, is_number.select(max, max.constant(T::NAN)));
    }
    maxima
}

/// Replaces each element by its term. Where the maximum is a NaN, that is some number.
#[cfg_attr(not(unoptimized), inline(always))]
fn exponentials<S: Isa + Simd<T>, T: Width>(s: S, max: &Column<T>, columns: &mut [Column<T>]) {
    // One loop over all the registers, so that the exponential is compiled once.
    let width = Vector::<S, T>::LANES;
    let cells = columns.as_flattened_mut();
    for i in 0..cells.len() / width {
        let cells = &mut cells[i * width..];
        scaled_exp(Vector::load(s, cells) - get(s, max, i % registers::<S, T>())).store(cells);
    }
}

/// Divides the terms by their sums.
#[cfg_attr(not(unoptimized), inline(always))]
fn quotients<S: Isa + Simd<T>, T: Width>(
    s: S,
    max: &Column<T>,
    sums: &Column<T>,
    terms: &mut [Column<T>],
) {
    for i in 0..registers::<S, T>() {
        let max = get(s, max, i);
        let factor = max
            .is_nan()
            .select(max, max.constant(T::ONE) / get(s, sums, i));
        for column in &mut *terms {
            let probability = get(s, column, i) * factor;
            set(column, i, probability);
        }
    }
}

/// Each row's unscaled sum without its first term that is exactly 1.
#[cfg_attr(not(unoptimized), inline(always))]
fn others<S: Isa + Simd<T>, T: Width>(
    s: S,
    sums: &Column<T>,
    terms: &mut [Column<T>],
    partial_sums: &mut [Column<T>],
) -> Column<T> {
    let (zero, one) = (
        Vector::splat(s, T::ZERO),
        Vector::splat(s, T::power_of_two(HEADROOM)),
    );
    for i in 0..registers::<S, T>() {
        let mut is_left_out = one.eq(zero);
        for column in &mut *terms {
            let term = get(s, column, i);
            let is_one = term.eq(one);
            set(column, i, (is_one & !is_left_out).select(zero, term));
            is_left_out = is_left_out | is_one;
        }
    }
    let mut others = narrow::sum(s, terms, partial_sums);
    for i in 0..registers::<S, T>() {
        let sum = get(s, sums, i);
        let is_large = sum.gt(one * T::from_f64(LARGE_SUM));
        let scaled = is_large.select(sum - one, get(s, &others, i));
        set(&mut others, i, scaled * T::power_of_two(-HEADROOM));
    }
    others
}

/// Subtracts from each element its row's maximum, and then the `excess`.
#[cfg_attr(not(unoptimized), inline(always))]
fn differences<S: Isa + Simd<T>, T: Width>(
    s: S,
    max: &Column<T>,
    excess: &Column<T>,
    columns: &mut [Column<T>],
) {
    for column in columns {
        for i in 0..registers::<S, T>() {
            let difference = get(s, column, i) - get(s, max, i) - get(s, excess, i);
            set(column, i, difference);
        }
    }
}

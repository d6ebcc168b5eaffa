//! Narrow matrices with one row to a lane. Not part of the API.
//!
//! A short row leaves most of a register idle, and its sum or quotient has nothing to overlap with.
//! So a strip of [`HEIGHT`] rows is transposed into [`Column`]s, on which every step is element-wise.

use super::enter::outline;
use super::label;
use super::operands::MAX_LANES;
use super::product::transpose::{load_transposed, transpose};
use super::rows::column;
use super::scratch::with_scratch;
use crate::vector::{Lanes, Vector};
use crate::{Float, Matrix, MatrixMut};

/// The rows in a strip.
pub const HEIGHT: usize = MAX_LANES;

/// The most columns. In the [order of summation](super::order) at most two then share a virtual lane.
const MOST_COLUMNS: usize = 64;

/// With fewer rows, most of a strip would be padding.
const LEAST_ROWS: usize = 4;

/// One value for each row of a strip.
pub type Column<T> = [T; HEIGHT];

/// Whether strips are the faster way through `m`.
#[inline(always)]
pub fn suits<T>(m: &MatrixMut<'_, T>) -> bool {
    (1..=MOST_COLUMNS).contains(&m.cols()) && m.rows() >= LEAST_ROWS
}

/// The first strip of `m`, and the rest.
#[inline(always)]
pub fn split<T>(m: MatrixMut<'_, T>) -> (MatrixMut<'_, T>, MatrixMut<'_, T>) {
    let height = m.rows().min(HEIGHT);
    m.split_rows(height)
}

/// Runs `job` with room for `cols` columns, and for the partial sums of [`sum`].
#[inline(always)]
pub fn with_columns<T: Float>(
    cols: usize,
    mut job: impl FnMut(&mut [Column<T>], &mut [Column<T>]),
) {
    let partial_sums = cols.next_power_of_two().div_ceil(2);
    with_scratch((cols + partial_sums) * HEIGHT, &mut |room| {
        let (columns, partial_sums) = room.as_chunks_mut().0.split_at_mut(cols);
        job(columns, partial_sums);
    });
}

/// The registers of a column.
#[inline(always)]
pub const fn registers<S: Lanes<T>, T: Float>() -> usize {
    HEIGHT / Vector::<S, T>::LANES
}

/// Register `i` of a column.
#[inline(always)]
pub fn get<S: Lanes<T>, T: Float>(s: S, column: &Column<T>, i: usize) -> Vector<S, T> {
    Vector::load(s, &column[i * Vector::<S, T>::LANES..])
}

/// Sets register `i` of a column.
#[inline(always)]
pub fn set<S: Lanes<T>, T: Float>(column: &mut Column<T>, i: usize, x: Vector<S, T>) {
    x.store(&mut column[i * Vector::<S, T>::LANES..]);
}

/// Each row's sum, in the order of summation. Only a row of −0 differs: it gives −0.
#[inline(always)]
pub fn sum<S: Lanes<T>, T: Float>(
    s: S,
    columns: &[Column<T>],
    partial_sums: &mut [Column<T>],
) -> Column<T> {
    let mut half = partial_sums.len();
    for c in 0..half {
        for i in 0..registers::<S, T>() {
            let mut sum = get(s, &columns[c], i);
            if c + half < columns.len() {
                sum = sum + get(s, &columns[c + half], i);
            }
            set(&mut partial_sums[c], i, sum);
        }
    }
    while half > 1 {
        half /= 2;
        for c in 0..half {
            for i in 0..registers::<S, T>() {
                let sum = get(s, &partial_sums[c], i) + get(s, &partial_sums[c + half], i);
                set(&mut partial_sums[c], i, sum);
            }
        }
    }
    partial_sums[0]
}

/// Transposes a strip into `columns`. Rows past its end are zeros.
#[inline(never)]
pub fn load<S: Lanes<T>, T: Float>(s: S, strip: &Matrix<'_, T>, columns: &mut [Column<T>]) {
    outline!(s, label::transpose_rows, {
        match (strip.rows(), strip.cols(), strip.stride()) {
            (HEIGHT, 2, 2) => return load_packed::<S, T, 2>(s, strip.data(), columns),
            (HEIGHT, 3, 3) => return load_packed::<S, T, 3>(s, strip.data(), columns),
            (HEIGHT, 4, 4) => return load_packed::<S, T, 4>(s, strip.data(), columns),
            (HEIGHT, ..) => {}
            _ => columns.fill([T::ZERO; HEIGHT]),
        }
        let width = Vector::<S, T>::LANES;
        for i in 0..strip.rows().div_ceil(width) {
            for group in 0..columns.len().div_ceil(width) {
                let square = load_transposed(s, strip, i * width, group * width);
                for c in 0..width {
                    if let Some(column) = columns.get_mut(group * width + c) {
                        set(column, i, square[c]);
                    }
                }
            }
        }
    })
}

/// Transposes `columns` into a strip.
#[inline(never)]
pub fn store<S: Lanes<T>, T: Float>(s: S, columns: &[Column<T>], strip: &mut MatrixMut<'_, T>) {
    outline!(s, label::transpose_rows, {
        match (strip.rows(), strip.cols(), strip.stride()) {
            (HEIGHT, 2, 2) => return store_packed::<S, T, 2>(s, columns, strip.data),
            (HEIGHT, 3, 3) => return store_packed::<S, T, 3>(s, columns, strip.data),
            (HEIGHT, 4, 4) => return store_packed::<S, T, 4>(s, columns, strip.data),
            _ => {}
        }
        let (width, rows, stride) = (Vector::<S, T>::LANES, strip.rows(), strip.stride());
        let data = &mut *strip.data;
        for i in 0..rows.div_ceil(width) {
            for group in 0..columns.len().div_ceil(width) {
                let columns = &columns[group * width..];
                let count = columns.len().min(width);
                let mut square = [Vector::splat(s, T::ZERO); MAX_LANES];
                for c in 0..width {
                    square[c] = get(s, &columns[c.min(count - 1)], i);
                }
                transpose(&mut square);
                for r in 0..width {
                    if i * width + r < rows {
                        let cells = &mut data[(i * width + r) * stride + group * width..][..count];
                        if count == width {
                            square[r].store(cells);
                        } else {
                            square[r].store_partial(cells);
                        }
                    }
                }
            }
        }
    })
}

/// [`load`] for a whole strip of `C` columns with no gap between its rows.
#[inline(always)]
fn load_packed<S: Lanes<T>, T: Float, const C: usize>(s: S, data: &[T], columns: &mut [Column<T>]) {
    let (width, data, columns) = (
        Vector::<S, T>::LANES,
        &data[..C * HEIGHT],
        &mut columns[..C],
    );
    for i in 0..registers::<S, T>() {
        let mut packed = [Vector::splat(s, T::ZERO); C];
        for c in 0..C {
            packed[c] = Vector::load(s, &data[(i * C + c) * width..]);
        }
        for c in 0..C {
            set(&mut columns[c], i, column(&packed, c));
        }
    }
}

/// [`store`] for such a strip.
#[inline(always)]
fn store_packed<S: Lanes<T>, T: Float, const C: usize>(
    s: S,
    columns: &[Column<T>],
    data: &mut [T],
) {
    let (width, data, columns) = (
        Vector::<S, T>::LANES,
        &mut data[..C * HEIGHT],
        &columns[..C],
    );
    for i in 0..registers::<S, T>() {
        let mut by_column = [Vector::splat(s, T::ZERO); C];
        for c in 0..C {
            by_column[c] = get(s, &columns[c], i);
        }
        let packed = [
            interleaved::<S, T, C, 0>(&by_column),
            interleaved::<S, T, C, 1>(&by_column),
            interleaved::<S, T, C, 2>(&by_column),
            interleaved::<S, T, C, 3>(&by_column),
        ];
        for c in 0..C {
            packed[c].store(&mut data[(i * C + c) * width..]);
        }
    }
}

/// Register `K` mod `C` of the cells of these columns, row after row.
#[inline(always)]
fn interleaved<S: Lanes<T>, T: Float, const C: usize, const K: usize>(
    columns: &[Vector<S, T>; C],
) -> Vector<S, T> {
    let (s, start) = (columns[0].token(), K % C * Vector::<S, T>::LANES);
    if C == 2 {
        let (low, high) = columns[0].zip(columns[1]);
        return if start == 0 { low } else { high };
    }
    // Each column is shuffled alone. From several registers at once, LLVM would move each lane on its own.
    let spread =
        inlined!(|x: Vector<S, T>| Vector::from_fn(s, inlined!(|lane| x.lane((start + lane) / C))));
    let source = Vector::from_fn(s, inlined!(|lane| T::from_f64(((start + lane) % C) as f64)));
    let mut cells = spread(columns[0]);
    for c in 1..C {
        let is_from_c = source.ge(source.constant(T::from_f64(c as f64)));
        cells = is_from_c.select(spread(columns[c]), cells);
    }
    cells
}

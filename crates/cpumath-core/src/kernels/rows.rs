//! Kernels that give one sum for each row of a matrix.

use super::enter;
use super::operands::{Gathered, MAX_LANES};
use super::stream::is_stream;
use super::sums::{product, squared_difference};
use super::{dist_sq, dot, dot_sparse, order};
use crate::vector::{Lanes, Vector};
use crate::{Element, Float, Matrix, Sparse, same_length};

/// y = M·x.
///
/// ```
/// # use cpumath_core::{Matrix, kernels, vector::Scalar};
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let mut y = [0.0; 2];
/// kernels::matvec(Scalar, m, &[1.0, 10.0], &mut y);
/// assert_eq!(y, [21.0, 43.0]);
/// ```
#[inline(always)]
pub fn matvec<S: Lanes<T::Wide>, T: Element>(s: S, m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
    each_row(
        s,
        m,
        x,
        y,
        #[inline(always)]
        |loaded| product(loaded),
        dot,
    );
}

/// The squared distance from x to each row of M.
///
/// ```
/// # use cpumath_core::{Matrix, kernels, vector::Scalar};
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let mut y = [0.0; 2];
/// kernels::dist_sq_rows(Scalar, m, &[1.0, 1.0], &mut y);
/// assert_eq!(y, [1.0, 13.0]);
/// ```
#[inline(always)]
pub fn dist_sq_rows<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) {
    each_row(
        s,
        m,
        x,
        y,
        #[inline(always)]
        |loaded| squared_difference(loaded),
        dist_sq,
    );
}

/// y = M·s.
///
/// ```
/// # use cpumath_core::{Matrix, Sparse, kernels, vector::Scalar};
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// let mut y = [0.0; 2];
/// kernels::matvec_sparse(Scalar, m, s, &mut y);
/// assert_eq!(y, [6.0, 12.0]);
/// ```
#[inline(always)]
pub fn matvec_sparse<S: Lanes<T>, T: Float>(
    s: S,
    m: Matrix<'_, T>,
    sparse: Sparse<'_, T>,
    y: &mut [T],
) {
    same_length("m's rows and s", m.cols(), sparse.dim());
    same_length("m's columns and y", m.rows(), y.len());
    let entries = sparse.values().len();
    if entries > order::block_len::<T>() {
        for (r, y) in y.iter_mut().enumerate() {
            *y = dot_sparse(s, sparse, m.row(r));
        }
        return;
    }
    enter(
        s,
        #[inline(always)]
        move || {
            for r in 0..y.len() {
                let terms = order::one_block(
                    s,
                    Gathered(sparse.rebuilt(), m.row(r)),
                    false,
                    #[inline(always)]
                    |loaded| product(loaded),
                );
                y[r] = order::fold(terms);
            }
        },
    )
}

type Wide<S, T> = Vector<S, <T as Element>::Wide>;

/// Sums `term` over each row and `x`. `one_row` is the kernel that does so for a single row.
#[inline(never)]
fn each_row<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    term: impl Fn((Wide<S, T>, Wide<S, T>)) -> Wide<S, T> + Copy,
    one_row: impl Fn(S, &[T], &[T]) -> T::Wide + Copy,
) {
    same_length("m's rows and x", m.cols(), x.len());
    same_length("m's columns and y", m.rows(), y.len());
    if let Some(mid) = order::split_point(x.len(), order::block_len::<T::Wide>()) {
        // Several rows share each block of `x` while it is in the first-level cache.
        let mut rest = m;
        for y in y.chunks_mut(MAX_LANES) {
            let rows;
            (rows, rest) = rest.split_rows(y.len());
            let (left, right) = rows.split_cols(mid);
            let later = &mut [Float::ZERO; MAX_LANES][..y.len()];
            each_row(s, left, &x[..mid], y, term, one_row);
            each_row(s, right, &x[mid..], later, term, one_row);
            super::add(s, later, y);
        }
        return;
    }

    let (batches, rest) = y.split_at_mut(y.len() - y.len() % Wide::<S, T>::LANES);
    match (m.cols(), m.stride()) {
        _ if batches.is_empty() => {}
        (2, 2) => points::<S, T, 2>(s, m, x, batches, term),
        (3, 3) => points::<S, T, 3>(s, m, x, batches, term),
        (4, 4) => points::<S, T, 4>(s, m, x, batches, term),
        _ => batch(s, m, x, batches, term),
    }
    for (r, y) in rest.iter_mut().enumerate() {
        *y = one_row(s, m.row(batches.len() + r), x);
    }
}

/// Rows of at most one block, as many at a time as a register has lanes.
#[inline(always)]
fn batch<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    term: impl Fn((Wide<S, T>, Wide<S, T>)) -> Wide<S, T> + Copy,
) {
    enter(
        s,
        #[inline(always)]
        move || {
            let width = Wide::<S, T>::LANES;
            let zero = Vector::splat(s, Float::ZERO);
            let mut start = 0usize;
            let mut next_row = || {
                let row = &m.data()[start..start + x.len()];
                start = start.wrapping_add(m.stride());
                row
            };
            if x.len() <= width {
                let x = T::load_partial(s, x);
                for y in y.chunks_exact_mut(width) {
                    let mut rows = [zero; MAX_LANES];
                    for r in 0..width {
                        rows[r] = term((T::load_partial(s, next_row()), x));
                    }
                    // Starting the lanes at +0 matters only to a sum of −0, so it can wait until here.
                    (fold_each(rows) + zero).store(y);
                }
            } else {
                let streams = is_stream(m.rows() * size_of_val(x));
                let mut rows = [zero; MAX_LANES];
                for y in y.chunks_exact_mut(width) {
                    for r in 0..width {
                        rows[r] = order::one_block(s, (next_row(), x), streams, term);
                    }
                    fold_each(rows).store(y);
                }
            }
        },
    )
}

/// Packed rows of `C` ≤ 4 columns, with one row in each lane.
#[inline(always)]
fn points<S: Lanes<T::Wide>, T: Element, const C: usize>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    term: impl Fn((Wide<S, T>, Wide<S, T>)) -> Wide<S, T> + Copy,
) {
    enter(
        s,
        #[inline(always)]
        move || {
            let width = Wide::<S, T>::LANES;
            let zero = Vector::splat(s, Float::ZERO);
            let mut coordinates = [zero; C];
            for c in 0..C {
                coordinates[c] = Vector::splat(s, x[c].widen());
            }
            let mut rest = m.data();
            for y in y.chunks_exact_mut(width) {
                let cells;
                (cells, rest) = rest.split_at(C * width);
                let mut packed = [zero; C];
                for c in 0..C {
                    packed[c] = T::load(s, &cells[c * width..]);
                }
                let mut lanes = [zero; 4];
                for c in 0..C {
                    let column = Vector::from_fn(
                        s,
                        #[inline(always)]
                        |r| packed[(r * C + c) / width].lane((r * C + c) % width),
                    );
                    lanes[c] = term((column, coordinates[c]));
                }
                // The fold by halves. Lanes start at +0, which the last addition stands for.
                ((lanes[0] + lanes[2]) + (lanes[1] + lanes[3]) + zero).store(y);
            }
        },
    )
}

/// [`order::fold`] of register r in lane r. Interleaving two registers and adding the results takes
/// one step of the fold in both.
#[inline(always)]
fn fold_each<S: Lanes<T>, T: Float>(mut rows: [Vector<S, T>; MAX_LANES]) -> Vector<S, T> {
    for level in (0..Vector::<S, T>::LANES.ilog2()).rev() {
        for r in 0..1 << level {
            let (low, high) = rows[r].zip(rows[r + (1 << level)]);
            rows[r] = low + high;
        }
    }
    rows[0]
}

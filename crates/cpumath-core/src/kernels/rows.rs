//! Kernels that give one sum for each row of a matrix.

use super::block::{fold, one_block};
use super::enter::{enter, outline};
use super::gather::Gathered;
use super::label;
use super::operands::MAX_LANES;
use super::order;
use super::overflow::{self, Probe, is_finite};
use super::pairwise::{blocks, ranges, slots};
use super::scratch::with_scratch;
use super::sums::{long_signed_sum, signed, squared_difference};
use crate::shape::check_lengths;
use crate::vector::{Label, Lanes, Vector};
use crate::{Element, Float, Matrix, Sparse};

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
    if !each_row::<S, T, true>(s, label::matvec, &m, x, y, signed::<S, _, (&[T], &[T])>()) {
        overflow::recover_product(s, m, false, x, y, None);
    }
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
    each_row::<S, T, false>(s, label::dist_sq_rows, &m, x, y, squared_difference());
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
    check_lengths(("s", sparse.dim()), ("a row of m", m.cols()));
    check_lengths(("y", y.len()), ("a column of m", m.rows()));
    if sparse.values().len() > order::block_len::<T>() {
        for (r, y) in y.iter_mut().enumerate() {
            *y = long_signed_sum(s, Gathered::new(sparse, m.row(r)), None);
        }
        return;
    }
    let term = signed::<S, T, Gathered<'_, T>>();
    let sums = &mut *y;
    let all_finite = enter!(s, {
        let mut probe = T::ZERO;
        for r in 0..sums.len() {
            let row = Gathered::new(sparse, m.row(r));
            sums[r] = fold(one_block(s, row, term));
            probe += sums[r];
        }
        is_finite(probe)
    });
    if !all_finite {
        for (r, y) in y.iter_mut().enumerate() {
            *y = overflow::checked(s, *y, Gathered::new(sparse, m.row(r)), None);
        }
    }
}

type Register<S, T> = Vector<S, <T as Element>::Wide>;

/// Sums `term` over each row and `x`. With `PROBE`, returns whether all the sums are finite.
#[inline(always)]
fn each_row<S: Lanes<T::Wide>, T: Element, const PROBE: bool>(
    s: S,
    label: impl Label,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    term: impl Fn((Register<S, T>, Register<S, T>)) -> Register<S, T> + Copy,
) -> bool {
    check_lengths(("x", x.len()), ("a row of m", m.cols()));
    check_lengths(("y", y.len()), ("a column of m", m.rows()));
    if x.len() > order::block_len::<T::Wide>() {
        return long_rows::<S, T, PROBE>(s, label, m, x, y, term);
    }
    short_rows::<S, T, PROBE>(s, label, m, x, y, term)
}

/// Rows of several blocks. Sixteen at a time share each block of `x` while it is in the first-level cache.
#[inline(never)]
fn long_rows<S: Lanes<T::Wide>, T: Element, const PROBE: bool>(
    s: S,
    label: impl Label,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    term: impl Fn((Register<S, T>, Register<S, T>)) -> Register<S, T> + Copy,
) -> bool {
    let block_len = order::block_len::<T::Wide>();
    with_scratch(slots(x.len(), block_len) * MAX_LANES, &mut |sums| {
        let (sums, _) = sums.as_chunks_mut::<MAX_LANES>();
        for rows in ranges(y.len(), MAX_LANES) {
            for block in blocks(x.len(), block_len) {
                let (m, x) = (m.block(rows.clone(), block.terms.clone()), &x[block.terms]);
                let slot = &mut sums[block.slot][..rows.len()];
                short_rows::<S, T, PROBE>(s, label, &m, x, slot, term);
                for left in block.joins {
                    for r in 0..rows.len() {
                        sums[left][r] += sums[left + 1][r];
                    }
                }
            }
            y[rows.clone()].copy_from_slice(&sums[0][..rows.len()]);
        }
    });
    !PROBE || y.iter().all(|&sum| is_finite(sum))
}

/// Rows of at most one block.
#[inline(always)]
fn short_rows<S: Lanes<T::Wide>, T: Element, const PROBE: bool>(
    s: S,
    label: impl Label,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    term: impl Fn((Register<S, T>, Register<S, T>)) -> Register<S, T> + Copy,
) -> bool {
    let (batches, rest) = y.split_at_mut(y.len() - y.len() % Register::<S, T>::LANES);
    let all_finite = match (m.cols(), m.stride()) {
        _ if batches.is_empty() => true,
        (2, 2) => points::<S, T, 2, PROBE>(s, label, m.data(), x, batches, term),
        (3, 3) => points::<S, T, 3, PROBE>(s, label, m.data(), x, batches, term),
        (4, 4) => points::<S, T, 4, PROBE>(s, label, m.data(), x, batches, term),
        _ => batch::<S, T, PROBE>(s, label, m, x, batches, term),
    };
    if const { Register::<S, T>::LANES > 1 } && !rest.is_empty() {
        return all_finite & last_rows(s, label, m, x, rest, term);
    }
    all_finite
}

/// The rows that do not fill a batch, one at a time.
#[inline(always)]
fn last_rows<S: Lanes<T::Wide>, T: Element>(
    s: S,
    label: impl Label,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    term: impl Fn((Register<S, T>, Register<S, T>)) -> Register<S, T> + Copy,
) -> bool {
    outline!(s, label, {
        let (first, mut all_finite) = (m.rows() - y.len(), true);
        for r in 0..y.len() {
            let row = &m.row(first + r)[..x.len()];
            y[r] = fold(one_block(s, (row, x), term));
            all_finite &= is_finite(y[r]);
        }
        all_finite
    })
}

/// As many rows at a time as a register has lanes.
#[inline(always)]
fn batch<S: Lanes<T::Wide>, T: Element, const PROBE: bool>(
    s: S,
    label: impl Label,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    term: impl Fn((Register<S, T>, Register<S, T>)) -> Register<S, T> + Copy,
) -> bool {
    outline!(s, label, {
        let (width, data, stride) = (Register::<S, T>::LANES, m.data(), m.stride());
        let zero = Vector::splat(s, Float::ZERO);
        let (mut probe, mut start) = (Probe::new(s), 0usize);
        let mut next_row = || {
            let row = &data[start..start + x.len()];
            start = start.wrapping_add(stride);
            row
        };
        if x.len() <= width {
            let x = T::load_partial(s, x);
            for y in y.chunks_exact_mut(width) {
                let mut rows = [zero; MAX_LANES];
                for r in 0..width {
                    rows[r] = term((T::load_partial(s, next_row()), x));
                }
                // Adding +0 last gives the same bits as lanes that start at +0: it turns a sum of −0 into +0.
                probe.see(fold_each(rows) + zero).store(y);
            }
        } else {
            let mut rows = [zero; MAX_LANES];
            for y in y.chunks_exact_mut(width) {
                for r in 0..width {
                    rows[r] = one_block(s, (next_row(), x), term);
                }
                probe.see(fold_each(rows)).store(y);
            }
        }
        !PROBE || probe.all_finite()
    })
}

/// Rows of `C` ≤ 4 columns with no gap between them, one row to a lane.
#[inline(never)]
fn points<S: Lanes<T::Wide>, T: Element, const C: usize, const PROBE: bool>(
    s: S,
    label: impl Label,
    data: &[T],
    x: &[T],
    y: &mut [T::Wide],
    term: impl Fn((Register<S, T>, Register<S, T>)) -> Register<S, T> + Copy,
) -> bool {
    outline!(s, label, {
        let mut probe = Probe::new(s);
        let width = Register::<S, T>::LANES;
        let zero = Vector::splat(s, Float::ZERO);
        let mut coordinates = [zero; C];
        for c in 0..C {
            coordinates[c] = Vector::splat(s, x[c].widen());
        }
        let mut rest = data;
        for y in y.chunks_exact_mut(width) {
            let cells;
            (cells, rest) = rest.split_at(C * width);
            let mut packed = [zero; C];
            for c in 0..C {
                packed[c] = T::load(s, &cells[c * width..]);
            }
            // The compiler removes additions of −0.
            let mut lanes = [Vector::splat(s, -T::Wide::ZERO); 4];
            for c in 0..C {
                lanes[c] = term((column(&packed, c), coordinates[c]));
            }
            // The fold by halves. Lanes start at +0, which the last addition stands for.
            let sums = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]) + zero;
            probe.see(sums).store(y);
        }
        !PROBE || probe.all_finite()
    })
}

/// Column `c` of a register's worth of packed rows of `C` columns.
#[inline(always)]
pub(super) fn column<S: Lanes<T>, T: Float, const C: usize>(
    packed: &[Vector<S, T>; C],
    c: usize,
) -> Vector<S, T> {
    let width = Vector::<S, T>::LANES;
    Vector::from_fn(
        packed[0].token(),
        inlined!(|r| packed[(r * C + c) / width].lane((r * C + c) % width)),
    )
}

/// [`fold`] of register r in lane r. Interleaving two registers and adding the results takes
/// one step of the fold in both.
#[inline(always)]
pub(super) fn fold_each<S: Lanes<T>, T: Float>(
    mut rows: [Vector<S, T>; MAX_LANES],
) -> Vector<S, T> {
    for level in (0..Vector::<S, T>::LANES.ilog2()).rev() {
        for r in 0..1 << level {
            let (low, high) = rows[r].zip(rows[r + (1 << level)]);
            rows[r] = low + high;
        }
    }
    rows[0]
}

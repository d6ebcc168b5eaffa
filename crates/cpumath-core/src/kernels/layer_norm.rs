//! Layer normalisation and RMS normalisation of each row of a matrix.
//!
//! # Method
//!
//! A row is centred in two steps: a *pivot* within the row's range is subtracted, and then the mean of those
//! differences. So no error grows with the row's offset, and a constant row gives exact zeros. RMS normalisation
//! is the same with zero for both.
//!
//! The pivot is the first element. A long row takes zero if that is within its range, and rounds its factor only
//! once. It then has the bits of a layer norm written with `mean`, `variance` and a correctly rounded `rsqrt`. On
//! short rows those two steps would take much of the time.
//!
//! # Error budget
//!
//! Let c = 70 + log₂ n, s = √(σ² + ε), z = (x − μ)/s and z₀ be the pivot's z. The differences have a mean magnitude of
//! at most (1 + |z₀|)·s, so their mean is within (c + 2)·(1 + |z₀|)·u·s. That error is common to the row, and
//! reaches the variance only squared. Each centred element has (2|z| + |z₀|)·u·s of its own, which moves the
//! variance by at most 2·(2 + |z₀|)·u·s². With the sum of squares and the later roundings, the factor
//! 1/s and the two products are within a relative (c/2 + 8 + |z₀|)·u. In all, z·w is within
//! (c + 10)·(1 + |z|)·(1 + |z₀|)·u·|w|. Without centring it is within a relative (c/2 + 6)·u.

use super::block::one_block;
use super::cache::CACHE_LINE;
use super::enter::outline;
use super::operands::{MAX_LANES, keep_first};
use super::order::block_len;
use super::rows::fold_each;
use super::squares::{is_safe, rescaling, safe_range, sqrt};
use super::{label, pairwise};
use crate::shape::check_lengths;
use crate::vector::{Lanes, Vector};
use crate::{Float, Matrix, MatrixMut};

/// Each step is taken for a group of rows in turn, so that their sums, roots and quotients fill registers
/// and overlap. These are the most rows in a group, and the bytes that they may take of the first-level cache.
const GROUP: usize = 4 * MAX_LANES;
const GROUP_BYTES: usize = 24 << 10;

/// A row with more elements than this is long.
const SHORT: usize = 64;

/// Rows of up to this many registers are updated a column of registers at a time.
const FEW_REGISTERS: usize = 8;

/// Each row becomes (x − mean)/√(variance + ε)·weights + bias.
///
/// ```
/// # use cpumath_core::{MatrixMut, kernels, vector::Scalar};
/// let mut d = [1.0f32, 5.0];
/// kernels::layer_norm_rows(Scalar, 0.0, &[1.0, 3.0], None, MatrixMut::new(&mut d, 1, 2).unwrap());
/// assert_eq!(d, [-1.0, 3.0]);
/// ```
#[inline(always)]
pub fn layer_norm_rows<S: Lanes<T>, T: Float>(
    s: S,
    epsilon: T,
    weights: &[T],
    bias: Option<&[T]>,
    m: MatrixMut<'_, T>,
) {
    each_row(s, &Norm::new(true, epsilon, weights, bias), m);
}

/// Each row becomes x/√(mean of x² + ε)·weights + bias.
///
/// ```
/// # use cpumath_core::{MatrixMut, kernels, vector::Scalar};
/// let mut d = [-2.0f32, 2.0];
/// kernels::rms_norm_rows(Scalar, 0.0, &[1.0, 3.0], None, MatrixMut::new(&mut d, 1, 2).unwrap());
/// assert_eq!(d, [-1.0, 3.0]);
/// ```
#[inline(always)]
pub fn rms_norm_rows<S: Lanes<T>, T: Float>(
    s: S,
    epsilon: T,
    weights: &[T],
    bias: Option<&[T]>,
    m: MatrixMut<'_, T>,
) {
    each_row(s, &Norm::new(false, epsilon, weights, bias), m);
}

/// What all the rows share. The two kernels differ only here, so they are compiled as one.
struct Norm<'a, T> {
    is_centred: bool,
    epsilon: T,
    weights: &'a [T],
    bias: Option<&'a [T]>,
}

impl<'a, T: Float> Norm<'a, T> {
    #[inline(always)]
    fn new(is_centred: bool, epsilon: T, weights: &'a [T], bias: Option<&'a [T]>) -> Self {
        let is_valid = T::ZERO <= epsilon && epsilon < T::INFINITY;
        Self {
            is_centred,
            epsilon: if is_valid { epsilon } else { T::NAN },
            weights,
            bias,
        }
    }
}

/// For each row of a group: what is subtracted from it, in turn, and what it is then multiplied by.
struct Steps<T> {
    pivot: [T; GROUP],
    mean: [T; GROUP],
    factor: [T; GROUP],
}

impl<T: Float> Steps<T> {
    const ZERO: Self = Self {
        pivot: [T::ZERO; GROUP],
        mean: [T::ZERO; GROUP],
        factor: [T::ZERO; GROUP],
    };

    #[inline(always)]
    fn centred<S: Lanes<T>>(&self, r: usize, x: Vector<S, T>) -> Vector<S, T> {
        x - self.pivot[r] - self.mean[r]
    }
}

#[inline(never)]
fn each_row<S: Lanes<T>, T: Float>(s: S, norm: &Norm<'_, T>, mut rest: MatrixMut<'_, T>) {
    check_lengths(("weights", norm.weights.len()), ("a row of m", rest.cols()));
    if let Some(bias) = norm.bias {
        check_lengths(("bias", bias.len()), ("a row of m", rest.cols()));
    }
    let Some(fitting) = GROUP_BYTES.checked_div(size_of_val(norm.weights)) else {
        return;
    };
    let most_rows = 1 << fitting.clamp(1, GROUP).ilog2();
    let (mut steps, mut totals) = (Steps::ZERO, [T::ZERO; GROUP]);
    while rest.rows() > 0 {
        let rows = rest.rows().min(most_rows);
        let mut group;
        (group, rest) = rest.split_rows(rows);
        if !measure(s, norm, &group.as_matrix(), &mut steps, &mut totals) {
            for r in (0..rows).filter(|&r| !is_safe(totals[r])) {
                [steps.pivot[r], steps.mean[r], steps.factor[r]] =
                    rescale(s, norm, group.row_mut(r));
            }
        }
        apply(s, norm, &steps, &mut group);
    }
}

/// Finds each row's steps, and its variance plus ε. Returns whether all those `totals` are in the safe range.
#[inline(never)]
fn measure<S: Lanes<T>, T: Float>(
    s: S,
    norm: &Norm<'_, T>,
    m: &Matrix<'_, T>,
    steps: &mut Steps<T>,
    totals: &mut [T; GROUP],
) -> bool {
    outline!(s, label::layer_norm, {
        let (width, count) = (Vector::<S, T>::LANES, T::from_f64(m.cols() as f64));
        let registers = m.rows().min(GROUP).div_ceil(width);
        let is_long = norm.is_centred && m.cols() > SHORT;
        let long_rows = if is_long { m.rows().min(GROUP) } else { 0 };
        if norm.is_centred {
            let column = m.block(0..m.rows().min(GROUP), 0..1);
            for r in 0..column.rows() {
                steps.pivot[r] = s.slice(column.row_span(r))[0];
            }
            for r in 0..long_rows {
                if spans_zero(s, s.slice(m.row_span(r))) {
                    steps.pivot[r] = T::ZERO;
                }
            }
            row_sums::<S, T, false>(s, m, steps, totals);
            for i in 0..registers {
                (Vector::load(s, &totals[i * width..]) / count).store(&mut steps.mean[i * width..]);
            }
        }
        row_sums::<S, T, true>(s, m, steps, totals);
        let ((least, most), mut safe_rows) = (safe_range(), 0);
        for i in 0..registers {
            let total = Vector::load(s, &totals[i * width..]) / count + norm.epsilon;
            let is_safe = total.ge(total.constant(least)) & total.le(total.constant(most));
            safe_rows |= is_safe.bits() << (i * width);
            total.store(&mut totals[i * width..]);
            (total.constant(T::ONE) / total.sqrt()).store(&mut steps.factor[i * width..]);
        }
        if T::BITS == 32 {
            for r in 0..long_rows {
                steps.factor[r] = T::from_f64(1.0 / sqrt(totals[r].to_f64()));
            }
        }
        safe_rows.trailing_ones() as usize >= m.rows()
    })
}

/// Whether a long row has an element of at most zero, and one of at least zero. Its start usually shows that.
#[inline(always)]
fn spans_zero<S: Lanes<T>, T: Float>(s: S, row: &[T]) -> bool {
    let (width, zero) = (Vector::<S, T>::LANES, Vector::splat(s, T::ZERO));
    let (mut has_low, mut has_high) = (false, false);
    for i in 0..row.len().div_ceil(width) {
        let x = Vector::load(s, &row[(i * width).min(row.len() - width)..]);
        has_low |= x.le(zero).any();
        has_high |= x.ge(zero).any();
        if has_low & has_high {
            return true;
        }
    }
    false
}

/// Each row's sum of its differences from its pivot, or with `SQUARES` of its centred elements' squares.
#[inline(always)]
fn row_sums<S: Lanes<T>, T: Float, const SQUARES: bool>(
    s: S,
    m: &Matrix<'_, T>,
    steps: &Steps<T>,
    sums: &mut [T; GROUP],
) {
    if m.cols() <= block_len::<T>() {
        return block_sums::<S, T, SQUARES>(s, m, steps, sums);
    }
    // So long a row is alone in its group.
    const { assert!(2 * block_len::<T>() * size_of::<T>() > GROUP_BYTES) };
    sums[0] = pairwise::sum(m.cols(), block_len::<T>(), |block| {
        block_sums::<S, T, SQUARES>(s, &m.block(0..1, block), steps, sums);
        sums[0]
    });
}

/// [`row_sums`] for rows of at most one block.
#[inline(never)]
fn block_sums<S: Lanes<T>, T: Float, const SQUARES: bool>(
    s: S,
    m: &Matrix<'_, T>,
    steps: &Steps<T>,
    sums: &mut [T; GROUP],
) {
    outline!(s, label::layer_norm, {
        let (m, width) = (*m, Vector::<S, T>::LANES);
        let term = inlined!(|r: usize, x: Vector<S, T>| if SQUARES {
            let centred = steps.centred(r, x);
            centred * centred
        } else {
            x - steps.pivot[r]
        });
        let mut lanes = [Vector::splat(s, T::ZERO); MAX_LANES];
        let mut start = 0;
        while start < m.rows().min(GROUP) {
            let rows = start..m.rows().min(GROUP).min(start + width);
            if m.cols() <= width {
                // The first term is never −0, so the sum is that of lanes that start at +0.
                for r in rows {
                    let x = Vector::load_partial(s, s.slice(m.row_span(r)));
                    lanes[r % width] = keep_first(m.cols(), term(r, x), T::ZERO);
                }
            } else {
                for r in rows {
                    lanes[r % width] = one_block(
                        s,
                        [s.slice(m.row_span(r))],
                        inlined!(|([x], count)| match count {
                            Some(count) => keep_first(count, term(r, x), T::ZERO),
                            None => term(r, x),
                        }),
                    );
                }
            }
            fold_each(lanes).store(&mut sums[start..]);
            start += width;
        }
    })
}

#[inline(always)]
fn apply<S: Lanes<T>, T: Float>(
    s: S,
    norm: &Norm<'_, T>,
    steps: &Steps<T>,
    m: &mut MatrixMut<'_, T>,
) {
    outline!(s, label::layer_norm, {
        let (width, rows, cols, stride) = (
            Vector::<S, T>::LANES,
            m.rows().min(GROUP),
            m.cols(),
            m.stride(),
        );
        let (data, whole) = (&mut *m.data, cols / width * width);
        let (weights, bias) = (&norm.weights[..cols], norm.bias);
        // Adding −0 changes nothing.
        let no_bias = Vector::splat(s, -T::ZERO);
        let result = inlined!(|r: usize, x, weights, bias| {
            steps.centred(r, x) * steps.factor[r] * weights + bias
        });
        let load_bias = inlined!(|at: usize| match bias {
            Some(bias) => Vector::load(s, &bias[at..]),
            None => no_bias,
        });
        if whole <= FEW_REGISTERS * width {
            // Down the columns, where the inner loop is long.
            for at in 0..whole / width {
                let (weights, bias) = (
                    Vector::load(s, &weights[at * width..]),
                    load_bias(at * width),
                );
                for r in 0..rows {
                    let cells = &mut data[r * stride + at * width..][..width];
                    result(r, Vector::load(s, cells), weights, bias).store(cells);
                }
            }
        } else {
            for r in 0..rows {
                let row = &mut data[r * stride..][..cols];
                let mut at = 0;
                while at + width <= cols {
                    let (x, weights) =
                        (Vector::load(s, &row[at..]), Vector::load(s, &weights[at..]));
                    result(r, x, weights, load_bias(at)).store(&mut row[at..]);
                    at += width;
                }
            }
        }
        if const { Vector::<S, T>::LANES > 1 } && whole < cols {
            let weights = Vector::load_partial(s, &weights[whole..]);
            let bias = match bias {
                Some(bias) => Vector::load_partial(s, &bias[whole..]),
                None => no_bias,
            };
            let mut tails = MatrixMut::fitting(&mut data[whole..], rows, cols % width, stride);
            if const { size_of::<Vector<S, T>>() < CACHE_LINE } {
                for r in 0..rows {
                    let cells = tails.row_mut(r);
                    result(r, Vector::load_partial(s, cells), weights, bias).store_partial(cells);
                }
                return;
            }
            // AVX-512's stores are masked. A load waits for one whose register overlaps it, so the loads go first.
            let (mut results, cells) = ([no_bias; GROUP], tails.as_matrix());
            for r in 0..rows {
                let x = Vector::load_partial(s, s.slice(cells.row_span(r)));
                results[r] = result(r, x, weights, bias);
            }
            for r in 0..rows {
                results[r].store_partial(tails.row_mut(r));
            }
        }
    })
}

/// Scales a row by the power of two that brings the largest of its magnitudes and √ε near 1, and gives the steps
/// for that. An element that is not finite makes them all NaN.
#[cold]
#[inline(never)]
fn rescale<S: Lanes<T>, T: Float>(s: S, norm: &Norm<'_, T>, row: &mut [T]) -> [T; 3] {
    let scale = match (rescaling(s, row), rescaling(s, &[sqrt(norm.epsilon)])) {
        (Some(of_row), Some(of_root)) if of_root < of_row => of_root,
        (of_row, of_root) => of_row.or(of_root).unwrap_or(T::ONE),
    };
    for x in &mut *row {
        *x *= scale;
    }
    let norm = Norm {
        epsilon: norm.epsilon * scale * scale,
        ..*norm
    };
    let (mut steps, mut totals) = (Steps::ZERO, [T::ZERO; GROUP]);
    let row = Matrix::fitting(row, 1, row.len(), row.len());
    measure(s, &norm, &row, &mut steps, &mut totals);
    // Only a row that is centred to zeros can still have no divisor, and any will do for that.
    let factor = if totals[0] == T::ZERO {
        T::ONE
    } else {
        steps.factor[0]
    };
    [steps.pivot[0], steps.mean[0], factor]
}

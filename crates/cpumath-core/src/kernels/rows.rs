//! Kernels that give one sum for each row of a matrix.

use super::sums::{product, squared_difference};
use super::{dist_sq, dot, dot_sparse, order};
use crate::vector::{Lanes, Vector};
use crate::{Element, Float, Matrix, Sparse, same_length};

/// The most lanes that a register has.
pub(super) const MAX_LANES: usize = 16;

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
    for (r, y) in y.iter_mut().enumerate() {
        *y = dot_sparse(s, sparse, m.row(r));
    }
}

type Wide<S, T> = Vector<S, <T as Element>::Wide>;

/// Sums `term` over each row and `x`. `one_row` is the kernel that does so for a single row.
#[inline(always)]
fn each_row<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    term: impl Fn((Wide<S, T>, Wide<S, T>)) -> Wide<S, T> + Copy,
    one_row: impl Fn(S, &[T], &[T]) -> T::Wide,
) {
    same_length("m's rows and x", m.cols(), x.len());
    same_length("m's columns and y", m.rows(), y.len());
    let width = Wide::<S, T>::LANES;
    // Rows go a register's worth at a time, unless they are longer than a block.
    let batched = if x.len() <= order::block_len::<T::Wide>() {
        y.len() - y.len() % width
    } else {
        0
    };
    let (batches, rest) = y.split_at_mut(batched);
    for (r, y) in rest.iter_mut().enumerate() {
        *y = one_row(s, m.row(batched + r), x);
    }
    s.enter(
        #[inline(always)]
        move || {
            let mut rows = [Vector::splat(s, Float::ZERO); MAX_LANES];
            for first in (0..batched).step_by(width) {
                let data = &m.data()[first * m.stride()..];
                if x.len() <= width {
                    let lanes = T::load_partial(s, x);
                    for r in 0..width {
                        rows[r] = term((
                            T::load_partial(s, &data[r * m.stride()..][..x.len()]),
                            lanes,
                        ));
                    }
                } else {
                    for r in 0..width {
                        let row = &data[r * m.stride()..][..x.len()];
                        [rows[r]] = order::block(
                            s,
                            (row, x),
                            #[inline(always)]
                            |loaded| [term(loaded)],
                        );
                    }
                }
                // Lanes start at +0, which the short rows above skip. That only matters to a −0.
                (fold_each(rows) + <T::Wide as Float>::ZERO).store(&mut batches[first..]);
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

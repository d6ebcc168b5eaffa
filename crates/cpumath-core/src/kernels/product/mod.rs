//! The matrix product, in the order that [`order`](super::order) gives.
//!
//! A lane is a cell of C, never a share of one. So tiles, packing and the choice among the methods
//! cannot change a bit.

mod blocked;
mod pack;
mod thin;
mod tile;

use core::ops::Range;

use super::operands::MAX_LANES;
use super::order::{PRODUCT_RUN, split_point};
use super::scratch::with_scratch;
use crate::vector::{Lanes, Vector};
use crate::{AsFactor, Element, Factor, Float, MatrixMut};

/// The room for the partial sums of products that have more than one run.
const PARTIAL_BYTES: usize = 16 << 10;

/// C = A·B.
///
/// ```
/// # use cpumath_core::{Matrix, MatrixMut, kernels, vector::Scalar};
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let mut c = [0.0; 4];
/// kernels::matmul(Scalar, m, m.t(), MatrixMut::new(&mut c, 2, 2).unwrap());
/// assert_eq!(c, [5.0, 11.0, 11.0, 25.0]);
/// ```
#[inline(always)]
pub fn matmul<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: impl AsFactor<T>,
    b: impl AsFactor<T>,
    mut c: MatrixMut<'_, T::Wide>,
) {
    const { assert!(Vector::<S, T::Wide>::LANES <= MAX_LANES) };
    let (a, b) = (a.as_factor(), b.as_factor());
    a.check_product(&b, &c);
    match a.cols() {
        _ if c.rows() == 0 || c.cols() == 0 => {}
        0 => (0..c.rows()).for_each(|r| c.row_mut(r).fill(Float::ZERO)),
        1..=PRODUCT_RUN => one_run(s, &a, &b, &mut c),
        _ => many_runs(s, &a, &b, &mut c),
    }
}

/// Picks the method.
#[inline(never)]
fn one_run<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    let width = Vector::<S, T::Wide>::LANES;
    // Without the instruction, the arithmetic dwarfs what the thin method saves.
    if const { S::FUSED } {
        if b.is_transposed && m <= thin::ROWS {
            return thin::product(s, a, &b.stored, c, false);
        }
        // A few last columns would waste most of a register. As rows of Cᵀ = Bᵀ·Aᵀ they fill it.
        let odd = n % width;
        let a_fits = !a.is_transposed || size_of::<T>() > 2;
        if a_fits && (1..=width / 4).contains(&odd) && m >= width && k >= width {
            let (left, right) = (0..n - odd, n - odd..n);
            let last = b.block(0..k, right.clone()).t();
            let cells = &mut c.block(0..m, right);
            match (pack::wide(&last), pack::wide(a)) {
                (Some(last), Some(a)) if a.is_transposed => {
                    blocked::turned(s, &last, &a.stored, cells)
                }
                _ => thin::product(s, &last, &a.stored, cells, true),
            }
            if n > odd {
                blocked::product(s, a, &b.block(0..k, left.clone()), &mut c.block(0..m, left));
            }
            return;
        }
    }
    blocked::product(s, a, b, c);
}

/// Works on as much of C at a time as leaves room for a partial sum at each level of the tree.
#[inline(never)]
fn many_runs<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    let levels = ((k - 1) / PRODUCT_RUN).ilog2() as usize + 1;
    let cells = PARTIAL_BYTES / size_of::<T::Wide>() / levels;
    let height = m.min(cells / n.min(32));
    let width = n.min(1 << (cells / height).ilog2());
    with_scratch(levels * height * width, &mut |partial| {
        for rows in ranges(m, height) {
            for cols in ranges(n, width) {
                let (a, b) = (a.block(rows.clone(), 0..k), b.block(0..k, cols.clone()));
                join_runs(s, &a, &b, &mut c.block(rows.clone(), cols), partial);
            }
        }
    });
}

fn join_runs<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    partial: &mut [T::Wide],
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    let Some(mid) = split_point(k, PRODUCT_RUN) else {
        return one_run(s, a, b, c);
    };
    join_runs(
        s,
        &a.block(0..m, 0..mid),
        &b.block(0..mid, 0..n),
        c,
        partial,
    );
    let (right, deeper) = partial.split_at_mut(m * n);
    let mut right = MatrixMut::known(right, m, n, n);
    join_runs(
        s,
        &a.block(0..m, mid..k),
        &b.block(mid..k, 0..n),
        &mut right,
        deeper,
    );
    tile::add_matrix(s, &mut right, c);
}

/// `0..len` in pieces of `step`. The last may be shorter.
#[inline(always)]
fn ranges(len: usize, step: usize) -> impl Iterator<Item = Range<usize>> {
    // Unlike `step_by`, this does not divide.
    let mut end = 0;
    core::iter::from_fn(move || {
        let start = end;
        end = len.min(start + step);
        (start < len).then_some(start..end)
    })
}

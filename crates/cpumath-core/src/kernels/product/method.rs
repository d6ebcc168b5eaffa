//! The choice of method for a product of one run.

use super::plan::Plan;
use super::tile::{Join, put_cell};
use super::{blocked, dots, few_rows, thin};
use crate::kernels::order::PRODUCT_BLOCK;
use crate::kernels::pairwise::ranges;
use crate::kernels::scratch::with_scratch;
use crate::vector::{Lanes, Vector};
use crate::{Element, Factor, Matrix, MatrixMut};

/// C = A·B, with the blocks' sums added from left to right.
#[inline(never)]
pub(super) fn one_run<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    plan: Plan,
) {
    // An emulated multiply-add costs far more than the special cases would save.
    if const { S::FUSED } {
        by_shape(s, a, b, c, plan);
    } else {
        blocked::product(s, a, b, c, plan);
    }
}

#[inline(always)]
fn by_shape<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    plan: Plan,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    let width = Vector::<S, T::Wide>::LANES;
    // A single row or column without gaps can be read along its terms, however it is given.
    let (a, b) = (&a.by_rows(), &b.t().by_rows().t());
    let most_dots = (k / PRODUCT_BLOCK).clamp(1, 6);
    if !a.is_transposed && b.is_transposed && m * n <= most_dots {
        return dots::product(s, &a.stored, &b.stored, c, plan);
    }
    // A few last columns would leave most lanes empty. As rows of Cᵀ = Bᵀ·Aᵀ they fill them.
    let extra = n % width;
    let is_tall = m > n || m >= width && (m > thin::ROWS || !b.is_transposed);
    if !(1..=width / 4).contains(&extra) || !is_tall || k < width {
        return upright(s, a, b, c, plan);
    }
    let (left, right) = (0..n - extra, n - extra..n);
    let last = b.block(0..k, right.clone()).t();
    if a.is_transposed {
        transposed(s, &last, &a.stored, &mut c.block(0..m, right), plan);
    } else {
        thin::product(s, &last, &a.stored, &mut c.block(0..m, right), plan, true);
    }
    if n > extra {
        upright(
            s,
            a,
            &b.block(0..k, left.clone()),
            &mut c.block(0..m, left),
            plan,
        );
    }
}

/// The same, with C's columns in the lanes.
#[inline(always)]
fn upright<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    plan: Plan,
) {
    if b.is_transposed && c.rows() <= thin::ROWS {
        thin::product(s, a, &b.stored, c, plan, false);
    } else if !b.is_transposed && few_rows::suits::<S, T>(a, &b.stored, plan) {
        few_rows::product(s, a, &b.stored, c, plan);
    } else {
        blocked::product(s, a, b, c, plan);
    }
}

/// C = (A·B)ᵀ, for an A of at most 16 widened bytes in a column. The product goes through a buffer.
#[inline(never)]
fn transposed<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Matrix<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    plan: Plan,
) {
    let (m, k, n) = (a.rows(), a.cols(), b.cols());
    if m == 1 && c.stride() == 1 {
        let c = &mut MatrixMut::fitting(c.data, 1, n, n);
        return upright(s, a, &(*b).into(), c, plan);
    }
    with_scratch(m * n.min(256), &mut |room| {
        for cols in ranges(n, 256) {
            let mut sums = MatrixMut::fitting(room, m, cols.len(), cols.len());
            let b = b.block(0..k, cols.clone()).into();
            upright(s, a, &b, &mut sums, plan.joining(Join::Replace));
            for r in 0..m {
                for (col, &sum) in cols.clone().zip(&*sums.row_mut(r)) {
                    put_cell(sum, &mut c.row_mut(col)[r], plan.join);
                }
            }
        }
    });
}

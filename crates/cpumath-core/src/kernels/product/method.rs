//! The choice of method for a product of one run.

use super::blocked::{self, Plan};
use super::pack::without_widening;
use super::thin;
use crate::vector::{Lanes, Vector};
use crate::{Element, Factor, MatrixMut};

/// C = A·B, with the blocks' sums added from left to right.
#[inline(never)]
pub(super) fn one_run<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    plan: Plan,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    let width = Vector::<S, T::Wide>::LANES;
    // An emulated multiply-add costs far more than these special cases would save.
    if const { S::FUSED } {
        if b.is_transposed && m <= thin::ROWS {
            return thin::product(s, a, &b.stored, c, plan.join, false);
        }
        // A few last columns would leave most lanes empty. As rows of Cᵀ = Bᵀ·Aᵀ they fill them.
        let extra = n % width;
        let needs_copy = a.is_transposed && size_of::<T>() == 2;
        if !needs_copy && (1..=width / 4).contains(&extra) && m >= width && k >= width {
            let (left, right) = (0..n - extra, n - extra..n);
            let last = b.block(0..k, right.clone()).t();
            let cells = &mut c.block(0..m, right);
            match (without_widening(&last), without_widening(a)) {
                (Some(last), Some(a)) if a.is_transposed => {
                    blocked::transposed_product(s, &last, &a.stored, cells, plan)
                }
                _ => thin::product(s, &last, &a.stored, cells, plan.join, true),
            }
            if n > extra {
                blocked::product(
                    s,
                    a,
                    &b.block(0..k, left.clone()),
                    &mut c.block(0..m, left),
                    plan,
                );
            }
            return;
        }
    }
    blocked::product(s, a, b, c, plan);
}

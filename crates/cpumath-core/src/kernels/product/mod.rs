//! The matrix product C = A·B, where A is m × k and B is k × n.
//!
//! A cell of C is a sum of k terms. Its [order](super::order#the-matrix-product) is fixed: a *block* of 256
//! terms is one chain of fused multiply-adds, a *run* of 32 blocks is added from left to right, and the
//! runs are joined pairwise. Each vector lane holds a cell of its own, and no cell is spread over lanes.
//! So tiling, packing and the choice of method cannot change a bit.
//!
//! | File | Job |
//! |---|---|
//! | [`runs`] | k of several runs: finds room for the partial sums, and joins them |
//! | [`method`] | One run: picks one of the next two by the shape |
//! | [`blocked`] | The usual method: walks over blocks that fit the caches |
//! | [`thin`] | A few rows times a transposed B |
//! | [`tile`] | The inner loop, on a tile of C that stays in registers |
//! | [`pack`], [`transpose`] | Copy a block into the layout that the inner loop reads |
//! | [`ahead`] | Prefetches the next blocks |
//!
//! Nothing is allocated. All scratch buffers are on the stack, and take at most 104 KiB together.

mod ahead;
mod blocked;
mod method;
mod pack;
mod runs;
mod thin;
mod tile;
mod transpose;

use self::blocked::Plan;
use crate::kernels::operands::MAX_LANES;
use crate::kernels::order::{PRODUCT_BLOCK, PRODUCT_RUN};
use crate::vector::{Lanes, Vector};
use crate::{AsFactor, Element, Float, MatrixMut};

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
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    if m == 0 || n == 0 {
        return;
    }
    if k == 0 {
        (0..m).for_each(|r| c.row_mut(r).fill(Float::ZERO));
    } else if k <= PRODUCT_RUN + PRODUCT_BLOCK {
        // A second run of just one block is added as the next block of the first would be.
        method::one_run(s, &a, &b, &mut c, Plan::USUAL);
    } else {
        runs::many_runs(s, &a, &b, &mut c);
    }
}

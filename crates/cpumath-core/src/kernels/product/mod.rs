//! The matrix product C = A·B, where A is m × k and B is k × n.
//!
//! A cell of C is a sum of k terms. Its [order](super::order#the-matrix-product) is fixed: a *block* of 256
//! terms is one chain of fused multiply-adds, a *run* of 32 blocks is added from left to right, and the
//! runs are joined pairwise. Each vector lane holds a chain of its own, and no chain is spread over lanes.
//! So tiling, packing and the choice of method cannot change a bit.
//!
//! | File | Job |
//! |---|---|
//! | [`runs`] | Several runs, or several blocks that are added to C: finds room for the partial sums, and joins them |
//! | [`method`] | One run: picks one of the next four by the shape |
//! | [`blocked`] | The usual method: walks over blocks that fit the caches |
//! | [`few_rows`] | A few rows times a B that is stored by rows |
//! | [`thin`] | A few rows times a transposed B |
//! | [`dots`] | A few cells |
//! | [`plan`] | Shares out the stack |
//! | [`tile`] | The inner loop, on a tile of C that stays in registers |
//! | [`pack`], [`transpose`] | Copy a block into the layout that the inner loop reads |
//! | [`ahead`] | Prefetches the next blocks |
//! | [`prepacked`], [`packed_tile`] | The walk and the inner loop for a B that was packed beforehand |
//! | [`words`] | Widens `bf16` two at a time |
//!
//! Nothing is allocated. All scratch buffers are on the stack, and take at most 104 KiB together.

mod ahead;
mod blocked;
mod dots;
mod few_rows;
mod method;
mod pack;
mod packed_tile;
mod plan;
mod prepacked;
mod runs;
mod thin;
mod tile;
pub(super) mod transpose;
mod words;

use self::plan::Plan;
use self::tile::Join;
use crate::factor::AnyFactor;
use crate::kernels::operands::MAX_LANES;
use crate::kernels::order::{PRODUCT_BLOCK, PRODUCT_RUN};
use crate::packed::PackedColumns;
use crate::vector::{Lanes, Vector};
use crate::{AsFactor, Element, Factor, Float, MatrixMut};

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
    product(s, &a.as_factor(), &b.as_factor(), &mut c, Join::Replace);
}

/// C += A·B, with one rounding of each finished cell plus C.
///
/// ```
/// # use cpumath_core::{Matrix, MatrixMut, kernels, vector::Scalar};
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let mut c = [0.5; 4];
/// kernels::matmul_add(Scalar, m, m.t(), MatrixMut::new(&mut c, 2, 2).unwrap());
/// assert_eq!(c, [5.5, 11.5, 11.5, 25.5]);
/// ```
#[inline(always)]
pub fn matmul_add<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: impl AsFactor<T>,
    b: impl AsFactor<T>,
    mut c: MatrixMut<'_, T::Wide>,
) {
    product(s, &a.as_factor(), &b.as_factor(), &mut c, Join::Add);
}

/// C = A·B, or with `adds` C += A·B, for some columns of a packed B. The caller has checked the shapes.
/// Not part of the API.
#[inline(always)]
pub fn matmul_columns<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &AnyFactor<'_, T::Wide>,
    b: PackedColumns<'_, T>,
    mut c: MatrixMut<'_, T::Wide>,
    adds: bool,
) {
    let join = if adds { Join::Add } else { Join::Replace };
    if !is_done_without_terms(b.rows(), &mut c, join) {
        prepacked::product(s, a, &b, &mut c, join);
    }
}

#[inline(always)]
fn product<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    join: Join,
) {
    const { assert!(Vector::<S, T::Wide>::LANES <= MAX_LANES) };
    a.check_product((b.rows(), b.cols()), c);
    let k = a.cols();
    if is_done_without_terms(k, c, join) {
        return;
    }
    // The most terms for which C can hold all partial sums. A second run of just one block is added as
    // the next block of the first would be.
    let most = PRODUCT_BLOCK + if join == Join::Add { 0 } else { PRODUCT_RUN };
    if k <= most {
        method::one_run(s, a, b, c, Plan::USUAL.joining(join));
    } else {
        runs::many_runs(s, a, b, c, join);
    }
}

/// Does a product that has no cells or no terms, and returns whether this is one.
#[inline(always)]
fn is_done_without_terms<T: Float>(k: usize, c: &mut MatrixMut<'_, T>, join: Join) -> bool {
    #[cold]
    fn put_zeros<T: Float>(c: &mut MatrixMut<'_, T>, join: Join) {
        for r in 0..c.rows() {
            for cell in c.row_mut(r) {
                tile::put_cell(T::ZERO, cell, join);
            }
        }
    }
    let has_cells = c.rows() > 0 && c.cols() > 0;
    if has_cells && k == 0 {
        put_zeros(c, join);
    }
    !has_cells || k == 0
}

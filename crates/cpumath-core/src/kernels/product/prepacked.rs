//! The product with a B that was [packed](crate::packed) beforehand.
//!
//! A *band* of rows of A goes past one group of B's columns after another, so B is read in the order of its
//! addresses, once for each band. The band's sums for the group wait on the stack, and C is touched once.

use core::ops::Range;

use super::pack::{copied_block, without_widening};
use super::packed_tile::{Prefetch, multiply, tile_heights};
use super::tile::{Join, join_matrix};
use crate::factor::AnyFactor;
use crate::kernels::order::{PRODUCT_BLOCK, PRODUCT_RUN};
use crate::kernels::pairwise::{blocks, ranges, slots};
use crate::kernels::scratch::with_scratch;
use crate::packed::PackedColumns;
use crate::vector::Lanes;
use crate::{Element, Matrix, MatrixMut};

/// The most rows in a band.
const BAND_ROWS: usize = 192;
/// The buffer for a band's sums.
const SUM_BYTES: usize = if cfg!(unoptimized) {
    32 << 10
} else {
    48 << 10
};
/// The buffer for rows of A, if they must be widened or transposed.
const COPY_BYTES: usize = 24 << 10;

/// C = A·B or C += A·B, as `join` says. No size is zero.
#[inline(never)]
pub(super) fn product<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &AnyFactor<'_, T::Wide>,
    b: &PackedColumns<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    join: Join,
) {
    let (m, k, n) = (c.rows(), b.rows(), c.cols());
    let (size, width) = (size_of::<T::Wide>(), PackedColumns::<T>::GROUP);
    let slots = slots(k, PRODUCT_RUN);
    let most = BAND_ROWS.min(SUM_BYTES / size / width / slots);
    let height = if m <= most {
        m
    } else {
        m.div_ceil(m.div_ceil(most)).next_multiple_of(6).min(most)
    };
    let in_place = match a {
        AnyFactor::Wide(a) => without_widening(&a.by_rows()).filter(|a| !a.is_transposed),
        #[cfg(feature = "half")]
        _ => None,
    };
    let (copied_rows, for_a) = match in_place {
        Some(_) => (height, 0),
        None => {
            let rows = height.min(COPY_BYTES / size / PRODUCT_BLOCK);
            (rows, rows * PRODUCT_BLOCK)
        }
    };
    let sum_rows = if k > PRODUCT_BLOCK { slots * height } else { 0 };
    with_scratch(for_a + sum_rows * width, &mut |room| {
        let (for_a, sums) = room.split_at_mut(for_a);
        for band in ranges(m, height) {
            for cols in ranges(n, width) {
                let mut patch = Patch {
                    b: b.part(cols.clone()),
                    c: c.block(band.clone(), cols),
                    sums,
                    join,
                };
                for run in blocks(k, PRODUCT_RUN) {
                    for terms in ranges(run.terms.len(), PRODUCT_BLOCK) {
                        let terms = run.terms.start + terms.start..run.terms.start + terms.end;
                        let mut prefetch = Prefetch::new::<S, T>(&patch.b, terms.start, band.len());
                        for rows in ranges(band.len(), copied_rows) {
                            let in_a = band.start + rows.start..band.start + rows.end;
                            let a = match in_place {
                                Some(a) => a.stored.block(in_a, terms.clone()),
                                None => copied_block(s, a, in_a, terms.clone(), for_a),
                            };
                            patch.add_block(
                                s,
                                &a,
                                rows.start,
                                terms.clone(),
                                run.slot,
                                &mut prefetch,
                            );
                        }
                    }
                    run.joins.for_each(|left| patch.join_slots(s, left));
                }
                if k > PRODUCT_RUN {
                    patch.finish(s, 0..band.len());
                }
            }
        }
    });
}

/// The cells of one band and one group.
struct Patch<'a, T: Element> {
    b: PackedColumns<'a, T>,
    c: MatrixMut<'a, T::Wide>,
    /// For each slot of the pairwise tree, a row of a full group's width for each row of `c`.
    sums: &'a mut [T::Wide],
    join: Join,
}

impl<T: Element> Patch<'_, T> {
    const WIDTH: usize = PackedColumns::<T>::GROUP;

    /// Adds a block of `terms` to a slot, or to C if it is the only one. `a` has their weights, for the rows from `top` on.
    #[inline(always)]
    fn add_block<S: Lanes<T::Wide>>(
        &mut self,
        s: S,
        a: &Matrix<'_, T::Wide>,
        top: usize,
        terms: Range<usize>,
        slot: usize,
        prefetch: &mut Prefetch,
    ) {
        for rows in tile_heights::<S>(a.rows()) {
            let a = a.block(rows.clone(), 0..terms.len());
            let rows = top + rows.start..top + rows.end;
            if self.b.rows() <= PRODUCT_BLOCK {
                let c = &mut self.c.block(rows, 0..self.b.cols());
                multiply(s, &a, &self.b, 0, c, self.join, prefetch);
                continue;
            }
            let sums = &mut self.sums[(slot * self.c.rows() + rows.start) * Self::WIDTH..];
            let sums = &mut MatrixMut::fitting(sums, rows.len(), Self::WIDTH, Self::WIDTH);
            let join = Join::Replace.at(terms.start % PRODUCT_RUN);
            multiply(s, &a, &self.b, terms.start, sums, join, prefetch);
            // Writing C a tile at a time lets its cache misses overlap the next tile's arithmetic.
            if terms.end == self.b.rows() && terms.end <= PRODUCT_RUN {
                self.finish(s, rows);
            }
        }
    }

    /// Adds the next slot to slot `left`.
    fn join_slots<S: Lanes<T::Wide>>(&mut self, s: S, left: usize) {
        let len = self.c.rows() * Self::WIDTH;
        let (left, right) = self.sums[left * len..].split_at_mut(len);
        let left = &mut MatrixMut::fitting(left, 1, len, len);
        join_matrix(s, &Matrix::fitting(right, 1, len, len), left, Join::Add);
    }

    /// Takes these rows of slot 0 to C.
    #[inline(always)]
    fn finish<S: Lanes<T::Wide>>(&mut self, s: S, rows: Range<usize>) {
        let (sums, cols) = (&self.sums[rows.start * Self::WIDTH..], self.c.cols());
        let sums = Matrix::fitting(sums, rows.len(), cols, Self::WIDTH);
        join_matrix(s, &sums, &mut self.c.block(rows, 0..cols), self.join);
    }
}

//! The usual method for one run: a walk over blocks of the factors that fit the caches.
//!
//! It follows Goto and van de Geijn (*Anatomy of high-performance matrix multiplication*, 2008), with a
//! stack's worth of memory. For each block of terms, some columns of B are packed into *panels* of a tile's
//! width, and a *band* of rows of A goes past them. A is read in place if it can be.

use core::cell::RefCell;
use core::ops::Range;

use super::ahead::Ahead;
use super::pack::{copied, pack, room_to_copy, without_widening};
use super::plan::{COPY_BYTES, PANEL_BYTES, Plan, is_compact, is_dense, panel_bytes};
use super::tile::{NextColumns, Panels, TILE_ROWS, multiply, panel_width};
use crate::kernels::order::PRODUCT_BLOCK;
use crate::kernels::pairwise::ranges;
use crate::kernels::scratch::with_scratch;
use crate::vector::{Lanes, Vector};
use crate::{Element, Factor, Matrix, MatrixMut};

/// A band of A of this size stays in the second-level cache while the panels go by.
const BAND_BYTES: usize = 384 << 10;

/// C = A·B, for one run.
#[inline(always)]
pub(super) fn product<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    plan: Plan,
) {
    let depth = a.cols().min(PRODUCT_BLOCK);
    let b_by_rows = without_widening(b).filter(|b| !b.is_transposed);
    let (Some(plain_a), Some(Factor { stored: rows, .. })) = (without_widening(a), b_by_rows)
    else {
        return by_blocks(s, a, b, None, c, plan);
    };
    let is_compact = is_compact(&rows, depth);
    if is_compact && a.cols() == depth {
        multiply(s, &plain_a, &Panels::in_place(rows), c, plan.join);
    } else {
        let in_place = is_compact || plan.room < panel_bytes::<S, T::Wide>();
        by_blocks(s, a, b, in_place.then_some(rows), c, plan);
    }
}

/// The walk itself. B is packed unless it is given as `b_in_place`.
#[inline(never)]
fn by_blocks<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    b_in_place: Option<Matrix<'_, T::Wide>>,
    c: &mut MatrixMut<'_, T::Wide>,
    plan: Plan,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    let (panel, size) = (panel_width::<S, T::Wide>(), size_of::<T::Wide>());
    let depth = k.min(PRODUCT_BLOCK);
    let beside_copy = plan.room.saturating_sub(COPY_BYTES);
    // A smaller buffer is quicker to clear, which counts in a small product.
    let is_small = m < 96 && n < (1 << 16) / depth;
    let bytes = beside_copy.min(if is_small {
        PANEL_BYTES / 4
    } else {
        PANEL_BYTES
    });
    // The columns of B and the rows of A that are taken at a time.
    let width = match b_in_place {
        Some(_) => n,
        None => (bytes / size / depth / panel).clamp(1, n.div_ceil(panel)) * panel,
    };
    let bands = m.div_ceil(BAND_BYTES / size / depth.max(64));
    let height = m.div_ceil(bands).next_multiple_of(48);
    // With a long stride, the cache lines of a transposed A evict each other, and each panel would
    // fetch them again. A is then copied, a `group` of rows at a time, as it is if it must be widened.
    let is_scattered = a.is_transposed && !is_compact(&a.stored, depth);
    let copies_a =
        size_of::<T>() < size || is_scattered && n.min(width) > 2 * panel && beside_copy > 0;
    let group = match COPY_BYTES / size / PRODUCT_BLOCK {
        _ if !copies_a => height,
        rows if a.is_transposed => rows - rows % Vector::<S, T::Wide>::LANES,
        rows => rows,
    };
    let for_a = if copies_a {
        room_to_copy::<S, T>(a, m.min(group), depth)
    } else {
        0
    };
    let for_b = if b_in_place.is_some() {
        0
    } else {
        depth * width
    };
    debug_assert!((for_a + for_b) * size <= plan.room);
    with_scratch(for_a + for_b, &mut |room| {
        let (for_a, for_b) = room.split_at_mut(for_a);
        for band in ranges(m, height) {
            for terms in ranges(k, PRODUCT_BLOCK) {
                for cols in ranges(n, width) {
                    let mut panels = match b_in_place {
                        Some(b) => Panels::in_place(b.block(terms.clone(), cols.clone())),
                        None => {
                            pack(s, &b.block(terms.clone(), cols.clone()), panel, for_b);
                            let rows = cols.len().div_ceil(panel) * terms.len();
                            Panels::packed(Matrix::fitting(for_b, rows, panel, panel))
                        }
                    };
                    let ahead = plan.prefetches.then(|| {
                        let next = next_blocks(a, b, band.clone(), terms.clone(), cols.clone());
                        let tiles = band.len() / TILE_ROWS * cols.len().div_ceil(panel);
                        RefCell::new(Ahead::new(next, tiles * terms.len()))
                    });
                    panels.ahead = ahead.as_ref();
                    for rows in ranges(band.len(), group) {
                        let rows = band.start + rows.start..band.start + rows.end;
                        let a = a.block(rows.clone(), terms.clone());
                        panels.next_columns =
                            NextColumns::after(&a.stored, if copies_a { group } else { 0 });
                        let a = without_widening(&a)
                            .filter(|_| !copies_a)
                            .unwrap_or_else(|| copied(s, &a, for_a));
                        let join = plan.join.at(terms.start);
                        multiply(s, &a, &panels, &mut c.block(rows, cols.clone()), join);
                    }
                }
            }
        }
    });
}

/// The blocks of A and B that [`by_blocks`] takes after these, if they are worth prefetching.
fn next_blocks<'a, T: Copy>(
    a: &Factor<'a, T>,
    b: &Factor<'a, T>,
    band: Range<usize>,
    terms: Range<usize>,
    cols: Range<usize>,
) -> [Option<Matrix<'a, T>>; 2] {
    if cols.end < b.cols() {
        return [
            None,
            Some(
                b.block(terms, cols.end..b.cols().min(cols.end + cols.len()))
                    .stored,
            ),
        ];
    }
    let terms = terms.end..b.rows().min(terms.end + PRODUCT_BLOCK);
    if terms.is_empty() {
        return [None; 2];
    }
    // The scattered lines of a transposed A would evict those that are in use.
    let a = (!a.is_transposed || is_dense(&a.stored)).then(|| a.block(band, terms.clone()).stored);
    [a, Some(b.block(terms, 0..cols.len()).stored)]
}

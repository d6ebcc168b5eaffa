//! The usual method for one run: a walk over blocks of the factors that fit the caches.
//!
//! It follows Goto and van de Geijn (*Anatomy of high-performance matrix multiplication*, 2008), with a
//! stack's worth of memory. For each block of terms, some columns of B are packed into *panels* of a tile's
//! width, and a *band* of rows of A goes past them. A is read in place if it can be.

use core::cell::RefCell;
use core::ops::Range;

use super::ahead::Ahead;
use super::pack::{copied, pack, room_to_copy, without_widening};
use super::tile::{
    Join, NextColumns, Panels, TILE_ROWS, join_matrix, multiply, panel_width, put_cell,
};
use crate::kernels::order::PRODUCT_BLOCK;
use crate::kernels::pairwise::ranges;
use crate::kernels::scratch::with_scratch;
use crate::vector::{Lanes, Vector};
use crate::{Element, Factor, Float, Matrix, MatrixMut};

const KIB: usize = 1 << 10;
/// All the scratch buffers together. An unoptimised build needs more of the stack for its frames.
const STACK_BYTES: usize = if cfg!(unoptimized) {
    64 * KIB
} else {
    104 * KIB
};
/// The buffer for packed panels of B.
const PANEL_BYTES: usize = if cfg!(unoptimized) {
    32 * KIB
} else {
    64 * KIB
};
/// The buffer for rows of A, if they must be copied.
const COPY_BYTES: usize = if cfg!(unoptimized) {
    16 * KIB
} else {
    24 * KIB
};
/// A band of A of this size stays in the second-level cache while the panels go by.
const BAND_BYTES: usize = 384 * KIB;
/// A block that spans no more than this is read as fast in place as from a packed copy.
const COMPACT_BYTES: usize = 64 * KIB;
/// Factors larger than this come from memory, and are worth prefetching.
const CACHE_BYTES: usize = 12 * KIB * KIB;
/// With so few rows in A, packing B would cost more than it saves.
const FEW_ROWS: usize = 16;

/// What is decided once for a whole product.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// The bytes of scratch that one run may take. It is a size that `with_scratch` has.
    room: usize,
    prefetches: bool,
    /// How the first block's sums meet C. Only a product of one block may add them.
    pub join: Join,
}

impl Plan {
    /// For a product of one run.
    pub(super) const USUAL: Self = Self {
        room: PANEL_BYTES + COPY_BYTES,
        prefetches: false,
        join: Join::Replace,
    };

    /// The same, with this `join`.
    pub(super) fn joining(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// For the runs of a longer product, whose factors have so many bytes in all.
    pub(super) fn long(bytes: usize) -> Self {
        Self {
            prefetches: bytes > CACHE_BYTES,
            ..Self::USUAL
        }
    }

    /// The same, in the least room that suffices for this B.
    pub(super) fn frugal<S: Lanes<T::Wide>, T: Element>(self, b: &Factor<'_, T>) -> Self {
        let panel = panel_bytes::<S, T::Wide>().max(16 * KIB);
        let room = if size_of::<T>() == 2 {
            (panel + COPY_BYTES).max(48 * KIB)
        } else if !b.is_transposed && is_dense(&b.stored) {
            // B is then read in place.
            8 * KIB
        } else {
            panel
        };
        Self { room, ..self }
    }

    /// The bytes of scratch that the caller may take.
    pub(super) fn stack_left(self) -> usize {
        STACK_BYTES - self.room
    }
}

/// The size of one packed panel.
const fn panel_bytes<S: Lanes<T>, T: Float>() -> usize {
    PRODUCT_BLOCK * panel_width::<S, T>() * size_of::<T>()
}

/// Whether a block of `depth` rows of `m` spans at most [`COMPACT_BYTES`].
#[inline(always)]
fn is_compact<T: Element>(m: &Matrix<'_, T>, depth: usize) -> bool {
    m.stride().saturating_mul(depth) <= COMPACT_BYTES / size_of::<T::Wide>()
}

/// Whether the rows of `m` start at most 512 bytes apart, so that a block of them fills few pages.
fn is_dense<T>(m: &Matrix<'_, T>) -> bool {
    m.stride() <= 512 / size_of::<T>()
}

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
    } else if !is_compact && c.rows() <= FEW_ROWS {
        streamed(s, &plain_a, &rows, c, plan);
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

/// C = (A·B)ᵀ, for an A of at most 16 bytes in a column. The product goes through a buffer.
#[inline(never)]
pub(super) fn transposed_product<S: Lanes<T>, T: Float>(
    s: S,
    a: &Factor<'_, T>,
    b: &Matrix<'_, T>,
    c: &mut MatrixMut<'_, T>,
    plan: Plan,
) {
    let (m, k, n) = (a.rows(), a.cols(), b.cols());
    with_scratch(m * n.min(256), &mut |room| {
        for cols in ranges(n, 256) {
            let mut sums = MatrixMut::fitting(room, m, cols.len(), cols.len());
            product(
                s,
                a,
                &b.block(0..k, cols.clone()).into(),
                &mut sums,
                plan.joining(Join::Replace),
            );
            for r in 0..m {
                for (col, &sum) in cols.clone().zip(&*sums.row_mut(r)) {
                    put_cell(sum, &mut c.row_mut(col)[r], plan.join);
                }
            }
        }
    });
}

/// For an A of few rows, where reading B is the cost. B is read once, in place and along its rows,
/// and the sums of a block wait in memory meanwhile.
#[inline(never)]
fn streamed<S: Lanes<T>, T: Float>(
    s: S,
    a: &Factor<'_, T>,
    b: &Matrix<'_, T>,
    c: &mut MatrixMut<'_, T>,
    plan: Plan,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    // A part of the room is left for `transposed_product`, which may be the caller.
    let bytes = if plan.room > 32 * KIB {
        32 * KIB
    } else {
        plan.room / 2
    };
    let width = n.min(bytes / size_of::<T>() / m.next_power_of_two());
    let for_sums = if k > PRODUCT_BLOCK || plan.join == Join::Add {
        m * width
    } else {
        0
    };
    with_scratch(for_sums, &mut |for_sums| {
        for cols in ranges(n, width) {
            let mut c = c.block(0..m, cols.clone());
            for terms in ranges(k, PRODUCT_BLOCK) {
                let a = a.block(0..m, terms.clone());
                let b = b.block(terms.clone(), cols.clone());
                if plan.join.at(terms.start) == Join::Replace {
                    stream_block(s, &a, &b, &mut c);
                } else {
                    let mut sums = MatrixMut::fitting(for_sums, m, cols.len(), cols.len());
                    stream_block(s, &a, &b, &mut sums);
                    join_matrix(s, &sums.as_matrix(), &mut c, Join::Add);
                }
            }
        }
    });
}

/// The sums of one block, from as many rows of B at a time as the hardware can prefetch.
#[inline(never)]
fn stream_block<S: Lanes<T>, T: Float>(
    s: S,
    a: &Factor<'_, T>,
    b: &Matrix<'_, T>,
    sums: &mut MatrixMut<'_, T>,
) {
    for terms in ranges(a.cols(), 16) {
        let join = if terms.start == 0 {
            Join::Replace
        } else {
            Join::Resume
        };
        let panels = Panels::in_place(b.block(terms.clone(), 0..b.cols()));
        multiply(s, &a.block(0..a.rows(), terms), &panels, sums, join);
    }
}

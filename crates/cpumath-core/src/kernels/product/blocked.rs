//! The walk over the factors that keeps the inner loops fed from the caches.

use super::super::order::PRODUCT_BLOCK;
use super::super::scratch::with_scratch;
use super::pack::{copied, pack, room_to_copy, wide};
use super::ranges;
use super::tile::{Join, Later, Panels, add_matrix, multiply, panel_width};
use crate::vector::{Lanes, Vector};
use crate::{Element, Factor, Float, Matrix, MatrixMut};

/// The room for packed panels of B. An unoptimised build needs more of the stack for its frames.
const PANEL_BYTES: usize = if cfg!(unoptimized) {
    32 << 10
} else {
    64 << 10
};
/// The room for rows of A, if they must be copied.
const COPY_BYTES: usize = if cfg!(unoptimized) {
    16 << 10
} else {
    24 << 10
};
/// So much of A stays in a second-level cache while the panels go by.
const BAND_BYTES: usize = 384 << 10;
/// A block that spans no more than this is read as fast where it lies as from a copy.
const NEAR_BYTES: usize = 64 << 10;
/// The room for sums that wait in memory.
const SUM_BYTES: usize = 32 << 10;
/// So few rows do not repay packing B.
const FEW_ROWS: usize = 16;
/// The rows of B that such a product reads side by side.
const STREAMS: usize = 16;

/// C = A·B, for one run.
#[inline(always)]
pub(super) fn product<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
) {
    let depth = a.cols().min(PRODUCT_BLOCK);
    let (
        Some(wide_a),
        Some(Factor {
            stored: rows,
            is_transposed: false,
        }),
    ) = (wide(a), wide(b))
    else {
        return in_panels(s, a, b, None, c);
    };
    let is_near = rows.stride().saturating_mul(depth) <= NEAR_BYTES / size_of::<T>();
    if is_near && a.cols() == depth {
        multiply(s, &wide_a, &as_panels(rows), c, Join::Replace);
    } else if !is_near && c.rows() <= FEW_ROWS {
        streamed(s, &wide_a, &rows, c);
    } else {
        in_panels(s, a, b, is_near.then_some(rows), c);
    }
}

#[inline(always)]
fn as_panels<T>(cells: Matrix<'_, T>) -> Panels<'_, T> {
    Panels {
        cells,
        is_packed: false,
        later: Later::NOTHING,
    }
}

/// Goto's method, with a block of B in place of a block of A, which is read where it lies if it can be.
/// B is packed unless `near` has it.
#[inline(never)]
fn in_panels<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    near: Option<Matrix<'_, T::Wide>>,
    c: &mut MatrixMut<'_, T::Wide>,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    let (panel, size) = (panel_width::<S, T::Wide>(), size_of::<T::Wide>());
    let depth = k.min(PRODUCT_BLOCK);
    // Less room takes less time to clear, and a small product cannot repay more.
    let bytes = if m < 96 && n < (1 << 16) / depth {
        PANEL_BYTES / 4
    } else {
        PANEL_BYTES
    };
    let width = match near {
        Some(_) => n,
        None => (bytes / size / depth / panel).clamp(1, n.div_ceil(panel)) * panel,
    };
    let height = m
        .div_ceil(m.div_ceil(BAND_BYTES / size / depth.max(64)))
        .next_multiple_of(48);
    // Several panels would each fetch a transposed A again, as its cache lines evict each other.
    let is_far = a.is_transposed && a.stored.stride().saturating_mul(depth) > NEAR_BYTES / size;
    let copies_a = size_of::<T>() < size || is_far && n.min(width) > 2 * panel;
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
    let for_b = if near.is_some() { 0 } else { depth * width };
    with_scratch(for_a + for_b, &mut |room| {
        let (for_a, for_b) = room.split_at_mut(for_a);
        for band in ranges(m, height) {
            for terms in ranges(k, PRODUCT_BLOCK) {
                for cols in ranges(n, width) {
                    let panels = match near {
                        Some(b) => as_panels(b.block(terms.clone(), cols.clone())),
                        None => {
                            pack(s, &b.block(terms.clone(), cols.clone()), panel, for_b);
                            let rows = cols.len().div_ceil(panel) * terms.len();
                            Panels {
                                is_packed: true,
                                ..as_panels(Matrix::known(for_b, rows, panel, panel))
                            }
                        }
                    };
                    for rows in ranges(band.len(), group) {
                        let rows = band.start + rows.start..band.start + rows.end;
                        let a = a.block(rows.clone(), terms.clone());
                        let panels = Panels {
                            later: Later::after(&a.stored, if copies_a { group } else { 0 }),
                            ..panels
                        };
                        let a = wide(&a)
                            .filter(|_| !copies_a)
                            .unwrap_or_else(|| copied(s, &a, for_a));
                        let join = Join::of_block(terms.start);
                        multiply(s, &a, &panels, &mut c.block(rows, cols.clone()), join);
                    }
                }
            }
        }
    });
}

/// C = (A·B)ᵀ for the few rows of a product that has no room of its own.
#[inline(never)]
pub(super) fn turned<S: Lanes<T>, T: Float>(
    s: S,
    a: &Factor<'_, T>,
    b: &Matrix<'_, T>,
    c: &mut MatrixMut<'_, T>,
) {
    let (m, k, n) = (a.rows(), a.cols(), b.cols());
    with_scratch(m * n.min(256), &mut |room| {
        for cols in ranges(n, 256) {
            let mut sums = MatrixMut::known(room, m, cols.len(), cols.len());
            product(s, a, &b.block(0..k, cols.clone()).into(), &mut sums);
            for r in 0..m {
                for (col, &sum) in cols.clone().zip(&*sums.row_mut(r)) {
                    c.row_mut(col)[r] = sum;
                }
            }
        }
    });
}

/// For few rows, where reading B is the cost: it is read once, along its rows, and the sums wait in memory.
#[inline(never)]
fn streamed<S: Lanes<T>, T: Float>(
    s: S,
    a: &Factor<'_, T>,
    b: &Matrix<'_, T>,
    c: &mut MatrixMut<'_, T>,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    let width = n.min(SUM_BYTES / size_of::<T>() / m.next_power_of_two());
    let for_sums = if k > PRODUCT_BLOCK { m * width } else { 0 };
    with_scratch(for_sums, &mut |for_sums| {
        for cols in ranges(n, width) {
            let mut c = c.block(0..m, cols.clone());
            for terms in ranges(k, PRODUCT_BLOCK) {
                let a = a.block(0..m, terms.clone());
                let b = b.block(terms.clone(), cols.clone());
                if terms.start == 0 {
                    stream_block(s, &a, &b, &mut c);
                } else {
                    let mut sums = MatrixMut::known(for_sums, m, cols.len(), cols.len());
                    stream_block(s, &a, &b, &mut sums);
                    add_matrix(s, &mut sums, &mut c);
                }
            }
        }
    });
}

#[inline(never)]
fn stream_block<S: Lanes<T>, T: Float>(
    s: S,
    a: &Factor<'_, T>,
    b: &Matrix<'_, T>,
    sums: &mut MatrixMut<'_, T>,
) {
    for terms in ranges(a.cols(), STREAMS) {
        let join = if terms.start == 0 {
            Join::Replace
        } else {
            Join::Resume
        };
        let panels = as_panels(b.block(terms.clone(), 0..b.cols()));
        multiply(s, &a.block(0..a.rows(), terms), &panels, sums, join);
    }
}

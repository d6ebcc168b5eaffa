//! A few rows times a B that is stored by rows. Reading B is the cost, so it is read once, in place, and
//! widened in registers.
//!
//! A wide B is read a *slab* of a few rows at a time, from left to right, which hardware prefetchers can
//! follow. The sums of a block wait in memory between its slabs. A narrow B gives too few chains of
//! multiply-adds to hide their latency, so several blocks go at once.

use core::ops::Range;

use super::pack::{room_for_rows, rows_of};
use super::plan::{Plan, is_compact, is_dense};
use super::tile::{Join, put};
use crate::kernels::cache::prefetch_at;
use crate::kernels::enter::{apart, outline};
use crate::kernels::label;
use crate::kernels::operands::MAX_LANES;
use crate::kernels::order::PRODUCT_BLOCK;
use crate::kernels::pairwise::ranges;
use crate::kernels::scratch::with_scratch;
use crate::vector::{Lanes, Vector};
use crate::{Element, Factor, Float, Matrix, MatrixMut};

/// With more rows in A, packing B saves more than it costs.
const MOST_ROWS: usize = 16;
/// The sums between slabs stay in the first-level cache.
const SUM_BYTES: usize = 32 << 10;
/// A larger B is taken to come from memory.
const MEMORY_BYTES: usize = 4 << 20;
/// The most blocks that go at once.
const BLOCKS: usize = 4;
/// The registers in a row of the widest tile.
const WIDEST: usize = 8;

/// Whether this method can take the product, and is the fastest for it.
#[inline(always)]
pub(super) fn suits<S: Lanes<T::Wide>, T: Element>(
    a: &Factor<'_, T>,
    b: &Matrix<'_, T>,
    plan: Plan,
) -> bool {
    let (m, depth) = (a.rows(), a.cols().min(PRODUCT_BLOCK));
    let most = if b.cols() < Vector::<S, T::Wide>::LANES {
        1
    } else if size_of::<T>() == 2 || !is_dense(b) && !is_compact(b, depth) {
        MOST_ROWS
    } else {
        2
    };
    m <= most && room_for_rows(a, depth) * size_of::<T::Wide>() <= plan.spare_bytes() / 2
}

/// C = A·B, for one run.
#[inline(never)]
pub(super) fn product<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Matrix<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    plan: Plan,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    let (lanes, room) = (
        Vector::<S, T::Wide>::LANES,
        plan.spare_bytes() / size_of::<T::Wide>(),
    );
    let blocks = match n.div_ceil(lanes) {
        _ if m > 1 || room_for_rows(a, BLOCKS * PRODUCT_BLOCK) > room => 1,
        ..=2 => BLOCKS,
        3 | 4 => 2,
        _ => 1,
    };
    let for_a = room_for_rows(a, k.min(blocks * PRODUCT_BLOCK));
    let is_narrow = n <= WIDEST * lanes || is_compact(b, k.min(PRODUCT_BLOCK));
    let is_from_memory = k.saturating_mul(n) > MEMORY_BYTES / size_of::<T>();
    // With more rows, the hints cost up to a fifth if B is in a cache.
    let prefetches = !is_narrow && (is_from_memory || m <= 2 || size_of::<T>() == 2);
    let (slab, width) = if is_narrow {
        (PRODUCT_BLOCK, n)
    } else {
        let most = (room - for_a).min(SUM_BYTES / size_of::<T::Wide>()) / m.next_power_of_two();
        // Deeper slabs save loads and stores of the sums, but memory is slower with more rows side by side.
        let slab = if is_from_memory {
            8
        } else {
            (4 * m.next_power_of_two()).clamp(8, 32)
        };
        (slab, (most / (WIDEST * lanes)).max(1) * WIDEST * lanes)
    };
    let stride = if is_narrow {
        0
    } else {
        width.min(n).next_multiple_of(WIDEST * lanes)
    };
    with_scratch(for_a + m * stride, &mut |room| {
        let (for_a, sums) = room.split_at_mut(for_a);
        for cols in ranges(n, width) {
            let mut start = 0;
            while start < k {
                let is_interleaved = blocks > 1 && k - start >= blocks * PRODUCT_BLOCK;
                let end = k.min(start + PRODUCT_BLOCK * if is_interleaved { blocks } else { 1 });
                let mut pass = Pass {
                    a: rows_of(s, a, start..end, for_a),
                    b: b.block(start..end, 0..n),
                    c: c.reborrow(),
                    cols: cols.clone(),
                    sums,
                    stride,
                    prefetches,
                    join: plan.join.at(start),
                };
                if is_interleaved {
                    pass.interleaved(s);
                } else {
                    pass.by_slabs(s, slab);
                }
                start = end;
            }
        }
    });
}

/// Some columns of C, and one block of terms or a few.
struct Pass<'a, T: Element> {
    a: Matrix<'a, T::Wide>,
    /// These two have all the columns.
    b: Matrix<'a, T>,
    c: MatrixMut<'a, T::Wide>,
    cols: Range<usize>,
    /// The sums between slabs, in rows that are `stride` apart.
    sums: &'a mut [T::Wide],
    stride: usize,
    prefetches: bool,
    join: Join,
}

impl<T: Element> Pass<'_, T> {
    /// Does one block.
    #[inline(always)]
    fn by_slabs<S: Lanes<T::Wide>>(&mut self, s: S, slab: usize) {
        let m = self.a.rows();
        for terms in ranges(self.a.cols(), slab) {
            for rows in ranges(m, 4) {
                let terms = terms.clone();
                match rows.len() {
                    1 => self.slab::<S, 1, WIDEST>(s, rows.start, terms),
                    2 => self.slab::<S, 2, 4>(s, rows.start, terms),
                    3 => self.slab::<S, 3, 4>(s, rows.start, terms),
                    _ => {
                        if const { size_of::<Vector<S, T::Wide>>() == 32 } {
                            self.slab::<S, 4, 2>(s, rows.start, terms)
                        } else {
                            self.slab::<S, 4, 4>(s, rows.start, terms)
                        }
                    }
                }
            }
        }
    }

    /// Does these `terms` for `R` rows from `top` on, by tiles of `W` registers.
    #[inline(always)]
    fn slab<S: Lanes<T::Wide>, const R: usize, const W: usize>(
        &mut self,
        s: S,
        top: usize,
        terms: Range<usize>,
    ) {
        let (start, end) = (terms.start, terms.end);
        outline!(s, label::matmul, {
            let (lanes, n) = (Vector::<S, T::Wide>::LANES, self.b.cols());
            let (a, b) = (
                self.a.block(top..top + R, start..end),
                self.b.block(start..end, 0..n),
            );
            let edges = [start == 0, end == self.a.cols()];
            let mut col = self.cols.start;
            while self.cols.end - col >= W * lanes {
                let b = b.block(0..b.rows(), col..col + W * lanes);
                self.tile::<S, R, W, WHOLE>(s, &a, &b, (top, col), edges);
                col += W * lanes;
            }
            if col < self.cols.end {
                let b = &b;
                if const { R == 1 } && n < lanes {
                    self.tile::<S, R, 1, PARTIAL>(s, &a, b, (top, col), edges);
                } else if const { R == 1 } && n - col <= 4 * lanes {
                    self.tile::<S, R, 4, CLAMPED>(s, &a, b, (top, col), edges);
                } else {
                    self.tile::<S, R, W, CLAMPED>(s, &a, b, (top, col), edges);
                }
            }
        })
    }

    /// Does one tile of a slab, which may be its block's first and its last.
    #[inline(always)]
    fn tile<S: Lanes<T::Wide>, const R: usize, const W: usize, const EDGE: u8>(
        &mut self,
        s: S,
        a: &Matrix<'_, T::Wide>,
        b: &Matrix<'_, T>,
        (top, col): (usize, usize),
        [is_first, is_last]: [bool; 2],
    ) {
        apart!(s, {
            let lanes = Vector::<S, T::Wide>::LANES;
            let at = top * self.stride + col - self.cols.start;
            let mut sums = [[Vector::splat(s, Float::ZERO); W]; R];
            for r in 0..if is_first { 0 } else { R } {
                let waiting = &self.sums[at + r * self.stride..][..W * lanes];
                for w in 0..W {
                    sums[r][w] = Vector::load(s, &waiting[w * lanes..]);
                }
            }
            // The first rows prefetch the next slab.
            let ahead = b.stride().wrapping_mul(b.rows() * size_of::<T>());
            add_terms::<S, T, R, W, EDGE, 0>(
                a,
                b,
                col,
                &mut sums,
                if self.prefetches && top == 0 {
                    ahead
                } else {
                    0
                },
            );
            for r in 0..R {
                if is_last {
                    finish::<S, _, W, EDGE>(&sums[r], self.c.row_mut(top + r), col, self.join);
                } else {
                    let waiting = &mut self.sums[at + r * self.stride..][..W * lanes];
                    for w in 0..W {
                        sums[r][w].store(&mut waiting[w * lanes..]);
                    }
                }
            }
        })
    }

    /// Does two or four whole blocks of one row.
    #[inline(always)]
    fn interleaved<S: Lanes<T::Wide>>(&mut self, s: S) {
        outline!(s, label::matmul, {
            if self.a.cols() == 2 * PRODUCT_BLOCK {
                self.blocks::<S, 2, 4, CLAMPED>(s);
            } else if self.b.cols() < Vector::<S, T::Wide>::LANES {
                self.blocks::<S, BLOCKS, 1, PARTIAL>(s);
            } else {
                self.blocks::<S, BLOCKS, 2, CLAMPED>(s);
            }
        })
    }

    /// The same for `R` blocks. Each is a row of the tile.
    #[inline(always)]
    fn blocks<S: Lanes<T::Wide>, const R: usize, const W: usize, const EDGE: u8>(&mut self, s: S) {
        apart!(s, {
            let a = Matrix::fitting(self.a.row(0), R, PRODUCT_BLOCK, PRODUCT_BLOCK);
            let b = self.b.block(0..R * PRODUCT_BLOCK, 0..self.b.cols());
            let mut sums = [[Vector::splat(s, Float::ZERO); W]; R];
            add_terms::<S, T, R, W, EDGE, PRODUCT_BLOCK>(&a, &b, 0, &mut sums, 0);
            let blocks = sums;
            for (r, sums) in blocks.iter().enumerate() {
                finish::<S, _, W, EDGE>(sums, self.c.row_mut(0), 0, self.join.at(r));
            }
        })
    }
}

/// The tile has all of its columns, and B is given as just those.
const WHOLE: u8 = 0;
/// The tile reaches past B's last column. A register that would do so is moved left to end there.
const CLAMPED: u8 = 1;
/// B has fewer columns than one register.
const PARTIAL: u8 = 2;

/// Adds all the terms of `a` to the tile at `col`. Its row r reads B from row r·`APART` on.
#[inline(always)]
fn add_terms<
    S: Lanes<T::Wide>,
    T: Element,
    const R: usize,
    const W: usize,
    const EDGE: u8,
    const APART: usize,
>(
    a: &Matrix<'_, T::Wide>,
    b: &Matrix<'_, T>,
    col: usize,
    sums: &mut [[Vector<S, T::Wide>; W]; R],
    ahead: usize,
) {
    let (s, lanes) = (sums[0][0].token(), Vector::<S, T::Wide>::LANES);
    let (a, b, mut places) = (*a, *b, [0; W]);
    assert!(a.rows() == R && b.rows() == a.cols() + (R - 1) * APART);
    assert!(EDGE == PARTIAL || b.cols() >= lanes);
    for w in 0..W {
        places[w] = match EDGE {
            CLAMPED => (col + w * lanes).min(b.cols() - lanes),
            _ => w * lanes,
        };
    }
    for p in 0..a.cols() {
        if EDGE == WHOLE && ahead > 0 {
            prefetch_at(s, s.slice(b.row_span(p)), ahead);
        }
        // In this order only one register of B is live at a time.
        for w in 0..W {
            for r in 0..R {
                let row = s.slice(b.row_span(r * APART + p));
                let weight = Vector::splat(s, s.slice(a.row_span(r))[p]);
                let cells = match EDGE {
                    PARTIAL => T::load_partial(s, row),
                    _ => T::load(s, &row[places[w]..]),
                };
                sums[r][w] = weight.fused_mul_add(cells, sums[r][w]);
            }
        }
    }
}

/// Takes one row of the tile at `col` to its `row` of C.
#[inline(always)]
fn finish<S: Lanes<T>, T: Float, const W: usize, const EDGE: u8>(
    sums: &[Vector<S, T>; W],
    row: &mut [T],
    col: usize,
    join: Join,
) {
    let (s, lanes) = (sums[0].token(), Vector::<S, T>::LANES);
    if EDGE == PARTIAL {
        return put::<S, T, true>(sums[0], row, join);
    }
    let cells = &mut row[col..];
    let whole = if EDGE == WHOLE {
        W
    } else {
        cells.len() / lanes
    };
    let cells = if EDGE == WHOLE {
        &mut cells[..W * lanes]
    } else {
        cells
    };
    for w in 0..W {
        if w < whole {
            put::<S, T, false>(sums[w], &mut cells[w * lanes..], join);
        }
    }
    if EDGE == CLAMPED && cells.len() % lanes > 0 {
        // The last register ends with the remaining columns.
        let mut last = [T::ZERO; 2 * MAX_LANES];
        sums[W - 1].store(&mut last);
        let remaining = Vector::load(s, &last[lanes - cells.len() % lanes..]);
        put::<S, T, true>(remaining, &mut cells[whole * lanes..], join);
    }
}

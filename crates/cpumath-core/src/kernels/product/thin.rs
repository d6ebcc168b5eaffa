//! A few rows times a transposed matrix M. Packing M would cost more than the product, so each
//! square of it, a register on a side, is transposed in registers and used at once.
//!
//! A *strip* is a register's worth of M's rows. For each row of A it is one chain of multiply-adds, whose
//! latency is longer than the transposes take. So an A of one or two rows takes a few strips at once.

use core::ops::Range;

use super::pack::{room_for_rows, rows_of};
use super::plan::Plan;
use super::tile::{Join, put, put_cell};
use super::transpose::{Columns, load_transposed};
use crate::kernels::cache::CACHE_LINE;
use crate::kernels::enter::{apart, outline};
use crate::kernels::label;
use crate::kernels::operands::MAX_LANES;
use crate::kernels::order::PRODUCT_BLOCK;
use crate::kernels::pairwise::ranges;
use crate::kernels::scratch::with_scratch;
use crate::vector::{Lanes, Token, Vector};
use crate::{Element, Factor, Float, Matrix, MatrixMut};

/// The most rows that this method takes.
pub(super) const ROWS: usize = 8;
/// A larger M is prefetched. That costs up to a quarter if it is in a cache, and gains up to half if not.
const CACHED_BYTES: usize = 512 << 10;

/// C = A·Mᵀ, or with `transposes_c` its transpose, for one run.
#[inline(never)]
pub(super) fn product<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    m: &Matrix<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    plan: Plan,
    transposes_c: bool,
) {
    let k = a.cols();
    let prefetches = plan.is_large || m.rows().saturating_mul(k) > CACHED_BYTES / size_of::<T>();
    // The terms for which a copy of A has room.
    let depth = match room_for_rows(a, PRODUCT_BLOCK) * size_of::<T::Wide>() {
        0 => k,
        block => k.min((plan.spare_bytes().min(16 << 10) / block).max(1) * PRODUCT_BLOCK),
    };
    with_scratch(room_for_rows(a, depth), &mut |room| {
        for terms in ranges(k, depth) {
            let join = plan.join.at(terms.start);
            let a = rows_of(s, a, terms.clone(), room);
            let strips = match a.rows() {
                1 => {
                    if const { size_of::<Vector<S, T::Wide>>() == 64 } {
                        by_strips::<S, T, 1, 2>
                    } else {
                        by_strips::<S, T, 1, 3>
                    }
                }
                2 => by_strips::<S, T, 2, 2>,
                3 | 4 => by_strips::<S, T, 4, 1>,
                5 | 6 => by_strips::<S, T, 6, 1>,
                _ => by_strips::<S, T, ROWS, 1>,
            };
            let mut cells = Cells {
                c: c.reborrow(),
                join,
                is_transposed: transposes_c,
            };
            strips(s, &a, &m.block(0..m.rows(), terms), &mut cells, prefetches);
        }
    });
}

/// Where the sums go.
struct Cells<'a, T> {
    c: MatrixMut<'a, T>,
    /// For the first block.
    join: Join,
    is_transposed: bool,
}

/// The product for an A of at most `R` rows that needs no copy, by `N` strips at a time.
fn by_strips<S: Lanes<T::Wide>, T: Element, const R: usize, const N: usize>(
    s: S,
    a: &Matrix<'_, T::Wide>,
    m: &Matrix<'_, T>,
    cells: &mut Cells<'_, T::Wide>,
    prefetches: bool,
) {
    outline!(s, label::matmul, {
        let (width, step) = (Vector::<S, T::Wide>::LANES, step::<S, T>());
        let (m, line) = (*m, CACHE_LINE / size_of::<T>());
        let (k, n, mut top) = (m.cols(), m.rows(), 0);
        // Missing rows repeat the last.
        let mut rows = [&[][..]; R];
        for r in 0..R {
            rows[r] = &a.row(r.min(a.rows() - 1))[..k];
        }
        while top < n {
            // A strip that would reach past the last row is moved up to end there.
            let mut tops = [0; N];
            for i in 0..N {
                tops[i] = (top + i * width).min(n.saturating_sub(width));
            }
            let mut ahead = Ahead::new(&m, top + N * width, N * width, prefetches);
            for terms in ranges(k, PRODUCT_BLOCK) {
                let mut sums = [[Vector::splat(s, Float::ZERO); R]; N];
                let mut at = terms.start;
                if n >= width {
                    let mut strips = [m; N];
                    for i in 0..N {
                        strips[i] = m.block(tops[i]..tops[i] + width, 0..k);
                    }
                    while terms.end - at >= step {
                        if at % line == 0 {
                            ahead.fetch(s, N * width);
                        }
                        // The compiler would not unroll a loop here, and `sums` would be in memory.
                        add_columns(s, &rows, &strips[0], at, &mut sums[0]);
                        if const { N > 1 } {
                            add_columns(s, &rows, &strips[1], at, &mut sums[1]);
                        }
                        if const { N > 2 } {
                            add_columns(s, &rows, &strips[2], at, &mut sums[2]);
                        }
                        at += step;
                    }
                }
                // A copy, as these are indexed at run time and so cannot be in registers.
                let mut finished = sums;
                for i in 0..N {
                    let first = top + i * width;
                    if first < n {
                        let sums = &mut finished[i][..a.rows()];
                        if at < terms.end {
                            add_ragged(s, a, &m, tops[i], at..terms.end, sums);
                        }
                        cells.put(
                            sums,
                            first..n.min(first + width),
                            first - tops[i],
                            terms.start,
                        );
                    }
                }
            }
            top += N * width;
        }
    })
}

impl<T: Float> Cells<'_, T> {
    /// Takes the sums of the block that starts at term `start` to these `rows` of M, from lane `lane` on.
    #[inline(always)]
    fn put<S: Lanes<T>>(
        &mut self,
        sums: &[Vector<S, T>],
        rows: Range<usize>,
        lane: usize,
        start: usize,
    ) {
        let join = self.join.at(start);
        for r in 0..sums.len() {
            if !self.is_transposed && lane == 0 {
                put::<S, T, true>(sums[r], &mut self.c.row_mut(r)[rows.clone()], join);
                continue;
            }
            let mut lanes = [T::ZERO; MAX_LANES];
            sums[r].store(&mut lanes);
            for row in rows.clone() {
                let (i, j) = if self.is_transposed {
                    (row, r)
                } else {
                    (r, row)
                };
                put_cell(
                    lanes[lane + row - rows.start],
                    &mut self.c.row_mut(i)[j],
                    join,
                );
            }
        }
    }
}

/// Prefetches the next strips while the present ones are read. No hardware prefetcher follows so many rows.
struct Ahead {
    next: Option<*const u8>,
    /// The bytes from one cache line to the next within a call of `fetch`, and from one call to the next.
    steps: [usize; 2],
}

impl Ahead {
    /// For so many `rows` from `top` on, and a call of `fetch` for each cache line of a row.
    #[inline(always)]
    fn new<T>(m: &Matrix<'_, T>, top: usize, rows: usize, is_wanted: bool) -> Self {
        let first = m.data().as_ptr().wrapping_add(top.wrapping_mul(m.stride()));
        // Memory is fastest in the order of its addresses. Rows with gaps go side by side instead.
        let steps = if m.stride() == m.cols() {
            [CACHE_LINE, rows * CACHE_LINE]
        } else {
            [m.stride().wrapping_mul(size_of::<T>()), CACHE_LINE]
        };
        Self {
            next: (is_wanted && top < m.rows()).then_some(first.cast()),
            steps,
        }
    }

    #[inline(always)]
    fn fetch(&mut self, s: impl Token, rows: usize) {
        if let Some(next) = &mut self.next {
            for line in 0..rows {
                s.prefetch(next.wrapping_add(line.wrapping_mul(self.steps[0])));
            }
            *next = next.wrapping_add(self.steps[1]);
        }
    }
}

/// The terms in one turn of the inner loop. With fewer than four, the loop's own instructions would slow it.
const fn step<S: Lanes<T::Wide>, T: Element>() -> usize {
    Columns::<S, T>::COUNT.next_multiple_of(4)
}

/// Adds a [`step`] of terms of a strip, from term `at` on.
#[inline(always)]
fn add_columns<S: Lanes<T::Wide>, T: Element, const R: usize>(
    s: S,
    a: &[&[T::Wide]; R],
    strip: &Matrix<'_, T>,
    at: usize,
    sums: &mut [Vector<S, T::Wide>; R],
) {
    apart!(s, {
        let (count, row) = (
            Columns::<S, T>::COUNT,
            inlined!(|i| s.slice(strip.row_span(i))),
        );
        for part in 0..step::<S, T>() / count {
            let at = at + part * count;
            let columns = Columns::load(s, row, at);
            for p in 0..count {
                for r in 0..R {
                    let weight = Vector::splat(s, a[r][at..][..count][p]);
                    sums[r] = weight.fused_mul_add(columns.get(p), sums[r]);
                }
            }
        }
    })
}

/// Adds any `terms` of the rows of `m` from `top` on, which need not fill a register.
#[inline(always)]
fn add_ragged<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Matrix<'_, T::Wide>,
    m: &Matrix<'_, T>,
    top: usize,
    terms: Range<usize>,
    sums: &mut [Vector<S, T::Wide>],
) {
    outline!(s, label::matmul, {
        let (width, mut at) = (Vector::<S, T::Wide>::LANES, terms.start);
        while at < terms.end {
            let square = load_transposed(s, m, top, at);
            for r in 0..sums.len() {
                let (weights, mut sum) = (&s.slice(a.row_span(r))[at..terms.end], sums[r]);
                for i in 0..width {
                    if let Some(&weight) = weights.get(i) {
                        sum = Vector::splat(s, weight).fused_mul_add(square[i], sum);
                    }
                }
                sums[r] = sum;
            }
            at += width;
        }
    })
}

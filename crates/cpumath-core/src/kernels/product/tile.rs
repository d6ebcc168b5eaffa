//! The inner loop. A *tile* of C, up to six rows of a few registers each, stays in registers for a block of
//! terms. For each term it loads one row of B, and multiplies that by one broadcast element for each row of A.

use core::cell::RefCell;
use core::hint::black_box;

use super::ahead::{Ahead, INTERVAL};
use crate::kernels::cache::{CACHE_LINE, prefetch_at};
use crate::kernels::enter::{apart, outline};
use crate::kernels::label;
use crate::vector::{Lanes, Simd, Vector};
use crate::{Factor, Float, Matrix, MatrixMut};

/// The rows of a full tile.
pub(super) const TILE_ROWS: usize = 6;

/// Up to one block of B's rows, and what to prefetch while they are used.
#[derive(Clone, Copy)]
pub(super) struct Panels<'a, T> {
    pub cells: Matrix<'a, T>,
    /// Whether the columns are cut into panels of [`panel_width`], which lie one below the other.
    pub is_packed: bool,
    pub next_columns: NextColumns,
    pub ahead: Option<&'a RefCell<Ahead>>,
}

impl<'a, T> Panels<'a, T> {
    #[inline(always)]
    pub(super) fn in_place(cells: Matrix<'a, T>) -> Self {
        Self {
            cells,
            is_packed: false,
            next_columns: NextColumns::NOTHING,
            ahead: None,
        }
    }

    #[inline(always)]
    pub(super) fn packed(cells: Matrix<'a, T>) -> Self {
        Self {
            is_packed: true,
            ..Self::in_place(cells)
        }
    }
}

/// The stored columns of a transposed A that the next tiles will read. No hardware prefetcher follows
/// so long a stride.
#[derive(Clone, Copy)]
pub(super) struct NextColumns {
    start: *const u8,
    /// The bytes from one row of A to the next, and from one term to the next.
    steps: [usize; 2],
}

impl NextColumns {
    pub(super) const NOTHING: Self = Self {
        // A valid address, since prefetching an unmapped one is slow.
        start: &raw const *b"-".first().unwrap(),
        steps: [0; 2],
    };

    /// Starts one cache line after the first `rows` columns of `stored`.
    #[inline(always)]
    pub(super) fn after<T>(stored: &Matrix<'_, T>, rows: usize) -> Self {
        let start = stored.data().as_ptr().wrapping_add(rows).cast::<u8>();
        Self {
            start: start.wrapping_add(CACHE_LINE),
            steps: [size_of::<T>(), stored.stride().wrapping_mul(size_of::<T>())],
        }
    }
}

/// How a tile's sums are combined with C.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Join {
    /// They replace C.
    Replace,
    /// They are added to C.
    Add,
}

impl Join {
    /// For the block that starts with this term, if `self` is for the first block.
    #[inline(always)]
    pub(super) fn at(self, start: usize) -> Self {
        if start == 0 { self } else { Self::Add }
    }
}

/// The registers in a row of a tile. The tile and a row of B must fit in 16 (AVX2) or 32 registers.
const fn registers<S: Simd<T>, T: Float>() -> usize {
    if size_of::<S::Raw>() == 32 || cfg!(unoptimized) {
        2
    } else {
        4
    }
}

/// The columns of a tile.
pub(super) const fn panel_width<S: Simd<T>, T: Float>() -> usize {
    registers::<S, T>() * S::LANES
}

/// Multiplies `a`, which has at most a block of columns, by `b`.
#[inline(always)]
pub(super) fn multiply<S: Lanes<T>, T: Float>(
    s: S,
    a: &Factor<'_, T>,
    b: &Panels<'_, T>,
    c: &mut MatrixMut<'_, T>,
    join: Join,
) {
    if a.is_transposed {
        by_tile_rows::<S, T, true>(s, &a.stored, b, c, join);
    } else {
        by_tile_rows::<S, T, false>(s, &a.stored, b, c, join);
    }
}

/// With `TRANSPOSED`, the rows of A are the columns of `a`.
#[inline(never)]
fn by_tile_rows<S: Lanes<T>, T: Float, const TRANSPOSED: bool>(
    s: S,
    a: &Matrix<'_, T>,
    b: &Panels<'_, T>,
    c: &mut MatrixMut<'_, T>,
    join: Join,
) {
    let (m, mut row) = (c.rows(), 0);
    // An emulated multiply-add takes many instructions, so one row at a time keeps the CPU busy.
    if const { S::FUSED } {
        // Seven or eight last rows go as 4 + 3 or 4 + 4, as a tile of one or two rows cannot hide latency.
        let full = (m / TILE_ROWS).saturating_sub(usize::from(matches!(m % TILE_ROWS, 1 | 2)));
        if full > 0 {
            row = tile_rows::<S, T, TILE_ROWS, TRANSPOSED>(s, a, b, c, join, 0, TILE_ROWS * full);
        }
        if m - row >= 4 {
            row = tile_rows::<S, T, 4, TRANSPOSED>(s, a, b, c, join, row, m);
        }
        if m - row == 3 {
            row = tile_rows::<S, T, 3, TRANSPOSED>(s, a, b, c, join, row, m);
        }
        if m - row >= 2 {
            row = tile_rows::<S, T, 2, TRANSPOSED>(s, a, b, c, join, row, m);
        }
    }
    if row < m {
        tile_rows::<S, T, 1, TRANSPOSED>(s, a, b, c, join, row, m);
    }
}

/// Does `R` rows at a time, from `row` as far towards `end` as they fit, and returns where it stopped.
#[inline(always)]
fn tile_rows<S: Lanes<T>, T: Float, const R: usize, const TRANSPOSED: bool>(
    s: S,
    a: &Matrix<'_, T>,
    b: &Panels<'_, T>,
    c: &mut MatrixMut<'_, T>,
    join: Join,
    mut row: usize,
    end: usize,
) -> usize {
    outline!(s, label::matmul, {
        let (width, panel) = (Vector::<S, T>::LANES, panel_width::<S, T>());
        let (n, stride) = (c.cols(), c.stride());
        while row + R <= end {
            let mut tiles = TileRow::<T, R, TRANSPOSED> {
                rows: [&[]; R],
                a: if TRANSPOSED {
                    a.block(0..a.rows(), row..row + R)
                } else {
                    *a
                },
                c: &mut c.data[row * stride..],
                stride,
                join,
                ahead: b.ahead,
                next_columns: (
                    b.next_columns
                        .start
                        .wrapping_add(row * b.next_columns.steps[0]),
                    b.next_columns.steps[1],
                ),
            };
            if !TRANSPOSED {
                for r in 0..R {
                    tiles.rows[r] = s.slice(a.row_span(row + r));
                }
                // Hidden from the compiler, which would recompute each row's address in the inner loop.
                black_box(&mut tiles.rows);
            }
            let k = tiles.terms();
            // Where the next tile is in C, and in B's cells.
            let (mut col, mut top, mut left) = (0, 0, 0);
            while n - col >= panel {
                let cells = b.cells.block(top..top + k, left..left + panel);
                if const { registers::<S, T>() == 4 } {
                    tiles.tile::<S, 4, false>(s, cells, col, panel);
                } else {
                    tiles.tile::<S, 2, false>(s, cells, col, panel);
                }
                col += panel;
                (top, left) = if b.is_packed { (top + k, 0) } else { (0, col) };
            }
            if const { S::FUSED && registers::<S, T>() == 4 } && n - col >= 2 * width {
                let cells = b.cells.block(top..top + k, left..left + 2 * width);
                tiles.tile::<S, 2, false>(s, cells, col, 2 * width);
                (col, left) = (col + 2 * width, left + 2 * width);
            }
            while col < n {
                let cells = b
                    .cells
                    .block(top..top + k, left..b.cells.cols().min(left + width));
                tiles.tile::<S, 1, true>(s, cells, col, width.min(n - col));
                (col, left) = (col + width, left + width);
            }
            row += R;
        }
        row
    })
}

/// `R` rows of A and of C.
struct TileRow<'a, T, const R: usize, const TRANSPOSED: bool> {
    /// A's rows, unless it is `TRANSPOSED`.
    rows: [&'a [T]; R],
    /// If A is `TRANSPOSED`, the `R` stored columns that are its rows.
    a: Matrix<'a, T>,
    c: &'a mut [T],
    stride: usize,
    join: Join,
    /// The first address to prefetch, and the bytes to add for each term.
    next_columns: (*const u8, usize),
    ahead: Option<&'a RefCell<Ahead>>,
}

impl<T: Float, const R: usize, const TRANSPOSED: bool> TileRow<'_, T, R, TRANSPOSED> {
    #[inline(always)]
    fn terms(&self) -> usize {
        if TRANSPOSED {
            self.a.rows()
        } else {
            self.a.cols()
        }
    }

    /// Computes `cols` columns from `col` on. They fill `W` registers, unless `RAGGED` allows fewer.
    #[inline(always)]
    fn tile<S: Lanes<T>, const W: usize, const RAGGED: bool>(
        &mut self,
        s: S,
        b: Matrix<'_, T>,
        col: usize,
        cols: usize,
    ) {
        apart!(s, {
            let (width, k) = (Vector::<S, T>::LANES, self.terms());
            let mut sums = [[Vector::splat(s, T::ZERO); W]; R];
            if const { R > 2 && !RAGGED } && k >= 64 {
                let cells = &self.c[col..][..cols];
                for r in 0..R {
                    prefetch_at(s, cells, r * self.stride * size_of::<T>());
                }
            }
            let (a, mut rows) = (self.a, self.rows);
            for r in 0..if TRANSPOSED { 0 } else { R } {
                rows[r] = &rows[r][..k];
            }
            // Only the first tile in these rows prefetches: the others get a step of zero.
            let (next_columns, step) = (
                self.next_columns.0,
                core::mem::take(&mut self.next_columns.1),
            );
            assert!(b.rows() == k);
            let mut start = 0;
            while start < k {
                let mut end = k;
                if const { S::FUSED && R > 3 }
                    && let Some(ahead) = self.ahead
                    && !ahead.borrow().is_done()
                {
                    ahead.borrow_mut().fetch(s);
                    end = k.min(start + INTERVAL);
                }
                for p in start..end {
                    let mut registers = [sums[0][0]; W];
                    for w in 0..W {
                        registers[w] =
                            load::<S, T, RAGGED>(s, &s.slice(b.row_span(p))[w * width..]);
                    }
                    if TRANSPOSED && !RAGGED {
                        s.prefetch(next_columns.wrapping_add(p.wrapping_mul(step)));
                    }
                    for r in 0..R {
                        let weight = if TRANSPOSED {
                            s.slice(a.row_span(p))[r]
                        } else {
                            rows[r][p]
                        };
                        let weight = Vector::splat(s, weight);
                        for w in 0..W {
                            sums[r][w] = weight.fused_mul_add(registers[w], sums[r][w]);
                        }
                    }
                }
                start = end;
            }
            if self.join == Join::Add {
                self.write::<S, W, RAGGED>(&sums, col, cols, Join::Add);
            } else {
                self.write::<S, W, RAGGED>(&sums, col, cols, Join::Replace);
            }
        })
    }

    #[inline(always)]
    fn write<S: Lanes<T>, const W: usize, const RAGGED: bool>(
        &mut self,
        sums: &[[Vector<S, T>; W]; R],
        col: usize,
        cols: usize,
        join: Join,
    ) {
        for r in 0..R {
            let cells = &mut self.c[r * self.stride + col..][..cols];
            for w in 0..W {
                put::<S, T, RAGGED>(sums[r][w], &mut cells[w * Vector::<S, T>::LANES..], join);
            }
        }
    }
}

#[inline(always)]
fn load<S: Lanes<T>, T: Float, const RAGGED: bool>(s: S, x: &[T]) -> Vector<S, T> {
    if RAGGED && x.len() < Vector::<S, T>::LANES {
        Vector::load_partial(s, x)
    } else {
        Vector::load(s, x)
    }
}

/// Writes a register of sums to the start of `cells`, or adds it there.
#[inline(always)]
pub(super) fn put<S: Lanes<T>, T: Float, const RAGGED: bool>(
    mut sums: Vector<S, T>,
    cells: &mut [T],
    join: Join,
) {
    if join == Join::Add {
        sums = load::<S, T, RAGGED>(sums.token(), cells) + sums;
    }
    if RAGGED && cells.len() < Vector::<S, T>::LANES {
        sums.store_partial(cells);
    } else {
        sums.store(cells);
    }
}

/// Writes `sums` to `c`, or adds them there.
#[inline(always)]
pub(super) fn join_matrix<S: Lanes<T>, T: Float>(
    s: S,
    sums: &Matrix<'_, T>,
    c: &mut MatrixMut<'_, T>,
    join: Join,
) {
    outline!(s, label::matmul, {
        let (width, n) = (Vector::<S, T>::LANES, c.cols());
        for r in 0..c.rows() {
            let (sums, cells) = (&sums.row(r)[..n], &mut c.row_mut(r)[..n]);
            let mut col = 0;
            while n - col >= width {
                put::<S, T, false>(Vector::load(s, &sums[col..]), &mut cells[col..], join);
                col += width;
            }
            if col < n {
                put::<S, T, true>(
                    Vector::load_partial(s, &sums[col..]),
                    &mut cells[col..],
                    join,
                );
            }
        }
    })
}

/// Writes a finished block's sum to `cell`, or adds it there.
#[inline(always)]
pub(super) fn put_cell<T: Float>(sum: T, cell: &mut T, join: Join) {
    *cell = if join == Join::Add { *cell + sum } else { sum };
}

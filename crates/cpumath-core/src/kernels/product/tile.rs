//! The inner loops: a tile of C in registers, and the walk of such tiles over a block.

use core::hint::black_box;

use super::super::cache::{CACHE_LINE, prefetch_at};
use super::super::enter::outline;
use super::super::label;
use crate::vector::{Lanes, Simd, Vector};
use crate::{Factor, Float, Matrix, MatrixMut};

/// Up to one block of B's rows.
#[derive(Clone, Copy)]
pub(super) struct Panels<'a, T> {
    pub cells: Matrix<'a, T>,
    /// Whether the columns are cut into panels of [`panel_width`], which lie one below the other.
    pub is_packed: bool,
    pub later: Later,
}

/// The part of a transposed A to prefetch, as no hardware prefetcher follows a long stride.
#[derive(Clone, Copy)]
pub(super) struct Later {
    start: *const u8,
    /// The bytes from one row of A to the next, and from one term to the next.
    steps: [usize; 2],
}

impl Later {
    pub(super) const NOTHING: Self = Self {
        start: &raw const *b"-".first().unwrap(),
        steps: [0; 2],
    };

    /// What lies beyond the next `rows` rows of the transpose of `stored`.
    #[inline(always)]
    pub(super) fn after<T>(stored: &Matrix<'_, T>, rows: usize) -> Self {
        let start = stored.data().as_ptr().wrapping_add(rows).cast::<u8>();
        Self {
            start: start.wrapping_add(CACHE_LINE),
            steps: [size_of::<T>(), stored.stride().wrapping_mul(size_of::<T>())],
        }
    }
}

/// How a tile's sums meet C.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Join {
    /// They start at +0 and replace C.
    Replace,
    /// They start at +0 and are added to C.
    Add,
    /// They carry on from C, in the middle of a block.
    Resume,
}

impl Join {
    /// For the block that starts with this term.
    #[inline(always)]
    pub(super) fn of_block(start: usize) -> Self {
        if start == 0 { Self::Replace } else { Self::Add }
    }
}

/// The registers across a tile. Six rows of them, and one of B, fit in AVX2's 16 or the others' 32.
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
        in_bands::<S, T, true>(s, &a.stored, b, c, join);
    } else {
        in_bands::<S, T, false>(s, &a.stored, b, c, join);
    }
}

/// With `TURNED`, the rows of A are the columns of `a`.
#[inline(never)]
fn in_bands<S: Lanes<T>, T: Float, const TURNED: bool>(
    s: S,
    a: &Matrix<'_, T>,
    b: &Panels<'_, T>,
    c: &mut MatrixMut<'_, T>,
    join: Join,
) {
    let (m, mut row) = (c.rows(), 0);
    // An emulated multiply-add is long, so that one row of them keeps the core busy.
    if const { S::FUSED } {
        // Two bands of about four are faster than one of six and one of one or two.
        let sixes = (m / 6).saturating_sub(usize::from(matches!(m % 6, 1 | 2)));
        if sixes > 0 {
            row = bands::<S, T, 6, TURNED>(s, a, b, c, join, 0, 6 * sixes);
        }
        if m - row >= 4 {
            row = bands::<S, T, 4, TURNED>(s, a, b, c, join, row, m);
        }
        if m - row == 3 {
            row = bands::<S, T, 3, TURNED>(s, a, b, c, join, row, m);
        }
        if m - row >= 2 {
            row = bands::<S, T, 2, TURNED>(s, a, b, c, join, row, m);
        }
    }
    if row < m {
        bands::<S, T, 1, TURNED>(s, a, b, c, join, row, m);
    }
}

/// Does `R` rows at a time, from `row` as far towards `end` as they fit, and returns where it stopped.
#[inline(always)]
fn bands<S: Lanes<T>, T: Float, const R: usize, const TURNED: bool>(
    s: S,
    a: &Matrix<'_, T>,
    b: &Panels<'_, T>,
    c: &mut MatrixMut<'_, T>,
    join: Join,
    mut row: usize,
    end: usize,
) -> usize {
    outline(
        s,
        label::matmul,
        #[inline(always)]
        move || {
            let (width, panel) = (Vector::<S, T>::LANES, panel_width::<S, T>());
            let (n, stride) = (c.cols(), c.stride());
            while row + R <= end {
                let mut band = Band::<T, R, TURNED> {
                    rows: [&[]; R],
                    a: if TURNED {
                        a.block(0..a.rows(), row..row + R)
                    } else {
                        *a
                    },
                    c: &mut c.data[row * stride..],
                    stride,
                    join,
                    later: (
                        b.later.start.wrapping_add(row * b.later.steps[0]),
                        b.later.steps[1],
                    ),
                };
                if !TURNED {
                    for r in 0..R {
                        band.rows[r] = s.row(a, row + r);
                    }
                    // Or the compiler would find each row from the one before, in the inner loop.
                    black_box(&mut band.rows);
                }
                let k = band.terms();
                // Where the next tile is in C, and in B's cells.
                let (mut col, mut top, mut left) = (0, 0, 0);
                while n - col >= panel {
                    let cells = b.cells.block(top..top + k, left..left + panel);
                    if const { registers::<S, T>() == 4 } {
                        band.tile::<S, 4, false>(s, cells, col, panel);
                    } else {
                        band.tile::<S, 2, false>(s, cells, col, panel);
                    }
                    col += panel;
                    (top, left) = if b.is_packed { (top + k, 0) } else { (0, col) };
                }
                if const { S::FUSED && registers::<S, T>() == 4 } && n - col >= 2 * width {
                    let cells = b.cells.block(top..top + k, left..left + 2 * width);
                    band.tile::<S, 2, false>(s, cells, col, 2 * width);
                    (col, left) = (col + 2 * width, left + 2 * width);
                }
                while col < n {
                    let cells = b
                        .cells
                        .block(top..top + k, left..b.cells.cols().min(left + width));
                    band.tile::<S, 1, true>(s, cells, col, width.min(n - col));
                    (col, left) = (col + width, left + width);
                }
                row += R;
            }
            row
        },
    )
}

/// `R` rows of A and of C.
struct Band<'a, T, const R: usize, const TURNED: bool> {
    /// If not `TURNED`.
    rows: [&'a [T]; R],
    /// If `TURNED`, just these `R` columns.
    a: Matrix<'a, T>,
    c: &'a mut [T],
    stride: usize,
    join: Join,
    /// An address and a step for each term.
    later: (*const u8, usize),
}

impl<T: Float, const R: usize, const TURNED: bool> Band<'_, T, R, TURNED> {
    #[inline(always)]
    fn terms(&self) -> usize {
        if TURNED { self.a.rows() } else { self.a.cols() }
    }

    /// Does `cols` columns from `col` on. They fill `W` registers unless they are `RAGGED`.
    #[inline(always)]
    fn tile<S: Lanes<T>, const W: usize, const RAGGED: bool>(
        &mut self,
        s: S,
        b: Matrix<'_, T>,
        col: usize,
        cols: usize,
    ) {
        s.apart(
            #[inline(always)]
            move || {
                let (width, k) = (Vector::<S, T>::LANES, self.terms());
                let mut sums = [[Vector::splat(s, T::ZERO); W]; R];
                if self.join == Join::Resume {
                    for r in 0..R {
                        let cells = &self.c[r * self.stride + col..][..cols];
                        for w in 0..W {
                            sums[r][w] = load::<S, T, RAGGED>(s, &cells[w * width..]);
                        }
                    }
                } else if const { R > 2 && !RAGGED } && k >= 64 {
                    let cells = &self.c[col..][..cols];
                    for r in 0..R {
                        prefetch_at(s, cells, r * self.stride * size_of::<T>());
                    }
                }
                let (a, mut rows) = (self.a, self.rows);
                for r in 0..if TURNED { 0 } else { R } {
                    rows[r] = &rows[r][..k];
                }
                // The first tile of a band prefetches for all.
                let (later, step) = (self.later.0, core::mem::take(&mut self.later.1));
                assert!(b.rows() == k);
                for p in 0..k {
                    let mut registers = [sums[0][0]; W];
                    for w in 0..W {
                        registers[w] = load::<S, T, RAGGED>(s, &s.row(&b, p)[w * width..]);
                    }
                    if TURNED && !RAGGED {
                        s.prefetch(later.wrapping_add(p.wrapping_mul(step)));
                    }
                    for r in 0..R {
                        let weight = if TURNED { s.row(&a, p)[r] } else { rows[r][p] };
                        let weight = Vector::splat(s, weight);
                        for w in 0..W {
                            sums[r][w] = weight.fused_mul_add(registers[w], sums[r][w]);
                        }
                    }
                }
                if self.join == Join::Add {
                    self.write::<S, W, RAGGED>(&sums, col, cols, Join::Add);
                } else {
                    self.write::<S, W, RAGGED>(&sums, col, cols, Join::Replace);
                }
            },
        )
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

/// Joins a register of sums to the first of `cells`.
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

/// C += `other`.
#[inline(always)]
pub(super) fn add_matrix<S: Lanes<T>, T: Float>(
    s: S,
    other: &mut MatrixMut<'_, T>,
    c: &mut MatrixMut<'_, T>,
) {
    outline(
        s,
        label::matmul,
        #[inline(always)]
        move || {
            for r in 0..c.rows() {
                let (other, c) = (other.row_mut(r), c.row_mut(r));
                for col in 0..c.len().min(other.len()) {
                    c[col] += other[col];
                }
            }
        },
    )
}

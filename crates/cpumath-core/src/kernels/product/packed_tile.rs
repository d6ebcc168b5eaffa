//! The inner loop for a [packed](crate::packed) B. As in [`tile`](super::tile), some rows of C stay in
//! registers for a block of terms. Here B is widened as it is loaded, and has whole panels.

use core::hint::black_box;
use core::ops::Range;

use super::tile::{Join, TILE_ROWS, join_matrix, put};
use super::words::{load_words, widen_word};
use crate::kernels::cache::CACHE_LINE;
use crate::kernels::enter::outline;
use crate::kernels::label;
use crate::kernels::order::PRODUCT_BLOCK;
use crate::packed::PackedColumns;
use crate::vector::{Lanes, Token, Vector};
use crate::{Element, Float, Matrix, MatrixMut};

/// The most registers in a row of a tile: those of a panel on the scalar back end.
const MAX_REGISTERS: usize = 16;
/// The most columns in a tile.
const MAX_COLUMNS: usize = PackedColumns::<f32>::GROUP;

/// The bytes that prefetching must run ahead of reading to keep memory busy. Measured on a Zen 5.
const HEAD_START: usize = 16 << 10;

/// Where the tiles of one block prefetch the next. Each takes an equal share, so that memory is busy
/// during all of them, and not only during the first.
pub(super) struct Prefetch {
    next: *const u8,
    /// The passes over the block, one for each tile of rows.
    passes: usize,
}

impl Prefetch {
    /// For the block of the group `b` that starts at term `start`, and so many rows of A.
    #[inline(always)]
    pub(super) fn new<S: Lanes<T::Wide>, T: Element>(
        b: &PackedColumns<'_, T>,
        start: usize,
        rows: usize,
    ) -> Self {
        let passes = rows.div_ceil(TILE_ROWS);
        // A single tile reads in the order of the addresses, and so needs no more than a head start.
        let distance = if passes == 1 && panels::<S, T>(rows) == 4 {
            HEAD_START
        } else {
            PRODUCT_BLOCK / 2 * b.stride() * size_of::<T>()
        };
        Self {
            next: b
                .cells_from(start, 0)
                .as_ptr()
                .cast::<u8>()
                .wrapping_add(distance),
            passes,
        }
    }
}

/// The rows of each tile. Seven or eight last rows go as 4 + 3 or 4 + 4.
#[inline(always)]
pub(super) fn tile_heights<S: Token>(rows: usize) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    core::iter::from_fn(move || {
        let start = end;
        end += match rows - start {
            0 => return None,
            // An emulated multiply-add takes many instructions, so one row at a time keeps the CPU busy.
            _ if !S::FUSED => 1,
            7 | 8 => 4,
            left => left.min(TILE_ROWS),
        };
        Some(start..end)
    })
}

/// The panels in a tile of so many rows. Its sums take up to 12 of 16 registers (AVX2), or 24 of 32.
const fn panels<S: Lanes<T::Wide>, T: Element>(rows: usize) -> usize {
    let register = size_of::<Vector<S, T::Wide>>();
    let sums = match register {
        // Widening takes another register.
        32 if size_of::<T>() == 2 => 11,
        32 => 12,
        _ => 24,
    };
    match sums * register / CACHE_LINE / rows {
        _ if !S::FUSED => 1,
        4.. => 4,
        2.. => 2,
        _ => 1,
    }
}

/// Multiplies `a`, a tile's rows of the block that starts at term `start`, by that block of the group `b`.
/// `sums` has those rows, and at least the group's columns.
#[inline(always)]
pub(super) fn multiply<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Matrix<'_, T::Wide>,
    b: &PackedColumns<'_, T>,
    start: usize,
    sums: &mut MatrixMut<'_, T::Wide>,
    join: Join,
    prefetch: &mut Prefetch,
) {
    if const { !S::FUSED } {
        tiles::<S, T, 1, 4>(s, a, b, start, sums, join, prefetch);
    } else {
        fused_tiles::<S, T>(a.rows(), b.cols())(s, a, b, start, sums, join, prefetch);
    }
}

/// The tiles for so many rows, and a group of so many columns.
#[inline(always)]
fn fused_tiles<S: Lanes<T::Wide>, T: Element>(rows: usize, cols: usize) -> Tiles<S, T> {
    let panel = PackedColumns::<T>::PANEL;
    if const { panels::<S, T>(TILE_ROWS) > 1 } {
        // A narrow last group. Repeating a few rows costs less than computing the missing panels.
        match (rows, cols.div_ceil(panel)) {
            (3.., 1) => return tiles::<S, T, TILE_ROWS, 1>,
            (4.., 2) => return tiles::<S, T, TILE_ROWS, 2>,
            (5.., 3) => return tiles::<S, T, TILE_ROWS, 3>,
            _ => {}
        }
    }
    match rows {
        1 => tiles::<S, T, 1, 4>,
        2 => tiles::<S, T, 2, 4>,
        3 => tiles::<S, T, 3, 4>,
        4 => tiles::<S, T, 4, 4>,
        5 => tiles::<S, T, 5, 4>,
        _ => tiles::<S, T, TILE_ROWS, 4>,
    }
}

type Tiles<S, T> = fn(
    S,
    &Matrix<'_, <T as Element>::Wide>,
    &PackedColumns<'_, T>,
    usize,
    &mut MatrixMut<'_, <T as Element>::Wide>,
    Join,
    &mut Prefetch,
);

/// [`multiply`] for at most `R` rows, by tiles of at most `P` panels.
fn tiles<S: Lanes<T::Wide>, T: Element, const R: usize, const P: usize>(
    s: S,
    a: &Matrix<'_, T::Wide>,
    b: &PackedColumns<'_, T>,
    start: usize,
    out: &mut MatrixMut<'_, T::Wide>,
    join: Join,
    prefetch: &mut Prefetch,
) {
    outline!(s, label::matmul_packed, {
        let (lanes, panel) = (Vector::<S, T::Wide>::LANES, PackedColumns::<T>::PANEL);
        let panels = const {
            if panels::<S, T>(R) < P {
                panels::<S, T>(R)
            } else {
                P
            }
        };
        let (registers, step_bytes) = (panels * panel / lanes, 2 * panels * panel * size_of::<T>());
        let (k, mut rows) = (a.cols(), [&[][..]; R]);
        for r in 0..R {
            rows[r] = s.slice(a.row_span(r.min(a.rows() - 1)));
        }
        // Hidden from the compiler, which would recompute each row's address in the inner loop.
        black_box(&mut rows);
        let mut couples = [&[][..]; R];
        for r in 0..R {
            couples[r] = &rows[r].as_chunks::<2>().0[..k / 2];
        }
        let (mut ahead, pace) = (prefetch.next, step_bytes.div_ceil(prefetch.passes));
        let mut col = 0;
        while col < b.cols() {
            let cells = b.cells_from(start, col);
            let first = b.steps(cells, k / 2, panels);
            // With few registers, `bf16` words must be loaded again for the second term, and not kept.
            let second = if const { T::IS_BF16 && size_of::<Vector<S, T::Wide>>() == 32 } {
                b.steps(black_box(cells), k / 2, panels)
            } else {
                first
            };
            let mut sums = [[Vector::splat(s, Float::ZERO); MAX_REGISTERS]; R];
            let mut weights = [T::Wide::ZERO; R];
            for step in 0..k / 2 {
                for line in 0..step_bytes / CACHE_LINE {
                    s.prefetch(ahead.wrapping_add(line * CACHE_LINE));
                }
                ahead = ahead.wrapping_add(pace);
                for r in 0..R {
                    weights[r] = couples[r][step][0];
                }
                add_term::<S, T, R, 0>(&weights, s.slice(first.row_span(step)), &mut sums);
                for r in 0..R {
                    weights[r] = couples[r][step][1];
                }
                add_term::<S, T, R, 1>(&weights, s.slice(second.row_span(step)), &mut sums);
            }
            if k % 2 == 1 {
                for r in 0..R {
                    weights[r] = rows[r][k - 1];
                }
                let last = &b.cells_from(start + k - 1, col)[..2 * panels * panel];
                add_term::<S, T, R, 0>(&weights, last, &mut sums);
            }
            if out.rows() == R && out.cols() - col >= registers * lanes {
                for r in 0..R {
                    let cells = &mut out.row_mut(r)[col..][..registers * lanes];
                    for w in 0..registers {
                        put::<S, _, false>(sums[r][w], &mut cells[w * lanes..], join);
                    }
                }
            } else {
                let mut cells = [[T::Wide::ZERO; MAX_COLUMNS]; R];
                for r in 0..R {
                    for w in 0..registers {
                        sums[r][w].store(&mut cells[r][w * lanes..]);
                    }
                }
                let (rows, cols) = (out.rows(), out.cols().min(col + registers * lanes) - col);
                let cells = Matrix::fitting(cells.as_flattened(), rows, cols, MAX_COLUMNS);
                join_matrix(s, &cells, &mut out.block(0..rows, col..col + cols), join);
            }
            col += panels * panel;
        }
        prefetch.next = ahead;
    })
}

/// Adds the first or the second term of a `step` of whole panels, times each row's weight.
#[cfg_attr(not(unoptimized), inline(always))]
fn add_term<S: Lanes<T::Wide>, T: Element, const R: usize, const TERM: usize>(
    weights: &[T::Wide; R],
    step: &[T],
    sums: &mut [[Vector<S, T::Wide>; MAX_REGISTERS]; R],
) {
    let (s, lanes) = (sums[0][0].token(), Vector::<S, T::Wide>::LANES);
    let (panel, registers) = (PackedColumns::<T>::PANEL, step.len() / 2 / lanes);
    let mut cells = [sums[0][0]; MAX_REGISTERS];
    for w in 0..registers {
        let col = w * lanes;
        cells[w] = if const { T::IS_BF16 } {
            widen_word(load_words(s, &step[2 * col..]), TERM)
        } else {
            T::load(s, &step[2 * col - col % panel + TERM * panel..])
        };
    }
    // The shorter side of the tile is the inner loop, so that the fewest operands are live at a time.
    let (outer, inner) = (R.max(registers), R.min(registers));
    for i in 0..outer {
        for j in 0..inner {
            let (r, w) = if R < registers { (j, i) } else { (i, j) };
            sums[r][w] = Vector::splat(s, weights[r]).fused_mul_add(cells[w], sums[r][w]);
        }
    }
}

//! Copies of blocks of the factors: widened, row-major and contiguous.

use core::hint::black_box;

use super::super::cache::prefetch_at;
use super::super::enter::outline;
use super::super::label;
use super::super::operands::MAX_LANES;
use super::ranges;
use crate::vector::{Lanes, Vector};
use crate::{Element, Factor, Float, Matrix};

/// The rows that are copied side by side. As many fit in one set of a first-level cache.
const BAND: usize = 8;

/// The factor itself, if it needs no widening.
#[inline(always)]
pub(super) fn wide<'a, T: Element>(factor: &Factor<'a, T>) -> Option<Factor<'a, T::Wide>> {
    let m = factor.stored;
    (size_of::<T>() == size_of::<T::Wide>()).then(|| Factor {
        stored: Matrix::known(
            bytemuck::cast_slice(m.data()),
            m.rows(),
            m.cols(),
            m.stride(),
        ),
        is_transposed: factor.is_transposed,
    })
}

/// The room that [`copied`] needs for a block of `a` of this size.
#[inline(always)]
pub(super) fn room_to_copy<S: Lanes<T::Wide>, T: Element>(
    a: &Factor<'_, T>,
    rows: usize,
    cols: usize,
) -> usize {
    let (rows, cols) = if a.is_transposed {
        (cols, rows)
    } else {
        (rows, cols)
    };
    rows * cols.next_multiple_of(Vector::<S, T::Wide>::LANES)
}

/// A widened copy of the factor in `room`, in the same layout.
#[inline(always)]
pub(super) fn copied<'a, S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    room: &'a mut [T::Wide],
) -> Factor<'a, T::Wide> {
    let m = a.stored;
    let stride = m.cols().next_multiple_of(Vector::<S, T::Wide>::LANES);
    pack(s, &m.into(), stride, room);
    Factor {
        stored: Matrix::known(room, m.rows(), m.cols(), stride),
        is_transposed: a.is_transposed,
    }
}

/// Writes the factor's columns in panels of `panel`, a whole number of registers. Each is row-major.
#[inline(always)]
pub(super) fn pack<S: Lanes<T::Wide>, T: Element>(
    s: S,
    factor: &Factor<'_, T>,
    panel: usize,
    out: &mut [T::Wide],
) {
    outline(
        s,
        label::matmul_pack,
        #[inline(always)]
        move || {
            let (width, m) = (Vector::<S, T::Wide>::LANES, factor.stored);
            let (rows, cols) = (factor.rows(), factor.cols());
            // Where a register goes, after the one for the columns before it.
            let advance = |(at, in_panel): (usize, usize)| match in_panel + width {
                next if next < panel => (at + width, next),
                _ => (at + width + (rows - 1) * panel, 0),
            };
            if !factor.is_transposed && cols == panel && panel == 3 * width {
                // The copies of a transposed A on AVX2. Such short rows are best taken whole.
                for (r, out) in (0..rows).zip(out.chunks_exact_mut(3 * width)) {
                    let row = &s.row(&m, r)[..3 * width];
                    for w in 0..3 {
                        T::load(s, &row[w * width..]).store(&mut out[w * width..]);
                    }
                }
                return;
            }
            if !factor.is_transposed {
                for band in ranges(rows, BAND) {
                    let (mut col, mut place) = (0, (band.start * panel, 0));
                    let m = m.block(band, 0..cols);
                    while col < cols {
                        copy_register(s, &m, col, &mut out[place.0..], panel);
                        (col, place) = (col + width, advance(place));
                    }
                }
                return;
            }
            let (mut col, mut place) = (0, (0, 0));
            while col < cols {
                let mut row = 0;
                while row < rows {
                    let square = turned_square(s, &m, col, row);
                    let out = &mut out[place.0 + row * panel..];
                    for i in 0..width {
                        if i < rows - row {
                            square[i].store(&mut out[i * panel..]);
                        }
                    }
                    row += width;
                }
                (col, place) = (col + width, advance(place));
            }
        },
    )
}

/// Copies one register of each of `m`'s rows, from `col` on, to places `step` apart.
#[inline(always)]
fn copy_register<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: &Matrix<'_, T>,
    col: usize,
    out: &mut [T::Wide],
    step: usize,
) {
    let width = Vector::<S, T::Wide>::LANES;
    if m.rows() == BAND && col + width <= m.cols() {
        let mut registers = [Vector::splat(s, Float::ZERO); BAND];
        for r in 0..BAND {
            let cells = &s.row(m, r)[col..col + width];
            prefetch_at(
                s,
                &cells[..1],
                (BAND * size_of::<T>()).wrapping_mul(m.stride()),
            );
            registers[r] = T::load(s, cells);
        }
        let last = out.len().checked_sub(width).expect("there is room");
        for r in 0..BAND {
            assert!(r * step <= last);
            registers[r].store(&mut out[r * step..]);
        }
    } else {
        for r in 0..m.rows() {
            T::load_partial(s, &s.row(m, r)[col..]).store(&mut out[r * step..]);
        }
    }
}

/// The transpose of a square of `m` that is a register wide: register i has column `col` + i, from
/// `row` down. What lies outside the matrix is unspecified.
#[inline(always)]
pub(super) fn turned_square<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: &Matrix<'_, T>,
    row: usize,
    col: usize,
) -> [Vector<S, T::Wide>; MAX_LANES] {
    s.apart(
        #[inline(always)]
        move || {
            let width = Vector::<S, T::Wide>::LANES;
            let mut square = [Vector::splat(s, Float::ZERO); MAX_LANES];
            let m = m.block(row..m.rows(), col..m.cols());
            if m.rows() >= width && m.cols() >= width {
                let ahead = (MAX_LANES * size_of::<T>()).wrapping_mul(m.stride());
                for i in 0..width {
                    prefetch_at(s, &s.row(&m, i)[..1], ahead);
                    square[i] = T::load(s, s.row(&m, i));
                }
            } else {
                for i in 0..width {
                    if i < m.rows() {
                        square[i] = T::load_partial(s, s.row(&m, i));
                    }
                }
            }
            turn(&mut square);
            square
        },
    )
}

/// Transposes the first `LANES` registers.
#[inline(always)]
pub(super) fn turn<S: Lanes<T>, T: Float>(square: &mut [Vector<S, T>; MAX_LANES]) {
    // In the steps that each instruction set has: within 16-byte groups, and of whole groups.
    let (width, group) = (Vector::<S, T>::LANES, group::<S, T>());
    for step in 0..group.ilog2() {
        if const { size_of::<Vector<S, T>>() == 32 } && step > 0 {
            // For AVX2, LLVM would merge the two steps into half as many shuffles again.
            let zero = square[0].constant(black_box(T::ZERO));
            for i in 0..width {
                square[i] = square[i] | zero;
            }
        }
        stage::<S, _, false>(square, group, 1);
    }
    for _ in 0..(width / group).ilog2() {
        stage::<S, _, true>(square, width / group, group);
    }
}

/// The lanes in 16 bytes.
const fn group<S: Lanes<T>, T: Float>() -> usize {
    if Vector::<S, T>::LANES == 1 {
        1
    } else {
        16 / size_of::<T>()
    }
}

/// One step of transposing each set of `count` registers that are `step` apart.
#[inline(always)]
fn stage<S: Lanes<T>, T: Float, const GROUPS: bool>(
    square: &mut [Vector<S, T>; MAX_LANES],
    count: usize,
    step: usize,
) {
    let before = *square;
    for pair in 0..Vector::<S, T>::LANES / 2 {
        let (set, i) = (pair / (count / 2), pair % (count / 2));
        let first = set / step * step * count + set % step;
        let neighbours = [first + 2 * i * step, first + (2 * i + 1) * step];
        let halves = [first + i * step, first + (i + count / 2) * step];
        let (from, to) = if GROUPS {
            (neighbours, halves)
        } else {
            (halves, neighbours)
        };
        [square[to[0]], square[to[1]]] = before[0].token().leaf(
            before[from[0]],
            before[from[1]],
            (),
            #[inline(always)]
            |a, b, ()| {
                [
                    shuffle::<S, T, GROUPS, 0>(a, b),
                    shuffle::<S, T, GROUPS, 1>(a, b),
                ]
            },
        );
    }
}

/// With `GROUPS`, the even or odd groups of a and then of b. Otherwise the lanes of a and b in turn,
/// from the lower or upper half of each group.
#[inline(always)]
fn shuffle<S: Lanes<T>, T: Float, const GROUPS: bool, const HALF: usize>(
    a: Vector<S, T>,
    b: Vector<S, T>,
) -> Vector<S, T> {
    let (width, group) = (Vector::<S, T>::LANES, group::<S, T>());
    Vector::from_fn(
        a.token(),
        #[inline(always)]
        |lane| {
            let (start, i) = (lane - lane % group, lane % group);
            let (register, lane) = if GROUPS {
                (2 * start / width, (2 * start + HALF * group) % width + i)
            } else {
                (i % 2, start + (HALF * group + i) / 2)
            };
            [a, b][register].lane(lane)
        },
    )
}

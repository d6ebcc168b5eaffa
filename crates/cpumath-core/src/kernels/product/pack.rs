//! Packing: copying a block of a factor into the widened, contiguous rows that the inner loop reads.

use core::ops::Range;

use super::transpose::load_transposed;
use crate::factor::AnyFactor;
use crate::kernels::cache::prefetch_at;
use crate::kernels::enter::outline;
use crate::kernels::label;
use crate::kernels::operands::MAX_LANES;
use crate::kernels::pairwise::ranges;
use crate::vector::{Lanes, Vector};
use crate::{Element, Factor, Float, Matrix};

/// The rows that are copied together. More could exceed the associativity of a first-level cache.
const GROUP: usize = 8;

/// The factor itself, if it needs no widening.
#[inline(always)]
pub(super) fn without_widening<'a, T: Element>(
    factor: &Factor<'a, T>,
) -> Option<Factor<'a, T::Wide>> {
    (size_of::<T>() == size_of::<T::Wide>()).then(|| factor.cast())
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
        stored: Matrix::fitting(room, m.rows(), m.cols(), stride),
        is_transposed: a.is_transposed,
    }
}

/// The room that [`rows_of`] needs for so many terms.
#[inline(always)]
pub(super) fn room_for_rows<T: Element>(a: &Factor<'_, T>, terms: usize) -> usize {
    match without_widening(a) {
        Some(a) if !a.is_transposed => 0,
        _ => a.rows() * terms.next_multiple_of(MAX_LANES),
    }
}

/// These columns of `a`, widened and stored by rows. They are copied to `room` only if they must be.
#[inline(always)]
pub(super) fn rows_of<'a, S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'a, T>,
    terms: Range<usize>,
    room: &'a mut [T::Wide],
) -> Matrix<'a, T::Wide> {
    match without_widening(a) {
        Some(a) if !a.is_transposed => a.stored.block(0..a.rows(), terms),
        _ => copied_block(s, &(*a).into(), 0..a.rows(), terms, room),
    }
}

/// A widened copy in `room` of these rows and columns, stored by rows.
#[inline(never)]
pub(super) fn copied_block<'a, S: Lanes<W>, W: Float>(
    s: S,
    a: &AnyFactor<'_, W>,
    rows: Range<usize>,
    cols: Range<usize>,
    room: &'a mut [W],
) -> Matrix<'a, W> {
    let (height, width) = (rows.len(), cols.len());
    let stride = width.next_multiple_of(Vector::<S, W>::LANES);
    match a {
        AnyFactor::Wide(a) => pack(s, &a.block(rows, cols), stride, room),
        #[cfg(feature = "half")]
        AnyFactor::F16(a) => pack::<S, half::f16>(
            s,
            &a.block(rows, cols),
            stride,
            bytemuck::cast_slice_mut(room),
        ),
        #[cfg(feature = "half")]
        AnyFactor::Bf16(a) => pack::<S, half::bf16>(
            s,
            &a.block(rows, cols),
            stride,
            bytemuck::cast_slice_mut(room),
        ),
    }
    Matrix::fitting(room, height, width, stride)
}

/// Cuts the factor into row-major panels of `panel` columns, a whole number of registers, and writes
/// them one after the other.
#[inline(always)]
pub(super) fn pack<S: Lanes<T::Wide>, T: Element>(
    s: S,
    factor: &Factor<'_, T>,
    panel: usize,
    out: &mut [T::Wide],
) {
    outline!(s, label::matmul_pack, {
        let (width, m) = (Vector::<S, T::Wide>::LANES, factor.stored);
        let (rows, cols) = (factor.rows(), factor.cols());
        // From the place of one register of columns, in `out` and in its panel, to that of the next.
        let advance = |(at, in_panel): (usize, usize)| match in_panel + width {
            next if next < panel => (at + width, next),
            _ => (at + width + (rows - 1) * panel, 0),
        };
        if !factor.is_transposed && cols == panel && panel == 3 * width {
            // A transposed `f32` or `f64` A on AVX2 has rows of three registers, which are copied whole.
            for (r, out) in (0..rows).zip(out.chunks_exact_mut(3 * width)) {
                let row = &s.slice(m.row_span(r))[..3 * width];
                for w in 0..3 {
                    T::load(s, &row[w * width..]).store(&mut out[w * width..]);
                }
            }
            return;
        }
        if !factor.is_transposed {
            for group in ranges(rows, GROUP) {
                let (mut col, mut place) = (0, (group.start * panel, 0));
                let m = m.block(group, 0..cols);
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
                let square = load_transposed(s, &m, col, row);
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
    })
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
    if m.rows() == GROUP && col + width <= m.cols() {
        let mut registers = [Vector::splat(s, Float::ZERO); GROUP];
        for r in 0..GROUP {
            let cells = &s.slice(m.row_span(r))[col..col + width];
            prefetch_at(
                s,
                &cells[..1],
                (GROUP * size_of::<T>()).wrapping_mul(m.stride()),
            );
            registers[r] = T::load(s, cells);
        }
        let last = out.len().checked_sub(width).expect("there is room");
        for r in 0..GROUP {
            assert!(r * step <= last);
            registers[r].store(&mut out[r * step..]);
        }
    } else {
        for r in 0..m.rows() {
            T::load_partial(s, &s.slice(m.row_span(r))[col..]).store(&mut out[r * step..]);
        }
    }
}

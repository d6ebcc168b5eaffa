//! Transposing a square of a matrix in registers.

use core::hint::black_box;

use crate::kernels::cache::prefetch_at;
use crate::kernels::enter::apart;
use crate::kernels::operands::MAX_LANES;
use crate::vector::{Lanes, Vector};
use crate::{Element, Float, Matrix};

/// The transpose of a square of `m` that is a register on a side: register i has column `col` + i, from
/// `row` down. What lies outside the matrix is unspecified.
#[inline(always)]
pub(super) fn load_transposed<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: &Matrix<'_, T>,
    row: usize,
    col: usize,
) -> [Vector<S, T::Wide>; MAX_LANES] {
    apart!(s, {
        let width = Vector::<S, T::Wide>::LANES;
        let mut square = [Vector::splat(s, Float::ZERO); MAX_LANES];
        let m = m.block(row..m.rows(), col..m.cols());
        if m.rows() >= width && m.cols() >= width {
            let ahead = (MAX_LANES * size_of::<T>()).wrapping_mul(m.stride());
            for i in 0..width {
                prefetch_at(s, &s.slice(m.row_span(i))[..1], ahead);
                square[i] = T::load(s, s.slice(m.row_span(i)));
            }
        } else {
            for i in 0..width {
                if i < m.rows() {
                    square[i] = T::load_partial(s, s.slice(m.row_span(i)));
                }
            }
        }
        transpose(&mut square);
        square
    })
}

/// Transposes the first `LANES` registers.
#[inline(always)]
pub(super) fn transpose<S: Lanes<T>, T: Float>(square: &mut [Vector<S, T>; MAX_LANES]) {
    // Two kinds of shuffle are cheap everywhere: of lanes within 16-byte groups, and of whole groups.
    let (width, group) = (Vector::<S, T>::LANES, group::<S, T>());
    for step in 0..group.ilog2() {
        if const { size_of::<Vector<S, T>>() == 32 } && step > 0 {
            // An opaque zero keeps LLVM from merging two steps, which on AVX2 takes 50% more shuffles.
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
    for couple in 0..Vector::<S, T>::LANES / 2 {
        let (set, i) = (couple / (count / 2), couple % (count / 2));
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

/// With `GROUPS`, the even or odd groups of a and then of b. Otherwise the lanes of a and b in transpose,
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

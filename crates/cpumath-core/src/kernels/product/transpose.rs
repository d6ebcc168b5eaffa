//! Transposing a square of a matrix in registers.

use core::hint::black_box;

use super::words::{load_words, widen_word};
use crate::kernels::cache::prefetch_at;
use crate::kernels::enter::apart;
use crate::kernels::operands::MAX_LANES;
use crate::vector::shuffle::{GROUPS, GROUPS_IN_HALVES, LANES};
use crate::vector::{Lanes, Vector};
use crate::{Element, Float, Matrix};

/// The transpose of a square of `m` that is a register on a side: register i has column `col` + i, from
/// `row` down. What lies outside the matrix is unspecified.
#[inline(always)]
pub(in crate::kernels) fn load_transposed<S: Lanes<T::Wide>, T: Element>(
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

/// A few columns of a register's worth of rows, transposed. They take half the registers of a square, as
/// each is loaded from two rows, which saves a round of shuffles too. `bf16` goes two columns at a time.
pub(super) struct Columns<S: Lanes<T::Wide>, T: Element>([Vector<S, T::Wide>; MAX_LANES]);

impl<S: Lanes<T::Wide>, T: Element> Columns<S, T> {
    /// The rows that each register is loaded from.
    const PARTS: usize = if size_of::<Vector<S, T::Wide>>() >= 32 {
        2
    } else {
        1
    };
    const REGISTERS: usize = Vector::<S, T::Wide>::LANES / Self::PARTS;
    /// The number of columns.
    pub(super) const COUNT: usize = Self::REGISTERS * if T::IS_BF16 { 2 } else { 1 };

    /// The columns from `col` on, which must all be there. `row` gives each row.
    #[inline(always)]
    pub(super) fn load<'a>(s: S, row: impl Fn(usize) -> &'a [T], col: usize) -> Self {
        apart!(s, {
            let mut registers = [Vector::splat(s, Float::ZERO); MAX_LANES];
            for i in 0..Self::REGISTERS {
                let mut cells = [T::zeroed(); 2 * MAX_LANES];
                for part in 0..Self::PARTS {
                    let row = &row(i + part * Self::REGISTERS)[col..][..Self::COUNT];
                    cells[part * Self::COUNT..][..Self::COUNT].copy_from_slice(row);
                }
                registers[i] = if const { T::IS_BF16 } {
                    load_words(s, &cells)
                } else {
                    T::load(s, &cells)
                };
            }
            let group = group::<S, T::Wide>();
            for _ in 0..group.ilog2() {
                stage::<S, _, LANES>(&mut registers, Self::REGISTERS, group, 1);
            }
            if const { size_of::<Vector<S, T::Wide>>() == 64 } {
                stage::<S, _, GROUPS_IN_HALVES>(&mut registers, Self::REGISTERS, 2, group);
            }
            Self(registers)
        })
    }

    /// Column `i`, widened.
    #[inline(always)]
    pub(super) fn get(&self, i: usize) -> Vector<S, T::Wide> {
        if const { T::IS_BF16 } {
            widen_word(self.0[i / 2], i % 2)
        } else {
            self.0[i]
        }
    }
}

/// Transposes as many registers as one has lanes.
#[inline(always)]
pub(in crate::kernels) fn transpose<S: Lanes<T>, T: Float>(square: &mut [Vector<S, T>; MAX_LANES]) {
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
        stage::<S, _, LANES>(square, width, group, 1);
    }
    for _ in 0..(width / group).ilog2() {
        stage::<S, _, GROUPS>(square, width, width / group, group);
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

/// One step of transposing each set of `count` registers that are `step` apart, among the first `registers`.
#[inline(always)]
fn stage<S: Lanes<T>, T: Float, const KIND: u8>(
    square: &mut [Vector<S, T>; MAX_LANES],
    registers: usize,
    count: usize,
    step: usize,
) {
    let before = *square;
    for couple in 0..registers / 2 {
        let (set, i) = (couple / (count / 2), couple % (count / 2));
        let first = set / step * step * count + set % step;
        let neighbours = [first + 2 * i * step, first + (2 * i + 1) * step];
        let halves = [first + i * step, first + (i + count / 2) * step];
        let (from, to) = if KIND != LANES {
            (neighbours, halves)
        } else {
            (halves, neighbours)
        };
        [square[to[0]], square[to[1]]] = before[from[0]].shuffle::<KIND>(before[from[1]]);
    }
}

//! A few rows times a transposed matrix M. Packing M would cost more than the product, so each
//! square of it, a register on a side, is transposed in registers and used at once.

use super::pack::{pack, without_widening};
use super::tile::{Join, put, put_cell};
use super::transpose::{load_transposed, transpose};
use crate::kernels::cache::{CACHE_LINE, prefetch_at};
use crate::kernels::enter::{apart, outline};
use crate::kernels::label;
use crate::kernels::operands::MAX_LANES;
use crate::kernels::order::PRODUCT_BLOCK;
use crate::kernels::pairwise::ranges;
use crate::kernels::scratch::{Aligned, with_scratch};
use crate::vector::{Lanes, Vector};
use crate::{Element, Factor, Float, Matrix, MatrixMut};

/// The most rows that this method takes.
pub(super) const ROWS: usize = 8;

/// C = A·Mᵀ, or with `transposes_c` its transpose, for one run.
#[inline(never)]
pub(super) fn product<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    m: &Matrix<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    join: Join,
    transposes_c: bool,
) {
    let (rows, k) = (a.rows(), a.cols());
    let in_place = without_widening(a).filter(|a| !a.is_transposed);
    let stride = k.min(PRODUCT_BLOCK).next_multiple_of(MAX_LANES);
    with_scratch(
        if in_place.is_some() { 0 } else { rows * stride },
        &mut |room| {
            for terms in ranges(k, PRODUCT_BLOCK) {
                let a = match in_place {
                    Some(a) => a.stored.block(0..rows, terms.clone()),
                    None => {
                        pack(s, &a.block(0..rows, terms.clone()), stride, room);
                        Matrix::fitting(room, rows, terms.len(), stride)
                    }
                };
                let join = join.at(terms.start);
                block(s, &a, &m.block(0..m.rows(), terms), c, join, transposes_c);
            }
        },
    );
}

/// The same for one block of terms.
#[inline(always)]
fn block<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Matrix<'_, T::Wide>,
    m: &Matrix<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    join: Join,
    transposes_c: bool,
) {
    outline!(s, label::matmul, {
        let (width, a, m) = (Vector::<S, T::Wide>::LANES, *a, *m);
        // A strip is 16 rows of M. Short registers need several for it, whose chains of FMAs overlap.
        for strip in ranges(m.rows(), MAX_LANES) {
            let mut sums = const { Aligned([[T::Wide::ZERO; MAX_LANES]; ROWS]) };
            let sums = &mut sums.0[..a.rows()];
            let done = if strip.len() == MAX_LANES {
                whole_squares(s, &a, &m.block(strip.clone(), 0..m.cols()), sums)
            } else {
                0
            };
            for terms in ranges(m.cols() - done, width) {
                let terms = done + terms.start..done + terms.end;
                for part in ranges(strip.len(), width) {
                    let square = load_transposed(s, &m, strip.start + part.start, terms.start);
                    for r in 0..sums.len() {
                        let weights = &s.slice(a.row_span(r))[terms.clone()];
                        chain(weights, &square, &mut sums[r][part.start..]);
                    }
                }
            }
            for r in 0..sums.len() {
                if transposes_c {
                    for (row, &sum) in strip.clone().zip(&sums[r]) {
                        put_cell(sum, &mut c.row_mut(row)[r], join);
                    }
                } else {
                    let cells = &mut c.row_mut(r)[strip.clone()];
                    for part in ranges(strip.len(), width) {
                        let sums = Vector::load(s, &sums[r][part.start..]);
                        put::<S, _, true>(sums, &mut cells[part], join);
                    }
                }
            }
        }
    })
}

/// The fast path for a full `strip`: adds its terms a whole square at a time, and returns how many it did.
#[inline(always)]
fn whole_squares<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Matrix<'_, T::Wide>,
    strip: &Matrix<'_, T>,
    sums: &mut [[T::Wide; MAX_LANES]],
) -> usize {
    apart!(s, {
        let (width, mut at) = (Vector::<S, T::Wide>::LANES, 0);
        let ahead = (MAX_LANES * size_of::<T>()).wrapping_mul(strip.stride());
        assert!(strip.rows() == MAX_LANES && a.cols() == strip.cols() && a.rows() == sums.len());
        while strip.cols() - at >= width {
            for part in 0..MAX_LANES / width {
                let mut square = [Vector::splat(s, Float::ZERO); MAX_LANES];
                for i in 0..width {
                    let cells = &s.slice(strip.row_span(part * width + i))[at..][..width];
                    // Shorter registers would ask for each cache line several times.
                    if const { size_of::<Vector<S, T::Wide>>() == CACHE_LINE } {
                        prefetch_at(s, &cells[..1], ahead);
                    }
                    square[i] = T::load(s, cells);
                }
                transpose(&mut square);
                for r in 0..sums.len() {
                    chain(
                        &s.slice(a.row_span(r))[at..][..width],
                        &square,
                        &mut sums[r][part * width..],
                    );
                }
            }
            at += width;
        }
        at
    })
}

/// Adds each register of the square, times its weight, to `sums`.
#[inline(always)]
fn chain<S: Lanes<T>, T: Float>(weights: &[T], square: &[Vector<S, T>; MAX_LANES], sums: &mut [T]) {
    let (s, width) = (square[0].token(), Vector::<S, T>::LANES);
    let mut sum = Vector::load(s, sums);
    if weights.len() >= width {
        for i in 0..width {
            sum = Vector::splat(s, weights[i]).fused_mul_add(square[i], sum);
        }
    } else {
        for i in 0..width {
            if let Some(&weight) = weights.get(i) {
                sum = Vector::splat(s, weight).fused_mul_add(square[i], sum);
            }
        }
    }
    sum.store(sums);
}

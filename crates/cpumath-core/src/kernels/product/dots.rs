//! So few cells that they cannot fill a register. A cell's blocks are chains that do not depend on each
//! other, so here each lane takes a block.

use super::plan::Plan;
use super::tile::put_cell;
use super::transpose::Columns;
use crate::kernels::cache::{CACHE_LINE, prefetch_at};
use crate::kernels::enter::{apart, outline};
use crate::kernels::label;
use crate::kernels::operands::MAX_LANES;
use crate::kernels::order::PRODUCT_BLOCK;
use crate::vector::{Lanes, Vector};
use crate::{Element, Float, Matrix, MatrixMut};

/// The registers of blocks that go at once, to hide the latency of their chains.
const REGISTERS: usize = 2;
/// So many blocks are as fast in scalar code.
const SCALAR_BLOCKS: usize = 4;

/// C = A·Mᵀ, for one run.
#[inline(always)]
pub(super) fn product<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Matrix<'_, T>,
    m: &Matrix<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    plan: Plan,
) {
    let (join, prefetches) = (plan.join, plan.is_large);
    outline!(s, label::matmul, {
        let (width, k) = (Vector::<S, T::Wide>::LANES, a.cols());
        for r in 0..c.rows() {
            for col in 0..c.cols() {
                let (x, y, cell) = (a.row(r), m.row(col), &mut c.row_mut(r)[col]);
                let mut start = 0;
                while k - start >= SCALAR_BLOCKS * PRODUCT_BLOCK {
                    let blocks = ((k - start) / PRODUCT_BLOCK).min(REGISTERS * width);
                    let sums = in_lanes(s, [&x[start..], &y[start..]], blocks, prefetches);
                    for i in 0..blocks {
                        put_cell(sums[i / width].lane(i % width), cell, join.at(start));
                        start += PRODUCT_BLOCK;
                    }
                }
                let (whole, last) = in_scalars(s, &x[start..], &y[start..]);
                for sum in whole {
                    if k - start >= PRODUCT_BLOCK {
                        put_cell(sum, cell, join.at(start));
                        start += PRODUCT_BLOCK;
                    }
                }
                if start < k {
                    put_cell(last, cell, join.at(start));
                }
            }
        }
    })
}

/// The sums of the first `blocks` blocks, which are whole, one in each lane.
#[inline(always)]
fn in_lanes<S: Lanes<T::Wide>, T: Element>(
    s: S,
    factors: [&[T]; 2],
    blocks: usize,
    prefetches: bool,
) -> [Vector<S, T::Wide>; REGISTERS] {
    apart!(s, {
        let (width, line) = (Vector::<S, T::Wide>::LANES, CACHE_LINE / size_of::<T>());
        let mut sums = [Vector::splat(s, Float::ZERO); REGISTERS];
        // Missing blocks repeat the last.
        let (x, y) = (
            factors[0].as_chunks::<PRODUCT_BLOCK>().0,
            factors[1].as_chunks::<PRODUCT_BLOCK>().0,
        );
        let mut rows = [[(&x[0], &y[0]); MAX_LANES]; REGISTERS];
        for i in 0..blocks.next_multiple_of(width) {
            rows[i / width][i % width] = (&x[i.min(blocks - 1)], &y[i.min(blocks - 1)]);
        }
        let (mut at, mut ahead) = (0, blocks * PRODUCT_BLOCK * size_of::<T>());
        while at < PRODUCT_BLOCK {
            for register in 0..blocks.div_ceil(width) {
                // The blocks are read side by side, which no hardware prefetcher follows.
                if prefetches {
                    for factor in factors {
                        prefetch_at(s, &factor[..width * line], ahead);
                    }
                }
                ahead += width * CACHE_LINE;
                let (terms, rows) = (Columns::<S, T>::COUNT, &rows[register]);
                let (mut done, mut sum) = (0, sums[register]);
                while done < line {
                    let x = Columns::load(s, inlined!(|i| &rows[i].0[..]), at + done);
                    let y = Columns::load(s, inlined!(|i| &rows[i].1[..]), at + done);
                    for i in 0..terms {
                        sum = x.get(i).fused_mul_add(y.get(i), sum);
                    }
                    done += terms;
                }
                sums[register] = sum;
            }
            at += line;
        }
        sums
    })
}

/// The sums of the last few whole blocks, and of the terms after them.
#[inline(always)]
fn in_scalars<S: Lanes<T::Wide>, T: Element>(
    s: S,
    x: &[T],
    y: &[T],
) -> ([T::Wide; SCALAR_BLOCKS - 1], T::Wide) {
    apart!(s, {
        let (whole, rest) = (x.len() / PRODUCT_BLOCK, x.len() % PRODUCT_BLOCK);
        let (mut sums, mut last) = ([T::Wide::ZERO; SCALAR_BLOCKS - 1], T::Wide::ZERO);
        let (last_x, last_y) = (
            &x[whole * PRODUCT_BLOCK..][..rest],
            &y[whole * PRODUCT_BLOCK..][..rest],
        );
        if whole == 0 {
            for p in 0..rest {
                last = add_term(s, last_x[p], last_y[p], last);
            }
        } else {
            // Missing blocks repeat the one before, which takes no more time than the chains' latency.
            let mut blocks = [(x, y); SCALAR_BLOCKS - 1];
            for i in 0..blocks.len() {
                let start = i.min(whole - 1) * PRODUCT_BLOCK;
                blocks[i] = (&x[start..][..PRODUCT_BLOCK], &y[start..][..PRODUCT_BLOCK]);
            }
            for p in 0..PRODUCT_BLOCK {
                for i in 0..blocks.len() {
                    sums[i] = add_term(s, blocks[i].0[p], blocks[i].1[p], sums[i]);
                }
                if p < rest {
                    last = add_term(s, last_x[p], last_y[p], last);
                }
            }
        }
        (sums, last)
    })
}

/// x·y + `sum`, rounded once.
#[inline(always)]
fn add_term<S: Lanes<T::Wide>, T: Element>(s: S, x: T, y: T, sum: T::Wide) -> T::Wide {
    // The compiler keeps only the lane that is read.
    let (x, y) = (T::load(s, &[x; MAX_LANES]), T::load(s, &[y; MAX_LANES]));
    x.fused_mul_add(y, Vector::splat(s, sum)).lane(0)
}

//! A whole sum in the promised [`order`](super::order): each block in registers, and the blocks joined pairwise.

use super::block::{as_array, block, fold};
use super::enter::{enter, outline};
use super::operands::Operands;
use super::order::block_len;
use super::pairwise;
use crate::Float;
use crate::vector::{Label, Lanes, Vector};

/// The sum of one term for each position of the operands.
#[inline(always)]
pub(super) fn sum<S: Lanes<T>, T: Float, O: Operands<T>>(
    s: S,
    label: impl Label,
    operands: O,
    term: impl Fn(O::Loaded<S>) -> Vector<S, T> + Copy,
) -> T {
    sums(s, label, operands, as_array(term))[0]
}

/// `K` sums, reading each block of the operands from memory once.
#[inline(always)]
pub(super) fn sums<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    label: impl Label,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [T; K] {
    if operands.len() > block_len::<T>() {
        return long_sums(s, label, operands, terms);
    }
    enter!(s, block_sums::<S, T, O, K, false>(s, operands, terms))
}

/// [`sums`] out of line, for any length. Sums of several blocks and cold paths use it.
#[inline(always)]
pub(super) fn long_sums<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    label: impl Label,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [T; K] {
    let operands = operands.split_at(operands.len()).0;
    outline!(s, label, {
        let block = inlined!(move |part| {
            let operands = operands.part(part);
            if const { K == 1 } {
                return block_sums::<S, T, O, K, true>(s, operands, terms);
            }
            // Several sums need all the registers, which the compiler allots better outside a loop.
            outline!(s, label, block_sums::<S, T, O, K, true>(s, operands, terms))
        });
        pairwise::sums(operands.len(), block_len::<T>(), block)
    })
}

/// The sums of at most one block.
#[inline(always)]
fn block_sums<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize, const LEAF: bool>(
    s: S,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [T; K] {
    const { assert!(K <= 3) };
    let mut sums = [T::ZERO; K];
    if const { K > 1 && size_of::<Vector<S, T>>() <= 16 } {
        // 128-bit registers are too few for several sets of lanes, so each sum has a pass of its own.
        sums[0] = fold(block::<S, T, O, 1, LEAF>(s, operands, only::<_, _, K, 0>(terms))[0]);
        sums[1] = fold(block::<S, T, O, 1, LEAF>(s, operands, only::<_, _, K, 1>(terms))[0]);
        if const { K > 2 } {
            sums[2] = fold(block::<S, T, O, 1, LEAF>(s, operands, only::<_, _, K, 2>(terms))[0]);
        }
    } else {
        let registers = block::<S, T, O, K, LEAF>(s, operands, terms);
        for k in 0..K {
            sums[k] = fold(registers[k]);
        }
    }
    sums
}

/// Only term `N` of the `K`.
#[inline(always)]
fn only<L, V: Copy, const K: usize, const N: usize>(
    terms: impl Fn(L) -> [V; K] + Copy,
) -> impl Fn(L) -> [V; 1] + Copy {
    inlined!(move |loaded| [terms(loaded)[N]])
}

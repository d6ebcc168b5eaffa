//! A whole sum: step 3 of the [`order`](super::order), over the sums of blocks.

use super::block::{block, fold, single};
use super::enter::{enter, outline};
use super::operands::Operands;
use super::order::{block_len, split_point};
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
    sums(s, label, operands, single(term))[0]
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
    enter(
        s,
        #[inline(always)]
        move || block_sums::<S, T, O, K, false>(s, operands, terms),
    )
}

/// [`sums`] as only a call, for those that are long or rare.
#[inline(always)]
pub(super) fn long_sums<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    label: impl Label,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [T; K] {
    let operands = operands.split_at(operands.len()).0;
    branch(s, label, operands, terms)
}

/// Joins the sums of the blocks.
#[inline(never)]
fn branch<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    label: impl Label,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [T; K] {
    let Some(mid) = split_point(operands.len(), block_len::<T>()) else {
        return outline(
            s,
            label,
            #[inline(always)]
            move || block_sums::<S, T, O, K, true>(s, operands, terms),
        );
    };
    let (left, right) = operands.split_at(mid);
    let (mut left, right) = (
        branch(s, label, left, terms),
        branch(s, label, right, terms),
    );
    for k in 0..K {
        left[k] += right[k];
    }
    left
}

/// The sums of at most one block. A `LEAF` is nearly always a whole one.
#[inline(always)]
fn block_sums<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize, const LEAF: bool>(
    s: S,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [T; K] {
    const { assert!(K <= 3) };
    let mut sums = [T::ZERO; K];
    if const { K > 1 && size_of::<Vector<S, T>>() <= 16 } {
        // Narrow registers are too few for several sets of lanes, so the sums take turns.
        sums[0] = turn::<S, T, O, K, 0, LEAF>(s, operands, terms);
        sums[1] = turn::<S, T, O, K, 1, LEAF>(s, operands, terms);
        if const { K > 2 } {
            sums[2] = turn::<S, T, O, K, 2, LEAF>(s, operands, terms);
        }
    } else {
        let registers = block::<S, T, O, K, LEAF>(s, operands, terms);
        for k in 0..K {
            sums[k] = fold(registers[k]);
        }
    }
    sums
}

/// Sum `N` of `K`.
#[inline(always)]
fn turn<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize, const N: usize, const LEAF: bool>(
    s: S,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> T {
    let [register] = block::<S, T, O, 1, LEAF>(
        s,
        operands,
        #[inline(always)]
        move |loaded| [terms(loaded)[N]],
    );
    fold(register)
}

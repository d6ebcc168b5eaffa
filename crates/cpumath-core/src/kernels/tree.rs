//! A whole sum: step 3 of the [`order`](super::order), over the sums of blocks.

use super::block::{SHORT, any_block, block, fold, short, single};
use super::enter::enter;
use super::operands::Operands;
use super::order::{block_len, split_point};
use super::stream::is_stream;
use crate::Float;
use crate::vector::{Lanes, Vector};

/// Whether a sum of `len` terms is compiled into its caller. Others call code that all callers share.
#[inline(always)]
pub(super) fn is_inline<S: Lanes<T>, T: Float>(len: usize) -> bool {
    // Narrow registers take so long over a block that a call hardly shows, and so much code that a
    // second copy would.
    if const { size_of::<Vector<S, T>>() > 16 } {
        len <= block_len::<T>()
    } else {
        (1..=SHORT).contains(&len)
    }
}

/// The sum of one term for each position of the operands.
#[inline(always)]
pub(super) fn sum<S: Lanes<T>, T: Float, O: Operands<T>>(
    s: S,
    operands: O,
    term: impl Fn(O::Loaded<S>) -> Vector<S, T> + Copy,
) -> T {
    sums(s, operands, single(term))[0]
}

/// `K` sums, reading each block of the operands from memory once.
#[inline(always)]
pub(super) fn sums<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [T; K] {
    if is_inline::<S, T>(operands.len()) {
        return enter(
            s,
            #[inline(always)]
            move || {
                if const { size_of::<Vector<S, T>>() > 16 } {
                    fold_all(any_block(s, operands, false, terms))
                } else if const { K == 1 || Vector::<S, T>::LANES > 1 } {
                    fold_all(short(s, operands, terms))
                } else {
                    in_turn::<S, T, O, K, true>(s, operands, false, terms)
                }
            },
        );
    }
    long_sums(s, operands, terms)
}

/// [`sums`] as only a call, for those that are long or rare.
#[inline(always)]
pub(super) fn long_sums<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [T; K] {
    let operands = operands.split_at(operands.len()).0;
    if operands.len() <= block_len::<T>() {
        return leaf(s, operands, false, terms);
    }
    branch(s, operands, is_stream(operands.len() * O::BYTES), terms)
}

/// Joins the sums of the blocks. `streams` says whether to prefetch.
#[inline(never)]
fn branch<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    operands: O,
    streams: bool,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [T; K] {
    let Some(mid) = split_point(operands.len(), block_len::<T>()) else {
        return leaf(s, operands, streams, terms);
    };
    let (left, right) = operands.split_at(mid);
    let (mut left, right) = (
        branch(s, left, streams, terms),
        branch(s, right, streams, terms),
    );
    for k in 0..K {
        left[k] += right[k];
    }
    left
}

/// The sums of one block. Out of line, so that the recursion does not repeat its stack frame.
#[inline(never)]
fn leaf<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    operands: O,
    streams: bool,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [T; K] {
    enter(
        s,
        #[inline(always)]
        move || {
            // Knowing the limit, the compiler keeps SSE2's lanes in their registers.
            let limit = if const { Vector::<S, T>::LANES > 1 } {
                block_len::<T>()
            } else {
                usize::MAX
            };
            let operands = operands.split_at(operands.len().min(limit)).0;
            if const { K == 1 || size_of::<Vector<S, T>>() > 16 } {
                fold_all(block(s, operands, streams, terms))
            } else {
                in_turn::<S, T, O, K, false>(s, operands, streams, terms)
            }
        },
    )
}

/// The three sums of a block one after another, as narrow registers are too few for three sets of
/// lanes.
#[inline(always)]
fn in_turn<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize, const IS_SHORT: bool>(
    s: S,
    operands: O,
    streams: bool,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [T; K] {
    const { assert!(K == 1 || K == 3) };
    let mut sums = [T::ZERO; K];
    sums[0] = turn::<S, T, O, K, 0, IS_SHORT>(s, operands, streams, terms);
    sums[1] = turn::<S, T, O, K, 1, IS_SHORT>(s, operands, false, terms);
    sums[2] = turn::<S, T, O, K, 2, IS_SHORT>(s, operands, false, terms);
    sums
}

/// Sum `N` of `K`.
#[inline(always)]
fn turn<
    S: Lanes<T>,
    T: Float,
    O: Operands<T>,
    const K: usize,
    const N: usize,
    const IS_SHORT: bool,
>(
    s: S,
    operands: O,
    streams: bool,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> T {
    let term = single(
        #[inline(always)]
        move |loaded| terms(loaded)[N],
    );
    let [lanes] = if IS_SHORT {
        short(s, operands, term)
    } else {
        block(s, operands, streams, term)
    };
    fold(lanes)
}

#[inline(always)]
fn fold_all<S: Lanes<T>, T: Float, const K: usize>(registers: [Vector<S, T>; K]) -> [T; K] {
    let mut sums = [T::ZERO; K];
    for k in 0..K {
        sums[k] = fold(registers[k]);
    }
    sums
}

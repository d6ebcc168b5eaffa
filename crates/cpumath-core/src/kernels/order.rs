//! The order of summation, which is part of the API.
//!
//! There are L virtual lanes: 64 for `f32` and 32 for `f64`, whatever the registers hold. A block
//! is 64·L terms.
//!
//! 1. In a block, every lane starts at +0, and term i is added to lane i mod L, in order.
//! 2. The lanes fold by halves: lane j gains lane j + L/2, then lane j + L/4, and so on.
//! 3. More than one block is cut at [`split_point`], and the sum is left + right.
//!
//! `matvec_transposed` sums each column the same way with L = 1.
//!
//! A term is rounded at most 3 times as it is formed, 63 times in its lane and ⌈log₂(n/64)⌉ times
//! after that, so the error is at most (70 + log₂ n)·u·Σ|term|, with u half of `EPSILON`.

use super::enter;
use super::operands::{MAX_LANES, Operands, positions};
use super::stream::{CACHE_LINE, is_stream};
use crate::Float;
use crate::vector::{Isa, Lanes, Vector};

/// The number of terms that one lane adds in a row.
pub const DEPTH: usize = 64;

/// The bytes of all virtual lanes together.
const LANE_BYTES: usize = 256;

/// Sums of at most this many terms use only the registers that they need.
const SHORT: usize = MAX_LANES;
/// From this many registers on, it pays to align the loads.
const ALIGN_FROM: usize = 24;

/// The number of terms in a block of a sum in `T`.
///
/// ```
/// assert_eq!(cpumath_core::kernels::order::block_len::<f32>(), 4096);
/// ```
pub const fn block_len<T: Float>() -> usize {
    DEPTH * LANE_BYTES / size_of::<T>()
}

/// Where a sum of `len` terms is cut: after the largest power-of-two number of blocks that leaves
/// something over. `None` if there is only one block. `block_len` must be a power of two.
///
/// ```
/// use cpumath_core::kernels::order::split_point;
///
/// assert_eq!(split_point(4096, 4096), None);
/// assert_eq!(split_point(10_000, 4096), Some(8192));
/// ```
#[inline(always)]
pub const fn split_point(len: usize, block_len: usize) -> Option<usize> {
    if len > block_len {
        Some(1 << (len - 1).ilog2())
    } else {
        None
    }
}

/// The sum of one term for each position of the operands.
#[inline(always)]
pub(super) fn sum<S: Lanes<T>, T: Float, O: Operands<T>>(
    s: S,
    operands: O,
    term: impl Fn(O::Loaded<S>) -> Vector<S, T> + Copy,
) -> T {
    tree(
        s,
        operands,
        #[inline(always)]
        move |operands, streams| fold(one_block(s, operands, streams, term)),
        |a, b| a + b,
    )
}

/// Three sums, reading each block of the operands from memory once.
#[inline(always)]
pub(super) fn sums<S: Lanes<T>, T: Float, O: Operands<T>>(
    s: S,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; 3] + Copy,
) -> [T; 3] {
    tree(
        s,
        operands,
        #[inline(always)]
        move |operands, streams| {
            // Narrow registers are too few for three sets of lanes, so the sums take turns.
            let [a, b, c] = if const { size_of::<Vector<S, T>>() <= 16 } {
                [
                    one_block(
                        s,
                        operands,
                        streams,
                        #[inline(always)]
                        |loaded| terms(loaded)[0],
                    ),
                    one_block(
                        s,
                        operands,
                        false,
                        #[inline(always)]
                        |loaded| terms(loaded)[1],
                    ),
                    one_block(
                        s,
                        operands,
                        false,
                        #[inline(always)]
                        |loaded| terms(loaded)[2],
                    ),
                ]
            } else {
                block(s, operands, streams, terms)
            };
            [fold(a), fold(b), fold(c)]
        },
        |a, b| core::array::from_fn(|k| a[k] + b[k]),
    )
}

/// Joins the results of `leaf` on each block. Its second argument says whether to prefetch.
#[inline(always)]
fn tree<S: Isa, T: Float, O: Operands<T>, R>(
    s: S,
    operands: O,
    leaf: impl Fn(O, bool) -> R + Copy,
    join: impl Fn(R, R) -> R + Copy,
) -> R {
    if operands.len() <= block_len::<T>() {
        enter(
            s,
            #[inline(always)]
            move || leaf(operands, false),
        )
    } else {
        branch(
            s,
            operands,
            is_stream(operands.len() * O::BYTES),
            leaf,
            join,
        )
    }
}

#[inline(never)]
fn branch<S: Isa, T: Float, O: Operands<T>, R>(
    s: S,
    operands: O,
    streams: bool,
    leaf: impl Fn(O, bool) -> R + Copy,
    join: impl Fn(R, R) -> R + Copy,
) -> R {
    let Some(mid) = split_point(operands.len(), block_len::<T>()) else {
        return enter(
            s,
            #[inline(always)]
            move || leaf(operands, streams),
        );
    };
    let (left, right) = operands.split_at(mid);
    join(
        branch(s, left, streams, leaf, join),
        branch(s, right, streams, leaf, join),
    )
}

/// The last steps of the fold, inside one register.
#[inline(always)]
pub(super) fn fold<S: Lanes<T>, T: Float>(register: Vector<S, T>) -> T {
    register.fold(
        #[inline(always)]
        |a, b| a + b,
    )
}

/// [`block`] for a single sum.
#[inline(always)]
pub(super) fn one_block<S: Lanes<T>, T: Float, O: Operands<T>>(
    s: S,
    operands: O,
    streams: bool,
    term: impl Fn(O::Loaded<S>) -> Vector<S, T> + Copy,
) -> Vector<S, T> {
    block(
        s,
        operands,
        streams,
        #[inline(always)]
        |loaded| [term(loaded)],
    )[0]
}

/// Sums at most one block, and folds the virtual lanes of each sum down to one register.
#[inline(always)]
fn block<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    operands: O,
    streams: bool,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [Vector<S, T>; K] {
    let width = Vector::<S, T>::LANES;
    let registers = LANE_BYTES / size_of::<Vector<S, T>>();
    let zero = [Vector::splat(s, T::ZERO); K];
    // Cutting every slice to the same length lets the compiler drop the bounds checks.
    let mut rest = operands.split_at(operands.len()).0;
    if (1..=SHORT).contains(&rest.len()) {
        // Most lanes stay empty. Adding to −0 costs nothing, and the +0 at the end has the same
        // effect as lanes that start at +0.
        let nothing = [Vector::splat(s, -T::ZERO); K];
        let total = if size_of::<Vector<S, T>>() == CACHE_LINE && rest.len() < width {
            terms(rest.load_partial(s))
        } else if size_of::<Vector<S, T>>() == CACHE_LINE && rest.len() == width {
            terms(rest.load(s))
        } else {
            finish(s, &mut [nothing; SHORT][..SHORT / width], rest, terms)
        };
        return add(total, zero);
    }

    // Sized for the scalar back end. The loops unroll, and the unused part disappears.
    let mut lanes = [zero; 64];
    if size_of::<Vector<S, T>>() == CACHE_LINE && rest.len() >= ALIGN_FROM * width {
        // Every misaligned load would straddle two lines. Starting the rows `skew` terms late turns
        // all the virtual lanes by that much, which a fold by halves cannot see. The terms passed
        // over belong to the lanes that now come last.
        let skew = rest.address().wrapping_neg() % width;
        if skew > 0 {
            let head;
            (head, rest) = rest.split_at(skew);
            let head = terms(head.load_partial(s));
            for k in 0..K {
                lanes[registers - 1][k] = zero[k] + rotate(head[k], skew);
            }
        }
    }
    // Four registers are too short a turn to hide the loop's own instructions.
    while registers == 4 && !O::GATHERS && !streams && rest.len() >= 2 * registers * width {
        let rows;
        (rows, rest) = rest.split_at(2 * registers * width);
        for r in 0..2 * registers {
            lanes[r % registers] = add(
                lanes[r % registers],
                terms(rows.split_at(r * width).1.load(s)),
            );
        }
    }
    while rest.len() >= registers * width {
        let row;
        (row, rest) = rest.split_at(registers * width);
        if streams {
            row.prefetch(s);
        }
        for r in 0..registers {
            lanes[r] = add(lanes[r], terms(row.split_at(r * width).1.load(s)));
        }
    }
    finish(s, &mut lanes[..registers], rest, terms)
}

/// Adds a last row, which may stop short, and folds the registers by halves.
#[inline(always)]
fn finish<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    lanes: &mut [[Vector<S, T>; K]],
    rest: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K],
) -> [Vector<S, T>; K] {
    let (width, registers) = (Vector::<S, T>::LANES, lanes.len());
    let zero = [Vector::splat(s, T::ZERO); K];
    if rest.len() > 0 {
        let ragged = rest.split_at(rest.len() - rest.len() % width).1;
        let mut last = if ragged.len() > 0 {
            terms(ragged.load_partial(s))
        } else {
            zero
        };
        // No early exit: with one, the compiler indexes the lanes at run time, in memory.
        for r in 0..registers {
            let term = if rest.len() >= (r + 1) * width {
                terms(rest.split_at(r * width).1.load(s))
            } else {
                core::mem::replace(&mut last, zero)
            };
            lanes[r] = add(lanes[r], term);
        }
    }

    for level in (0..registers.ilog2()).rev() {
        for r in 0..1 << level {
            lanes[r] = add(lanes[r], lanes[r + (1 << level)]);
        }
    }
    lanes[0]
}

#[inline(always)]
fn add<S: Lanes<T>, T: Float, const K: usize>(
    mut a: [Vector<S, T>; K],
    b: [Vector<S, T>; K],
) -> [Vector<S, T>; K] {
    for k in 0..K {
        a[k] = a[k] + b[k];
    }
    a
}

/// Lane i takes lane i + `count`, wrapping around.
#[inline(always)]
fn rotate<S: Lanes<T>, T: Float>(x: Vector<S, T>, count: usize) -> Vector<S, T> {
    let mut table = [T::ZERO; MAX_LANES];
    for i in 0..MAX_LANES {
        table[i] = x.lane(i % Vector::<S, T>::LANES);
    }
    positions(x.token())
        .int_add(x.word(count as u64))
        .lookup(&table)
}

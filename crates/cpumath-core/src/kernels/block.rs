//! The sum of one block: steps 1 and 2 of the [`order`](super::order), in registers.

use super::cache::CACHE_LINE;
use super::enter::apart;
use super::operands::{MAX_LANES, Operands, positions};
use super::order::LANE_BYTES;
use crate::Float;
use crate::vector::{Lanes, Vector};

/// Sums of at most this many terms use only the registers that they need.
const SHORT: usize = MAX_LANES;
/// From this many registers on, it pays to align the loads.
const ALIGN_FROM: usize = 24;

/// Adapts a term for the functions that compute `K` sums at once.
#[inline(always)]
pub(super) fn as_array<L, V>(term: impl Fn(L) -> V + Copy) -> impl Fn(L) -> [V; 1] + Copy {
    inlined!(move |loaded| [term(loaded)])
}

/// The last steps of the fold, inside one register.
#[inline(always)]
pub(super) fn fold<S: Lanes<T>, T: Float>(register: Vector<S, T>) -> T {
    register.fold(inlined!(|a, b| a + b))
}

/// [`block`] for one sum.
#[inline(always)]
pub(super) fn one_block<S: Lanes<T>, T: Float, O: Operands<T>>(
    s: S,
    operands: O,
    term: impl Fn(O::Loaded<S>) -> Vector<S, T> + Copy,
) -> Vector<S, T> {
    block::<S, T, O, 1, false>(s, operands, as_array(term))[0]
}

/// [`block`] for 1 to [`SHORT`] terms.
#[inline(always)]
fn short<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [Vector<S, T>; K] {
    let width = Vector::<S, T>::LANES;
    let rest = operands.split_at(operands.len().min(SHORT)).0;
    // Most lanes stay empty. They start at −0, as the compiler removes additions of that. Adding +0
    // at the end gives the same bits as lanes that start at +0.
    let total = if const { size_of::<Vector<S, T>>() == CACHE_LINE } && rest.len() < width {
        terms(rest.load_partial(s))
    } else if const { size_of::<Vector<S, T>>() == CACHE_LINE } && rest.len() == width
        || const { Vector::<S, T>::LANES == SHORT }
    {
        terms(rest.load(s))
    } else {
        let nothing = [Vector::splat(s, -T::ZERO); K];
        finish(s, &mut [nothing; SHORT][..SHORT / width], rest, terms)
    };
    add(total, [Vector::splat(s, T::ZERO); K])
}

/// Sums at most one block, and folds the virtual lanes of each sum down to one register.
/// A `LEAF` of a longer sum is nearly always a whole block, so other lengths take a path with less code.
#[inline(always)]
pub(super) fn block<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize, const LEAF: bool>(
    s: S,
    operands: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K] + Copy,
) -> [Vector<S, T>; K] {
    if const { !LEAF } && (1..=SHORT).contains(&operands.len()) {
        return short(s, operands, terms);
    }
    apart!(s, {
        let width = Vector::<S, T>::LANES;
        let registers = LANE_BYTES / size_of::<Vector<S, T>>();
        let zero = [Vector::splat(s, T::ZERO); K];
        // Cutting every slice to the same length lets the compiler drop the bounds checks.
        let mut rest = operands.split_at(operands.len()).0;
        // Sized for the scalar back end. The loops unroll, and the unused part disappears.
        let mut lanes = [zero; 64];
        if const { size_of::<Vector<S, T>>() == CACHE_LINE } && rest.len() >= ALIGN_FROM * width {
            // Every misaligned load would straddle two cache lines, so the loop starts `skew` terms late.
            // That rotates the virtual lanes, which does not change a fold by halves. The skipped
            // terms belong to the lanes that now come last.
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
        // Unrolled twice: with four registers an iteration, the loop's overhead would show.
        while const { size_of::<Vector<S, T>>() == CACHE_LINE && !O::GATHERS }
            && rest.len() >= 2 * registers * width
        {
            let rows;
            (rows, rest) = rest.split_at(2 * registers * width);
            for r in 0..2 * registers {
                let loaded = rows.split_at(r * width).1.load(s);
                lanes[r % registers] = add(lanes[r % registers], terms(loaded));
            }
        }
        while rest.len() >= registers * width {
            let row;
            (row, rest) = rest.split_at(registers * width);
            for r in 0..registers {
                lanes[r] = add(lanes[r], terms(row.split_at(r * width).1.load(s)));
            }
        }
        if const { cfg!(target_family = "wasm") && size_of::<Vector<S, T>>() == 16 } {
            // In WebAssembly `finish` is not unrolled, so it gets a copy and `lanes` can stay in registers.
            if rest.len() == 0 {
                return halve(&mut lanes[..registers]);
            }
            let mut copy = *lanes.first_chunk::<16>().expect("there are 64");
            return finish(s, &mut copy, rest, terms);
        }
        if const { !LEAF || Vector::<S, T>::LANES == 1 } {
            return finish(s, &mut lanes[..registers], rest, terms);
        }
        // Each step adds to the first register and rotates them all, which again does not change the fold.
        while rest.len() > 0 {
            let head;
            (head, rest) = rest.split_at(rest.len().min(width));
            let loaded = if head.len() == width {
                head.load(s)
            } else {
                head.load_partial(s)
            };
            let mut carried = add(lanes[0], terms(loaded));
            for r in (0..registers).rev() {
                (carried, lanes[r]) = (lanes[r], carried);
            }
        }
        halve(&mut lanes[..registers])
    })
}

/// Adds the last terms, at most one to each virtual lane, and folds the registers by halves.
#[inline(always)]
fn finish<S: Lanes<T>, T: Float, O: Operands<T>, const K: usize>(
    s: S,
    lanes: &mut [[Vector<S, T>; K]],
    rest: O,
    terms: impl Fn(O::Loaded<S>) -> [Vector<S, T>; K],
) -> [Vector<S, T>; K] {
    apart!(s, {
        let (width, registers) = (Vector::<S, T>::LANES, lanes.len());
        let zero = [Vector::splat(s, T::ZERO); K];
        if rest.len() > 0 {
            // Cut to one length, all the operands share one mask for their partial loads.
            let whole = rest.len() / width * width;
            let ragged = rest.split_at(whole).1.split_at(rest.len() % width).0;
            let mut last = if const { Vector::<S, T>::LANES > 1 } && ragged.len() > 0 {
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

        halve(lanes)
    })
}

/// The first steps of the fold, between registers.
#[inline(always)]
pub(super) fn halve<S: Lanes<T>, T: Float, const K: usize>(
    lanes: &mut [[Vector<S, T>; K]],
) -> [Vector<S, T>; K] {
    for level in (0..lanes.len().ilog2()).rev() {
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

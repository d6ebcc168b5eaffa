//! Breaks the ties of the half types on vectors.
//!
//! With so few bits, ordinary data often has an `f32` result that is a midpoint of its type: the cube of
//! 7 is one in `bf16`. The general way to break such a tie takes one element at a time. A function that
//! has many gives a rule instead.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Vector};

use super::function::{Function, Inputs};
use super::operand::Operand;
use super::reader::{Reader, store_tail, store_whole};
use crate::arith::{Midpoints, Rounded};

/// A function with a rule for its ties.
pub trait TieRule<const N: usize>: Function<N> {
    /// For inputs of a half type whose `f32` result is the `midpoint`: a number with the sign of
    /// |exact result| − |midpoint|, in the lanes where that is known. Other lanes may hold anything.
    fn excess<S: Isa>(self, midpoint: Vector<S, f32>, inputs: Inputs<S, f32, N>)
    -> Rounded<S, f32>;
}

/// Moves each result whose tie the rule breaks by one step, toward the value that it should round to.
#[inline(always)]
pub fn apply<F: TieRule<N>, const N: usize>(
    f: F,
    backend: Backend,
    midpoints: Midpoints,
    inputs: &[Operand<'_, f32>; N],
    results: &mut [f32],
) {
    cpumath_simd::dispatch!(backend, s => sweep(f, s, midpoints, inputs, results));
}

#[inline(always)]
fn sweep<F: TieRule<N>, S: Isa, const N: usize>(
    f: F,
    s: S,
    midpoints: Midpoints,
    inputs: &[Operand<'_, f32>; N],
    results: &mut [f32],
) {
    break_ties(
        s,
        #[inline(always)]
        move || {
            let (lanes, len, mut results) = (Vector::<S, f32>::LANES, results.len(), [results]);
            let reader = Reader::new(f, s, inputs, &[], len / lanes * lanes);
            let mut at = 0;
            while at < len {
                let result = match results[0].get(at..at + lanes) {
                    Some(whole) => Vector::load(s, whole),
                    None => Vector::load_partial(s, &results[0][at..]),
                };
                let is_tie = midpoints.contain(result);
                if is_tie.any() {
                    let (excess, zero) = (
                        f.excess(result, reader.load(f, &[], at)),
                        result.constant(0.0),
                    );
                    let goes_away = excess.value.gt(zero)
                        | (excess.value.eq(zero) & midpoints.round_away(result));
                    let step = goes_away.select(result.word(1), result.word(u64::MAX));
                    let moved = [(is_tie & excess.settled).select(result.int_add(step), result)];
                    if !store_whole(moved, &mut results, at) {
                        store_tail(moved, &mut results, at);
                    }
                }
                at += lanes;
            }
        },
    );
}

/// Names this loop in a profile.
#[inline(always)]
fn break_ties<S: Isa>(s: S, f: impl FnOnce()) {
    cpumath_simd::enter_here!(s: S, f)
}

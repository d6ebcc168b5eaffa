//! Breaks the ties of the half types on vectors.
//!
//! With so few bits, ordinary data often has an `f32` result that is a midpoint of its type: the cube of
//! 7 is one in `bf16`. The general way to break such a tie takes one element at a time. A function that
//! has many gives a [rule](Function::tie_excess) instead.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Vector};

use super::function::Function;
use super::operand::Operand;
use super::reader::{Reader, store_tail, store_whole};
use crate::arith::Midpoints;

/// Moves each midpoint that the rule decides by one ULP of `f32`, toward the value that it should round
/// to. With no excess the exact result is that midpoint, and goes to the even neighbour.
///
/// Returns whether the caller must still look for midpoints.
#[inline(always)]
pub fn apply<F: Function<N, M>, const N: usize, const M: usize>(
    f: F,
    backend: Backend,
    midpoints: Midpoints,
    inputs: &[Operand<'_, f32>; N],
    results: [&mut [f32]; M],
) -> bool {
    if f.has_harmless_ties(inputs) {
        return false;
    }
    if const { F::HAS_TIE_RULE } {
        const { assert!(M == 1 || !F::HAS_TIE_RULE) };
        cpumath_simd::dispatch!(backend, s => sweep(f, s, midpoints, inputs, results[0]));
    }
    true
}

#[inline(always)]
fn sweep<F: Function<N, M>, S: Isa, const N: usize, const M: usize>(
    f: F,
    s: S,
    midpoints: Midpoints,
    inputs: &[Operand<'_, f32>; N],
    results: &mut [f32],
) {
    tie_rule(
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
                        f.tie_excess(result, reader.load(f, &[], at)),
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
fn tie_rule<S: Isa>(s: S, f: impl FnOnce()) {
    cpumath_simd::enter_here!(s: S, f)
}

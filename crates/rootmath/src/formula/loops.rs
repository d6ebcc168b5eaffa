//! A formula in a loop, on one thread.
//!
//! A short one is unrolled in the kernels' loops, a register at a time. A long one is compiled once, for two.

// Vector code must not pass through iterator adapters, which may be left out of line.
#![allow(clippy::needless_range_loop)]

use cpumath_core::kernels::custom::{self, VirtualLanes};
use cpumath_simd::dispatch;
use cpumath_simd::vector::{Token, Vector};

use super::closures::{Backend, PicksCopy, Steps};
use super::columns::{Column, Columns, Stored, read};
use super::lanes::On;
use super::memo::Memo;
use super::scope::Scope;
use super::value::Value;
use crate::driver::MOST_LANES;
use crate::forms::{Float, Of};

/// The formula's parameters are the inputs and then, if it has more, the old outputs.
#[inline]
pub fn map<
    F: Steps<T, N, O>,
    T: Float,
    A: Stored<T>,
    B: Stored<T>,
    const N: usize,
    const I: usize,
    const O: usize,
>(
    formula: &F,
    backend: crate::Backend,
    inputs: &[&[A]; I],
    outputs: [&mut [B]; O],
) {
    if const { !F::IS_SHORT } {
        return map_long(formula, backend, inputs, outputs);
    }
    let (formula, inputs) = (*formula, Columns::<T, I>::part(inputs, 0..outputs[0].len()));
    dispatch!(backend, s => custom::map_short(
        T::on(s),
        inputs,
        outputs,
        #[inline(always)]
        move |inputs, outputs| on_one_register(&formula, s, parameters(inputs, outputs)),
    ))
}

/// [`map`] in little code, for any types of elements.
#[inline(never)]
pub fn map_long<T: Float, B: Column<T>, const N: usize, const I: usize, const O: usize>(
    formula: &impl Steps<T, N, O>,
    backend: crate::Backend,
    inputs: &impl Columns<T, I>,
    outputs: [&mut [B]; O],
) {
    dispatch!(backend, s => long_loop(formula, s, inputs, outputs))
}

#[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
fn long_loop<S: Backend, T: Float, B: Column<T>, const N: usize, const I: usize, const O: usize>(
    formula: &impl Steps<T, N, O>,
    s: S,
    inputs: &impl Columns<T, I>,
    mut outputs: [&mut [B]; O],
) {
    let s = T::on(s.lanes());
    s.enter(
        #[inline(always)]
        move || {
            // A copy, so that the compiler knows that no store changes what it has captured.
            let (formula, memo) = (*formula, Memo::new());
            let (len, width) = (outputs[0].len(), Vector::<On<S::Lanes, T>, T>::LANES);
            // Cutting every slice to the same length lets the compiler drop the bounds checks.
            let inputs = inputs.part(0..len);
            for o in 0..O {
                outputs[o] = &mut core::mem::take(&mut outputs[o])[..len];
            }
            let mut at = 0;
            while at < len {
                let (mut old, end) = ([Vector::splat(s, T::ZERO); O], at + width);
                let given = if end <= len {
                    for o in 0..if I < N { O } else { 0 } {
                        old[o] = read::<_, T, B, false>(s, outputs[o], at);
                    }
                    inputs.read::<_, false>(s, at)
                } else {
                    custom::unlikely();
                    for o in 0..if I < N { O } else { 0 } {
                        old[o] = read::<_, T, B, true>(s, outputs[o], at);
                    }
                    inputs.read::<_, true>(s, at)
                };
                let results =
                    steps::<S::Lanes, T, N, O>(&formula, Some(&memo), parameters(given, old));
                if end > len {
                    custom::unlikely();
                    for o in 0..O {
                        B::write_tail(results[o], &mut outputs[o][at..]);
                    }
                    return;
                }
                for o in 0..O {
                    B::write_lanes(results[o], &mut outputs[o][at..end]);
                }
                at = end;
            }
        },
    );
}

/// The first pass of the sum of a short formula's first result.
#[inline]
pub fn short_sum<T: Float, A: Stored<T>, const N: usize, const O: usize>(
    formula: &impl Steps<T, N, O>,
    backend: crate::Backend,
    inputs: &[&[A]; N],
) -> T {
    let (formula, inputs) = (*formula, Columns::<T, N>::part(inputs, 0..inputs[0].len()));
    dispatch!(backend, s => custom::sum(
        T::on(s),
        inputs,
        #[inline(always)]
        move |inputs| on_one_register(&formula, s, inputs)[0],
    ))
}

/// The sums of each result over at most one block. With a `factor`, that multiplies every term.
#[inline(always)]
pub fn block_sums<T: Float, const N: usize, const O: usize>(
    formula: &impl Steps<T, N, O>,
    backend: crate::Backend,
    inputs: &impl Columns<T, N>,
    factor: Option<T>,
) -> [T; O] {
    dispatch!(backend, s => block_loop(formula, s, inputs, factor))
}

/// Out of line, so that the baseline's copy is not repeated in every caller.
#[inline(never)]
fn block_loop<S: Backend, T: Float, const N: usize, const O: usize>(
    formula: &impl Steps<T, N, O>,
    s: S,
    inputs: &impl Columns<T, N>,
    factor: Option<T>,
) -> [T; O] {
    let s = T::on(s.lanes());
    s.enter(
        #[inline(always)]
        move || {
            let (formula, memo) = (*formula, Memo::new());
            let (len, width) = (inputs.lengths()[0], Vector::<On<S::Lanes, T>, T>::LANES);
            let (inputs, mut lanes, mut at) = (inputs.part(0..len), [VirtualLanes::START; O], 0);
            // Read inside the loop, its setup would be hoisted piece by piece, which is much of a short sum's time.
            let whole = len - len % width;
            let tail = if whole < len {
                inputs.read::<_, true>(s, whole)
            } else {
                [Vector::splat(s, T::ZERO); N]
            };
            let mut sums = [T::ZERO; O];
            while at < len {
                let given = if at < whole {
                    inputs.read::<_, false>(s, at)
                } else {
                    tail
                };
                let terms = steps::<S::Lanes, T, N, O>(&formula, Some(&memo), given);
                if len <= width && factor.is_none() {
                    for o in 0..O {
                        sums[o] = VirtualLanes::sum_of_one(len, terms[o]);
                    }
                    return sums;
                }
                add_terms(&mut lanes, at, len - at, terms, factor);
                at += width;
            }
            for o in 0..O {
                sums[o] = lanes[o].fold(s);
            }
            sums
        },
    )
}

#[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
fn add_terms<S: cpumath_simd::vector::Lanes<T>, T: Float, const O: usize>(
    lanes: &mut [VirtualLanes; O],
    at: usize,
    left: usize,
    mut terms: [Vector<S, T>; O],
    factor: Option<T>,
) {
    if let Some(factor) = factor {
        custom::unlikely();
        for o in 0..O {
            terms[o] = terms[o] * factor;
        }
    }
    for o in 0..O {
        lanes[o].add(at, left, terms[o]);
    }
}

#[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
fn parameters<V: Copy, const N: usize, const I: usize, const O: usize>(
    inputs: [V; I],
    outputs: [V; O],
) -> [V; N] {
    let mut all = [outputs[0]; N];
    for n in 0..N {
        all[n] = if n < I { inputs[n] } else { outputs[n - I] };
    }
    all
}

#[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
fn steps<L: PicksCopy, T: Float, const N: usize, const O: usize>(
    formula: &impl Steps<T, N, O>,
    memo: Option<&Memo>,
    x: [Of<L::Token, T>; N],
) -> [Of<L::Token, T>; O] {
    let mut values = [Value::<L, T>(x[0]); N];
    for n in 0..N {
        values[n].0 = x[n];
    }
    let results = L::steps(formula, Scope::start(x[0].token(), memo), values);
    let mut lanes = [x[0]; O];
    for o in 0..O {
        lanes[o] = results[o].0;
    }
    lanes
}

/// Runs the steps in the first of their two registers. The compiler drops the work on the second.
///
/// A short formula has no function, loop or jump, so nothing depends on what the second holds.
#[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
fn on_one_register<S: Backend, T: Float, const N: usize, const O: usize>(
    formula: &impl Steps<T, N, O>,
    s: S,
    x: [Of<S, T>; N],
) -> [Of<S, T>; O] {
    let (lanes, mut buffer) = (T::on(s.lanes()), [T::ZERO; MOST_LANES]);
    let mut doubled = [Vector::splat(lanes, T::ZERO); N];
    for n in 0..N {
        x[n].store(&mut buffer);
        doubled[n] = Vector::load(lanes, &buffer);
    }
    let results = steps::<S::Lanes, T, N, O>(formula, None, doubled);
    let mut one = [x[0]; O];
    for o in 0..O {
        results[o].store(&mut buffer);
        one[o] = Vector::load(T::on(s), &buffer);
    }
    one
}

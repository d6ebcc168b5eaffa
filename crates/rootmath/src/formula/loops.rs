//! A formula in the kernels' loops, on one thread.
//!
//! A short one is unrolled as a kernel is, a register at a time. A long one is compiled once, for two.

// Vector code must not pass through iterator adapters, which may be left out of line.
#![allow(clippy::needless_range_loop)]

use cpumath_core::kernels::custom;
use cpumath_simd::dispatch;
use cpumath_simd::vector::Vector;

use super::closures::{Backend, Lanes, Steps};
use super::value::Value;
use super::values::Stored;
use crate::Float;
use crate::driver::MOST_LANES;
use crate::float::Of;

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
    inputs: [&[A]; I],
    outputs: [&mut [B]; O],
) {
    if const { !F::IS_SHORT } {
        return map_long(formula, backend, inputs, outputs);
    }
    let formula = *formula;
    dispatch!(backend, s => custom::map_short(
        T::on(s),
        inputs,
        outputs,
        #[inline(always)]
        move |inputs, outputs| on_one_register(&formula, s, parameters(inputs, outputs)),
    ))
}

/// [`map`] in little code.
#[inline(never)]
pub fn map_long<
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
    inputs: [&[A]; I],
    outputs: [&mut [B]; O],
) {
    dispatch!(backend, s => long_loop(formula, s.lanes(), inputs, outputs))
}

#[inline(always)]
fn long_loop<
    L: Lanes,
    T: Float,
    A: Stored<T>,
    B: Stored<T>,
    const N: usize,
    const I: usize,
    const O: usize,
>(
    formula: &impl Steps<T, N, O>,
    lanes: L,
    inputs: [&[A]; I],
    outputs: [&mut [B]; O],
) {
    // A copy, so that the compiler knows that no store changes what it has captured.
    let formula = *formula;
    custom::map_long(
        T::on(lanes),
        inputs,
        outputs,
        #[inline(always)]
        move |inputs, outputs| steps::<L, T, N, O>(&formula, parameters(inputs, outputs)),
    );
}

/// The first pass of the sum of a short formula.
#[inline]
pub fn short_sum<T: Float, A: Stored<T>, const N: usize, const O: usize>(
    formula: &impl Steps<T, N, O>,
    backend: crate::Backend,
    inputs: [&[A]; N],
) -> T {
    let formula = *formula;
    dispatch!(backend, s => custom::sum(
        T::on(s),
        inputs,
        #[inline(always)]
        move |inputs| on_one_register(&formula, s, inputs)[0],
    ))
}

#[inline(always)]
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

#[inline(always)]
fn steps<L: Lanes, T: Float, const N: usize, const O: usize>(
    formula: &impl Steps<T, N, O>,
    x: [Of<L, T>; N],
) -> [Of<L, T>; O] {
    let mut values = [Value::<L, T>(x[0]); N];
    for n in 0..N {
        values[n].0 = x[n];
    }
    let (results, mut lanes) = (L::steps(formula, values), [x[0]; O]);
    for o in 0..O {
        lanes[o] = results[o].0;
    }
    lanes
}

/// Runs the steps in the first of their two registers. The compiler drops the work on the second.
#[inline(always)]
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
    let (results, mut single) = (steps::<S::Lanes, T, N, O>(formula, doubled), [x[0]; O]);
    for o in 0..O {
        results[o].store(&mut buffer);
        single[o] = Vector::load(T::on(s), &buffer);
    }
    single
}

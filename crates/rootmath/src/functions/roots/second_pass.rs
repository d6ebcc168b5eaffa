//! The norm of a slice that is on or next to a midpoint, as that of a constant slice often is.
//!
//! # Method
//!
//! The sum of squares S is known roughly, so one bias B in (2S, 4S] serves the whole slice. The squares
//! are added to it as in [`square_sum`](super::square_sum), and the low parts of `f64` squares likewise to
//! a bias of 6uB. The n rounding errors of these two sums are at most uB and 4u²B each. They are multiples of
//! powers of two that are at least u and u² times the least nonzero square. So if that square is above
//! 4n·u·B, the errors too add up exactly. The side of the midpoint then follows as in
//! [`midpoint`](super::midpoint).

use cpumath_simd::vector::{Isa, Pair, Scalar, Simd, Vector};
use cpumath_simd::{Backend, dispatch};

use super::midpoint::side;
use super::square_sum::{UpToF32, norm_loop, total};
use crate::arith::{Bracket, DoubleWord, Graded, is_within, square_minus};
use crate::width::{U, Width};

/// The four sums, which add up to the sum of squares, and the least magnitude that is not zero.
type Parts = ([f64; 4], f64);

/// The end of `bracket` that is correctly rounded, unless the elements differ too much in magnitude. `rough`
/// is their sum of squares.
#[cold]
pub fn of_up_to_f32<E: UpToF32>(
    backend: Backend,
    x: &[E],
    rough: f64,
    bracket: Bracket<Scalar, f32>,
    reciprocal: bool,
) -> Option<f32> {
    let bias = bias(rough);
    let parts = dispatch!(backend, s => norm_loop(s, #[cfg_attr(not(unoptimized), inline(always))] move || widened_parts(s, x, bias)));
    decide(parts, x.len(), bias, bracket, reciprocal)
}

/// The same in `f64`.
#[cold]
pub fn of_f64(
    backend: Backend,
    x: &[f64],
    rough: f64,
    bracket: Bracket<Scalar, f64>,
    reciprocal: bool,
) -> Option<f64> {
    let bias = bias(rough);
    let parts = dispatch!(backend, s => norm_loop(s, #[cfg_attr(not(unoptimized), inline(always))] move || f64_parts(s, x, bias)));
    decide(parts, x.len(), bias, bracket, reciprocal)
}

fn bias(rough: f64) -> f64 {
    4.0 * f64::from_bits(rough.to_bits() & f64::INFINITY.to_bits())
}

#[cfg_attr(not(unoptimized), inline(always))]
fn widened_parts<S: Isa, E: UpToF32>(register: S, x: &[E], bias: f64) -> Parts {
    let s = Pair(register);
    let (mut high, mut low) = (Vector::splat(s.wide(), bias), Vector::splat(s.wide(), 0.0));
    let mut least = Vector::splat(s, f32::INFINITY);
    let mut chunks = x.chunks_exact(Vector::<Pair<S>, f32>::LANES);
    // Taking the tail first leaves one copy of the loop body, and no test of the length.
    let mut x = E::load_any(s, chunks.remainder());
    loop {
        let (wide, before) = (x.widen(), high);
        high = wide.mul_add(wide, before);
        low = low + square_minus(wide, high - before);
        least = lesser(x, least);
        let Some(chunk) = chunks.next() else { break };
        x = E::load_any(s, chunk);
    }
    (
        [total(register, high - bias), total(register, low), 0.0, 0.0],
        least_lane(least),
    )
}

#[cfg_attr(not(unoptimized), inline(always))]
fn f64_parts<S: Simd<f64>>(register: S, x: &[f64], bias: f64) -> Parts {
    let (s, low_bias) = (Pair(register), 6.0 * U * bias);
    let mut high = DoubleWord::of_float(Vector::splat(s, bias));
    let mut low = DoubleWord::of_float(Vector::splat(s, low_bias));
    let mut least = Vector::splat(s, f64::INFINITY);
    let mut chunks = x.chunks_exact(2 * S::LANES);
    let mut x = Vector::load_partial(s, chunks.remainder());
    loop {
        let square = DoubleWord::product(x, x);
        high = high.plus_smaller(DoubleWord::of_float(square.high));
        low = low.plus_smaller(DoubleWord::of_float(square.low));
        least = lesser(x, least);
        let Some(chunk) = chunks.next() else { break };
        x = Vector::load(s, chunk);
    }
    let sums = [
        total(register, high.high - bias),
        total(register, high.low),
        total(register, low.high - low_bias),
        total(register, low.low),
    ];
    (sums, least_lane(least))
}

/// The lesser of `least` and the float just below |x|. That is a quiet NaN for a zero, which `min` drops.
#[cfg_attr(not(unoptimized), inline(always))]
fn lesser<S: Simd<T>, T: Width>(x: Vector<S, T>, least: Vector<S, T>) -> Vector<S, T> {
    x.abs().int_sub(x.word(1)).min(least)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn least_lane<S: Simd<T>, T: Width>(least: Vector<S, T>) -> f64 {
    least
        .fold(
            #[cfg_attr(not(unoptimized), inline(always))]
            |a, b| a.min(b),
        )
        .to_f64()
}

#[inline(never)]
fn decide<T: Width>(
    (sums, least): Parts,
    len: usize,
    bias: f64,
    bracket: Bracket<Scalar, T>,
    reciprocal: bool,
) -> Option<T> {
    let splat = |x: f64| Vector::splat(Scalar, x);
    if !(least * least > 4.0 * U * len as f64 * bias && is_within(splat(bias), (-800, 800)).all()) {
        return None;
    }

    let [high, dropped, low, low_dropped] = sums.map(splat);
    let high = DoubleWord::sum(high, dropped);
    let low = DoubleWord::sum(low, low_dropped);
    let middle = DoubleWord::sum(high.low, low.high);
    let sum = Graded {
        high: high.high,
        middle: middle.high,
        low: middle.low + low.low,
    };
    side(sum, least, bracket, reciprocal)
}

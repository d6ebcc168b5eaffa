//! The norm of a slice, and its reciprocal. Special values are those of [`norm`](super::norm).
//!
//! # Method
//!
//! One pass gives the sum of squares in two `f64` words, with a bound on its error. If the root of
//! that sum cannot be rounded safely, a second pass forms the exact sum in integers. The result is
//! unique, so each back end adds in the order that suits it.
//!
//! `f32` squares are exact in `f64` and are simply added. `f64` squares are added to a bias B, a
//! power of two above their total. Each lane then stays in [B, 2B), so the amount d by which it grows
//! is exact, and the parts x² − d that it drops are added apart. A block's bias is guessed from
//! the block before it; if that proves too small, the block is added again.
//!
//! # Error budget
//!
//! Let a lane take k terms of a block of m, and let 8 cover the joining of lanes and the forming of
//! terms. In `f32` the error is at most (k + 8)·2^−53 of the sum. In `f64` each dropped part is at
//! most 2u·B, so the error is at most 2m·(k + 8)·u²·B. B ≥ 2^−916 makes that cover underflow too,
//! gradual or not.

use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Pair, Scalar, Simd, Vector};
use cpumath_simd::{Backend, dispatch};

use super::estimate::square_minus;
use super::is_safe;
use super::norm::{Norm, Rnorm, exact};
use super::square::root_of_pair;
use crate::driver::{Function, outlined};
use crate::exact::Root;
use crate::width::Width;

const U: f64 = <f64 as Width>::U;

/// Elements in a block. The error grows with the block, and the cost of joining lanes shrinks.
const BLOCK_F32: usize = 1 << 14;
const BLOCK_F64: usize = 1 << 11;

/// Fewer `f32` elements than this are added sooner than vector lanes are joined.
const FEW: usize = 12;

/// A sum of squares that is within `error`·2^−106 of `high` + `low`.
///
/// If `high` is NaN, so was an element. If it is infinite or past [`Width::SAFE`], the other
/// fields mean nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct SquareSum {
    pub(super) high: f64,
    pub(super) low: f64,
    pub(super) error: f64,
}

/// The rounded sum and its rounding error, by Knuth's method.
#[inline(always)]
fn exact_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

impl SquareSum {
    #[inline(always)]
    pub(crate) fn join(self, other: Self) -> Self {
        let (high, carry) = exact_sum(self.high, other.high);
        let rounding = (carry.abs() + self.low.abs() + other.low.abs()) * (2.1 / U);
        Self {
            high,
            low: carry + self.low + other.low,
            error: self.error + other.error + rounding,
        }
    }
}

/// `f32` or a narrower type, whose squares are exact in `f64`.
pub trait Short: Copy + Into<f64> {
    /// The first lanes' worth of `values`, or all of them and then zeros.
    fn load<S: Isa>(s: S, values: &[Self]) -> Vector<S, f32>;
}

impl Short for f32 {
    #[inline(always)]
    fn load<S: Isa>(s: S, values: &[f32]) -> Vector<S, f32> {
        if values.len() >= Vector::<S, f32>::LANES {
            Vector::load(s, values)
        } else {
            Vector::load_partial(s, values)
        }
    }
}

#[inline(always)]
pub(crate) fn square_sum_short<E: Short>(backend: Backend, x: &[E]) -> SquareSum {
    if x.len() < FEW {
        let high = x
            .iter()
            .map(|&x| x.into())
            .fold(0.0, |sum, x: f64| sum + x * x);
        return SquareSum {
            high,
            low: 0.0,
            error: high * (FEW as f64 / U),
        };
    }
    dispatch!(backend, s => outlined(s, #[inline(always)] move || {
        let (first, others) = x.split_at(x.len().min(BLOCK_F32));
        let mut total = widened_block(s, first);
        for block in others.chunks(BLOCK_F32) {
            total = total.join(widened_block(s, block));
        }
        total
    }))
}

#[inline(always)]
fn widened_block<S: Isa, E: Short>(register: S, block: &[E]) -> SquareSum {
    let (s, lanes) = (Pair(register), Vector::<Pair<S>, f32>::LANES);
    let mut sum = Vector::splat(s.wide(), 0.0);
    let mut chunks = block.chunks_exact(lanes);
    for chunk in &mut chunks {
        let x = E::load(s, chunk).widen();
        sum = x.mul_add(x, sum);
    }
    if !chunks.remainder().is_empty() {
        let x = E::load(s, chunks.remainder()).widen();
        sum = x.mul_add(x, sum);
    }
    let high = total(register, sum);
    SquareSum {
        high,
        low: 0.0,
        error: high * ((block.len() / lanes + 9) as f64 / U),
    }
}

/// The norm of up to four elements or its reciprocal, which need no loop.
#[inline(always)]
pub(crate) fn of_few(backend: Backend, x: &[f64], reciprocal: bool) -> Option<f64> {
    let element = |i| x.get(i).copied().unwrap_or(0.0);
    let one = if reciprocal { Rnorm::one } else { Norm::one };
    (x.len() <= 4).then(|| one(backend, element(0), [1, 2, 3].map(element)))
}

#[inline(always)]
pub(crate) fn square_sum_f64(backend: Backend, x: &[f64]) -> SquareSum {
    dispatch!(backend, s => outlined(s, #[inline(always)] move || square_sum_in(s, x)))
}

#[inline(always)]
fn square_sum_in<S: Simd<f64>>(s: S, x: &[f64]) -> SquareSum {
    // Four registers hide the latency of a long loop, but unfused products leave no room for them.
    if const { !S::FUSED && S::LANES > 1 } || x.len() <= 8 * S::LANES {
        biased_sum(s, Pair(s), x)
    } else {
        biased_sum(s, Pair(Pair(s)), x)
    }
}

/// Adds in the lanes of `wide`, which is a group of `s`'s registers.
#[inline(always)]
fn biased_sum<S: Simd<f64>, W: Simd<f64>>(s: S, wide: W, x: &[f64]) -> SquareSum {
    let head = Vector::load_partial(Pair(s), x);
    // So few elements say little about the rest, hence the extra room.
    let mut expected =
        total(s, head * head) * (16 * x.len().min(BLOCK_F64).div_ceil(2 * S::LANES)) as f64;
    let mut sum = SquareSum::default();
    let mut rest = x;
    while !rest.is_empty() {
        if expected.is_nan() || expected > f64::power_of_two(f64::SAFE.1 + 20) {
            return SquareSum {
                high: expected,
                ..sum
            };
        }
        let bias = f64::from_bits(
            expected.max(f64::power_of_two(-919)).to_bits() & f64::INFINITY.to_bits(),
        ) * 8.0;
        let (block, after) = rest.split_at(rest.len().min(BLOCK_F64));
        let part = biased_block(s, wide, block, bias);
        expected = part.high;
        // Otherwise the next bias is at least eight times this one, so the loop ends.
        if part.high < bias {
            sum = if rest.len() == x.len() {
                part
            } else {
                sum.join(part)
            };
            rest = after;
        }
    }
    sum
}

/// The sum of squares if `high` is below `bias`, and otherwise a rough one.
#[inline(always)]
fn biased_block<S: Simd<f64>, W: Simd<f64>>(
    register: S,
    s: W,
    block: &[f64],
    bias: f64,
) -> SquareSum {
    #[inline(always)]
    fn add<S: Simd<f64>>(
        x: Vector<S, f64>,
        [high, low]: [Vector<S, f64>; 2],
    ) -> [Vector<S, f64>; 2] {
        let grown = x.mul_add(x, high);
        [grown, low + square_minus(x, grown - high)]
    }
    let lanes = W::LANES;
    let mut sums = [Vector::splat(s, bias), Vector::splat(s, 0.0)];
    let mut chunks = block.chunks_exact(lanes);
    for chunk in &mut chunks {
        sums = add(Vector::load(s, chunk), sums);
    }
    if !chunks.remainder().is_empty() {
        sums = add(Vector::load_partial(s, chunks.remainder()), sums);
    }
    let weight = 2 * block.len() * (block.len() / lanes + 9);
    SquareSum {
        high: total(register, sums[0] - bias),
        low: total(register, sums[1]),
        error: bias * weight as f64,
    }
}

/// The sum of the lanes of up to four of `s`'s registers.
#[inline(always)]
fn total<S: Simd<f64>, W: Simd<f64>>(s: S, registers: Vector<W, f64>) -> f64 {
    let mut lanes = [-0.0; 32];
    registers.store(&mut lanes);
    let first = Vector::load(s, &lanes) + Vector::load(s, &lanes[S::LANES..]);
    let second = Vector::load(s, &lanes[2 * S::LANES..]) + Vector::load(s, &lanes[3 * S::LANES..]);
    (first + second).fold(
        #[inline(always)]
        |a, b| a + b,
    )
}

/// The `f32` norm of `x` or its reciprocal.
#[inline(always)]
pub(crate) fn finish_f32<E: Short>(
    backend: Backend,
    x: &[E],
    sum: SquareSum,
    reciprocal: bool,
) -> f32 {
    let root = Root {
        degree: 2,
        reciprocal,
    };
    if !sum.high.is_finite() {
        let is_infinite = sum.high.is_infinite() || has_infinity(backend, x);
        return if is_infinite {
            root.of_infinity()
        } else {
            f32::NAN
        };
    }
    if sum.high == 0.0 {
        return root.of_zero();
    }
    let length = Vector::splat(Scalar, sum.high + sum.low).sqrt().lane(0);
    let value = if reciprocal { 1.0 / length } else { length };
    // Beside the error of the sum of squares, 8u covers the roundings here.
    let margin = sum.error * (U * U) / sum.high + 8.0 * U;
    let ends = [1.0 - margin, 1.0 + margin].map(|factor| (value * factor) as f32);
    if ends[0] == ends[1] {
        ends[0]
    } else {
        exact(x.iter().map(|&x| x.into()), reciprocal)
    }
}

/// The norm of `x` or its reciprocal.
#[inline(always)]
pub(crate) fn finish_f64(backend: Backend, x: &[f64], sum: SquareSum, reciprocal: bool) -> f64 {
    let result = if in_range(sum) {
        round(sum, reciprocal)
    } else {
        out_of_range(backend, x, sum.high, reciprocal)
    };
    result.unwrap_or_else(|| exact(x.iter().copied(), reciprocal))
}

#[inline]
fn in_range(sum: SquareSum) -> bool {
    is_safe(Vector::splat(Scalar, sum.high)).all()
}

#[inline]
fn round(sum: SquareSum, reciprocal: bool) -> Option<f64> {
    let (high, low) = exact_sum(sum.high, sum.low);
    let mut estimate = root_of_pair(
        Vector::splat(Scalar, high),
        Vector::splat(Scalar, low),
        1,
        reciprocal,
    );
    // The root halves the sum's relative error, and an estimate counts it in quarters of u.
    estimate.error += 2.1 * U * sum.error / high;
    let rounded = estimate.round();
    (estimate.error < 0.25 && rounded.settled.all()).then(|| rounded.value.lane(0))
}

/// Settles special values, and adds very large or very small elements again, scaled.
#[cold]
fn out_of_range(backend: Backend, x: &[f64], high: f64, reciprocal: bool) -> Option<f64> {
    let root = Root {
        degree: 2,
        reciprocal,
    };
    let is_small = high < 1.0;
    if is_small
        && !any(
            backend,
            x,
            #[inline(always)]
            |x| x != 0.0,
        )
    {
        return Some(root.of_zero());
    } else if !is_small && has_infinity(backend, x) {
        return Some(root.of_infinity());
    } else if high.is_nan() {
        return Some(high);
    }
    let exponent = if is_small {
        f64::RESCALE
    } else {
        -f64::RESCALE
    };
    let mut buffer = [0.0; 256];
    let mut sum = SquareSum::default();
    for block in x.chunks(buffer.len()) {
        for (scaled, x) in buffer.iter_mut().zip(block) {
            *scaled = x * f64::power_of_two(exponent);
        }
        sum = sum.join(square_sum_f64(backend, &buffer[..block.len()]));
    }
    if !in_range(sum) {
        return sum.high.is_nan().then_some(sum.high);
    }
    let value =
        round(sum, reciprocal)? * f64::power_of_two(if reciprocal { exponent } else { -exponent });
    // A subnormal result would be rounded twice.
    (value > f64::MIN_POSITIVE).then_some(value)
}

#[cold]
fn has_infinity<E: Copy + Into<f64>>(backend: Backend, x: &[E]) -> bool {
    any(
        backend,
        x,
        #[inline(always)]
        |x| x.into().is_infinite(),
    )
}

/// [`Iterator::any`] without the early exit, so that the compiler can vectorise it.
fn any<E: Copy>(backend: Backend, x: &[E], test: impl Fn(E) -> bool) -> bool {
    dispatch!(backend, s => outlined(s, #[inline(always)] || {
        let mut found = false;
        for &x in x {
            found |= test(x);
        }
        found
    }))
}

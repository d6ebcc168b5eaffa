//! A slice's sum of squares as a double word of `f64`, with a bound on its error.
//!
//! # Method
//!
//! A correctly rounded norm is unique, so each back end adds in the order that suits it.
//!
//! `f32` squares are exact in `f64` and are simply added. `f64` squares are added to a bias B, a
//! power of two above their total. Each lane then stays in [B, 2B), so the amount d by which it grows
//! is exact, and the parts x² − d that it drops are summed separately. A block's bias is guessed from
//! the block before it; if that proves too small, the block is added again.
//!
//! # Error budget
//!
//! Let a lane take k terms of a block of m, and let 8 more roundings cover adding up the lanes and forming
//! the terms. In `f32` the error is at most (k + 8)·2^−53 of the sum. In `f64` each dropped part is at most
//! 2u·B, so the error is at most 2m·(k + 8)·u²·B. B ≥ 2^−916 makes that cover underflow too, gradual or not.

use cpumath_core::{Element, Float};
use cpumath_simd::vector::{Isa, Pair, Scalar, Simd, Vector};
use cpumath_simd::{Backend, dispatch, enter_here};

use crate::arith::{DoubleWord, square_minus};
use crate::width::{U, Width};

/// Elements in a block. The error grows with the block, and the cost of adding up lanes shrinks.
const BLOCK_F32: usize = 1 << 14;
const BLOCK_F64: usize = 1 << 11;

/// Below this many `f32` elements, a scalar loop takes less time than adding up a vector's lanes.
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

impl SquareSum {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn join(self, other: Self) -> Self {
        let sum = DoubleWord::sum(
            Vector::splat(Scalar, self.high),
            Vector::splat(Scalar, other.high),
        );
        let (high, carry) = (sum.high.lane(0), sum.low.lane(0));
        let rounding = (carry.abs() + self.low.abs() + other.low.abs()) * (2.1 / U);
        Self {
            high,
            low: carry + self.low + other.low,
            error: self.error + other.error + rounding,
        }
    }
}

/// `f32` or a narrower type, whose squares are exact in `f64`.
pub trait UpToF32: Element<Wide = f32> + Into<f64> {
    /// The first vector of `values`, padded with zeros if they are too few.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn load_any<S: Isa>(s: S, values: &[Self]) -> Vector<S, f32> {
        if values.len() >= Vector::<S, f32>::LANES {
            Self::load(s, values)
        } else {
            Self::load_partial(s, values)
        }
    }
}

impl<E: Element<Wide = f32> + Into<f64>> UpToF32 for E {}

/// Runs a loop with the back end's instructions, under this name in a profile.
#[inline(always)]
pub(super) fn norm_loop<S: Isa, R>(s: S, f: impl FnOnce() -> R) -> R {
    enter_here!(s: S, f)
}

#[cfg(any(test, feature = "rayon"))]
#[inline(never)]
pub fn of_f32(backend: Backend, x: &[f32]) -> SquareSum {
    of_up_to_f32(backend, x)
}

#[cfg_attr(not(unoptimized), inline(always))]
pub fn of_up_to_f32<E: UpToF32>(backend: Backend, x: &[E]) -> SquareSum {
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
    dispatch!(backend, s => norm_loop(s, #[cfg_attr(not(unoptimized), inline(always))] move || {
        let (first, others) = x.split_at(x.len().min(BLOCK_F32));
        let mut total = widened_block(s, first);
        for block in others.chunks(BLOCK_F32) {
            total = total.join(widened_block(s, block));
        }
        total
    }))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn widened_block<S: Isa, E: UpToF32>(register: S, block: &[E]) -> SquareSum {
    let (s, lanes) = (Pair(register), Vector::<Pair<S>, f32>::LANES);
    let mut sum = Vector::splat(s.wide(), 0.0);
    let mut chunks = block.chunks_exact(lanes);
    for chunk in &mut chunks {
        let x = E::load_any(s, chunk).widen();
        sum = x.mul_add(x, sum);
    }
    if !chunks.remainder().is_empty() {
        let x = E::load_any(s, chunks.remainder()).widen();
        sum = x.mul_add(x, sum);
    }
    let high = total(register, sum);
    SquareSum {
        high,
        low: 0.0,
        error: high * ((block.len() / lanes + 9) as f64 / U),
    }
}

#[inline(never)]
pub fn of_f64(backend: Backend, x: &[f64]) -> SquareSum {
    dispatch!(backend, s => norm_loop(s, #[cfg_attr(not(unoptimized), inline(always))] move || square_sum_in(s, x)))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn square_sum_in<S: Simd<f64>>(s: S, x: &[f64]) -> SquareSum {
    // Four registers hide the latency of a long loop, but unfused products leave no room for them.
    if const { !S::FUSED && S::LANES > 1 } || x.len() <= 8 * S::LANES {
        biased_sum(s, Pair(s), x)
    } else {
        biased_sum(s, Pair(Pair(s)), x)
    }
}

/// Adds in the lanes of `group`, which is a group of `s`'s registers.
#[cfg_attr(not(unoptimized), inline(always))]
fn biased_sum<S: Simd<f64>, W: Simd<f64>>(s: S, group: W, x: &[f64]) -> SquareSum {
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
        let part = biased_block(s, group, block, bias);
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
#[cfg_attr(not(unoptimized), inline(always))]
fn biased_block<S: Simd<f64>, W: Simd<f64>>(
    register: S,
    s: W,
    block: &[f64],
    bias: f64,
) -> SquareSum {
    #[cfg_attr(not(unoptimized), inline(always))]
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
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn total<S: Simd<f64>, W: Simd<f64>>(s: S, registers: Vector<W, f64>) -> f64 {
    let mut lanes = [-0.0; 32];
    registers.store(&mut lanes);
    let first = Vector::load(s, &lanes) + Vector::load(s, &lanes[S::LANES..]);
    let second = Vector::load(s, &lanes[2 * S::LANES..]) + Vector::load(s, &lanes[3 * S::LANES..]);
    (first + second).fold(
        #[cfg_attr(not(unoptimized), inline(always))]
        |a, b| a + b,
    )
}

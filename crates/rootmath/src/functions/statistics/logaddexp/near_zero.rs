//! The middle tier for a result next to zero, where a + L cancels.
//!
//! # Method
//!
//! The result is ln(1 + s) with s = (e^a − 1) + e^b. For the logarithms of p and 1 − p, s is about u·|a|, so both
//! exponentials need some 120 bits.
//!
//! Each has the fast tier's reduction, with m steps and a power T of 26 bits, here times its 2^k. The reduced
//! argument is cut into r, also of 26 bits, and a remainder δ below 2^−25 that takes in the table's defect. Then
//!
//! ```text
//! e^x = T + T·r + T·r²/2 + T·B,    B = C + Q·(1 + r + r²/2 + C),    C = r³·R(r),    Q = e^δ − 1
//! ```
//!
//! The first three terms are exact, and B is below 2^−22, so double words suffice for it. Where m is 0, δ is below
//! 2^−25·|r|, so e^a − 1 keeps its relative accuracy. The terms of s are added exactly, from the largest down, and
//! so are the larger errors of those sums.
//!
//! # Error budget
//!
//! Fused or not, in units of u²·T·(|C| + |δ|):
//!
//! | From | Error |
//! |---|---|
//! | C: R has 10, and the product omits 2.1 and rounds by 10.3. Q and its product have 20 at most | 23 |
//! | The low part of B, which is at most 5.1u | 10 |
//! | The product with T | 12 |
//! | Four plain sums of the smallest terms, which come to 8.1u | 33 |
//!
//! The defect's low part is below 2^−79, and 0 where m is. It is rounded in the table and in its sum with m times the
//! step's low part. That is below 2^−80, and is rounded as a constant, in the product and in that sum. The other
//! errors of the sums are below 64u²·|s| + 2^−140·|a|, and those of underflow below 2^−1000.
//!
//! The series of ln(1 + s) has less than 4u·s², with the ends and with the omitted product of the two parts of s.

use cpumath_core::Float;
use cpumath_simd::vector::{Mask, Simd, Vector};

use crate::arith::{DoubleWord, Rounded, horner, long_polynomial};
use crate::cores::exp::double_word::Reduced;
use crate::cores::exp::estimate::Estimate;
use crate::driver::Inputs;
use crate::tables::for_logaddexp::{CUBIC_TAIL, DEFECTS, STEP_REST};
use crate::tables::steps::Base;
use crate::width::{U, Width};

/// The multiple of T·(|C| + |δ|) in the error.
const TAIL_ERROR: f64 = 80.0 * U * U;

/// The multiple of T·|m|: two roundings of 2^−79 and three of 2^−80, in an exponential of up to 1.011·T.
const STEP_ERROR: f64 = U / (1_u128 << 77) as f64;

/// The largest |s|. The series then omits less than 2^−66·s².
const REACH: f64 = 1.0 / 65536.0;

/// An exponential as the sum of its four terms, within `error`.
struct Terms<S: Simd<f64>> {
    constant: Vector<S, f64>,
    linear: Vector<S, f64>,
    square: DoubleWord<S, f64>,
    tail: DoubleWord<S, f64>,
    error: Vector<S, f64>,
}

/// e^x, for an x from −620 to 0.
#[cfg_attr(not(unoptimized), inline(always))]
fn exp<S: Simd<f64>>(x: Vector<S, f64>) -> Terms<S> {
    let reduced = Reduced::<S, f64, 32>::new(Base::E, DoubleWord::of_float(x));
    let (m, r) = (reduced.steps(), reduced.t.high & x.word(u64::MAX << 27));
    let [defect, defect_low] = DEFECTS.row(m + f64::ROUNDER);
    // Unless m and the defect are 0, these are multiples of 2^−78, and so the sum is exact.
    let delta = m.neg_mul_add(x.constant(STEP_REST[0]), reduced.t.high - r + defect);
    let DoubleWord {
        high: delta,
        low: delta_low,
    } = DoubleWord::fast_sum(delta, m.neg_mul_add(x.constant(STEP_REST[1]), defect_low));

    let mut q = DoubleWord::add_half_square(delta, 0.5);
    let cubic = horner(&[1.0 / 6.0, 1.0 / 24.0], delta);
    q.low = (delta * delta * delta).mul_add(cubic, q.low) + delta_low.mul_add(q.high, delta_low);
    let half_square = r * r * 0.5;
    let c = DoubleWord::product(r * r, r).times(long_polynomial(&CUBIC_TAIL, r));
    let q = q.plus_smaller(q.times(DoubleWord::fast_sum(r, half_square).plus_smaller(c)));
    let mut b = c.plus_float(q.high);
    b.low = b.low + q.low;

    let power = reduced.scale().apply_normally(reduced.power);
    let size = c.high.abs() + delta.abs();
    Terms {
        constant: power,
        linear: power * r,
        square: DoubleWord::product(power, half_square),
        tail: b.times_float(power),
        error: power * size.mul_add(x.constant(TAIL_ERROR), m.abs() * STEP_ERROR),
    }
}

/// s as a normalised double word, where it is within [`REACH`].
#[cfg_attr(not(unoptimized), inline(always))]
fn excess<S: Simd<f64>>([a, b]: Inputs<S, f64, 2>) -> Estimate<S, f64> {
    let (first, second) = (exp(a), exp(b));
    // Either the bracket is 0, or both terms are of 26 bits and above 2^−7. So this is exact.
    let constant = (first.constant - 1.0) + second.constant;
    let s1 = DoubleWord::sum(constant, first.linear);
    let s2 = DoubleWord::sum(s1.high, second.linear);
    let s3 = DoubleWord::sum(s2.high, first.square.high);
    let s4 = DoubleWord::sum(s3.high, second.square.high);
    let s5 = DoubleWord::sum(s4.high, first.tail.high);
    let s6 = DoubleWord::sum(s5.high, second.tail.high);
    let sum = DoubleWord::of_float(s6.high)
        .plus_float(s1.low)
        .plus_float(s2.low)
        .plus_float(s3.low)
        .plus_float(s4.low)
        .plus_float(first.square.low)
        .plus_float(second.square.low);
    let smallest = (s5.low + s6.low) + (first.tail.low + second.tail.low);
    let value = DoubleWord::sum(sum.high, sum.low + smallest);
    let floor = a.mul_add(
        a.constant(-f64::power_of_two(-140)),
        a.constant(f64::power_of_two(-1000)),
    );
    let of_sums = value.high.abs().mul_add(a.constant(64.0 * U * U), floor);
    let error = first.error + second.error + of_sums;
    Estimate { value, error }
}

/// False where the result cannot be next to zero, or e^b is too near the subnormals.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn may_apply<S: Simd<f64>>([a, b]: Inputs<S, f64, 2>) -> Mask<S, f64> {
    a.lt(a.constant(0.0)) & a.gt(a.constant(-0.7)) & b.gt(a.constant(-620.0))
}

/// The result, and the lanes in which that estimate holds.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn estimate<S: Simd<f64>>(inputs: Inputs<S, f64, 2>) -> (Estimate<S, f64>, Mask<S, f64>) {
    let Estimate { mut value, error } = excess(inputs);
    let (s, square) = (value.high, value.high * value.high);
    value.low = square.mul_add(horner(&[-0.5, 1.0 / 3.0, -0.25, 0.2], s), value.low);
    let error = square.mul_add(s.constant(4.0 * U), error);
    let holds = may_apply(inputs) & s.abs().lt(s.constant(REACH));
    (Estimate { value, error }, holds)
}

#[cfg_attr(not(unoptimized), inline(always))]
pub fn round<S: Simd<f64>>(inputs: Inputs<S, f64, 2>) -> Rounded<S, f64> {
    let (estimate, holds) = estimate(inputs);
    estimate.round().only(holds)
}

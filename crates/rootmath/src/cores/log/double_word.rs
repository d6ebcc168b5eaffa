//! The logarithm in double words, by Tang's table method.
//!
//! # Method
//!
//! Let L = ln(2)/N. Round 1/x to c = 2^e·(1 + j/N), and let k = N·e + j. Then r = x·c − 1 is
//! exact, and
//!
//! ```text
//! ln x = (−k·L + table[j]) + (r − r²/2) + r³·P(r)
//! ```
//!
//! The high parts of L and of the table have few bits, so their sum in the first bracket is exact: in
//! one `f64`, or in two `f32`. Next to x = 1, k is 0 and that bracket vanishes; elsewhere the logarithm
//! is at least 2^−7.1. |r| is at most 0.0176 in `f64`, and a little over 1/(2N) in `f32`.
//!
//! # Error budget
//!
//! Fused or not, the error is at most |r³|·[`cube_error`], and eight roundings of a low part of at most
//! [`low_ratio`] times the logarithm.

use cpumath_simd::vector::{Simd, Vector};

use crate::arith::{DoubleWord, polynomial_constant_last};
use crate::tables::for_double_words::RECIPROCALS;
use crate::tables::steps::Steps;
use crate::width::{Width, unlikely};

/// The error of [`Factored::ln`] divided by |r³|. r², r³ and the product with P ≤ 0.338 round once
/// each: 1.02u. The last sum in P has u/4, and its other terms 0.02u. For N = 8, P ≤ 0.35, but its
/// product is fused.
pub const fn cube_error<T: Steps<N>, const N: usize>() -> f64 {
    1.35 * T::U + T::LOG.tail.error
}

/// The error of [`Factored::quick_ln`] divided by r², if its low part is rounded `later` more times.
/// r², the sum and (unfused) the product round once each, with |Q| ≤ 0.506. Q has 0.52u of its own.
pub const fn square_error<T: Steps<N>, const N: usize>(fused: bool, later: u32) -> f64 {
    let roundings = later + if fused { 2 } else { 3 };
    (0.506 * roundings as f64 + 0.52) * T::U + T::LOG.square_tail.error
}

/// A bound on the terms of the low part, divided by the logarithm. The low parts of L and of the table
/// are each at most half of 2^−43 or 2^−27, which counts most at k = −1. The exact sums add 6u.
pub const fn low_ratio<T: Width>() -> f64 {
    let quantum = 1.0 / (1u64 << if T::BITS == 32 { 27 } else { 43 }) as f64;
    138.0 * quantum + 6.0 * T::U
}

/// A positive number as (1 + r)/c.
#[derive(Clone, Copy)]
pub struct Factored<S: Simd<T>, T: Width, const N: usize> {
    /// Holds j in its lowest bits.
    pub index: Vector<S, T>,
    pub minus_k: Vector<S, T>,
    /// c, times 2^±32 or 2^±128 for an *extreme* x: one beyond 2^±120 in `f32`, or 2^±960 in `f64`.
    pub c: Vector<S, T>,
    pub r: Vector<S, T>,
}

impl<S: Simd<T>, T: Steps<N>, const N: usize> Factored<S, T, N> {
    /// The index of c = 1, in the low bits of [`Width::ROUNDER`].
    const BIAS: f64 = T::ROUNDER + N as f64 * T::BIAS as f64;

    /// Factors x. Where x is not positive and finite, r is NaN. With one lane it is NaN for an extreme
    /// x too, because choosing between x and a scaled x would lengthen the critical path of every call.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(x: Vector<S, T>) -> Self {
        Self::with_extremes(x, S::LANES > 1)
    }

    /// [`new`](Self::new), for an extreme x too.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_any(x: Vector<S, T>) -> Self {
        Self::with_extremes(x, true)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn with_extremes(mut x: Vector<S, T>, takes_extremes: bool) -> Self {
        // Within 2^±`range`, x and 1/x are normal, and in `f64` so is the last bit of x, which the
        // unfused product needs. So flush-to-zero cannot touch them.
        let (range, shift) = if T::BITS == 32 { (120, 32) } else { (960, 128) };
        let is_moderate =
            x.ge(x.constant(T::power_of_two(-range))) & x.le(x.constant(T::power_of_two(range)));
        let mut bias = x.constant(T::from_f64(Self::BIAS));
        if !is_moderate.all() {
            unlikely();
            let nan = x.constant(T::NAN);
            if !takes_extremes {
                let (index, minus_k, c, r) = (nan, nan, nan, nan);
                return Self {
                    index,
                    minus_k,
                    c,
                    r,
                };
            }
            let (one, is_small) = (x.constant(T::ONE), x.lt(x.constant(T::ONE)));
            let (up, down) = (T::power_of_two(shift), T::power_of_two(-shift));
            let factor = is_small.select(x.constant(up), x.constant(down));
            let count = x.constant(T::from_f64(N as f64 * f64::from(shift)));
            bias = is_moderate.select(bias, is_small.select(bias - count, bias + count));
            x = x.gt(x.constant(T::ZERO)).select(x, nan) * is_moderate.select(one, factor);
        }
        Self::with_bias(x, bias)
    }

    /// Factors a positive x that is not extreme.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_moderate(x: Vector<S, T>) -> Self {
        Self::with_bias(x, x.constant(T::from_f64(Self::BIAS)))
    }

    /// Factors x·2^(`steps`/N), for a positive x that is not extreme.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_scaled(x: Vector<S, T>, steps: Vector<S, T>) -> Self {
        Self::with_bias(x, steps + T::from_f64(Self::BIAS))
    }

    /// Factors x·2^((`bias` − [`BIAS`](Self::BIAS))/N).
    #[cfg_attr(not(unoptimized), inline(always))]
    fn with_bias(x: Vector<S, T>, bias: Vector<S, T>) -> Self {
        let c = short_reciprocal::<S, T, N>(x);
        let index = c >> (T::FRACTION_BITS - N.ilog2());
        let minus_k = bias - (index | T::from_f64(T::ROUNDER));
        let r = if S::FUSED {
            x.mul_sub(c, x.constant(T::ONE))
        } else {
            let top = x & x.word(u64::MAX << (N.ilog2() + 1));
            (top * c - T::ONE) + (x - top) * c
        };
        Self {
            index,
            minus_k,
            c,
            r,
        }
    }

    /// Factors 1 + x, and also gives the rounding error l of that sum. Where k is 0, r is x itself and
    /// l is 0.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_one_plus(x: Vector<S, T>) -> (Self, Vector<S, T>) {
        let (zero, sum) = (x.constant(T::ZERO), DoubleWord::sum(x.constant(T::ONE), x));
        let factored = Self::of_any(sum.high);
        let is_near = factored.minus_k.eq(zero);
        let r = is_near.select(x, factored.r);
        (Self { r, ..factored }, is_near.select(zero, sum.low))
    }

    /// −ln c.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn whole_steps(self) -> DoubleWord<S, T> {
        let (minus_k, step) = (self.minus_k, DoubleWord::constant(self.r, T::LOG.step));
        let [table_high, table_low] = T::LOG.table.row(self.index);
        let high = minus_k.mul_add(step.high, table_high);
        let mut low = minus_k.mul_add(step.low, table_low);
        if T::BITS == 32 {
            // The rounding error of the first sum. These are multiples of 2^−27 below 1/8, and so exact.
            debug_assert!(S::FUSED);
            low = low + (minus_k.mul_sub(step.high, high) + table_high);
        }
        DoubleWord { high, low }
    }

    /// The logarithm as −ln c + r + r²·Q(r) with the last term in the low part, and r². For N = 32.
    ///
    /// That is a fifth quicker than [`ln`](Self::ln), and as good unless x is near 1. The error is at
    /// most r²·[`square_error`], and eight roundings of the rest of the low part.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn quick_ln(self) -> (DoubleWord<S, T>, Vector<S, T>) {
        let (r, square) = (self.r, self.r * self.r);
        let DoubleWord { high, low } = self.whole_steps().plus_smaller(DoubleWord::of_float(r));
        let low = square.mul_add(
            polynomial_constant_last(T::LOG.square_tail.coefficients, r),
            low,
        );
        (DoubleWord { high, low }, square)
    }

    /// The logarithm, and r³.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn ln(self) -> (DoubleWord<S, T>, Vector<S, T>) {
        let (r, cube) = (self.r, self.r * self.r * self.r);
        let sum = self
            .whole_steps()
            .plus_smaller(DoubleWord::add_half_square(r, T::from_f64(-0.5)));
        let tail = polynomial_constant_last(T::LOG.tail.coefficients, r);
        let DoubleWord { high, low } = DoubleWord::add_product(sum.high, cube, tail);
        let low = sum.low + low;
        (DoubleWord { high, low }, cube)
    }

    /// The logarithm of x + `low` to first order in ε = `low`/x, and r³.
    ///
    /// ε is `low`·c·(1 − r)·(1 + r²) to within 0.07·|ε·r³|. It has 3.2u of its own from roundings, and
    /// adding it is one more rounding of the low part.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn ln_with_low(self, low: Vector<S, T>) -> (DoubleWord<S, T>, Vector<S, T>) {
        let (mut value, cube) = self.ln();
        let ratio = low * self.c;
        let ratio = ratio.neg_mul_add(self.r, ratio);
        value.low = value.low + ratio.mul_add(self.r * self.r, ratio);
        (value, cube)
    }
}

/// A c = 2^e·(1 + j/N) near 1/x. It is 1 next to x = 1.
#[cfg_attr(not(unoptimized), inline(always))]
fn short_reciprocal<S: Simd<T>, T: Width, const N: usize>(x: Vector<S, T>) -> Vector<S, T> {
    let one = x.constant(T::ONE);
    if const { S::LANES == 1 && T::BITS == 64 && N == 32 } {
        // One load takes less time than a division, but a gather takes more.
        let index = (x.lane(0).to_word() >> 45) as usize % RECIPROCALS.len();
        let negated_exponent = one.int_sub(x & T::INFINITY);
        return x
            .constant(T::from_f64(RECIPROCALS[index]))
            .int_add(negated_exponent);
    }
    let dropped = T::FRACTION_BITS - N.ilog2();
    (one / x).int_add(x.word(1 << (dropped - 1))) & x.word(u64::MAX << dropped)
}

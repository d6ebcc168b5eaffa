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
//! The high words of L and of the table are short, so the first bracket's high word is exact. Next
//! to x = 1, k is 0 and that bracket vanishes. For N = 32, |r| ≤ 0.0176.
//!
//! # Error budget
//!
//! Fused or not, the error is at most |r³|·[`cube_error`], and eight roundings of the low word. In
//! `f64` that word is at most 2^−36 of the logarithm.

use cpumath_simd::vector::{Simd, Vector};

use crate::arith::{DoubleWord, polynomial_constant_last};
use crate::tables::for_double::RECIPROCALS;
use crate::tables::layout::LogSteps;
use crate::width::{Width, unlikely};

/// r², r³ and the product with P ≤ 0.338 round once each: 1.02u. The last sum in P has u/4, and
/// its other terms 0.02u.
pub const fn cube_error<T: Width, const N: usize>(steps: &LogSteps<T, N>) -> f64 {
    1.35 * T::U + steps.tail.error
}

/// A positive number as (1 + r)/c.
#[derive(Clone, Copy)]
pub struct Factored<S: Simd<T>, T: Width, const N: usize> {
    /// Holds j in its lowest bits.
    pub index: Vector<S, T>,
    pub minus_k: Vector<S, T>,
    pub r: Vector<S, T>,
}

impl<S: Simd<T>, T: Width, const N: usize> Factored<S, T, N> {
    /// Factors x. Where x is not positive and finite, r is NaN. So it is for an extreme x, if there
    /// is one lane: a second source for x would lengthen the critical path of every call.
    #[inline(always)]
    pub fn new(mut x: Vector<S, T>) -> Self {
        // Within 2^±`range`, x, its last bit and 1/x are normal, so flush-to-zero cannot touch them.
        let (range, shift) = if T::BITS == 32 { (120, 32) } else { (960, 128) };
        let is_moderate =
            x.ge(x.constant(T::power_of_two(-range))) & x.le(x.constant(T::power_of_two(range)));
        let mut steps = x.constant(T::ZERO);
        if !is_moderate.all() {
            unlikely();
            let nan = x.constant(T::NAN);
            if S::LANES == 1 {
                let (index, minus_k, r) = (nan, nan, nan);
                return Self { index, minus_k, r };
            }
            let (one, is_small) = (x.constant(T::ONE), x.lt(x.constant(T::ONE)));
            let (up, down) = (T::power_of_two(shift), T::power_of_two(-shift));
            let factor = is_small.select(x.constant(up), x.constant(down));
            let count = x.constant(T::from_f64(N as f64 * f64::from(shift)));
            steps = is_moderate.select(steps, is_small.select(count, -count));
            x = x.gt(x.constant(T::ZERO)).select(x, nan) * is_moderate.select(one, factor);
        }
        Self::of_moderate(x, steps)
    }

    /// Factors x/2^(`steps`/N), for a positive x that is not extreme.
    #[inline(always)]
    pub fn of_moderate(x: Vector<S, T>, steps: Vector<S, T>) -> Self {
        let c = short_reciprocal::<S, T, N>(x);
        let index = c >> (T::FRACTION_BITS - N.ilog2());
        let bias = x.constant(T::from_f64(T::ROUNDER + N as f64 * f64::from(T::BIAS)));
        let minus_k = (bias - steps) - (index | T::from_f64(T::ROUNDER));
        let r = if S::FUSED {
            x.mul_sub(c, x.constant(T::ONE))
        } else {
            let top = x & x.word(u64::MAX << (N.ilog2() + 1));
            (top * c - T::ONE) + (x - top) * c
        };
        Self { index, minus_k, r }
    }

    /// The logarithm, and r³.
    #[inline(always)]
    pub fn ln(self, steps: &LogSteps<T, N>) -> (DoubleWord<S, T>, Vector<S, T>) {
        let Self { index, minus_k, r } = self;
        let [table_high, table_low] = steps.table.row(index);
        let table_high = minus_k.mul_add(r.constant(steps.step[0]), table_high);
        let table_low = minus_k.mul_add(r.constant(steps.step[1]), table_low);

        let (square, minus_half) = (DoubleWord::product(r, r), T::from_f64(-0.5));
        let near = if S::FUSED {
            DoubleWord::add_product(r, r, r * minus_half)
        } else {
            let DoubleWord { high, low } = DoubleWord::fast_sum(r, square.high * minus_half);
            let low = low + square.low * minus_half;
            DoubleWord { high, low }
        };
        let sum = DoubleWord::fast_sum(table_high, near.high);
        let cube = square.high * r;
        let tail = polynomial_constant_last(steps.tail.coefficients, r);
        let DoubleWord { high, low } = DoubleWord::add_product(sum.high, cube, tail);
        let low = near.low + sum.low + table_low + low;
        (DoubleWord { high, low }, cube)
    }
}

/// A c = 2^e·(1 + j/N) near 1/x. It is 1 next to x = 1.
#[inline(always)]
fn short_reciprocal<S: Simd<T>, T: Width, const N: usize>(x: Vector<S, T>) -> Vector<S, T> {
    let one = x.constant(T::ONE);
    if const { S::LANES == 1 && T::BITS == 64 && N == 32 } {
        // One load takes less time than a division, but a load for each lane takes more.
        let index = (x.lane(0).to_word() >> 45) as usize % RECIPROCALS.len();
        let negated_exponent = one.int_sub(x & T::INFINITY);
        return x
            .constant(T::from_f64(RECIPROCALS[index]))
            .int_add(negated_exponent);
    }
    let dropped = T::FRACTION_BITS - N.ilog2();
    (one / x).int_add(x.word(1 << (dropped - 1))) & x.word(u64::MAX << dropped)
}

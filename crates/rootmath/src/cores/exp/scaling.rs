//! The last step of an exponential: a rounded result times 2^k, out to both ends of the range.
//!
//! No subnormal number enters the arithmetic, as many CPUs take a microcode assist for each.

use cpumath_simd::vector::{Simd, Vector};

use crate::arith::{Rounded, TripleWord};
use crate::width::Width;

/// 2^k, for any k that a result in the type's range can have.
#[derive(Clone, Copy)]
pub struct Scale<S: Simd<T>, T: Width> {
    /// Adding this to a float's bits multiplies it by 2^k.
    increment: Vector<S, T>,
}

impl<S: Simd<T>, T: Width> Scale<S, T> {
    /// From k in the exponent field and the sign bit. The other bits are ignored.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn from_exponent(exponent: Vector<S, T>) -> Self {
        let increment = exponent & -T::INFINITY;
        Self { increment }
    }

    /// `value`·2^k, if that is a normal number.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn apply_normally(self, value: Vector<S, T>) -> Vector<S, T> {
        value.int_add(self.increment)
    }

    /// 2^k, if that is a normal number.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn normal(self) -> Vector<S, T> {
        self.apply_normally(self.increment.constant(T::ONE))
    }

    /// The scale 2^−k.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn inverse(self) -> Self {
        let increment = self.increment.word(0).int_sub(self.increment);
        Self { increment }
    }

    /// 2^−k for k > −100, or 0 if that is not a normal number.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn reciprocal(self) -> Vector<S, T> {
        let bits = self.increment.constant(T::ONE).int_sub(self.increment);
        bits.max(bits.constant(T::ZERO))
    }

    /// `value`·2^k, if that is a normal number, or positive and less than a binade past the range.
    /// With k = 0 it may be any number.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn apply(self, value: Vector<S, T>) -> Vector<S, T> {
        // Past the range the bits may be those of a signalling NaN, which `min` need not drop.
        let (scaled, infinity) = (self.apply_normally(value), value.constant(T::INFINITY));
        scaled.int_gt(infinity).select(infinity, scaled)
    }

    /// `value`·2^(k − `binades`), if that is a normal number.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn apply_less(self, value: Vector<S, T>, binades: u64) -> Vector<S, T> {
        let fewer = value.word(binades << T::FRACTION_BITS);
        value.int_add(self.increment.int_sub(fewer))
    }

    /// The least normal number divided by 2^k. For k > 0 it is zero or negative.
    ///
    /// Adding it to a smaller value rounds that value at the last bit of a subnormal result. The sum's
    /// fraction field then holds the result's bits.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn threshold(self) -> Vector<S, T> {
        self.increment
            .word(1 << T::FRACTION_BITS)
            .int_sub(self.increment)
    }

    /// Scales a positive `rounded` value. A subnormal result is rounded a second time, which is harmless
    /// unless the first rounding gave a midpoint of the second. Such a lane is left unsettled.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn apply_gradually(self, rounded: Rounded<S, T>) -> Rounded<S, T> {
        let (value, threshold) = (rounded.value, self.threshold());
        let (is_subnormal, sum) = (value.lt(threshold), value + threshold);
        let half_step = threshold.int_sub(value.word(u64::from(T::DIGITS) << T::FRACTION_BITS));
        let is_tie = is_subnormal & (sum - threshold - value).abs().eq(half_step);
        Rounded {
            value: is_subnormal.select(sum.int_sub(threshold), self.apply(value)),
            settled: rounded.settled & !is_tie,
        }
    }
}

impl<S: Simd<f64>> Scale<S, f64> {
    /// Rounds a positive `number` times 2^k once, subnormal or not.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn round(self, number: TripleWord<S>) -> Rounded<S, f64> {
        let (high, threshold) = (number.top.high, self.threshold());
        let is_subnormal = high.lt(threshold);
        let offset = is_subnormal.select(threshold, high.constant(0.0));
        let Rounded { value, settled } = number.plus(offset).round();
        Rounded {
            value: is_subnormal.select(value.int_sub(threshold), self.apply(value)),
            // The lower parts may take a number below the threshold although its high part is not.
            settled: settled & !value.lt(threshold),
        }
    }
}

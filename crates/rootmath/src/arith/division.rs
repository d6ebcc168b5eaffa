//! Division of double words and of fractions.

use core::array;

use cpumath_core::Float;
use cpumath_simd::vector::Simd;

use super::double_word::{DoubleWord, remainder};
use super::fixed::Fraction;

impl<S: Simd<T>, T: Float> DoubleWord<S, T> {
    /// The quotient, from one division. Nothing may overflow or underflow, not even 1/`divisor`.
    ///
    /// Let the low parts of the dividend and the divisor be at most α and β of their high parts, both
    /// below 2^−8. Then the low part is about 2u + α + β of the quotient at most, and fused or not the
    /// relative error is below 1.02·(5u + β)·(2u + α + β). That is 25u² for α = β = u.
    ///
    /// The residual takes four roundings that add up to 3u·(2u + α + β). Dividing it by the high part
    /// alone, through a rounded reciprocal, adds 2u + β of it.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn over(self, divisor: Self) -> Self {
        let inverse = divisor.high.constant(T::ONE) / divisor.high;
        let high = self.high * inverse;
        let residual = remainder(self.high, high, divisor.high) + self.low;
        let low = high.neg_mul_add(divisor.low, residual) * inverse;
        Self { high, low }
    }
}

impl<const N: usize> Fraction<N> {
    /// The quotient by a larger fraction of at least 2^−64, less than one unit too small.
    ///
    /// This is Knuth's Algorithm D. With the divisor's top bit set, the estimate of each limb is at
    /// most 2 too large.
    #[inline]
    pub fn over(self, divisor: Self) -> Self {
        debug_assert!(self.0 < divisor.0 && divisor.0[0] != 0);
        let scale = 1 << divisor.0[0].leading_zeros();
        let (mut rest, divisor) = (self.times(scale).1, divisor.times(scale).1);
        let mut quotient = Self::ZERO;
        for limb in &mut quotient.0 {
            let whole = rest.0[0];
            rest = Self(array::from_fn(|i| *rest.0.get(i + 1).unwrap_or(&0)));
            let top = u128::from(whole) << 64 | u128::from(rest.0[0]);
            *limb = u64::try_from(top / u128::from(divisor.0[0])).unwrap_or(u64::MAX);
            let (mut carry, mut product) = divisor.times(*limb);
            for _ in 0..2 {
                if (carry, product.0) > (whole, rest.0) {
                    *limb -= 1;
                    (carry, product) = divisor.times(*limb);
                }
            }
            rest = rest - product;
        }
        quotient
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{check_double_words, fractions, integer};

    #[test]
    fn a_quotient_of_double_words_keeps_its_bound() {
        check_double_words!(
            |a, b| a.over(b),
            |result, a, b| (result * b, a),
            |u, low| 1.02 * (5.0 * u + low) * (2.0 * u + 2.0 * low)
        );
    }

    fn check<const N: usize>() {
        for a in fractions::<N>() {
            let near = a + Fraction::of_limb(N - 1, 1);
            for b in fractions::<N>().chain([near]).filter(|b| a.0 < b.0) {
                let expected = (integer(a) << (64 * N)) / integer(b);
                assert_eq!(integer(a.over(b)), expected, "{a:x?} / {b:x?}");
            }
        }
    }

    #[test]
    fn a_quotient_of_fractions_is_rounded_down() {
        check::<1>();
        check::<2>();
        check::<3>();
        check::<6>();
    }
}

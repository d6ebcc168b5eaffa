//! Square roots of double words and of fractions.

use cpumath_core::Float;
use cpumath_simd::vector::Simd;

use super::double_word::{DoubleWord, remainder};
use super::fixed::Fraction;

impl<S: Simd<T>, T: Float> DoubleWord<S, T> {
    /// The square root, by one Newton step. Zero gives zero, and a negative number NaN.
    ///
    /// Let the low part be at most α ≤ 2^−8 of the high part, and δ = 2u + α. Then the root's low part
    /// is about δ/2 of it at most. It is rounded twice, and the step leaves out δ²/8. So fused
    /// or not the relative error is below 1.02·δ·(u + δ/8), which is 4.3u² for α = u.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sqrt(self) -> Self {
        let high = self.high.sqrt();
        let twice = (high + high).max(high.constant(T::power_of_two(1 - T::BIAS)));
        let low = (remainder(self.high, high, high) + self.low) / twice;
        Self { high, low }
    }
}

impl<const N: usize> Fraction<N> {
    /// The square root of a fraction of at least 2^−64, within 3 units.
    ///
    /// Scaled to 1/2 or more, the root starts within 2^−64, and each of Heron's steps squares that
    /// error. The last leaves at most one unit too much, and its three truncations take off less than 2.6.
    #[inline]
    pub fn sqrt(self) -> Self {
        debug_assert!(self.0[0] != 0);
        let halvings = self.0[0].leading_zeros() / 2;
        let square = self.times(1 << (2 * halvings)).1;
        let top = u128::from(square.0[0]) << 64 | u128::from(*square.0.get(1).unwrap_or(&0));
        let mut root = Self::of_limb(0, top.isqrt() as u64);
        for _ in 0..N.next_power_of_two().ilog2() {
            let half = root.shifted(0, 1);
            root = half + square.shifted(0, 1).over(root);
            // A root next to 1 may overshoot it.
            if root.0 < half.0 {
                root = Self([u64::MAX; N]);
            }
        }
        root.shifted_far(halvings)
    }
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::{Scalar, Vector};

    use super::*;
    use crate::testing::{check_double_words, fractions, integer};

    #[test]
    fn a_root_of_a_double_word_keeps_its_bound() {
        // Squaring doubles the error.
        check_double_words!(
            |a, _b| a.sqrt(),
            |result, a, _b| (&result * &result, a),
            |u, low| 2.04 * (2.0 * u + low) * (u + (2.0 * u + low) / 8.0)
        );
        let zero = DoubleWord::of_float(Vector::splat(Scalar, 0.0)).sqrt();
        assert_eq!([zero.high.lane(0), zero.low.lane(0)], [0.0; 2]);
    }

    fn check<const N: usize>() {
        for a in fractions::<N>() {
            let (square, root) = (integer(a) << (64 * N), integer(a.sqrt()));
            let (below, above) = (&root - 3_u8, &root + 3_u8);
            assert!(below.sqr() < square && square < above.sqr(), "{a:x?}");
        }
    }

    #[test]
    fn a_root_of_a_fraction_is_within_three_units() {
        check::<1>();
        check::<2>();
        check::<3>();
        check::<6>();
    }
}

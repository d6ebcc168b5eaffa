//! A double word with its error, in which one formula serves both the fast path and the middle tier.

use cpumath_simd::vector::{Mask, Simd, Vector};

use crate::arith::{DoubleWord, Enclosure, Rounded, TripleWord};
use crate::cores::exp_double::Reduced;
use crate::cores::exp_triple;
use crate::cores::scaling::Scale;
use crate::tables::steps::{Base, Steps};
use crate::width::{U, Width, unlikely};

/// A number within `error` of `value`. The error also covers one more rounding of the low word.
#[derive(Clone, Copy)]
pub struct Estimate<S: Simd<T>, T: Width> {
    pub value: DoubleWord<S, T>,
    pub error: Vector<S, T>,
}

impl<S: Simd<T>, T: Width> Estimate<S, T> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn enclosure(self) -> Enclosure<S, T> {
        Enclosure::around(self.value, self.error, self.error.constant(T::ONE))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn round(self) -> Rounded<S, T> {
        self.enclosure().bracket().settle()
    }

    /// Rounds a positive number times the `scale`. Where `is_normal`, so is that product.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn round_scaled(self, scale: Scale<S, T>, is_normal: Mask<S, T>) -> Rounded<S, T> {
        let rounded = self.round();
        let value = scale.apply_normally(rounded.value);
        let plain = Rounded { value, ..rounded }.only(is_normal);
        if plain.settled.all() {
            return plain;
        }
        unlikely();
        scale.apply_gradually(rounded)
    }
}

impl<S: Simd<f64>> Estimate<S, f64> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn triple(self) -> TripleWord<S> {
        TripleWord::of_double_word(self.value, self.error)
    }
}

/// e^x/2^k, within a relative `error` of the high word.
#[derive(Clone, Copy)]
pub struct Power<S: Simd<T>, T: Width> {
    pub value: DoubleWord<S, T>,
    pub error: Vector<S, T>,
}

impl<S: Simd<T>, T: Width> Power<S, T> {
    /// The fast path's exponential, with its error times a `margin` for what the caller adds.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn fast<const N: usize>(x: Reduced<S, T, N>, margin: f64) -> Self
    where
        T: Steps<N>,
    {
        let (value, square, slope) = x.exp_parts();
        let slope = square.constant(T::from_f64(margin * slope));
        let floor = T::from_f64(margin * Reduced::<S, T, N>::floor(Base::E));
        let error = square.mul_add(slope, square.constant(floor));
        Self { value, error }
    }

    /// The value with a low word of at most u of the high.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn normalised(self) -> DoubleWord<S, T> {
        DoubleWord::fast_sum(self.value.high, self.value.low)
    }
}

impl<S: Simd<f64>> Power<S, f64> {
    /// The middle tier's exponential. The value is at least 0.989, and the error has a margin of 1.08.
    ///
    /// The core's bound leaves out a low word of x where m is 0, which costs less than u² there.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn middle(x: Reduced<S, f64, 32>) -> Self {
        let triple = exp_triple::exp(Base::E, x);
        Self {
            value: triple.double_word(),
            error: triple.error * 1.1 + 16.0 * U * U,
        }
    }
}

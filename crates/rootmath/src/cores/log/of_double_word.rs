//! ln y for a computed double word y = h + l, the last step of each inverse hyperbolic function.
//!
//! # Error budget
//!
//! Let |l| ≤ ε·h, with ε ≤ 4.1u. Besides the logarithm's own error there is an absolute one, which
//! matters next to y = 1. It is the relative error of y, 3.2u·ε from l/h, 2u·ε from adding that and
//! forming the ends, and the omitted ε²/2. The series of l/h adds at most 0.3u·|r³|.

use cpumath_simd::vector::{Simd, Vector};

use super::double_word::{Factored, cube_error, low_ratio};
use super::triple_word;
use crate::arith::{DoubleWord, Enclosure, TripleWord};
use crate::tables::steps::Steps;
use crate::width::{U, Width};

/// The absolute error divided by u², if y has a relative error of `own`·u² and ε is `low`·u.
pub const fn absolute_error(own: f64, low: f64) -> f64 {
    own + 5.2 * low + low * low / 2.0
}

/// A number y ≥ 1, ready for its logarithm.
#[derive(Clone, Copy)]
pub struct Argument<S: Simd<T>, T: Width, const N: usize> {
    y: DoubleWord<S, T>,
    factored: Factored<S, T, N>,
}

impl<S: Simd<T>, T: Steps<N>, const N: usize> Argument<S, T, N> {
    /// y·2^(`steps`/N), for y < 2^100.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(y: DoubleWord<S, T>, steps: Vector<S, T>) -> Self {
        let factored = Factored::of_scaled(y.high, steps);
        Self { y, factored }
    }

    /// The logarithm, with an [`absolute_error`].
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn ln(self, absolute: f64) -> Enclosure<S, T> {
        let (value, cube) = self.factored.ln_with_low(self.y.low);
        let (slope, floor) = (
            cube_error::<T, N>() + 0.3 * T::U,
            9.0 * T::U * low_ratio::<T>(),
        );
        let over_floor = |error: f64| T::from_f64(error / floor);
        let least = value.high + over_floor(absolute * T::U * T::U);
        let unit = cube.abs().mul_add(cube.constant(over_floor(slope)), least);
        Enclosure::around(value, unit, unit.constant(T::from_f64(floor)))
    }
}

impl<S: Simd<f64>> Argument<S, f64, 32> {
    /// The same for a middle tier. The absolute error covers the `extra` term of [`triple_word::ln`],
    /// also where k is 0.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn ln_in_triple_words(self, absolute: f64) -> TripleWord<S> {
        let ln = triple_word::ln(self.factored, self.y.low / self.y.high);
        let error = ln.error + absolute * U * U;
        TripleWord { error, ..ln }
    }
}

//! The result of a middle tier, and its rounding.
//!
//! Ordinary data sits far nearer to midpoints than chance would have it. The first two terms of a
//! series can add up to one exactly: e^x for x = 2^−53 is 1 + 2^−53 + 2^−107. A double word would
//! round the third term away, so it gets a part of its own.

use cpumath_simd::vector::{Simd, Vector};

use super::double_word::DoubleWord;
use super::rounding::{Bracket, Enclosure, Rounded};
use crate::width::{U, Width};

/// A number within `error` of the sum of three floats. The error is below u/8 of it.
#[derive(Clone, Copy)]
pub struct TripleWord<S: Simd<T>, T: Width = f64> {
    /// The rounded sum of the two leading terms, and what that rounding lost.
    pub top: DoubleWord<S, T>,
    /// At most a few ULP of the high part.
    pub rest: Vector<S, T>,
    pub error: Vector<S, T>,
}

impl<S: Simd<f64>> TripleWord<S> {
    /// The sum of a double word, a term that is no larger, and the `rest`. Only the rest is rounded,
    /// and the error grows to cover that.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(
        first: DoubleWord<S, f64>,
        second: Vector<S, f64>,
        rest: Vector<S, f64>,
        error: Vector<S, f64>,
    ) -> Self {
        let middle = DoubleWord::sum(first.low, second);
        let rest = middle.low + rest;
        Self {
            top: DoubleWord::fast_sum(first.high, middle.high),
            rest,
            error: rest.abs().mul_add(rest.constant(U), error),
        }
    }

    /// A number within `error` of a double word.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_double_word(value: DoubleWord<S, f64>, error: Vector<S, f64>) -> Self {
        Self {
            top: DoubleWord::fast_sum(value.high, value.low),
            rest: error.constant(-0.0),
            error,
        }
    }

    /// The number as a normalised double word, which loses up to 8u² of it.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn double_word(self) -> DoubleWord<S, f64> {
        DoubleWord::fast_sum(self.top.high, self.top.low + self.rest)
    }

    /// The sum with a float that is zero or larger than this number.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn plus(self, y: Vector<S, f64>) -> Self {
        let first = DoubleWord::fast_sum(y, self.top.high);
        Self::new(first, self.top.low, self.rest, self.error)
    }
}

impl<S: Simd<T>, T: Width> TripleWord<S, T> {
    /// Rounds to nearest, unless a midpoint is within the error.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn round(self) -> Rounded<S, T> {
        let Self { top, rest, error } = self;
        // What the sums below lose, and the error's own roundings.
        let doubt = rest.abs().mul_add(
            rest.constant(T::from_f64(2.0 * T::U)),
            error * T::from_f64(1.01),
        );
        let (high, low) = (top.high, top.low + rest);
        let radius = low
            .abs()
            .mul_add(low.constant(T::from_f64(4.0 * T::U)), doubt);
        let Bracket { near, far } =
            Enclosure::around(DoubleWord { high, low }, radius, low.constant(T::ONE)).bracket();
        // Two different ends are neighbours, so this is exactly the distance to the midpoint between them.
        let to_midpoint = ((near - high) + (far - high)) * T::from_f64(0.5);
        let beyond = (top.low - to_midpoint) + rest;
        Rounded {
            value: beyond.gt(low.constant(T::ZERO)).select(far, near),
            settled: near.eq(far) | beyond.abs().gt(doubt),
        }
    }
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::Scalar;

    use super::*;

    fn round(parts: [f64; 3], error: f64) -> Option<f64> {
        let [a, b, c, error] =
            [parts[0], parts[1], parts[2], error].map(|x| Vector::splat(Scalar, x));
        let rounded = TripleWord::new(DoubleWord::of_float(a), b, c, error).round();
        rounded.settled.all().then(|| rounded.value.lane(0))
    }

    #[test]
    fn the_third_part_breaks_a_tie_unless_the_error_reaches_the_midpoint() {
        // Above and below a power of two, and at an odd significand.
        for (below, above) in [
            (1.0, 1.0 + 2.0 * U),
            (1.0 - U, 1.0),
            (1.0 + 2.0 * U, 1.0 + 4.0 * U),
        ] {
            for sign in [1.0, -1.0] {
                let round = |rest: f64, error| {
                    let parts = [below, (above - below) / 2.0, rest];
                    round(parts.map(|part| sign * part), error).map(|value| sign * value)
                };
                for rest in [1e-50, 1e-32, 1e-20] {
                    assert_eq!(round(rest, rest * 0.9), Some(above));
                    assert_eq!(round(-rest, rest * 0.9), Some(below));
                    assert_eq!([round(rest, rest), round(-rest, rest)], [None; 2]);
                }
                assert_eq!(round(0.0, 0.0), None);
            }
        }
    }
}

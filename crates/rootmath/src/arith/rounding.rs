//! Ziv's rounding test.
//!
//! A fast tier ends in an [`Enclosure`] of the exact result. Rounding is monotonic, so where both
//! ends round to one float, that float is the correctly rounded result.

use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use super::bits::low_halves;
use super::double_word::DoubleWord;
use crate::width::{U, Width};

/// Results, and the lanes in which they are known to be correctly rounded.
#[derive(Clone, Copy, Debug)]
pub struct Rounded<S: Simd<T>, T: Float> {
    pub value: Vector<S, T>,
    pub settled: Mask<S, T>,
}

impl<S: Simd<T>, T: Float> Rounded<S, T> {
    /// Results that need no test.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn all(value: Vector<S, T>) -> Self {
        // The compiler folds an integer comparison, and with it a later test of this mask.
        let settled = value.word(1).int_gt(value.word(0));
        Self { value, settled }
    }

    /// No results, in a vector like `like`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn none(like: Vector<S, T>) -> Self {
        let settled = like.word(0).int_gt(like.word(1));
        Self {
            value: like,
            settled,
        }
    }

    /// The same results, settled only in the lanes of `valid`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn only(self, valid: Mask<S, T>) -> Self {
        let settled = self.settled & valid;
        Self { settled, ..self }
    }

    /// Sets the sign bits that x has. That gives a zero its sign, if results have the sign of x.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn or_sign_of(self, x: Vector<S, T>) -> Self {
        let value = self.value | x.sign_bit();
        Self { value, ..self }
    }

    /// The lanes that `self` settles, and the others from `other`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn or(self, other: Self) -> Self {
        Self {
            value: self.settled.select(self.value, other.value),
            settled: self.settled | other.settled,
        }
    }
}

/// The roundings of the two ends of an interval that holds the exact result. They differ or are NaN
/// where nothing is known.
#[derive(Clone, Copy)]
pub struct Bracket<S: Simd<T>, T: Float> {
    pub near: Vector<S, T>,
    pub far: Vector<S, T>,
}

impl<S: Simd<T>, T: Float> Bracket<S, T> {
    /// Settles the lanes in which the two ends are equal.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn settle(self) -> Rounded<S, T> {
        Rounded {
            value: self.near,
            settled: self.near.eq(self.far),
        }
    }
}

/// The exact result lies between the two numbers `base` + `scale`·`offsets[i]`.
///
/// Without fused multiply-add, the products count as rounded. A scale of 1 or a base of −0 costs no
/// instruction.
#[derive(Clone, Copy)]
pub struct Enclosure<S: Simd<T>, T: Float> {
    pub base: Vector<S, T>,
    pub scale: Vector<S, T>,
    pub offsets: [Vector<S, T>; 2],
}

impl<S: Simd<T>, T: Float> Enclosure<S, T> {
    /// `value` ± `unit`·`error`. That radius must also cover one rounding of the low part, here.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn around(value: DoubleWord<S, T>, unit: Vector<S, T>, error: Vector<S, T>) -> Self {
        Self {
            base: value.high,
            scale: unit.constant(T::ONE),
            offsets: [
                unit.neg_mul_add(error, value.low),
                unit.mul_add(error, value.low),
            ],
        }
    }

    /// [`around`](Self::around) a `value`, with a radius of |`term`|·`slope` and a relative `floor`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn with_two_errors(
        value: DoubleWord<S, T>,
        term: Vector<S, T>,
        slope: f64,
        floor: f64,
    ) -> Self {
        let ratio = term.constant(T::from_f64(slope / floor));
        let unit = term.abs().mul_add(ratio, value.high.abs());
        Self::around(value, unit, unit.constant(T::from_f64(floor)))
    }

    /// `value` ± (`ratio`·low part + `floor`), for an error that scales with the low part. If that part can
    /// be negative, the floor must make up for it. 1 ± `ratio` must be floats.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn with_low_error(value: DoubleWord<S, T>, ratio: f64, floor: f64) -> Self {
        let low = value.low;
        let (less, more) = (T::from_f64(1.0 - ratio), T::from_f64(1.0 + ratio));
        let floor = T::from_f64(floor);
        Self {
            base: value.high,
            scale: low.constant(T::ONE),
            offsets: [
                low.mul_sub(low.constant(less), low.constant(floor)),
                low.mul_add(low.constant(more), low.constant(floor)),
            ],
        }
    }

    /// Rounds both ends.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn bracket(self) -> Bracket<S, T> {
        Bracket {
            near: self.scale.mul_add(self.offsets[0], self.base),
            far: self.scale.mul_add(self.offsets[1], self.base),
        }
    }
}

/// A float y near the exact result, and a correction c = `residual`·`slope`·`factor`.
///
/// The exact result is within `error`·max(|c|, u·|y|/4) of y + c. So an error of k·u²·|y| in the
/// correction counts as 4k·u in `error`.
#[derive(Clone, Copy)]
pub struct NewtonStep<S: Simd<T>, T: Float> {
    pub value: Vector<S, T>,
    pub residual: Vector<S, T>,
    pub slope: Vector<S, T>,
    pub factor: f64,
    /// The bound above, relative to the correction. It is below 1/2.
    pub error: f64,
}

impl<S: Simd<T>, T: Width> NewtonStep<S, T> {
    /// y + c·(1 ± ε).
    ///
    /// If |c| < u·|y|/4, the exact result may lie outside. But then it and both ends round to y, as
    /// no midpoint is nearer to y than u·|y|/2.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn enclosure(self) -> Enclosure<S, T> {
        // The correction and (unfused) its product are rounded once, the constant up to three times.
        let (y, margin) = (self.value, self.error + 5.0 * T::U);
        Enclosure {
            base: y,
            scale: self.residual * self.slope,
            offsets: [
                y.constant(T::from_f64(self.factor * (1.0 - margin))),
                y.constant(T::from_f64(self.factor * (1.0 + margin))),
            ],
        }
    }

    /// The sum with a float that is `larger` than y. Here a midpoint may be next to y, so the radius is the
    /// whole error, and two roundings of the low part.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn beside(self, larger: Vector<S, T>) -> Enclosure<S, T> {
        let (y, DoubleWord { high, low }) = (self.value, DoubleWord::fast_sum(larger, self.value));
        let correction = self.residual * self.slope * T::from_f64(self.factor);
        let low = low + correction;
        let unit = y
            .abs()
            .mul_add(y.constant(T::from_f64(T::U / 4.0)), correction.abs());
        let radius = unit.mul_add(
            y.constant(T::from_f64(self.error + 8.0 * T::U)),
            low.abs() * T::from_f64(3.0 * T::U),
        );
        Enclosure::around(DoubleWord { high, low }, radius, y.constant(T::ONE))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn round(self) -> Rounded<S, T> {
        self.enclosure().bracket().settle()
    }
}

/// The bits that narrowing drops from a midpoint of `f32`.
const MIDPOINT: u64 = 1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1);

/// An `f32` result computed in `f64`, within a relative `error`.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd<f64>> {
    pub value: Vector<S, f64>,
    pub error: Vector<S, f64>,
}

impl<S: Simd<f64>> Wide<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(value: Vector<S, f64>, error: f64) -> Self {
        let error = value.constant(error);
        Self { value, error }
    }

    /// The ends are rounded to `f64` first, so they are wider by what that and their factors lose.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn enclosure(self) -> Enclosure<S, f64> {
        let one = self.value.constant(1.0);
        Enclosure {
            base: one.constant(-0.0),
            scale: self.value,
            offsets: [one - 4.0 * U - self.error, one + 4.0 * U + self.error],
        }
    }

    /// Rounds both ends to `f32`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn bracket<N: Isa<Wide = S>>(self, narrow: N) -> Bracket<N, f32> {
        let Bracket { near, far } = self.enclosure().bracket();
        Bracket {
            near: Vector::narrow(narrow, near),
            far: Vector::narrow(narrow, far),
        }
    }

    /// Ziv's test on the [`bracket`](Self::bracket).
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn round<N: Isa<Wide = S>>(self, narrow: N) -> Rounded<N, f32> {
        self.bracket(narrow).settle()
    }

    /// [`round_single`](Self::round_single) on every lane, for an error that is the same in all. It takes
    /// half the conversions of a [`bracket`](Self::bracket), but counts a NaN as settled.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn round_normal<N: Isa<Wide = S>>(self, narrow: N) -> Rounded<N, f32> {
        let steps = (self.error.lane(0) / U) as u64 + 1;
        let bits = low_halves(narrow, self.value);
        let dropped = bits.int_add(bits.word(MIDPOINT + steps)) & bits.word(2 * MIDPOINT - 1);
        Rounded {
            value: Vector::narrow(narrow, self.value),
            settled: dropped.int_gt(bits.word(2 * steps)),
        }
    }

    /// The same test on the first lane, for a result that is not a subnormal `f32`. It reads the bits
    /// that narrowing drops: a relative error of k·u is at most k ULP of an `f64`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn round_single(self) -> Option<f32> {
        let (value, steps) = (self.value.lane(0), (self.error.lane(0) / U) as u64 + 1);
        let is_clear = value.to_bits().wrapping_add(MIDPOINT + steps) % (2 * MIDPOINT) > 2 * steps;
        is_clear.then_some(value as f32)
    }
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::Scalar;
    use ulp_check::Exact;

    use super::*;
    use crate::testing::{Budget, Probe, each_kind, scattered};

    /// With no error of its own, a step still needs the margin for the roundings in its ends.
    #[test]
    fn a_newton_step_covers_its_own_roundings() {
        let mut probe = Probe::new("an exact Newton step", 0.2);
        for (a, b) in scattered(4000) {
            let (residual, slope) = ((1e-4 * (1.0 + a)) as f32, (1.0 + b) as f32);
            let exact = Exact::from((1.0, f64::from(residual) * f64::from(slope) / 3.0));
            let claims = each_kind!(s => {
                let [value, residual, slope] = [1.0, residual, slope].map(|x| Vector::splat(s, x));
                let (factor, error) = (1.0 / 3.0, 0.0);
                NewtonStep { value, residual, slope, factor, error }.enclosure()
            });
            probe.check(&(a, b), exact, Budget::OfStep(2.0 * f32::U), claims);
        }
    }

    #[test]
    fn both_tests_of_a_wide_value_leave_all_that_is_within_its_error_of_a_midpoint() {
        for midpoint in [1.0 + 0.5_f64.powi(24), 0.5_f64.powi(24) - 2.0] {
            for error in [0.0, 3.5 * U, 1000.0 * U] {
                for steps in -1010..=1010 {
                    let value = f64::from_bits(midpoint.to_bits().wrapping_add_signed(steps));
                    let wide = Wide::new(Vector::splat(Scalar, value), error);
                    let by_ends = wide.bracket(Scalar).settle().settled.all();
                    for settled in [by_ends, wide.round_single().is_some()] {
                        let distance = (value / midpoint - 1.0).abs();
                        assert!(!settled || distance > error, "{steps} steps");
                        assert!(settled || steps.abs() as f64 <= error / U + 6.0, "{steps}");
                    }
                }
            }
        }
    }
}

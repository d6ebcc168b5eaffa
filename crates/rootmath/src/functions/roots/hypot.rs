//! The norms of two, three and four coordinates, and their reciprocals.
//!
//! # Method
//!
//! The sum of the n squares is formed as a double word, and [`root_of_double_word`] takes its root or
//! reciprocal root by one Newton step. `f32` and `f64` each compute in their own type.
//!
//! The high part S is the sum as plain arithmetic rounds it. Adding x² to S and subtracting S again gives
//! d, the square rounded to a multiple of S's last place. As 0 ≤ d ≤ S, that subtraction is exact, and so
//! is S − Σd. The low part is Σ(x² − d), where the last coordinate takes what is left of S as its d. This
//! needs no sorting, and it runs in parallel with the square root of S.
//!
//! An infinite coordinate gives +∞, even beside a NaN, and all zeros give +0. The reciprocal swaps the two.
//!
//! | Tier | Takes | Does |
//! |---|---|---|
//! | Fast | S within [`Width::SAFE`] | The above, and Ziv's test on the [`NewtonStep`] |
//! | Middle | Other S, subnormal results, and results on or next to a midpoint m | The above on [`rescaled`] coordinates; then compares Σx² with m², or m²·Σx² with 1, in triple words |
//! | Last | The rest, where a tiny coordinate decides | That comparison in integers: [`Root`]. `f32` first tries triple words of `f64` |
//!
//! # Error budget
//!
//! S is within n·u·S of the exact sum. The first n − 1 differences x² − d total at most
//! (2n − 1)·u·S, so the last is at most (3n − 1)·u·S. Forming all n loses (10n − 3)·u²·S, and adding
//! them (n − 1)(2n − 1)·u²·S. For n ≤ 4 that is below 16n·u²·S. The root halves it, which makes
//! 32n·u as a [`NewtonStep::error`], on top of [`root_of_double_word`]'s own error.
//!
//! **A single `f32`** is computed in `f64`, where its squares are exact. Up to three additions cost
//! 3u of that type, which the root halves, and the root and the reciprocal cost u each: 3.5u.

use cpumath_simd::vector::{Isa, Scalar, Simd, Vector};

use super::exact_root::Root;
use super::midpoint::{decide, side};
use super::newton::{NewtonRoot, is_safe};
use super::rescaled;
use super::sqrt::root_of_double_word;
use crate::arith::{DoubleWord, Format, Graded, LongSum, NewtonStep, Rounded, Wide, square_minus};
use crate::driver::{Fast, Function, Inputs, Outputs};
use crate::forms::{Real, single};
use crate::width::{U, Width};

/// √(x² + y²). It overflows or underflows only if the result does.
///
/// An infinite argument gives +∞, even beside NaN. Otherwise NaN gives NaN. Zeros give +0.
///
/// Correctly rounded: proved for every input, by error bounds and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::hypot(1e300_f64, -1e-300), 1e300);
/// ```
#[inline]
#[must_use]
pub fn hypot<T: Real>(x: T, y: T) -> T {
    single(Norm {}, [x, y])
}

/// 1/√(x² + y²). It overflows or underflows only if the result does.
///
/// An infinite argument gives +0, even beside NaN. Otherwise NaN gives NaN. Zeros give +∞.
///
/// Correctly rounded: proved for every input, by error bounds and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::rhypot(3.0_f32, 4.0), 0.2);
/// ```
#[inline]
#[must_use]
pub fn rhypot<T: Real>(x: T, y: T) -> T {
    single(Rnorm {}, [x, y])
}

/// √(x² + y² + z²), with the range and special values of [`hypot`].
///
/// Correctly rounded: proved for every input, by error bounds and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::norm3d(2.0_f32, -3.0, 6.0), 7.0);
/// ```
#[inline]
#[must_use]
pub fn norm3d<T: Real>(x: T, y: T, z: T) -> T {
    single(Norm {}, [x, y, z])
}

/// 1/√(x² + y² + z²), with the range and special values of [`rhypot`].
///
/// Correctly rounded: proved for every input, by error bounds and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::rnorm3d(1.0_f64, 2.0, 2.0), 1.0 / 3.0);
/// ```
#[inline]
#[must_use]
pub fn rnorm3d<T: Real>(x: T, y: T, z: T) -> T {
    single(Rnorm {}, [x, y, z])
}

/// √(x² + y² + z² + w²), with the range and special values of [`hypot`].
///
/// Correctly rounded: proved for every input, by error bounds and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::norm4d(1.0_f32, 2.0, 2.0, 4.0), 5.0);
/// ```
#[inline]
#[must_use]
pub fn norm4d<T: Real>(x: T, y: T, z: T, w: T) -> T {
    single(Norm {}, [x, y, z, w])
}

/// 1/√(x² + y² + z² + w²), with the range and special values of [`rhypot`].
///
/// Correctly rounded: proved for every input, by error bounds and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::rnorm4d(1.0_f64, 2.0, 2.0, 4.0), 0.2);
/// ```
#[inline]
#[must_use]
pub fn rnorm4d<T: Real>(x: T, y: T, z: T, w: T) -> T {
    single(Rnorm {}, [x, y, z, w])
}

/// √Σx² or its reciprocal.
#[derive(Clone, Copy)]
pub struct Euclidean<const RECIPROCAL: bool>;
pub type Norm = Euclidean<false>;
pub type Rnorm = Euclidean<true>;

impl<const RECIPROCAL: bool, const N: usize> NewtonRoot<N> for Euclidean<RECIPROCAL> {
    const ORDER: i32 = if RECIPROCAL { -1 } else { 1 };

    #[cfg_attr(not(unoptimized), inline(always))]
    fn radicand<S: Simd<T>, T: Width>(x: Inputs<S, T, N>) -> Vector<S, T> {
        if let [x, y, z, w] = x[..] {
            // Two short chains, because everything else waits for this sum.
            return y.mul_add(y, x * x) + w.mul_add(w, z * z);
        }
        let mut sum = x[0] * x[0];
        for &y in &x[1..] {
            sum = y.mul_add(y, sum);
        }
        sum
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn step<S: Simd<T>, T: Width>(x: Inputs<S, T, N>) -> NewtonStep<S, T> {
        let sum = Self::radicand(x);
        // Adding to −0 is free, as it changes nothing.
        let (mut left, mut low) = (sum, sum.constant(-T::ZERO));
        for (i, &y) in x[..N - 1].iter().enumerate() {
            // The radicand has formed these squares already, and multipliers are scarcer than adders.
            let grown = match i {
                0 | 2 => y * y + sum,
                _ => y.mul_add(y, sum),
            };
            let share = grown - sum;
            left = left - share;
            low = low + square_minus(y, share);
        }
        let low = low + square_minus(x[N - 1], left);
        let mut step = root_of_double_word(DoubleWord { high: sum, low }, N, RECIPROCAL);
        step.error += (32 * N) as f64 * T::U;
        step
    }
}

impl<const RECIPROCAL: bool> Euclidean<RECIPROCAL> {
    /// With three or four coordinates a lane fails the rounding test too often for the middle tier to be
    /// cheap, so its side of the midpoint is decided here. The other loops are faster without that.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual<S: Simd<T>, T: Width, const N: usize>(
        self,
        mut fast: Rounded<S, T>,
        x: Inputs<S, T, N>,
    ) -> Rounded<S, T> {
        let is_safe = is_safe(Self::radicand(x));
        if const { S::FUSED && N >= 3 } && (is_safe & !fast.settled).any() {
            let bracket = Self::step(x).enclosure().bracket();
            fast = fast.or(decide::<Self, S, T, N>(bracket, x).only(is_safe));
            if fast.settled.all() {
                return fast;
            }
        }
        fast.or(self.special(x)[0])
    }

    /// The result for finite `f32` coordinates, if `f64` or its triple words tell its side of a midpoint.
    fn in_f64<const N: usize>(x: [f32; N]) -> Option<f32> {
        let bracket = wide(x, RECIPROCAL).bracket(Scalar);
        if bracket.settle().settled.all() {
            return Some(bracket.near.lane(0));
        }
        let magnitudes = x
            .into_iter()
            .map(f32::abs)
            .filter(|&magnitude| magnitude > 0.0);
        let least = magnitudes.fold(f32::INFINITY, f32::min);
        let x = x.map(|x| Vector::splat(Scalar, f64::from(x)));
        side(
            Graded::sum_of_squares(x, Self::radicand(x)),
            least.into(),
            bracket,
            RECIPROCAL,
        )
    }
}

impl<const RECIPROCAL: bool, const N: usize> Function<N> for Euclidean<RECIPROCAL> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, x: Inputs<S, T, N>) -> Outputs<S, T> {
        let (zero, infinity) = (x[0].constant(T::ZERO), x[0].constant(T::INFINITY));
        let (mut all_bits, mut is_infinite) = (x[0], x[0].abs().eq(infinity));
        for &y in &x[1..] {
            all_bits = all_bits | y;
            is_infinite = is_infinite | y.abs().eq(infinity);
        }
        // The radicand is NaN only if a coordinate is.
        let sum = Self::radicand(x);
        let value = if RECIPROCAL {
            is_infinite.select(zero, sum + infinity)
        } else {
            is_infinite.select(infinity, sum)
        };
        [Rounded::all(value).only(is_infinite | all_bits.eq(zero) | sum.is_nan())]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, x: Inputs<S, f32, N>) -> impl Fast<S, f32, N> {
        [Self::round(x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, x: Inputs<S, f64, N>) -> impl Fast<S, f64, N> {
        [Self::round(x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f32<S: Isa>(self, [fast]: Outputs<S, f32>, x: Inputs<S, f32, N>) -> Outputs<S, f32> {
        [self.unusual(fast, x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(self, [fast]: Outputs<S, f64>, x: Inputs<S, f64, N>) -> Outputs<S, f64> {
        [self.unusual(fast, x)]
    }

    const HAS_STREAKS: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f32<S: Isa>(self, x: Inputs<S, f32, N>) -> Outputs<S, f32> {
        [rescaled::middle(self, x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, x: Inputs<S, f64, N>) -> Outputs<S, f64> {
        [rescaled::middle(self, x)]
    }

    fn last(self, format: Format, x: [f64; N]) -> [f64; 1] {
        if format.precision == f32::MANTISSA_DIGITS
            && let Some(result) = Self::in_f64(x.map(|x| x as f32))
        {
            return [result.into()];
        }
        [exact(format, &x, RECIPROCAL)]
    }

    const INLINES_SINGLE: bool = true;
    const HAS_ONE_REGISTER_LOOP: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, _: S, x: [f32; N]) -> Option<[f32; 1]> {
        let wide = wide(x, RECIPROCAL);
        if wide.value.lane(0) >= f32::MIN_POSITIVE.into() {
            Some([wide.round_single()?])
        } else {
            None
        }
    }

    /// No reciprocal norm is exactly a midpoint, so its ties are too rare to need a rule.
    const HAS_TIE_RULE: bool = !RECIPROCAL;

    /// If each coordinate is zero or at least 2^−14 of the midpoint m, then m² and all the squares are
    /// multiples of one power of two above 2^−50·m², so `f64` adds them exactly.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn tie_excess<S: Isa>(self, midpoint: Vector<S, f32>, x: Inputs<S, f32, N>) -> Rounded<S, f32> {
        let (mut excess, mut known) = (
            -(midpoint.widen() * midpoint.widen()),
            Rounded::all(midpoint),
        );
        for &y in &x {
            excess = y.widen().mul_add(y.widen(), excess);
            known = known.only((y.abs() * 16384.0).ge(midpoint) | y.eq(y.constant(0.0)));
        }
        // The factor keeps the least difference from underflowing to zero in `f32`.
        let value = Vector::narrow(midpoint.token(), excess * 1e100);
        Rounded { value, ..known }
    }
}

/// The norm or its reciprocal, in `f64`.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn wide<const N: usize>(x: [f32; N], reciprocal: bool) -> Wide<Scalar> {
    let square = |x| f64::from(x) * f64::from(x);
    let sum = x[1..].iter().fold(square(x[0]), |sum, &y| sum + square(y));
    let root = Vector::splat(Scalar, sum).sqrt();
    let value = if reciprocal {
        root.constant(1.0) / root
    } else {
        root
    };
    Wide::new(value, 3.6 * U)
}

/// The correctly rounded norm of any number of values, or its reciprocal.
#[inline(never)]
pub(super) fn exact<E: Copy + Into<f64>>(format: Format, x: &[E], reciprocal: bool) -> f64 {
    let root = Root {
        degree: 2,
        reciprocal,
    };
    let values = x.iter().map(|&x| x.into());
    if values.clone().all(f64::is_finite) {
        root.round(format, &LongSum::of_squares(values))
    } else if values.clone().any(f64::is_infinite) {
        root.of_infinity()
    } else {
        f64::NAN
    }
}

//! The norms of two, three and four coordinates, and their reciprocals.
//!
//! # Method
//!
//! Let S be the plainly rounded sum of the n squares. Adding x² to S and subtracting S again gives
//! d, the square rounded to a multiple of S's last place. As 0 ≤ d ≤ S, that subtraction is exact,
//! and so is S − Σd. The exact sum exceeds S by Σ(x² − d), where the last coordinate takes what is
//! left of S as its d. This needs no sorting, and it runs beside the square root of S.
//!
//! # Error budget
//!
//! S is within n·u·S of the exact sum. The first n − 1 differences x² − d total at most
//! (2n − 1)·u·S, so the last is at most (3n − 1)·u·S. Forming all n loses (10n − 3)·u²·S, and adding
//! them (n − 1)(2n − 1)·u²·S. For n ≤ 4 that is below 16n·u²·S. The root halves it, which makes
//! 32n·u in [`NewtonStep`]'s measure, on top of [`root_of_pair`]'s own error.
//!
//! **One `f32` value** is computed in `f64`, where its squares are exact. Up to three additions cost
//! 3u of that type, which the root halves, and the root and the reciprocal cost u each: 3.5u.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Scalar, Simd, Vector};

use super::exact_root::Root;
use super::method::Method;
use super::midpoint::side;
use super::sqrt::root_of_pair;
use crate::Real;
use crate::arith::{DoubleWord, Dyadic, Format, Graded, NewtonStep, Rounded, Wide, square_minus};
use crate::driver::{Exact, entry_points};
use crate::width::{U, Width};

/// √(x² + y²). It overflows or underflows only if the result does.
///
/// An infinite argument gives +∞, even beside NaN. Otherwise NaN gives NaN. Zeros give +0.
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::hypot(1e300_f64, -1e-300), 1e300);
/// ```
#[inline]
#[must_use]
pub fn hypot<T: Real>(x: T, y: T) -> T {
    T::one_with_floats::<Norm, _>(Backend::active(), x, [y])
}

/// 1/√(x² + y²). It overflows or underflows only if the result does.
///
/// An infinite argument gives +0, even beside NaN. Otherwise NaN gives NaN. Zeros give +∞.
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::rhypot(3.0_f32, 4.0), 0.2);
/// ```
#[inline]
#[must_use]
pub fn rhypot<T: Real>(x: T, y: T) -> T {
    T::one_with_floats::<Rnorm, _>(Backend::active(), x, [y])
}

/// √(x² + y² + z²), with the range and special values of [`hypot`].
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::norm3d(2.0_f32, -3.0, 6.0), 7.0);
/// ```
#[inline]
#[must_use]
pub fn norm3d<T: Real>(x: T, y: T, z: T) -> T {
    T::one_with_floats::<Norm, _>(Backend::active(), x, [y, z])
}

/// 1/√(x² + y² + z²), with the range and special values of [`rhypot`].
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::rnorm3d(1.0_f64, 2.0, 2.0), 1.0 / 3.0);
/// ```
#[inline]
#[must_use]
pub fn rnorm3d<T: Real>(x: T, y: T, z: T) -> T {
    T::one_with_floats::<Rnorm, _>(Backend::active(), x, [y, z])
}

/// √(x² + y² + z² + w²), with the range and special values of [`hypot`].
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::norm4d(1.0_f32, 2.0, 2.0, 4.0), 5.0);
/// ```
#[inline]
#[must_use]
pub fn norm4d<T: Real>(x: T, y: T, z: T, w: T) -> T {
    T::one_with_floats::<Norm, _>(Backend::active(), x, [y, z, w])
}

/// 1/√(x² + y² + z² + w²), with the range and special values of [`rhypot`].
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::rnorm4d(1.0_f64, 2.0, 2.0, 4.0), 0.2);
/// ```
#[inline]
#[must_use]
pub fn rnorm4d<T: Real>(x: T, y: T, z: T, w: T) -> T {
    T::one_with_floats::<Rnorm, _>(Backend::active(), x, [y, z, w])
}

/// √Σx² or its reciprocal.
#[derive(Clone, Copy)]
pub struct Euclidean<const RECIPROCAL: bool>;
pub type Norm = Euclidean<false>;
pub type Rnorm = Euclidean<true>;

entry_points!(Norm, 1);
entry_points!(Rnorm, 1);
entry_points!(Norm, 2);
entry_points!(Rnorm, 2);
entry_points!(Norm, 3);
entry_points!(Rnorm, 3);

impl<const RECIPROCAL: bool, const N: usize> Method<N> for Euclidean<RECIPROCAL> {
    const ORDER: i32 = if RECIPROCAL { -1 } else { 1 };

    #[cfg_attr(not(unoptimized), inline(always))]
    fn radicand<S: Simd<T>, T: Width>(x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Vector<S, T> {
        if let [y, z, w] = rest[..] {
            // Two short chains, because everything else waits for this sum.
            return y.mul_add(y, x * x) + w.mul_add(w, z * z);
        }
        let mut sum = x * x;
        for &y in &rest {
            sum = y.mul_add(y, sum);
        }
        sum
    }

    type Head<S: Simd<T>, T: Width> = ();

    #[cfg_attr(not(unoptimized), inline(always))]
    fn head<S: Simd<T>, T: Width>(_: Vector<S, T>, _: [Vector<S, T>; N]) {}

    #[cfg_attr(not(unoptimized), inline(always))]
    fn estimate<S: Simd<T>, T: Width>(
        (): (),
        x: Vector<S, T>,
        rest: [Vector<S, T>; N],
    ) -> NewtonStep<S, T> {
        let sum = Self::radicand(x, rest);
        // Adding to −0 is free, as it changes nothing.
        let (mut left, mut low) = (sum, x.constant(-T::ZERO));
        let mut last = x;
        for (i, &y) in rest.iter().enumerate() {
            // The radicand has formed these squares already, and multipliers are scarcer than adders.
            let grown = match i {
                0 | 2 => last * last + sum,
                _ => last.mul_add(last, sum),
            };
            let share = grown - sum;
            left = left - share;
            low = low + square_minus(last, share);
            last = y;
        }
        let low = low + square_minus(last, left);
        let mut estimate = root_of_pair(DoubleWord { high: sum, low }, N + 1, RECIPROCAL);
        estimate.error += (32 * (N + 1)) as f64 * T::U;
        estimate
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Rounded<S, T> {
        let (zero, infinity) = (x.constant(T::ZERO), x.constant(T::INFINITY));
        let (mut all_bits, mut is_infinite) = (x, x.abs().eq(infinity));
        for &y in &rest {
            all_bits = all_bits | y;
            is_infinite = is_infinite | y.abs().eq(infinity);
        }
        // The radicand is NaN only if a coordinate is.
        let sum = Self::radicand(x, rest);
        let value = if RECIPROCAL {
            is_infinite.select(zero, sum + infinity)
        } else {
            is_infinite.select(infinity, sum)
        };
        Rounded {
            value,
            settled: is_infinite | all_bits.eq(zero) | sum.is_nan(),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single(x: f32, rest: [f32; N]) -> Option<f32> {
        let wide = wide(x, rest, RECIPROCAL);
        let is_normal = wide.value.lane(0) >= f32::MIN_POSITIVE.into();
        if is_normal { wide.round_one() } else { None }
    }

    /// `f32` has three words of `f64` to decide a midpoint with.
    fn closer<T: Width>(x: T, rest: [T; N]) -> Option<T> {
        if T::BITS == 64 {
            return None;
        }
        let single = |x: T| f32::from_bits(x.to_word() as u32);
        let (x, rest) = (single(x), rest.map(single));
        let bracket = wide(x, rest, RECIPROCAL).bracket(Scalar);
        let result = if bracket.settle().settled.all() {
            bracket.near.lane(0)
        } else {
            let sizes = rest
                .into_iter()
                .chain([x])
                .map(f32::abs)
                .filter(|&size| size > 0.0);
            let least = sizes.fold(f32::INFINITY, f32::min);
            let word = |x: f32| Vector::splat(Scalar, f64::from(x));
            let (x, rest) = (word(x), rest.map(word));
            let sum = Graded::sum_of_squares(x, rest, Self::radicand(x, rest));
            side(sum, least.into(), bracket, RECIPROCAL)?
        };
        Some(T::from_word(result.to_bits().into()))
    }
}

/// The norm of x and `rest` or its reciprocal, in `f64`.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn wide<const N: usize>(x: f32, rest: [f32; N], reciprocal: bool) -> Wide<Scalar> {
    let square = |x| f64::from(x) * f64::from(x);
    let sum = rest.into_iter().fold(square(x), |sum, y| sum + square(y));
    let root = Vector::splat(Scalar, sum).sqrt();
    Wide::new(
        if reciprocal {
            root.constant(1.0) / root
        } else {
            root
        },
        3.6 * U,
    )
}

impl<const RECIPROCAL: bool, const N: usize> Exact<N> for Euclidean<RECIPROCAL> {
    fn exact(self, format: Format, x: f64, rest: [f64; N]) -> f64 {
        let mut all = [x; 4];
        all[1..=N].copy_from_slice(&rest);
        exact(format, &all[..=N], RECIPROCAL)
    }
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
        root.round(format, &Dyadic::sum_of_squares(values))
    } else if values.clone().any(f64::is_infinite) {
        root.of_infinity()
    } else {
        f64::NAN
    }
}

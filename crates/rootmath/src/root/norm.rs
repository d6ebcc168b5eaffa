//! The norms of two, three and four coordinates, and their reciprocals.
//!
//! An infinite coordinate gives +∞ (or +0), even beside NaN. Otherwise NaN gives NaN, and all zeros
//! give +0 (or +∞).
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
//! 32n·u in [`Estimate`]'s measure, on top of [`root_of_pair`]'s own error.

use core::cmp::Ordering;
use core::iter;

use cpumath_simd::vector::{Simd, Vector};

use super::estimate::{Estimate, square_minus};
use super::square::root_of_pair;
use super::{Method, single};
use crate::driver::{Rounded, entry_points};
use crate::exact::{Dyadic, Root};
use crate::width::Width;

/// √Σx² or its reciprocal.
#[derive(Clone, Copy)]
pub struct Euclidean<const RECIPROCAL: bool>;
pub type Norm = Euclidean<false>;
pub type Rnorm = Euclidean<true>;

impl<const RECIPROCAL: bool, const N: usize> Method<N> for Euclidean<RECIPROCAL> {
    const ORDER: i32 = if RECIPROCAL { -1 } else { 1 };

    #[inline(always)]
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

    #[inline(always)]
    fn head<S: Simd<T>, T: Width>(_: Vector<S, T>, _: [Vector<S, T>; N]) {}

    #[inline(always)]
    fn estimate<S: Simd<T>, T: Width>(
        (): (),
        x: Vector<S, T>,
        rest: [Vector<S, T>; N],
    ) -> Estimate<S, T> {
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
        let mut estimate = root_of_pair(sum, low + square_minus(last, left), N + 1, RECIPROCAL);
        estimate.error += (32 * (N + 1)) as f64 * T::U;
        estimate
    }

    #[inline(always)]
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

    fn fall_back<T: Width>(x: T, rest: [T; N]) -> T {
        exact(iter::once(x).chain(rest).map(T::to_f64), RECIPROCAL)
    }
}

/// The correctly rounded norm of any number of values, or its reciprocal.
#[cold]
pub(super) fn exact<T: Width>(values: impl Iterator<Item = f64> + Clone, reciprocal: bool) -> T {
    let root = Root {
        degree: 2,
        reciprocal,
    };
    if values.clone().all(f64::is_finite) {
        root.round(&Dyadic::sum_of_squares(values))
    } else if values.clone().any(f64::is_infinite) {
        root.of_infinity()
    } else {
        T::NAN
    }
}

/// How the exact norm of finite `values`, or its reciprocal, compares with a positive `midpoint`.
pub(crate) fn side_of(
    midpoint: f64,
    values: impl Iterator<Item = f64> + Clone,
    reciprocal: bool,
) -> Ordering {
    Root {
        degree: 2,
        reciprocal,
    }
    .compare(&Dyadic::sum_of_squares(values), midpoint)
}

macro_rules! norms {
    ($($count:literal),*) => {$(
        norms!(Norm, false, $count);
        norms!(Rnorm, true, $count);
    )*};
    ($kernel:ident, $reciprocal:literal, $count:literal) => {
        entry_points!($kernel, f32, f32, $count;
            #[inline(always)]
            fn short_cut(x: f32, rest: [f32; $count]) -> Option<f32> {
                single::norm(x, rest, $reciprocal)
            }
        );
        entry_points!($kernel, f64, f64, $count;
            fn side_of(midpoint: f64, x: f64, rest: [f64; $count]) -> Ordering {
                side_of(midpoint, iter::once(x).chain(rest), $reciprocal)
            }
        );
    };
}

norms!(1, 2, 3);

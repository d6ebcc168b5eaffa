//! The norm of a slice, and its reciprocal.
//!
//! # Method
//!
//! 1. One pass gives a [`SquareSum`]: Σx² as a double word of `f64`, with a bound on its error, which
//!    [`square_sum`](mod@square_sum) derives.
//! 2. For `f32` and the half types, the root is taken in plain `f64`, which adds a relative 4u. For `f64`
//!    it is the Newton step of [`root_of_double_word`]. Ziv's test follows.
//! 3. If that fails, a [second pass](super::second_pass) forms the exact sum on vectors, and compares it with the
//!    square of the midpoint.
//! 4. If the elements differ too much in magnitude for that, [`exact`] does the same in integers. It also
//!    rounds subnormal `f64` results, and breaks the ties of the half types.
//!
//! The sum shows whether an element is infinite or NaN, or all are zero. An `f64` sum outside [`Width::SAFE`]
//! is formed again from scaled elements. Up to four `f64` elements go to [`Euclidean`] instead.

use cpumath_core::Float;
use cpumath_simd::vector::{Scalar, Vector};
use cpumath_simd::{Backend, dispatch};

use super::exact_root::Root;
use super::hypot::{Euclidean, exact};
use super::newton::is_safe;
use super::second_pass;
use super::sqrt::root_of_double_word;
use super::square_sum::{self, SquareSum, UpToF32, norm_loop};
use crate::arith::{DoubleWord, Format, NewtonStep, Wide};
use crate::driver::Entry;
use crate::forms::{Elements, Real};
use crate::width::{U, Width};

/// The Euclidean length √Σx² of a slice, with the range and special values of [`hypot`](crate::hypot).
///
/// The exact length is rounded once, so the order of the elements does not matter. An empty
/// slice gives +0.
///
/// Correctly rounded: proved for every input, by error bounds and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::norm(&[0.5_f32; 100]), 5.0);
/// ```
#[inline]
#[must_use]
pub fn norm<T: Real>(x: &[T]) -> T {
    Norm::serial(Backend::active(), x)
}

/// The reciprocal length 1/√Σx² of a slice, with the range and special values of [`rhypot`](crate::rhypot).
///
/// The exact value is rounded once, so the order of the elements does not matter. An empty
/// slice gives +∞.
///
/// Correctly rounded: proved for every input, by error bounds and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::rnorm(&[1.0_f64; 100]), 0.1);
/// ```
#[inline]
#[must_use]
pub fn rnorm<T: Real>(x: &[T]) -> T {
    Rnorm::serial(Backend::active(), x)
}

/// The norm of a slice, or its reciprocal.
pub struct Length<const RECIPROCAL: bool>;
pub type Norm = Length<false>;
pub type Rnorm = Length<true>;

impl<const RECIPROCAL: bool> Length<RECIPROCAL> {
    #[inline]
    pub fn serial<T: Real>(backend: Backend, x: &[T]) -> T {
        length(backend, x, None, RECIPROCAL)
    }

    /// On several threads, in pieces of this length. Each sum carries its own error bound, and only one
    /// result is correctly rounded, so it does not matter where the slice is split.
    #[cfg(feature = "rayon")]
    pub fn in_pieces<T: Real>(backend: Backend, x: &[T], piece: usize) -> T {
        let sums = cpumath_simd::threads::map(x, piece, |piece| square_sum(backend, piece));
        let sum = sums.into_iter().fold(SquareSum::default(), SquareSum::join);
        length(backend, x, Some(&sum), RECIPROCAL)
    }
}

/// The norm of `x` or its reciprocal, with its [`SquareSum`] if that is known already.
#[inline]
fn length<T: Real>(backend: Backend, x: &[T], sum: Option<&SquareSum>, reciprocal: bool) -> T {
    T::rounded_from(match T::elements(x) {
        Elements::F32(x) => of_f32(backend, x, sum, reciprocal).into(),
        Elements::F64(x) => of_f64(backend, x, sum, reciprocal),
        #[cfg(feature = "half")]
        Elements::F16(x) => of_halves(backend, x, sum, reciprocal).into(),
        #[cfg(feature = "half")]
        Elements::Bf16(x) => of_halves(backend, x, sum, reciprocal).into(),
    })
}

#[cfg(feature = "rayon")]
#[inline]
fn square_sum<T: Real>(backend: Backend, x: &[T]) -> SquareSum {
    match T::elements(x) {
        Elements::F32(x) => square_sum::of_f32(backend, x),
        Elements::F64(x) => square_sum::of_f64(backend, x),
        #[cfg(feature = "half")]
        Elements::F16(x) => square_sum::of_up_to_f32(backend, x),
        #[cfg(feature = "half")]
        Elements::Bf16(x) => square_sum::of_up_to_f32(backend, x),
    }
}

#[inline(never)]
fn of_f32(backend: Backend, x: &[f32], sum: Option<&SquareSum>, reciprocal: bool) -> f32 {
    of_up_to_f32(backend, x, sum, reciprocal)
}

/// An `f32` that rounds to the result in the half type.
#[cfg(feature = "half")]
#[inline(never)]
fn of_halves<H: UpToF32 + crate::driver::widening::Narrow<Wider = f32>>(
    backend: Backend,
    x: &[H],
    sum: Option<&SquareSum>,
    reciprocal: bool,
) -> f32 {
    let value = of_up_to_f32(backend, x, sum, reciprocal);
    if H::may_tie(value) {
        exact(H::FORMAT, x, reciprocal) as f32
    } else {
        value
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn of_up_to_f32<E: UpToF32>(
    backend: Backend,
    x: &[E],
    sum: Option<&SquareSum>,
    reciprocal: bool,
) -> f32 {
    let sum = match sum {
        Some(&sum) => sum,
        None => square_sum::of_up_to_f32(backend, x),
    };
    let root = Root {
        degree: 2,
        reciprocal,
    };
    if !sum.high.is_finite() {
        let is_infinite = sum.high.is_infinite() || has_infinity(backend, x);
        return if is_infinite {
            root.of_infinity() as f32
        } else {
            f32::NAN
        };
    }
    if sum.high == 0.0 {
        return root.of_zero() as f32;
    }
    let bracket = wide_root(sum, reciprocal).bracket(Scalar);
    if bracket.settle().settled.all() {
        return bracket.near.lane(0);
    }
    second_pass::of_up_to_f32(backend, x, sum.high + sum.low, bracket, reciprocal)
        .unwrap_or_else(|| exact(Format::of::<f32>(), x, reciprocal) as f32)
}

/// The root of `sum` or its reciprocal, for an `f32` result.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn wide_root(sum: SquareSum, reciprocal: bool) -> Wide<Scalar> {
    let root = Vector::splat(Scalar, sum.high + sum.low).sqrt();
    let value = if reciprocal {
        root.constant(1.0) / root
    } else {
        root
    };
    // Beside the error of the sum of squares, 4u covers the three roundings here.
    Wide::new(value, sum.error * (U * U) / sum.high + 4.0 * U)
}

#[inline(never)]
fn of_f64(backend: Backend, x: &[f64], sum: Option<&SquareSum>, reciprocal: bool) -> f64 {
    if x.len() <= 4 {
        let padded = [0, 1, 2, 3].map(|i| x.get(i).copied().unwrap_or(0.0));
        let [result] = if reciprocal {
            Euclidean::<true>.value_f64(backend, padded)
        } else {
            Euclidean::<false>.value_f64(backend, padded)
        };
        return result;
    }
    let sum = match sum {
        Some(&sum) => sum,
        None => square_sum::of_f64(backend, x),
    };
    let result = if in_range(sum) {
        round(sum, reciprocal).or_else(|| look_again(backend, x, sum, reciprocal))
    } else {
        out_of_range(backend, x, sum.high, reciprocal)
    };
    result.unwrap_or_else(|| exact(Format::of::<f64>(), x, reciprocal))
}

#[inline]
fn in_range(sum: SquareSum) -> bool {
    is_safe(Vector::splat(Scalar, sum.high)).all()
}

/// The root of `sum` or its reciprocal, for an `f64` result. The bound is valid if its `error` is below 1/4.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn root_f64(sum: SquareSum, reciprocal: bool) -> NewtonStep<Scalar, f64> {
    let radicand = DoubleWord::sum(
        Vector::splat(Scalar, sum.high),
        Vector::splat(Scalar, sum.low),
    );
    let mut step = root_of_double_word(radicand, 1, reciprocal);
    // The root halves the sum's relative error, and a `NewtonStep` measures that in units of u/4.
    step.error += 2.1 * U * sum.error / radicand.high.lane(0);
    step
}

#[inline]
fn round(sum: SquareSum, reciprocal: bool) -> Option<f64> {
    let step = root_f64(sum, reciprocal);
    let rounded = step.round();
    (step.error < 0.25 && rounded.settled.all()).then(|| rounded.value.lane(0))
}

#[cold]
fn look_again(backend: Backend, x: &[f64], sum: SquareSum, reciprocal: bool) -> Option<f64> {
    let step = root_f64(sum, reciprocal);
    let bracket = (step.error < 0.25).then(|| step.enclosure().bracket())?;
    second_pass::of_f64(backend, x, sum.high + sum.low, bracket, reciprocal)
}

/// Settles special values, and adds very large or very small elements again, scaled.
#[cold]
fn out_of_range(backend: Backend, x: &[f64], high: f64, reciprocal: bool) -> Option<f64> {
    let root = Root {
        degree: 2,
        reciprocal,
    };
    let is_small = high < 1.0;
    if is_small
        && !any(
            backend,
            x,
            #[cfg_attr(not(unoptimized), inline(always))]
            |x| x != 0.0,
        )
    {
        return Some(root.of_zero());
    } else if !is_small && has_infinity(backend, x) {
        return Some(root.of_infinity());
    } else if high.is_nan() {
        return Some(high);
    }
    let exponent = if is_small {
        f64::RESCALE
    } else {
        -f64::RESCALE
    };
    let mut buffer = [0.0; 256];
    let mut sum = SquareSum::default();
    for block in x.chunks(buffer.len()) {
        for (scaled, x) in buffer.iter_mut().zip(block) {
            *scaled = x * f64::power_of_two(exponent);
        }
        sum = sum.join(square_sum::of_f64(backend, &buffer[..block.len()]));
    }
    if !in_range(sum) {
        return sum.high.is_nan().then_some(sum.high);
    }
    let value =
        round(sum, reciprocal)? * f64::power_of_two(if reciprocal { exponent } else { -exponent });
    // A subnormal result would be rounded twice.
    (value > f64::MIN_POSITIVE).then_some(value)
}

#[cold]
fn has_infinity<E: Copy + Into<f64>>(backend: Backend, x: &[E]) -> bool {
    any(
        backend,
        x,
        #[cfg_attr(not(unoptimized), inline(always))]
        |x| x.into().is_infinite(),
    )
}

/// [`Iterator::any`] without the early exit, so that the compiler can vectorise it.
fn any<E: Copy>(backend: Backend, x: &[E], test: impl Fn(E) -> bool) -> bool {
    dispatch!(backend, s => norm_loop(s, #[cfg_attr(not(unoptimized), inline(always))] || {
        let mut found = false;
        for &x in x {
            found |= test(x);
        }
        found
    }))
}

//! ∛x and 1/∛x.
//!
//! # Method
//!
//! A float's bit pattern is nearly its logarithm, so dividing the pattern by −3 guesses z ≈ 1/∛x.
//! With r = 1 − x·z³, the exact value is z·(1 − r)^(−1/3), and a polynomial in r gives a seed with a
//! relative error of at most δ. One Newton step with a nearly exact residual follows. Nothing divides.
//!
//! ±0, ±∞ and NaN give x, or 1/x. The tiers are the same for `f32` and `f64`, each in its own type:
//!
//! | Tier | Takes | Does |
//! |---|---|---|
//! | Fast | \|x\| within [`Width::SAFE`] | The above, and Ziv's test on the [`NewtonStep`] |
//! | Middle | Other x, and results next to a midpoint m | The above on a [`rescaled`] x; then compares x with m³, or x·m³ with 1, in triple words |
//! | Last | The rest | That comparison in integers: [`Root`] |
//!
//! # Error budget
//!
//! **1/∛x** is z + (z/3)·r·(1 + 2r/3 + …), and |r| ≤ 3δ. The roundings in r, and the product of the two low
//! parts that it omits, come to 3u·|r| + 6u². As a [`NewtonStep::error`] that is 2δ + 3u + 8u.
//!
//! **∛x** = c. The float y = x·z² is within 2δ + 2u of it, and c = y + (x − y³)/(c² + c·y + y²).
//! Using z²/3 for that quotient's factor costs 4δ + 3u. The roundings in x − y³ come to
//! 2u·|x − y³| + 2u²·|x|, or 2u + 2.7u.
//!
//! **A single `f32`** is computed in `f64`, with no Newton step. With the guess z and t = x·z³, ∛x is ∛t / z.
//! The \[3/3\] Padé approximant of ∛t at 1 has a relative error of 1.02·10^−4·|ln t|⁷ and smaller terms, and
//! |ln t| ≤ 0.1087, which gives 1.83·10^−11, or 165,000u of `f64`. All terms are positive, so the
//! roundings add under 20u.

use cpumath_simd::vector::{Isa, Scalar, Simd, Vector};

use super::exact_root::Root;
use super::newton::{NewtonRoot, is_safe};
use super::rescaled;
use crate::arith::{
    DoubleWord, Dyadic, Format, NewtonStep, Rounded, Wide, is_special, polynomial, remainder,
};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::width::{U, Width};

/// The cube root, ∛x, with the sign of x.
///
/// ±0, ±∞ and NaN give themselves.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input, and proved in `f64` by error bounds
/// and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::cbrt(-27.0_f64), -3.0);
/// ```
#[inline]
#[must_use]
pub fn cbrt<T: Real>(x: T) -> T {
    single(Cbrt {}, [x])
}

/// The reciprocal cube root, 1/∛x, with the sign of x.
///
/// ±0 gives ±∞, ±∞ gives ±0, and NaN gives NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input, and proved in `f64` by error bounds
/// and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::rcbrt(-125.0_f64), -0.2);
/// ```
#[inline]
#[must_use]
pub fn rcbrt<T: Real>(x: T) -> T {
    single(Rcbrt {}, [x])
}

/// How far below the exponent's bias the guess puts the logarithm of 1. This centres r on zero.
const OFFSET: f64 = 0.051;

/// ρ, the largest |r| of the guess.
pub(super) const RADIUS: f64 = 0.103;

/// ((1 − r)^(−1/3) − 1)/r on [−ρ, ρ]: six terms of the binomial series, with r⁵ and r⁶ replaced by
/// the lower terms of the Chebyshev polynomials T₅ and T₆ + 1.
pub(super) const SERIES: [f64; 4] = {
    let (square, fifth, sixth) = (RADIUS * RADIUS, 91.0 / 729.0, 728.0 / 6561.0);
    [
        1.0 / 3.0 - fifth * square * square * 5.0 / 16.0,
        2.0 / 9.0 - sixth * square * square * 18.0 / 32.0,
        14.0 / 81.0 + fifth * square * 20.0 / 16.0,
        35.0 / 243.0 + sixth * square * 48.0 / 32.0,
    ]
};

/// The relative error that [`SERIES`] leaves: 91ρ⁵/(729·16) + 728ρ⁶/(6561·16) for the replaced
/// terms, and 0.101ρ⁷/(1 − ρ) for the omitted ones, times (1 + ρ)^(1/3).
pub(super) const SERIES_ERROR: f64 = 1.17e-7;

/// δ. The three products in r cost u/3 each, the polynomial u/5 and the last sum u. In `f64` a
/// Newton step turns an error e into 2e².
pub(super) const fn seed_error<T: Width>() -> f64 {
    let truncation = if T::BITS == 32 {
        SERIES_ERROR
    } else {
        2.01 * SERIES_ERROR * SERIES_ERROR
    };
    truncation + 2.3 * T::U
}

/// 1/∛x within 3.5%.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn guess<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Vector<S, T> {
    let origin = f64::from(T::BIAS) - OFFSET;
    if S::LANES == 1 {
        let intercept = (4.0 / 3.0 * origin * (1u64 << T::FRACTION_BITS) as f64) as u64;
        return x.word(intercept - x.abs().lane(0).to_word() / 3) | x.sign_bit();
    }
    // Vectors have no integer division. The exponent and fraction become the fraction of a float in
    // [1, 2), so that a multiply-add does the division. The sign lands on a bit that 1.0 has set.
    let shift = T::BITS - T::DIGITS;
    let pattern = (x >> shift) | T::ONE;
    let origin = origin / f64::from(1 << shift);
    let (slope, intercept) = (
        T::from_f64(-2.0 / 3.0),
        T::from_f64(8.0 / 3.0 * (1.0 + origin)),
    );
    // The result is in [2, 4), whose exponent is even and so leaves the sign bit clear.
    (pattern.mul_add(x.constant(slope), x.constant(intercept)) << shift) | x.sign_bit()
}

/// 1 − x·z³, roughly.
#[cfg_attr(not(unoptimized), inline(always))]
fn defect<S: Simd<T>, T: Width>(x: Vector<S, T>, z: Vector<S, T>) -> Vector<S, T> {
    (x * z).neg_mul_add(z * z, x.constant(T::ONE))
}

/// 1/∛x, within δ.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn seed<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Vector<S, T> {
    let z = guess(x);
    let r = defect(x, z);
    let c = |degree: usize| T::from_f64(SERIES[degree]);
    let series = polynomial(&[c(0), c(1), c(2), c(3)], r);
    let z = (z * r).mul_add(series, z);
    if T::BITS == 32 {
        z
    } else {
        (z * T::from_f64(1.0 / 3.0)).mul_add(defect(x, z), z)
    }
}

/// ∛x or its reciprocal.
#[derive(Clone, Copy)]
pub struct CubeRoot<const RECIPROCAL: bool>;
pub type Cbrt = CubeRoot<false>;
pub type Rcbrt = CubeRoot<true>;

impl<const RECIPROCAL: bool> CubeRoot<RECIPROCAL> {
    /// The Newton step from the [`seed`] z.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn step_from<S: Simd<T>, T: Width>(z: Vector<S, T>, x: Vector<S, T>) -> NewtonStep<S, T> {
        let (delta, factor) = (seed_error::<T>(), 1.0 / 3.0);
        if RECIPROCAL {
            let (a, b) = (DoubleWord::product(z, z), DoubleWord::product(x, z));
            let residual = remainder(x.constant(T::ONE), a.high, b.high);
            let residual = a
                .low
                .neg_mul_add(b.high, a.high.neg_mul_add(b.low, residual));
            NewtonStep {
                value: z,
                residual,
                slope: z,
                factor,
                error: 2.1 * delta + 11.0 * T::U,
            }
        } else {
            let slope = z * z;
            let y = x * slope;
            let square = DoubleWord::product(y, y);
            let residual = square.low.neg_mul_add(y, remainder(x, square.high, y));
            NewtonStep {
                value: y,
                residual,
                slope,
                factor,
                error: 4.1 * delta + 8.0 * T::U,
            }
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast<S: Simd<T>, T: Width>(x: Vector<S, T>) -> impl Fast<S, T, 1> {
        let z = seed(x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [Self::step_from(z, x).round().only(is_safe(x.abs()))],
        )
    }
}

impl<const RECIPROCAL: bool> NewtonRoot<1> for CubeRoot<RECIPROCAL> {
    const ORDER: i32 = if RECIPROCAL { -3 } else { 3 };

    #[cfg_attr(not(unoptimized), inline(always))]
    fn radicand<S: Simd<T>, T: Width>([x]: Inputs<S, T, 1>) -> Vector<S, T> {
        x.abs()
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn step<S: Simd<T>, T: Width>([x]: Inputs<S, T, 1>) -> NewtonStep<S, T> {
        Self::step_from(seed(x), x)
    }
}

impl<const RECIPROCAL: bool> Function<1> for CubeRoot<RECIPROCAL> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        // The sum makes a signalling NaN quiet.
        let value = if RECIPROCAL {
            x.constant(T::ONE) / x
        } else {
            x + x
        };
        [Rounded::all(value).only(is_special(x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        Self::fast(x)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        Self::fast(x)
    }

    const HAS_STREAKS: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f32<S: Isa>(self, x: Inputs<S, f32, 1>) -> Outputs<S, f32> {
        [rescaled::middle(self, x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, x: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        [rescaled::middle(self, x)]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        let (degree, reciprocal) = (3, RECIPROCAL);
        [Root { degree, reciprocal }
            .round(format, &Dyadic::magnitude(x))
            .copysign(x)]
    }

    const INLINES_SINGLE: bool = true;
    const HAS_ONE_REGISTER_LOOP: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, _: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        let x = f64::from(x);
        if !x.is_normal() {
            return None;
        }
        Some([wide(x, RECIPROCAL).round_single()?])
    }
}

/// ∛x or its reciprocal by the Padé approximant.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn wide(x: f64, reciprocal: bool) -> Wide<Scalar> {
    let z = guess(Vector::splat(Scalar, x)).lane(0);
    let t = (x * z) * (z * z);
    let above = (7.0 * t + 42.0) * (t * t) + (30.0 * t + 2.0);
    let below = ((2.0 * t + 30.0) * (t * t) + (42.0 * t + 7.0)) * z;
    let value = if reciprocal {
        below / above
    } else {
        above / below
    };
    Wide::new(Vector::splat(Scalar, value), 170_000.0 * U)
}

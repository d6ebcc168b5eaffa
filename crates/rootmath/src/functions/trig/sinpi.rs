//! The sine and cosine of π·x.
//!
//! # Method
//!
//! The formulas are those of [`sine`](super::sine), but x counts half turns, so one subtraction reduces it.
//!
//! **`f32`** is computed in `f64` lanes. Write |x|, or for the cosine |x| + 1/2, as an integer k and
//! |f| ≤ 1/2. The result for |x| is (−1)^k·sin(πf), and sin(πf) is f times a polynomial in f².
//!
//! **`f64`** is computed in double words. Write |x| = k/N + d exactly, and r = π·d − δ. A table has the sine
//! S and the cosine C of k·π/N + δ, and the results for |x| are S·cos r + C·sin r and C·cos r − S·sin r. The
//! middle tier repeats that with N = 32, whose error shrinks with r. Below 2^−200 it takes π·x for the sine
//! and 1 for the cosine. The last tier sums Taylor's series from the nearest multiple of π/2.
//!
//! Zeros, ±∞, NaN and the floats so large that all are even integers are special. Where 2x is an
//! integer the result is 0 or ±1. By Niven's theorem the only other rational results are ±1/2, at an x
//! that is no float, so none is a midpoint.
//!
//! # Error budget
//!
//! | Tier | Computes in | Error | Derived in `cores/circular/` |
//! |---|---|---|---|
//! | Fast, `f32` | `f64` lanes; the middle tier calls the `f64` function | A relative 2^−43.3 | `wide.rs` |
//! | Fast, `f64` | Double words, N = 256 | A relative 2^−64.6; unfused 2^−64.2 | `angle.rs`, `double_word.rs` |
//! | The same on AVX-512, and middle | Double words, N = 32 | 1.69u·\|r³\|, unfused 2.02u·\|r³\|; plus a relative 1.01·2^−67 | The same |
//! | Middle, a tiny π·x | Triple words | A relative u²/2 | Here: [`pi_times_significand`] |
//! | Last | Fixed point of up to 384 bits, after the [`Maclaurin`] series | A relative 2^−370 | `fixed.rs` |

use cpumath_simd::vector::{Isa, Simd, Vector};

use super::arguments::is_near;
use super::sine::{last_tier, mirror, round};
use crate::arith::{DoubleWord, Format, Rounded, TripleWord, Wide, is_within};
use crate::cores::circular::angle::{Angle, Grid, NEAR, half_turns_in_steps};
use crate::cores::circular::fixed::Octant;
use crate::cores::exp::scaling::Scale;
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::driver::{Fast, Function, Inputs, Outputs, staged_unless_avx512};
use crate::forms::{Real, single};
use crate::tables::for_circular::PI;
use crate::tables::for_series;
use crate::width::{U, Width};

/// sin(π·x).
///
/// An integer gives 0 with the sign of x. ±∞ and NaN give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error bounds,
/// and assumes that no result is within a relative 2^−370 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!([1.0, 1.5_f32].map(rootmath::sinpi), [0.0, -1.0]);
/// ```
#[inline]
#[must_use]
pub fn sinpi<T: Real>(x: T) -> T {
    single(Sinpi {}, [x])
}

/// cos(π·x).
///
/// An integer plus 1/2 gives +0. ±∞ and NaN give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error bounds,
/// and assumes that no result is within a relative 2^−370 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!([1.0, 1.5_f32].map(rootmath::cospi), [-1.0, 0.0]);
/// ```
#[inline]
#[must_use]
pub fn cospi<T: Real>(x: T) -> T {
    single(Cospi {}, [x])
}

#[derive(Clone, Copy)]
pub struct OfHalfTurns<const COSINE: bool>;
pub type Sinpi = OfHalfTurns<false>;
pub type Cospi = OfHalfTurns<true>;

/// Below 2 to this power, sin(π·x) is π·x to 390 bits and cos(π·x) rounds to 1.
const LEAST: i32 = -200;

impl<const COSINE: bool> OfHalfTurns<COSINE> {
    /// The `f32` function in `f64` lanes, for an x that [`is_near`].
    #[cfg_attr(not(unoptimized), inline(always))]
    fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
        let wide = x.widen();
        let sine = half_turns_in_steps(wide.abs(), COSINE).sin();
        let value = mirror(sine.value + 0.0, wide, COSINE);
        Wide { value, ..sine }
    }
}

impl<const COSINE: bool> Function<1> for OfHalfTurns<COSINE> {
    /// Zeros, ±∞, NaN, and the floats so large that all are even integers.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let zero = x * T::ZERO;
        let value = if COSINE { zero + T::ONE } else { zero };
        let is_small = x.abs().lt(x.constant(T::from_f64(1.0 / T::U)));
        [Rounded::all(value).only(x.eq(zero) | !is_small)]
    }

    /// A sine of a subnormal x is left to the `f64` function.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        let rounded = Self::wide(x).round_normal(x.token()).only(is_near(x));
        if COSINE {
            return [rounded];
        }
        [rounded.only(x.abs().ge(x.constant(f32::MIN_POSITIVE)))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let angle = half_turns(x, Grid::of::<S>());
        staged_unless_avx512(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [round_half_turns(angle, x, COSINE, Grid::of::<S>())],
        )
    }

    /// The coarse grid's error shrinks next to a multiple of π/2, and a tiny sine is π·x.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let (magnitude, least) = (x.abs(), x.constant(f64::MIN_POSITIVE));
        let is_tiny = magnitude.lt(x.constant(power_of_two(LEAST)));
        let tiny = if COSINE {
            Rounded::all(x.constant(1.0))
        } else {
            let scale = Scale::from_exponent(magnitude.max(least).int_sub(x.constant(1.0)));
            scale.round(pi_times_significand(magnitude)).or_sign_of(x)
        };
        if is_tiny.all() {
            return [tiny];
        }
        let angle = half_turns(x, Grid::Coarse);
        [round_half_turns(angle, x, COSINE, Grid::Coarse).or(tiny.only(is_tiny))]
    }

    const SERIES: Option<Maclaurin> = Some(
        if COSINE {
            Maclaurin::new(Powers::Even, &for_series::COSPI).taken_from_one()
        } else {
            Maclaurin::new(Powers::Odd, &for_series::SINPI)
        }
        .alternating(true),
    );

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        [last_tier(format, Octant::of_half_turns(x.abs()), x, COSINE)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if (f32::MIN_POSITIVE..=NEAR as f32).contains(&x.abs()) {
            Some([Self::wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// Reduces max(|x|, 2^[`LEAST`]), so that no power of it underflows.
#[cfg_attr(not(unoptimized), inline(always))]
fn half_turns<S: Simd<f64>>(x: Vector<S, f64>, grid: Grid) -> Angle<S> {
    Angle::half_turns(x.abs().max(x.constant(power_of_two(LEAST))), grid)
}

/// The sine or cosine of π·x, from its [`half_turns`].
#[cfg_attr(not(unoptimized), inline(always))]
fn round_half_turns<S: Simd<f64>>(
    angle: Angle<S>,
    x: Vector<S, f64>,
    is_cosine: bool,
    grid: Grid,
) -> Rounded<S, f64> {
    let holds = if is_cosine {
        x.abs().lt(x.constant(1.0 / U))
    } else {
        is_within(x.abs(), (LEAST, 53))
    };
    let rounded = round(angle, is_cosine, grid).only(holds);
    // Adding +0 makes a zero positive.
    let value = mirror(rounded.value + 0.0, x, is_cosine);
    Rounded { value, ..rounded }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn power_of_two(exponent: i32) -> f64 {
    cpumath_core::Float::power_of_two(exponent)
}

/// π times the significand of x > 0, which is below 1 for a subnormal. π as a double word is off by
/// 0.1u², and rounding the product with its low part costs 0.36u².
#[cfg_attr(not(unoptimized), inline(always))]
fn pi_times_significand<S: Simd<f64>>(x: Vector<S, f64>) -> TripleWord<S> {
    let (zero, one) = (x.constant(0.0), x.constant(1.0));
    let is_subnormal = x.lt(x.constant(f64::MIN_POSITIVE));
    let significand = (x & x.word((1 << 52) - 1) | one) - is_subnormal.select(one, zero);
    let first = DoubleWord::product(significand, x.constant(PI[0]));
    TripleWord::new(first, significand * PI[1], zero, first.high * (0.5 * U * U))
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::functions::trig::arguments::tests::in_double_words;
    use crate::functions::trig::sine::tests::{WIDE, magnitude, signed};
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, check_slack, check_tiers, in_triple_words};

    fn of_half_turns<const COSINE: bool>(function: Function) {
        in_wide_lanes!(function, WIDE, |x| is_near(x).all().then(|| OfHalfTurns::<
            COSINE,
        >::wide(
            x
        )));
        check_tiers(function, OfHalfTurns::<COSINE>);
        for grid in [Grid::Coarse, Grid::Fine] {
            in_double_words!(function, grid, |x| (x.lane(0) < 1.0 / U).then(|| signed(
                Angle::half_turns(x, grid),
                COSINE,
                grid
            )));
        }
        let definition = |x: Long| {
            if COSINE {
                (x * Long::pi()).cos()
            } else {
                (x * Long::pi()).sin()
            }
        };
        check_slack(function, OfHalfTurns::<COSINE>, definition, |x| {
            let octant = (x.abs() < 1.0 / U).then(|| Octant::of_half_turns(x.abs()))?;
            Some(magnitude(octant.ok()?, COSINE))
        });
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        of_half_turns::<false>(Function::Sinpi);
        of_half_turns::<true>(Function::Cospi);
        in_triple_words!(Function::Sinpi, |_, _| 0.46 * U * U, |x| {
            (0.0..power_of_two(LEAST))
                .contains(&x.lane(0))
                .then(|| pi_times_significand(x))
        });
    }
}

//! The sine and cosine of x radians.
//!
//! # Method
//!
//! **`f32`** is computed in `f64` lanes. Write x/π, or for the cosine x/π + 1/2, as an integer k and
//! |f| ≲ 1/2. The result is (−1)^k·sin(πf), and sin(πf) is f times a polynomial in f².
//!
//! **`f64`** is computed in double words. Write |x| = k·π/N + δ + r, with |r| ≲ π/(2N). Gal's accurate
//! table has the sine S and the cosine C of k·π/N + δ, where the tiny δ makes both of them floats to 70
//! bits. With polynomials for sin r and cos r,
//!
//! ```text
//! sin |x| = S·cos r + C·sin r        cos x = C·cos r − S·sin r
//! ```
//!
//! The fast tiers reduce |x| ≤ 2^30 by Cody and Waite's method. The middle tiers repeat the formulas
//! after Payne and Hanek's reduction, which takes huge angles. An `f32` up to 2^30 calls the `f64`
//! function instead. The last tier reduces to |r| ≤ π/4 in integers, and sums Taylor's series.
//!
//! ±∞ and NaN give NaN. Below 2^−60 the results are x and 1. The sine and cosine of a float other than
//! 0 are transcendental, so no result is a midpoint.
//!
//! # Error budget
//!
//! | Tier | Computes in | Error | Derived in `cores/circular/` |
//! |---|---|---|---|
//! | Fast and middle, `f32` | `f64` lanes | A relative 2^−43.3, and past 2^30 another 2^−40 | `angle.rs`, `wide.rs` |
//! | Fast, `f64` | Double words, N = 256 | A relative 2^−64.6; unfused 2^−64.2 | `angle.rs`, `double_word.rs` |
//! | The same on AVX-512, and middle | Double words, N = 32 | 1.69u·\|r³\|, unfused 2.02u·\|r³\|; plus a relative 1.01·2^−67 | The same |
//! | Last | Fixed point of up to 384 bits, after the [`Maclaurin`] series | A relative 2^−370 | `fixed.rs` |

use cpumath_simd::vector::{Isa, Simd, Vector};

use super::arguments::{TINY, is_near, near, not_finite};
use crate::arith::{Approximate, Approximation, Format, Rounded, Wide};
use crate::cores::circular::angle::{Angle, Grid, NEAR, far_in_steps, in_steps};
use crate::cores::circular::fixed::Octant;
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::driver::{Fast, Function, Inputs, Outputs, staged_unless_avx512};
use crate::forms::{Real, single};
use crate::tables::for_series;
use crate::width::Width;

/// The sine of x radians, however large x is.
///
/// ±0 gives itself. ±∞ and NaN give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error bounds,
/// and assumes that no result is within a relative 2^−370 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::sin(1e22_f64), -0.8522008497671888);
/// ```
#[inline]
#[must_use]
pub fn sin<T: Real>(x: T) -> T {
    single(Sin {}, [x])
}

/// The cosine of x radians, however large x is.
///
/// ±∞ and NaN give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error bounds,
/// and assumes that no result is within a relative 2^−370 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::cos(std::f64::consts::FRAC_PI_2), 6.123233995736766e-17);
/// ```
#[inline]
#[must_use]
pub fn cos<T: Real>(x: T) -> T {
    single(Cos {}, [x])
}

#[derive(Clone, Copy)]
pub struct OfRadians<const COSINE: bool>;
pub type Sin = OfRadians<false>;
pub type Cos = OfRadians<true>;

/// The sine or cosine of the angle.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn round<S: Simd<f64>>(angle: Angle<S>, is_cosine: bool, grid: Grid) -> Rounded<S, f64> {
    let rounded = angle.sin_or_cos(is_cosine, grid).bracket().settle();
    let value = rounded.value ^ angle.sign.sign_bit();
    Rounded { value, ..rounded }
}

/// The result for x, from that for |x|.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn mirror<S: Simd<f64>>(
    value: Vector<S, f64>,
    x: Vector<S, f64>,
    is_even: bool,
) -> Vector<S, f64> {
    if is_even { value } else { value ^ x.sign_bit() }
}

impl<const COSINE: bool> OfRadians<COSINE> {
    /// The `f32` function in `f64` lanes, for an x that [`is_near`].
    #[cfg_attr(not(unoptimized), inline(always))]
    fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
        in_steps(x.widen(), 1.0, COSINE).sin()
    }

    /// The fast tier of `f64`, from the reduction of |x|.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn finish<S: Simd<f64>>(angle: Angle<S>, x: Vector<S, f64>) -> Rounded<S, f64> {
        if COSINE {
            return round(angle, true, Grid::of::<S>()).only(is_near(x));
        }
        let enclosure = angle.sin_or_cos(false, Grid::of::<S>());
        let rounded = enclosure.bracket().settle().only(is_near(x));
        // No sine exceeds its angle, so the minimum changes only lanes that were clamped to `TINY`.
        let value = rounded.value.min(x.abs()) ^ (angle.sign ^ x).sign_bit();
        Rounded { value, ..rounded }
    }
}

impl<const COSINE: bool> Function<1> for OfRadians<COSINE> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        [not_finite(x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        // The only subnormal results are x itself.
        [Self::wide(x).round_normal(x.token()).only(is_near(x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let angle = near(x);
        staged_unless_avx512(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [Self::finish(angle, x)],
        )
    }

    const MIDDLE_F32_FROM: Option<f32> = Some(NEAR as f32);

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> Outputs<S, f32> {
        let wide = far_in_steps(x.widen(), 1.0, COSINE).sin();
        [wide.round_normal(x.token()).only(!is_near(x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let (angle, holds) = Angle::far(x.abs());
        let rounded = round(angle, COSINE, Grid::Coarse).only(holds);
        let value = mirror(rounded.value, x, COSINE);
        [Rounded { value, ..rounded }]
    }

    const SERIES: Option<Maclaurin> = Some(
        if COSINE {
            Maclaurin::new(Powers::Even, &for_series::COSH).taken_from_one()
        } else {
            Maclaurin::new(Powers::Odd, &for_series::SINH)
        }
        .alternating(true),
    );

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        if x.abs() < TINY {
            return [if COSINE { 1.0 } else { x }];
        }
        [last_tier(
            format,
            Ok(Octant::of_radians(x.abs())),
            x,
            COSINE,
        )]
    }

    /// A subnormal result is x itself, so it is far from any midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x.abs() <= NEAR as f32 {
            Some([Self::wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// The sine or cosine at x, from the reduction of |x|. An `Err` is an exact number of quarter turns.
pub(super) fn last_tier(
    format: Format,
    angle: Result<Octant, u64>,
    x: f64,
    is_cosine: bool,
) -> f64 {
    let quarters =
        angle.map_or_else(|whole| whole, |octant| octant.quarters) + u64::from(is_cosine);
    let is_sine = quarters.is_multiple_of(2);
    let (magnitude, is_before) = match angle {
        Ok(octant) => (
            Magnitude { octant, is_sine }.round(format),
            octant.is_before,
        ),
        Err(_) => (if is_sine { 0.0 } else { 1.0 }, false),
    };
    let is_negative = magnitude != 0.0 && (quarters % 4 >= 2) != (is_sine && is_before);
    if is_negative != (!is_cosine && x.is_sign_negative()) {
        -magnitude
    } else {
        magnitude
    }
}

/// The sine or cosine of the distance to the nearest multiple of π/2.
pub(super) struct Magnitude {
    octant: Octant,
    is_sine: bool,
}

impl Approximate for Magnitude {
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        self.octant.series(self.is_sine)
    }

    fn fewest_limbs(&self, format: Format) -> usize {
        1 + format.precision as usize / 32
    }
}

#[cfg(test)]
pub(super) mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::arith::Enclosure;
    use crate::functions::trig::arguments::tests::{in_double_words, in_far_wide_lanes};
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, check_slack, check_tiers};
    use crate::width::U;

    pub fn signed<S: Simd<f64>>(angle: Angle<S>, is_cosine: bool, grid: Grid) -> Enclosure<S, f64> {
        let (e, sign) = (angle.sin_or_cos(is_cosine, grid), angle.sign.sign_bit());
        let (base, offsets) = (e.base ^ sign, e.offsets.map(|offset| offset ^ sign));
        Enclosure { base, offsets, ..e }
    }

    pub(in crate::functions::trig) fn magnitude(octant: Octant, is_cosine: bool) -> Magnitude {
        let is_sine = (octant.quarters % 2 == 1) == is_cosine;
        Magnitude { octant, is_sine }
    }

    /// The bound of the sine's polynomial over 2, and 32u.
    pub const WIDE: f64 = 8.25e-14;

    fn of_radians<const COSINE: bool>(function: Function) {
        in_wide_lanes!(function, WIDE + 67.0 * U, |x| is_near(x)
            .all()
            .then(|| OfRadians::<COSINE>::wide(x)));
        check_tiers(function, OfRadians::<COSINE>);
        for grid in [Grid::Coarse, Grid::Fine] {
            in_double_words!(function, grid, |x| is_near(x).all().then(|| signed(
                Angle::near(x, grid),
                COSINE,
                grid
            )));
        }
        in_double_words!(function, Grid::Coarse, |x| {
            let (angle, holds) = Angle::far(x);
            holds.all().then(|| signed(angle, COSINE, Grid::Coarse))
        });
        in_far_wide_lanes!(function, WIDE, |x| far_in_steps(x, 1.0, COSINE).sin());
        let definition = |x: Long| if COSINE { x.cos() } else { x.sin() };
        check_slack(function, OfRadians::<COSINE>, definition, |x| {
            (x.abs() >= TINY).then(|| magnitude(Octant::of_radians(x.abs()), COSINE))
        });
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        of_radians::<false>(Function::Sin);
        of_radians::<true>(Function::Cos);
    }
}

//! The tangent.
//!
//! # Method
//!
//! **`f32`** is computed in `f64` lanes. Write 2x/π as an integer k and |f| ≲ 1/2. A polynomial in f²
//! gives g = f·cot(πf/2), and the result is f/g for an even k and −g/f for an odd one.
//!
//! **`f64`** is computed in double words. As in [`sine`](super::sine), |x| = k·π/N + δ + r with
//! |r| ≲ π/(2N), and a table has the sine S and the cosine C of k·π/N + δ. With a polynomial for tan r,
//!
//! ```text
//! tan |x| = (S + C·tan r) / (C − S·tan r)
//! ```
//!
//! The fast tiers reduce |x| ≤ 2^30 by Cody and Waite's method. The middle tiers repeat the formulas after
//! Payne and Hanek's reduction, which takes huge angles. An `f32` up to 2^30 calls the `f64` function
//! instead. The last tier reduces to |r| ≤ π/4 in integers, and divides the Taylor series of sin r and cos r.
//!
//! ±∞ and NaN give NaN. Below 2^−60 the result is x. The tangent of a float other than 0 is
//! transcendental, so no result is a midpoint.
//!
//! # Error budget
//!
//! | Tier | Computes in | Error | Derived in `cores/circular/` |
//! |---|---|---|---|
//! | Fast and middle, `f32` | `f64` lanes | A relative 2^−39.2, and past 2^30 another 2^−39.3 | `angle.rs`, `wide.rs` |
//! | Fast and middle, `f64` | Double words; N = 256, but 32 on AVX-512 and in the middle tier | 1.55u to 2.38u times \|r³\|·(1 + tan² x), plus a relative 1.01·2^−67 | `angle.rs`, `double_word.rs` |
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

/// The tangent of x radians, however large x is.
///
/// ±0 gives itself. ±∞ and NaN give NaN. No float is a pole, but in `f16` a result may overflow.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error bounds,
/// and assumes that no result is within a relative 2^−370 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::tan(std::f64::consts::FRAC_PI_2), 1.633123935319537e16);
/// ```
#[inline]
#[must_use]
pub fn tan<T: Real>(x: T) -> T {
    single(Tan {}, [x])
}

#[derive(Clone, Copy)]
pub struct Tan;

/// The tangent at x, from the reduction of |x|.
#[cfg_attr(not(unoptimized), inline(always))]
fn round<S: Simd<f64>>(angle: Angle<S>, x: Vector<S, f64>, grid: Grid) -> Rounded<S, f64> {
    let rounded = angle.tan(grid).bracket().settle();
    let value = rounded.value ^ x.sign_bit();
    Rounded { value, ..rounded }
}

/// The `f32` function in `f64` lanes, for an x that [`is_near`].
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    in_steps(x.widen(), 2.0, false).tan()
}

impl Function<1> for Tan {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        [not_finite(x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        // The only subnormal results are x itself.
        [wide(x).round_normal(x.token()).only(is_near(x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let angle = near(x);
        staged_unless_avx512(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| {
                let rounded = round(angle, x, Grid::of::<S>()).only(is_near(x));
                let value = x.abs().lt(x.constant(TINY)).select(x, rounded.value);
                [Rounded { value, ..rounded }]
            },
        )
    }

    const MIDDLE_F32_FROM: Option<f32> = Some(NEAR as f32);

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> Outputs<S, f32> {
        let wide = far_in_steps(x.widen(), 2.0, false).tan();
        [wide.round_normal(x.token()).only(!is_near(x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let (angle, holds) = Angle::far(x.abs());
        [round(angle, x, Grid::Coarse).only(holds)]
    }

    const SERIES: Option<Maclaurin> = Some(Maclaurin::new(Powers::Odd, &for_series::TAN));

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        if x.abs() < TINY {
            return [x];
        }
        let octant = Octant::of_radians(x.abs());
        let magnitude = Magnitude(octant).round(format);
        let is_negative = (octant.quarters % 2 == 1) != octant.is_before;
        [magnitude.copysign(if is_negative { -x } else { x })]
    }

    /// A subnormal result is x itself, so it is far from any midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x.abs() <= NEAR as f32 {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// |tan x|.
struct Magnitude(Octant);

impl Approximate for Magnitude {
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        self.0.tan(self.0.quarters % 2 == 1)
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::functions::trig::arguments::tests::{in_double_words, in_far_wide_lanes};
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, check_slack, check_tiers};

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Tan;
        // Twice the bound of the polynomial, and 128u.
        in_wide_lanes!(function, 1.535e-12, |x| is_near(x).all().then(|| wide(x)));
        check_tiers(function, Tan);
        for grid in [Grid::Coarse, Grid::Fine] {
            in_double_words!(function, grid, |x| is_near(x)
                .all()
                .then(|| Angle::near(x, grid).tan(grid)));
        }
        in_double_words!(function, Grid::Coarse, |x| {
            let (angle, holds) = Angle::far(x);
            holds.all().then(|| angle.tan(Grid::Coarse))
        });
        in_far_wide_lanes!(function, 1.535e-12, |x| far_in_steps(x, 2.0, false).tan());
        let definition = |x: Long| x.clone().sin() / x.cos();
        check_slack(function, Tan, definition, |x| {
            (x.abs() >= TINY).then(|| Magnitude(Octant::of_radians(x.abs())))
        });
    }
}

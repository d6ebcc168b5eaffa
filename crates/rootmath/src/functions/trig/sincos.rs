//! The sine and the cosine together.
//!
//! # Method
//!
//! The fast tiers reduce |x| ≤ 2^30 once, and evaluate one polynomial for each of the sine and the
//! cosine of the reduced angle.
//!
//! **`f32`** is computed in `f64` lanes. Write 2x/π as an integer k and |f| ≲ 1/2. Polynomials give
//! s = sin(πf/2) and c = cos(πf/2). Both are rounded to `f32`, and k mod 4 then selects (s, c), (c,
//! −s), (−s, −c) or (−c, s).
//!
//! **`f64`** is computed in double words, as in [`sine`](super::sine): |x| = k·π/N + δ + r, a table has the
//! sine S and the cosine C of k·π/N + δ, and the results are ±(S·cos r + C·sin r) and C·cos r − S·sin r.
//!
//! ±∞ and NaN give NaN twice. A lane in which either result is unsettled takes the middle and last
//! tiers of both `sin` and `cos`.
//!
//! # Error budget
//!
//! The fast tier of `f32` has a relative error of 2^−37.5, derived in `cores/circular/wide.rs`. Every
//! other tier has the bound in the table of [`sine`](super::sine).

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Simd};

use super::arguments::{is_near, near, not_finite};
use super::sine::{Cos, Sin};
use crate::arith::{Format, Rounded, low_halves};
use crate::cores::circular::angle::in_steps;
use crate::driver::{Fast, Function, Inputs, Outputs, last_tier, staged_unless_avx512};
use crate::forms::Real;
use crate::width::Width;

/// The sine and the cosine of x radians, in that order, in less time than two calls take.
///
/// They have the bits and special values of [`sin`](crate::sin) and [`cos`](crate::cos).
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error bounds,
/// and assumes that no result is within a relative 2^−370 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::sincos(1.0_f32), (0.84147096, 0.5403023));
/// ```
#[doc(alias = "sin_cos")]
#[inline]
#[must_use]
pub fn sincos<T: Real>(x: T) -> (T, T) {
    T::on_values(Sincos, Backend::active, [x.computed()]).into()
}

#[derive(Clone, Copy)]
pub struct Sincos;

impl Function<1, 2> for Sincos {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T, 2> {
        [not_finite(x); 2]
    }

    /// In an odd quadrant the sine and the cosine change places.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1, 2> {
        let (angle, s) = (in_steps(x.widen(), 2.0, false), x.token());
        let [sine, cosine] = angle.within_quadrant();
        let (sine, cosine) = (sine.round_normal(s), cosine.round_normal(s));
        let settled = sine.settled & cosine.settled & is_near(x);
        let quarters = low_halves(s, angle.index);
        let is_odd = x.word(0).int_gt(quarters << 31);
        let sign = (quarters << 30).sign_bit();
        let first = is_odd.select(cosine.value, sine.value) ^ sign;
        let second = is_odd.select(-sine.value, cosine.value) ^ sign;
        [
            Rounded {
                value: first,
                settled,
            },
            Rounded {
                value: second,
                settled,
            },
        ]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1, 2> {
        let angle = near(x);
        staged_unless_avx512(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [Sin::finish(angle, x), Cos::finish(angle, x)],
        )
    }

    const MIDDLE_F32_FROM: Option<f32> = Sin::MIDDLE_F32_FROM;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f32<S: Isa>(self, x: Inputs<S, f32, 1>) -> Outputs<S, f32, 2> {
        [Sin {}.middle_f32(x)[0], Cos {}.middle_f32(x)[0]]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, x: Inputs<S, f64, 1>) -> Outputs<S, f64, 2> {
        [Sin {}.middle_f64(x)[0], Cos {}.middle_f64(x)[0]]
    }

    fn last(self, format: Format, x: [f64; 1]) -> [f64; 2] {
        [
            last_tier(Sin {}, format, x)[0],
            last_tier(Cos {}, format, x)[0],
        ]
    }
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::Vector;
    use ulp_check::Function;

    use super::*;
    use crate::arith::Wide;
    use crate::cores::circular::angle::NEAR;
    use crate::cores::circular::fixed::Octant;
    use crate::testing::{Budget, Probe, cases, each_kind};

    #[test]
    fn both_polynomials_of_f32_keep_their_bounds() {
        let mut probes = ["sine", "cosine"].map(|name| Probe::new(name, 0.5));
        for (x, exact) in cases::<f32>(Function::Sin) {
            if f64::from(x.abs()) > NEAR {
                continue;
            }
            let quarters = Octant::of_radians(f64::from(x.abs()).max(1e-9)).quarters;
            let which = (quarters % 2) as usize;
            let claims = each_kind!(s => {
                let angle = in_steps(Vector::splat(s, x).widen(), 2.0, false);
                let wide = angle.within_quadrant()[which];
                let value = wide.value.abs() * exact.round::<f64>().signum();
                (angle.index.lane(0).to_bits() % 2 == quarters % 2).then_some(Wide { value, ..wide })
            });
            probes[which].check(
                &x,
                exact,
                Budget::Relative([4.81e-12, 8.9e-14][which]),
                claims,
            );
        }
    }
}

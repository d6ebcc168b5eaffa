//! The arcsine and the arccosine.
//!
//! # Method
//!
//! They are the angles of the points (√(1 − x²), x) and (x, √(1 − x²)), which the cores find. In `f64`
//! lanes acos x is π/2 − asin x. A result is transcendental unless it is 0.
//!
//! # Error budget
//!
//! It is the cores'. In `f64` lanes, acos x is at least 2^−11.5 for x < 1. The constant π/2 and the
//! polynomial's share cancel with the result, but the last rounding of asin x does not: it adds 2897u.

use core::f64::consts::FRAC_PI_2;

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use crate::Real;
use crate::arith::{Format, Rounded, Wide};
use crate::cores::arc_double::{Arc, TINY};
use crate::cores::arc_fixed::Angle;
use crate::cores::{arc_triple, arc_wide};
use crate::driver::{Elementary, elementary};
use crate::tables::for_arcs::ASIN;
use crate::width::{U, Width};

/// The arcsine, in radians from −π/2 to π/2.
///
/// ±0 gives itself. NaN and anything beyond ±1 give NaN.
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::asin(-1.0_f64), -std::f64::consts::FRAC_PI_2);
/// ```
#[inline]
#[must_use]
pub fn asin<T: Real>(x: T) -> T {
    T::one_with_floats::<Asin, _>(Backend::active(), x, [])
}

/// The arccosine, in radians from 0 to π.
///
/// 1 gives +0. NaN and anything beyond ±1 give NaN.
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::acos(0.5_f32), std::f32::consts::FRAC_PI_3);
/// ```
#[inline]
#[must_use]
pub fn acos<T: Real>(x: T) -> T {
    T::one_with_floats::<Acos, _>(Backend::active(), x, [])
}

/// The angle whose sine or cosine is x.
#[derive(Clone, Copy)]
pub struct OnCircle<const COSINE: bool>;
pub type Asin = OnCircle<false>;
pub type Acos = OnCircle<true>;

elementary!(Asin);
elementary!(Acos);

impl<const COSINE: bool> OnCircle<COSINE> {
    #[inline(always)]
    fn signed<S: Simd<f64>>(rounded: Rounded<S, f64>, x: Vector<S, f64>) -> Rounded<S, f64> {
        let mut value = rounded.value.abs();
        if !COSINE {
            let is_tiny = x.abs().lt(x.constant(TINY));
            value = is_tiny.select(x, value | x.sign_bit());
        }
        Rounded { value, ..rounded }
    }
}

impl<const COSINE: bool> Elementary for OnCircle<COSINE> {
    #[inline(always)]
    fn special<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Rounded<S, T> {
        Rounded::all(x.constant(T::NAN)).only(!x.abs().le(x.constant(T::ONE)))
    }

    #[inline(always)]
    fn wide<S: Isa>(x: Vector<S, f32>) -> (Wide<S::Wide>, Mask<S, f32>) {
        let asin = arc_wide::asin(x.widen());
        let wide = if COSINE {
            let error = arc_wide::ASIN_ERROR + 2897.0 * U;
            Wide::new(asin.constant(FRAC_PI_2) - asin, error)
        } else {
            Wide::new(asin, arc_wide::ASIN_ERROR)
        };
        (wide, Rounded::all(x).settled)
    }

    /// A subnormal result is x itself, and so far from any midpoint.
    #[inline(always)]
    fn is_easy(x: f32) -> bool {
        x.abs() <= 1.0
    }

    type Head<S: Simd<f64>> = Arc<S>;

    #[inline(always)]
    fn head<S: Simd<f64>>(x: Vector<S, f64>) -> Arc<S> {
        Arc::on_circle(x, COSINE)
    }

    #[inline(always)]
    fn double<S: Simd<f64>>(arc: Arc<S>, x: Vector<S, f64>) -> Rounded<S, f64> {
        Self::signed(arc.enclosure(&ASIN).bracket().settle(), x)
    }

    #[inline(always)]
    fn middle<S: Simd<f64>>(x: Vector<S, f64>) -> Rounded<S, f64> {
        Self::signed(arc_triple::angle(Self::head(x), &ASIN).round(), x)
    }

    fn exact(format: Format, x: f64) -> f64 {
        let least = U / 128.0;
        match (COSINE, x.abs() < least) {
            (false, true) => x,
            (false, false) => Angle::on_circle(x, false).nearest(format).copysign(x),
            (true, true) => Angle::on_circle(least, true).nearest(format),
            (true, false) => Angle::on_circle(x, true).nearest(format),
        }
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::{ArcProbes, cases, check_slack, check_tiers, each_arc};

    fn check<const COSINE: bool>(function: Function) {
        check_tiers(function, OnCircle::<COSINE>, 2_f64.powf(-38.9));
        let mut probes = ArcProbes::new(function, &ASIN);
        for (x, exact) in cases::<f64>(function) {
            if x.abs() >= TINY {
                each_arc!(probes, x, exact, s => Arc::on_circle(Vector::splat(s, x), COSINE));
            }
        }
        check_slack(function, |x| {
            (x.abs() > 1e-18).then(|| Angle::on_circle(x, COSINE))
        });
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        check::<false>(Function::Asin);
        check::<true>(Function::Acos);
    }
}

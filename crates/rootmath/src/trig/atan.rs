//! The arctangent.
//!
//! # Method
//!
//! It is the angle of the point (1, x), which the cores find. A result is transcendental unless it is 0.
//!
//! # Error budget
//!
//! It is the cores'.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use crate::Real;
use crate::arith::{Format, Rounded, Wide};
use crate::cores::arc_double::{Arc, Sides, TINY};
use crate::cores::{arc_fixed, arc_triple, arc_wide};
use crate::driver::{Elementary, elementary};
use crate::tables::for_arcs::ATAN;
use crate::width::Width;

/// The arctangent, in radians from −π/2 to π/2.
///
/// ±0 and NaN give themselves, and ±∞ gives ±π/2, rounded.
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::atan(1.0_f64), std::f64::consts::FRAC_PI_4);
/// ```
#[inline]
#[must_use]
pub fn atan<T: Real>(x: T) -> T {
    T::one_with_floats::<Atan, _>(Backend::active(), x, [])
}

#[derive(Clone, Copy)]
pub struct Atan;

elementary!(Atan);

/// The result is never larger than x, which also undoes the stop at [`TINY`].
#[inline(always)]
fn signed<S: Simd<f64>>(rounded: Rounded<S, f64>, x: Vector<S, f64>) -> Rounded<S, f64> {
    let value = rounded.value.abs().min(x.abs());
    Rounded { value, ..rounded }.or_sign_of(x)
}

impl Elementary for Atan {
    #[inline(always)]
    fn special<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Rounded<S, T> {
        Rounded::all(x + x).only(x.is_nan())
    }

    #[inline(always)]
    fn wide<S: Isa>(x: Vector<S, f32>) -> (Wide<S::Wide>, Mask<S, f32>) {
        // A NaN survives this order of operands.
        let finite = x.constant(f32::MAX).min(x.abs()) | x.sign_bit();
        let wide = arc_wide::atan2(finite, x.constant(1.0));
        (wide, Rounded::all(x).settled)
    }

    /// A subnormal result is x itself, and so far from any midpoint.
    #[inline(always)]
    fn is_easy(x: f32) -> bool {
        x.abs() <= f32::MAX
    }

    type Head<S: Simd<f64>> = Arc<S>;

    #[inline(always)]
    fn head<S: Simd<f64>>(x: Vector<S, f64>) -> Arc<S> {
        let size = x.constant(1.0 / TINY).min(x.constant(TINY).max(x.abs()));
        let one = x.constant(1.0);
        Arc::of_point(Sides::new(size, one), one)
    }

    #[inline(always)]
    fn double<S: Simd<f64>>(arc: Arc<S>, x: Vector<S, f64>) -> Rounded<S, f64> {
        signed(arc.enclosure(&ATAN).bracket().settle(), x)
    }

    #[inline(always)]
    fn middle<S: Simd<f64>>(x: Vector<S, f64>) -> Rounded<S, f64> {
        signed(arc_triple::angle(Self::head(x), &ATAN).round(), x)
    }

    fn exact(format: Format, x: f64) -> f64 {
        arc_fixed::atan2(format, x, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::cores::arc_fixed::Angle;
    use crate::testing::{ArcProbes, cases, check_slack, check_tiers, each_arc};

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Atan;
        check_tiers(function, Atan, 2_f64.powf(-36.25));
        let mut probes = ArcProbes::new(function, &ATAN);
        for (x, exact) in cases::<f64>(function) {
            if (TINY..1.0 / TINY).contains(&x.abs()) {
                each_arc!(probes, x, exact, s => Atan::head(Vector::splat(s, x)));
            }
        }
        check_slack(function, |x| Some(Angle::of_point(x, 1.0)));
    }
}

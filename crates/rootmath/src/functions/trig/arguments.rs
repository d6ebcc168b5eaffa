//! The ranges of arguments that `sin`, `cos`, `sincos` and `tan` share.

use cpumath_simd::vector::{Mask, Simd, Vector};

use crate::arith::Rounded;
use crate::cores::circular::angle::{Angle, Grid, NEAR};
use crate::width::{U, Width};

/// Up to this, the sine and tangent round to x and the cosine to 1, in every format.
pub const TINY: f64 = U / 128.0;

/// Whether the fast tiers can reduce x.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_near<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
    x.abs().le(x.constant(T::from_f64(NEAR)))
}

/// Reduces max(|x|, [`TINY`]), so that no power of it underflows.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn near<S: Simd<f64>>(x: Vector<S, f64>) -> Angle<S> {
    Angle::near(x.abs().max(x.constant(TINY)), Grid::of::<S>())
}

/// NaN for an infinity or a NaN.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn not_finite<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Rounded<S, T> {
    let value = x * T::ZERO;
    Rounded::all(value).only(value.is_nan())
}

#[cfg(test)]
pub mod tests {
    use core::f64::consts::FRAC_PI_2;
    use std::vec::Vec;

    use dashu_int::UBig;
    use ulp_check::{Float, Function, oracle, same_value};

    use super::*;
    use crate::arith::Fraction;
    use crate::driver::{self, Fast};
    use crate::functions::trig::sine::{Cos, Sin};
    use crate::functions::trig::tangent::Tan;
    use crate::tables::for_circular::TURNS_PER_RADIAN;
    use crate::testing::{Fused, cases, integer, scattered};
    use crate::{Backend, On, Real, slice};

    /// For each binade from 1 up, the float closest to a multiple of π/2, or one of the binades below
    /// that is closer still; and its distance.
    ///
    /// If one ULP is α quarter turns, no significand m brings m·α nearer to an integer than the
    /// denominator of the last convergent of α that fits. The convergent before it, and the
    /// semiconvergents that fit, are the candidates in the binade itself.
    pub fn closest<T: Width>() -> Vec<(T, f64)> {
        let (turns, mut all) = (integer(Fraction(TURNS_PER_RADIAN)), Vec::new());
        let limit = 1_u128 << T::DIGITS;
        for last_place in 1 - T::DIGITS as i32..=T::BIAS + 1 - T::DIGITS as i32 {
            let bits = (64 * 24 - 2 - last_place) as usize;
            let one = UBig::ONE << bits;
            let (mut a, mut b) = ((0, one.clone()), (1_u128, &turns % &one));
            loop {
                let room = UBig::from((limit - 1 - a.0) / b.0);
                let (whole, most) = (&a.1 / &b.1, room.clone());
                let steps = whole.clone().min(most);
                let next = (
                    a.0 + u128::try_from(&steps).unwrap() * b.0,
                    a.1 - steps * &b.1,
                );
                (a, b) = (b, next);
                if whole > room {
                    break;
                }
            }
            let times = (limit / 2).div_ceil(a.0);
            for (m, miss) in [(a.0 * times, &a.1 * times), a, b] {
                let x = T::from_f64(m as f64 * 2_f64.powi(last_place));
                let miss = ((miss << 100) >> bits).to_f64().value() * 2_f64.powi(-100);
                if x >= T::ONE {
                    all.push((x, miss * FRAC_PI_2));
                }
            }
        }
        all
    }

    fn check_closest<T: Width + Real + Float>(least: core::ops::Range<f64>) {
        let (mut x, misses): (Vec<T>, Vec<f64>) = closest::<T>().into_iter().unzip();
        let miss = misses.into_iter().fold(1.0, f64::min).log2();
        assert!(least.contains(&miss), "2^{miss}");

        x.extend(x.clone().into_iter().map(|x| -x));
        let expected = [Function::Sin, Function::Cos, Function::Tan]
            .map(|function| Vec::from_iter(x.iter().map(|&x| oracle::rounded(function, &[x], 0))));
        for backend in Backend::available() {
            let [mut sin, mut cos, mut tan, mut first, mut second] = [(); 5].map(|()| x.clone());
            let (on, many) = (On(backend), slice::On(backend));
            many.sin_in_place(&mut sin);
            many.cos_in_place(&mut cos);
            many.tan_in_place(&mut tan);
            many.sincos_in_place(&mut first, &mut second);
            for (i, &x) in x.iter().enumerate() {
                let found = [
                    [sin[i], cos[i], tan[i]],
                    [first[i], second[i], on.tan(x)],
                    [on.sin(x), on.cos(x), tan[i]],
                    [on.sincos(x).0, on.sincos(x).1, tan[i]],
                ];
                let is_right =
                    |found: &[T; 3]| (0..3).all(|k| same_value(found[k], expected[k][i]));
                assert!(found.iter().all(is_right), "{x:?} on {backend}");
            }
        }
    }

    #[test]
    fn the_floats_closest_to_an_axis_keep_their_distance_and_round_correctly() {
        check_closest::<f32>(-29.3..-29.1);
        check_closest::<f64>(-61.0..-60.8);
    }

    /// Lanes are independent, so this also shows that a huge one costs its neighbours nothing.
    fn check_tiers_taken(f: impl driver::Function<1>) {
        let mut left = [0; 4];
        for (i, (a, b)) in scattered(2000).enumerate() {
            let lanes = |x: f64| (Vector::splat(Fused, x as f32), Vector::splat(Fused, x));
            let axis = (a * NEAR / 2.0 * (-29.0 * b).exp2()).round() * FRAC_PI_2;
            for (as_f32, as_f64) in [a * NEAR, axis, i as f64].map(lanes) {
                left[0] += usize::from(!f.fast_f32([as_f32]).finish([as_f32])[0].settled.all());
                left[1] += usize::from(!f.fast_f64([as_f64]).finish([as_f64])[0].settled.all());
            }
            let huge = |binades: f64| lanes((1.0 + a) * (31.0 + binades * b).exp2());
            left[2] += usize::from(!f.middle_f32([huge(96.0).0])[0].settled.all());
            left[3] += usize::from(!f.middle_f64([huge(992.0).1])[0].settled.all());
        }
        assert!(left.iter().all(|&count| count <= 10), "{left:?}");
    }

    #[test]
    fn long_phases_axes_and_integers_stay_in_the_fast_tier_and_huge_angles_on_vectors() {
        check_tiers_taken(Sin {});
        check_tiers_taken(Cos {});
        check_tiers_taken(Tan {});
    }

    /// Positive arguments of every kind, and those that strain the reduction.
    pub fn angles(function: Function) -> Vec<f64> {
        let drawn = cases::<f64>(function).into_iter().map(|case| case.0.abs());
        let large = scattered(2000).map(|(a, b)| NEAR * a * (-30.0 * b * b).exp2());
        let hard = closest::<f64>().into_iter().map(|(x, _)| x);
        let all = drawn.chain(large).chain(hard.take(600));
        all.filter(|&x| x >= TINY).collect()
    }

    /// Probes an `Option` of an enclosure, at each of the [`angles`] whose result is not zero.
    macro_rules! in_double_words {
        ($function:expr, $grid:expr, |$x:ident| $enclosure:expr) => {{
            use $crate::testing::{Budget, Probe, each_kind};
            // The floor, and for the sine on the fine grid 5.4u·h²: one more goes to forming the ends.
            let is_fixed = $grid == Grid::Fine && $function != Function::Tan;
            let budget = 2_f64.powi(-67) + if is_fixed { 2.26e-20 } else { 0.0 };
            let mut probe = Probe::new(std::format!("{} in steps of π/{}", $function, $grid as u32), 0.1);
            for x in $crate::functions::trig::arguments::tests::angles($function) {
                let exact = ulp_check::oracle::exact($function, &[x], 0);
                if exact.round::<f64>() != 0.0 {
                    let claims = each_kind!(s => { let $x = Vector::splat(s, x); $enclosure });
                    probe.check(&x, exact, Budget::Relative(budget), claims);
                }
            }
        }};
    }

    /// Probes the far reduction of `f32`, whose error adds 2^−40 to the `budget` of the polynomial.
    macro_rules! in_far_wide_lanes {
        ($function:expr, $budget:expr, |$x:ident| $wide:expr) => {{
            use $crate::testing::{Budget, Probe, cases, each_kind};
            let mut probe = Probe::new(std::format!("{} of a huge f32", $function), 0.05);
            let drawn = cases::<f32>($function).into_iter().map(|case| case.0);
            let hard = $crate::functions::trig::arguments::tests::closest::<f32>();
            for x in drawn.chain(hard.into_iter().map(|(x, _)| x)).filter(|x| x.abs() >= 2.0) {
                let exact = ulp_check::oracle::exact($function, &[x], 0);
                let claims = each_kind!(s => { let $x = Vector::splat(s, x).widen(); $wide });
                probe.check(&x, exact, Budget::Relative($budget + 2_f64.powi(-40)), claims);
            }
        }};
    }
    pub(crate) use {in_double_words, in_far_wide_lanes};
}

//! Short cuts for one `f32` value, computed in `f64`.
//!
//! With 29 bits to spare, no exact residual is needed, and so neither is a fused multiply-add or a
//! choice of back end. Whatever these leave goes to the general kernel.
//!
//! # Error budget
//!
//! Here u is 2^−53, so a relative error of k·u is at most k steps of the `f64` result.
//!
//! **Norms.** The squares are exact. Up to three additions cost 3u, which the root halves, and the
//! root and the reciprocal cost u each: 3.5u.
//!
//! **Cube roots.** With the [`guess`] z and t = x·z³, ∛x is ∛t / z. The \[3/3\] Padé approximant of ∛t
//! at 1 has a relative error of 1.02·10^−4·|ln t|⁷ and smaller terms, and |ln t| ≤ 0.1087, which
//! gives 1.83·10^−11, or 165,000u. All terms are positive, so the roundings add under 20u.

use cpumath_simd::vector::{Scalar, Vector};

use super::cube::guess;

/// The error bound of [`wide_norm`], in steps of `f64`.
const NORM_STEPS: u64 = 4;
/// The error bound of [`wide_cube_root`], in steps of `f64`.
const CUBE_ROOT_STEPS: u64 = 170_000;

/// 1/√x. No `f32` has a reciprocal root near enough to a midpoint for two roundings in `f64` to
/// matter. A test tries every significand, with an even and an odd exponent.
#[inline(always)]
pub(super) fn rsqrt(x: f32) -> f32 {
    (1.0 / Vector::splat(Scalar, f64::from(x)).sqrt().lane(0)) as f32
}

/// The norm of x and `rest` or its reciprocal, if it is easy.
#[inline(always)]
pub(super) fn norm<const N: usize>(x: f32, rest: [f32; N], reciprocal: bool) -> Option<f32> {
    let wide = wide_norm(x, rest, reciprocal);
    (wide >= f32::MIN_POSITIVE.into() && is_clear(wide, NORM_STEPS)).then_some(wide as f32)
}

/// ∛x or its reciprocal, if it is easy.
#[inline(always)]
pub(super) fn cube_root(x: f32, reciprocal: bool) -> Option<f32> {
    let x = f64::from(x);
    if !x.is_normal() {
        return None;
    }
    let wide = wide_cube_root(x, reciprocal);
    is_clear(wide, CUBE_ROOT_STEPS).then_some(wide as f32)
}

#[inline(always)]
fn wide_norm<const N: usize>(x: f32, rest: [f32; N], reciprocal: bool) -> f64 {
    let square = |x| f64::from(x) * f64::from(x);
    let sum = rest.into_iter().fold(square(x), |sum, y| sum + square(y));
    let root = Vector::splat(Scalar, sum).sqrt().lane(0);
    if reciprocal { 1.0 / root } else { root }
}

#[inline(always)]
fn wide_cube_root(x: f64, reciprocal: bool) -> f64 {
    let z = guess(Vector::splat(Scalar, x)).lane(0);
    let t = (x * z) * (z * z);
    let above = (7.0 * t + 42.0) * (t * t) + (30.0 * t + 2.0);
    let below = ((2.0 * t + 30.0) * (t * t) + (42.0 * t + 7.0)) * z;
    if reciprocal {
        below / above
    } else {
        above / below
    }
}

/// Whether `wide` is more than `steps` from every midpoint between normal `f32` numbers.
#[inline(always)]
fn is_clear(wide: f64, steps: u64) -> bool {
    const MIDPOINT: u64 = 1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1);
    wide.to_bits().wrapping_add(MIDPOINT + steps) % (2 * MIDPOINT) > 2 * steps
}

#[cfg(test)]
mod tests {
    use std::println;

    use ulp_check::{Distribution, Function, oracle};

    use super::*;
    use crate::root::tests::inputs;
    use crate::width::Width;

    const U: f64 = <f64 as Width>::U;

    /// Multiplying x by 8 only scales every step, so [1, 8) stands for every `f32`.
    #[test]
    fn cube_roots_are_within_their_bound_for_every_significand() {
        let (mut worst, mut left) = (0.0_f64, 0);
        for x in (1.0_f32.to_bits()..8.0_f32.to_bits()).map(f32::from_bits) {
            let [root, inverse] = [false, true].map(|r| wide_cube_root(x.into(), r));
            for cubes in [root.powi(3) / f64::from(x), inverse.powi(3) * f64::from(x)] {
                // The cube has three times the error, and three roundings of its own.
                worst = worst.max((cubes - 1.0).abs() / (3.0 * U) + 1.0);
            }
            left += usize::from(cube_root(x, false).is_none());
        }
        println!("single cube roots: {worst:.0} steps, {left} left");
        assert!(worst <= CUBE_ROOT_STEPS as f64, "{worst}");
        assert!((1..25_000).contains(&left), "{left} left");
    }

    fn check_norm<const N: usize>(function: Function, reciprocal: bool) {
        for input in inputs::<f32>(function, &[Distribution::OpenCl], 4000) {
            let rest: [f32; N] = input[1..].try_into().unwrap();
            let wide = wide_norm(input[0], rest, reciprocal);
            let error = oracle::exact(function, &input, 0).relative_error(&[wide]);
            assert!(error <= NORM_STEPS as f64 * U, "{function} of {input:?}");
        }
        assert!(norm(0.7, [0.3; N], reciprocal).is_some());
    }

    #[test]
    fn norms_are_within_their_bound() {
        check_norm::<1>(Function::Hypot, false);
        check_norm::<1>(Function::Rhypot, true);
        check_norm::<2>(Function::Norm3d, false);
        check_norm::<2>(Function::Rnorm3d, true);
        check_norm::<3>(Function::Norm4d, false);
        check_norm::<3>(Function::Rnorm4d, true);
    }

    #[test]
    fn the_margin_has_exact_ends() {
        for midpoint in [1.0 + 0.5_f64.powi(24), 0.5_f64.powi(24) - 2.0] {
            let clear = |by| {
                is_clear(
                    f64::from_bits(midpoint.to_bits().wrapping_add_signed(by)),
                    4,
                )
            };
            assert_eq!(
                [-5, -4, 0, 4, 5].map(clear),
                [true, false, false, false, true]
            );
        }
    }
}

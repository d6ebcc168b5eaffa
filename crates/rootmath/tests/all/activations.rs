//! Hard cases of the activations and error functions, for which no tables exist or which tables omit.

use std::iter;

use rootmath::Real;
use ulp_check::Function::{Erf, Erfc, Gelu, GeluTanh, Sigmoid, Silu, Softplus};
use ulp_check::{Float, Function, oracle};

use crate::checks::assert_everywhere;

/// Checks x alone and in a vector.
fn check<T: Real + Float>(function: Function, x: T) {
    let expected = oracle::rounded(function, &[x], 0);
    assert_everywhere(function, (&[x], 0), expected, iter::once((40, 5)));
}

/// Checks the two neighbouring arguments at each of the first steps of the result, on the way from
/// `flat` to `steep`. A result that `follows` x is measured from it.
///
/// Where the result takes many arguments to move by one ULP, both have results a hair from the
/// midpoint: in `f64`, within about 2^−45 ULP.
fn check_steps<T: Real + Float>(function: Function, [flat, steep]: [f64; 2], follows: bool) {
    let level = |raw: u64| {
        let result = oracle::rounded(function, &[T::from_raw(raw)], 0).to_raw();
        result.wrapping_sub(if follows { raw } else { 0 })
    };
    let (mut before, end) = (T::FORMAT.encode(flat), T::FORMAT.encode(steep));
    for _ in 0..24 {
        let (height, mut after) = (level(before), end);
        assert_ne!(level(after), height, "{function} has too few steps");
        while before.abs_diff(after) > 1 {
            let middle = before.midpoint(after);
            if level(middle) == height {
                before = middle;
            } else {
                after = middle;
            }
        }
        check(function, T::from_raw(before));
        check(function, T::from_raw(after));
        before = after;
    }
}

#[test]
fn the_last_steps_to_saturation_and_to_zero_are_in_their_places() {
    for (function, single, double, follows) in [
        (Erf, [5.0, 3.0], [7.0, 5.0], false),
        (Erfc, [-5.0, -3.0], [-7.0, -5.0], false),
        (Erfc, [11.0, 9.0], [28.0, 26.0], false),
        (Sigmoid, [20.0, 10.0], [40.0, 30.0], false),
        (Sigmoid, [-110.0, -90.0], [-750.0, -730.0], false),
        (Softplus, [20.0, 8.0], [40.0, 25.0], true),
        (Softplus, [-110.0, -90.0], [-750.0, -730.0], false),
        (Gelu, [7.0, 4.0], [9.0, 7.0], true),
        (Gelu, [-15.0, -13.0], [-39.0, -37.0], false),
        (Silu, [20.0, 10.0], [40.0, 30.0], true),
        (Silu, [-115.0, -95.0], [-760.0, -735.0], false),
        (GeluTanh, [6.0, 4.0], [8.0, 6.0], true),
        (GeluTanh, [-11.0, -10.0], [-22.0, -21.0], false),
    ] {
        check_steps::<f32>(function, single, follows);
        check_steps::<f64>(function, double, follows);
    }
}

#[test]
fn the_first_steps_from_zero_are_in_their_places() {
    for function in [Erfc, Sigmoid, Softplus] {
        for sign in [1.0, -1.0] {
            check_steps::<f32>(function, [sign * 1e-20, sign], false);
            check_steps::<f64>(function, [sign * 1e-20, sign], false);
        }
    }
}

/// The least numbers, and those on either side of the first two powers of two that are normal.
fn check_least<T: Real + Float>(least_normal: f64) {
    let (normal, sign) = (T::FORMAT.encode(least_normal), T::FORMAT.encode(-0.0));
    for start in [0, normal - 8, 2 * normal - 8] {
        for raw in (start..start + 16).flat_map(|raw| [raw, raw | sign]) {
            for function in [Erf, Gelu, Silu, GeluTanh] {
                check(function, T::from_raw(raw));
            }
        }
    }
}

#[test]
fn subnormal_arguments_round_once() {
    check_least::<f32>(f32::MIN_POSITIVE.into());
    check_least::<f64>(f64::MIN_POSITIVE);
    let least = f64::from_bits(1);
    assert_eq!(rootmath::gelu(least), least);
    assert_eq!(rootmath::gelu(-3.0 * least), -least);
}

#[cfg(feature = "statistics")]
#[test]
fn the_steps_of_normcdf_are_in_their_places() {
    for (single, double) in [
        ([7.0, 4.0], [9.0, 7.0]),
        ([-15.0, -13.0], [-39.0, -37.0]),
        ([1e-20, 1.0], [1e-20, 1.0]),
        ([-1e-20, -1.0], [-1e-20, -1.0]),
    ] {
        check_steps::<f32>(Function::Normcdf, single, false);
        check_steps::<f64>(Function::Normcdf, double, false);
    }
}

#[cfg(feature = "statistics")]
#[test]
fn erfinv_rounds_once_next_to_the_subnormals() {
    fn check_around<T: Real + Float>(least_normal: f64) {
        for factor in [0.0, 1.0, std::f64::consts::FRAC_2_SQRT_PI, 2.0] {
            let start = T::FORMAT.encode(factor * least_normal).saturating_sub(8);
            for raw in start..start + 16 {
                check(Function::Erfinv, T::from_raw(raw));
                check(Function::Erfinv, T::from_raw(raw | T::FORMAT.encode(-0.0)));
            }
        }
    }
    check_around::<f32>(f32::MIN_POSITIVE.into());
    check_around::<f64>(f64::MIN_POSITIVE);
}

//! The last tier with no fast tier before it, and each of its precisions alone.

use cpumath_core::Float;
use dashu_int::UBig;
use ulp_check::{Check, Function};

use super::shared::{FUNCTIONS, SEED, oracle, regular_inputs};
use crate::arith::{Approximate, Approximation, Format};
use crate::functions::powers::exact_power::{Exponent, Power, exact};
use crate::functions::powers::rules::Family;
use crate::testing::{integer, share_of_slack};
use crate::width::Width;

fn approximate<const N: usize>(x: f64, y: Exponent) -> Approximation<N> {
    Power(x, y).approximate()
}

fn check_alone<T: Float + ulp_check::Float>() {
    for (family, function) in FUNCTIONS {
        let check = Check::<T>::new(function).samples(100_000).seed(SEED);
        let report = check.values(|floats, n| {
            let y = floats.get(1).map_or(n.into(), |&y| Float::to_f64(y));
            <T as Float>::from_f64(exact(
                family,
                Format::of::<T>(),
                Float::to_f64(floats[0]),
                y,
            ))
        });
        report.assert_passed();
    }
}

#[test]
fn alone_it_rounds_every_kind_of_input() {
    check_alone::<f32>();
    check_alone::<f64>();
}

fn exponent(function: Function, y: f64) -> Exponent {
    match function {
        Function::Rootn => Exponent::Root(y as i32),
        _ => Exponent::Float(y),
    }
}

#[test]
fn the_precisions_agree_and_the_last_rounds_correctly() {
    for function in [Function::Pow, Function::Rootn] {
        let mut settled = 0;
        for (x, y) in regular_inputs::<f64>(function, 1000) {
            let huge = function == Function::Pow && (y * x.log2()).abs() > 2000.0;
            if huge || y.abs() < 1e-19 {
                continue;
            }
            let power = Power(x, exponent(function, y));
            if power.fewest_limbs(Format::of::<f32>()) == 1 {
                assert!(share_of_slack::<1>(&power) < 1.0, "{x:e} {y:e}");
            }
            assert!(share_of_slack::<2>(&power) < 1.0, "{x:e} {y:e}");
            assert!(share_of_slack::<3>(&power) < 1.0, "{x:e} {y:e}");
            if let Some(bits) = power.approximate::<6>().settle(Format::of::<f64>()) {
                assert_eq!(f64::from_bits(bits), oracle(function, x, y).round::<f64>());
                settled += 1;
            }
        }
        assert!(settled > 4000, "{settled}");
    }
}

/// For y = p/q, the ends of the interval raised to the power q must enclose x^p. Integers check
/// that exactly, and so check all 384 bits of the tables.
#[test]
fn six_limbs_keep_their_bound() {
    let exponents = [
        (Exponent::Root(3), 1, 3),
        (Exponent::Root(7), 1, 7),
        (Exponent::Float(1.0), 1, 1),
        (Exponent::Float(2.75), 11, 4),
        (Exponent::Float(100.5), 201, 2),
    ];
    for i in 1..=1000u64 {
        let significand = 1 << 52 | i.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 12;
        let scale = (i % 7) as i32 - 55;
        let x = significand as f64 * f64::power_of_two(scale);
        for (y, p, q) in exponents {
            let value = approximate::<6>(x, y);
            let (middle, slack) = (integer(value.fraction), value.slack);
            let shift = scale * p as i32 - (value.exponent - 384) * q as i32;
            let left = |end: UBig| end.pow(q) << (-shift).max(0) as usize;
            let power = UBig::from(significand).pow(p) << shift.max(0) as usize;
            let enclosed = left(&middle - slack) < power && power < left(&middle + slack);
            assert!(enclosed, "{x:e} {y:?}");
        }
    }
}

#[test]
fn a_midpoint_is_never_settled_by_approximation() {
    // 3^34 has 54 bits.
    let y = exponent(Function::Pow, 34.0);
    let format = Format::of::<f64>();
    assert_eq!(approximate::<2>(3.0, y).settle(format), None);
    assert_eq!(approximate::<6>(3.0, y).settle(format), None);
}

/// Half the least subnormal is a tie that rounds to 0. Its base may have up to ten square roots.
#[test]
fn every_power_of_two_that_ties_with_zero_is_found() {
    fn check<T: Width>() {
        let tie = f64::from(-T::BIAS - T::FRACTION_BITS as i32);
        for e in (0..=T::BIAS.ilog2() + 1).flat_map(|k| [1 << k, -1 << k]) {
            if e <= T::BIAS {
                let (x, y) = (
                    f64::power_of_two(e / 2) * f64::power_of_two(e - e / 2),
                    tie / f64::from(e),
                );
                assert_eq!(
                    exact(Family::Pow, Format::of::<T>(), x, y),
                    0.0,
                    "{x:e}^{y}"
                );
            }
        }
    }
    check::<f32>();
    check::<f64>();
}

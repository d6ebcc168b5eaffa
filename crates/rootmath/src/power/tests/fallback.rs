//! The fall-back with no fast path before it, and each of its precisions alone.

use cpumath_core::Float;
use dashu_int::UBig;
use ulp_check::{Check, Function};

use super::super::exact;
use super::super::fallback::{Exponent, Format, approximate, slack};
use super::{FUNCTIONS, SEED, oracle, regular_inputs};

fn check_alone<T: Float + ulp_check::Float>() {
    for (family, function) in FUNCTIONS {
        let check = Check::<T>::new(function).samples(100_000).seed(SEED);
        let report = check.values(|floats, n| {
            let y = floats.get(1).map_or(n.into(), |&y| Float::to_f64(y));
            exact(family, floats[0], y)
        });
        report.assert_passed();
    }
}

#[test]
fn alone_it_rounds_every_kind_of_input() {
    check_alone::<f32>();
    check_alone::<f64>();
}

fn exponent(function: Function, y: f64) -> (Exponent, u64) {
    match function {
        Function::Rootn => (Exponent::Root(y as i32), slack(1.0)),
        _ => (Exponent::Power(y), slack(y.abs())),
    }
}

/// How far the `N`-word approximation is from the six-word one, in its own units.
fn distance<const N: usize>(x: f64, y: Exponent) -> UBig {
    let (short, long) = (approximate::<N>(x, y), approximate::<6>(x, y));
    let least = short.exponent.min(long.exponent);
    let unit = 64 * (6 - N);
    let a = integer(&short.quarter.0) << (unit + (short.exponent - least) as usize);
    let b = integer(&long.quarter.0) << (long.exponent - least) as usize;
    let difference = if a > b { a - b } else { b - a };
    difference >> (unit + (short.exponent - least) as usize)
}

fn integer(words: &[u64]) -> UBig {
    words
        .iter()
        .fold(UBig::ZERO, |sum, &word| (sum << 64) + word)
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
            let (exponent, slack) = exponent(function, y);
            let bound = UBig::from(slack);
            assert!(
                slack >= 1 << 30 || distance::<1>(x, exponent) < bound,
                "{x:e} {y:e}"
            );
            assert!(distance::<2>(x, exponent) < bound, "{x:e} {y:e}");
            assert!(distance::<3>(x, exponent) < bound, "{x:e} {y:e}");
            if let Some(bits) = approximate::<6>(x, exponent).settle(Format::of::<f64>(), slack) {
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
fn six_words_keep_their_bound() {
    let exponents = [
        (Exponent::Root(3), 1, 3),
        (Exponent::Root(7), 1, 7),
        (Exponent::Power(1.0), 1, 1),
        (Exponent::Power(2.75), 11, 4),
        (Exponent::Power(100.5), 201, 2),
    ];
    for i in 1..=1000u64 {
        let significand = 1 << 52 | i.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 12;
        let scale = (i % 7) as i32 - 55;
        let x = significand as f64 * f64::power_of_two(scale);
        for (y, p, q) in exponents {
            let value = approximate::<6>(x, y);
            let (middle, slack) = (integer(&value.quarter.0), slack(p as f64 / q as f64));
            let shift = scale * p as i32 - (value.exponent + 2 - 384) * q as i32;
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
    let (y, slack) = exponent(Function::Pow, 34.0);
    let format = Format::of::<f64>();
    assert_eq!(approximate::<2>(3.0, y).settle(format, slack), None);
    assert_eq!(approximate::<6>(3.0, y).settle(format, slack), None);
}

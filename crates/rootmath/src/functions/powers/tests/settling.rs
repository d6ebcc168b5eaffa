//! Which lanes the fast tiers settle, and the proof behind the `f32` integer powers.

use cpumath_core::Float;
use cpumath_core::vector::{Isa, Pair, Scalar, Simd, Vector};
use ulp_check::{Function, oracle, same_value};

use crate::driver::{self, Fast, Function as _, Precision};
use crate::functions::powers::near_one;
use crate::functions::powers::one_exponent::{LIMIT, OneExponent, plain_power};
use crate::functions::powers::pow::Pow;
use crate::functions::powers::rules::Family;
use crate::testing::{Fused, Tested};

/// The fast tier's result, if it settles on one.
fn settled<S: Isa + Simd<T>, T: Precision, const N: usize>(
    s: S,
    f: impl driver::Function<N>,
    inputs: [T; N],
) -> Option<T> {
    let inputs = inputs.map(|x| Vector::splat(s, x));
    let [result] = T::fast(f, inputs).finish(inputs);
    result.settled.all().then(|| result.value.lane(0))
}

fn check_ordinary_data<T: Tested + Precision>() {
    let small = (-100..=100).map(f64::from);
    let mut open = 0;
    for x in small.chain([-0.0, 1e30, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]) {
        for y in (-8..=10)
            .map(f64::from)
            .chain([0.5, 2.4, 1e9, f64::INFINITY])
        {
            let fixed = OneExponent::new(Family::Pow, y);
            let [x, y] = [x, y].map(<T as Float>::from_f64);
            let expected = oracle::rounded(Function::Pow, &[x, y], 0);
            let results = [
                settled(Scalar, Pow {}, [x, y]),
                settled(Pair(Fused), Pow {}, [x, y]),
                fixed.map_or(Some(expected), |fixed| settled(Pair(Fused), fixed, [x])),
            ];
            for result in results {
                match result {
                    Some(result) => assert!(same_value(result, expected), "{x}^{y}"),
                    None => open += 1,
                }
            }
        }
    }
    // Of 14,000 results, over 100 are midpoints and thousands are special.
    assert!(open <= 10, "{open} results need the last tier");
}

#[test]
fn special_values_and_small_integers_stay_in_the_fast_tier() {
    check_ordinary_data::<f32>();
    check_ordinary_data::<f64>();
}

#[test]
fn bases_next_to_one_and_subnormal_results_stay_in_the_fast_tier() {
    fn check<T: Tested + Precision>() {
        let near = (-40..=40)
            .flat_map(|k| [1.5, -0.5, 0.25, -3.0, 101.0].map(|y| (1.0 + f64::from(k) * T::U, y)));
        let tiny = (0..20).map(|k| (0.250_001, f64::from((T::BIAS + k) / 2)));
        for (x, y) in near.chain(tiny).flat_map(|(x, y)| [(x, y), (-x, y)]) {
            let fixed = OneExponent::new(Family::Pow, y);
            let [x, y] = [x, y].map(<T as Float>::from_f64);
            let expected = oracle::rounded(Function::Pow, &[x, y], 0);
            let results = [
                settled(Scalar, Pow {}, [x, y]),
                settled(Pair(Fused), Pow {}, [x, y]),
                fixed.map_or(Some(expected), |fixed| settled(Pair(Fused), fixed, [x])),
            ];
            assert!(
                results
                    .iter()
                    .all(|result| result.is_some_and(|result| same_value(result, expected))),
                "{x}^{y}"
            );
        }
    }
    check::<f32>();
    check::<f64>();
}

#[test]
fn bases_next_to_short_numbers_are_settled_by_the_middle_tier() {
    let arguments = [
        (4.0, -1.5),
        (9.0, 1.5),
        (9.0, 0.5),
        (16.0, 0.25),
        (-3.0, 3.0),
        (-10.0, 2.0_f64),
    ];
    for (b, y) in arguments {
        for steps in (-40..=40).filter(|&steps| steps != 0) {
            let x = f64::from_bits(f64::to_bits(b).wrapping_add_signed(steps));
            let lanes = |x| Vector::splat(Pair(Fused), x);
            let [result] = Pow {}.middle_f64([lanes(x), lanes(y)]);
            assert!(result.settled.all(), "{x}^{y}");
            let expected = oracle::rounded(Function::Pow, &[x, y], 0);
            assert_eq!(result.value.lane(0), expected, "{x}^{y}");
        }
    }
}

/// For b = 2^e and a rounded y = n/e, the product e·y rounds to n, but b^y is not 2^n.
#[test]
fn the_middle_tier_takes_no_rounded_product_for_an_integer() {
    let mut settled = 0;
    for (e, n) in [(3, 7), (4, 9), (10, 31), (-49, 100), (64, 301), (91, 298)] {
        let (b, y) = (f64::power_of_two(e), f64::from(n) / f64::from(e));
        for steps in -40..=40 {
            let x = f64::from_bits(b.to_bits().wrapping_add_signed(steps));
            let lanes = |x| Vector::splat(Pair(Fused), x);
            let [result] = Pow {}.middle_f64([lanes(x), lanes(y)]);
            if result.settled.all() {
                let expected = oracle::rounded(Function::Pow, &[x, y], 0);
                assert_eq!(result.value.lane(0), expected, "{x:e}^{y}");
                settled += 1;
            }
        }
    }
    // The quotients by 4 and 64 are exact.
    assert_eq!(settled, 2 * 81);
}

/// An `f32` holds such an n only roughly. That is harmless, as a power is then out of the reach of
/// the series next to 1, and a root rounds to 1.
#[test]
fn the_series_next_to_one_needs_no_exact_integer_above_two_to_the_24() {
    for n in [(1 << 24) + 1, -(1 << 24) - 1, i32::MAX] {
        for x in (1..=300).flat_map(|k| [k, -k]) {
            let x = f32::from_bits(1_f32.to_bits().wrapping_add_signed(x));
            let [lanes, y] = [x, n as f32].map(|x| Vector::splat(Scalar, x));
            assert!(!near_one::round(lanes, y, false).settled.all(), "{x}^{n}");
            let root = near_one::round(lanes, y, true);
            let expected = oracle::rounded(Function::Rootn, &[x], n);
            assert!(
                !root.settled.all() || root.value.lane(0) == expected,
                "{x} {n}"
            );
        }
    }
}

#[test]
fn squares_that_are_midpoints_stay_in_the_fast_tier() {
    for odd in (4097..=5791).step_by(2) {
        let x = odd as f32;
        assert_eq!(settled(Pair(Fused), Pow {}, [x, 2.0]), Some(x * x));
        let x = f64::from(odd + 100_000_000);
        assert_eq!(settled(Pair(Fused), Pow {}, [x, 2.0]), Some(x * x));
    }
}

/// The `f32` short cut has no rounding test, and this is its proof. Scaling x by a power of two
/// scales every product exactly, unless the result is far out of range. So only a significand whose
/// power is near a multiple of half an `f32` ulp can go wrong, and those are tried in every binade.
#[test]
fn every_f32_integer_power_rounds_correctly() {
    // The product is within 33 roundings of the power, and each is at most one ULP.
    const REACH: u64 = 64;
    const HALF_ULP: u64 = 1 << 28;
    let s = Pair(Pair(Pair(Scalar)));
    for n in (-LIMIT..=LIMIT).filter(|n| !(-1..=2).contains(n)) {
        let short_cut = OneExponent::new(Family::Pown, n.into()).expect("n is small");
        let mut x = Vector::from_fn(s, |i| 1.0 + i as f64 * f64::from(f32::EPSILON));
        while x.lane(0) < 2.0 {
            let power = plain_power(x, n);
            let near = |i| (power.lane(i).to_bits() + REACH) % HALF_ULP <= 2 * REACH;
            for significand in (0..8).filter(|&i| near(i)).map(|i| x.lane(i)) {
                // Further out, every result overflows or vanishes.
                let reach = 160 / n.abs() + 1;
                for x in (-reach..=reach).map(|e| (significand * f64::power_of_two(e)) as f32) {
                    let expected = oracle::rounded(Function::Pown, &[x], n);
                    assert_eq!(settled(Scalar, short_cut, [x]), Some(expected), "{x:e}^{n}");
                }
            }
            x = x + 8.0 * f64::from(f32::EPSILON);
        }
    }
}

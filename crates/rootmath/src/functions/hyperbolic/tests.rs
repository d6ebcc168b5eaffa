//! Which tier settles what, and inputs that are hard to round. Each function's file tests its bounds.

use std::vec::Vec;
use std::{println, vec};

use cpumath_simd::Backend;
use cpumath_simd::vector::{Pair, Scalar, Vector};
use ulp_check::{Distribution, Function, oracle, same_value};

use super::asinh_acosh::{Acosh, Asinh};
use super::atanh::{self, Atanh};
use super::sinh_cosh::{Cosh, Sinh};
use super::tanh::Tanh;
use super::tanh_pieces;
use crate::cores::tiny;
use crate::driver::{Callable, Fast, Operand, Precision, single};
use crate::testing::{Fused, Tested, inputs};

/// The hardest in each of four ranges, from three million of the oracle's searches for each function.
const SEARCHED_ASINH: [f64; 12] = [
    1.7768761191033018e-6,
    5.447740991304857e-7,
    2.1491193328908213e-8,
    2.957809595392361e-1,
    6.729411616312783e-2,
    5.950452001190631e-1,
    1.2001542537633711e0,
    7.7083394599767185e0,
    3.4578422718565154e0,
    2.097864178509726e223,
    5.648482372632897e22,
    3.2043036889508536e28,
];
const SEARCHED_ACOSH: [f64; 9] = [
    1.6902654088695743e0,
    1.2509651539590763e0,
    1.821836027599297e0,
    1.919811884908088e1,
    1.1791330544032194e1,
    1.7542926871879402e1,
    7.766879369342096e230,
    1.4391963061158567e288,
    1.7433390817341738e308,
];

/// How far the exact result is from a midpoint, in ULP.
fn distance<T: Tested>(function: Function, x: T) -> f64 {
    let exact = oracle::exact(function, &[x], 0);
    let nearest = exact.round::<T>().to_f64();
    let ulp = 2.0 * T::U * nearest.log2().floor().exp2();
    let [below, above] = [-0.5, 0.5].map(|side| exact.relative_error(&[nearest, side * ulp]));
    below.min(above) * nearest / ulp
}

fn assert_rounded<T: Tested + Precision>(f: impl Callable<1>, function: Function, arguments: &[T]) {
    for backend in Backend::available() {
        let mut results = arguments.to_vec();
        T::slices(f, backend, &[Operand::InPlace], [&mut results]);
        for (&x, result) in arguments.iter().zip(results) {
            let expected = oracle::rounded(function, &[x], 0);
            let is_right =
                [result, single::value(f, || backend, [x])[0]].map(|y| same_value(y, expected));
            assert_eq!(is_right, [true; 2], "{function}({x:?}) on {backend}");
        }
    }
}

#[test]
fn searched_hard_cases_reach_the_last_tier_and_round_correctly() {
    fn check(f: impl Callable<1>, function: Function, cases: &[f64]) {
        for &x in cases {
            assert!(distance(function, x) < 2_f64.powi(-37), "{x:e}");
        }
        let is_left = |&&x: &&f64| !f.middle_f64([Vector::splat(Fused, x)])[0].settled.all();
        assert!(cases.iter().filter(is_left).count() >= 6);
        assert_rounded(f, function, cases);
    }
    check(Asinh {}, Function::Asinh, &SEARCHED_ASINH);
    check(Acosh {}, Function::Acosh, &SEARCHED_ACOSH);
}

/// For a short s near 2^(−p/2), the first two terms of a series can add up to a midpoint: s − s³/6 for
/// asinh s, or s − s³/24 for acosh(1 + s²/2). Only the third term decides.
#[test]
fn constructed_hard_cases_round_correctly() {
    fn check<T: Tested + Precision>(f: impl Callable<1>, function: Function) {
        let p = T::DIGITS as i32;
        let scaled = |m| (p / 2 - 6..=p / 2).map(move |e| f64::from(m) * 2_f64.powi(-e));
        let argument = |s: f64| match function {
            Function::Acosh => T::from_f64(1.0 + s * s / 2.0),
            _ => T::from_f64(s),
        };
        let cases: Vec<T> = (3..128).step_by(2).flat_map(scaled).map(argument).collect();
        let is_hard = |&x: &T| distance(function, x) < 2_f64.powi(-p / 2);
        assert!(cases.iter().any(is_hard), "{function} with {p} bits");
        assert_rounded(f, function, &cases);
    }
    fn check_both(f: impl Callable<1>, function: Function) {
        check::<f32>(f, function);
        check::<f64>(f, function);
    }
    check_both(Sinh {}, Function::Sinh);
    check_both(Asinh {}, Function::Asinh);
    check_both(Acosh {}, Function::Acosh);
    // With 24 bits, no short s has the right exponent for these.
    check::<f64>(Cosh {}, Function::Cosh);
    check::<f64>(Tanh {}, Function::Tanh);
    check::<f64>(Atanh {}, Function::Atanh);
}

/// Every power of two and its negative, but for those between the tiny ones and `saturated`.
fn extremes(saturated: f64) -> Vec<f64> {
    let powers = (-1075..=1024).map(|e| f64::from(e).exp2());
    let magnitudes = powers.filter(|&x| x <= tiny::limit() || x >= saturated);
    magnitudes.flat_map(|x| [x, -x]).collect()
}

/// Checks that the fast tiers settle the [`extremes`], and nearly all usual `f32` in double words.
fn check_fast_tiers(
    f: impl Callable<1>,
    function: Function,
    extremes: &[f64],
    in_double_words: impl Fn(Vector<Pair<Fused>, f32>) -> Vec<bool>,
) {
    for &x in extremes {
        let (wide, narrow) = ([Vector::splat(Fused, x)], [Vector::splat(Scalar, x as f32)]);
        assert!(f.fast_f64(wide).finish(wide)[0].settled.all(), "{x:e}");
        assert!(f.fast_f32(narrow).finish(narrow)[0].settled.all());
        assert!(
            !in_double_words(Vector::splat(Pair(Fused), x as f32)).contains(&false),
            "{function}({x:e})"
        );
    }
    let usual = inputs::<f32>(function, &[Distribution::OpenCl], 100_000).concat();
    let settled = |&x: &f32| in_double_words(Vector::splat(Pair(Fused), x));
    let settled: Vec<_> = usual.iter().map(settled).collect();
    for table in 0..settled[0].len() {
        let left = settled.iter().filter(|lane| !lane[table]).count();
        println!("{function} in double words of f32 leaves {left} in 100,000");
        assert!(left < 500);
    }
}

#[test]
fn tiny_saturated_and_usual_inputs_stay_in_the_fast_tier() {
    macro_rules! in_both_tables {
        ($($tier:ident)::+) => {
            |x| {
                let results = [$($tier)::+::<_, f32, 8>(x), $($tier)::+::<_, f32, 32>(x)];
                results.map(|result| result.settled.all()).to_vec()
            }
        };
    }
    let (both, tiny) = (extremes(1024.0), extremes(f64::NAN));
    check_fast_tiers(
        Sinh {},
        Function::Sinh,
        &both,
        in_both_tables!(Sinh::in_double_words),
    );
    check_fast_tiers(
        Cosh {},
        Function::Cosh,
        &both,
        in_both_tables!(Cosh::in_double_words),
    );
    check_fast_tiers(
        Asinh {},
        Function::Asinh,
        &tiny,
        in_both_tables!(Asinh::in_double_words),
    );
    check_fast_tiers(
        Acosh {},
        Function::Acosh,
        &[],
        in_both_tables!(Acosh::in_double_words),
    );
    check_fast_tiers(
        Atanh {},
        Function::Atanh,
        &tiny,
        in_both_tables!(atanh::in_double_words),
    );
    check_fast_tiers(Tanh {}, Function::Tanh, &extremes(16.0), |x| {
        let magnitude = tanh_pieces::enclosure(tiny::raised(x));
        vec![magnitude.bracket().settle().settled.all()]
    });
}

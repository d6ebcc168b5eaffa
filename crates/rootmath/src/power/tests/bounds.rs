//! The unrounded fast paths against their error budgets.

use std::vec::Vec;

use cpumath_core::vector::{Isa, Pair, Scalar, Vector};
use ulp_check::{Exact, Function};

use super::super::double::{Logarithm, NORMAL_RANGE};
use super::super::{fixed, single};
use super::{Fused, oracle, regular_inputs};

/// Applies a generic function to a token of each kind: one lane or more, fused or not.
macro_rules! each_kind {
    ($function:ident($($argument:expr),*)) => {[
        $function(Scalar, $($argument),*),
        $function(Fused, $($argument),*),
        $function(Pair(Scalar), $($argument),*),
        $function(Pair(Fused), $($argument),*),
    ]};
}

/// Checks that the error never passes its bound, and at least once reaches `floor` of it, which
/// shows that the inputs probe the bound. `shares` gives error over bound for each kind of token.
fn assert_bounded(
    inputs: impl IntoIterator<Item = (f64, f64)>,
    floor: f64,
    shares: impl Fn(f64, f64) -> [f64; 4],
) {
    let mut worst = [0.0; 4];
    for (x, y) in inputs {
        for (worst, share) in worst.iter_mut().zip(shares(x, y)) {
            assert!(share <= 1.0, "{share} of the bound at ({x:e}, {y:e})");
            *worst = share.max(*worst);
        }
    }
    std::println!("largest shares of the bound: {worst:.3?}");
    assert!(worst.iter().all(|&share| share >= floor), "{worst:?}");
}

/// Evenly spread numbers in [0, 1) with no pattern in their bits.
fn scattered(count: u32, step: f64) -> impl Iterator<Item = f64> {
    (1..=count).map(move |i| (f64::from(i) * step).fract())
}

/// Bases within a factor `spread` of 1, where the logarithm's error counts most, each with an
/// exponent that takes ln(result) up to ±`reach`.
fn demanding(spread: f64, reach: f64) -> impl Iterator<Item = (f64, f64)> {
    let both = scattered(20_000, 2f64.sqrt()).zip(scattered(20_000, 3f64.sqrt()));
    both.map(move |(a, b)| {
        let x = spread.powf(2.0 * a - 1.0);
        (x, (2.0 * b - 1.0) * reach / x.ln())
    })
}

fn single_share<S: Isa>(s: S, x: f64, y: f64, exact: Exact) -> f64 {
    let z = single::log2_of_power(Vector::splat(s, x as f32), Vector::splat(s.wide(), y));
    if z.lane(0).abs() > 151.0 {
        return 0.0;
    }
    let (factor, k) = single::exp2(z);
    exact.relative_error(&[factor.int_add(k).lane(0)])
        / (z.lane(0).abs() * single::SLOPE + single::BASE)
}

fn double_share<S: Isa>(s: S, function: Function, x: f64, y: f64, exact: Exact) -> f64 {
    let (x, y) = (Vector::<S, f64>::splat(s, x), Vector::splat(s, y));
    let estimate = match function {
        Function::Rootn => Logarithm::of_root(x, y).exp(),
        _ => Logarithm::of_power(x, y).exp(),
    };
    if !estimate.z.abs().lt(x.constant(NORMAL_RANGE)).all() {
        return 0.0;
    }
    let scale = (estimate.scale.lane(0).to_bits() >> 52) as i32 - 1023;
    let parts = [estimate.high.lane(0), estimate.low.lane(0)];
    exact.scaled(-scale).relative_error(&parts) / estimate.error.lane(0)
}

fn fixed_share<S: Isa>(s: S, x: f64, n: i32, exact: Exact) -> f64 {
    let (high, low) = fixed::double_power(Vector::<S, f64>::splat(s, x), n);
    exact.relative_error(&[high.lane(0), low.lane(0)]) / fixed::ERROR
}

#[test]
fn single_powers_keep_their_bound() {
    let usual = regular_inputs::<f32>(Function::Pow, 3000).into_iter();
    let demanding = demanding(1.5, 104.0).map(|(x, y)| (x as f32, y));
    let inputs = usual.chain(demanding).map(|(x, y)| (x.into(), y));
    assert_bounded(inputs, 0.2, |x, y| {
        let exact = oracle(Function::Pow, x, y);
        each_kind!(single_share(x, y, exact))
    });
}

#[test]
fn single_roots_keep_their_bound() {
    let inputs = regular_inputs::<f32>(Function::Rootn, 2000).into_iter();
    assert_bounded(inputs.map(|(x, n)| (x.into(), n)), 0.2, |x, n| {
        let exact = oracle(Function::Rootn, x, n);
        each_kind!(single_share(x, 1.0 / n, exact))
    });
}

#[test]
fn double_powers_and_roots_keep_their_bound() {
    let check = |function, inputs: Vec<(f64, f64)>| {
        assert_bounded(inputs, 0.3, |x, y| {
            let exact = oracle(function, x, y);
            each_kind!(double_share(function, x, y, exact))
        });
    };
    check(Function::Pow, regular_inputs(Function::Pow, 3000));
    check(Function::Pow, demanding(1.06, NORMAL_RANGE).collect());
    check(Function::Rootn, regular_inputs(Function::Rootn, 2000));
}

#[test]
fn double_integer_powers_keep_their_bound() {
    let exponents = (-fixed::LIMIT..=fixed::LIMIT).filter(|n| n.abs() >= 2);
    let inputs = exponents.flat_map(|n| {
        // Results in the middle of the safe range, and at both of its ends.
        let end = f64::from(fixed::SAFE_EXPONENT);
        scattered(150, 2f64.sqrt())
            .flat_map(move |a| [a * 32.0, end - a, a - end])
            .map(move |log| ((log / f64::from(n)).exp2(), f64::from(n)))
    });
    assert_bounded(inputs, 0.02, |x, n| {
        let exact = oracle(Function::Pow, x, n);
        each_kind!(fixed_share(x, n as i32, exact))
    });
}

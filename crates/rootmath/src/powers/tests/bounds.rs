//! The unrounded fast paths against their error budgets.

use cpumath_simd::vector::{Isa, Vector};
use ulp_check::Function;

use super::shared::{oracle, regular_inputs};
use crate::powers::general::{
    Logarithm, NORMAL_RANGE, log2_of_power, single_power, tight_single_power,
};
use crate::powers::one_exponent::{LIMIT, SAFE_EXPONENT, double_power};
use crate::testing::{Budget, Probe, each_kind, scattered};
use crate::width::U;

/// Bases within a factor `spread` of 1, where the logarithm's error counts most, each with an
/// exponent that takes ln(result) up to ±`reach`.
fn demanding(spread: f64, reach: f64) -> impl Iterator<Item = (f64, f64)> {
    scattered(20_000).map(move |(a, b)| {
        let x = spread.powf(2.0 * a - 1.0);
        (x, (2.0 * b - 1.0) * reach / x.ln())
    })
}

fn check_singles(function: Function, reach: f64, inputs: impl IntoIterator<Item = (f32, f64)>) {
    let mut tight = Probe::new(std::format!("{function} f32, each lane's bound"), 0.2);
    let mut common = Probe::new(std::format!("{function} f32"), reach);
    for (x, second) in inputs {
        let exact = oracle(function, x.into(), second);
        let y = if function == Function::Rootn {
            1.0 / second
        } else {
            second
        };
        let z = (y * f64::from(x).log2()).abs();
        if z <= 151.0 {
            let budget = Budget::Relative((-39.7_f64).exp2() + z * (-45.6_f64).exp2());
            let claims = each_kind!(s => single_power(log2(s, x, y)).enclosure());
            common.check(&(x, second), exact, budget, claims);
            let claims = each_kind!(s => tight_single_power(log2(s, x, y)).enclosure());
            tight.check(&(x, second), exact, budget, claims);
        }
    }
}

fn log2<S: Isa>(s: S, x: f32, y: f64) -> Vector<S::Wide, f64> {
    log2_of_power(Vector::splat(s, x), Vector::splat(s.wide(), y))
}

#[test]
fn single_powers_and_roots_keep_their_bound() {
    let usual = regular_inputs::<f32>(Function::Pow, 3000).into_iter();
    let demanding = demanding(1.5, 104.0).map(|(x, y)| (x as f32, y));
    check_singles(Function::Pow, 0.2, usual.chain(demanding));
    check_singles(Function::Rootn, 0.1, regular_inputs(Function::Rootn, 2000));
}

fn check_doubles(function: Function, inputs: impl IntoIterator<Item = (f64, f64)>) {
    let mut probe = Probe::new(std::format!("{function} f64"), 0.3);
    for (x, y) in inputs {
        let claims = each_kind!(s => {
            let (x, y) = (Vector::splat(s, x), Vector::splat(s, y));
            let log = match function {
                Function::Rootn => Logarithm::of_root(x, y),
                _ => Logarithm::of_power(x, y),
            };
            (log.z.high.lane(0).abs() < NORMAL_RANGE).then(|| log.exp().0)
        });
        let budget = Budget::Relative((-74.3_f64).exp2());
        probe.check(&(x, y), oracle(function, x, y), budget, claims);
    }
}

#[test]
fn double_powers_and_roots_keep_their_bound() {
    // Here both reduced arguments vanish, and only the budget's constant term is left.
    let octaves = (1..32).map(|j| (2.0, f64::from(j) * 31.0 / 32.0));
    let usual = regular_inputs(Function::Pow, 3000).into_iter();
    check_doubles(Function::Pow, usual.chain(octaves));
    check_doubles(Function::Pow, demanding(1.06, NORMAL_RANGE));
    check_doubles(Function::Rootn, regular_inputs(Function::Rootn, 2000));
}

#[test]
fn double_integer_powers_keep_their_bound() {
    let mut probe = Probe::new("pow f64, one exponent", 0.02);
    let end = f64::from(SAFE_EXPONENT);
    for n in (-LIMIT..=LIMIT).filter(|n| n.abs() >= 2) {
        // Results in the middle of the safe range, and at both of its ends.
        for log in scattered(150).flat_map(|(a, _)| [a * 32.0, end - a, a - end]) {
            let x = (log / f64::from(n)).exp2();
            let claims = each_kind!(s => double_power(Vector::splat(s, x), n));
            let exact = oracle(Function::Pow, x, n.into());
            probe.check(&(x, n), exact, Budget::Relative(2400.0 * U * U), claims);
        }
    }
}

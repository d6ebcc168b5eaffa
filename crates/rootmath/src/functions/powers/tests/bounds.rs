//! The unrounded fast tiers against their error budgets.

use cpumath_simd::vector::{Isa, Pair, Simd, Vector};
use ulp_check::Function;

use super::shared::{oracle, regular_inputs};
use crate::functions::powers::general::{Logarithm, log2_of_power, wide_power};
use crate::functions::powers::one_exponent::{LIMIT, SAFE_EXPONENT, double_word_power};
use crate::functions::powers::{near_one, near_short};
use crate::tables::steps::Steps;
use crate::testing::{Budget, Claim, Claims, Fused, Probe, each_kind, scattered};
use crate::width::{U, Width};

/// Bases within a factor `spread` of 1, where the logarithm's error counts most, each with an
/// exponent that takes ln(result) up to ±`reach`.
fn demanding(spread: f64, reach: f64) -> impl Iterator<Item = (f64, f64)> {
    scattered(20_000).map(move |(a, b)| {
        let x = spread.powf(2.0 * a - 1.0);
        (x, (2.0 * b - 1.0) * reach / x.ln())
    })
}

fn check_f32(function: Function, reach: f64, inputs: impl IntoIterator<Item = (f32, f64)>) {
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
            let claims = each_kind!(s => wide_power(log2(s, x, y)).enclosure());
            common.check(&(x, second), exact, budget, claims);
        }
    }
}

fn log2<S: Isa>(s: S, x: f32, y: f64) -> Vector<S::Wide, f64> {
    log2_of_power(Vector::splat(s, x), Vector::splat(s.wide(), y))
}

#[test]
fn f32_powers_and_roots_keep_their_bound() {
    let usual = regular_inputs::<f32>(Function::Pow, 3000).into_iter();
    let demanding = demanding(1.5, 104.0).map(|(x, y)| (x as f32, y));
    check_f32(Function::Pow, 0.2, usual.chain(demanding));
    check_f32(Function::Rootn, 0.1, regular_inputs(Function::Rootn, 2000));
}

/// The claim in double words, if the result is in range.
fn in_double_words<S: Simd<T>, T: Steps<32>>(
    s: S,
    function: Function,
    x: T,
    y: T,
) -> Option<Claim> {
    let (x, y) = (Vector::splat(s, x), Vector::splat(s, y));
    let log = match function {
        Function::Rootn => Logarithm::new(x, y, true),
        _ => Logarithm::new(x, y, false),
    };
    let range = if T::BITS == 32 {
        -103.0..88.0
    } else {
        -744.0..709.0
    };
    range
        .contains(&log.normalised().high.lane(0).to_f64())
        .then(|| log.exp().0)
        .claim()
}

fn check_f64(function: Function, inputs: impl IntoIterator<Item = (f64, f64)>) {
    let mut probe = Probe::new(std::format!("{function} f64"), 0.3);
    for (x, y) in inputs {
        let claims = each_kind!(s => in_double_words(s, function, x, y));
        // A subnormal result would hide its own power of two from the probe.
        let exact = oracle(function, x, y);
        let exact = exact.scaled(if exact.round::<f64>() < 1.0 { 100 } else { 0 });
        probe.check(&(x, y), exact, Budget::Relative((-74.3_f64).exp2()), claims);
    }
}

#[test]
fn f64_powers_and_roots_keep_their_bound() {
    // Here both reduced arguments vanish, and only the budget's constant term is left.
    let table_points = (1..32).map(|j| (2.0, f64::from(j) * 31.0 / 32.0));
    let usual = regular_inputs(Function::Pow, 3000).into_iter();
    check_f64(Function::Pow, usual.chain(table_points));
    check_f64(Function::Pow, demanding(1.06, 744.0));
    check_f64(Function::Rootn, regular_inputs(Function::Rootn, 2000));
}

#[test]
fn powers_and_roots_in_double_words_of_f32_keep_their_bound() {
    let demanding = demanding(1.06, 104.0)
        .chain(demanding(100.0, 104.0))
        .map(|(x, y)| (x as f32, y));
    let powers = regular_inputs(Function::Pow, 3000)
        .into_iter()
        .chain(demanding)
        .collect();
    for (function, inputs) in [
        (Function::Pow, powers),
        (Function::Rootn, regular_inputs(Function::Rootn, 2000)),
    ] {
        let mut probe = Probe::new(std::format!("{function} in double words of f32"), 0.3);
        for (x, y) in inputs.into_iter().filter(|(_, y)| y.abs() < 1e7) {
            let y = y as f32;
            let claim = in_double_words(Pair(Fused), function, x, y);
            let z = f64::from(x).ln()
                * if function == Function::Pow {
                    y.into()
                } else {
                    f64::from(y).recip()
                };
            let budget = Budget::Relative(z.abs() * (-40.0_f64).exp2() + (-44.8_f64).exp2());
            probe.check(
                &(x, y),
                oracle(function, x.into(), y.into()),
                budget,
                [claim],
            );
        }
    }
}

/// |p|·s·(s/4 + `roundings`·u), as a share of a result that is within 1/1000 of 1.
fn series_budget<T: Width>(p: f64, delta: f64, roundings: f64) -> f64 {
    let s = p.abs() + 3.0 * delta.abs();
    0.999 * p.abs() * s * (s / 4.0 + roundings * T::U)
}

#[test]
fn the_series_next_to_one_keeps_its_bound() {
    fn check<T: Width>(function: Function) {
        let mut probe = Probe::new(std::format!("{function} next to 1"), 0.2);
        for (a, b) in scattered(6000) {
            let steps = (a * a * f64::from(T::DIGITS) / 2.0).exp2().round();
            let x = T::from_f64(1.0 + steps * T::U * if b < 0.5 { 2.0 } else { -1.0 });
            let y = 40.0 * (1000.0 * b).fract() - 20.0;
            let y = T::from_f64(if function == Function::Rootn {
                y.abs().ceil().copysign(y)
            } else {
                y
            });
            let claims = each_kind!(s => {
                let (x, y) = (Vector::splat(s, x), Vector::splat(s, y));
                let (power, holds) = near_one::series(x, y, function == Function::Rootn);
                holds.all().then_some(power)
            });
            let (x, y) = (x.to_f64(), y.to_f64());
            let p = (x - 1.0)
                * if function == Function::Rootn {
                    1.0 / y
                } else {
                    y
                };
            let budget = Budget::Relative(series_budget::<T>(p, x - 1.0, 4.0));
            probe.check(&(x, y), oracle(function, x, y), budget, claims);
        }
    }
    for function in [Function::Pow, Function::Rootn] {
        check::<f32>(function);
        check::<f64>(function);
    }
}

#[test]
fn the_series_next_to_a_short_base_keeps_its_bound() {
    let mut probe = Probe::new("pow next to a short base", 0.05);
    let bases = [0.25, 2.0, 3.0, 6.25, 9.0, 10.0, 16.0, 1849.0, 99_999.0_f64];
    for (i, (a, b)) in scattered(20_000).enumerate() {
        let steps = (24.0 * a * a).exp2() as i64 * if b < 0.5 { 1 } else { -1 };
        let x = f64::from_bits(bases[i % 9].to_bits().wrapping_add_signed(steps));
        let y = ((1000.0 * b).fract() * 48.0 - 16.0).floor() / 4.0;
        let claims = each_kind!(s => {
            let (power, holds) = near_short::series(Vector::splat(s, x), Vector::splat(s, y));
            holds.all().then_some(power)
        });
        let epsilon = (x - bases[i % 9]) / bases[i % 9];
        // The series' own 4 roundings, and the 2.4, 1.2 and 2.4 that this method adds.
        let budget = series_budget::<f64>(y * epsilon, epsilon, 10.0) + 3.99 * U * U * U;
        let exact = oracle(Function::Pow, x, y);
        probe.check(&(x, y), exact, Budget::Relative(budget), claims);
    }
}

#[test]
fn f64_integer_powers_keep_their_bound() {
    let mut probe = Probe::new("pow f64, one exponent", 0.02);
    let end = f64::from(SAFE_EXPONENT);
    for n in (-LIMIT..=LIMIT).filter(|n| n.abs() >= 2) {
        // Results in the middle of the safe range, and at both of its ends.
        for log in scattered(150).flat_map(|(a, _)| [a * 32.0, end - a, a - end]) {
            let x = (log / f64::from(n)).exp2();
            let claims = each_kind!(s => double_word_power(Vector::splat(s, x), n));
            let exact = oracle(Function::Pow, x, n.into());
            probe.check(&(x, n), exact, Budget::Relative(2400.0 * U * U), claims);
        }
    }
}

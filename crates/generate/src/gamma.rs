//! Stirling's series, the sine of the reflection formula, and ln Γ about its zeros at 1 and 2.

use crate::double_words::{long_fit, long_item, two_parts};
use crate::fixed::{fraction, fractions};
use crate::polynomial::{Fit, alternating, economised, fit, inverse_factorial, rounded};
use crate::real::{Real, Type::F64};
use crate::source::{file, item};
use crate::wide::polynomial;

/// The terms of Stirling's series that the last tier takes for each limb.
const TERMS_PER_LIMB: usize = 11;

/// How far the series about 1 and 2 reach.
const NEAR: f64 = 1.0 / 32.0;

pub fn source() -> String {
    let bernoulli = bernoulli_over_factorials(6 * TERMS_PER_LIMB + 1);
    let (ln2, ln_pi) = (Real::ln_2(), Real::pi().ln());
    let half_ln_two_pi = (ln2.clone() + &ln_pi) * &Real::ratio(1, 2);
    let constant = half_ln_two_pi.clone() - &Real::ratio(1, 2);

    // B₂ₖ/(2k·(2k − 1)) from k = 1.
    let stirling: Vec<Real> = (0..)
        .zip(&bernoulli)
        .map(|(k, b)| (1..=2 * k).fold(b.clone(), |c, n| c * &Real::integer(n)))
        .collect();
    let in_base_two: Vec<Real> = stirling.iter().map(|c| c.clone() / &ln2).collect();
    let over_power = |k: usize, w| in_base_two[k].abs() / &Real::integer(w).pow(2 * k + 1);
    for limbs in 2..=6 {
        let left_out = over_power(TERMS_PER_LIMB * limbs, 64);
        assert!(left_out.limbs(limbs).iter().all(|&limb| limb == 0));
    }

    let pi_squared = Real::pi().pow(2);
    let sine: Vec<Real> = (0..24)
        .map(|k| alternating(k, 1) * &pi_squared.pow(k as usize) * &inverse_factorial(2 * k + 1))
        .collect();
    let long = |name, about, series: &[Real], top, leading: usize, degree| {
        let rest = one_sided(&series[leading..], &Real::ratio(1, top), degree);
        long_item(name, about, &series[..leading], &rest)
    };
    let of_stirling = "w·(ln Γ(w) − (w − ½)·ln w + w − ln √(2π)) in powers of 1/w², for w ≥ 8.";
    let of_sine = "sin(πf)/(πf) in powers of f², for |f| ≤ 1/2.";
    let about_one = |k| about_integer(1, k + 1, &bernoulli);
    let about_two = |k| about_integer(2, k + 1, &bernoulli);
    let near = Real::from_f64(NEAR);

    let items = [
        item(
            "STIRLING_CONSTANT",
            "ln √(2π) − ½ in two parts.",
            "[f64; 2]",
            &F64.row(&two_parts(&constant, F64)),
        ),
        long("STIRLING", of_stirling, &stirling[..26], 64, 1, 7),
        long("STIRLING_LONG", of_stirling, &stirling[..26], 64, 2, 7),
        polynomial(
            "STIRLING_SHORT",
            of_stirling,
            &one_sided(&stirling[..26], &Real::ratio(1, 64), 6),
        ),
        long("SINC", of_sine, &sine, 4, 4, 6),
        long("SINC_LONG", of_sine, &sine, 4, 6, 5),
        item(
            "NEAR_ZERO",
            "The largest |d| in the next four.",
            "f64",
            &F64.literal(NEAR),
        ),
        long_fit("ABOUT_ONE", "ln Γ(1 + d)/d.", about_one, NEAR, 8),
        long_fit("ABOUT_TWO", "ln Γ(2 + d)/d.", about_two, NEAR, 7),
        polynomial(
            "ABOUT_ONE_WIDE",
            "ln Γ(1 + d)/d.",
            &fit(about_one, &near, 6, F64),
        ),
        polynomial(
            "ABOUT_TWO_WIDE",
            "ln Γ(2 + d)/d.",
            &fit(about_two, &near, 5, F64),
        ),
        item(
            "LOG2_ROOT_TWO_PI",
            "log2 √(2π).",
            "f64",
            &F64.literal((half_ln_two_pi / &ln2).to_f64()),
        ),
        polynomial(
            "STIRLING_WIDE",
            "The function of [`STIRLING`] over ln 2, for w ≥ 6.",
            &one_sided(&in_base_two[..20], &Real::ratio(1, 36), 4),
        ),
        fraction("LOG2_PI", "log2(π) − 1.", &(ln_pi / &ln2)),
        fractions(
            "STIRLING_SERIES",
            "|B₂ₖ|/(2k·(2k − 1)·32^(2k − 1)·ln 2), from k = 1. For w ≥ 64, what follows the first 11·N is below one unit.",
            (0..6 * TERMS_PER_LIMB).map(|k| over_power(k, 32)),
        ),
    ];
    file("For lgamma and tgamma.", "{Fit, LongFit}", &items)
}

/// B₂ₖ/(2k)! from k = 1. They are coefficients of x/(e^x − 1), found by long division.
fn bernoulli_over_factorials(count: usize) -> Vec<Real> {
    let divisor: Vec<Real> = (2..2 * count as i64 + 2).map(inverse_factorial).collect();
    let mut all = vec![Real::integer(1)];
    for _ in 0..2 * count {
        let products = all.iter().rev().zip(&divisor).map(|(b, d)| b.clone() * d);
        all.push(-products.sum::<Real>());
    }
    all.into_iter().step_by(2).skip(1).collect()
}

/// The coefficient of d^k in ln Γ(`centre` + d), for k ≥ 1.
///
/// It is (−1)^k/k times the sum of n^−k from the centre on, or for k = 1 that sum's finite part. Euler and
/// Maclaurin's formula gives the terms from n = 64 on, to better than 2^−180.
fn about_integer(centre: i64, k: i64, bernoulli: &[Real]) -> Real {
    let power = |n, exponent: i64| Real::ratio(1, n).pow(exponent as usize);
    let integral = match k {
        1 => Real::ln_2() * &Real::integer(-6),
        _ => power(64, k - 1) / &Real::integer(k - 1),
    };
    let mut sum = (centre..64).map(|n| power(n, k)).sum::<Real>()
        + &integral
        + &(power(64, k) * &Real::ratio(1, 2));
    let mut derivative = power(64, k + 1) * &Real::integer(k);
    for (n, b) in (k..).step_by(2).zip(&bernoulli[..20]) {
        sum = sum + &(derivative.clone() * b);
        derivative = derivative * &Real::ratio((n + 1) * (n + 2), 64 * 64);
    }
    sum * &alternating(k, k)
}

/// Fits a series on [0, `top`]. Its last term is left out, and must bound the error of the others' sum.
/// That holds for Stirling's series, and for one whose terms alternate and fall.
fn one_sided(series: &[Real], top: &Real, degree: usize) -> Fit {
    let (left_out, kept) = series.split_last().expect("a term");
    let centre = top.clone() * &Real::ratio(1, 2);
    let (short, cost) = economised(about(kept, &centre), &centre, degree);
    let error = left_out.abs() * &top.pow(kept.len()) + &cost;
    rounded(&about(&short, &-centre), error, top, F64)
}

/// The coefficients of p(`centre` + d).
fn about(p: &[Real], centre: &Real) -> Vec<Real> {
    let mut c = p.to_vec();
    for done in 0..c.len() {
        for k in (done..c.len() - 1).rev() {
            c[k] = c[k + 1].clone() * centre + &c[k];
        }
    }
    c
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_coefficients_come_out() {
        let bernoulli = bernoulli_over_factorials(20);
        assert_eq!(bernoulli[1].round(600), Real::ratio(-1, 720).round(600));
        let half_zeta_two = Real::pi().pow(2) * &Real::ratio(1, 12);
        let second = about_integer(1, 2, &bernoulli);
        assert_eq!(second.round(170), half_zeta_two.round(170));
        let euler = -about_integer(1, 1, &bernoulli).to_f64();
        assert_eq!(euler, 0.577_215_664_901_532_9);
    }
}

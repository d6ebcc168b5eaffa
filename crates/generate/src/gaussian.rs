//! The tables and polynomials of erf and of erfcx(z) = e^(z²)·erfc(z).
//!
//! Each Taylor series comes from the function's differential equation.

use crate::double_words::two_parts;
use crate::fixed::{fraction, fractions};
use crate::polynomial::{Fit, alternating, economised, inverse_factorial, rounded};
use crate::real::{Real, Type::F64};
use crate::source::{file, item, lines, record};
use crate::wide::polynomial;

/// Terms of the series from which a piece starts.
const TERMS: usize = 32;

pub fn source() -> String {
    let s = two_over_root_pi(8);
    let root_half = (Real::ln_2() * &Real::ratio(-1, 2)).exp();
    let constant = |name, about, x| item(name, about, "[f64; 2]", &F64.row(&two_parts(x, F64)));
    let node = |j| erfcx(&Real::ratio(j, 8), &s) * &Real::ratio(1, 2);
    let items = [
        constant("TWO_OVER_ROOT_PI", "2/√π in two parts.", &s),
        constant("ROOT_HALF", "1/√2 in two parts.", &root_half),
        polynomial(
            "ERF_WIDE",
            "erf(z)/z in powers of z² − 7.75, for z² ≤ 15.5. The error is relative, with the roundings.",
            &erf_wide(&s),
        ),
        polynomial(
            "ERFCX_WIDE",
            "erfcx(z) in powers of (z − 2.25)/(z + 4), for z from 0 to 10.28. The error is as above.",
            &erfcx_wide(&s),
        ),
        pieces("ERF", "erf(z) for z < 5.96.", 128, |z| erf_series(z, &s)),
        pieces("ERFCX", "erfcx(z) for z < 29.8.", 256, |z| {
            erfcx_series(z, &s)
        }),
        fraction("FRAC_1_ROOT_PI", "1/√π.", &(s.clone() * &Real::ratio(1, 2))),
        fraction("FRAC_1_ROOT_2", "1/√2.", &root_half),
        fractions(
            "ERFCX_NODES",
            "erfcx(j/8)/2, from j = 1.",
            (1..=219).map(node),
        ),
    ];
    file("For erf, erfc and gelu.", "{Fit, Pieces}", &items)
}

pub fn whole(n: usize) -> Real {
    Real::integer(n as i64)
}

/// e^(z²)·erf(z)·√π/2, whose series has no cancellation.
fn rising_series(z: &Real) -> Real {
    let ratio = z.pow(2) * &whole(2);
    let mut terms = vec![z.clone()];
    while let Some(last) = terms.last().filter(|term| **term > whole(0)) {
        terms.push(last.clone() * &ratio / &whole(2 * terms.len() + 1));
    }
    terms.into_iter().sum()
}

/// √π·erfcx(z) by Laplace's continued fraction, to 600 bits for z ≥ 8.
fn continued_fraction(z: &Real) -> Real {
    let step = |below, n| Real::ratio(n, 2) / &below + z;
    whole(1) / &(1..500).rev().fold(z.clone(), step)
}

/// The one factor that makes the series and the continued fraction agree at `z`.
pub fn two_over_root_pi(z: i64) -> Real {
    let z = Real::integer(z);
    z.pow(2).exp() / &(rising_series(&z) + &(continued_fraction(&z) * &Real::ratio(1, 2)))
}

/// Here and below, `s` is 2/√π. The series loses at most 100 bits.
pub fn erfcx(z: &Real, s: &Real) -> Real {
    if *z < whole(8) {
        z.pow(2).exp() - &(rising_series(z) * s)
    } else {
        continued_fraction(z) * s * &Real::ratio(1, 2)
    }
}

/// From y′ = 2z·y − s. No coefficient is above 1.13, which they reach at z = 0.
fn erfcx_series(z: &Real, s: &Real) -> Vec<Real> {
    let mut c = vec![erfcx(z, s)];
    c.push(c[0].clone() * z * &whole(2) - s);
    for n in 2..TERMS {
        c.push((c[n - 1].clone() * z + &c[n - 2]) * &whole(2) / &whole(n));
    }
    c
}

/// From y″ = −2z·y′. By Cramér's inequality no coefficient is above 1.3.
fn erf_series(z: &Real, s: &Real) -> Vec<Real> {
    let slope = s.clone() / &z.pow(2).exp();
    let mut c = vec![rising_series(z) * &slope, slope];
    for n in 2..TERMS {
        let sum = c[n - 1].clone() * z * &whole(n - 1) + &(c[n - 2].clone() * &whole(n - 2));
        c.push(-sum * &whole(2) / &whole(n * (n - 1)));
    }
    c
}

pub fn value(series: &[Real], x: &Real) -> Real {
    series.iter().rfold(whole(0), |sum, c| sum * x + c)
}

/// Σ |c_k|·`radius`^k.
fn absolute_sum(series: &[Real], radius: &Real) -> Real {
    value(&series.iter().map(Real::abs).collect::<Vec<_>>(), radius)
}

/// `count`·2^−53.
fn roundings(count: i64) -> Real {
    Real::ratio(count, 1 << 53)
}

/// A fit to a decreasing function, whose `series` leaves out at most `tail`. Its error is relative, and
/// allows each term 80 roundings.
fn wide_fit(series: Vec<Real>, tail: Real, radius: &Real, degree: usize) -> Fit {
    let least = value(&series, radius) - &tail;
    let (short, cost) = economised(series, radius, degree);
    let error = tail + &cost + &(absolute_sum(&short, radius) * &roundings(80));
    let fit = rounded(&short, error, radius, F64);
    let error = (Real::from_f64(fit.error) / &least).to_f64().next_up();
    Fit { error, ..fit }
}

/// Coefficient k is s·(−1)^k/k! times the integral of u^(2k)·e^(−7.75u²) from 0 to 1.
fn erf_wide(s: &Real) -> Fit {
    let (centre, terms) = (Real::ratio(31, 4), 60);
    // The last of these is below 2^−220.
    let weights: Vec<Real> = (0..100)
        .map(|m| centre.pow(m as usize) * &inverse_factorial(m))
        .collect();
    let coefficient = |k: i64| {
        let term = |(m, weight)| alternating(k + m, 2 * (k + m) + 1) * weight;
        (0..).zip(&weights).map(term).sum::<Real>() * s * &inverse_factorial(k)
    };
    let series = (0..terms).map(coefficient).collect();
    wide_fit(series, weights[terms as usize].clone(), &centre, 20)
}

/// With z = (m + c·t)/(1 − t), the equation is (1 − t)³·y′ = (m + c)·(2(m + c·t)·y − s·(1 − t)).
/// The disc |t| < 1 has Re z > −7/8, where |erfcx z| < 6. By Cauchy's estimate, so is each coefficient.
fn erfcx_wide(s: &Real) -> Fit {
    let (m, c, radius, terms) = (Real::ratio(9, 4), whole(4), Real::ratio(9, 16), 80);
    let mut a = vec![erfcx(&m, s)];
    for n in 0_usize..terms - 1 {
        let back = |i| n.checked_sub(i).map_or(whole(0), |k: usize| a[k].clone());
        let weighted = |i| back(i) * &whole(n.saturating_sub(i));
        let forcing = Real::integer([-1, 1, 0][n.min(2)]) * s;
        let right = ((back(0) * &m + &(back(1) * &c)) * &whole(2) + &forcing) * &(m.clone() + &c);
        let left = (weighted(0) - &weighted(1)) * &whole(3) + &weighted(2);
        a.push((right + &left) / &whole(n + 1));
    }
    wide_fit(a, radius.pow(terms) * &whole(14), &radius, 14)
}

/// One row of a `Pieces`, and its two relative errors.
pub type Piece = ([f64; 14], [f64; 2]);

/// The piece of a function whose `series` leaves out at most `tail`.
///
/// The constant term is the function's own value, so the error vanishes with d. It is divided by the
/// smaller end of a monotonic function. About a zero, f(d)/d must be least at the ends or at 0.
pub fn piece(series: &[Real], radius: &Real, tail: Real) -> Piece {
    let [left, right] = [-radius.clone(), radius.clone()].map(|d| value(series, &d).abs());
    let (c, cost) = economised(series[1..].to_vec(), radius, 8);
    let later = rounded(
        &c[3..],
        absolute_sum(&c[3..], radius) * &roundings(20),
        radius,
        F64,
    );
    let error = tail + &(cost * radius) + &(Real::from_f64(later.error) * &radius.pow(4));
    // The fast tier's budget needs the first term from d² on to dominate those after it.
    let lead = if c[1] == whole(0) { 2 } else { 1 };
    assert!(absolute_sum(&c[lead + 1..], radius) * radius * &whole(5) < c[lead].abs());
    // Then c₀ minus the rounded c₀ + c₁·d is exact.
    let (rise, binade) = (c[0].abs() * radius, |x: &Real| {
        x.to_f64().to_bits() as i64 >> 52
    });
    let is_about_zero = series[0] == whole(0);
    assert!(is_about_zero || binade(&rise) <= binade(&(series[0].clone() - &rise)));

    let [c0, c1, c2, c3] = [&series[0], &c[0], &c[1], &c[2]].map(|c| two_parts(c, F64));
    let row = [
        &c0[..],
        &c1,
        &[c2[0], c3[0]],
        &later.coefficients,
        &[c2[1], c3[1]],
    ];
    let least = if left < right { left } else { right };
    let least = if is_about_zero && rise < least {
        rise
    } else {
        least
    };
    let row = row.concat().try_into().expect("fourteen numbers");
    let dropped = absolute_sum(&c[5..], radius) * &radius.pow(6);
    let short = dropped + &error + &(absolute_sum(series, radius) * &roundings(8));
    (
        row,
        [error, short].map(|error| (error / &least).to_f64().next_up()),
    )
}

/// A piece about each z for which z + 2 has seven bits.
fn pieces(name: &str, about: &str, count: i64, series: impl Fn(&Real) -> Vec<Real>) -> String {
    let row = |j: i64| {
        let step = Real::ratio(1 << (j / 64), 32);
        let centre = step.clone() * &Real::integer(64 + j % 64) - &whole(2);
        let radius = radius_of(step);
        piece(&series(&centre), &radius, radius.pow(TERMS) * &whole(2))
    };
    table(name, about, (0..count).map(row).collect())
}

/// A little over half the `step` between two centres.
pub fn radius_of(step: Real) -> Real {
    step * &Real::ratio(50_001, 100_000)
}

/// The source of a `Pieces`.
pub fn table(name: &str, about: &str, pieces: Vec<Piece>) -> String {
    let count = pieces.len();
    let (rows, errors): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
    let column = |k: usize| {
        let cells: Vec<_> = rows.iter().map(|row| F64.row(&row[2 * k..][..2])).collect();
        lines(&cells, 4).replace('\n', "\n    ")
    };
    let columns = lines(&(0..7).map(column).collect::<Vec<_>>(), 1);
    let worst = |i: usize| errors.iter().map(|both| both[i]).fold(0.0, f64::max);
    let fields = [
        ("columns", format!("&{name}_COLUMNS")),
        ("error", format!("{:e}", worst(0))),
        ("short_error", format!("{:e}", worst(1))),
    ];
    let layout = format!("Pieces<{count}>");
    item(name, about, &layout, &record("Pieces", &fields))
        + &format!("\nstatic {name}_COLUMNS: [[[f64; 2]; {count}]; 7] = {columns};\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_and_the_continued_fraction_give_one_root_of_pi() {
        let s = two_over_root_pi(8);
        assert_eq!(s.to_f64(), std::f64::consts::FRAC_2_SQRT_PI);
        assert_eq!(s.round(560), two_over_root_pi(9).round(560));
    }
}

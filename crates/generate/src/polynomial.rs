//! Polynomials with a proved error, by Chebyshev economisation of a Taylor series.
//!
//! On [−h, h] the Chebyshev polynomial of degree d, scaled to a leading coefficient of 1, is at most
//! h^d / 2^(d−1) in magnitude. Subtracting a multiple of it removes a series' highest term at that
//! known cost. The result is close to the best polynomial, and its error is a sum, not a search.

use crate::real::{Real, Type};

/// Terms of the series to start from.
const TERMS: usize = 60;

/// Coefficients, lowest degree first, and a bound on the distance from the function.
pub struct Fit {
    pub coefficients: Vec<f64>,
    pub error: f64,
}

/// Fits Σ `taylor(k)`·x^k on [−`radius`, `radius`] with a polynomial of the given degree
/// and type.
///
/// The bound covers the rounding of the coefficients. It needs |`taylor(k)`| ≤ 3 and a radius of at
/// most 1/2, so that the omitted terms add up to 6·radius^[`TERMS`] or less.
pub fn fit(taylor: impl Fn(i64) -> Real, radius: &Real, degree: usize, kind: Type) -> Fit {
    let series: Vec<Real> = (0..TERMS as i64).map(taylor).collect();
    assert!(*radius <= Real::ratio(1, 2) && series.iter().all(|a| a.abs() <= Real::integer(3)));
    let (short, cost) = economised(series, radius, degree);
    let error = radius.pow(TERMS) * &Real::integer(6) + &cost;
    rounded(&short, error, radius, kind)
}

/// A polynomial economised to `degree`, and a bound on what that changes within the `radius`.
pub fn economised(mut series: Vec<Real>, radius: &Real, degree: usize) -> (Vec<Real>, Real) {
    let mut error = Real::integer(0);
    let chebyshev = monic_chebyshev(radius, series.len());
    for d in (degree + 1..series.len()).rev() {
        let leading = series[d].clone();
        for (a, t) in series.iter_mut().zip(&chebyshev[d]) {
            *a = a.clone() - &(leading.clone() * t);
        }
        let peak = (radius.clone() * &Real::ratio(1, 2)).pow(d) * &Real::integer(2);
        error = error + &(leading.abs() * &peak);
    }
    series.truncate(degree + 1);
    (series, error)
}

/// Rounds the coefficients, and adds what that costs to the `error` so far.
pub fn rounded(series: &[Real], mut error: Real, radius: &Real, kind: Type) -> Fit {
    let coefficients: Vec<f64> = series.iter().map(|a| a.nearest(kind)).collect();
    for (k, &rounded) in coefficients.iter().enumerate() {
        error = error + &((Real::from_f64(rounded) - &series[k]).abs() * &radius.pow(k));
    }
    Fit {
        coefficients,
        error: error.to_f64().next_up(),
    }
}

/// (−1)^k / `denominator`.
pub fn alternating(k: i64, denominator: i64) -> Real {
    Real::ratio(if k % 2 == 0 { 1 } else { -1 }, denominator)
}

pub fn inverse_factorial(n: i64) -> Real {
    (1..=n).fold(Real::integer(1), |value, k| value / &Real::integer(k))
}

/// The coefficients of each scaled Chebyshev polynomial of degree below `count`.
fn monic_chebyshev(radius: &Real, count: usize) -> Vec<Vec<Real>> {
    let [zero, one] = [0, 1].map(Real::integer);
    let mut all = vec![vec![one.clone()], vec![zero.clone(), one]];
    for d in 2..count {
        let weight = radius.pow(2) * &Real::ratio(1, if d == 2 { 2 } else { 4 });
        let mut next = [std::slice::from_ref(&zero), &all[d - 1]].concat();
        for (a, older) in next.iter_mut().zip(&all[d - 2]) {
            *a = a.clone() - &(weight.clone() * older);
        }
        all.push(next);
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_holds_and_is_nearly_reached() {
        // 1/(1 − x) on [−1/4, 1/4].
        let fit = fit(|_| Real::integer(1), &Real::ratio(1, 4), 6, Type::F64);
        let error_at = |x: f64| {
            let value = fit.coefficients.iter().rfold(0.0, |sum, c| sum * x + c);
            (value - 1.0 / (1.0 - x)).abs()
        };
        let errors = (-1000..=1000).map(|i| error_at(f64::from(i) / 4000.0));
        let worst = errors.fold(0.0, f64::max);
        assert!(worst <= fit.error + 1e-15 && worst > 0.9 * fit.error);
    }
}

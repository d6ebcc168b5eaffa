//! The last tier of every root and norm: rounding decided in integers.
//!
//! Each of these functions, and each exact moment, is (N/D)^(1/k) for numbers that [`Dyadic`] holds
//! exactly. The root is above a midpoint m exactly when N > D·m^k, so a guess is
//! moved until it lies between its own two midpoints. The guess affects only the time taken.

use core::cmp::Ordering;

use crate::arith::{Dyadic, Format, decompose};

/// The map from R to R^(1/`degree`), or to its reciprocal.
#[derive(Clone, Copy)]
pub struct Root {
    /// 2 or 3.
    pub degree: i32,
    pub reciprocal: bool,
}

impl Root {
    /// The root of `radicand`, rounded to nearest with ties to even.
    #[inline]
    pub fn round(self, format: Format, radicand: &Dyadic) -> f64 {
        if radicand.is_zero() {
            return self.of_zero();
        }
        let one = Dyadic::new(1, 0);
        if self.reciprocal {
            root_of_ratio(format, self.degree, &one, radicand)
        } else {
            root_of_ratio(format, self.degree, radicand, &one)
        }
    }

    pub fn of_zero(self) -> f64 {
        if self.reciprocal { f64::INFINITY } else { 0.0 }
    }

    pub fn of_infinity(self) -> f64 {
        if self.reciprocal { 0.0 } else { f64::INFINITY }
    }
}

/// (`numerator`/`denominator`)^(1/`degree`), rounded to nearest with ties to even. Neither number is zero,
/// and the degree is 1, 2 or 3.
#[inline]
pub fn root_of_ratio(format: Format, degree: i32, numerator: &Dyadic, denominator: &Dyadic) -> f64 {
    let rounds_above = |pattern: u64| {
        let (mantissa, exponent) = format.parts(pattern);
        let mut product = denominator.clone();
        for _ in 0..degree {
            product.multiply(2 * mantissa + 1, exponent - 1);
        }
        match numerator.compare(&product) {
            Ordering::Equal => pattern % 2 == 1,
            order => order.is_gt(),
        }
    };
    let guess = guess(format, degree, numerator, denominator);
    let mut pattern = guess;
    while pattern < format.infinity && rounds_above(pattern) {
        pattern += 1;
    }
    while 0 < pattern && pattern <= guess && !rounds_above(pattern - 1) {
        pattern -= 1;
    }
    format.value(pattern)
}

/// A bit pattern a few ULP from the root. No subnormal number enters the arithmetic, so
/// flush-to-zero cannot spoil the guess and prolong the search.
fn guess(format: Format, degree: i32, numerator: &Dyadic, denominator: &Dyadic) -> u64 {
    let [above, below] = [numerator, denominator].map(|number| (number.digit(0) >> 11) as f64);
    let shift = i32::from(above < below);
    let binade = numerator.binade() - denominator.binade() - shift;
    let (scale, rest) = (binade.div_euclid(degree), binade.rem_euclid(degree));
    let reduced = above / below * f64::from(1 << (rest + shift));
    // `reduced` is in [1, 2^degree]. The chord is within 12% of its root, and Newton's
    // iteration squares that error each time.
    let mut root = 1.0 + (reduced - 1.0) / f64::from((1 << degree) - 1);
    for _ in 0..if degree == 1 { 0 } else { 5 } {
        let power = if degree == 2 { root } else { root * root };
        root += (reduced / power - root) * (1.0 / f64::from(degree));
    }
    let (mantissa, exponent) = decompose(root);
    format.round(mantissa, exponent + scale)
}

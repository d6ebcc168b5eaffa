//! The last tier of every root and norm: rounding decided in integers.
//!
//! Each of these functions is R^(±1/k) for a radicand R that [`Dyadic`] holds exactly. The root
//! is above a midpoint m exactly when R > m^k (or, for a reciprocal, when R·m^k < 1), so a guess is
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
        let rounds_above = |pattern: u64| {
            let (mantissa, exponent) = format.parts(pattern);
            match self.compare(radicand, 2 * mantissa + 1, exponent - 1) {
                Ordering::Equal => pattern % 2 == 1,
                order => order.is_gt(),
            }
        };
        let guess = self.guess(format, radicand);
        let mut pattern = guess;
        while pattern < format.infinity && rounds_above(pattern) {
            pattern += 1;
        }
        while 0 < pattern && pattern <= guess && !rounds_above(pattern - 1) {
            pattern -= 1;
        }
        format.value(pattern)
    }

    pub fn of_zero(self) -> f64 {
        if self.reciprocal { f64::INFINITY } else { 0.0 }
    }

    pub fn of_infinity(self) -> f64 {
        if self.reciprocal { 0.0 } else { f64::INFINITY }
    }

    /// How the root of `radicand` compares with `mantissa`·2^`exponent`.
    fn compare(self, radicand: &Dyadic, mantissa: u64, exponent: i32) -> Ordering {
        let one = Dyadic::new(1, 0);
        let mut product = if self.reciprocal { radicand } else { &one }.clone();
        for _ in 0..self.degree {
            product.multiply(mantissa, exponent);
        }
        if self.reciprocal { &one } else { radicand }.compare(&product)
    }

    /// A bit pattern a few ULP from the root. No subnormal number enters the arithmetic, so
    /// flush-to-zero cannot spoil the guess and prolong the search.
    fn guess(self, format: Format, radicand: &Dyadic) -> u64 {
        let binade = radicand.binade() - 1;
        let (scale, rest) = (
            binade.div_euclid(self.degree),
            binade.rem_euclid(self.degree),
        );
        let reduced = (radicand.digit(0) >> 11 << rest) as f64 * f64::EPSILON;
        // `reduced` is in [1, 2^degree). The chord is within 12% of its root, and Newton's
        // iteration squares that error each time.
        let mut root = 1.0 + (reduced - 1.0) / f64::from((1 << self.degree) - 1);
        for _ in 0..5 {
            let power = if self.degree == 2 { root } else { root * root };
            root += (reduced / power - root) * (1.0 / f64::from(self.degree));
        }
        let (root, scale) = if self.reciprocal {
            (1.0 / root, -scale)
        } else {
            (root, scale)
        };

        let (mantissa, exponent) = decompose(root);
        format.round(mantissa, exponent + scale)
    }
}

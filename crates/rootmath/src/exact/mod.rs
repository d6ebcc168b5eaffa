//! The fall-back of every root and norm: rounding decided in integers.
//!
//! Each of these functions is R^(±1/k) for a radicand R that [`Dyadic`] holds exactly. The root
//! is above a midpoint m just when R > m^k (or, for a reciprocal, when R·m^k < 1), so a guess is
//! moved until it lies between its own two midpoints. The guess affects only the time taken.

mod dyadic;

use core::cmp::Ordering;

pub(crate) use dyadic::Dyadic;
use dyadic::decompose;

use crate::width::Width;

/// The map from R to R^(1/`degree`), or to its reciprocal.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    /// 2 or 3.
    pub(crate) degree: i32,
    pub(crate) reciprocal: bool,
}

impl Root {
    /// The root of `radicand`, rounded to nearest with ties to even.
    pub(crate) fn round<T: Width>(self, radicand: &Dyadic) -> T {
        if radicand.is_zero() {
            return self.of_zero();
        }
        let infinity = T::INFINITY.to_word();
        let rounds_above = |pattern: u64| {
            let steps = (pattern >> (T::DIGITS - 1)).saturating_sub(1);
            let mantissa = pattern - (steps << (T::DIGITS - 1));
            let exponent = steps as i32 + T::LEAST_EXPONENT;
            match self.compare_parts(radicand, 2 * mantissa + 1, exponent - 1) {
                Ordering::Equal => pattern % 2 == 1,
                order => order.is_gt(),
            }
        };
        let guess = self.guess::<T>(radicand).min(infinity);
        let mut pattern = guess;
        while pattern < infinity && rounds_above(pattern) {
            pattern += 1;
        }
        while 0 < pattern && pattern <= guess && !rounds_above(pattern - 1) {
            pattern -= 1;
        }
        T::from_word(pattern)
    }

    pub(crate) fn of_zero<T: Width>(self) -> T {
        T::from_f64(if self.reciprocal { f64::INFINITY } else { 0.0 })
    }

    pub(crate) fn of_infinity<T: Width>(self) -> T {
        T::from_f64(if self.reciprocal { 0.0 } else { f64::INFINITY })
    }

    /// How the root of `radicand` compares with |`value`|. Both are finite and not zero.
    pub(crate) fn compare(self, radicand: &Dyadic, value: f64) -> Ordering {
        let (mantissa, exponent) = decompose(value);
        self.compare_parts(radicand, mantissa, exponent)
    }

    fn compare_parts(self, radicand: &Dyadic, mantissa: u64, exponent: i32) -> Ordering {
        let one = Dyadic::new(1, 0);
        let mut product = if self.reciprocal { radicand } else { &one }.clone();
        for _ in 0..self.degree {
            product.multiply(mantissa, exponent);
        }
        if self.reciprocal { &one } else { radicand }.compare(&product)
    }

    /// A bit pattern a few steps from the root. No subnormal number enters the arithmetic, so
    /// flush-to-zero cannot spoil the guess and prolong the search.
    fn guess<T: Width>(self, radicand: &Dyadic) -> u64 {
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
        let steps = exponent + scale + (53 - T::DIGITS) as i32 - T::LEAST_EXPONENT;
        let dropped = 53 - T::DIGITS + steps.min(0).unsigned_abs();
        ((steps.clamp(0, 2047) as u64) << (T::DIGITS - 1)) + mantissa.unbounded_shr(dropped)
    }
}

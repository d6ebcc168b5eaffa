//! The last tier's short approximations against its longest.

use dashu_int::UBig;

use crate::arith::{Approximate, Approximation, Fraction};

pub fn integer<const N: usize>(fraction: Fraction<N>) -> UBig {
    let words = fraction.0.iter();
    words.fold(UBig::ZERO, |sum, &word| (sum << 64) + word)
}

/// How far the `N`-limb approximation is from the six-limb one, as a share of its slack.
pub fn share_of_slack<const N: usize>(number: &impl Approximate) -> f64 {
    share_between(number.approximate::<N>(), number.approximate::<6>())
}

/// The same for any two approximations of one number.
pub fn share_between<const N: usize>(short: Approximation<N>, long: Approximation<6>) -> f64 {
    let least = short.exponent.min(long.exponent);
    let unit = 64 * (6 - N) + (short.exponent - least) as usize;
    let a = integer(short.fraction) << unit;
    let b = integer(long.fraction) << (long.exponent - least) as usize;
    let difference = if a > b { a - b } else { b - a };
    (difference >> (unit - 8)).to_f64().value() / 256.0 / short.slack as f64
}

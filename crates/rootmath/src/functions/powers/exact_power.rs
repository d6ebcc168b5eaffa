//! The last tier of the powers, in integer arithmetic alone.
//!
//! # Method
//!
//! A result that could be a midpoint between two floats is an odd integer of at most 54 bits times a power of
//! two. [`dyadic`] finds those, and they are rounded as they stand. Every other result is not a midpoint, so
//! 2^(y·log2 x) is computed in fixed point with rising precision, until both ends of its error interval round
//! alike.
//!
//! # Error budget
//!
//! A *unit* is the last place of the fixed-point number. log2 x is within 2 units, so with one truncation
//! z = y·log2 x is within 2·|y| + 1. At 384 bits that leaves a relative error below 2^−317. No input is known
//! to lie so near a midpoint.

use cpumath_simd::vector::{Scalar, Vector};

use super::rules::{Family, Rules, Second};
use crate::arith::{Approximate, Approximation, Format, decompose};
use crate::cores::{exp, log};

/// 2^64. From here on, any base but 1 overflows or underflows: |y·log2 x| > 2900.
const HUGE_EXPONENT: f64 = 18_446_744_073_709_551_616.0;

/// 2^-64. Below this, any result rounds to 1: |y·ln x| < 745·2^-64 < 2^-54.
const TINY_EXPONENT: f64 = 1.0 / HUGE_EXPONENT;

/// The function's value at any input, rounded to `format`. `y` is n for `pown` and `rootn`.
#[inline(never)]
pub fn exact(family: Family, format: Format, x: f64, y: f64) -> f64 {
    let second = Second::exactly(Vector::splat(Scalar, y));
    let rules = Rules::new(family, Vector::splat(Scalar, x), second);
    let magnitude = if rules.special.all() {
        rules.magnitude.lane(0)
    } else if family == Family::Rootn {
        // No root is a midpoint: `docs/powers.md` has the argument.
        Power(x.abs(), Exponent::Root(y as i32)).round(format)
    } else {
        power(format, x.abs(), y)
    };
    magnitude.copysign(rules.sign.lane(0))
}

/// x^y for a finite x > 0 other than 1, and a y that is not NaN.
fn power(format: Format, x: f64, y: f64) -> f64 {
    if y.abs() < TINY_EXPONENT {
        1.0
    } else if y.abs() >= HUGE_EXPONENT {
        let overflows = (x > 1.0) == (y > 0.0);
        if overflows { f64::INFINITY } else { 0.0 }
    } else if let Some((integer, scale)) = dyadic(x, y) {
        format.nearest(integer, scale)
    } else {
        Power(x, Exponent::Float(y)).round(format)
    }
}

/// The y of x^y, with 2^-64 ≤ |y| < 2^64.
#[derive(Clone, Copy, Debug)]
pub enum Exponent {
    Float(f64),
    /// The reciprocal of this integer.
    Root(i32),
}

/// x^y for a finite x > 0. For a result far out of range, the approximation is only known to be out of range too.
pub struct Power(pub f64, pub Exponent);

impl Power {
    /// Half the error of z in units, rounded up.
    fn half_error(&self) -> u64 {
        match self.1 {
            Exponent::Float(y) => y.abs() as u64 + 2,
            Exponent::Root(_) => 2,
        }
    }
}

impl Approximate for Power {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let log = log::fixed::log2::<N>(self.0);
        let z = match self.1 {
            Exponent::Float(y) => log.times_float(y),
            Exponent::Root(n) => log.divided(n),
        };
        exp::fixed::exp2(z, self.half_error())
    }

    fn fewest_limbs(&self, format: Format) -> usize {
        if format.precision < 32 && self.half_error() < 1 << 30 {
            1
        } else {
            2
        }
    }
}

/// Splits a finite value other than 0 into an odd integer and a power of two, and drops its sign.
fn split_odd(value: f64) -> (u64, i32) {
    let (integer, scale) = decompose(value);
    let zeros = integer.trailing_zeros();
    (integer >> zeros, scale + zeros as i32)
}

/// x^y as an integer and a power of two, whenever it is an odd integer below 2^64 times one.
///
/// Let x = a·2^e and y = b/2^k, with a odd, and b odd unless k = 0. Then x^y is rational only if
/// x is a perfect 2^k-th power, and has a power of two for its denominator only if a = 1 or b > 0.
fn dyadic(x: f64, y: f64) -> Option<(u64, i32)> {
    let (mut odd, mut scale) = split_odd(x);
    let halvings = (-split_odd(y).1).max(0);
    // Neither an exponent e ≠ 0 nor an odd a > 1 survives more than 10 square roots.
    if halvings > 10 || scale & ((1 << halvings) - 1) != 0 || (y < 0.0 && odd > 1) {
        return None;
    }
    scale >>= halvings;
    for _ in 0..halvings {
        let root = odd.isqrt();
        if root * root != odd {
            return None;
        }
        odd = root;
    }
    // Saturation is harmless: such a power overflows the integer or is out of range.
    let count = (y * f64::from(1 << halvings)) as i32;
    let scale = scale.saturating_mul(count);
    let integer = odd.checked_pow(count.unsigned_abs())?;
    Some((integer, scale))
}

//! The middle tier of `f64` powers: a base next to a *short* number b, one of at most 17 bits, whose power
//! b^y is a float.
//!
//! 9^1.5 is 27, and for a base a few ULP from 9, the first-order term often lands on a midpoint next to 27. With
//! x = b·(1 + ε), the result is b^y times the series of [`near_one`](super::near_one).
//!
//! # Error budget
//!
//! p and s are those of `near_one`, with ε for δ, so u ≤ |ε| ≤ s/3. In units of u·|p|·s, the series' own
//! bound is at least 4, and:
//!
//! - ε is a double word. The low part of p is up to twice as large, and is rounded up to three more times. That
//!   adds less than 2.4, and using only the high parts in the square term less than 1.2.
//! - The series' third part is at most 1.2·|p|·s. Its product with b^y and one more sum add 2.4, and 4u³ of
//!   the result.
//!
//! So three times the series' own bound covers all but the 4u³.

use cpumath_simd::vector::{Mask, Simd, Vector};

use super::near_one::binomial;
use super::rules::{Family, Rules, Second, is_whole};
use crate::arith::{DoubleWord, Rounded, TripleWord, exponent, is_within, remainder};
use crate::width::{U, Width};

/// The bits of a significand that b lacks. It keeps 17, so its cube is a float.
const DROPPED: u64 = (1 << 36) - 1;

/// x^y, in the lanes that the series settles. None may be special.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn round<S: Simd<f64>>(
    family: Family,
    x: Vector<S, f64>,
    y: Vector<S, f64>,
) -> Rounded<S, f64> {
    let (power, holds) = series(x.abs(), y);
    let sign = Rules::new(family, x, Second::exactly(y)).sign;
    power.round().only(holds).or_sign_of(sign)
}

/// x^y for x > 0, and the lanes in which its bound holds.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn series<S: Simd<f64>>(x: Vector<S, f64>, y: Vector<S, f64>) -> (TripleWord<S>, Mask<S, f64>) {
    let short = x.int_add(x.word(DROPPED / 2)) & x.word(!DROPPED);
    let (delta, scale) = (
        x - short,
        of_power_of_two(short, y).or(by_products(short, y)),
    );
    let high = delta / short;
    let low = remainder(delta, high, short) / short;
    let (factor, holds) = binomial(DoubleWord { high, low }.times_float(y), high);

    let first = DoubleWord::product(scale.value, factor.top.high);
    let second = DoubleWord::product(scale.value, factor.top.low);
    let rest = scale.value.mul_add(factor.rest, second.low);
    let error = scale.value * (factor.error * 3.0 + 4.0 * U * U * U);
    (
        TripleWord::new(first, second.high, rest, error),
        holds & scale.settled & is_within(short, (-100, 100)),
    )
}

/// b^y, where both it and b are powers of two.
#[cfg_attr(not(unoptimized), inline(always))]
fn of_power_of_two<S: Simd<f64>>(b: Vector<S, f64>, y: Vector<S, f64>) -> Rounded<S, f64> {
    let z = DoubleWord::product(exponent(b), y);
    let is_exact = b.eq(b & f64::INFINITY) & z.low.eq(b.constant(0.0)) & is_whole(z.high);
    Rounded {
        value: (z.high + (f64::ROUNDER + 1023.0)) << 52,
        settled: is_exact & z.high.abs().lt(b.constant(700.0)),
    }
}

/// b^y, where it is a float and the product of up to seven factors b or √b.
#[cfg_attr(not(unoptimized), inline(always))]
fn by_products<S: Simd<f64>>(b: Vector<S, f64>, y: Vector<S, f64>) -> Rounded<S, f64> {
    let (zero, one, root) = (b.constant(0.0), b.constant(1.0), b.sqrt());
    let is_integer = is_whole(y);
    let (factor, mut left) = (is_integer.select(b, root), is_integer.select(y, y + y));
    let mut has = [is_integer; 3];
    for bit in [2, 1, 0] {
        let weight = b.constant(f64::from(1 << bit));
        has[bit] = left.ge(weight);
        left = has[bit].select(left - weight, left);
    }
    let square = factor * factor;
    let fourth = DoubleWord::product(square, square);
    let power = DoubleWord::product(
        has[0].select(factor, one) * has[1].select(square, one),
        has[2].select(fourth.high, one),
    );
    let is_short = is_integer | remainder(b, root, root).eq(zero);
    Rounded {
        value: power.high,
        settled: is_short & left.eq(zero) & power.low.eq(zero) & (fourth.low.eq(zero) | !has[2]),
    }
}

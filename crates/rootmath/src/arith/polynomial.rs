//! Polynomial evaluation. Coefficients run from the lowest degree up.
//!
//! There are no loops here, so that a known degree leaves the compiler nothing to unroll.

use cpumath_core::Float;
use cpumath_simd::vector::{Simd, Vector};

use super::double_word::DoubleWord;
use crate::tables::layout::LongFit;

/// The polynomial with one to twelve coefficients. Up to four take Horner's scheme, and more take
/// Estrin's, whose chain of dependent steps is shorter.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn polynomial<S: Simd<T>, T: Float>(c: &[T], x: Vector<S, T>) -> Vector<S, T> {
    debug_assert!(c.len() <= 12);
    let square = x * x;
    let fourth = square * square;
    let upper = match c.len() {
        ..=4 => return horner(c, x),
        5..=8 => four_terms(&c[4..], x, square),
        _ => four_terms(&c[8..], x, square).mul_add(fourth, four_terms(&c[4..], x, square)),
    };
    upper.mul_add(fourth, four_terms(c, x, square))
}

/// The polynomial with one to seven coefficients, in the fewest operations.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn horner<S: Simd<T>, T: Float>(c: &[T], x: Vector<S, T>) -> Vector<S, T> {
    debug_assert!(c.len() <= 7);
    let mut sum = x.constant(c[c.len() - 1]);
    sum = horner_step(sum, c, 2, x);
    sum = horner_step(sum, c, 3, x);
    sum = horner_step(sum, c, 4, x);
    sum = horner_step(sum, c, 5, x);
    sum = horner_step(sum, c, 6, x);
    horner_step(sum, c, 7, x)
}

/// Takes in the coefficient that is `place` from the end, if there is one.
#[cfg_attr(not(unoptimized), inline(always))]
fn horner_step<S: Simd<T>, T: Float>(
    sum: Vector<S, T>,
    c: &[T],
    place: usize,
    x: Vector<S, T>,
) -> Vector<S, T> {
    if place > c.len() {
        return sum;
    }
    sum.mul_add(x, x.constant(c[c.len() - place]))
}

/// [`polynomial`] with the constant term added last. For a small x, only that one rounding counts.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn polynomial_constant_last<S: Simd<T>, T: Float>(c: &[T], x: Vector<S, T>) -> Vector<S, T> {
    polynomial(&c[1..], x).mul_add(x, x.constant(c[0]))
}

/// c₀ + c₂·x² + c₄·x⁴ + … from the `square` of x, by Horner's scheme.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn every_other_term<S: Simd<T>, T: Float>(c: &[T], square: Vector<S, T>) -> Vector<S, T> {
    let mut degree = (c.len() - 1) / 2 * 2;
    let mut sum = square.constant(c[degree]);
    while degree > 0 {
        degree -= 2;
        sum = sum.mul_add(square, square.constant(c[degree]));
    }
    sum
}

/// A polynomial in double words, by Horner's scheme, for terms that shrink by half or more.
///
/// Its later terms are evaluated in plain `f64`, and their product with x is rounded. Each leading
/// coefficient then adds an error of at most 8u² of its own term.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn long_polynomial<S: Simd<f64>>(fit: &LongFit, x: Vector<S, f64>) -> DoubleWord<S, f64> {
    let rest = polynomial_constant_last(fit.rest.coefficients, x);
    let mut degree = fit.leading.len() - 1;
    let mut sum =
        DoubleWord::constant(x, fit.leading[degree]).plus_smaller(DoubleWord::of_float(rest * x));
    while degree > 0 {
        degree -= 1;
        sum = DoubleWord::constant(x, fit.leading[degree]).plus_smaller(sum.times_float(x));
    }
    sum
}

/// The first two terms, or the only one.
#[cfg_attr(not(unoptimized), inline(always))]
fn two_terms<S: Simd<T>, T: Float>(c: &[T], x: Vector<S, T>) -> Vector<S, T> {
    match *c {
        [c0, c1, ..] => x.constant(c1).mul_add(x, x.constant(c0)),
        _ => x.constant(c[0]),
    }
}

/// The first four terms, or all if there are fewer.
#[cfg_attr(not(unoptimized), inline(always))]
fn four_terms<S: Simd<T>, T: Float>(
    c: &[T],
    x: Vector<S, T>,
    square: Vector<S, T>,
) -> Vector<S, T> {
    if c.len() <= 2 {
        return two_terms(c, x);
    }
    two_terms(&c[2..], x).mul_add(square, two_terms(c, x))
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::Scalar;

    use super::*;

    #[test]
    fn every_degree_gives_each_coefficient_its_power() {
        let digits = [7.0, 1.0, 4.0, 2.0, 8.0, 5.0, 9.0, 3.0, 6.0, 1.0, 2.0, 4.0];
        let ten = Vector::splat(Scalar, 10.0);
        for len in 2..=12 {
            let expected = 421_639_582_417_u64 % 10_u64.pow(len as u32);
            assert_eq!(polynomial(&digits[..len], ten).lane(0), expected as f64);
            let other = polynomial_constant_last(&digits[..len], ten);
            assert_eq!(other.lane(0), expected as f64);
            assert!(len > 6 || horner(&digits[..len], ten).lane(0) == expected as f64);
        }
    }
}

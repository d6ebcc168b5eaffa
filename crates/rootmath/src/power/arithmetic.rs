//! Small pieces of arithmetic that the fast paths share.

use cpumath_core::vector::{Simd, Vector};

use super::tables::RECIPROCALS;

/// The largest relative error of one `f64` operation, 2^-53. The error budgets call it u.
pub const UNIT: f64 = f64::EPSILON / 2.0;

/// 1.5·2^52. Adding it rounds to an integer, which the sum then holds in its low bits.
pub const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// Rounds to an integer, and leaves in the low bits an exponent field and a table index.
pub const BIASED_ROUNDER: f64 = ROUNDER + 32.0 * 1023.0;

/// The polynomial with five to ten coefficients, lowest degree first. Estrin's scheme keeps the
/// chain of dependent steps short. `square` is x².
#[inline(always)]
pub fn polynomial<S: Simd<f64>>(
    coefficients: &[f64],
    x: Vector<S, f64>,
    square: Vector<S, f64>,
) -> Vector<S, f64> {
    let mut terms = [x; 10];
    let mut count = coefficients.len();
    for i in 0..count {
        terms[i] = x.constant(coefficients[i]);
    }
    let fourth = square * square;
    count = join_pairs(&mut terms, count, x);
    count = join_pairs(&mut terms, count, square);
    if count == 3 {
        terms[1] = terms[2].mul_add(fourth, terms[1]);
    }
    terms[1].mul_add(fourth, terms[0])
}

/// Turns `count` coefficients of a polynomial in x into half as many of one in x².
#[inline(always)]
fn join_pairs<S: Simd<f64>>(
    terms: &mut [Vector<S, f64>],
    count: usize,
    x: Vector<S, f64>,
) -> usize {
    for i in 0..count / 2 {
        terms[i] = terms[2 * i + 1].mul_add(x, terms[2 * i]);
    }
    terms[count / 2] = terms[count - 1];
    count.div_ceil(2)
}

/// The rounded sum and its exact error, if `a` is a multiple of the last place of `b`.
#[inline(always)]
pub fn exact_sum<S: Simd<f64>>(
    a: Vector<S, f64>,
    b: Vector<S, f64>,
) -> (Vector<S, f64>, Vector<S, f64>) {
    let sum = a + b;
    (sum, a - sum + b)
}

/// c + a·b in two parts, for |a·b| ≤ |c|/2. Without fusing, the product is rounded first.
#[inline(always)]
pub fn add_product<S: Simd<f64>>(
    c: Vector<S, f64>,
    a: Vector<S, f64>,
    b: Vector<S, f64>,
) -> (Vector<S, f64>, Vector<S, f64>) {
    let sum = a.mul_add(b, c);
    (sum, a.mul_add(b, c - sum))
}

/// The rounded 1/x, and the exact 1 − x·(1/x).
#[inline(always)]
pub fn reciprocal<S: Simd<f64>>(x: Vector<S, f64>) -> (Vector<S, f64>, Vector<S, f64>) {
    let one = x.constant(1.0);
    let quotient = one / x;
    if S::FUSED {
        return (quotient, quotient.neg_mul_add(x, one));
    }
    let (product, error) = quotient.exact_product(x);
    (quotient, one - product - error)
}

/// A c = 2^e·(1 + j/32) with |x·c − 1| ≤ 0.0176, for x within 2^±1000. It is 1 next to x = 1.
#[inline(always)]
pub fn short_reciprocal<S: Simd<f64>>(x: Vector<S, f64>) -> Vector<S, f64> {
    if S::LANES == 1 {
        // One load takes less time than a division, but a load for each lane takes more.
        let negated_exponent = x.constant(1.0).int_sub(x & f64::INFINITY);
        return (x >> 45).lookup(&RECIPROCALS).int_add(negated_exponent);
    }
    (x.constant(1.0) / x).int_add(x.word(1 << 46)) & x.word(u64::MAX << 47)
}

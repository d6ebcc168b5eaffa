//! Small pieces of arithmetic that the fast paths share.

use cpumath_core::vector::{Simd, Vector};

/// The largest relative error of one `f64` operation, 2^-53. The error budgets call it u.
pub const UNIT: f64 = f64::EPSILON / 2.0;

/// 1.5·2^52. Adding it rounds to an integer, which the sum then holds in its low bits.
pub const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// The polynomial with these coefficients, lowest degree first. The even and the odd terms form
/// two chains, which halves the latency. `square` is x².
#[inline(always)]
pub fn polynomial<S: Simd<f64>>(
    coefficients: &[f64],
    x: Vector<S, f64>,
    square: Vector<S, f64>,
) -> Vector<S, f64> {
    let odd = alternate_terms(&coefficients[1..], square);
    odd.mul_add(x, alternate_terms(coefficients, square))
}

/// Horner's rule over coefficients 0, 2, 4 and so on.
#[inline(always)]
fn alternate_terms<S: Simd<f64>>(coefficients: &[f64], x: Vector<S, f64>) -> Vector<S, f64> {
    let mut index = (coefficients.len() - 1) & !1;
    let mut sum = x.constant(coefficients[index]);
    while index > 0 {
        index -= 2;
        sum = sum.mul_add(x, x.constant(coefficients[index]));
    }
    sum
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

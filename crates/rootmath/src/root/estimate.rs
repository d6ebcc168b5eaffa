//! An unrounded root with its error bound, and the test that rounds it.

use cpumath_simd::vector::{Simd, Vector};

use crate::driver::Rounded;
use crate::width::Width;

/// A float y near the exact result, and a correction c = `residual`·`slope`·`factor`.
///
/// The exact result is within `error`·max(|c|, u·|y|/4) of y + c. So an error of k·u²·|y| in the
/// correction counts as 4k·u in `error`.
#[derive(Clone, Copy)]
pub struct Estimate<S: Simd<T>, T: Width> {
    pub value: Vector<S, T>,
    pub residual: Vector<S, T>,
    pub slope: Vector<S, T>,
    pub factor: f64,
    /// Below 1/2.
    pub error: f64,
}

impl<S: Simd<T>, T: Width> Estimate<S, T> {
    /// Rounds y + c·(1 − ε) and y + c·(1 + ε), and settles the lanes where they agree.
    ///
    /// If |c| ≥ u·|y|/4, the exact result lies between the two, and rounding is monotonic.
    /// Otherwise all three round to y, as no midpoint is nearer to y than u·|y|/2.
    #[inline(always)]
    pub fn round(self) -> Rounded<S, T> {
        // The correction and (unfused) its product are rounded once, the constant up to three times.
        let (y, margin) = (self.value, self.error + 5.0 * T::U);
        let correction = self.residual * self.slope;
        let least = correction.mul_add(y.constant(T::from_f64(self.factor * (1.0 - margin))), y);
        let most = correction.mul_add(y.constant(T::from_f64(self.factor * (1.0 + margin))), y);
        Rounded {
            value: least,
            settled: least.eq(most),
        }
    }
}

/// c − a·b with one rounding on every back end, if a·b is within a factor of two of c.
#[inline(always)]
pub fn remainder<S: Simd<T>, T: Width>(
    c: Vector<S, T>,
    a: Vector<S, T>,
    b: Vector<S, T>,
) -> Vector<S, T> {
    if S::FUSED {
        return a.neg_mul_add(b, c);
    }
    let (product, error) = a.exact_product(b);
    c - product - error
}

/// x² − c. Unfused, the error is at most 2u·|x² − c| + u²·x².
#[inline(always)]
pub fn square_minus<S: Simd<T>, T: Width>(x: Vector<S, T>, c: Vector<S, T>) -> Vector<S, T> {
    if S::FUSED {
        return x.mul_sub(x, c);
    }
    let (square, error) = x.exact_product(x);
    square - c + error
}

//! The sine, cosine and tangent of a reduced [`Angle`], in double words.
//!
//! # Method
//!
//! With S and C from the table, and r = h + l,
//!
//! ```text
//! sin = S·cos r + C·sin r
//! cos = the same with C for S, and −S for C
//! tan = (S + C·tan r) / (C − S·tan r)
//! ```
//!
//! Each sum of a table entry and a product with h has a relative error of u²: the entry is zero, or the
//! product cancels at most half of it.
//!
//! # Error budget
//!
//! Each function below derives its own, besides the [`FLOOR`] that they share.

use cpumath_simd::vector::{Simd, Vector};

use super::angle::{Angle, FLOOR, Grid};
use crate::arith::{DoubleWord, Enclosure, polynomial, polynomial_constant_last};
use crate::tables::for_circular::{
    COARSE_COSINE, COARSE_SINE, COARSE_TANGENT, FINE_COSINE, FINE_SINE, FINE_TANGENT,
};
use crate::width::U;

impl<S: Simd<f64>> Angle<S> {
    /// The sine or the cosine, without the angle's `sign`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sin_or_cos(self, is_cosine: bool, grid: Grid) -> Enclosure<S, f64> {
        let (a, b) = if is_cosine {
            (self.cosine, -self.sine)
        } else {
            (self.sine, self.cosine)
        };
        match grid {
            Grid::Coarse => rotate_coarse(a, b, self.r),
            Grid::Fine => rotate_fine(a, b, self.r),
        }
    }

    /// The tangent.
    ///
    /// Four roundings scale with the tail of tan r, which is at most 0.3337·|h|³: its polynomial, h²,
    /// and two sums. Unfused, two products do too. Leaving out l·h⁴ adds 0.01u. An error in tan r is
    /// magnified by at most 1 + q², where q is the result.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn tan(self, grid: Grid) -> Enclosure<S, f64> {
        let (sine, cosine, DoubleWord { high: h, low: l }) = (self.sine, self.cosine, self.r);
        let fit = match grid {
            Grid::Coarse => COARSE_TANGENT,
            Grid::Fine => FINE_TANGENT,
        };
        let square = h * h;
        let tail = polynomial_constant_last(fit.coefficients, square);
        let t = DoubleWord::fast_sum(h, square.mul_add(h.mul_add(tail, l), l));
        let value = add_product(sine, cosine, t).over(add_product(cosine, -sine, t));
        let growth = value.high.mul_add(value.high, h.constant(1.0));
        let slope = if S::FUSED { 1.37 } else { 2.04 } * U + fit.error;
        Enclosure::with_two_errors(value, square * h * growth, slope, FLOOR)
    }
}

/// a·cos r + b·sin r on the fine grid, as (a + b·h) + b·(sin r − h) + a·(cos r − 1).
///
/// The result is at least a/2 and |h|, less 0.01%. So with h² ≤ 3.77e-5, the last term is at most h²
/// of it. That term has 4.5 roundings: half of one in its polynomial, then two steps to cos r − 1, the
/// sum, and forming the ends. The sine's tail is at most h²/6 of the result and has 8. Unfused, each
/// has two more. Leaving out b·l·h²/2 and a·l·h³/6 adds 0.51u·h², for an l of up to u·|h|.
#[cfg_attr(not(unoptimized), inline(always))]
fn rotate_fine<S: Simd<f64>>(
    a: Vector<S, f64>,
    b: Vector<S, f64>,
    DoubleWord { high: h, low: l }: DoubleWord<S, f64>,
) -> Enclosure<S, f64> {
    let square = h * h;
    let sine_tail = square.mul_add(h * polynomial(FINE_SINE.coefficients, square), l);
    let cosine_tail = h * h.mul_sub(polynomial(FINE_COSINE.coefficients, square), l);
    let DoubleWord { high, low } = add_exact_product(a, b, h);
    let low = a.mul_add(cosine_tail, b.mul_add(sine_tail, low));
    let roundings = if S::FUSED { 6.4 } else { 8.7 };
    let error = 3.77e-5 * (roundings * U + FINE_SINE.error + 2.0 * FINE_COSINE.error) + FLOOR;
    Enclosure::around(DoubleWord { high, low }, high, h.constant(error))
}

/// The same on the coarse grid, as a + h·(b − a·h/2) + b·(sin r − h) + a·(cos r − 1 + h²/2).
///
/// The error scales with |h|³. The sine's tail is at most a sixth of that, and has six roundings: its
/// polynomial, h², their product, two sums, and forming the ends. Unfused, two more products do. The
/// cosine's tail is below 0.0021·|h|³ and has at most 16. Leaving out b·l·h²/2 and a·l·h³/6 adds
/// 0.51u, for an l of up to u·|h|.
#[cfg_attr(not(unoptimized), inline(always))]
fn rotate_coarse<S: Simd<f64>>(
    a: Vector<S, f64>,
    b: Vector<S, f64>,
    DoubleWord { high: h, low: l }: DoubleWord<S, f64>,
) -> Enclosure<S, f64> {
    let square = h * h;
    let cube = square * h;
    let sine_tail = square * polynomial(COARSE_SINE.coefficients, square);
    let cosine_tail = cube.mul_sub(polynomial(COARSE_COSINE.coefficients, square), l);
    let chord = add_exact_product(b, a, h * -0.5);
    let DoubleWord { high, low } = add_exact_product(a, h, chord.high);
    let bend = b.mul_add(sine_tail, a.mul_add(cosine_tail, chord.low));
    let low = h.mul_add(bend, b.mul_add(l, low));
    let roundings = if S::FUSED { 1.04 } else { 1.37 } + 0.51;
    let slope = roundings * U + COARSE_SINE.error + 0.0491 * COARSE_COSINE.error;
    Enclosure::with_two_errors(DoubleWord { high, low }, cube, slope, FLOOR)
}

/// c + a·b with only the low part rounded, if c is zero or a·b cancels at most half of it.
#[cfg_attr(not(unoptimized), inline(always))]
fn add_exact_product<S: Simd<f64>>(
    c: Vector<S, f64>,
    a: Vector<S, f64>,
    b: Vector<S, f64>,
) -> DoubleWord<S, f64> {
    if S::FUSED {
        DoubleWord::add_product(c, a, b)
    } else {
        DoubleWord::of_float(c).plus_smaller(DoubleWord::product(a, b))
    }
}

/// The same for a double word b.
#[cfg_attr(not(unoptimized), inline(always))]
fn add_product<S: Simd<f64>>(
    c: Vector<S, f64>,
    a: Vector<S, f64>,
    b: DoubleWord<S, f64>,
) -> DoubleWord<S, f64> {
    let DoubleWord { high, low } = add_exact_product(c, a, b.high);
    let low = a.mul_add(b.low, low);
    DoubleWord { high, low }
}

//! The arcsine and the angle of a point in plain `f64`, for `f32` arguments. Vectors use no table.

use core::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use cpumath_simd::vector::{Isa, Scalar, Simd, Vector};

use super::double_word::{Sides, nearest_step, padded_square};
use crate::arith::{Wide, polynomial};
use crate::tables::for_arcs::{ARCS_F64, ASIN_WIDE, ATAN_WIDE};
use crate::width::U;

/// The relative error of [`asin`], fused or not.
///
/// z is exact, and its root has u. The polynomial, which is at least 1, has 4u besides its fit, and the
/// product u. Past 1/2, 2·asin √z is at most twice the result and π/2 three times, which with the last
/// sum makes 16u.
pub const ASIN_ERROR: f64 = 2.0 * ASIN_WIDE.error + 16.0 * U;

/// asin x for an x that is an `f32`, and NaN outside the domain.
///
/// Up to 1/2 it is x·P(x²). Past that it is π/2 − 2·asin √z for z = (1 − x)/2.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn asin<S: Simd<f64>>(x: Vector<S, f64>) -> Vector<S, f64> {
    let (magnitude, half) = (x.abs(), x.constant(0.5));
    let z = (x * x).min(magnitude.neg_mul_add(half, half));
    let near = z.sqrt() * polynomial(ASIN_WIDE.coefficients, z);
    let far = near.neg_mul_add(x.constant(2.0), x.constant(FRAC_PI_2));
    magnitude.gt(half).select(far, near) | x.sign_bit()
}

/// The relative error of [`atan2`], fused or not.
///
/// Both sums in t are exact, and t has u. The polynomial, which is at least 0.927, has 4u besides its
/// fit, and the product u. That term is no larger than the result. The multiple of π/4 is at most 1.7
/// times the result and has 2u, and the sum adds u.
const ATAN_ERROR: f64 = ATAN_WIDE.error / 0.927 + 11.0 * U;

/// The angle of (x, y). It is NaN for two zeros, and if either is infinite or NaN.
///
/// For the sides a ≤ b, atan(a/b) is c·π/4 + atan t with t = (a − c·b)/(b + c·a). Here c is 1 if
/// a > b/2 and else 0, so |t| ≤ 1/2. The signs go into a and c before the lanes are widened.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn atan2<S: Isa>(y: Vector<S, f32>, x: Vector<S, f32>) -> Wide<S::Wide> {
    if Vector::<S, f32>::LANES == 1 {
        return Wide::new(
            Vector::splat(y.token().wide(), by_table(y.lane(0), x.lane(0))),
            ATAN_ERROR,
        );
    }
    let (sides, zero) = (Sides::new(y, x), y.constant(0.0));
    let Sides { a, b, is_steep } = sides;
    let is_diagonal = (a + a).gt(b);
    let mirror = x.sign_bit() ^ is_steep.select(-zero, zero);
    let step = is_diagonal.select(y.constant(1.0) | mirror, zero);
    let eighths = (sides.nearest_axis(x) + step) | y.sign_bit();
    let sign = mirror ^ y.sign_bit();
    let c = is_diagonal.select(y.constant(1.0) | sign, zero);

    let (a, b, c) = ((a | sign).widen(), b.widen(), c.widen());
    let t = c.neg_mul_add(b, a) / c.mul_add(a, b);
    let series = polynomial(ATAN_WIDE.coefficients, padded_square(t));
    Wide::new(t.mul_add(series, eighths.widen() * FRAC_PI_4), ATAN_ERROR)
}

/// [`atan2`] for one lane, where loads are cheap and selects become branches. It is the reduction of the
/// double words, whose sums are exact here. The terms of the tail that it omits are below 2.3·10^−12 of
/// the result, and the low parts below 2^−44.9, so it is more accurate than the vector form.
#[cfg_attr(not(unoptimized), inline(always))]
fn by_table(y: f32, x: f32) -> f64 {
    const TURNS: [f64; 4] = [0.0, -FRAC_PI_2, -PI, FRAC_PI_2];
    // Compared as integers, a NaN is the larger side, and the choice takes no branch.
    let (height, width) = (y.abs().to_bits(), x.abs().to_bits());
    let octant = usize::from(height > width) + 2 * usize::from(x.is_sign_negative());
    let (a, b) = (
        f32::from_bits(height.min(width)),
        f32::from_bits(height.max(width)),
    );
    let (a, b) = (f64::from(a), f64::from(b));
    let (index, c) = nearest_step::<_, f64, 32>(Vector::splat(Scalar, a / b));
    let whole = ARCS_F64.atan.angles.row(index)[0].lane(0) + TURNS[octant];
    let (c, tail) = (c.lane(0), ARCS_F64.atan.tail.coefficients);
    let t = (a - c * b) / (b + c * a);
    (whole + t + t * t * t * (tail[0] + t * t * tail[1])).copysign(y.into())
}

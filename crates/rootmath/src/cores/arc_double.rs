//! The inverse trigonometric functions in double words.
//!
//! # Method
//!
//! Each is the angle of a point. With the point's sides a ≤ b and θ = atan(a/b), the size of that angle
//! is |m·π/2 + θ| for an m from −2 to 1. Turning the point back by a table's angle leaves
//!
//! ```text
//! θ = atan c + atan t,  t = (a − c·b)/(b + c·a),  c = j/32 near a/b,  |t| ≤ 1/63
//! θ = asin c + asin t,  t = a·√(1 − c²) − b·c,    c = j/32 near a,    |t| ≤ 0.0228
//! ```
//!
//! The second is for a point on the unit circle, and needs no division. The *whole* part m·π/2 + f(c)
//! has an exact high word. It is 0, or from 0.031 up and at most 2.01 times the result.
//!
//! # Error budget
//!
//! Fused or not:
//!
//! - If the whole part is 0, t is a quotient or a root of exact numbers, and within 4u of its own low
//!   word. Otherwise its error is below 64u² of the whole part.
//! - f(t) − t is t³·P(t²), computed in one word. Joining the words of t costs 3u of it, the two products
//!   2u, the polynomial 1.1u besides its fit, its product u, the sum u, and the rounding test u.
//! - The low word of the whole part is below 2^−45.9 of its high word. With the table's own, it takes
//!   eight roundings, which with the error of t is below [`FLOOR`] of the result.

use core::f64::consts::FRAC_1_SQRT_2;

use cpumath_simd::vector::{Mask, Simd, Vector};

use crate::arith::{DoubleWord, Enclosure, polynomial, remainder};
use crate::tables::for_arcs::{ASIN, ATAN, COSINES, RIGHT_ANGLE};
use crate::tables::layout::ArcSteps;
use crate::width::{U, Width};

/// 2^−93.
const FLOOR: f64 = U / (1u64 << 40) as f64;

/// Adding this rounds to a multiple j/32, and leaves j in the lowest bits.
const TO_STEP: f64 = f64::ROUNDER / 32.0;

/// 2^−70. Below it asin x and atan x round to x, and an angle so near an axis rounds as the axis does.
pub const TINY: f64 = U / (1 << 17) as f64;

/// t² + 2^−200, whose fourth power is a normal number. The sum is far inside every error bound.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn padded_square<S: Simd<f64>>(t: Vector<S, f64>) -> Vector<S, f64> {
    t.mul_add(t, t.constant(cpumath_core::Float::power_of_two(-200)))
}

/// The sizes of a point's coordinates, a ≤ b. If a coordinate is NaN, so is a or b.
#[derive(Clone, Copy)]
pub struct Sides<S: Simd<T>, T: Width> {
    pub a: Vector<S, T>,
    pub b: Vector<S, T>,
    /// Whether |y| > |x|.
    pub is_steep: Mask<S, T>,
}

impl<S: Simd<T>, T: Width> Sides<S, T> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(y: Vector<S, T>, x: Vector<S, T>) -> Self {
        let (y, x) = (y.abs(), x.abs());
        Self {
            a: x.min(y),
            b: y.max(x),
            is_steep: y.gt(x),
        }
    }

    /// The angle of the nearest half axis in eighths of a turn: 0, 2 or 4.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn nearest_axis(self, x: Vector<S, T>) -> Vector<S, T> {
        let [zero, two, four] = [
            x.constant(T::ZERO),
            x.constant(T::from_f64(2.0)),
            x.constant(T::from_f64(4.0)),
        ];
        self.is_steep.select(two, zero.int_gt(x).select(four, zero))
    }
}

/// The m of a point whose x has this sign.
#[cfg_attr(not(unoptimized), inline(always))]
fn quarters<S: Simd<f64>>(is_steep: Mask<S, f64>, x: Vector<S, f64>) -> Vector<S, f64> {
    let zero = x.constant(0.0);
    let level = zero.int_gt(x).select(x.constant(-2.0), zero);
    is_steep.select(x.constant(-1.0) ^ x.sign_bit(), level)
}

/// An angle, up to its sign, as `whole` + f(`t`).
#[derive(Clone, Copy)]
pub struct Arc<S: Simd<f64>> {
    pub whole: DoubleWord<S, f64>,
    pub t: DoubleWord<S, f64>,
}

impl<S: Simd<f64>> Arc<S> {
    /// For f = atan: the angle of a point with these `sides`, and the sign of `x`.
    ///
    /// b is within 2^±400, and a is 0 or at least 2^−600 of b and 2^−460.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_point(sides: Sides<S, f64>, x: Vector<S, f64>) -> Self {
        let Sides { a, b, is_steep } = sides;
        // Stopping short of 1 keeps the table to 32 rows.
        let index = a.constant(31.0 / 32.0).min(a / b) + TO_STEP;
        let c = index - TO_STEP;
        // Exact: it is at most b/64 and a multiple of ulp(b)/64, or from j = 2 on twice both.
        let across = remainder(a, c, b);
        let along = if S::FUSED {
            DoubleWord::add_product(b, c, a)
        } else {
            DoubleWord::word(b).plus_smaller(DoubleWord::product(c, a))
        };
        Self {
            whole: whole(&ATAN, index, quarters(is_steep, x)),
            t: DoubleWord::word(across).over(along),
        }
    }

    /// For f = asin: asin x, or acos x. Below [`TINY`], x counts as that. Outside the domain t is NaN.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn on_circle(x: Vector<S, f64>, is_cosine: bool) -> Self {
        let (one, size) = (x.constant(1.0), x.constant(TINY).max(x.abs()));
        // 1 − x² is exact from x² = 1/2 on, and within 1.5u² below that.
        let square = DoubleWord::product(size, size);
        let first = DoubleWord::fast_sum(one, -square.high);
        let other = DoubleWord::fast_sum(first.high, first.low - square.low).sqrt();

        let (is_far, zero) = (size.gt(x.constant(FRAC_1_SQRT_2)), x.constant(0.0));
        let (a, a_low) = (
            is_far.select(other.high, size),
            is_far.select(other.low, zero),
        );
        let (b, b_low) = (
            is_far.select(size, other.high),
            is_far.select(zero, other.low),
        );
        // The factor below 1 keeps a·√(1 − c²) above 2^−6 unless c is 0. Then the high word of t is a
        // multiple of 2^−58 below 2^−5, and so exact.
        let index = a.mul_add(x.constant(31.97 / 32.0), x.constant(TO_STEP));
        let c = index - TO_STEP;
        let [high, low] = COSINES.row(index);
        let turned = DoubleWord { high, low }.times(DoubleWord {
            high: a,
            low: a_low,
        });
        let m = if is_cosine {
            quarters(!is_far, x)
        } else {
            quarters(is_far, one)
        };
        Self {
            whole: whole(&ASIN, index, m),
            t: DoubleWord {
                high: remainder(turned.high, c, b),
                low: c.neg_mul_add(b_low, turned.low),
            },
        }
    }

    /// Encloses the angle, for the f of `steps`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn enclosure(self, steps: &ArcSteps) -> Enclosure<S, f64> {
        let t = self.t.high + self.t.low;
        let square = padded_square(t);
        let (cube, tail) = (square * t, steps.tail.coefficients);
        let DoubleWord { high, low } = self.whole.plus_smaller(self.t);
        let low = cube.mul_add(polynomial(tail, square), low);
        let slope = 9.2 * U * tail[0].abs() + steps.tail.error;
        Enclosure::with_two_errors(DoubleWord { high, low }, cube, slope, FLOOR)
    }
}

/// m·π/2 + f(j/32).
#[cfg_attr(not(unoptimized), inline(always))]
fn whole<S: Simd<f64>>(
    steps: &ArcSteps,
    index: Vector<S, f64>,
    m: Vector<S, f64>,
) -> DoubleWord<S, f64> {
    let [high, low] = steps.angles.row(index);
    DoubleWord {
        high: m.mul_add(m.constant(RIGHT_ANGLE[0]), high),
        low: m.mul_add(m.constant(RIGHT_ANGLE[1]), low),
    }
}

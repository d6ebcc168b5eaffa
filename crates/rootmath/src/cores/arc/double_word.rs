//! The inverse trigonometric functions in double words.
//!
//! # Method
//!
//! Each is the angle of a point. With its *sides* a ≤ b, the magnitudes of its coordinates, and
//! θ = atan(a/b), the magnitude of that angle is |m·π/2 + θ| for an m from −2 to 1. Rotating the point
//! back by an angle from a table leaves
//!
//! ```text
//! θ = atan c + atan t,  t = (a − c·b)/(b + c·a),  c = j/N near a/b,  |t| ≤ 1/(2N − 1)
//! θ = asin c + asin t,  t = a·√(1 − c²) − b·c,    c = j/N near a,    |t| ≤ 0.72/N
//! ```
//!
//! The second is for a point on the unit circle, and needs no division. With f = atan or asin, the
//! *whole* angle m·π/2 + f(c) has an exact high part. It is 0, or at most 2.01 times the result, which
//! is then 1/(2.01·N) or more.
//!
//! # Error budget
//!
//! Fused or not:
//!
//! - The error of t is below 64u² of the whole angle. If that is 0, t is a quotient of exact numbers
//!   and within 4u of its own low part, or it is a side. A square root brings [`Legs::ERROR`] besides.
//! - f(t) − t is t³·P(t²), computed in one float. Adding the parts of t costs 3u of it, the two products
//!   2u, the polynomial 1.1u besides its fit, its product u, the sum u, and the rounding test u.
//! - The low part of the whole angle is at most 4u, or 2u in `f32`, and three times that in a result
//!   above 3/4. With the table's own, it takes eight roundings.
//! - The other low parts are below 10u of the result, and take up to five roundings.
//! - In `f32` the padding of t² adds 6u² of the result. [`Legs::ERROR`], which every enclosure includes,
//!   has room for that.

use cpumath_simd::vector::{Mask, Simd, Vector};

use crate::arith::{DoubleWord, Enclosure, horner, remainder, square_minus};
use crate::tables::layout::ArcSeries;
use crate::tables::steps::Arcs;
use crate::width::Width;

/// The relative error, apart from that of the series.
const fn floor<T: Width, const N: usize>() -> f64 {
    let low_part = if T::BITS == 32 { 2.0 } else { 4.0 };
    (8.0 * low_part * 2.01 * N as f64 + 64.0 * 2.01 + 50.0) * T::U * T::U
}

/// 2^−7·u. Below it asin x and atan x round to x. π and π/2 are more than u/4 from a midpoint, so an
/// angle that near to either rounds as they do.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn tiny<T: Width>() -> T {
    T::from_f64(T::U / 128.0)
}

/// Adding this rounds to a multiple j/N, and leaves j in the lowest bits.
#[cfg_attr(not(unoptimized), inline(always))]
fn to_step<T: Width, const N: usize>() -> T {
    T::from_f64(T::ROUNDER / N as f64)
}

/// The index of the step c = j/N nearest to a quotient, and c. Clamping c below 1 keeps a table to N rows.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn nearest_step<S: Simd<T>, T: Width, const N: usize>(
    quotient: Vector<S, T>,
) -> (Vector<S, T>, Vector<S, T>) {
    let last = quotient.constant(T::from_f64(1.0 - 1.0 / N as f64));
    let index = last.min(quotient) + to_step::<T, N>();
    (index, index - to_step::<T, N>())
}

/// t², plus a negligible 2^−200 or 2^−44 that keeps its product with t a normal number.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn padded_square<S: Simd<T>, T: Width>(t: Vector<S, T>) -> Vector<S, T> {
    let padding = T::power_of_two(if T::BITS == 32 { -44 } else { -200 });
    t.mul_add(t, t.constant(padding))
}

/// The magnitudes of a point's coordinates, a ≤ b. If a coordinate is NaN, so is a or b.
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

/// The number m of quarter turns, from the steepness and the sign of x.
#[cfg_attr(not(unoptimized), inline(always))]
fn quarters<S: Simd<T>, T: Width>(is_steep: Mask<S, T>, x: Vector<S, T>) -> Vector<S, T> {
    let (minus_one, sign) = (x.constant(-T::ONE), x.sign_bit());
    is_steep.select(minus_one ^ sign, minus_one - (minus_one ^ sign))
}

/// The sides a ≤ b of a point on the unit circle. One is max(|x|, [`tiny`]). The other is w, the
/// rounded √(1 − x²). Outside the domain a is NaN.
#[derive(Clone, Copy)]
pub struct Legs<S: Simd<T>, T: Width> {
    a: Vector<S, T>,
    b: Vector<S, T>,
    /// The correction of w from a Newton step.
    step: Vector<S, T>,
    /// Holds j in its lowest bits.
    index: Vector<S, T>,
}

impl<S: Simd<T>, T: Width> Legs<S, T> {
    /// The relative error of w + `step`.
    ///
    /// The residual is rounded while it still holds the low part of b². That part is at most u/2 and at
    /// most (1 − b)², and w² is about 2·(1 − b). That makes u·√(u/2)/4, and the Newton step adds 12u².
    pub const ERROR: f64 = T::U / (4u64 << (T::DIGITS / 2)) as f64;

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new<const N: usize>(x: Vector<S, T>) -> Self {
        let (one, magnitude) = (x.constant(T::ONE), x.constant(tiny()).max(x.abs()));
        let w = if S::FUSED {
            magnitude.neg_mul_add(magnitude, one).sqrt()
        } else {
            ((one - magnitude) * (one + magnitude)).sqrt()
        };
        let (a, b) = (magnitude.min(w), magnitude.max(w));
        let mut square = DoubleWord::product(b, b);
        // 1 − b² needs a high part that is a multiple of u. The least b is the float below √(1/2). Its
        // square rounds to 1/2 − u in `f64`, but to 1/2 − u/2 in `f32`.
        if T::BITS == 32 {
            square.high = square.high.max(x.constant(T::from_f64(0.5)));
            square.low = square_minus(b, square.high);
        }
        // For a tiny x, a² is not within a factor of two of this difference. Then c is 0, and so is
        // the step's share of t.
        let residual = remainder(one - square.high, a, a) - square.low;
        // The tiny term avoids 0/0 at x = ±1.
        let least = x.constant(T::power_of_two(-100));
        let step = residual / w.mul_add(one + one, least);
        // This factor keeps a·√(1 − c²) above 1/2N unless c is 0. Then the high part of t is a multiple
        // of u/N below 1/N, and so exact.
        let factor = x.constant(T::from_f64(1.0 - 0.51 / (N * N) as f64));
        let index = a.mul_add(factor, x.constant(to_step::<T, N>()));
        Self { a, b, step, index }
    }

    /// The error in t that [`ERROR`](Self::ERROR) causes. Where w is the larger side, only its 12u²
    /// count, and the budget has those.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn error(self, x: Vector<S, T>) -> Vector<S, T> {
        let of_root = self.a * T::from_f64(Self::ERROR);
        self.a.lt(x.abs()).select(of_root, x.constant(T::ZERO))
    }
}

/// An angle, up to its sign, as `whole` + f(`t`).
#[derive(Clone, Copy)]
pub struct Arc<S: Simd<T>, T: Width, const N: usize> {
    pub whole: DoubleWord<S, T>,
    pub t: DoubleWord<S, T>,
}

impl<S: Simd<T>, T: Arcs<N>, const N: usize> Arc<S, T, N> {
    /// For f = atan: the angle of a point with these `sides`, and the sign of `x`.
    ///
    /// In `f64`, b is within 2^±400, and a is 0 or at least 2^−600·b and 2^−460. In `f32`, both are
    /// within 2^±31.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_point(sides: Sides<S, T>, x: Vector<S, T>) -> Self {
        let Sides { a, b, is_steep } = sides;
        let (index, c) = nearest_step::<S, T, N>(a / b);
        // Exact: it is at most b/2N and a multiple of ulp(b)/2N, or from j = 2 on twice both.
        let across = remainder(a, c, b);
        let along = if S::FUSED {
            // As c·a ≤ b, the high part is within a factor of two of b.
            DoubleWord::add_product(b, c, a)
        } else {
            DoubleWord::of_float(b).plus_smaller(DoubleWord::product(c, a))
        };
        Self {
            whole: Self::whole(&T::ARCS.atan, index, quarters(is_steep, x)),
            t: DoubleWord::of_float(across).over(along),
        }
    }

    /// For f = asin: asin x or acos x, from the legs of x.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn on_circle(
        Legs { a, b, step, index }: Legs<S, T>,
        x: Vector<S, T>,
        is_cosine: bool,
    ) -> Self {
        let minus_c = x.constant(to_step::<T, N>()) - index;
        let [high, low] = T::ARCS.cosines.row(index);
        let turned = DoubleWord { high, low }.times_float(a);
        // 1 if w is the smaller side, and else 0.
        let (one, is_far) = (x.constant(T::ONE), a.lt(x.abs()));
        let far = is_far.select(one, x.constant(T::ZERO));
        let m = if is_cosine {
            let sign = one | x.sign_bit();
            far.mul_sub(sign + sign - one, sign)
        } else {
            -far
        };
        // The derivative of t in w. With one lane, a second select would become a branch.
        let slope = if S::LANES == 1 {
            far.mul_add(high - minus_c, minus_c)
        } else {
            is_far.select(high, minus_c)
        };
        Self {
            whole: Self::whole(&T::ARCS.asin, index, m),
            t: DoubleWord {
                high: remainder(turned.high, minus_c, -b),
                low: slope.mul_add(step, turned.low),
            },
        }
    }

    /// m·π/2 + f(j/N).
    #[cfg_attr(not(unoptimized), inline(always))]
    fn whole(f: &ArcSeries<T, N>, index: Vector<S, T>, m: Vector<S, T>) -> DoubleWord<S, T> {
        let ([high, low], right) = (f.angles.row(index), T::ARCS.right_angle);
        DoubleWord {
            high: m.mul_add(m.constant(right[0]), high),
            low: m.mul_add(m.constant(right[1]), low),
        }
    }

    /// Encloses the angle.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn enclosure(self, f: &ArcSeries<T, N>) -> Enclosure<S, T> {
        let t = self.t.high + self.t.low;
        let square = padded_square(t);
        let (cube, tail) = (square * t, f.tail.coefficients);
        let DoubleWord { high, low } = self.whole.plus_smaller(self.t);
        let low = cube.mul_add(horner(tail, square), low);
        let slope = 9.2 * T::U * tail[0].to_f64().abs() + f.tail.error;
        let (value, floor) = (
            DoubleWord { high, low },
            floor::<T, N>() + Legs::<S, T>::ERROR,
        );
        if N < 32 {
            return Enclosure::with_two_errors(value, cube, slope, floor);
        }
        // |t| is at most 1.01 times the result. With steps this short, that is tight enough.
        let (slope, floor) = (T::from_f64(1.02 * slope), T::from_f64(floor));
        Enclosure::around(
            value,
            high,
            square.mul_add(t.constant(slope), t.constant(floor)),
        )
    }
}

//! The angle of a point in fixed point.
//!
//! # Method
//!
//! For the sides a ≤ b and c = j/64 near a/b, atan(a/b) is atan c + atan t with t = (a − c·b)/(b + c·a)
//! and |t| ≤ 1/127. Taylor's series gives atan t. If c is 0, t keeps an exponent of its own, so a small
//! angle has as many bits as any other.
//!
//! # Error budget
//!
//! In units, with sides of 1/4 to 1/2 that are within 3:
//!
//! - The dividend and the divisor are within 8, so t is within 34. If c is 0, t is at most 1/4 and
//!   within 10.
//! - t² is within 2·N + 1, and the series after its first term within 2.7·N + 2, the omitted terms
//!   included. Their product with t adds less than 3·N + 1 to the error of t.
//! - The table and a shift add 1 each, and the multiple of π/4 adds 4.

use crate::arith::{Approximate, Approximation, Fixed, Format, Fraction, normalize};
use crate::tables::for_arcs::{ARCTANGENTS, ATAN_SERIES};

/// The exponents that stand for zeros. Of two zeros, y counts as far smaller.
const ZERO_X: i32 = -4000;
const ZERO_Y: i32 = -6000;

/// [`normalize`], with zero and infinity as powers of two far out of range. That gives the limits that C
/// asks for.
fn parts(x: f64, zero: i32) -> (u64, i32) {
    match x.abs() {
        0.0 => (1 << 63, zero),
        f64::INFINITY => (1 << 63, 4000),
        _ => normalize(x),
    }
}

/// The magnitude of a coordinate.
#[derive(Clone, Copy)]
enum Side {
    /// m·2^e, with bit 63 of m set and bit 0 clear.
    Exactly((u64, i32)),
    /// √(1 − x²), for 2^−63 ≤ |x| < 1.
    Beside(f64),
}

impl Side {
    fn of(x: f64) -> Self {
        Self::Exactly(parts(x, ZERO_X))
    }

    /// An exponent, and the limbs of a fraction from 1/4 to 1/2 that is within 3 units.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn scaled<const N: usize>(self) -> (i32, [u64; N]) {
        match self {
            Self::Exactly((m, exponent)) => (exponent + 65, Fraction::of_limb(0, m / 2).0),
            Self::Beside(x) => {
                // Exact from 1/2 on. Below that it is within 2 units, and nothing cancels.
                let (m, exponent) = normalize(x);
                let square = Fraction::of_limb(0, m).scaled(m);
                let rest = Fraction::ZERO - square.shifted_far(2 * (-64 - exponent) as u32);
                let halvings = rest.0[0].leading_zeros() / 2;
                let root = rest.times(1 << (2 * halvings)).1.sqrt();
                (1 - halvings as i32, root.shifted(0, 1).0)
            }
        }
    }
}

/// The angle of a point above the x axis. It is transcendental, and so no midpoint.
#[derive(Clone, Copy)]
pub struct Angle {
    y: Side,
    x: Side,
    is_left: bool,
}

impl Angle {
    /// The angle of (x, |y|).
    pub fn of_point(y: f64, x: f64) -> Self {
        Self {
            y: Side::Exactly(parts(y, ZERO_Y)),
            x: Side::of(x),
            is_left: x.is_sign_negative(),
        }
    }

    /// |asin x| or acos x, for 2^−63 ≤ |x| ≤ 1.
    pub fn on_circle(x: f64, is_cosine: bool) -> Self {
        let other = if x.abs() == 1.0 {
            Side::of(0.0)
        } else {
            Side::Beside(x)
        };
        let is_left = is_cosine && x < 0.0;
        let (y, x) = if is_cosine {
            (other, Side::of(x))
        } else {
            (Side::of(x), other)
        };
        Self { y, x, is_left }
    }

    /// The nearest value of `format`. The four functions share this one copy of the last tier.
    #[inline(never)]
    pub fn nearest(&self, format: Format) -> f64 {
        self.round(format)
    }
}

impl Approximate for Angle {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let (y, x) = (self.y.scaled::<N>(), self.x.scaled::<N>());
        let is_steep = y > x;
        let ((least, small), (most, b)) = if is_steep { (x, y) } else { (y, x) };
        let (small, b, gap) = (Fraction(small), Fraction(b), (most - least) as u32);
        let a = small.shifted_far(gap);
        let j = ((a.0[0] + b.0[0] / 128) / (b.0[0] / 64)).min(63);
        let series_error = 3 * N as u64 + 1;

        let rest = if j == 0 {
            let shift = gap - 3;
            let fraction = atan(small.shifted(0, 3).over(b), shift);
            if !is_steep && !self.is_left {
                return Approximation {
                    fraction,
                    exponent: -(shift as i32),
                    slack: 10 + series_error,
                };
            }
            Fixed::from(fraction.shifted_far(shift))
        } else {
            let (step, along) = (b.scaled(j << 58), b + a.scaled(j << 58));
            let is_below = a.0 < step.0;
            let across = if is_below { step - a } else { a - step };
            Fixed::from(atan(across.over(along), 0)).negated_if(is_below)
        };
        let theta = Fixed::from(Fraction::leading(&ARCTANGENTS[j as usize])) + rest;
        let eighths = if is_steep {
            2
        } else {
            4 * u64::from(self.is_left)
        };
        let (whole, fraction) = Fraction::leading(&ARCTANGENTS[64]).times(eighths);
        let whole = whole as i32;
        let angle = Fixed { whole, fraction } + theta.negated_if(is_steep != self.is_left);
        Approximation::of(angle, 40 + series_error)
    }
}

/// atan(t/2^`shift`)·2^`shift`, for t/2^`shift` ≤ 1/127.
#[cfg_attr(not(unoptimized), inline(always))]
fn atan<const N: usize>(t: Fraction<N>, shift: u32) -> Fraction<N> {
    let square = (t * t).shifted_far(2 * shift);
    let terms = ATAN_SERIES[..64 * N / 14].iter();
    let series = terms.rfold(Fraction::ZERO, |sum, coefficient| {
        (Fraction::leading(coefficient) - sum) * square
    });
    t - t * series
}

/// atan2(y, x) in `format`, for any y and x of that format.
///
/// For a quotient q < 2^−60, atan q is below q by less than 2^−120 of it. A quotient of two floats is a
/// multiple of 2^−63 of its binade, or more than a relative 2^−117 from one. So the angle rounds as a
/// number just below q does, also where q is a midpoint of the subnormals.
pub fn atan2(format: Format, y: f64, x: f64) -> f64 {
    if y.is_nan() || x.is_nan() {
        return f64::NAN;
    }
    let ((a, a_exponent), (b, b_exponent)) = (parts(y, ZERO_Y), parts(x, ZERO_X));
    let magnitude = if x.is_sign_positive() && b_exponent - a_exponent > 60 {
        let below = ((u128::from(a) << 63) - 1) / u128::from(b);
        format.nearest(below as u64 | 1, a_exponent - b_exponent - 63)
    } else {
        Angle::of_point(y, x).nearest(format)
    };
    magnitude.copysign(y)
}

//! `asin`, `acos`, `atan` and `atan2`: each is the angle of a point. An angle other than zero whose
//! tangent is algebraic is transcendental.

use super::{
    convergents::point_at_midpoint,
    record::{Definition, Drawn, Record, loops},
    search::toward_midpoint,
    unary::{NOT_TINY, Negated, TINY_SQUARED, Unary, in_the_limit, of_size, record, within_one},
};
use crate::{
    Exact,
    Limit::Ulp,
    Shape,
    arith::{
        angles::angle_of,
        ball::{Ball, evaluate},
        big::odd_parts,
        double_word::DoubleWord,
        elementary::{NEGLIGIBLE, linear_if_tiny},
        estimate::{Arithmetic, Estimate, split},
        number::Number,
        screen::ORDINARY,
        taylor,
    },
    format::{scale, two_to},
    sampler::Sampler,
};
use std::{f64::consts::FRAC_PI_2, ops::RangeInclusive};

const fn within(record: Record, ulp: f64) -> Record {
    record.opencl([2.0, 3.0], [ulp, ulp], Ulp(ulp))
}

pub(super) const ASIN: Record = within(record::<Asin>("asin").hip(2, 2), 4.0);
pub(super) const ACOS: Record = within(record::<Acos>("acos").hip(2, 2), 4.0);
pub(super) const ATAN: Record = within(record::<Atan>("atan").hip(2, 2), 5.0);
pub(super) const ATAN2: Record = within(Record::new::<Atan2>("atan2").hip(3, 2), 6.0);

/// √(1 − x²), which adds 2^-52 or 2^-99 to the error of an angle.
#[inline(always)]
fn other_leg<N: Number>(x: f64) -> N {
    ((N::of(1.0) - N::of(x)) * (N::of(1.0) + N::of(x))).root()
}

fn exact_other_leg(x: &Ball) -> Ball {
    (-x.square() + 1.0).sqrt()
}

/// The size of the special values of a function on [−1, 1] that is zero at `root`.
#[inline(always)]
fn special_size(x: f64, root: f64) -> f64 {
    if x.abs() > 1.0 {
        f64::NAN
    } else if x == root {
        0.0
    } else {
        ORDINARY
    }
}

struct Asin;

impl Unary for Asin {
    const USUAL: (f64, f64) = (-1.0, 1.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = NOT_TINY;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        special_size(x, 0.0).copysign(x)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let angle = angle_of(N::of(x.abs()), other_leg(x));
        linear_if_tiny::<N>(x, DoubleWord::of(1.0), Estimate::of(angle, 0))
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        Estimate::of(x.abs(), 0)
    }

    fn exact(x: f64) -> Exact {
        if x.abs() < TINY_SQUARED {
            return Exact::beside(x.abs(), true);
        }
        evaluate(x.abs(), |x| {
            taylor::angle_of(x.clone(), exact_other_leg(&x))
        })
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        within_one(s, log2)
    }
}

struct Acos;

impl Unary for Acos {
    const USUAL: (f64, f64) = (-1.0, 1.0);
    const NEGATED: Negated = Negated::Unrelated;
    const EXACT_AT: f64 = 1.0;
    const MODERATE: RangeInclusive<f64> = NOT_TINY;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        special_size(x, 1.0)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        Estimate::of(angle_of(other_leg(x), N::of(x)), 0)
    }

    #[inline(always)]
    fn outlying(_: f64) -> Estimate {
        Estimate::of(FRAC_PI_2, 0)
    }

    fn exact(x: f64) -> Exact {
        evaluate(x, |x| taylor::angle_of(exact_other_leg(&x), x))
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        within_one(s, log2) * s.sign()
    }
}

/// |x| as m · 2^e, with exponents for zero and infinity that dwarf those of all other floats.
#[inline(always)]
fn split_any(x: f64) -> (f64, i32) {
    let (m, e) = split(x);
    let e = if x.is_infinite() { 4096 } else { e };
    (m, if x == 0.0 { -4096 } else { e })
}

/// The size of atan2(y, x). Only the quotient matters, and one beyond 2^±200 is clamped to that:
/// the angle is then the quotient itself, or the quotient is negligible.
#[inline(always)]
fn estimate_atan2<N: Number>(y: f64, x: f64) -> Estimate {
    let ((y_size, y_exponent), (x_size, x_exponent)) = (split_any(y), split_any(x));
    let apart = if y == 0.0 {
        -NEGLIGIBLE
    } else {
        y_exponent - x_exponent
    };
    let near = apart.clamp(-NEGLIGIBLE, NEGLIGIBLE);
    let angle = angle_of(N::of(y_size * two_to(near)), N::of(x_size.copysign(x)));
    Estimate::of(angle, if x > 0.0 { (apart - near).min(0) } else { 0 })
}

/// The size of atan2(y, x).
fn exact_atan2(y: f64, x: f64) -> Exact {
    let (y, x) = match (y.is_infinite(), x.is_infinite()) {
        (true, true) => (1.0, x.signum()),
        (true, false) => (1.0, 0.0),
        (false, infinite) if infinite || y == 0.0 => (0.0, -1.0),
        _ => (y.abs(), x),
    };
    if x > 0.0 && y / x < TINY_SQUARED {
        // The angle is just below the quotient, which may be a float or a midpoint.
        let ((above, y_exponent), (below, x_exponent)) = (odd_parts(y), odd_parts(x));
        if above % below == 0 {
            return Exact::beside((above / below) as f64, false).scaled(y_exponent - x_exponent);
        }
    }
    evaluate(y, |y| taylor::angle_of(y.clone(), Ball::of(x, y.bits)))
}

struct Atan;

impl Unary for Atan {
    const USUAL: (f64, f64) = (-10.0, 10.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = *NOT_TINY.start()..=1.0 / *NOT_TINY.start();

    #[inline(always)]
    fn special(x: f64) -> f64 {
        Atan2::special(&[x, 1.0])
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        estimate_atan2::<N>(x, 1.0)
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        in_the_limit(x, [FRAC_PI_2, x.abs(), FRAC_PI_2])
    }

    fn exact(x: f64) -> Exact {
        exact_atan2(x, 1.0)
    }
}

struct Atan2;

impl Definition for Atan2 {
    const SHAPE: Shape = Shape::Binary;
    const USUAL: [(f64, f64); 2] = [(-10.0, 10.0); 2];
    const HOMOGENEOUS: bool = true;

    #[inline(always)]
    fn special(args: &[f64]) -> f64 {
        let (y, x) = (args[0], args[1]);
        if y.is_nan() | x.is_nan() {
            f64::NAN
        } else if ((y == 0.0) & x.is_sign_positive()) | (y.is_finite() & (x == f64::INFINITY)) {
            0_f64.copysign(y)
        } else {
            ORDINARY.copysign(y)
        }
    }

    #[inline(always)]
    fn estimate<A: Arithmetic>(args: &[f64]) -> Estimate {
        estimate_atan2::<A>(args[0], args[1])
    }

    fn exact(args: &[f64]) -> Exact {
        exact_atan2(args[0], args[1])
    }

    /// Draws a quotient near 2^`log2`, or a point of a small integer grid.
    fn aim(s: &mut Sampler, log2: f64) {
        if s.one_in(8) {
            return s.fill(|s| s.format.encode(s.below(17) as f64));
        }
        let (format, e) = (s.format, log2.floor() as i32);
        let (least, most) = (format.min_exponent(), format.max_exponent() - 1);
        let (low, high) = (least.max(least - e), most.min(most - e));
        let exponent = s.integer(low.min(high), high);
        let m = s.uniform(1.0, 2.0);
        s.push(scale(m * of_size(log2 - f64::from(e)), exponent + e));
        s.push(scale(m, exponent));
    }

    fn exact_input(s: &mut Sampler) {
        let x = s.base();
        s.floats.extend([0, x]);
    }

    fn hard_input(s: &mut Sampler) {
        let (format, p) = (s.format, s.format.precision());
        let point = match s.below(8) {
            0 => point_at_midpoint(s),
            // The quotient is a midpoint of two subnormals.
            1 => {
                let (odd, factor) = (s.of_any_length(p / 2) | 1, s.of_any_length(p / 3));
                let e = s.integer(1, format.max_exponent() - p);
                let y = scale((odd * factor) as f64, format.least_exponent() - 1 + e);
                [y, scale(factor as f64, e)]
            }
            _ => {
                let reach = format.max_exponent() / 2;
                let (e, apart) = (s.integer(-reach, reach), s.integer(-p / 2, 4));
                s.fill(|s| s.in_binade(if s.floats.is_empty() { e + apart } else { e }));
                s.either_sign(1);
                return toward_midpoint(s, loops::<Self>());
            }
        };
        point.into_iter().for_each(|float| s.push(float));
    }

    fn add_signs(s: &mut Sampler, drawn: Drawn) {
        s.either_sign(0);
        if drawn != Drawn::Constructed {
            s.either_sign(1);
        }
    }
}

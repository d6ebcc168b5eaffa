//! The hyperbolic functions and their inverses, which are transcendental wherever they are not
//! special. No formula here cancels, so each is good to 2^-44.5 or 2^-80.

use super::{
    record::Record,
    unary::{
        FAR, NOT_TINY, Negated, OVERFLOWS, SATURATED, TINY_SQUARED, UNSATURATED, Unary,
        from_limits, in_the_limit, large, odd, of_size, record, small, within_one,
    },
};
use crate::{
    Exact,
    Limit::Ulp,
    arith::{
        ball::evaluate,
        double_word::DoubleWord,
        elementary::{Exponential, NEGLIGIBLE, linear_if_tiny, ln_1p},
        estimate::{Estimate, LN_2_PARTS},
        number::Number,
        screen::ORDINARY,
        taylor,
    },
    format::two_to,
    sampler::Sampler,
};
use std::{f64::consts::LN_2, ops::RangeInclusive};

const fn hyperbolic<U: Unary>(name: &'static str, hip: (u64, u64), ulp: f64) -> Record {
    record::<U>(name)
        .hip(hip.0, hip.1)
        .opencl([2.0, 3.0], [ulp, ulp], Ulp(ulp))
}

pub(super) const SINH: Record = hyperbolic::<Sinh>("sinh", (3, 2), 4.0);
pub(super) const COSH: Record = hyperbolic::<Cosh>("cosh", (2, 1), 4.0);
pub(super) const TANH: Record = hyperbolic::<Tanh>("tanh", (2, 1), 5.0);
pub(super) const ASINH: Record = hyperbolic::<Asinh>("asinh", (3, 2), 4.0);
pub(super) const ACOSH: Record = hyperbolic::<Acosh>("acosh", (4, 2), 4.0);
pub(super) const ATANH: Record = hyperbolic::<Atanh>("atanh", (3, 2), 5.0);

/// With e^|x| = u·2^k and q = 2^-k, the hyperbolic sine and cosine are (u² ∓ q²) / u · 2^(k − 1).
struct Halves<N> {
    difference: N,
    sum: N,
    u: N,
    exponent: i32,
}

impl<N: Number> Halves<N> {
    #[inline(always)]
    fn of(x: f64) -> Self {
        let power = Exponential::of(N::of(x.abs()));
        let (u, q) = (power.significand(), two_to(-power.exponent.min(NEGLIGIBLE)));
        Self {
            difference: (power.fraction + (N::of(1.0) - N::of(q))) * (u + N::of(q)),
            sum: u * u + N::of(q * q),
            u,
            exponent: power.exponent - 1,
        }
    }
}

/// An argument at which the hyperbolic sine is about 2^`log2`.
fn aim_sinh(log2: f64) -> f64 {
    if log2 > 0.0 {
        (log2 + 1.0) * LN_2
    } else {
        of_size(log2)
    }
}

struct Sinh;

impl Unary for Sinh {
    const USUAL: (f64, f64) = (-10.0, 10.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        odd(x, f64::INFINITY)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let halves = Halves::<N>::of(x);
        let size = Estimate::of(halves.difference / halves.u, halves.exponent);
        linear_if_tiny::<N>(x, DoubleWord::of(1.0), size)
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        in_the_limit(x, [OVERFLOWS, x.abs(), OVERFLOWS])
    }

    fn exact(x: f64) -> Exact {
        match x.abs() {
            x if x > FAR => Exact::out_of_range(true),
            x if x < TINY_SQUARED => Exact::beside(x, true),
            x => evaluate(x, |x| {
                let less_one = taylor::exp_m1(x);
                (less_one.clone() / (less_one.clone() + 1.0) + less_one).scaled(-1)
            }),
        }
    }

    fn aim(_: &mut Sampler, log2: f64) -> f64 {
        aim_sinh(log2)
    }
}

struct Cosh;

impl Unary for Cosh {
    const USUAL: (f64, f64) = (-10.0, 10.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        from_limits(x, [f64::INFINITY, 1.0, f64::INFINITY])
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let halves = Halves::<N>::of(x);
        Estimate::of(halves.sum / halves.u, halves.exponent)
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        in_the_limit(x, [OVERFLOWS, 1.0, OVERFLOWS])
    }

    fn exact(x: f64) -> Exact {
        match x.abs() {
            x if x > FAR => Exact::out_of_range(true),
            x if x < TINY_SQUARED => Exact::beside(1.0, true),
            x => evaluate(x, |x| {
                let power = taylor::exp(x);
                ((power.square() + 1.0) / power).scaled(-1)
            }),
        }
    }

    fn aim(_: &mut Sampler, log2: f64) -> f64 {
        aim_sinh(log2)
    }
}

struct Tanh;

impl Unary for Tanh {
    const USUAL: (f64, f64) = (-5.0, 5.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        odd(x, 1.0)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let halves = Halves::<N>::of(x);
        let size = Estimate::of(halves.difference / halves.sum, 0);
        linear_if_tiny::<N>(x, DoubleWord::of(1.0), size)
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        in_the_limit(x, [1.0, x.abs(), 1.0])
    }

    fn exact(x: f64) -> Exact {
        match x.abs() {
            x if 2.0 * x > SATURATED => Exact::beside(1.0, false),
            x if x < TINY_SQUARED => Exact::beside(x, false),
            x => evaluate(2.0 * x, |x| {
                let less_one = taylor::exp_m1(x);
                less_one.clone() / (less_one + 2.0)
            }),
        }
    }

    /// No result is above 1, so half of the larger aims get an argument just short of saturation.
    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if log2 > 0.0 && s.one_in(2) {
            s.uniform(0.0, 0.4 * f64::from(s.format.precision()))
        } else {
            of_size(log2)
        }
    }
}

/// ln(1 + t) where t is 2x − 1 + O(1/x). Above 2^100, t might overflow, and ln 2x is as good.
#[inline(always)]
fn ln_of_twice<N: Number>(x: f64, t: N) -> Estimate {
    let (t, rest) = if x > two_to(100) {
        (N::of(x), N::from_parts(LN_2_PARTS))
    } else {
        (t, N::of(0.0))
    };
    Estimate::of(ln_1p(t) + rest, 0)
}

struct Asinh;

impl Unary for Asinh {
    const USUAL: (f64, f64) = (-10.0, 10.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = NOT_TINY;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        odd(x, f64::INFINITY)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let (one, size) = (N::of(1.0), N::of(x.abs()));
        let square = size * size;
        let t = size + square / (one + (one + square).root());
        linear_if_tiny::<N>(x, DoubleWord::of(1.0), ln_of_twice(x.abs(), t))
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        Estimate::of(x.abs(), 0)
    }

    fn exact(x: f64) -> Exact {
        if x.abs() < TINY_SQUARED {
            return Exact::beside(x.abs(), false);
        }
        evaluate(x.abs(), |x| {
            taylor::ln_1p(x.square() / ((x.square() + 1.0).sqrt() + 1.0) + x)
        })
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        if s.one_in(2) {
            large(s, 0)
        } else {
            small(s, s.format.precision() / 2 - 2)
        }
    }
}

struct Acosh;

impl Unary for Acosh {
    const USUAL: (f64, f64) = (1.0, 20.0);
    const NEGATED: Negated = Negated::Undefined;
    const EXACT_AT: f64 = 1.0;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        match x {
            ..1.0 => f64::NAN,
            1.0 => 0.0,
            f64::INFINITY => x,
            _ => ORDINARY,
        }
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let d = N::of(x) - N::of(1.0);
        ln_of_twice(x, d + (d * (d + N::of(2.0))).root())
    }

    fn exact(x: f64) -> Exact {
        evaluate(x, |x| taylor::ln((x.square() - 1.0).sqrt() + x))
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if log2 > 0.0 {
            of_size(log2)
        } else {
            1.0 + small(s, s.format.precision()).abs()
        }
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        if s.one_in(2) {
            large(s, 0)
        } else {
            1.0 + small(s, 3).abs()
        }
    }
}

struct Atanh;

impl Unary for Atanh {
    const USUAL: (f64, f64) = (-1.0, 1.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = NOT_TINY;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        let size = match x.abs() {
            0.0 => 0.0,
            1.0 => f64::INFINITY,
            ..1.0 => ORDINARY,
            _ => f64::NAN,
        };
        size.copysign(x)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let t = N::of(2.0 * x.abs()) / (N::of(1.0) - N::of(x.abs()));
        linear_if_tiny::<N>(x, DoubleWord::of(1.0), Estimate::of(ln_1p(t), -1))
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
            taylor::ln_1p(x.clone().scaled(1) / (-x + 1.0)).scaled(-1)
        })
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        within_one(s, log2)
    }
}

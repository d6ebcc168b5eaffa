//! `sigmoid` and its integral `softplus`. By Lindemann and Weierstrass, only sigmoid(0) is
//! rational. Both are taken from e^-|x| without cancellation, and are good to 2^-45 or 2^-82.

use super::{
    record::Record,
    unary::{
        FAR, Negated, SATURATED, TINY, UNDERFLOWS, UNSATURATED, Unary, from_limits, in_the_limit,
        of_size, record, small,
    },
};
use crate::{
    Exact,
    arith::{
        ball::evaluate,
        elementary::{Exponential, NEGLIGIBLE, ln_1p, magnitude},
        estimate::Estimate,
        number::{Number, select},
        screen::ORDINARY,
        taylor,
    },
    format::scale,
    sampler::Sampler,
};
use std::{f64::consts::LN_2, ops::RangeInclusive};

pub(super) const SIGMOID: Record = record::<Sigmoid>("sigmoid");
pub(super) const SOFTPLUS: Record = record::<Softplus>("softplus");

/// Aims below 1 lie in the left tail. Half of the others get an argument just short of saturation.
fn aim(s: &mut Sampler, log2: f64) -> f64 {
    if log2 < 0.0 {
        log2 * LN_2
    } else if s.one_in(2) {
        s.uniform(0.0, 0.8 * f64::from(s.format.precision()))
    } else {
        of_size(log2)
    }
}

#[inline(always)]
pub(super) fn sigmoid<N: Number>(x: N) -> Estimate {
    let is_negative = x.hi() < 0.0;
    let tail = Exponential::of(x.times(-1_f64.copysign(x.hi())));
    let above = select(is_negative, tail.significand(), N::of(1.0));
    let exponent = if is_negative { tail.exponent } else { 0 };
    Estimate::of(above / (N::of(1.0) + tail.small()), exponent)
}

struct Sigmoid;

impl Unary for Sigmoid {
    const USUAL: (f64, f64) = (-10.0, 10.0);
    const NEGATED: Negated = Negated::Unrelated;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        from_limits(x, [0.0, 0.5, 1.0])
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        sigmoid(N::of(x))
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        in_the_limit(x, [UNDERFLOWS, 0.5, 1.0])
    }

    fn exact(x: f64) -> Exact {
        if x < -FAR {
            Exact::out_of_range(false)
        } else if x > SATURATED {
            Exact::beside(1.0, false)
        } else if x.abs() < TINY {
            Exact::beside(0.5, x > 0.0)
        } else {
            evaluate(x, |x| {
                let power = taylor::exp(x);
                power.clone() / (power + 1.0)
            })
        }
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        aim(s, log2)
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        small(s, s.format.precision() - 2)
    }

    /// ½ + x/4 is a midpoint, and the next term is cubic.
    fn constructed(s: &mut Sampler) -> Option<f64> {
        let p = s.format.precision();
        let odd = (s.of_any_length(p / 2) | 1) as f64;
        Some(scale(if s.one_in(2) { 2.0 * odd } else { -odd }, -p))
    }
}

struct Softplus;

impl Unary for Softplus {
    const USUAL: (f64, f64) = (-10.0, 10.0);
    const NEGATED: Negated = Negated::Unrelated;
    const EXACT_AT: f64 = f64::NEG_INFINITY;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        from_limits(x, [0.0, ORDINARY, f64::INFINITY])
    }

    /// max(x, 0) + ln(1 + e^-|x|). The logarithm is linear where its argument was clamped.
    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let tail = Exponential::of(N::of(-x.abs()));
        let sum = N::of(x.max(0.0)) + ln_1p(tail.small());
        if x > SATURATED {
            magnitude(x)
        } else {
            Estimate::of(sum, (tail.exponent + NEGLIGIBLE).min(0))
        }
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        in_the_limit(x, [UNDERFLOWS, LN_2, x])
    }

    fn exact(x: f64) -> Exact {
        if x < -FAR {
            Exact::out_of_range(false)
        } else if x > SATURATED {
            Exact::beside(x, true)
        } else {
            evaluate(x, |x| taylor::ln_1p(taylor::exp(x)))
        }
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        aim(s, log2)
    }

    /// Half the time, where the result is x and a few ULP.
    fn hard_start(s: &mut Sampler) -> f64 {
        let p = s.format.precision();
        if s.one_in(2) {
            s.uniform(0.3, 0.55) * f64::from(p)
        } else {
            small(s, p - 2)
        }
    }
}

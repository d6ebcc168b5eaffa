//! `sin`, `cos`, `tan`, `sinpi` and `cospi`. The first three are transcendental at any float but
//! zero. By Niven's theorem the others are binary fractions only at integers and halves.

use super::{
    convergents::closest_to_right_angles,
    record::Record,
    unary::{
        NOT_TINY, Negated, TINY_SQUARED, Unary, from_limits, odd, of_size, record, small, up_to_one,
    },
};
use crate::{
    Exact, Format,
    Limit::Ulp,
    arith::{
        angles::{Angle, PI},
        ball::evaluate,
        double_word::DoubleWord,
        elementary::linear_if_tiny,
        estimate::Estimate,
        number::Number,
        screen::ORDINARY,
        taylor::{half_turns, sin_pi},
    },
    sampler::Sampler,
};
use std::{f64::consts::FRAC_PI_4, ops::RangeInclusive};

const fn sinusoid<U: Unary>(name: &'static str) -> Record {
    record::<U>(name)
        .hip(2, 2)
        .opencl([2.0, 2.0], [4.0, 4.0], Ulp(4.0))
}

pub(super) const SIN: Record = sinusoid::<Sin<false>>("sin");
pub(super) const COS: Record = sinusoid::<Cos>("cos");
pub(super) const TAN: Record =
    record::<Sin<true>>("tan")
        .hip(4, 2)
        .opencl([2.5, 3.0], [5.0, 5.0], Ulp(5.0));
pub(super) const SINPI: Record = sinusoid::<HalfTurns<0>>("sinpi");
pub(super) const COSPI: Record = sinusoid::<HalfTurns<1>>("cospi");

/// A quarter of the time, the float nearest to a multiple of π/4 of up to 2^32.
fn aim_in_radians(s: &mut Sampler, log2: f64) -> f64 {
    if s.one_in(4) {
        (DoubleWord::of(s.of_any_length(32) as f64 / 4.0) * PI).hi
    } else {
        of_size(log2)
    }
}

/// Twice a float next to a zero of the cosine is next to one of the sine.
fn landmarks_in_radians(format: Format) -> Vec<f64> {
    let first = (1..=256).map(|k| f64::from(k) * FRAC_PI_4);
    let closest = closest_to_right_angles(format).flat_map(|x| [x, 2.0 * x]);
    first.chain(closest).collect()
}

/// The sine, or if it is `OVER_COS` the tangent, whose error is twice as large: 2^-46 or 2^-82.
struct Sin<const OVER_COS: bool>;

impl<const OVER_COS: bool> Unary for Sin<OVER_COS> {
    const USUAL: (f64, f64) = (-10.0, 10.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = NOT_TINY;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        odd(x, f64::NAN)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let [sin, cos] = Angle::<N>::of_radians(x).sin_cos();
        let value = if OVER_COS { sin / cos } else { sin };
        linear_if_tiny::<N>(x, DoubleWord::of(1.0), Estimate::of(value, 0))
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        Estimate::of(x.abs(), 0)
    }

    fn exact(x: f64) -> Exact {
        if x.abs() < TINY_SQUARED {
            return Exact::beside(x.abs(), OVER_COS);
        }
        evaluate(x.abs(), |x| {
            let (bits, t) = (x.bits, half_turns(x));
            let sin = sin_pi(t.clone(), 0, bits);
            if OVER_COS {
                sin / sin_pi(t, 1, bits)
            } else {
                sin
            }
        })
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        aim_in_radians(s, log2)
    }

    fn landmarks(format: Format) -> Vec<f64> {
        landmarks_in_radians(format)
    }
}

struct Cos;

impl Unary for Cos {
    const USUAL: (f64, f64) = (-10.0, 10.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = NOT_TINY;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        from_limits(x, [f64::NAN, 1.0, f64::NAN])
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        Estimate::of(Angle::<N>::of_radians(x).sin_cos()[1], 0)
    }

    #[inline(always)]
    fn outlying(_: f64) -> Estimate {
        Estimate::of(1.0, 0)
    }

    fn exact(x: f64) -> Exact {
        if x.abs() < TINY_SQUARED {
            return Exact::beside(1.0, false);
        }
        evaluate(x.abs(), |x| sin_pi(half_turns(x.clone()), 1, x.bits))
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        aim_in_radians(s, log2)
    }

    fn landmarks(format: Format) -> Vec<f64> {
        landmarks_in_radians(format)
    }
}

/// sin(π·(x + `QUARTERS` / 2)): `sinpi` for 0 and `cospi` for 1.
struct HalfTurns<const QUARTERS: u8>;

impl<const QUARTERS: u8> Unary for HalfTurns<QUARTERS> {
    const USUAL: (f64, f64) = (-10.0, 10.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = NOT_TINY;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        let size = if x.is_infinite() {
            f64::NAN
        } else if (x - x.trunc()).abs() == 0.5 * f64::from(QUARTERS) {
            0.0
        } else if x == 0.0 {
            1.0
        } else {
            ORDINARY
        };
        if QUARTERS == 0 {
            size.copysign(x)
        } else {
            size
        }
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let value = Angle::<N>::of_half_turns(x).sin_cos()[usize::from(QUARTERS)];
        match QUARTERS {
            0 => linear_if_tiny::<N>(x, PI, Estimate::of(value, 0)),
            _ => Estimate::of(value, 0),
        }
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        Estimate::of(if QUARTERS == 0 { x.abs() * PI.hi } else { 1.0 }, 0)
    }

    fn exact(x: f64) -> Exact {
        let x = x.abs() % 2.0;
        if (2.0 * x).fract() == 0.0 {
            let crest = 2.0 * x + f64::from(QUARTERS) == 1.0;
            Exact::from(1.0).negated_if(!crest)
        } else if QUARTERS == 1 && x < TINY_SQUARED {
            Exact::beside(1.0, false)
        } else {
            evaluate(x, |x| sin_pi(x.clone(), QUARTERS, x.bits))
        }
    }

    /// Half the time, next to an integer or a half.
    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if s.one_in(2) {
            Self::exact_input(s) + small(s, s.format.precision())
        } else {
            of_size(log2)
        }
    }

    fn exact_input(s: &mut Sampler) -> f64 {
        s.of_any_length(s.format.precision() + 2) as f64 / 2.0
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        if QUARTERS == 0 && s.one_in(2) {
            up_to_one(s)
        } else {
            small(s, s.format.precision() / 2)
        }
    }
}

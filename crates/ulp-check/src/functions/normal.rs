//! The normal distribution function, its inverse, and `erfinv`. As with `erf`, it is not proved that
//! no result is a binary fraction.

use super::{
    convergents::half_root_pi_at_midpoint,
    gaussians::{FAR, SATURATED, complement, estimates, tail_at},
    record::Record,
    unary::{
        NOT_TINY, Negated, TINY, UNDERFLOWS, UNSATURATED, Unary, from_limits, in_the_limit,
        of_size, record, small, up_to_one, within_one,
    },
};
use crate::{
    Exact,
    arith::{
        ball::{Ball, evaluate},
        double_word::DoubleWord,
        elementary::linear_if_tiny,
        estimate::Estimate,
        gaussian::TWO_OVER_ROOT_PI,
        number::Number,
        quantile::Masses,
        screen::ORDINARY,
    },
    format::{Format, two_to},
    sampler::Sampler,
};
use std::{f64::consts::SQRT_2, ops::RangeInclusive};

pub(super) const ERFINV: Record = record::<Erfinv>("erfinv").hip(2, 5);
pub(super) const NORMCDF: Record = record::<Normcdf>("normcdf").hip(5, 5);
pub(super) const NORMCDFINV: Record = record::<Normcdfinv>("normcdfinv").hip(5, 5);

/// The special values of an inverse whose argument is `inside` its domain by that much: a pole at
/// the end, and NaN beyond. It has the sign of `side`, and is zero where that is.
#[inline(always)]
fn between_poles(inside: f64, side: f64) -> f64 {
    let size = if inside == 0.0 {
        f64::INFINITY
    } else if side == 0.0 {
        0.0
    } else {
        ORDINARY
    };
    if inside < 0.0 {
        f64::NAN
    } else {
        size.copysign(side)
    }
}

/// The masses of two tails at which an inverse may change its method, and the usual significance
/// levels.
fn levels(format: Format) -> impl Iterator<Item = f64> {
    let powers = (1..=format.precision()).map(|k| two_to(-k));
    powers.chain([0.2, 0.1, 0.05, 0.02, 0.01, 0.002, 0.001])
}

struct Erfinv;

impl Unary for Erfinv {
    const USUAL: (f64, f64) = (-1.0, 1.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = NOT_TINY;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        between_poles(1.0 - x.abs(), x)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let size = Estimate::of(Masses::of_erf(x.abs()).estimate::<N>(), 0);
        linear_if_tiny::<N>(x, DoubleWord::of(1.0) / TWO_OVER_ROOT_PI, size)
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        Estimate::of(x.abs() * (1.0 / TWO_OVER_ROOT_PI.hi), 0)
    }

    fn exact(x: f64) -> Exact {
        evaluate(x, |ball| Masses::of_erf(x.abs()).root(ball.bits))
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        within_one(s, log2)
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        if s.one_in(2) {
            up_to_one(s)
        } else {
            small(s, s.format.precision() / 2)
        }
    }

    fn constructed(s: &mut Sampler) -> Option<f64> {
        Some(half_root_pi_at_midpoint(s))
    }

    fn landmarks(format: Format) -> Vec<f64> {
        levels(format).map(|q| 1.0 - q).collect()
    }
}

/// erfc(−x / √2) / 2.
struct Normcdf;

impl Unary for Normcdf {
    const USUAL: (f64, f64) = (-6.0, 6.0);
    const NEGATED: Negated = Negated::Unrelated;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        from_limits(x, [0.0, 0.5, 1.0])
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let Estimate { value, exponent } = estimates::<N>(-x, true).1;
        Estimate::of(value, exponent - 1)
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        in_the_limit(x, [UNDERFLOWS, 0.5, 1.0])
    }

    fn exact(x: f64) -> Exact {
        if x < -FAR * SQRT_2 {
            Exact::out_of_range(false)
        } else if x > SATURATED * SQRT_2 {
            Exact::beside(1.0, false)
        } else if x.abs() < TINY {
            Exact::beside(0.5, x > 0.0)
        } else {
            evaluate(x, |ball| {
                complement(ball.square().scaled(-1), x > 0.0).scaled(-1)
            })
        }
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if log2 < -7.0 {
            -SQRT_2 * tail_at(log2 + 1.0, 0.0)
        } else if s.one_in(2) {
            s.uniform(-3.0, 9.0)
        } else {
            small(s, s.format.precision() + 2)
        }
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        small(s, s.format.precision())
    }
}

/// ±√2·z, where erfc z is twice the smaller of p and 1 − p.
struct Normcdfinv;

#[inline(always)]
fn tails(p: f64) -> Masses {
    Masses::of_erfc(2.0 * p.min(1.0 - p))
}

impl Unary for Normcdfinv {
    const USUAL: (f64, f64) = (0.0, 1.0);
    const NEGATED: Negated = Negated::Undefined;
    const EXACT_AT: f64 = 0.5;

    #[inline(always)]
    fn special(p: f64) -> f64 {
        between_poles(p.min(1.0 - p), p - 0.5)
    }

    #[inline(always)]
    fn estimate<N: Number>(p: f64) -> Estimate {
        const ROOT_TWO: DoubleWord = DoubleWord::new(SQRT_2, -9.667_293_313_452_913e-17);
        Estimate::of(tails(p).estimate::<N>() * N::from_parts(ROOT_TWO), 0)
    }

    fn exact(p: f64) -> Exact {
        evaluate(p, |Ball { bits, .. }| {
            tails(p).root(bits) * Ball::of(2.0, bits).sqrt()
        })
    }

    /// The larger aims get a probability next to ½ or to 1.
    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if log2 < 0.0 {
            of_size(log2)
        } else if s.one_in(2) {
            0.5 + 0.5 * small(s, s.format.precision())
        } else {
            within_one(s, log2)
        }
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        let near = 0.5 * small(s, s.format.precision() / 5);
        match s.below(4) {
            0 => 0.5 + near,
            1 => 1.0 - near.abs(),
            2 => small(s, 14).abs(),
            _ => up_to_one(s).abs(),
        }
    }

    fn landmarks(format: Format) -> Vec<f64> {
        let four = |q: f64| [q, 1.0 - q, 1.0 + q, 2.0 - q].map(|twice| twice / 2.0);
        levels(format).flat_map(four).collect()
    }
}

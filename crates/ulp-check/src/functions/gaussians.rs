//! `erf`, `erfc` and `gelu`. No result of these is known to be a binary fraction, nor is it proved
//! that none is. If one were, the oracle would never return, but it would give no wrong answer.

use super::{
    gated,
    record::Record,
    unary::{
        Negated, TINY, UNDERFLOWS, UNSATURATED, Unary, from_limits, in_the_limit, odd, of_size,
        record, small, up_to_one,
    },
};
use crate::{
    Exact,
    Limit::Ulp,
    arith::{
        ball::{Ball, evaluate},
        double_word::DoubleWord,
        elementary::linear_if_tiny,
        estimate::{Estimate, ln, split},
        gaussian::{TWO_OVER_ROOT_PI, erf_and_erfc},
        number::Number,
        taylor,
    },
    sampler::Sampler,
};
use std::{
    f64::consts::{FRAC_1_SQRT_2, LN_2, PI, SQRT_2},
    ops::RangeInclusive,
};

const fn within_sixteen(record: Record) -> Record {
    record.opencl([4.0, 4.0], [16.0, 16.0], Ulp(16.0))
}

pub(super) const ERF: Record = within_sixteen(record::<Erf>("erf").hip(2, 2));
pub(super) const ERFC: Record = within_sixteen(record::<Erfc>("erfc").hip(4, 5));
pub(super) const GELU: Record = record::<Gelu>("gelu");

/// Above this, erfc is below 2^-135.
pub(super) const SATURATED: f64 = 9.5;

/// Above this, erfc is below 2^-16384, even times its argument.
pub(super) const FAR: f64 = 107.0;

/// erf |x| and erfc x, or both of x / √2 if `halved`.
#[inline(always)]
pub(super) fn estimates<N: Number>(x: f64, halved: bool) -> (N, Estimate) {
    const ROOT_HALF: DoubleWord = DoubleWord::new(FRAC_1_SQRT_2, -4.833_646_656_726_457e-17);
    // Every format has underflowed by then.
    let size = N::of(x.abs().min(if halved { 40.0 } else { 28.0 }));
    let (erf, erfc) = if halved {
        erf_and_erfc(size * N::from_parts(ROOT_HALF), (size * size).times(0.5))
    } else {
        erf_and_erfc(size, size * size)
    };
    let mirrored = Estimate::of(N::of(1.0) + erf, 0);
    (erf, if x < 0.0 { mirrored } else { erfc })
}

/// erfc ±√`square`.
pub(super) fn complement(square: Ball, negative: bool) -> Ball {
    if negative {
        taylor::erf(square) + 1.0
    } else {
        taylor::erfc(square)
    }
}

/// The z at which erfc(z)·z^`power` is about 2^`log2`, which is well below 1.
pub(super) fn tail_at(log2: f64, power: f64) -> f64 {
    let step = |z: f64, _| {
        let factor = (power - 1.0) * ln(z) - 0.5 * ln(PI) - 0.5 / (z * z);
        (factor - log2 * LN_2).sqrt()
    };
    (0..3).fold((-log2 * LN_2).sqrt(), step)
}

struct Erf;

impl Unary for Erf {
    const USUAL: (f64, f64) = (-4.0, 4.0);
    const NEGATED: Negated = Negated::Mirrored;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        odd(x, 1.0)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let size = Estimate::of(estimates::<N>(x, false).0, 0);
        linear_if_tiny::<N>(x, TWO_OVER_ROOT_PI, size)
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        in_the_limit(x, [1.0, x.abs() * TWO_OVER_ROOT_PI.hi, 1.0])
    }

    fn exact(x: f64) -> Exact {
        if x.abs() > SATURATED {
            return Exact::beside(1.0, false);
        }
        evaluate(x, |x| taylor::erf(x.square()))
    }

    /// No result is above 1, so half of the larger aims get an argument just short of saturation.
    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if log2 > 0.0 && s.one_in(2) {
            s.uniform(0.0, 6.5)
        } else {
            of_size(log2)
        }
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        up_to_one(s)
    }
}

struct Erfc;

impl Unary for Erfc {
    const USUAL: (f64, f64) = (-4.0, 8.0);
    const NEGATED: Negated = Negated::Unrelated;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        from_limits(x, [2.0, 1.0, 0.0])
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        estimates::<N>(x, false).1
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        in_the_limit(x, [2.0, 1.0, UNDERFLOWS])
    }

    fn exact(x: f64) -> Exact {
        if x > FAR {
            Exact::out_of_range(false)
        } else if x < -SATURATED {
            Exact::beside(2.0, false)
        } else if x.abs() < TINY {
            Exact::beside(1.0, x < 0.0)
        } else {
            evaluate(x, |ball| complement(ball.square(), x < 0.0))
        }
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if log2 < -6.0 {
            tail_at(log2, 0.0)
        } else if s.one_in(2) {
            s.uniform(-6.5, 2.0)
        } else {
            small(s, s.format.precision() + 2)
        }
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        small(s, s.format.precision())
    }
}

/// x·erfc(−x / √2) / 2, which has the sign of x.
struct Gelu;

impl Unary for Gelu {
    const USUAL: (f64, f64) = (-10.0, 10.0);
    const NEGATED: Negated = Negated::Unrelated;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        from_limits(x, [0.0, 0.0, f64::INFINITY]).copysign(x)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        // erfc clamps its argument, so the factor x is clamped too, or the product could be too
        // large.
        let ((m, e), erfc) = (split(x.max(-40.0)), estimates::<N>(-x, true).1);
        Estimate::of(N::of(m) * N::from_parts(erfc.value), e - 1 + erfc.exponent)
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        gated::outlying(x)
    }

    fn exact(x: f64) -> Exact {
        if x < -FAR * SQRT_2 {
            Exact::out_of_range(false)
        } else if x > SATURATED * SQRT_2 {
            Exact::beside(x, false)
        } else if x.abs() < TINY {
            Exact::beside(x.abs(), x > 0.0).scaled(-1)
        } else {
            evaluate(x.abs(), |size| {
                (complement(size.square().scaled(-1), x > 0.0) * size).scaled(-1)
            })
        }
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if log2 > -6.0 {
            of_size(log2)
        } else if s.one_in(2) {
            -SQRT_2 * tail_at(log2 + 0.5, 1.0)
        } else {
            of_size(log2 + 1.0) * s.sign()
        }
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        small(s, s.format.precision() - 3)
    }

    fn constructed(s: &mut Sampler) -> Option<f64> {
        Some(gated::odd_subnormal(s))
    }
}

//! `silu` and `gelu_tanh`. Each is x·sigmoid(g), for an odd and rising g(x) that is called its *gate*.
//!
//! By Lindemann and Weierstrass, only silu(0) is rational. No result of `gelu_tanh` is known to be a
//! binary fraction, nor is it proved that none is. If one were, the oracle would never return.
//!
//! The estimates are good to 2^-43.3 or 2^-81.5. The gate of `gelu_tanh` has under five roundings and is
//! below 107 or 750 for results in range, which adds 2^-44 or 2^-88 to the error of `sigmoid`.

use super::{
    logistic::sigmoid,
    record::Record,
    unary::{
        FAR, Negated, SATURATED, TINY, UNDERFLOWS, UNSATURATED, Unary, from_limits, in_the_limit,
        of_size, record, small,
    },
};
use crate::{
    Exact,
    arith::{
        ball::{Ball, evaluate},
        double_word::DoubleWord,
        estimate::{Estimate, ln, split},
        number::Number,
        taylor,
    },
    format::scale,
    sampler::Sampler,
};
use std::{f64::consts::LN_2, marker::PhantomData, ops::RangeInclusive};

pub(super) const SILU: Record = record::<Gated<Identity>>("silu");
pub(super) const GELU_TANH: Record = record::<Gated<Cubic>>("gelu_tanh");

trait Gate {
    /// At minus this, every format has underflowed, and the gate is still above −800.
    const REACH: f64;

    fn estimate<N: Number>(x: f64) -> N;

    fn exact(x: Ball) -> Ball;

    /// The x at which the gate is g, for a g of at least 3.
    fn inverse(g: f64) -> f64;
}

struct Identity;

impl Gate for Identity {
    const REACH: f64 = 790.0;

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> N {
        N::of(x)
    }

    fn exact(x: Ball) -> Ball {
        x
    }

    fn inverse(g: f64) -> f64 {
        g
    }
}

/// √(8/π)·(x + 0.044715·x³), since (1 + tanh z)/2 is sigmoid(2z).
struct Cubic;

const SLOPE: DoubleWord = DoubleWord::new(1.595_769_121_605_730_8, -9.969_308_809_110_92e-17);
const BEND: DoubleWord = DoubleWord::new(0.044_715, 2.196_021_142_708_559_5e-18);

impl Gate for Cubic {
    const REACH: f64 = 22.0;

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> N {
        let x = N::of(x);
        N::from_parts(SLOPE) * (x + N::from_parts(BEND) * (x * x) * x)
    }

    fn exact(x: Ball) -> Ball {
        let slope = (Ball::from(8.0) / taylor::pi(x.bits)).sqrt();
        (x.square() * 44_715.0 / 1e6 + 1.0) * x * slope
    }

    /// By Newton's method, from above.
    fn inverse(g: f64) -> f64 {
        let slope = |x: f64| SLOPE.hi * (1.0 + 3.0 * BEND.hi * x * x);
        let step = |x: f64, _| x - (Self::estimate::<f64>(x) - g) / slope(x);
        (0..10).fold(Self::REACH, step)
    }
}

/// [`Unary::outlying`] for x times a factor that rises from 0 through ½ at zero to 1.
#[inline(always)]
pub(super) fn outlying(x: f64) -> Estimate {
    let mut estimate = in_the_limit(x, [UNDERFLOWS, 0.5 * x.abs(), x]);
    // Half of x may be a midpoint, and then the sign of the positive term in x² decides.
    estimate.value.lo = if x.abs() < 1.0 {
        0.4 * x * x.abs()
    } else {
        0.0
    };
    estimate
}

/// An odd number of the least subnormal, half of which is a midpoint.
pub(super) fn odd_subnormal(s: &mut Sampler) -> f64 {
    let odd = s.of_any_length(s.format.precision()) | 1;
    scale(odd as f64, s.format.least_exponent()) * s.sign()
}

struct Gated<G>(PhantomData<G>);

impl<G: Gate> Unary for Gated<G> {
    const USUAL: (f64, f64) = (-10.0, 10.0);
    const NEGATED: Negated = Negated::Unrelated;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        from_limits(x, [0.0, 0.0, f64::INFINITY]).copysign(x)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let x = x.max(-G::REACH);
        let ((m, e), factor) = (split(x), sigmoid(G::estimate::<N>(x.min(G::REACH))));
        Estimate::of(N::of(m) * N::from_parts(factor.value), e + factor.exponent)
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        outlying(x)
    }

    fn exact(x: f64) -> Exact {
        let gate = G::estimate::<f64>(x);
        // The factor x is below e^10 there.
        if gate < -FAR - 10.0 {
            Exact::out_of_range(false)
        } else if gate > SATURATED {
            Exact::beside(x, false)
        } else if x.abs() < TINY {
            Exact::beside(x.abs(), x > 0.0).scaled(-1)
        } else {
            evaluate(x, |ball| {
                ball.clone() * x.signum() / (taylor::exp(-G::exact(ball)) + 1.0)
            })
        }
    }

    /// A small result lies in the left tail or next to zero. A quarter of the large aims get an argument
    /// just short of saturation.
    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if log2 > -6.0 && s.one_in(4) {
            G::inverse(s.uniform(3.0, 0.8 * f64::from(s.format.precision())))
        } else if log2 > -6.0 {
            of_size(log2)
        } else if s.one_in(2) {
            -(0..6).fold(1.0, |x, _| G::inverse(ln(x) - log2 * LN_2))
        } else {
            of_size(log2 + 1.0) * s.sign()
        }
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        small(s, s.format.precision() - 3)
    }

    /// An odd subnormal, or for `silu` an x of few bits for which x/2 + x²/4 is a midpoint.
    fn constructed(s: &mut Sampler) -> Option<f64> {
        if G::estimate::<f64>(1.0) != 1.0 || s.one_in(2) {
            return Some(odd_subnormal(s));
        }
        let p = s.format.precision();
        let odd = s.of_any_length(p / 5) | 1;
        Some(scale(odd as f64, odd.ilog2() as i32 + 1 - p) * s.sign())
    }
}

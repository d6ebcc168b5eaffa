//! `log`, `log2`, `log10` and `log1p`. A logarithm of a float is rational only if it is whole.

use super::{
    exponentials::{NATURAL, ln_of_base, powers_of_five, within_three},
    record::Record,
    unary::{NOT_TINY, Negated, TINY, Unary, large, of_size, record, small, square_on_midpoint},
};
use crate::{
    Exact, Format,
    Limit::Ulp,
    arith::{
        ball::{Ball, evaluate},
        big::odd_parts,
        double_word::DoubleWord,
        elementary::{linear_if_tiny, ln_1p},
        estimate::{Estimate, ln, ln_in_parts},
        number::Number,
        screen::ORDINARY,
        taylor,
    },
    format::scale,
    sampler::Sampler,
};
use std::ops::RangeInclusive;

pub(super) const LOG: Record = within_three(record::<Log<NATURAL>>("log").hip(1, 1));
pub(super) const LOG2: Record = within_three(record::<Log<2>>("log2").hip(1, 1));
pub(super) const LOG10: Record = within_three(record::<Log<10>>("log10").hip(2, 1));
pub(super) const LOG1P: Record =
    record::<Log1p>("log1p")
        .hip(1, 1)
        .opencl([2.0, 3.0], [2.0, 4.0], Ulp(2.0));

/// The size of the special values of a logarithm with these arguments for −∞ and for zero.
#[inline(always)]
fn special_size(x: f64, pole: f64, root: f64) -> f64 {
    if x < pole {
        f64::NAN
    } else if (x == pole) | (x == f64::INFINITY) {
        f64::INFINITY
    } else if x == root {
        0.0
    } else {
        ORDINARY
    }
}

fn power_of_ten(n: i32) -> f64 {
    format!("1e{n}").parse().expect("a float literal")
}

struct Log<const BASE: u8>;

impl<const BASE: u8> Unary for Log<BASE> {
    const USUAL: (f64, f64) = (0.01, 100.0);
    const NEGATED: Negated = Negated::Undefined;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        let size = special_size(x, 0.0, 1.0);
        if x == 0.0 { -size } else { size }
    }

    /// The logarithm that `pow` uses, and one division: 2^-49 or 2^-88.
    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let ln = if N::HAS_LOW {
            N::from_parts(ln_in_parts(x))
        } else {
            N::of(ln(x))
        };
        let factor = N::of(1.0) / N::from_parts(ln_of_base(BASE));
        Estimate::of(if BASE == NATURAL { ln } else { ln * factor }, 0)
    }

    fn exact(x: f64) -> Exact {
        let (odd, e) = odd_parts(x);
        let power_of_five = u32::try_from(e).ok().and_then(|e| 5_u64.checked_pow(e));
        match BASE {
            NATURAL => evaluate(x, taylor::ln),
            2 if odd == 1 => f64::from(e).into(),
            2 => evaluate(x, |x| taylor::ln(x.clone()) / taylor::ln_2(x.bits)),
            _ if power_of_five == Some(odd) => f64::from(e).into(),
            _ => evaluate(x, |x| {
                taylor::ln(x.clone()) / taylor::ln(Ball::of(10.0, x.bits))
            }),
        }
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if s.one_in(2) {
            1.0 + small(s, s.format.precision())
        } else {
            of_size(log2)
        }
    }

    fn exact_input(s: &mut Sampler) -> f64 {
        match BASE {
            NATURAL => 1.0,
            2 => scale(1.0, s.exponent()),
            _ => power_of_ten(s.integer(0, powers_of_five(s.format.precision()))),
        }
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        large(s, s.format.min_exponent())
    }

    fn constructed(s: &mut Sampler) -> Option<f64> {
        (BASE == NATURAL).then(|| 1.0 + square_on_midpoint(s))
    }

    /// The powers of ten for `log10`, and else the powers of two.
    fn landmarks(format: Format) -> Vec<f64> {
        let exponents = format.least_exponent()..=format.max_exponent();
        match BASE {
            10 => exponents.step_by(3).map(|e| power_of_ten(e / 3)).collect(),
            _ => exponents.map(|e| scale(1.0, e)).collect(),
        }
    }
}

struct Log1p;

impl Unary for Log1p {
    const USUAL: (f64, f64) = (-0.9, 10.0);
    const NEGATED: Negated = Negated::Unrelated;
    const MODERATE: RangeInclusive<f64> = NOT_TINY;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        special_size(x, -1.0, 0.0).copysign(x)
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let size = ln_1p(N::of(x)).times(1_f64.copysign(x));
        linear_if_tiny::<N>(x, DoubleWord::of(1.0), Estimate::of(size, 0))
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        Estimate::of(x.abs(), 0)
    }

    fn exact(x: f64) -> Exact {
        if x.abs() < TINY {
            Exact::beside(x.abs(), x < 0.0)
        } else {
            evaluate(x, taylor::ln_1p).negated_if(x < 0.0)
        }
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        match s.below(4) {
            0 => small(s, s.format.precision()).abs() - 1.0,
            _ if log2 < 0.0 => of_size(log2) * s.sign(),
            _ => of_size(log2),
        }
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        if s.one_in(2) {
            large(s, 0)
        } else {
            small(s, s.format.precision() - 3)
        }
    }

    fn constructed(s: &mut Sampler) -> Option<f64> {
        Some(square_on_midpoint(s))
    }
}

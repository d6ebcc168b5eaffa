//! `exp`, `exp2`, `exp10` and `expm1`. By Lindemann and Weierstrass, e^x is transcendental for any
//! float but zero. The other two are powers.

use super::{
    powers::exact_power,
    record::Record,
    unary::{
        FAR, Negated, OVERFLOWS, SATURATED, TINY, UNDERFLOWS, UNSATURATED, Unary, from_limits,
        in_the_limit, of_size, record, small, square_on_midpoint,
    },
};
use crate::{
    Exact, Format,
    Limit::Ulp,
    arith::{
        ball::evaluate,
        double_word::DoubleWord,
        elementary::{Exponential, NEGLIGIBLE, linear_if_tiny, ln_1p},
        estimate::{Estimate, LN_2_PARTS},
        number::Number,
        taylor,
    },
    format::two_to,
    sampler::Sampler,
};
use std::{
    f64::consts::{LN_2, LN_10},
    ops::RangeInclusive,
};

/// With OpenCL's limits for most exponentials and logarithms.
pub(super) const fn within_three(record: Record) -> Record {
    record.opencl([2.0, 3.0], [3.0, 4.0], Ulp(3.0))
}

pub(super) const EXP: Record = within_three(record::<Exp<NATURAL>>("exp").hip(2, 1));
pub(super) const EXP2: Record = within_three(record::<Exp<2>>("exp2").hip(2, 1));
pub(super) const EXP10: Record = within_three(record::<Exp<10>>("exp10").hip(2, 1));
pub(super) const EXPM1: Record = within_three(record::<Expm1>("expm1").hip(1, 1));

/// Stands for the base e.
pub(super) const NATURAL: u8 = 0;

const LN_10_PARTS: DoubleWord = DoubleWord::new(LN_10, -2.170_756_223_382_249_4e-16);

pub(super) const fn ln_of_base(base: u8) -> DoubleWord {
    match base {
        NATURAL => DoubleWord::of(1.0),
        2 => LN_2_PARTS,
        _ => LN_10_PARTS,
    }
}

/// The greatest n for which 5^n has at most `bits` bits.
pub(super) fn powers_of_five(bits: i32) -> i32 {
    (1_u64 << bits).ilog(5) as i32
}

struct Exp<const BASE: u8>;

impl<const BASE: u8> Unary for Exp<BASE> {
    const USUAL: (f64, f64) = if BASE == 10 {
        (-9.0, 9.0)
    } else {
        (-20.0, 20.0)
    };
    const NEGATED: Negated = Negated::Unrelated;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        from_limits(x, [0.0, 1.0, f64::INFINITY])
    }

    /// The product with the base's logarithm makes the reduction's error twice as large: 2^-44.2 or
    /// 2^-82.
    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let t = match BASE {
            NATURAL => N::of(x),
            _ => N::of(x.clamp(-FAR, FAR)) * N::from_parts(ln_of_base(BASE)),
        };
        Exponential::of(t).estimate()
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        in_the_limit(x, [UNDERFLOWS, 1.0, OVERFLOWS])
    }

    fn exact(x: f64) -> Exact {
        if BASE != NATURAL {
            exact_power(BASE.into(), x, 1)
        } else if x.abs() > FAR {
            Exact::out_of_range(x > 0.0)
        } else if x.abs() < TINY {
            Exact::beside(1.0, x > 0.0)
        } else {
            evaluate(x, taylor::exp)
        }
    }

    fn aim(_: &mut Sampler, log2: f64) -> f64 {
        log2 * (LN_2 / ln_of_base(BASE).hi)
    }

    fn exact_input(s: &mut Sampler) -> f64 {
        let format = s.format;
        f64::from(match BASE {
            NATURAL => 0,
            2 => s.integer(format.least_exponent() - 1, format.max_exponent()),
            _ => s.integer(0, powers_of_five(format.precision() + 1)),
        })
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        small(s, s.format.precision())
    }

    /// The integers whose powers are in range.
    fn landmarks(format: Format) -> Vec<f64> {
        let last = f64::from(2 - format.least_exponent()) * (LN_2 / ln_of_base(BASE).hi);
        (1..=last as i32 + 1).map(f64::from).collect()
    }
}

struct Expm1;

impl Unary for Expm1 {
    const USUAL: (f64, f64) = (-5.0, 5.0);
    const NEGATED: Negated = Negated::Unrelated;
    const MODERATE: RangeInclusive<f64> = UNSATURATED;

    /// Ordinary results have the sign of x too.
    #[inline(always)]
    fn special(x: f64) -> f64 {
        from_limits(x, [1.0, 0.0, f64::INFINITY]).copysign(x)
    }

    /// (1 + f)·2^k − 1 = f·2^k + (2^k − 1), which has at most twice the error of f: 2^-45 or
    /// 2^-80.5.
    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let Exponential { fraction, exponent } = Exponential::of(N::of(x));
        let [power, one] = [exponent, -exponent].map(|e| two_to(e.clamp(-NEGLIGIBLE, 0)));
        let value = fraction.times(power) + (N::of(power) - N::of(one));
        let size = Estimate::of(value.times(1_f64.copysign(x)), exponent.max(0));
        linear_if_tiny::<N>(x, DoubleWord::of(1.0), size)
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        in_the_limit(x, [1.0, x.abs(), OVERFLOWS])
    }

    fn exact(x: f64) -> Exact {
        if x > FAR {
            Exact::out_of_range(true)
        } else if x < -SATURATED {
            Exact::beside(1.0, false)
        } else if x.abs() < TINY {
            Exact::beside(x.abs(), x > 0.0)
        } else {
            evaluate(x, taylor::exp_m1).negated_if(x < 0.0)
        }
    }

    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if log2 > 64.0 {
            log2 * LN_2
        } else {
            ln_1p(of_size(log2)) * s.sign()
        }
    }

    fn constructed(s: &mut Sampler) -> Option<f64> {
        Some(square_on_midpoint(s))
    }
}

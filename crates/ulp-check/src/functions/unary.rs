//! What the transcendental functions of one argument share.

use super::{
    constructed::sign_base,
    record::{ALL_SIZES, Definition, Drawn, Record, loops},
    search::toward_midpoint,
};
use crate::{
    Exact, Format, Shape,
    arith::{
        estimate::{Arithmetic, Estimate, exp},
        number::Number,
        screen::ORDINARY,
    },
    format::{scale, two_to},
    sampler::Sampler,
};
use std::{f64::consts::LN_2, marker::PhantomData, ops::RangeInclusive};

/// What becomes of a function when its argument is negated.
#[derive(PartialEq)]
pub(super) enum Negated {
    /// It is odd or even.
    Mirrored,
    Unrelated,
    Undefined,
}

/// A [`Definition`] with one argument. Where an error is stated, it is relative, and is given first
/// for `f64` and then for double words.
pub(super) trait Unary {
    const USUAL: (f64, f64);
    const NEGATED: Negated;

    /// An argument with an exact result.
    const EXACT_AT: f64 = 0.0;

    const MODERATE: RangeInclusive<f64> = ALL_SIZES;

    fn special(x: f64) -> f64;

    fn estimate<N: Number>(x: f64) -> Estimate;

    fn outlying(_: f64) -> Estimate {
        Estimate::of(f64::NAN, 0)
    }

    fn exact(x: f64) -> Exact;

    fn aim(_: &mut Sampler, log2: f64) -> f64 {
        of_size(log2)
    }

    fn exact_input(_: &mut Sampler) -> f64 {
        Self::EXACT_AT
    }

    /// Where most searches for a hard input start. Others start in the usual range, or anywhere.
    fn hard_start(s: &mut Sampler) -> f64 {
        small(s, s.format.precision() / 2 - 2)
    }

    /// A hard input that no search would find.
    fn constructed(_: &mut Sampler) -> Option<f64> {
        None
    }

    fn landmarks(_: Format) -> Vec<f64> {
        Vec::new()
    }
}

struct Defined<U>(PhantomData<U>);

pub(super) const fn record<U: Unary>(name: &'static str) -> Record {
    Record::new::<Defined<U>>(name)
}

impl<U: Unary> Definition for Defined<U> {
    const SHAPE: Shape = Shape::Unary;
    const USUAL: [(f64, f64); 2] = [U::USUAL; 2];
    const MODERATE: RangeInclusive<f64> = U::MODERATE;

    #[inline(always)]
    fn special(args: &[f64]) -> f64 {
        if args[0].is_nan() {
            f64::NAN
        } else {
            U::special(args[0])
        }
    }

    #[inline(always)]
    fn estimate<A: Arithmetic>(args: &[f64]) -> Estimate {
        U::estimate::<A>(args[0])
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        U::outlying(x)
    }

    fn exact(args: &[f64]) -> Exact {
        U::exact(args[0])
    }

    fn aim(s: &mut Sampler, log2: f64) {
        let x = U::aim(s, log2);
        s.push(x);
    }

    fn exact_input(s: &mut Sampler) {
        let x = U::exact_input(s);
        s.push(x);
    }

    fn hard_input(s: &mut Sampler) {
        if s.one_in(8)
            && let Some(x) = U::constructed(s)
        {
            return s.push(x);
        }
        let start = match s.below(16) {
            0 => {
                let log2 = f64::from(s.exponent()) + s.uniform(0.0, 1.0);
                U::aim(s, log2)
            }
            1..=5 => s.uniform(U::USUAL.0, U::USUAL.1),
            _ => U::hard_start(s),
        };
        s.push(start);
        toward_midpoint(s, loops::<Self>());
    }

    fn add_signs(s: &mut Sampler, drawn: Drawn) {
        match U::NEGATED {
            Negated::Unrelated if drawn != Drawn::Sizes => {}
            Negated::Undefined => sign_base(s, false, drawn),
            _ => s.either_sign(0),
        }
    }

    fn landmarks(format: Format) -> Vec<f64> {
        with_common_landmarks(format, U::landmarks(format))
    }
}

#[inline(never)]
fn with_common_landmarks(format: Format, own: Vec<f64>) -> Vec<f64> {
    let quarters = (1..65).map(|k| f64::from(k) / 4.0);
    // Where a term of a series becomes negligible.
    let powers = (3..format.precision() + 3).map(|k| two_to(-k));
    quarters.chain(powers).chain(own).collect()
}

/// 2^`log2`.
pub(super) fn of_size(log2: f64) -> f64 {
    exp(log2 * LN_2).to_f64()
}

/// A number of either sign whose size is in one of the `depth` binades below 1.
pub(super) fn small(s: &mut Sampler, depth: i32) -> f64 {
    scale(s.uniform(1.0, 2.0), -s.integer(1, depth)) * s.sign()
}

/// A positive number in any binade from 2^`low` up.
pub(super) fn large(s: &mut Sampler, low: i32) -> f64 {
    scale(s.uniform(1.0, 2.0), s.integer(low, s.format.max_exponent()))
}

/// A number of either sign in any binade below 1.
pub(super) fn up_to_one(s: &mut Sampler) -> f64 {
    small(s, -s.format.min_exponent())
}

/// 2^`log2` if that is below 1, and else a number just below 1.
pub(super) fn within_one(s: &mut Sampler, log2: f64) -> f64 {
    if log2 < 0.0 {
        of_size(log2)
    } else {
        1.0 - small(s, s.format.precision()).abs()
    }
}

/// A short d for which d ± d²/2 is a midpoint, so that only the cubic term decides the rounding.
pub(super) fn square_on_midpoint(s: &mut Sampler) -> f64 {
    let p = s.format.precision();
    let odd = s.of_any_length(p / 8) | 1;
    scale(odd as f64, odd.ilog2() as i32 + 1 - p) * s.sign()
}

/// The special values of an odd function that is zero only at zero and tends to `limit`.
#[inline(always)]
pub(super) fn odd(x: f64, limit: f64) -> f64 {
    from_limits(x.abs(), [limit, 0.0, limit]).copysign(x)
}

/// The special values of a function that has them only at −∞, ±0 and +∞.
#[inline(always)]
pub(super) fn from_limits(x: f64, [below, zero, above]: [f64; 3]) -> f64 {
    if x == 0.0 {
        zero
    } else if x == f64::INFINITY {
        above
    } else if x == f64::NEG_INFINITY {
        below
    } else {
        ORDINARY
    }
}

/// The sizes at which the second term of a series can change an `f64`.
pub(super) const NOT_TINY: RangeInclusive<f64> = 1.0 / (1_u64 << 52) as f64..=f64::INFINITY;

/// Those sizes, as far as an exponential stays within the range of `f32`.
pub(super) const UNSATURATED: RangeInclusive<f64> = *NOT_TINY.start()..=256.0;

/// The estimate for a tiny x, `near_zero`, or for a huge one, the limit at that infinity.
#[inline(always)]
pub(super) fn in_the_limit(x: f64, [below, near_zero, above]: [f64; 3]) -> Estimate {
    let limit = if x < 0.0 { below } else { above };
    Estimate::of(if x.abs() < 1.0 { near_zero } else { limit }, 0)
}

/// Estimates that stand for results outside the range of `f32`.
pub(super) const OVERFLOWS: f64 = 1e100;
pub(super) const UNDERFLOWS: f64 = 1e-100;

/// Below this, x is less than 2^-128, so only its sign matters in 1 + x.
pub(super) const TINY: f64 = 1.0 / (1_u128 << 127) as f64 / 32.0;

/// The same for 1 + 5x².
pub(super) const TINY_SQUARED: f64 = 1.0 / (1_u128 << 67) as f64;

/// Above this, the same holds for 1 + 2e^-x.
pub(super) const SATURATED: f64 = 92.0;

/// Above this, e^x is beyond 2^16384, where [`Exact`] saturates.
pub(super) const FAR: f64 = 11_360.0;

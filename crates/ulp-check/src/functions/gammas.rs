//! `lgamma` and `tgamma`. The only results known to be binary fractions are the factorials and
//! ln 1. It is not proved that there is no other. If there were, the oracle would never return, but it
//! would give no wrong answer.

use super::{
    record::Record,
    unary::{Negated, OVERFLOWS, TINY, UNDERFLOWS, Unary, of_size, record, small},
};
use crate::{
    Exact, Format,
    Limit::Ulp,
    arith::{
        ball::evaluate,
        big::odd_parts,
        double_word::DoubleWord,
        estimate::{Estimate, ln},
        gamma::{gamma, ln_gamma, ln_gamma_ball, ln_gamma_through_zeros},
        number::{Number, select},
        screen::ORDINARY,
        taylor,
    },
    format::two_to,
    sampler::Sampler,
};
use dashu_int::UBig;
use std::{f64::consts::LN_2, ops::RangeInclusive};

/// OpenCL sets no limit, and HIP's does not hold from −11.0001 to −2.2637.
pub(super) const LGAMMA: Record = record::<Lgamma>("lgamma");
pub(super) const TGAMMA: Record =
    record::<Tgamma>("tgamma")
        .hip(5, 10)
        .opencl([4.0, 4.0], [16.0, 16.0], Ulp(16.0));

/// Above this, Γ(x) is beyond 2^16384 and |Γ(−x)| is below 2^-16384.
const FAR: f64 = 1770.0;

/// Whether x is zero, a negative integer or −∞.
#[inline(always)]
fn is_pole(x: f64) -> bool {
    (x <= 0.0) & (x.floor() == x)
}

/// The argument between two others at which ln |Γ| rises through `level`, to the last bit.
fn crossing(level: f64, mut below: f64, mut above: f64) -> f64 {
    loop {
        let middle = below.midpoint(above);
        if middle == below || middle == above {
            return middle;
        }
        if ln_gamma::<DoubleWord>(middle).to_f64() < level {
            below = middle;
        } else {
            above = middle;
        }
    }
}

/// The zeros of ln |Γ| below −2, two between each two poles. From the last on, every `f64` next to a
/// zero is next to a pole.
const ZEROS: i32 = 34;

fn negative_zero(k: i32) -> f64 {
    let middle = -2.5 - f64::from(k / 2);
    crossing(0.0, middle, middle + 0.5 - f64::from(k % 2))
}

/// A number at any distance from `centre`, down to one ULP.
fn next_to(s: &mut Sampler, centre: f64) -> f64 {
    centre + centre * small(s, s.format.precision())
}

/// The poles that have a result in range next to them, which include the finite factorials.
fn integers(format: Format) -> impl Iterator<Item = f64> {
    (17..if format == Format::F64 { 186 } else { 44 }).map(f64::from)
}

struct Lgamma;

impl Unary for Lgamma {
    const USUAL: (f64, f64) = (0.0, 100.0);
    const NEGATED: Negated = Negated::Unrelated;
    /// At other sizes no `f32` has a result below 0.57 in size.
    const MODERATE: RangeInclusive<f64> = 0.5..=12.0;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        if is_pole(x) | (x == f64::INFINITY) {
            f64::INFINITY
        } else if (x == 1.0) | (x == 2.0) {
            0.0
        } else {
            ORDINARY
        }
    }

    /// The terms cancel next to the zeros, so every format takes double words. Next to the negative
    /// ones, even those leave the result to `exact`. The others are good to 2^-51 or 2^-73.
    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        let Estimate { value, exponent } = ln_gamma_through_zeros(x);
        let has_cancelled =
            (x < 0.0) & (value.hi.abs() < two_to(if N::HAS_LOW { -6 } else { -28 }));
        let value = select(has_cancelled, N::of(f64::NAN), N::from_parts(value));
        Estimate::of(value, exponent)
    }

    /// It is good to 2^-41.
    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        ln_gamma::<f64>(x)
    }

    fn exact(x: f64) -> Exact {
        evaluate(x, |ball| ln_gamma_ball(x, ball.bits))
    }

    /// No result is below 2^−p or so, so the small aims get an argument next to a zero or a pole, or a
    /// negative one of any size.
    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if log2 > 8.0 {
            // Solves x·(ln x − 1) = 2^log2.
            let step = |size: f64, _| log2 - ln(size * LN_2 - 1.0) / LN_2;
            return of_size((0..8).fold(log2, step));
        }
        let centre = match s.below(32) {
            0 => negative_zero(s.integer(0, ZEROS - 1)),
            1..=8 => -f64::from(s.integer(1, 40)),
            9..=16 => f64::from(s.integer(1, 2)),
            17..=24 => return s.uniform(-12.0, 12.0),
            _ => return -of_size(s.uniform(0.0, s.format.precision().into())),
        };
        next_to(s, centre)
    }

    fn exact_input(s: &mut Sampler) -> f64 {
        s.integer(1, 2).into()
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        match s.below(4) {
            0 => s.uniform(-20.0, 0.0),
            1 => small(s, 2 * s.format.precision()),
            2 => f64::from(s.integer(1, 2)) + small(s, s.format.precision() / 4),
            _ => s.uniform(0.0, 10.0),
        }
    }

    /// A few floats from a zero, where the terms cancel to their last bit.
    fn constructed(s: &mut Sampler) -> Option<f64> {
        let zero = match s.integer(-2, 9) {
            k @ ..0 => f64::from(-k),
            k => negative_zero(k),
        };
        let steps = f64::from(s.integer(-64, 64));
        (s.one_in(2)).then(|| zero * (1.0 + steps * two_to(-s.format.precision())))
    }

    fn landmarks(format: Format) -> Vec<f64> {
        let zeros = (0..ZEROS).map(|k| -negative_zero(k));
        // The last float that is not an integer.
        let last = two_to(format.precision() - 1) - 0.5;
        zeros.chain(integers(format)).chain([last]).collect()
    }
}

struct Tgamma;

impl Unary for Tgamma {
    const USUAL: (f64, f64) = (0.0, 10.0);
    const NEGATED: Negated = Negated::Unrelated;
    const MODERATE: RangeInclusive<f64> = f64::EPSILON..=64.0;

    #[inline(always)]
    fn special(x: f64) -> f64 {
        if (x == 0.0) | (x == f64::INFINITY) {
            f64::INFINITY.copysign(x)
        } else if is_pole(x) {
            f64::NAN
        } else if (x < 0.0) & (x.floor() != 2.0 * (0.5 * x.floor()).floor()) {
            -ORDINARY
        } else {
            ORDINARY
        }
    }

    #[inline(always)]
    fn estimate<N: Number>(x: f64) -> Estimate {
        gamma::<N>(x)
    }

    #[inline(always)]
    fn outlying(x: f64) -> Estimate {
        let limit = if x < 0.0 { UNDERFLOWS } else { OVERFLOWS };
        Estimate::of(if x.abs() < 1.0 { 1.0 / x.abs() } else { limit }, 0)
    }

    fn exact(x: f64) -> Exact {
        let (odd, exponent) = odd_parts(x);
        if x.abs() > FAR {
            Exact::out_of_range(x > 0.0)
        } else if exponent >= 0 {
            Exact::from_integer(&(1..x as u32).map(UBig::from).product(), 0, false)
        } else if odd == 1 && x.abs() < TINY {
            // Γ(x) is 1/x − 0.577…
            Exact::beside(1.0, x < 0.0).scaled(-exponent)
        } else {
            evaluate(x, |ball| taylor::exp(ln_gamma_ball(x, ball.bits)))
        }
    }

    /// A large result comes from a large argument or a tiny one, and a small one from a negative argument.
    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if log2 > 0.0 && s.one_in(3) {
            return of_size(-log2) * s.sign();
        }
        // Solves ln Γ(z) = level by Newton's method.
        let level = log2.abs() * LN_2;
        let step = |z: f64, _| z - (ln_gamma::<f64>(z).to_f64() - level) / ln(z - 0.5);
        let z = (0..8).fold(3.0 + level / 4.0, step);
        if log2 > 0.0 {
            z
        } else if s.one_in(4) {
            let pole = -z.round() - f64::from(s.integer(0, 6));
            next_to(s, pole)
        } else {
            s.uniform(0.0, 2.0) - z
        }
    }

    /// A factorial that is a float or a midpoint.
    fn exact_input(s: &mut Sampler) -> f64 {
        let last = match s.format.precision() {
            53 => 23,
            24 => 14,
            _ => 9,
        };
        s.integer(1, last).into()
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        match s.below(4) {
            0 => s.uniform(-6.0, 0.0),
            1 => f64::from(s.integer(1, 2)) + small(s, s.format.precision() / 2),
            2 => small(s, 2 * s.format.precision()),
            _ => s.uniform(0.0, 4.0),
        }
    }

    /// Just below a power of two, 1/x is within 2^−p ULP of a midpoint, and Euler's constant is of that
    /// size for an x near 2^−2p.
    fn constructed(s: &mut Sampler) -> Option<f64> {
        let p = s.format.precision();
        let below_one = 1.0 - f64::from(2 * s.integer(0, 3) + 1) * two_to(-p);
        let depth = s
            .integer(3 * p / 2, 2 * p + 12)
            .min(-s.format.min_exponent());
        Some(below_one * two_to(-depth) * s.sign())
    }

    fn landmarks(format: Format) -> Vec<f64> {
        integers(format).flat_map(|n| [n, n + 0.5]).collect()
    }
}

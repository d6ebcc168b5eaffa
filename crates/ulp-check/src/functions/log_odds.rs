//! `logit` and `logaddexp`. By Lindemann and Weierstrass, of all finite arguments only logit(½) has a
//! rational result.

use super::{
    record::{Definition, Drawn, Record, loops},
    search::toward_midpoint,
    unary::{FAR, Negated, Unary, of_size, record, small, up_to_one, within_one},
};
use crate::{
    Exact, Format, Shape,
    arith::{
        ball::{Ball, evaluate},
        double_word::DoubleWord,
        elementary::{Exponential, NEGLIGIBLE, ln_1p},
        estimate::{Arithmetic, Estimate, LN_2_PARTS, OUT_OF_RANGE, ln, split},
        number::{Number, select},
        screen::ORDINARY,
        taylor,
    },
    format::{scale, two_to},
    sampler::Sampler,
};
use std::f64::consts::{LN_2, LOG2_E};

pub(super) const LOGIT: Record = record::<Logit>("logit");
pub(super) const LOGADDEXP: Record = Record::new::<LogAddExp>("logaddexp");

/// With m the lesser of p and 1 − p, its size is ln(1 + (1 − 2m)/m).
struct Logit;

impl Unary for Logit {
    const USUAL: (f64, f64) = (0.0, 1.0);
    const NEGATED: Negated = Negated::Undefined;
    const EXACT_AT: f64 = 0.5;

    #[inline(always)]
    fn special(p: f64) -> f64 {
        let size = if !(0.0..=1.0).contains(&p) {
            f64::NAN
        } else if (p == 0.0) | (p == 1.0) {
            f64::INFINITY
        } else if p == 0.5 {
            0.0
        } else {
            ORDINARY
        };
        size.copysign(p - 0.5)
    }

    /// A negligible m is raised by whole binades, lest the quotient overflow. It is good to 2^-48.5
    /// or 2^-85.9.
    #[inline(always)]
    fn estimate<N: Number>(p: f64) -> Estimate {
        let (significand, exponent) = split(p.min(1.0 - p));
        let raised = exponent.clamp(-NEGLIGIBLE, 0);
        let m = N::of(significand * two_to(raised));
        let binades = N::of((raised - exponent).into()) * N::from_parts(LN_2_PARTS);
        Estimate::of(ln_1p((N::of(1.0) - m.times(2.0)) / m) + binades, 0)
    }

    fn exact(p: f64) -> Exact {
        evaluate(p.min(1.0 - p), |m| {
            taylor::ln_1p((-m.clone().scaled(1) + 1.0) / m)
        })
    }

    /// Next to 0, ½ or 1.
    fn aim(s: &mut Sampler, log2: f64) -> f64 {
        if s.one_in(3) {
            0.5 + small(s, s.format.precision()) / 2.0
        } else {
            within_one(s, log2)
        }
    }

    fn hard_start(s: &mut Sampler) -> f64 {
        if s.one_in(2) {
            0.5 + small(s, s.format.precision() / 2 - 2) / 2.0
        } else {
            up_to_one(s).abs()
        }
    }

    /// ½ ± 2^-k and 1 − 2^-k.
    fn landmarks(format: Format) -> Vec<f64> {
        let around = |k: i32| [0.5 - two_to(-k), 0.5 + two_to(-k), 1.0 - two_to(-k)];
        (3..=format.precision()).flat_map(around).collect()
    }
}

/// With a the greater argument and b the lesser, it is a + ln(1 + e^(b − a)).
struct LogAddExp;

/// ln(1 − e^x), for x < 0: the other argument of a result of zero.
fn complement(x: f64) -> f64 {
    let power = Exponential::of(DoubleWord::of(x));
    if power.exponent == 0 {
        ln(power.fraction.hi)
    } else {
        let binades = (power.exponent + NEGLIGIBLE).min(0);
        scale(ln_1p(-power.small()).hi, binades)
    }
}

/// c ± h, for a float c just below −ln 2. The result is c + ln 2 + h²/2 and less, and the h that cancels it has
/// only p/2 bits. So the result is near 2^(−3p/2).
fn nearly_halves(s: &mut Sampler) -> [f64; 2] {
    let ulp = two_to(-s.format.precision());
    let c = -((LN_2 / ulp).ceil() + s.of_any_length(s.format.precision() / 4) as f64) * ulp;
    let h = ((-2.0 * (c + LN_2 + LN_2_PARTS.lo)).sqrt() / ulp).round() * ulp;
    [c + h, c - h]
}

impl Definition for LogAddExp {
    const SHAPE: Shape = Shape::Binary;
    const USUAL: [(f64, f64); 2] = [(-10.0, 10.0); 2];

    /// An a beside −∞ is left to the other methods unless it is zero, as it might be ±[`ORDINARY`].
    #[inline(always)]
    fn special(args: &[f64]) -> f64 {
        let (a, b) = (args[0].max(args[1]), args[0].min(args[1]));
        if args[0].is_nan() | args[1].is_nan() {
            f64::NAN
        } else if a.is_infinite() | ((a == 0.0) & b.is_infinite()) {
            a + 0.0
        } else {
            ORDINARY
        }
    }

    /// The logarithm is good to 2^-44.5 or 2^-82. If the sum cancels more than 4 or 10 bits of it, there
    /// is no estimate. So the result is good to 2^-40.4 or 2^-71.9.
    #[inline(always)]
    fn estimate<A: Arithmetic>(args: &[f64]) -> Estimate {
        let (a, b) = (args[0].max(args[1]), args[0].min(args[1]));
        let gap = select(
            b - a > -OUT_OF_RANGE,
            A::of(b) - A::of(a),
            A::of(-OUT_OF_RANGE),
        );
        let (power, (significand, binade)) = (Exponential::of(gap), split(a));
        let exponent = binade.max(power.exponent);
        let binades = (power.exponent + NEGLIGIBLE).min(0);
        let logarithm = ln_1p(power.small()).scaled(binades - exponent);
        let first = if a == 0.0 { 0.0 } else { significand };
        let sum = A::of(scale(first.copysign(a), binade - exponent)) + logarithm;
        let most_cancelled = two_to(if A::HAS_LOW { 10 } else { 4 });
        let is_known = sum.hi().abs() * most_cancelled > logarithm.hi();
        Estimate::of(select(is_known, sum, A::of(f64::NAN)), exponent)
    }

    fn exact(args: &[f64]) -> Exact {
        let (a, b) = (args[0].max(args[1]), args[0].min(args[1]));
        if b.is_infinite() {
            a.into()
        } else if a == 0.0 && b < -FAR {
            Exact::out_of_range(false)
        } else if a != 0.0 && (b - a) * LOG2_E < f64::from(split(a).1 - 132) {
            Exact::beside(a, a > 0.0)
        } else {
            evaluate(b, |b| taylor::ln_1p(taylor::exp(b - Ball::from(a))) + a)
        }
    }

    /// Besides results of that size, it draws log p and log(1 − p), with the second up to a few floats or
    /// many away, and arguments that are equal or nearly so.
    fn aim(s: &mut Sampler, log2: f64) {
        let p = s.format.precision();
        let size = of_size(log2.min(s.format.max_exponent().into()));
        let near = |s: &mut Sampler, x: f64| {
            let steps = if s.one_in(2) { 0 } else { s.of_any_length(p) };
            x * (1.0 + scale(steps as f64, -p - 1) * s.sign())
        };
        let [x, y] = match s.below(8) {
            0 if s.one_in(4) => nearly_halves(s),
            0..=2 => {
                let x = if log2 < -1.0 {
                    log2 * LN_2
                } else {
                    ln(s.uniform(0.001, 0.999))
                };
                let x = s.format.decode(s.format.encode(x));
                [x, near(s, complement(x))]
            }
            3 if log2 < 0.0 => [0.0 * s.sign(), log2 * LN_2],
            3 | 4 => {
                let x = if s.one_in(2) {
                    size
                } else {
                    small(s, p) * 16.0
                } * s.sign();
                [x, near(s, x)]
            }
            // The logarithm is anything from the size of x to less than its last place.
            _ => {
                let (x, binades) = (size * s.sign(), log2 - s.uniform(-4.0, f64::from(p + 4)));
                [x, x + binades.min(0.0) * LN_2]
            }
        };
        s.push(x);
        s.push(y);
    }

    fn exact_input(s: &mut Sampler) {
        let x = s.base();
        s.floats.push(x);
        s.either_sign(0);
        s.push(f64::NEG_INFINITY);
    }

    fn hard_input(s: &mut Sampler) {
        let p = s.format.precision();
        if s.one_in(4) {
            // The logarithm is a few ULP of x, and a half.
            let x = if s.one_in(2) {
                up_to_one(s)
            } else {
                small(s, 8) * 16.0
            };
            let x = s.format.decode(s.format.encode(x));
            let halves = (s.of_any_length(p / 4) | 1) as f64;
            let lesser = x + ln(halves) + f64::from(split(x).1 - p) * LN_2;
            s.push(lesser);
            s.push(x);
        } else {
            let y = match s.below(4) {
                0 => 0.0,
                1 => small(s, p),
                _ => s.uniform(-10.0, 10.0),
            };
            let x = y + s.uniform(-10.0, 10.0);
            s.push(x);
            s.push(y);
        }
        toward_midpoint(s, loops::<Self>());
    }

    fn add_signs(s: &mut Sampler, drawn: Drawn) {
        if drawn == Drawn::Sizes {
            s.any_signs();
        } else if s.one_in(2) {
            s.floats.swap(0, 1);
        }
    }
}

//! The gamma function: estimates, and its logarithm on balls.
//!
//! Both raise z = |x| to a w = z + n at which Stirling's series converges well, and divide by
//! z·(z + 1)·…·(z + n − 1). A negative x takes the reflection |Γ(−z)| = π/(z·|sin πz|·Γ(z)).
//!
//! A bound is given first for `f64` and then for double words.

use super::{
    angles::{Angle, PI},
    ball::Ball,
    big::odd_parts,
    double_word::DoubleWord,
    elementary::{Exponential, ln_1p, odd_reciprocals},
    estimate::{Estimate, LN_2_PARTS, split, split_near_one},
    number::{Number, count_down, select, series},
    taylor,
};
use crate::format::two_to;
use dashu_int::IBig;
use std::{borrow::Cow, sync::LazyLock};

const LN_ROOT_TWO_PI: DoubleWord =
    DoubleWord::new(0.918_938_533_204_672_8, -3.878_294_158_067_241_4e-17);

/// |B₂ₖ| / (2k·(2k − 1)), from k = 1.
const STIRLING: [DoubleWord; 12] = [
    DoubleWord::one_over(12),
    DoubleWord::one_over(360),
    DoubleWord::one_over(1260),
    DoubleWord::of(1.0 / 1680.0),
    DoubleWord::of(1.0 / 1188.0),
    DoubleWord::of(691.0 / 360_360.0),
    DoubleWord::of(1.0 / 156.0),
    DoubleWord::of(3617.0 / 122_400.0),
    DoubleWord::of(43_867.0 / 244_188.0),
    DoubleWord::of(174_611.0 / 125_400.0),
    DoubleWord::of(77_683.0 / 5796.0),
    DoubleWord::of(236_364_091.0 / 1_506_960.0),
];

/// Euler's constant, and then ζ(k)/k from k = 2.
#[rustfmt::skip]
const ZETAS: [DoubleWord; 20] = [
    DoubleWord::new(0.5772156649015329, -4.942915152430645e-18),
    DoubleWord::new(0.8224670334241132, 1.520336175199238e-17),
    DoubleWord::new(0.40068563438653143, -2.250747042487504e-18),
    DoubleWord::new(0.27058080842778454, 1.1871280107138412e-17),
    DoubleWord::new(0.20738555102867398, 4.099767328621813e-18),
    DoubleWord::new(0.1695571769974082, 2.2393851330167238e-18),
    DoubleWord::new(0.1440498967688461, 9.623140085232555e-18),
    DoubleWord::of(0.12550966952474304),
    DoubleWord::of(0.11133426586956469),
    DoubleWord::of(0.1000994575127818),
    DoubleWord::of(0.09095401714582904),
    DoubleWord::of(0.083353840546109),
    DoubleWord::of(0.0769325164113522),
    DoubleWord::of(0.07143294629536133),
    DoubleWord::of(0.06666870588242046),
    DoubleWord::of(0.06250095514121304),
    DoubleWord::of(0.058823978658684585),
    DoubleWord::of(0.055555767627403614),
    DoubleWord::of(0.05263167937961666),
    DoubleWord::of(0.05000004769810169),
];

/// ln x, for x > 0. It is good to 2^-49 or 2^-88 of the larger of itself and 1.
#[inline(always)]
fn ln<N: Number>(x: N) -> N {
    let e = split_near_one(x.hi()).1;
    let m = x.scaled(-e);
    let s = (m - N::of(1.0)) / (m + N::of(1.0));
    N::of(e.into()) * N::from_parts(LN_2_PARTS) + s.times(2.0) * odd_reciprocals(s * s)
}

/// |Γ(x)| as e^`log` / `divisor`, with |x| moved into 2^±200 by a whole number of binades.
struct Factors<N> {
    log: N,
    divisor: N,
    /// The binades by which |x| was lowered, which are negative if it was raised.
    binades: i32,
}

impl<N: Number> Factors<N> {
    /// With w ≥ 16, the series drops terms below 2^-53 or 2^-88.9, and in a double word sums those
    /// below 2^-38 in `f64`. So `log` is good to 2^-48.5 or 2^-87.5 of w·ln w. The divisor is good to
    /// 2^-46.5 or 2^-82.9, nearly all from the sine.
    #[inline(always)]
    fn of(x: f64) -> Self {
        let (m, e) = split(x);
        let binades = e - e.clamp(-200, 200);
        let size = m * two_to(e - binades);
        let (z, one, is_raised) = (N::of(size), N::of(1.0), size < 16.0);
        let w = select(is_raised, z + N::of(16.0), z);

        // (z + k)·(z + 15 − k) is the outer pair plus k·(15 − k).
        let low = N::of(size.min(16.0));
        let (outer, mut product) = (low * (low + N::of(15.0)), one);
        count_down::<8>(
            #[inline(always)]
            |k| product = product * (outer + N::of((k * (15 - k)) as f64)),
        );
        let product = select(is_raised, product, one);

        let y = one / w;
        let ln_w = ln(w) + N::of(binades.max(0).into()) * N::from_parts(LN_2_PARTS);
        let rest = N::from_parts(LN_ROOT_TWO_PI) + y * series::<N, 3>(-(y * y), &STIRLING, 5);
        let log = (w - N::of(0.5)) * ln_w - w + rest;

        let [sine, _] = Angle::<N>::of_half_turns(size).sin_cos();
        let reflected = z * sine.times(1_f64.copysign(sine.hi())) / (N::from_parts(PI) * product);
        Self {
            log: select(x < 0.0, -log, log),
            divisor: select(x < 0.0, reflected, product),
            binades,
        }
    }
}

/// |Γ(x)|. For results in range w·ln w is below 170 or 960, so it is good to 2^-41 or 2^-77.5.
#[inline(always)]
pub(crate) fn gamma<N: Number>(x: f64) -> Estimate {
    let factors = Factors::<N>::of(x);
    let power = Exponential::of(factors.log);
    let exponent = power.exponent - factors.binades.min(0);
    Estimate::of(power.significand() / factors.divisor, exponent)
}

/// ln |Γ(x)|. Where its terms cancel, w·ln w is below 111 and |ln `divisor`| below 82, so the error is an
/// absolute 2^-41 or 2^-79.8.
#[inline(always)]
pub(crate) fn ln_gamma<N: Number>(x: f64) -> Estimate {
    let factors = Factors::<N>::of(x);
    let moved = N::of(factors.binades.min(0).into()) * N::from_parts(LN_2_PARTS);
    let value = factors.log - ln(factors.divisor) - moved;
    Estimate::of(value, factors.binades.max(0))
}

/// [`ln_gamma`] in double words, with Taylor's series within 1/16 of its zeros at 1 and 2. That drops
/// terms below 2^-83 of the first and sums those below 2^-30 in `f64`. It is good to 2^-80.
#[inline(always)]
pub(crate) fn ln_gamma_through_zeros(x: f64) -> Estimate {
    let is_second = x > 1.5;
    let d = DoubleWord::of(x - if is_second { 2.0 } else { 1.0 });
    let about_one = -d * series::<DoubleWord, 7>(-d, &ZETAS, ZETAS.len());
    let near = about_one + ln_1p(select(is_second, d, DoubleWord::of(0.0)));
    let far = ln_gamma::<DoubleWord>(x);
    Estimate::of(select(d.hi.abs() < 0.0625, near, far.value), far.exponent)
}

/// B₂ₖ / (2k·(2k − 1)) for k from 1 to `count`, from the tangent numbers by Brent and Harvey's recurrence.
fn stirling_coefficients(count: usize, bits: usize) -> Vec<Ball> {
    let mut tangents = vec![IBig::ONE; count];
    for k in 1..count {
        tangents[k] = &tangents[k - 1] * k;
    }
    for k in 1..count {
        for j in k..count {
            tangents[j] = &tangents[j - 1] * (j - k) + &tangents[j] * (j - k + 2);
        }
    }
    let coefficient = |(k, tangent): (usize, IBig)| {
        let below = ((IBig::ONE << (2 * k)) - 1) * (2 * k - 1);
        let size = Ball::of_integer(tangent, bits) / Ball::of_integer(below, bits);
        if k % 2 == 1 { size } else { -size }.scaled(-2 * k as i32)
    };
    (1..).zip(tangents).map(coefficient).collect()
}

/// ln Γ(w) for w ≥ `bits`/4. The error of Stirling's series is less than the first term left out.
fn stirling(w: Ball) -> Ball {
    const KEPT: usize = 256;
    static FIRST: LazyLock<Vec<Ball>> = LazyLock::new(|| stirling_coefficients(KEPT / 8, KEPT));
    let bits = w.bits;
    let coefficients = if bits <= KEPT {
        Cow::from(&*FIRST)
    } else {
        stirling_coefficients(bits / 8, bits).into()
    };
    let (step, mut power) = (Ball::from(1.0) / w.square(), Ball::from(1.0));
    let mut terms = Vec::new();
    for coefficient in coefficients.iter() {
        terms.push(coefficient.clone() * power.clone());
        if power.top() < -2 * bits as i32 {
            break;
        }
        power = power * step.clone();
    }
    // Each sum widens a ball, so the small terms go first. A term's error is far below its size.
    let left_out = terms.pop().expect("there is a term");
    let tail = Ball::new(IBig::ZERO, 0, left_out.top() + 1, bits);
    let sum = terms.into_iter().rfold(tail, |sum, term| sum + term);
    let constant = taylor::ln(taylor::pi(bits).scaled(1)).scaled(-1);
    taylor::ln(w.clone()) * (w.clone() - 0.5) - w.clone() + constant + sum / w
}

/// ln |Γ(x)| to about `bits` bits of its largest term, for an x that is no pole.
pub(crate) fn ln_gamma_ball(x: f64, bits: usize) -> Ball {
    let z = Ball::of(x.abs(), bits);
    let steps = (bits / 4).saturating_sub(x.abs() as usize);
    // A ball loses bits in every operation, so the product is made in integers.
    let (odd, exponent) = odd_parts(x);
    let places = (-exponent).max(0) as usize;
    let first = IBig::from(odd) << exponent.max(0) as usize;
    let product = (0..steps).map(|k| (IBig::from(k) << places) + &first);
    let product = Ball::of_integer(product.product(), bits).scaled(-((places * steps) as i32));
    let positive = stirling(z.clone() + steps as f64) - taylor::ln(product);
    if x > 0.0 {
        return positive;
    }
    let sine = taylor::sin_pi(z.clone(), 0, bits);
    let size = if sine.is_negative() { -sine } else { sine };
    taylor::ln(taylor::pi(bits) / (size * z)) - positive
}

//! Estimates of the error function and its complement.
//!
//! Below ¼, erf is its Taylor series. From there on, erfc is the trapezoidal rule on
//! erfc z = (2z/π)·e^(−z²)·∫₀^∞ e^(−t²) / (z² + t²) dt, corrected for the integrand's poles
//! (Chiarella and Reichel). With the step h and u = z / h,
//!
//! erfc z = (2u/π)·e^(−z²)·(1 / (2u²) + Σ e^(−k²h²) / (k² + u²)) − 2 / (e^(2πu) − 1).
//!
//! Taking h² = ln 2 / 5 makes the weights 2^(−k²/5), and the rule's relative error, about
//! 30·e^(−π²/h²), less than 2^-97. The last term applies below z = π/h = 8.4 and is as small at 8.

use super::{
    angles::PI,
    double_word::DoubleWord,
    elementary::{Exponential, NEGLIGIBLE},
    estimate::Estimate,
    number::{Number, count_down, series},
};
use crate::format::two_to;
use std::f64::consts::FRAC_2_SQRT_PI;

/// The slope of erf at zero.
pub(crate) const TWO_OVER_ROOT_PI: DoubleWord =
    DoubleWord::new(FRAC_2_SQRT_PI, 1.533_545_961_316_588e-17);

const ONE_OVER_STEP: DoubleWord =
    DoubleWord::new(2.685_791_355_344_792_3, 1.246_489_829_033_601_4e-16);

/// 2^(−k²/5), where k² is 0, 1 or 4 modulo 5. The first is halved, as the trapezoidal rule
/// requires.
const WEIGHTS: [DoubleWord; 22] = {
    let (mut weights, mut k) = ([DoubleWord::of(0.5); 22], 1);
    while k < weights.len() {
        let (hi, lo) = match k * k % 5 {
            0 => (1.0, 0.0),
            1 => (0.870_550_563_296_124_1, 1.444_594_722_997_882_7e-17),
            _ => (0.574_349_177_498_517_5, -4.569_042_696_817_015e-17),
        };
        let divisor = (1_u128 << (k * k / 5)) as f64;
        (weights[k].hi, weights[k].lo) = (hi / divisor, lo / divisor);
        k += 1;
    }
    weights
};

/// 1 / (k!·(2k + 1)).
const TAYLOR: [DoubleWord; 13] = {
    let (mut terms, mut k, mut factorial) = ([DoubleWord::of(1.0); 13], 1, 1);
    while k < 13 {
        factorial *= k as i128;
        terms[k] = DoubleWord::one_over(factorial * (2 * k as i128 + 1));
        k += 1;
    }
    terms
};

/// Σ `WEIGHTS`\[k\] / (k² + v) as one fraction. Every term is positive. Those dropped are below
/// 2^-50 or 2^-95 of the sum, and a double word adds those below 2^-33 in `f64`.
#[inline(always)]
fn trapezoids<N: Number>(v: N) -> N {
    #[inline(always)]
    fn add<N: Number>((above, below): &mut (N, N), k: usize, v: N) {
        let divisor = N::of((k * k) as f64) + v;
        *above = *above * divisor + N::from_parts(WEIGHTS[k]) * *below;
        *below = *below * divisor;
    }
    let mut tail = (0.0, 1.0);
    count_down::<9>(
        #[inline(always)]
        |k| {
            if N::HAS_LOW || k < 3 {
                add(&mut tail, 13 + k, v.hi());
            }
        },
    );
    let mut sum = (N::of(tail.0), N::of(tail.1));
    count_down::<12>(
        #[inline(always)]
        |k| add(&mut sum, 1 + k, v),
    );
    add(&mut sum, 0, v);
    sum.0 / sum.1
}

/// erf z and erfc z for z in [0, 29], given z² without error.
///
/// The series drops terms below 2^-51 or 2^-89. In the rule, e^(−z²) is good to 2^-45.2 or 2^-82.5,
/// the fraction to 2^-47 or 2^-84, and the poles' term is under a twentieth of the result. That
/// gives erfc to 2^-44.7 or 2^-81.9. Taking erf from it loses at most 1.4 bits, where z² is small.
#[inline(always)]
pub(crate) fn erf_and_erfc<N: Number>(z: N, square: N) -> (N, Estimate) {
    let (one, pi) = (N::of(1.0), N::from_parts(PI));
    let taylor = N::from_parts(TWO_OVER_ROOT_PI) * z * series::<N, 6>(-square, &TAYLOR, 8);

    let u = z * N::from_parts(ONE_OVER_STEP);
    let (bell, pole) = (
        Exponential::of(-square),
        Exponential::of(-(pi * u).times(2.0)),
    );
    let rule = (N::of(2.0) / pi) * u * bell.significand() * trapezoids(u * u);
    let correction = pole.significand() / (one - pole.small());
    let weight = two_to((pole.exponent + 1 - bell.exponent).clamp(-NEGLIGIBLE, NEGLIGIBLE));
    let tail = rule - correction.times(if z.hi() < 8.0 { weight } else { 0.0 });

    if z.hi() < 0.25 {
        (taylor, Estimate::of(one - taylor, 0))
    } else {
        let erf = one - tail.times(two_to(bell.exponent.max(-NEGLIGIBLE)));
        (erf, Estimate::of(tail, bell.exponent))
    }
}

//! erf and erfc in fixed point.
//!
//! # Method
//!
//! erfc(z) is e^(−z²)·erfcx(z). With the node z₀ = j/8 just above z and d = z₀ − z, the differential
//! equation gives the terms of erfcx(z₀ − d)/2, all of which are positive:
//!
//! ```text
//! b₀ = table[j]      b₁ = d/√π − p·b₀      n·bₙ = 2d²·bₙ₋₂ − p·bₙ₋₁      p = 2z₀·d < 6.85
//! ```
//!
//! erf is 1 − erfc, or below 1/8 its Maclaurin series.
//!
//! # Error budget
//!
//! In units of 2^(−64·N), for N ≤ 6 limbs. The recurrence is unstable, but only by e^p: an error in bₙ adds up to
//! n!·Σ p^i/(n + i)! times itself to the sum, and the term in d² adds two percent to that. Clamping a term at
//! zero only brings it nearer to its true value. Once two in a row are zero so are the rest, with no new
//! error.
//!
//! | Source | Error | Growth |
//! |---|---|---|
//! | b₀ | 1 | 965 |
//! | b₁: two products, p and 1/√π | 26 | 141 |
//! | bₙ: two products, their factors, and a quotient | 38/n + 1 | 41, 18, 10, 6.3, … |
//!
//! With up to 136 terms that is less than 6500. A z that is 40 units off adds 23.

use cpumath_core::Float;

use crate::arith::{Approximation, Fixed, Fraction, normalize};
use crate::cores::exp;
use crate::tables::for_fixed::LOG2_SERIES;
use crate::tables::for_gaussian::{ERFCX_NODES, FRAC_1_ROOT_2, FRAC_1_ROOT_PI};

const ERFCX_ERROR: u64 = 6600;

/// erfcx(z)/2, for 0 ≤ z < 27.375.
fn half_erfcx<const N: usize>(z: Fixed<N>) -> Fraction<N> {
    let (eighths, within) = z.fraction.times(8);
    let below = 8 * z.whole as u64 + eighths;
    let d = Fraction::of_limb(0, 1 << 61) - within.shifted(0, 3);
    let (whole, rest) = d.times(below + 1);
    let (p_whole, p) = (whole / 4, rest.shifted(whole, 2));
    let less_p_times = |a: Fraction<N>, b: Fraction<N>| {
        let product = b.times(p_whole).1 + b * p;
        if product.0 < a.0 {
            a - product
        } else {
            Fraction::ZERO
        }
    };
    let twice_square = d * (d + d);
    let mut older = Fraction::leading(&ERFCX_NODES[below as usize]);
    let mut term = less_p_times(d * Fraction::leading(&FRAC_1_ROOT_PI), older);
    let mut sum = older;
    // Each term is at most 1/64 of the one two before it, so the last two of these are zero.
    for n in 2..22 * N as u64 + 4 {
        if term == Fraction::ZERO && older == Fraction::ZERO {
            break;
        }
        sum = sum + term;
        (older, term) = (term, less_p_times(twice_square * older, term).divided(0, n));
    }
    sum
}

/// erfc(x), or if `halved` erfc(x/√2). That argument is from −7 to 27.3, and |x| ≥ 2^−60.
#[inline]
pub fn erfc<const N: usize>(x: f64, halved: bool) -> Approximation<N> {
    let tail = erfc_of_magnitude(normalize(x), halved);
    if x < 0.0 { taken_from(1, tail) } else { tail }
}

/// The same for a positive x of up to 64 bits, given as by [`normalize`].
#[inline(never)]
pub fn erfc_of_magnitude<const N: usize>(x: (u64, i32), halved: bool) -> Approximation<N> {
    let factor = if halved {
        Fixed::from(Fraction::leading(&FRAC_1_ROOT_2))
    } else {
        let fraction = Fraction::ZERO;
        Fixed { whole: 1, fraction }
    };
    let other = (x.0, x.1 - i32::from(halved));
    let roughly = |(mantissa, scale): (u64, i32)| mantissa as f64 * f64::power_of_two(scale);
    let log2_e = Fixed {
        whole: 1,
        fraction: Fraction::leading(&LOG2_SERIES[0]),
    };
    let log2_of_power = log2_e
        .times_normalized(x, false)
        .times_normalized(other, true);
    let half_error = ((roughly(x) + 1.0) * roughly(other)) as u64 / 2 + 2;
    let power = exp::fixed::exp2(log2_of_power, half_error);
    Approximation {
        fraction: power.fraction * half_erfcx(factor.times_normalized(x, false)),
        exponent: power.exponent + 1,
        slack: (power.slack + ERFCX_ERROR) / 2 + 2 * N as u64 + 2,
    }
}

/// 2^`power` minus a `tail` that is at most 1, for a `power` of 0 or 1.
fn taken_from<const N: usize>(power: i32, tail: Approximation<N>) -> Approximation<N> {
    let exponent = tail.exponent.max(power + 2);
    let shift = exponent.abs_diff(tail.exponent);
    let whole = Fraction::of_limb(0, 1 << (64 + power - exponent));
    Approximation {
        fraction: whole - tail.fraction.shifted_far(shift),
        exponent,
        slack: tail.slack.checked_shr(shift).unwrap_or(0) + 2,
    }
}

/// erf(x), for an x above 0 and up to 6, given as by [`normalize`].
///
/// Each term of the series is within 2·N + 2 units and is divided by at least 3, which with that
/// quotient leaves an error of 6 for each term, or 3 in the halved result. The constant, the terms left out
/// and the last two truncations add less than 4.
pub fn erf<const N: usize>((mantissa, scale): (u64, i32)) -> Approximation<N> {
    if scale + 63 >= -3 {
        return taken_from(0, erfc_of_magnitude((mantissa, scale), false));
    }
    let square = Fraction::of_limb(0, mantissa)
        .scaled(mantissa)
        .shifted_far((-2 * (scale + 64)) as u32);
    let mut term = Fraction::leading(&FRAC_1_ROOT_PI);
    let (mut sum, mut slack) = (term, 4);
    for n in 1..=11 * N as u64 {
        term = (term * square).divided(0, n);
        let share = term.divided(0, 2 * n + 1);
        sum = sum.plus_or_minus(share, n % 2 == 1);
        slack += 3;
        if term == Fraction::ZERO {
            break;
        }
    }
    Approximation {
        fraction: sum.scaled(mantissa).shifted(0, 1),
        exponent: scale + 66,
        slack,
    }
}

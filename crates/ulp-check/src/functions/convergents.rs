//! Hard inputs from continued fractions: floats next to a multiple of π/2, and quotients next to
//! a tangent.

use crate::{
    Format,
    arith::{ball::Ball, taylor},
    format::{scale, two_to},
    sampler::Sampler,
};
use dashu_int::IBig;

/// The fraction bits that are kept of a number.
const PLACES: i32 = 124;

/// A convergent p / q of α, with q·α − p in units of 2^-[`PLACES`].
#[derive(Clone, Copy)]
struct Convergent {
    p: i128,
    q: i128,
    error: i128,
}

/// The last two convergents of the fractional part of α·2^`power` with q < 2^`bits`.
fn last_convergents(alpha: &Ball, power: i32, bits: i32) -> [Convergent; 2] {
    let one = 1_i128 << PLACES;
    let fraction = alpha.floor(PLACES + power) & IBig::from(one - 1);
    let fraction = i128::try_from(fraction).expect("it was masked");
    let [mut before, mut last] =
        [(1, 0, -one), (0, 1, fraction)].map(|(p, q, error)| Convergent { p, q, error });
    while let Some(times) = (-before.error).checked_div(last.error)
        && times <= ((1 << bits) - 1 - before.q) / last.q
    {
        let next = Convergent {
            p: before.p + times * last.p,
            q: before.q + times * last.q,
            error: before.error + times * last.error,
        };
        (before, last) = (last, next);
    }
    [before, last]
}

/// In each binade from 1 up, the float that is closest to a multiple of π/2.
///
/// Its significand is j·q₀ + i·q₁ for the last two convergents, where |j| ≤ 1 because their
/// determinant is 1. For each j the error is linear in i.
pub(super) fn closest_to_right_angles(format: Format) -> impl Iterator<Item = f64> {
    let (p, per_radian) = (format.precision(), Ball::from(2.0) / taylor::pi(1280));
    (0..=format.max_exponent()).map(move |binade| {
        let e = binade + 1 - p;
        let [before, last] = last_convergents(&per_radian, e, p);
        let candidates = (-1..=1).flat_map(|j| {
            let (q, error) = (j * before.q, j * before.error);
            let [low, high] = [p - 1, p].map(|end| ((1 << end) - 1 - q).div_euclid(last.q));
            let best = -error / last.error;
            [best - 1, best, best + 1]
                .map(|i| i.max(low + 1).min(high))
                .into_iter()
                .filter(move |i| *i > low)
                .map(move |i| ((error + i * last.error).abs(), q + i * last.q))
        });
        let (_, significand) = candidates.min().expect("a multiple of q₁ is in the binade");
        scale(significand as f64, e)
    })
}

/// A point (y, x) of whole floats whose angle is about 2^-p ULP from a midpoint.
pub(super) fn point_at_midpoint(s: &mut Sampler) -> [f64; 2] {
    let (p, binade) = (s.format.precision(), s.integer(-4, -2));
    let float = s.format.decode(s.in_binade(binade));
    let t = taylor::half_turns(Ball::of(float, 192) + two_to(binade - p));
    let tangent = taylor::sin_pi(t.clone(), 0, 192) / taylor::sin_pi(t, 1, 192);
    let [_, last] = last_convergents(&tangent, 0, p);
    [last.p as f64, last.q as f64]
}

/// A tiny x for which x·√π/2 is 2^(−p/2) to 2^(6 − p) ULP from a midpoint: an odd multiple of the
/// denominator of a convergent of √π, whose numerator is odd.
pub(super) fn half_root_pi_at_midpoint(s: &mut Sampler) -> f64 {
    let p = s.format.precision();
    let bits = p - s.integer(3, p / 4 + 2);
    // These are of √π − 1. Of two neighbours, at least one has an odd numerator.
    let [before, last] = last_convergents(&taylor::pi(192).sqrt(), 0, bits);
    let q = if (last.p + last.q) % 2 == 1 {
        last.q
    } else {
        before.q
    };
    let odd = (((1 << p) - 1) / q - 1) | 1;
    scale(
        (odd * q) as f64,
        s.integer(s.format.least_exponent(), -2 * p),
    )
}

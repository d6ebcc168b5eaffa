//! The elementary functions on [`Ball`]s, by their Taylor series.

use super::{ball::Ball, big};
use dashu_int::IBig;
use std::{f64::consts::LOG2_E, sync::LazyLock};

pub(crate) fn ln_2(bits: usize) -> Ball {
    let error = bits.ilog2() as i32 + 1 - bits as i32;
    Ball::new(big::ln2(bits), -(bits as i32), error, bits)
}

/// e^r − 1 and k, where x = r + k·ln 2.
fn reduced_exp(x: Ball) -> (Ball, i32) {
    let k = (x.roughly() * LOG2_E).round();
    let r = if k == 0.0 { x } else { -(ln_2(x.bits) * k) + x };
    (r.series(|k| (1, k + 1)) * r, k as i32)
}

/// For |x| < 2^20.
pub(crate) fn exp(x: Ball) -> Ball {
    let (fraction, k) = reduced_exp(x);
    (fraction + 1.0).scaled(k)
}

/// For |x| < 2^20.
pub(crate) fn exp_m1(x: Ball) -> Ball {
    match reduced_exp(x) {
        (fraction, 0) => fraction,
        (fraction, k) => (fraction + 1.0).scaled(k) - 1.0,
    }
}

/// atanh(s), or atan(s) if `circular`, for |s| < ½.
fn odd_reciprocals(s: Ball, circular: bool) -> Ball {
    let z = if circular { -s.square() } else { s.square() };
    z.series(|k| (2 * k - 1, 2 * k + 1)) * s
}

/// ln(1 + t) for |t| < ½.
fn ln_near_one(t: Ball) -> Ball {
    odd_reciprocals(t.clone() / (t + 2.0), false).scaled(1)
}

pub(crate) fn ln(x: Ball) -> Ball {
    let (e, bits) = ((x.clone() * 1.414).top() - 1, x.bits);
    let rest = ln_near_one(x.scaled(-e) - 1.0);
    rest + ln_2(bits) * f64::from(e)
}

pub(crate) fn ln_1p(t: Ball) -> Ball {
    if t.top() < -1 {
        ln_near_one(t)
    } else {
        ln(t + 1.0)
    }
}

pub(crate) fn pi(bits: usize) -> Ball {
    // Machin's formula.
    fn compute(bits: usize) -> Ball {
        let [fifth, rest] = [5.0, 239.0].map(|n| odd_reciprocals(Ball::of(1.0, bits) / n, true));
        fifth.scaled(4) - rest.scaled(2)
    }
    const KEPT: usize = 2048;
    static PI: LazyLock<Ball> = LazyLock::new(|| compute(KEPT + 64));
    if bits <= KEPT {
        PI.clone()
    } else {
        compute(bits + 64)
    }
    .with_bits(bits)
}

/// x / π, with no fewer bits after the point than x has in all.
pub(crate) fn half_turns(x: Ball) -> Ball {
    let bits = x.bits + x.top().max(0) as usize;
    x / pi(bits)
}

/// sin(π·(t + `quarters` / 2)) to `bits` bits.
pub(crate) fn sin_pi(t: Ball, quarters: u8, bits: usize) -> Ball {
    let nearest = (t.clone() + 0.25).floor(1);
    let quadrant = u8::try_from((&nearest + quarters) & IBig::from(3)).expect("two bits");
    let rest = t.clone() - Ball::of_integer(nearest, t.bits).scaled(-1);
    let r = rest.with_bits(bits) * pi(bits);
    let size = match quadrant % 2 {
        0 => (-r.square()).series(|k| (1, 2 * k * (2 * k + 1))) * r,
        _ => (-r.square()).series(|k| (1, 2 * k * (2 * k - 1))),
    };
    if quadrant < 2 { size } else { -size }
}

/// The angle of the point (x, y), for y ≥ 0.
pub(crate) fn angle_of(y: Ball, x: Ball) -> Ball {
    if x.is_negative() {
        return -angle_of(y, -x.clone()) + pi(x.bits);
    }
    // Adding its length to x halves a point's angle.
    let square = y.square();
    let x = (0..3).fold(x, |x, _| (x.square() + square.clone()).sqrt() + x);
    odd_reciprocals(y / x, true).scaled(3)
}

/// erf √`square`, by the series of positive terms.
pub(crate) fn erf(square: Ball) -> Ball {
    let sum = square.clone().scaled(1).series(|k| (1, 2 * k + 1));
    let factor = (square.clone() / pi(square.bits)).sqrt().scaled(1);
    sum * factor * exp(-square)
}

/// erfc √`square`, for an exact `square` below 2^20.
pub(crate) fn erfc(square: Ball) -> Ball {
    let (bits, cancelled) = (square.bits, (square.roughly() * LOG2_E) as usize);
    if cancelled < bits + 8 {
        return -erf(square.with_bits(bits + cancelled)) + 1.0;
    }
    // The asymptotic series alternates, and its least term is about e^-square.
    let sum = (Ball::from(-0.5) / square.clone()).series(|k| (2 * k - 1, 1));
    sum * exp(-square.clone()) / (square * pi(bits)).sqrt()
}

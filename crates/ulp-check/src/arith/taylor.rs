//! The elementary functions on [`Ball`]s, by their Taylor series.

use super::{ball::Ball, big};
use std::f64::consts::LOG2_E;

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

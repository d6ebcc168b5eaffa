//! What the roots and powers share in drawing inputs.
//!
//! Here and in the families' files, p is the precision and ε = 2^(1 − p) the gap above 1. A
//! midpoint is an odd integer of p + 1 bits times a power of two.

use super::record::Drawn;
use crate::{
    arith::estimate::{exp, ln},
    format::{scale, two_to},
    sampler::Sampler,
};

/// Negates the first argument: half the time if a negative one is `in_domain`, and else seldom.
pub(super) fn sign_base(s: &mut Sampler, in_domain: bool, drawn: Drawn) {
    if (in_domain || (drawn != Drawn::Constructed && s.one_in(32))) && s.one_in(2) {
        s.floats[0] ^= s.format.sign();
    }
}

pub(super) fn small_degree(s: &mut Sampler) -> i32 {
    s.integer(2, 7) * s.sign() as i32
}

/// An odd integer whose `degree`-th power has at most `bits` bits, and often just that many.
pub(super) fn odd_root(s: &mut Sampler, bits: i32, degree: i32) -> u64 {
    let largest = exp(ln(two_to(bits)) / f64::from(degree)).to_f64() as u64;
    let root = if s.one_in(2) {
        largest - s.below(largest / 4 + 1)
    } else {
        s.below(largest)
    } | 1;
    if u128::from(root).pow(degree as u32) >> bits == 0 {
        root
    } else {
        root - 2
    }
}

/// Pushes `integer` · 2^(e·`multiple`), choosing e so that this is a float and e·`reach` is
/// about an exponent of the format too.
pub(super) fn push_scaled(s: &mut Sampler, integer: u64, multiple: i32, reach: i32) {
    let (least, most) = (
        s.format.least_exponent(),
        s.format.max_exponent() - integer.ilog2() as i32,
    );
    let low = (least / multiple).max((least - s.format.precision()) / reach);
    let e = s.integer(low, most / multiple.max(reach));
    s.push(scale(integer as f64, e * multiple));
}

/// (1 + d·ε)^q = 1 + q·d·ε + c·d²·ε² + …, with c = q(q − 1)/2. Choosing d so that the third term
/// is a whole or half ε puts a power of a float next to a midpoint, or (for a `root`) a power of
/// a midpoint next to a float. The distance is about 2^(-p/2) ULP.
pub(super) fn hard_near_one(s: &mut Sampler, q: i32, root: bool) {
    let p = s.format.precision();
    let (epsilon, c) = (two_to(1 - p), f64::from(q * (q - 1) / 2));
    let whole = s.of_any_length(p / 8) as f64;
    let x = if root {
        let third = whole + if q % 2 == 0 { 0.0 } else { 0.5 };
        let d = (third / (c * epsilon)).sqrt().floor() + 0.5;
        1.0 + (f64::from(q) * d + third) * epsilon
    } else {
        // A negative power falls below 1, where the gap is ε/2.
        let third = (whole - 0.5) * if q < 0 { 0.5 } else { 1.0 };
        1.0 + (third / (c * epsilon)).sqrt().round() * epsilon
    };
    let reach = (s.format.max_exponent() - 2) / q.abs();
    let e = s.integer(-reach, reach);
    s.push(scale(x, if root { e * q } else { e }));
}

//! Big-integer arithmetic for the first 128 bits of a result: exact roots, and series in fixed
//! point at a rising precision.

use crate::{Exact, Format};
use dashu_int::{
    IBig, UBig,
    ops::{BitTest, DivRem, UnsignedAbs},
};
use std::sync::LazyLock;

/// |x| as an odd integer times a power of two; x is finite and not zero.
pub(crate) fn odd_parts(x: f64) -> (u64, i32) {
    let (significand, exponent) = Format::F64.unpack(x.to_bits());
    let zeros = significand.trailing_zeros();
    (significand >> zeros, exponent + zeros as i32)
}

/// (`integer` · 2^`exponent`)^(1 / `degree`), for a small degree of either sign.
pub(crate) fn integer_root(integer: UBig, exponent: i32, degree: i32) -> Exact {
    let (len, k) = (integer.bit_len() as i32, degree.abs());
    let exponent = exponent * degree.signum();
    // Leave the root 128 bits or more, and its exponent whole.
    let least_shift = if degree > 0 {
        (128 * k - len).max(0)
    } else {
        128 * k + len
    };
    let shift = least_shift + (exponent - least_shift).rem_euclid(k);
    let (radicand, remainder) = if degree > 0 {
        (integer << shift as usize, UBig::ZERO)
    } else {
        (UBig::ONE << shift as usize).div_rem(integer)
    };
    let root = radicand.nth_root(k as usize);
    let inexact = !remainder.is_zero() || root.pow(k as usize) != radicand;
    Exact::from_integer(&root, (exponent - shift) / k, inexact)
}

/// Calls `enclose` with twice as many bits each time until it answers. That never happens for a
/// binary fraction of up to 128 bits, so the caller must find those first.
pub(crate) fn with_rising_precision(enclose: impl Fn(usize) -> Option<Exact>) -> Exact {
    let mut bits = 192;
    loop {
        if let Some(found) = enclose(bits) {
            return found;
        }
        bits *= 2;
    }
}

/// The number within 2^`slack` units of `value` · 2^`exponent`, if that settles its first 128 bits.
/// `value` must be well above 2^(128 + `slack`).
pub(crate) fn enclosed(value: UBig, exponent: i32, slack: usize) -> Option<Exact> {
    let error = UBig::ONE << slack;
    let [low, high] =
        [&value - &error, value + error].map(|end| Exact::from_integer(&end, exponent, true));
    (low == high).then_some(low)
}

/// ln |x| with w fraction bits, off by under 2^11·w units.
pub(crate) fn ln(x: f64, w: usize) -> IBig {
    // x = (m / unit)·2^e, with m / unit in [2/3, 4/3].
    let (m, e) = odd_parts(x);
    let places = (m + m / 2).ilog2();
    let (m, unit) = (m as i64, 1_i64 << places);
    ln_ratio(m - unit, m + unit, w) + ln2(w) * (e + places as i32)
}

/// exp(t) as a value below 2 times 2^k, where t and the value have w fraction bits. The reduction
/// adds under (|k| + 1)·w units to the error of t, and k must fit an `i32`.
pub(crate) fn exp(t: IBig, w: usize) -> (UBig, i32) {
    let (k, r) = t.div_rem(ln2(w));
    let k = i32::try_from(k).expect("the caller keeps the result in range");
    (exp_reduced(&r, w).unsigned_abs(), k)
}

/// ln((b + a) / (b − a)) = 2·atanh(a / b) with w fraction bits, for |a / b| ≤ 1/3.
fn ln_ratio(a: i64, b: i64, w: usize) -> IBig {
    let (size, b) = (u128::from(a.unsigned_abs()), b as u128);
    // Four more bits absorb the truncations; one of them is the factor 2.
    let mut power = (UBig::from(size) << (w + 4)) / b;
    let square = power.sqr() >> (w + 4);
    let mut sum = UBig::ZERO;
    let mut odd = 1_u64;
    while !power.is_zero() {
        sum += &power / odd;
        power = (power * &square) >> (w + 4);
        odd += 2;
    }
    IBig::from(sum >> 3) * a.signum()
}

/// ln 2 with w fraction bits, off by under w units.
pub(crate) fn ln2(w: usize) -> IBig {
    const KEPT: usize = 1024;
    static LN2: LazyLock<IBig> = LazyLock::new(|| ln_ratio(1, 3, KEPT));
    if w <= KEPT {
        &*LN2 >> (KEPT - w)
    } else {
        ln_ratio(1, 3, w)
    }
}

/// exp(r) with w fraction bits, for |r| < 1, as exp(r / 256)^256.
fn exp_reduced(r: &IBig, w: usize) -> IBig {
    // Eight squarings magnify the error less than 2^10 times.
    let places = w + 12;
    let mut term = IBig::ONE << places;
    let mut sum = IBig::ZERO;
    let mut k = 0_u64;
    while !term.is_zero() {
        sum += &term;
        k += 1;
        term = ((term * r) >> (w + 8)) / k;
    }
    (0..8).fold(sum, |value, _| (&value * &value) >> places) >> 12
}

//! The first 128 bits of every ordinary result, with big integers.
//!
//! Roots and norms are integer roots of exact quotients. A power is either a short binary fraction,
//! found exactly, or lies strictly between two 128-bit numbers, and then rising precision finds them.

use crate::{Exact, Format};
use dashu_int::{
    IBig, UBig,
    ops::{BitTest, DivRem, UnsignedAbs},
};
use std::sync::LazyLock;

/// |x| as an odd integer times a power of two; x is finite and not zero.
fn odd_parts(x: f64) -> (u64, i32) {
    let (significand, exponent) = Format::F64.unpack(x.to_bits());
    let zeros = significand.trailing_zeros();
    (significand >> zeros, exponent + zeros as i32)
}

/// (`integer` · 2^`exponent`)^(1 / `degree`), for a small degree of either sign.
fn integer_root(integer: UBig, exponent: i32, degree: i32) -> Exact {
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

/// The length of a finite vector that is not all zero, or its reciprocal.
pub(super) fn norm(floats: &[f64], reciprocal: bool) -> Exact {
    let parts = || floats.iter().filter(|x| **x != 0.0).map(|x| odd_parts(*x));
    let least = parts().map(|(_, exponent)| exponent).min().unwrap_or(0);
    let squares = parts().map(|(odd, exponent)| {
        UBig::from(u128::from(odd).pow(2)) << (2 * (exponent - least)) as usize
    });
    integer_root(squares.sum(), 2 * least, if reciprocal { -2 } else { 2 })
}

/// |x|^(1 / n), for n ≠ 0.
pub(super) fn root(x: f64, n: i32) -> Exact {
    if n.unsigned_abs() <= 3 {
        let (odd, exponent) = odd_parts(x);
        return integer_root(odd.into(), exponent, n);
    }
    power(x, n.signum().into(), n.unsigned_abs())
}

/// Results beyond 2^±this, far outside every format, are given as just over that.
const SATURATION: f64 = 16384.0;

/// |x|^(y / divisor), for finite x and y that are not zero. Either the divisor or |y| is 1.
pub(super) fn power(x: f64, y: f64, divisor: u32) -> Exact {
    if x.abs() == 1.0 {
        return Exact::from(1.0);
    }
    let log2 = x.abs().log2() * (y / f64::from(divisor));
    let just_over = |exponent: i32| Exact::from_integer(&(UBig::ONE << 127), exponent - 127, true);
    if log2.abs() > SATURATION {
        return just_over(SATURATION.copysign(log2) as i32);
    }
    if log2.abs() < 1e-40 {
        // Within 2^-132 of 1.
        let above = (x.abs() > 1.0) == (y > 0.0);
        return if above {
            just_over(0)
        } else {
            Exact::from_integer(&u128::MAX.into(), -128, true)
        };
    }
    short_power(x, y, divisor).unwrap_or_else(|| {
        let mut bits = 192;
        loop {
            if let Some(found) = enclosed_power(x, y, divisor, bits) {
                return found;
            }
            bits *= 2;
        }
    })
}

/// The power, at least whenever it is a binary fraction of up to 128 bits.
///
/// With x = m·2^e, m odd, and the exponent p/q in lowest terms, it is a binary fraction only if q
/// divides e, m is some r^q, and p > 0 or r = 1. For r ≥ 3, r^p is odd and has more than p bits.
fn short_power(x: f64, y: f64, divisor: u32) -> Option<Exact> {
    let (m, e) = odd_parts(x);
    let places = (-odd_parts(y).1).max(0);
    if places > 11 {
        // q exceeds |e| and log2 m, and x is not 1.
        return None;
    }
    let q = i64::from(divisor) << places;
    let p = (y * f64::from(1 << places)) as i64;
    if i64::from(e) % q != 0 || (m > 1 && (q > 53 || !(1..=128).contains(&p))) {
        return None;
    }
    let exponent = (i64::from(e) / q * p) as i32;
    if m == 1 {
        return Some(Exact::from(1.0).scaled(exponent));
    }
    let r = UBig::from(m).nth_root(q as usize);
    (r.pow(q as usize) == m.into())
        .then(|| Exact::from_integer(&r.pow(p as usize), exponent, false))
}

/// exp(y·ln|x| / divisor) to `bits` bits, if that settles the first 128.
///
/// In units of the last of w fraction bits, each series is off by less than w. So ln x is off by
/// under 2^11·w, the product by |y| times that, and the reduction by k·ln 2 (|k| ≤ 2^14 + 1) adds
/// under 2^15·w. The result, below 2, is off by under 2^17·w·max(1, |y|), which `slack` exceeds
/// for any w below 2^23.
fn enclosed_power(x: f64, y: f64, divisor: u32, bits: usize) -> Option<Exact> {
    let (y_odd, y_exponent) = odd_parts(y);
    let slack = 40 + (y_exponent + y_odd.ilog2() as i32 + 1).max(0) as usize;
    let w = bits + slack;
    let ln2 = ln2(w);

    // x = (m / unit)·2^e, with m / unit in [2/3, 4/3].
    let (m, e) = odd_parts(x);
    let places = (m + m / 2).ilog2();
    let (m, unit) = (m as i64, 1_i64 << places);
    let ln_x = ln_ratio(m - unit, m + unit, w) + &ln2 * (e + places as i32);

    let product = ln_x * y_odd * y.signum() as i8;
    let t = (product << y_exponent.max(0) as usize >> (-y_exponent).max(0) as usize) / divisor;
    let (k, r) = t.div_rem(ln2);
    let k = i32::try_from(k).expect("the result was checked to be in range");
    let value = exp(&r, w).unsigned_abs();

    let error = UBig::ONE << slack;
    let [low, high] =
        [&value - &error, value + error].map(|end| Exact::from_integer(&end, k - w as i32, true));
    (low == high).then_some(low)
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

fn ln2(w: usize) -> IBig {
    const KEPT: usize = 1024;
    static LN2: LazyLock<IBig> = LazyLock::new(|| ln_ratio(1, 3, KEPT));
    if w <= KEPT {
        &*LN2 >> (KEPT - w)
    } else {
        ln_ratio(1, 3, w)
    }
}

/// exp(r) with w fraction bits, for |r| < 1, as exp(r / 256)^256.
fn exp(r: &IBig, w: usize) -> IBig {
    // Eight squarings magnify the error less than 2^10 times.
    let wide = w + 12;
    let mut term = IBig::ONE << wide;
    let mut sum = IBig::ZERO;
    let mut k = 0_u64;
    while !term.is_zero() {
        sum += &term;
        k += 1;
        term = ((term * r) >> (w + 8)) / k;
    }
    (0..8).fold(sum, |value, _| (&value * &value) >> wide) >> 12
}

//! `pow`, `powr` and `pown`. A power is either a short binary fraction, found exactly, or lies
//! strictly between two 128-bit numbers, and then rising precision finds them.

use super::{
    constructed::{hard_near_one, odd_root, push_scaled, sign_base, small_degree},
    record::{Definition, Drawn, Record},
};
use crate::{
    Exact,
    Limit::Ulp,
    Shape,
    arith::{
        big,
        double_word::DoubleWord,
        estimate::{Arithmetic, Estimate, exp, ln, ln_in_parts},
        screen::ORDINARY,
    },
    exact::SATURATION,
    format::{scale, two_to},
    sampler::Sampler,
};
use dashu_int::UBig;
use std::f64::consts::LN_2;

pub(super) const POW: Record =
    Record::new::<Pow<true>>("pow")
        .hip(4, 2)
        .opencl([4.0, 5.0], [16.0, 16.0], Ulp(16.0));
pub(super) const POWR: Record =
    Record::new::<Pow<false>>("powr").opencl([4.0, 5.0], [16.0, 16.0], Ulp(16.0));
pub(super) const POWN: Record =
    Record::new::<Pown>("pown")
        .hip(4, 2)
        .opencl([4.0, 5.0], [16.0, 16.0], Ulp(16.0));

/// `pow` if the base may be negative, and else `powr`.
struct Pow<const SIGNED: bool>;

impl<const SIGNED: bool> Definition for Pow<SIGNED> {
    const SHAPE: Shape = Shape::Binary;
    const USUAL: [(f64, f64); 2] = [(1.0, 100.0), (1.0, 10.0)];
    const HAS_EXPONENT: bool = true;

    #[inline(always)]
    fn special(args: &[f64]) -> f64 {
        if SIGNED {
            special_pow(args[0], args[1])
        } else {
            special_powr(args[0], args[1])
        }
    }

    #[inline(always)]
    fn estimate<A: Arithmetic>(args: &[f64]) -> Estimate {
        A::power(args[0], args[1], false)
    }

    fn exact(args: &[f64]) -> Exact {
        exact_power(args[0], args[1], 1)
    }

    fn aim(s: &mut Sampler, log2: f64) {
        let base = s.base();
        let y = log2 * LN_2 / ln(s.format.decode(base));
        s.floats.push(base);
        let whole = s.one_in(4);
        s.push(if whole { y.round() } else { y });
    }

    fn exact_input(s: &mut Sampler) {
        let places = s.integer(0, 2);
        let numerator = push_short_base(s, 1 << places);
        s.push(scale(numerator.into(), -places));
    }

    fn hard_input(s: &mut Sampler) {
        hard_exponent(s);
    }

    fn add_signs(s: &mut Sampler, drawn: Drawn) {
        if drawn == Drawn::Sizes {
            s.either_sign(1);
        }
        let whole = s.format.decode(s.floats[1]).fract() == 0.0;
        sign_base(s, SIGNED && whole, drawn);
    }
}

struct Pown;

impl Definition for Pown {
    const SHAPE: Shape = Shape::WithInteger;
    const USUAL: [(f64, f64); 2] = [(1.0, 100.0), (1.0, 10.0)];
    const HAS_EXPONENT: bool = true;

    #[inline(always)]
    fn special(args: &[f64]) -> f64 {
        special_pow(args[0], args[1])
    }

    #[inline(always)]
    fn estimate<A: Arithmetic>(args: &[f64]) -> Estimate {
        A::power(args[0], args[1], false)
    }

    fn exact(args: &[f64]) -> Exact {
        exact_power(args[0], args[1], 1)
    }

    fn aim(s: &mut Sampler, log2: f64) {
        s.n = s.of_any_length(s.format.precision().min(31)) as i32 * s.sign() as i32;
        s.push(exp(log2 * LN_2 / f64::from(s.n)).to_f64());
    }

    fn exact_input(s: &mut Sampler) {
        s.n = push_short_base(s, 1);
    }

    fn hard_input(s: &mut Sampler) {
        s.n = small_degree(s);
        hard_near_one(s, s.n, false);
    }

    fn add_signs(s: &mut Sampler, drawn: Drawn) {
        sign_base(s, true, drawn);
    }
}

#[inline(always)]
pub(super) fn is_odd(y: f64) -> bool {
    (y.trunc() == y) & ((0.5 * y).trunc() != 0.5 * y)
}

/// What x to a power with the sign of `y` gives, if x is zero or infinite.
#[inline(always)]
pub(super) fn at_zero_or_infinity(x: f64, y: f64, odd: bool) -> f64 {
    let limit = if (x == 0.0) == (y < 0.0) {
        f64::INFINITY
    } else {
        0.0
    };
    let size = if (x == 0.0) | x.is_infinite() {
        limit
    } else {
        ORDINARY
    };
    if odd { size.copysign(x) } else { size }
}

#[inline(always)]
fn special_pow(x: f64, y: f64) -> f64 {
    if (y == 0.0) | (x == 1.0) | ((x == -1.0) & y.is_infinite()) {
        1.0
    } else if x.is_nan() | y.is_nan() | ((x < 0.0) & x.is_finite() & (y.trunc() != y)) {
        f64::NAN
    } else if y.is_infinite() {
        if (x.abs() < 1.0) == (y > 0.0) {
            0.0
        } else {
            f64::INFINITY
        }
    } else {
        at_zero_or_infinity(x, y, is_odd(y))
    }
}

#[inline(always)]
fn special_powr(x: f64, y: f64) -> f64 {
    let indeterminate =
        (((x == 0.0) | x.is_infinite()) & (y == 0.0)) | ((x == 1.0) & y.is_infinite());
    if x.is_nan() | y.is_nan() | (x < 0.0) | indeterminate {
        f64::NAN
    } else {
        special_pow(x.abs(), y)
    }
}

/// |x|^(y / divisor), for finite x and y that are not zero. Either the divisor or |y| is 1.
pub(super) fn exact_power(x: f64, y: f64, divisor: u32) -> Exact {
    if x.abs() == 1.0 {
        return Exact::from(1.0);
    }
    let log2 = x.abs().log2() * (y / f64::from(divisor));
    if log2.abs() > SATURATION.into() {
        return Exact::out_of_range(log2 > 0.0);
    }
    if log2.abs() < 1e-40 {
        // Within 2^-132 of 1.
        return Exact::beside(1.0, (x.abs() > 1.0) == (y > 0.0));
    }
    short_power(x, y, divisor)
        .unwrap_or_else(|| big::with_rising_precision(|bits| enclosed_power(x, y, divisor, bits)))
}

/// The power, at least whenever it is a binary fraction of up to 128 bits.
///
/// With x = m·2^e, m odd, and the exponent p/q in lowest terms, it is a binary fraction only if q
/// divides e, m is some r^q, and p > 0 or r = 1. For r ≥ 3, r^p is odd and has more than p bits.
fn short_power(x: f64, y: f64, divisor: u32) -> Option<Exact> {
    let (m, e) = big::odd_parts(x);
    let places = (-big::odd_parts(y).1).max(0);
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
    let (y_odd, y_exponent) = big::odd_parts(y);
    let slack = 40 + (y_exponent + y_odd.ilog2() as i32 + 1).max(0) as usize;
    let w = bits + slack;
    let product = big::ln(x, w) * y_odd * y.signum() as i8;
    let t = (product << y_exponent.max(0) as usize >> (-y_exponent).max(0) as usize) / divisor;
    let (value, k) = big::exp(t, w);
    big::enclosed(value, k - w as i32, slack)
}

/// Pushes x = r^q and returns a j such that x^(j/q) = r^j has at most p + 1 bits.
fn push_short_base(s: &mut Sampler, q: i32) -> i32 {
    let (p, j) = (s.format.precision(), s.integer(2, 9));
    let root = if j > q {
        odd_root(s, p + 1, j)
    } else {
        odd_root(s, p, q)
    };
    push_scaled(s, root.pow(q as u32), q, j);
    if root == 1 && s.one_in(2) { -j } else { j }
}

/// For a midpoint m = 1 + j·ε, rounding y = ln m / ln x moves x^y by only j·2^-p ULP.
fn hard_exponent(s: &mut Sampler) {
    let (p, base) = (s.format.precision(), s.base());
    let j = s.of_any_length(p / 3) as f64 - 0.5;
    // Below 1 the gap is ε/2.
    let d = j * two_to(1 - p) * if s.one_in(2) { 1.0 } else { -0.5 };
    let ln_m = DoubleWord::sum(d, d * d * (d * (1.0 / 3.0 - d / 4.0) - 0.5));
    s.floats.push(base);
    s.push((ln_m / ln_in_parts(s.format.decode(base))).hi);
}

//! The special values and signs of the four functions, and midpoints at integer exponents.

use cpumath_core::Float;
use cpumath_simd::vector::{Mask, Simd, Vector};

use super::near_one;
use crate::arith::{Bracket, Rounded, exponent, is_positive_and_finite, is_within};
use crate::width::Width;

/// Which of the four functions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Pow,
    Powr,
    Pown,
    Rootn,
}

impl Family {
    /// A const parameter names a family by its index here.
    pub const ALL: [Self; 4] = [Self::Pow, Self::Powr, Self::Pown, Self::Rootn];

    /// Whether the result for a second argument of 2 is x·x, whatever x is.
    #[inline(always)]
    pub const fn has_square(self) -> bool {
        matches!(self, Self::Pow | Self::Pown)
    }
}

/// The second argument: y, or n (not 1/n).
#[derive(Clone, Copy)]
pub struct Second<S: Simd<T>, T: Float> {
    /// For a large n in `f32` lanes, the nearest float.
    pub value: Vector<S, T>,
    /// The bits of n as an integer, where `value` may have lost its parity.
    pub bits: Option<Vector<S, T>>,
}

impl<S: Simd<T>, T: Float> Second<S, T> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn exactly(value: Vector<S, T>) -> Self {
        Self { value, bits: None }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn integer(value: Vector<S, T>, bits: Vector<S, T>) -> Self {
        let bits = Some(bits);
        Self { value, bits }
    }

    /// Which lanes are integers, infinities included, and a sign bit in those that are odd.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn parity(self) -> (Mask<S, T>, Vector<S, T>) {
        let magnitude = self.value.abs();
        if let Some(bits) = self.bits {
            return (magnitude.eq(magnitude), bits << (T::BITS - 1));
        }
        let zero = magnitude.constant(T::ZERO);
        // Floats from here to twice this have a last place of 1.
        let units = magnitude.constant(T::power_of_two(T::FRACTION_BITS as i32));
        let offset = magnitude.lt(units).select(units, zero);
        let aligned = magnitude + offset;
        let integer = (aligned - offset).eq(magnitude);
        let may_be_odd = integer & magnitude.lt(units + units);
        (integer, may_be_odd.select(aligned << (T::BITS - 1), zero))
    }
}

/// The sign of the result, and its magnitude in the special cases.
pub struct Rules<S: Simd<T>, T: Float> {
    /// The lanes in which `magnitude` stands in for |x|^y.
    pub special: Mask<S, T>,
    pub magnitude: Vector<S, T>,
    /// The result's sign bit.
    pub sign: Vector<S, T>,
    integer: Mask<S, T>,
}

impl<S: Simd<T>, T: Float> Rules<S, T> {
    /// Outside the special lanes x is finite and not 0 or ±1, and y is not 0 but may be infinite.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(family: Family, x: Vector<S, T>, second: Second<S, T>) -> Self {
        let (magnitude, y) = (x.abs(), second.value);
        let (zero, one) = (x.constant(T::ZERO), x.constant(T::ONE));
        let infinity = x.constant(T::INFINITY);
        let (integer, odd) = second.parity();
        let sign = if family == Family::Powr {
            zero
        } else {
            x & odd
        };
        let edge = magnitude.eq(zero) | magnitude.eq(infinity);
        let trivial = y.eq(zero) | x.eq(one);

        let invalid = match family {
            Family::Pow => (x.unordered(y) | (x.lt(zero) & !(integer | edge))) & !trivial,
            Family::Pown => x.is_nan() & !trivial,
            Family::Rootn => !(x ^ sign).ge(zero) | y.eq(zero),
            Family::Powr => {
                let indeterminate = (edge & y.eq(zero)) | (x.eq(one) & y.abs().eq(infinity));
                x.unordered(y) | x.lt(zero) | indeterminate
            }
        };
        let unity = y.eq(zero) | magnitude.eq(one);
        // Not |x| itself, which is a subnormal if the CPU is set to read those as zero.
        let limit = magnitude.eq(zero).select(zero, infinity);
        // A negative exponent swaps zero and infinity.
        let limit = y.lt(zero).select(limit ^ infinity, limit);
        Self {
            special: edge | invalid | unity,
            magnitude: invalid.select(x.constant(T::NAN), unity.select(one, limit)),
            sign,
            integer,
        }
    }
}

/// Turns a bracket of |x|^y, or of the root of |x|, into the function's result.
///
/// Where x^y could be a midpoint, y is at most 34 and the bracket at most one ULP wide.
/// It may be anything for a base that is zero, infinite or NaN.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn finish<S: Simd<T>, T: Width>(
    bracket: Bracket<S, T>,
    family: Family,
    x: Vector<S, T>,
    second: Second<S, T>,
) -> Rounded<S, T> {
    let Rounded {
        mut value,
        mut settled,
    } = bracket.settle();
    let mut plain = settled & is_positive_and_finite(x);
    if family == Family::Rootn {
        plain = plain & second.value.ne(x.constant(T::ZERO));
    }
    if plain.all() {
        return Rounded::all(value);
    }

    let rules = Rules::new(family, x, second);
    settled = settled | rules.special;
    if family != Family::Rootn && !settled.all() {
        let midpoint = rules.integer & holds_midpoint(bracket, x, second.value);
        value = midpoint.select(even(bracket), value);
        settled = settled | midpoint;
    }
    if !settled.all() {
        // `f32` lanes may have rounded an n above 2^24, which does no harm. The series does not apply to such
        // a power, as |n·(x − 1)| ≥ 1. It takes a root only for |x − 1| < 2^−15, where both that root and the
        // one for the rounded n are within 2^−38 of 1, and round to 1.
        let series = near_one::round(x, second.value, family == Family::Rootn);
        Rounded { value, settled } = Rounded { value, settled }.or(series);
    }
    value = rules.special.select(rules.magnitude, value) | rules.sign;
    Rounded { value, settled }
}

/// Lanes in which x^n, for an integer n, is exactly half way between the two ends.
///
/// If the lowest set bit of x is worth 2^e, then x^n is an odd multiple of 2^(e·n) for n > 0.
/// So it is the midpoint if that is half the gap. The answer is no for a power of two, a
/// subnormal gap or a subnormal 2^e, which are left to the last tier.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn holds_midpoint<S: Simd<T>, T: Float>(
    bracket: Bracket<S, T>,
    x: Vector<S, T>,
    n: Vector<S, T>,
) -> Mask<S, T> {
    let (magnitude, one) = (x.abs(), x.constant(T::ONE));
    let without_lowest = magnitude & magnitude.int_sub(x.word(1));
    let lowest = magnitude - without_lowest;
    let gap = (bracket.far - bracket.near).abs();
    let normal = gap.ge(x.word(1 << T::FRACTION_BITS)) & gap.lt(x.constant(T::INFINITY));
    let half_gap = exponent(lowest).mul_add(n, one).eq(exponent(gap));
    half_gap & normal & n.gt(one) & lowest.lt(without_lowest)
}

/// Lanes in which `result`, the correctly rounded `f32` power of x, is certainly exact. Both have at most 12
/// bits.
///
/// Write |x|^y as r^n with an integer n, where r is |x| or its exact square root. If the lowest set bit
/// of r is worth 2^e, then r^n is a multiple of 2^(e·n), provided that n > 0 or r = 2^e. If that is
/// also the lowest set bit of the result, the two are too close to be different multiples of it.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_exact_power<S: Simd<f32>>(
    result: Vector<S, f32>,
    x: Vector<S, f32>,
    y: Vector<S, f32>,
) -> Mask<S, f32> {
    let (mut r, mut n, mut holds) = (x.abs(), y, is_whole(y));
    if !holds.all() {
        let root = r.sqrt();
        // The square of 12 bits is exact.
        let short = root & root.word(!0xfff);
        let is_square = (short * short).eq(r) & is_whole(y + y) & is_within(r, (-100, 127));
        (r, n) = (holds.select(r, root), holds.select(y, y + y));
        holds = holds | is_square;
    }
    let (of_base, of_result) = (lowest_bit(r), lowest_bit(result.abs()));
    let are_normal = of_base.min(of_result).ge(x.constant(f32::MIN_POSITIVE));
    let is_multiple = n.gt(x.constant(0.0)) | of_base.eq(r);
    holds & are_normal & is_multiple & (exponent(of_base) * n).eq(exponent(of_result))
}

/// The value of the lowest set bit of a positive x.
#[cfg_attr(not(unoptimized), inline(always))]
fn lowest_bit<S: Simd<f32>>(x: Vector<S, f32>) -> Vector<S, f32> {
    let is_power_of_two = x.eq(x & f32::INFINITY);
    is_power_of_two.select(x, x - (x & x.int_sub(x.word(1))))
}

/// Whether x is an integer, for |x| ≤ 2^(p − 2). Beyond that the answer may be wrong either way.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_whole<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
    (x + T::from_f64(T::ROUNDER) - T::from_f64(T::ROUNDER)).eq(x)
}

/// The end with an even significand, where the two are neighbours.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn even<S: Simd<T>, T: Float>(bracket: Bracket<S, T>) -> Vector<S, T> {
    bracket.far & bracket.far.word(!1)
}

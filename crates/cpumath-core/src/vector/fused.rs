//! A multiply-add that rounds once on every back end.
//!
//! Without the instruction it rests on rounding to odd: an inexact sum takes the neighbour whose last
//! bit is set, and a later rounding to at least two bits fewer then gives the correctly rounded result. The
//! `f64` method is Boldo and Melquiond's (*Emulation of FMA and correctly rounded sums*, 2008).

use bytemuck::cast;

use super::{Isa, Lanes, Simd, Vector};
use crate::Float;

impl<S: Lanes<T>, T: Float> Vector<S, T> {
    /// self·b + c, rounded once as IEEE 754 says, whether or not the back end has the instruction.
    /// Emulating it takes 15 to 50 vector operations.
    #[doc = example!("assert_eq!(v(4097.0).fused_mul_add(v(4097.0), v(-16785408.0)).lane(0), 1.0);")]
    #[inline(always)]
    pub fn fused_mul_add(self, b: Self, c: Self) -> Self {
        let s = self.token;
        if const { S::FUSED } {
            self.mul_add(b, c)
        } else if const { T::BITS == 32 } {
            let [a, b, c] = cast([self.raw, b.raw, c.raw]);
            self.with(cast(in_f32(s, a, b, c)))
        } else {
            let [a, b, c] = cast([self.raw, b.raw, c.raw]);
            self.with(cast(in_f64(s, a, b, c)))
        }
    }
}

type Raw<S, T> = <S as Simd<T>>::Raw;

/// The product is exact in `f64`, and the sum neither overflows nor underflows there. Rounding it twice
/// can go wrong only if the first rounding gives a midpoint of `f32`.
#[inline(always)]
fn in_f32<S: Isa>(s: S, a: Raw<S, f32>, b: Raw<S, f32>, c: Raw<S, f32>) -> Raw<S, f32> {
    let product = Vector::from_raw(s, a).widen() * Vector::from_raw(s, b).widen();
    let c = Vector::from_raw(s, c).widen();
    let sum = product + c;
    let rounded = Vector::narrow(s, sum);
    let dropped = Vector::<S, f32>::from_fn(
        s,
        inlined!(|i| f32::from_bits(sum.lane(i).to_bits() as u32)),
    ) << 3;
    // At a midpoint the 29 dropped bits are 100…0, which the shift makes `i32::MIN`. A subnormal result
    // drops more bits, so it takes the slow path too.
    let is_clear = dropped.int_gt(dropped.word(1 << 31));
    if (is_clear & rounded.abs().gt(rounded.constant(f32::MIN_POSITIVE))).all() {
        return rounded.raw;
    }
    Vector::narrow(s, sum_to_odd(product, c)).raw
}

#[inline(always)]
fn in_f64<S: Isa>(s: S, a: Raw<S, f64>, b: Raw<S, f64>, c: Raw<S, f64>) -> Raw<S, f64> {
    let (a, b) = (Vector::<S, f64>::from_raw(s, a), Vector::from_raw(s, b));
    let (c, zero) = (a.with(c), a.constant(0.0));
    let (product, product_error) = a.exact_product(b);
    let (sum, sum_error) = two_sum(product, c);
    // Subtracting a difference from +0 keeps the sign of a sum that is zero.
    let result = sum - (zero - sum_to_odd(sum_error, product_error));

    // An overflow on the way ends in a NaN or an infinity. The product's error is exact if the factors
    // are normal and it does not underflow.
    let are_normal = a.abs().min(b.abs()).gt(a.constant(f64::MIN_POSITIVE));
    let is_large = product.abs().gt(a.constant(f64::power_of_two(-960)));
    let is_exact = (are_normal & is_large) | a.eq(zero) | b.eq(zero);
    if (is_exact & result.abs().lt(a.constant(f64::INFINITY))).all() {
        return result.raw;
    }
    by_lane(a, b, c).raw
}

#[cold]
#[inline(never)]
fn by_lane<S: Isa>(a: Vector<S, f64>, b: Vector<S, f64>, c: Vector<S, f64>) -> Vector<S, f64> {
    Vector::from_fn(
        a.token,
        inlined!(|i| in_integers(a.lane(i), b.lane(i), c.lane(i))),
    )
}

/// Knuth's TwoSum.
#[inline(always)]
fn two_sum<S: Simd<f64>>(a: Vector<S, f64>, b: Vector<S, f64>) -> (Vector<S, f64>, Vector<S, f64>) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

/// a + b rounded to odd: towards zero, and then with the last bit set if that was inexact.
#[inline(always)]
fn sum_to_odd<S: Simd<f64>>(a: Vector<S, f64>, b: Vector<S, f64>) -> Vector<S, f64> {
    let (sum, error) = two_sum(a, b);
    // The error of an infinite sum is a NaN, which counts as none.
    let inexact = error.abs().gt(a.word(0)).select(a.word(1), a.word(0));
    sum.int_sub(((sum ^ error) >> 63) & inexact) | inexact
}

/// a·b + c for any arguments.
#[inline(never)]
fn in_integers(a: f64, b: f64, c: f64) -> f64 {
    if !(a.is_finite() && b.is_finite()) || a == 0.0 || b == 0.0 {
        return a * b + c;
    }
    if !c.is_finite() || c == 0.0 {
        return if c == 0.0 { a * b } else { c };
    }
    let [(a_digits, a_scale), (b_digits, b_scale), addend] = [a, b, c].map(integer_and_exponent);
    let product = Term::new(
        a_digits * b_digits,
        a_scale + b_scale,
        (a < 0.0) != (b < 0.0),
    );
    let addend = Term::new(addend.0, addend.1, c < 0.0);
    let (small, large) = (product.min(addend), product.max(addend));

    // Bits are lost only in a shift of more than 20 places, and then at most one leading bit cancels.
    let shift = (large.exponent - small.exponent).min(127) as u32;
    let aligned = small.digits >> shift | u128::from(small.digits.trailing_zeros() < shift);
    let digits = if small.is_negative == large.is_negative {
        large.digits + aligned
    } else {
        large.digits - aligned
    };
    if digits == 0 {
        return 0.0;
    }
    let size = nearest(digits, large.exponent);
    if large.is_negative { -size } else { size }
}

/// ±`digits`·2^`exponent`, with the leading bit at place 125. The derived order is that of the magnitudes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    exponent: i32,
    digits: u128,
    is_negative: bool,
}

impl Term {
    fn new(digits: u128, exponent: i32, is_negative: bool) -> Self {
        let shift = digits.leading_zeros() - 2;
        Self {
            exponent: exponent - shift as i32,
            digits: digits << shift,
            is_negative,
        }
    }
}

/// The exponent of the least subnormal.
const LEAST: i32 = -1074;

fn integer_and_exponent(x: f64) -> (u128, i32) {
    let bits = x.abs().to_bits();
    let binades = (bits >> 52).saturating_sub(1);
    ((bits - (binades << 52)).into(), binades as i32 + LEAST)
}

/// `digits`·2^`exponent`, rounded to nearest.
fn nearest(digits: u128, exponent: i32) -> f64 {
    let shift = digits.leading_zeros();
    let (digits, exponent) = (digits << shift, exponent - shift as i32);
    let last_place = (exponent + 128 - 53).max(LEAST);
    let dropped = (last_place - exponent) as u32;
    if dropped > 128 {
        return 0.0;
    }
    let kept = digits.unbounded_shr(dropped) as u64;
    let rest = digits << (128 - dropped) | u128::from(kept & 1);
    // The leading bit, and any carry, add to the exponent field.
    let field = ((last_place - LEAST) as u64).min(2047) << 52;
    let bits = field + kept + u64::from(rest > 1 << 127);
    f64::from_bits(bits.min(f64::INFINITY.to_bits()))
}

//! The scalar back end, and any other with one lane.

use super::{Isa, Simd, Token};
use crate::Float;

/// The portable back end: one lane, plain Rust, no fused multiply-add.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scalar;

impl Token for Scalar {
    const FUSED: bool = false;

    #[inline(always)]
    fn enter<R>(self, f: impl FnOnce() -> R) -> R {
        f()
    }
}

impl OneLane for Scalar {
    #[inline(always)]
    fn scalar_mul_add<T: Float>(self, a: T, b: T, c: T) -> T {
        a * b + c
    }
}

/// A back end with one lane. It supplies the multiply-add and gets every other primitive.
pub trait OneLane: Token {
    /// a·b + c, rounded as [`Token::FUSED`] says.
    /// ```
    /// # use cpumath_core::vector::*;
    /// assert_eq!(Scalar.scalar_mul_add(2.0f32, 3.0, 1.0), 7.0);
    /// ```
    fn scalar_mul_add<T: Float>(self, a: T, b: T, c: T) -> T;
}

#[inline(always)]
fn signed<T: Float>(x: T) -> i64 {
    (x.to_word() << (64 - T::BITS)) as i64
}

impl<S: OneLane, T: Float> Simd<T> for S {
    type Raw = T;
    type Mask = bool;

    #[inline(always)]
    fn splat(self, x: T) -> T {
        x
    }
    #[inline(always)]
    fn add(self, a: T, b: T) -> T {
        a + b
    }
    #[inline(always)]
    fn sub(self, a: T, b: T) -> T {
        a - b
    }
    #[inline(always)]
    fn mul(self, a: T, b: T) -> T {
        a * b
    }
    #[inline(always)]
    fn div(self, a: T, b: T) -> T {
        a / b
    }
    #[inline(always)]
    fn sqrt(self, a: T) -> T {
        // Rounding an `f64` root again to `f32` is harmless, as 53 ≥ 2·24 + 2, and the compiler
        // knows it: this is one instruction of either width.
        #[cfg(feature = "std")]
        let root = a.to_f64().sqrt();
        #[cfg(not(feature = "std"))]
        let root = libm::sqrt(a.to_f64());
        T::from_f64(root)
    }
    #[inline(always)]
    fn mul_add(self, a: T, b: T, c: T) -> T {
        self.scalar_mul_add(a, b, c)
    }
    #[inline(always)]
    fn and(self, a: T, b: T) -> T {
        T::from_word(a.to_word() & b.to_word())
    }
    #[inline(always)]
    fn or(self, a: T, b: T) -> T {
        T::from_word(a.to_word() | b.to_word())
    }
    #[inline(always)]
    fn xor(self, a: T, b: T) -> T {
        T::from_word(a.to_word() ^ b.to_word())
    }
    #[inline(always)]
    fn int_add(self, a: T, b: T) -> T {
        T::from_word(a.to_word().wrapping_add(b.to_word()))
    }
    #[inline(always)]
    fn int_sub(self, a: T, b: T) -> T {
        T::from_word(a.to_word().wrapping_sub(b.to_word()))
    }
    #[inline(always)]
    fn shl(self, a: T, count: u32) -> T {
        T::from_word(a.to_word() << count)
    }
    #[inline(always)]
    fn shr(self, a: T, count: u32) -> T {
        T::from_word(a.to_word() >> count)
    }
    #[inline(always)]
    fn lt(self, a: T, b: T) -> bool {
        a < b
    }
    #[inline(always)]
    fn le(self, a: T, b: T) -> bool {
        a <= b
    }
    #[inline(always)]
    fn eq(self, a: T, b: T) -> bool {
        a == b
    }
    #[inline(always)]
    fn unordered(self, a: T, b: T) -> bool {
        a.is_nan() | b.is_nan()
    }
    #[inline(always)]
    fn int_gt(self, a: T, b: T) -> bool {
        signed(a) > signed(b)
    }
    #[inline(always)]
    fn mask_and(self, a: bool, b: bool) -> bool {
        a & b
    }
    #[inline(always)]
    fn mask_or(self, a: bool, b: bool) -> bool {
        a | b
    }
    #[inline(always)]
    fn mask_not(self, a: bool) -> bool {
        !a
    }
    #[inline(always)]
    fn mask_bits(self, a: bool) -> u64 {
        a.into()
    }
    #[inline(always)]
    fn select(self, mask: bool, yes: T, no: T) -> T {
        if mask { yes } else { no }
    }
}

impl<S: OneLane> Isa for S {
    type Wide = Self;
    type Single = Self;
    type Halves = u16;

    #[inline(always)]
    fn wide(self) -> Self {
        self
    }
    #[inline(always)]
    fn single(self) -> Self {
        self
    }
    #[inline(always)]
    fn widen(self, a: f32) -> f64 {
        a.into()
    }
    #[inline(always)]
    fn widen_ints(self, a: f32) -> f64 {
        (a.to_bits() as i32).into()
    }
    #[inline(always)]
    fn narrow(self, a: f64) -> f32 {
        a as f32
    }
    #[inline(always)]
    fn ints_to_floats(self, a: f32) -> f32 {
        a.to_bits() as i32 as f32
    }
    #[inline(always)]
    fn floats_to_ints(self, a: f32) -> f32 {
        f32::from_bits(a as i32 as u32)
    }
    #[inline(always)]
    fn mul_low_words(self, a: f64, b: f64) -> f64 {
        f64::from_bits(u64::from(a.to_bits() as u32) * u64::from(b.to_bits() as u32))
    }
    #[inline(always)]
    fn widen_bf16(self, a: u16) -> f32 {
        f32::from_bits(u32::from(a) << 16)
    }
}

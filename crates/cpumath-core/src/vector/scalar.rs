//! The scalar back end, and any other with one lane.

use super::{Isa, Simd, Token};
use crate::Float;

/// The portable back end: one lane, plain Rust, no fused multiply-add.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    #[doc = example!("assert_eq!(Scalar.scalar_mul_add(2.0f32, 3.0, 1.0), 7.0);")]
    fn scalar_mul_add<T: Float>(self, a: T, b: T, c: T) -> T;
}

/// Implements primitives that are one expression each.
macro_rules! primitives {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            $body
        }
    )*};
}

#[inline(always)]
fn signed<T: Float>(x: T) -> i64 {
    (x.to_word() << (64 - T::BITS)) as i64
}

impl<S: OneLane, T: Float> Simd<T> for S {
    type Raw = T;
    type Mask = bool;

    primitives! {
        splat(x: T) -> T = x;
        add(a: T, b: T) -> T = a + b;
        sub(a: T, b: T) -> T = a - b;
        mul(a: T, b: T) -> T = a * b;
        div(a: T, b: T) -> T = a / b;
        and(a: T, b: T) -> T = T::from_word(a.to_word() & b.to_word());
        or(a: T, b: T) -> T = T::from_word(a.to_word() | b.to_word());
        xor(a: T, b: T) -> T = T::from_word(a.to_word() ^ b.to_word());
        int_add(a: T, b: T) -> T = T::from_word(a.to_word().wrapping_add(b.to_word()));
        int_sub(a: T, b: T) -> T = T::from_word(a.to_word().wrapping_sub(b.to_word()));
        shl(a: T, count: u32) -> T = T::from_word(a.to_word() << count);
        shr(a: T, count: u32) -> T = T::from_word(a.to_word() >> count);
        lt(a: T, b: T) -> bool = a < b;
        le(a: T, b: T) -> bool = a <= b;
        eq(a: T, b: T) -> bool = a == b;
        unordered(a: T, b: T) -> bool = a.is_nan() | b.is_nan();
        int_gt(a: T, b: T) -> bool = signed(a) > signed(b);
        mask_and(a: bool, b: bool) -> bool = a & b;
        mask_or(a: bool, b: bool) -> bool = a | b;
        mask_not(a: bool) -> bool = !a;
        mask_bits(a: bool) -> u64 = a.into();
        select(mask: bool, yes: T, no: T) -> T = if mask { yes } else { no };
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
}

impl<S: OneLane> Isa for S {
    type Wide = Self;
    type Single = Self;
    type Halves = u16;

    primitives! {
        widen(a: f32) -> f64 = a.into();
        widen_ints(a: f32) -> f64 = (a.to_bits() as i32).into();
        narrow(a: f64) -> f32 = a as f32;
        ints_to_floats(a: f32) -> f32 = a.to_bits() as i32 as f32;
        floats_to_ints(a: f32) -> f32 = f32::from_bits(a as i32 as u32);
        mul_low_words(a: f64, b: f64) -> f64 = f64::from_bits(u64::from(a.to_bits() as u32) * u64::from(b.to_bits() as u32));
        widen_bf16(a: u16) -> f32 = f32::from_bits(u32::from(a) << 16);
    }

    #[inline(always)]
    fn wide(self) -> Self {
        self
    }
    #[inline(always)]
    fn single(self) -> Self {
        self
    }
}

//! The declarations at the base of the vector layer: number types, a back end's primitives, and [`Vector`].
//!
//! Each of them refers to the others, so they share a module. Their implementations have files of their own.

use core::fmt::{Debug, Display};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use super::{Token, shuffle};

pub trait Sealed {}

/// A stored number: `f32` or `f64`, and with the `half` feature `f16` or `bf16`. Sealed.
///
/// Widening is exact for every value.
///
/// ```
/// use cpumath_core::Element;
/// use cpumath_core::vector::Scalar;
///
/// assert_eq!(1.5f32.widen(), 1.5);
/// assert_eq!(f32::load(Scalar, &[1.5]).lane(0), 1.5);
/// assert_eq!(f32::load_partial(Scalar, &[]).lane(0), 0.0);
///
/// let mut out = [0.0; 2];
/// f32::store(f32::load(Scalar, &[1.5]), &mut out);
/// f32::store_partial(f32::load(Scalar, &[2.5]), &mut out[1..]);
/// assert_eq!(out, [1.5, 2.5]);
/// ```
pub trait Element: Sealed + Pod + Send + Sync + Debug {
    /// The type that arithmetic is done in: `f32` for the half types, and otherwise `Self`.
    type Wide: Float;

    /// Whether this is `bf16`, whose bits are the top half of its `f32`'s. Not part of the API.
    #[doc(hidden)]
    const IS_BF16: bool = false;

    /// The same value as a [`Wide`](Self::Wide).
    fn widen(self) -> Self::Wide;
    /// [`Vector::load`], widening. `x` must fill a register.
    fn load<S: Lanes<Self::Wide>>(s: S, x: &[Self]) -> Vector<S, Self::Wide>;
    /// [`Vector::load_partial`], widening.
    fn load_partial<S: Lanes<Self::Wide>>(s: S, x: &[Self]) -> Vector<S, Self::Wide>;
    /// [`Vector::store`], rounding to nearest. `out` must have room for a register.
    fn store<S: Lanes<Self::Wide>>(x: Vector<S, Self::Wide>, out: &mut [Self]);
    /// [`Vector::store_partial`], rounding to nearest.
    fn store_partial<S: Lanes<Self::Wide>>(x: Vector<S, Self::Wide>, out: &mut [Self]);
}

/// `f32` or `f64`. Sealed.
///
/// The methods are exact, except that `from_f64` rounds to nearest, and none panics. A bit pattern
/// of either width travels in the low bits of a `u64`, called a word.
///
/// ```
/// use cpumath_core::Float;
///
/// assert_eq!(1.0f32.to_word(), 0x3f80_0000);
/// assert_eq!(f32::from_word(0x3f80_0000).to_f64(), 1.0);
/// assert_eq!(f32::from_f64(-0.1).magnitude(), 0.1);
/// assert_eq!(f64::power_of_two(-2), 0.25);
/// assert!(!Float::is_nan(1.0f64));
/// ```
pub trait Float:
    Element<Wide = Self>
    + Display
    + Default
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
    /// Positive zero.
    const ZERO: Self;
    /// One.
    const ONE: Self;
    /// Positive infinity.
    const INFINITY: Self;
    /// A quiet NaN.
    const NAN: Self;
    /// The width of the type.
    const BITS: u32 = 8 * size_of::<Self>() as u32;
    /// The number of stored significand bits: 23 or 52.
    const FRACTION_BITS: u32;
    /// The exponent's bias: 127 or 1023.
    const BIAS: i32 = (1 << (Self::BITS - Self::FRACTION_BITS - 2)) - 1;
    /// The word with only the sign bit set.
    const SIGN_BIT: u64 = 1 << (Self::BITS - 1);

    /// The bit pattern, zero-extended.
    fn to_word(self) -> u64;
    /// The value whose bit pattern is the low bits of `word`.
    fn from_word(word: u64) -> Self;
    /// The same value as an `f64`.
    fn to_f64(self) -> f64;
    /// The nearest value to `x`.
    fn from_f64(x: f64) -> Self;
    /// The value with its sign bit cleared.
    fn magnitude(self) -> Self;
    /// Whether the value is a NaN.
    fn is_nan(self) -> bool;

    /// 2 to the power `exponent`, which must be in the normal range.
    #[inline(always)]
    fn power_of_two(exponent: i32) -> Self {
        Self::from_word(((exponent + Self::BIAS) as u64) << Self::FRACTION_BITS)
    }
}

/// One register of `T` lanes on the back end `S`.
///
/// `+`, `-`, `*` and `/` round each lane as the scalar operators do, and take a vector or a `T` on
/// the right. `&`, `|`, `^`, `<<` and `>>` work on the lanes' bit patterns. Unless its description
/// says otherwise, a method is exact, treats special values as any other, and does not panic.
///
/// The examples write `v(x)` for `Vector::splat(Scalar, x)`.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd<T>, T: Float> {
    pub(super) token: S,
    pub(super) raw: S::Raw,
}

/// A register of `T` lanes and its primitives.
///
/// This is the side that back ends implement. Each method's contract and example stand with the
/// method or operator of the same name on [`Vector`] or [`Mask`](super::Mask).
pub trait Simd<T: Float>: Token {
    /// The register. In memory it is `[T; LANES]`.
    type Raw: Pod;
    /// One truth value per lane.
    type Mask: Copy;

    /// The number of lanes, a power of two.
    const LANES: usize = size_of::<Self::Raw>() / size_of::<T>();
    /// The relative error of [`Vector::rsqrt_estimate`] is at most 2^−`RSQRT_BITS`.
    const RSQRT_BITS: u32 = T::FRACTION_BITS - 1;
    /// The longest table that [`Vector::lookup`] reads with a few shuffles. A longer one may cost a
    /// load for each lane.
    const REGISTER_TABLE: usize = 0;

    /// `x` in every lane.
    fn splat(self, x: T) -> Self::Raw;
    /// a + b.
    fn add(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// a − b.
    fn sub(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// a·b.
    fn mul(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// a / b.
    fn div(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// √a.
    fn sqrt(self, a: Self::Raw) -> Self::Raw;

    /// Bitwise a & b.
    fn and(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// Bitwise a | b.
    fn or(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// Bitwise a ^ b.
    fn xor(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// The wrapping sum of the bit patterns.
    fn int_add(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// The wrapping difference of the bit patterns.
    fn int_sub(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// Each lane shifted left by `count`, which is less than its width.
    fn shl(self, a: Self::Raw, count: u32) -> Self::Raw;
    /// Each lane shifted right by `count`, which is less than its width. Zeros enter.
    fn shr(self, a: Self::Raw, count: u32) -> Self::Raw;

    /// a < b.
    fn lt(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;
    /// a ≤ b.
    fn le(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;
    /// a = b.
    fn eq(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;
    /// a or b is a NaN.
    fn unordered(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;
    /// a > b, as signed integers.
    fn int_gt(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;
    /// Both masks.
    fn mask_and(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    /// Either mask.
    fn mask_or(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    /// The opposite mask.
    fn mask_not(self, a: Self::Mask) -> Self::Mask;
    /// Lane i's truth value in bit i.
    fn mask_bits(self, a: Self::Mask) -> u64;
    /// `yes` where the mask is set and `no` elsewhere.
    fn select(self, mask: Self::Mask, yes: Self::Raw, no: Self::Raw) -> Self::Raw;

    /// Whether every lane of the mask is set.
    #[inline(always)]
    fn mask_all(self, a: Self::Mask) -> bool {
        self.mask_bits(a) == u64::MAX >> (64 - Self::LANES)
    }

    /// a·b + c. A fused back end overrides this.
    #[inline(always)]
    fn mul_add(self, a: Self::Raw, b: Self::Raw, c: Self::Raw) -> Self::Raw {
        self.add(self.mul(a, b), c)
    }

    /// a if a < b, else b.
    #[inline(always)]
    fn min(self, a: Self::Raw, b: Self::Raw) -> Self::Raw {
        self.select(self.lt(a, b), a, b)
    }

    /// a if a > b, else b.
    #[inline(always)]
    fn max(self, a: Self::Raw, b: Self::Raw) -> Self::Raw {
        self.select(self.lt(b, a), a, b)
    }

    /// The larger of two values with clear sign bits, or a NaN with a clear sign bit.
    #[inline(always)]
    fn max_magnitude(self, a: Self::Raw, b: Self::Raw) -> Self::Raw {
        self.select(self.int_gt(a, b), a, b)
    }

    /// Roughly 1/√a.
    #[inline(always)]
    fn rsqrt_estimate(self, a: Self::Raw) -> Self::Raw {
        self.div(self.splat(T::ONE), self.sqrt(a))
    }

    /// `x`, which is no longer than a register, and then zeros.
    #[inline(always)]
    fn load_partial(self, x: &[T]) -> Self::Raw {
        Vector::load_by_lane(self, x).raw()
    }

    /// Fills `out`, which is no longer than a register, from the first lanes.
    #[inline(always)]
    fn store_partial(self, a: Self::Raw, out: &mut [T]) {
        // In pieces of fixed size, because a loop here would become a call to `memcpy`.
        let lanes = lanes::<_, T>(&a);
        let mut done = 0;
        for level in (0..=Self::LANES.ilog2()).rev() {
            let piece = 1 << level;
            if out.len() & piece != 0 {
                out[done..][..piece].copy_from_slice(&lanes[done..][..piece]);
                done += piece;
            }
        }
    }

    /// Both results of a [shuffle](super::shuffle). Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    fn shuffle<const KIND: u8>(self, a: Self::Raw, b: Self::Raw) -> [Self::Raw; 2] {
        let (mut results, group) = ([a, b], 16 / size_of::<T>());
        for (result, raw) in results.iter_mut().enumerate() {
            for lane in 0..Self::LANES {
                let (register, from) = shuffle::source(KIND, result, lane, Self::LANES, group);
                lanes_mut(raw)[lane] = lanes::<_, T>(&[a, b][register])[from];
            }
        }
        results
    }

    /// `table[bits % N]` for each lane's bit pattern.
    #[inline(always)]
    fn lookup<const N: usize>(self, index: Self::Raw, table: &[T; N]) -> Self::Raw {
        Vector::from_raw(self, index).lookup_by_lane(table).raw()
    }

    /// Both columns of `table[bits % N]` for each lane's bit pattern.
    #[inline(always)]
    fn lookup_pair<const N: usize>(self, index: Self::Raw, table: &[[T; 2]; N]) -> [Self::Raw; 2] {
        let mut columns = [index; 2];
        for i in 0..Self::LANES {
            let row = table[lanes::<_, T>(&index)[i].to_word() as usize % N];
            lanes_mut(&mut columns[0])[i] = row[0];
            lanes_mut(&mut columns[1])[i] = row[1];
        }
        columns
    }
}

type Raw32<S> = <S as Simd<f32>>::Raw;
type Raw64<S> = <S as Simd<f64>>::Raw;
type WideRaw<S> = <<S as Isa>::Wide as Simd<f64>>::Raw;

/// A whole back end: both float types, and the conversions.
///
/// As with [`Simd`], the contracts and examples stand with the methods of [`Vector`].
pub trait Isa: Simd<f32> + Simd<f64> {
    /// A token with as many `f64` lanes as this one has `f32` lanes.
    type Wide: Isa;
    /// A token with one lane and the same [`FUSED`](super::Token::FUSED), for single values.
    type Single: Isa;
    /// A register with one 16-bit lane for each `f32` lane.
    type Halves: Pod;

    /// The [`Wide`](Self::Wide) token.
    fn wide(self) -> Self::Wide;
    /// The [`Single`](Self::Single) token.
    fn single(self) -> Self::Single;
    /// `f32` lanes as `f64`.
    fn widen(self, a: Raw32<Self>) -> WideRaw<Self>;
    /// `i32` lanes as `f64`.
    fn widen_ints(self, a: Raw32<Self>) -> WideRaw<Self>;
    /// `f64` lanes rounded to `f32`.
    fn narrow(self, a: WideRaw<Self>) -> Raw32<Self>;
    /// `i32` lanes rounded to `f32`.
    fn ints_to_floats(self, a: Raw32<Self>) -> Raw32<Self>;
    /// `f32` lanes truncated to `i32`.
    fn floats_to_ints(self, a: Raw32<Self>) -> Raw32<Self>;
    /// `bf16` lanes as `f32`: each moves to the top of a 32-bit lane.
    fn widen_bf16(self, a: Self::Halves) -> Raw32<Self>;

    /// The 64-bit products of the low 32 bits of the lanes.
    fn mul_low_words(self, a: Raw64<Self>, b: Raw64<Self>) -> Raw64<Self>;

    /// The top 16 bits of each `f32` lane.
    #[inline(always)]
    fn top_halves(self, a: Raw32<Self>) -> Self::Halves {
        let mut raw = Self::Halves::zeroed();
        for (i, lane) in lanes_mut::<_, u16>(&mut raw).iter_mut().enumerate() {
            *lane = (lanes::<_, u32>(&a)[i] >> 16) as u16;
        }
        raw
    }

    /// `f32` lanes rounded to `f16`. This version is for CPUs that have no instruction for it.
    #[inline(always)]
    fn narrow_f16(self, a: Raw32<Self>) -> Self::Halves {
        let x = Vector::<Self, f32>::from_raw(self, a);
        let size = x.constant(65536.0).min(x.abs());
        let rebiased = size.int_sub(x.word((127 - 15) << 23));
        let normal = rebiased.carry_to_nearest(13) << 3;
        // Floats next to 0.5 are spaced as the subnormals of `f16` are.
        let subnormal = (size + 0.5) << 16;
        let number = size.lt(x.word((127 - 14) << 23)).select(subnormal, normal);
        self.top_halves((x.is_nan().select(x.word(0x7e00 << 16), number) | x.sign_bit()).raw)
    }

    /// `f16` lanes as `f32`. This version is for CPUs that have no instruction for it.
    #[inline(always)]
    fn widen_f16(self, a: Self::Halves) -> Raw32<Self> {
        let bits = Vector::<Self, f32>::from_raw(self, self.widen_bf16(a));
        let fields = bits.abs() >> 3;
        let rebias = bits.word((127 - 15) << 23);
        let normal = fields.int_add(rebias);
        // A subnormal is read with the least normal exponent, then loses the leading one.
        let least_normal = bits.word((127 - 14) << 23);
        let subnormal = fields.int_add(least_normal) - least_normal;
        let finite = normal.lt(least_normal).select(subnormal, normal);
        let is_finite = normal.lt(bits.constant(65536.0));
        (is_finite.select(finite, normal.int_add(rebias)) | bits.sign_bit()).raw
    }

    /// `x`, which is no longer than a register, and then zeros.
    #[inline(always)]
    fn load_halves_partial(self, x: &[u16]) -> Self::Halves {
        let mut raw = Self::Halves::zeroed();
        for (i, lane) in lanes_mut::<_, u16>(&mut raw).iter_mut().enumerate() {
            let Some(&value) = x.get(i) else { break };
            *lane = value;
        }
        raw
    }
}

/// A whole back end, seen from code that is generic over the float type `T`.
pub trait Lanes<T: Float>: Isa + Simd<T> {}

impl<S: Isa + Simd<T>, T: Float> Lanes<T> for S {}

/// A register as a slice of its lanes.
#[inline(always)]
pub(super) fn lanes<R: Pod, T: Pod>(raw: &R) -> &[T] {
    bytemuck::must_cast_slice(core::slice::from_ref(raw))
}

/// A register as a mutable slice of its lanes.
#[inline(always)]
pub(super) fn lanes_mut<R: Pod, T: Pod>(raw: &mut R) -> &mut [T] {
    bytemuck::must_cast_slice_mut(core::slice::from_mut(raw))
}

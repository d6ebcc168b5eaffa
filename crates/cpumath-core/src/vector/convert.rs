//! The primitives that change a lane's type.

use bytemuck::{Pod, Zeroable};

use super::simd::{lanes, lanes_mut};
use super::{Simd, Vector};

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

impl<S: Isa> Vector<S, f32> {
    /// The same values as `f64`.
    /// ```
    /// # use cpumath_core::vector::*;
    /// # let v = |x: f32| Vector::splat(Scalar, x);
    /// assert_eq!(v(0.5).widen().lane(0), 0.5f64);
    /// ```
    #[inline(always)]
    pub fn widen(self) -> Vector<S::Wide, f64> {
        Vector::from_raw(self.token.wide(), self.token.widen(self.raw))
    }

    /// The bit patterns, read as `i32`, as `f64`.
    /// ```
    /// # use cpumath_core::vector::*;
    /// # let v = |x: f32| Vector::splat(Scalar, x);
    /// assert_eq!(v(0.0).word(7).widen_ints().lane(0), 7.0);
    /// ```
    #[inline(always)]
    pub fn widen_ints(self) -> Vector<S::Wide, f64> {
        Vector::from_raw(self.token.wide(), self.token.widen_ints(self.raw))
    }

    /// The lanes of `wide`, rounded to nearest.
    /// ```
    /// # use cpumath_core::vector::*;
    /// # let v = |x: f64| Vector::splat(Scalar, x);
    /// assert_eq!(Vector::narrow(Scalar, v(0.1)).lane(0), 0.1f32);
    /// ```
    #[inline(always)]
    pub fn narrow(token: S, wide: Vector<S::Wide, f64>) -> Self {
        Self::from_raw(token, token.narrow(wide.raw))
    }

    /// The bit patterns, read as `i32`, rounded to the nearest `f32`.
    /// ```
    /// # use cpumath_core::vector::*;
    /// # let v = |x: f32| Vector::splat(Scalar, x);
    /// assert_eq!(v(0.0).word(7).ints_to_floats().lane(0), 7.0);
    /// ```
    #[inline(always)]
    pub fn ints_to_floats(self) -> Self {
        self.with(self.token.ints_to_floats(self.raw))
    }

    /// The values truncated to `i32`, as bit patterns. Unspecified for a NaN or a value out of range.
    /// ```
    /// # use cpumath_core::vector::*;
    /// # let v = |x: f32| Vector::splat(Scalar, x);
    /// assert_eq!(v(7.9).floats_to_ints().lane(0).to_bits(), 7);
    /// ```
    #[inline(always)]
    pub fn floats_to_ints(self) -> Self {
        self.with(self.token.floats_to_ints(self.raw))
    }

    /// Up to `LANES` `f16` bit patterns from `x`, as `f32`, and +0 in the other lanes.
    /// ```
    /// # use cpumath_core::vector::*;
    /// assert_eq!(Vector::load_f16(Scalar, &[0x3c00]).lane(0), 1.0);
    /// ```
    #[inline(always)]
    pub fn load_f16(token: S, x: &[u16]) -> Self {
        Self::from_raw(token, token.widen_f16(Self::load_halves(token, x)))
    }

    /// Up to `LANES` `bf16` bit patterns from `x`, as `f32`, and +0 in the other lanes.
    /// ```
    /// # use cpumath_core::vector::*;
    /// assert_eq!(Vector::load_bf16(Scalar, &[0x3f80]).lane(0), 1.0);
    /// ```
    #[inline(always)]
    pub fn load_bf16(token: S, x: &[u16]) -> Self {
        Self::from_raw(token, token.widen_bf16(Self::load_halves(token, x)))
    }

    /// Rounds the lanes to the nearest `f16` and writes as many as `out` has room for.
    /// ```
    /// # use cpumath_core::vector::*;
    /// let mut out = [0];
    /// Vector::splat(Scalar, 1.0f32).store_f16(&mut out);
    /// assert_eq!(out, [0x3c00]);
    /// ```
    #[inline(always)]
    pub fn store_f16(self, out: &mut [u16]) {
        Self::store_halves(self.token.narrow_f16(self.raw), out);
    }

    /// Rounds the lanes to the nearest `bf16` and writes as many as `out` has room for.
    /// ```
    /// # use cpumath_core::vector::*;
    /// let mut out = [0];
    /// Vector::splat(Scalar, 1.0f32).store_bf16(&mut out);
    /// assert_eq!(out, [0x3f80]);
    /// ```
    #[inline(always)]
    pub fn store_bf16(self, out: &mut [u16]) {
        let rounded = self
            .is_nan()
            .select(self.constant(f32::NAN), self.carry_to_nearest(16));
        Self::store_halves(self.token.top_halves(rounded.raw), out);
    }

    /// Adds what makes dropping the low `count` bits round to nearest, ties to even.
    #[inline(always)]
    fn carry_to_nearest(self, count: u32) -> Self {
        let odd = (self >> count) & self.word(1);
        self.int_add(self.word((1 << (count - 1)) - 1)).int_add(odd)
    }

    #[inline(always)]
    fn store_halves(raw: S::Halves, out: &mut [u16]) {
        match out.get_mut(..Self::LANES) {
            Some(whole) => whole.copy_from_slice(lanes(&raw)),
            None => out.copy_from_slice(&lanes(&raw)[..out.len()]),
        }
    }

    #[inline(always)]
    fn load_halves(token: S, x: &[u16]) -> S::Halves {
        match x.get(..Self::LANES) {
            Some(whole) => bytemuck::pod_read_unaligned(bytemuck::must_cast_slice(whole)),
            None => token.load_halves_partial(x),
        }
    }
}

impl<S: Isa> Vector<S, f64> {
    /// The unsigned 64-bit product of the low 32 bits of each pair of lanes, as a bit pattern.
    /// ```
    /// # use cpumath_core::vector::*;
    /// let six = Vector::<_, f64>::splat_word(Scalar, 6);
    /// assert_eq!(six.mul_low_words(six.word(7)).lane(0).to_bits(), 42);
    /// ```
    #[inline(always)]
    pub fn mul_low_words(self, other: Self) -> Self {
        self.with(self.token.mul_low_words(self.raw, other.raw))
    }
}

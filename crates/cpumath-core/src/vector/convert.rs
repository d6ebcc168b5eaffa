//! The methods of [`Vector`] that change a lane's type.

use super::simd::{Isa, Vector, lanes};

impl<S: Isa> Vector<S, f32> {
    /// The same values as `f64`.
    #[doc = example!("assert_eq!(v(0.5).widen().lane(0), 0.5f64);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn widen(self) -> Vector<S::Wide, f64> {
        Vector::from_raw(self.token.wide(), self.token.widen(self.raw))
    }

    /// The bit patterns, read as `i32`, as `f64`.
    #[doc = example!("assert_eq!(v(0.0).word(7).widen_ints().lane(0), 7.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn widen_ints(self) -> Vector<S::Wide, f64> {
        Vector::from_raw(self.token.wide(), self.token.widen_ints(self.raw))
    }

    /// The lanes of `wide`, rounded to nearest.
    /// ```
    /// # use cpumath_core::vector::*;
    /// # let v = |x: f64| Vector::splat(Scalar, x);
    /// assert_eq!(Vector::narrow(Scalar, v(0.1)).lane(0), 0.1f32);
    /// ```
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn narrow(token: S, wide: Vector<S::Wide, f64>) -> Self {
        Self::from_raw(token, token.narrow(wide.raw))
    }

    /// The bit patterns, read as `i32`, rounded to the nearest `f32`.
    #[doc = example!("assert_eq!(v(0.0).word(7).ints_to_floats().lane(0), 7.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn ints_to_floats(self) -> Self {
        self.with(self.token.ints_to_floats(self.raw))
    }

    /// The values truncated to `i32`, as bit patterns. Unspecified for a NaN or a value out of range.
    #[doc = example!("assert_eq!(v(7.9).floats_to_ints().lane(0).to_bits(), 7);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn floats_to_ints(self) -> Self {
        self.with(self.token.floats_to_ints(self.raw))
    }

    /// Up to `LANES` `f16` bit patterns from `x`, as `f32`, and +0 in the other lanes.
    #[doc = example!("assert_eq!(Vector::load_f16(Scalar, &[0x3c00]).lane(0), 1.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn load_f16(token: S, x: &[u16]) -> Self {
        Self::from_raw(token, token.widen_f16(Self::load_halves(token, x)))
    }

    /// Up to `LANES` `bf16` bit patterns from `x`, as `f32`, and +0 in the other lanes.
    #[doc = example!("assert_eq!(Vector::load_bf16(Scalar, &[0x3f80]).lane(0), 1.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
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
    #[cfg_attr(not(unoptimized), inline(always))]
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
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn store_bf16(self, out: &mut [u16]) {
        let rounded = self
            .is_nan()
            .select(self.constant(f32::NAN), self.carry_to_nearest(16));
        Self::store_halves(self.token.top_halves(rounded.raw), out);
    }

    /// Adds what makes dropping the low `count` bits round to nearest, ties to even.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn carry_to_nearest(self, count: u32) -> Self {
        let odd = (self >> count) & self.word(1);
        self.int_add(self.word((1 << (count - 1)) - 1)).int_add(odd)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn store_halves(raw: S::Halves, out: &mut [u16]) {
        match out.get_mut(..Self::LANES) {
            Some(whole) => whole.copy_from_slice(lanes(&raw)),
            None => out.copy_from_slice(&lanes(&raw)[..out.len()]),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn load_halves(token: S, x: &[u16]) -> S::Halves {
        match x.get(..Self::LANES) {
            Some(whole) => bytemuck::pod_read_unaligned(bytemuck::must_cast_slice(whole)),
            None => token.load_halves_partial(x),
        }
    }
}

impl<S: Isa> Vector<S, f64> {
    /// The unsigned 64-bit product of the low 32 bits of corresponding lanes, as a bit pattern.
    /// ```
    /// # use cpumath_core::vector::*;
    /// let six = Vector::<_, f64>::splat_word(Scalar, 6);
    /// assert_eq!(six.mul_low_words(six.word(7)).lane(0).to_bits(), 42);
    /// ```
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn mul_low_words(self, other: Self) -> Self {
        self.with(self.token.mul_low_words(self.raw, other.raw))
    }
}

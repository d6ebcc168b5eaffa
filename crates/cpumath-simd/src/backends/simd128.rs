//! WebAssembly's 128-bit vectors. No relaxed instruction is used, so there is no fused multiply-add.

#![cfg(all(target_arch = "wasm32", target_feature = "simd128"))]

use core::arch::wasm32::v128;

use bytemuck::must_cast;
use cpumath_core::vector::{Isa, Pair, Scalar, Simd, Token};

use super::Simd128;
use super::common::{primitives, token_methods};

impl Token for Simd128 {
    const FUSED: bool = false;

    token_methods!(Simd128, is_baseline: true);
}

/// The primitives that do not depend on the type of the lanes.
macro_rules! bitwise {
    () => {
        type Raw = v128;
        type Mask = v128;

        primitives! {
            and(a: Raw, b: Raw) -> Raw = simd128.v128_and(a, b);
            or(a: Raw, b: Raw) -> Raw = simd128.v128_or(a, b);
            xor(a: Raw, b: Raw) -> Raw = simd128.v128_xor(a, b);
            mask_and(a: Mask, b: Mask) -> Mask = simd128.v128_and(a, b);
            mask_or(a: Mask, b: Mask) -> Mask = simd128.v128_or(a, b);
            mask_not(a: Mask) -> Mask = simd128.v128_not(a);
            select(mask: Mask, yes: Raw, no: Raw) -> Raw = simd128.v128_bitselect(yes, no, mask);
        }
    };
}

impl Simd<f32> for Simd128 {
    bitwise!();

    // The plain `min` and `max` propagate a NaN. `pmin` and `pmax` with swapped operands behave as x86's do.
    primitives! {
        add(a: Raw, b: Raw) -> Raw = simd128.f32x4_add(a, b);
        sub(a: Raw, b: Raw) -> Raw = simd128.f32x4_sub(a, b);
        mul(a: Raw, b: Raw) -> Raw = simd128.f32x4_mul(a, b);
        div(a: Raw, b: Raw) -> Raw = simd128.f32x4_div(a, b);
        min(a: Raw, b: Raw) -> Raw = simd128.f32x4_pmin(b, a);
        max(a: Raw, b: Raw) -> Raw = simd128.f32x4_pmax(b, a);
        sqrt(a: Raw) -> Raw = simd128.f32x4_sqrt(a);
        int_add(a: Raw, b: Raw) -> Raw = simd128.i32x4_add(a, b);
        int_sub(a: Raw, b: Raw) -> Raw = simd128.i32x4_sub(a, b);
        max_magnitude(a: Raw, b: Raw) -> Raw = simd128.i32x4_max(a, b);
        lt(a: Raw, b: Raw) -> Mask = simd128.f32x4_lt(a, b);
        le(a: Raw, b: Raw) -> Mask = simd128.f32x4_le(a, b);
        eq(a: Raw, b: Raw) -> Mask = simd128.f32x4_eq(a, b);
        int_gt(a: Raw, b: Raw) -> Mask = simd128.i32x4_gt(a, b);
        splat(x: f32) -> v128 = simd128.f32x4_splat(x);
        shl(a: v128, count: u32) -> v128 = simd128.i32x4_shl(a, count);
        shr(a: v128, count: u32) -> v128 = simd128.u32x4_shr(a, count);
    }

    #[inline(always)]
    fn mask_bits(self, a: v128) -> u64 {
        self.simd128.i32x4_bitmask(a).into()
    }
    #[inline(always)]
    fn unordered(self, a: v128, b: v128) -> v128 {
        let s = self.simd128;
        s.v128_or(s.f32x4_ne(a, a), s.f32x4_ne(b, b))
    }
}

impl Simd<f64> for Simd128 {
    bitwise!();

    primitives! {
        add(a: Raw, b: Raw) -> Raw = simd128.f64x2_add(a, b);
        sub(a: Raw, b: Raw) -> Raw = simd128.f64x2_sub(a, b);
        mul(a: Raw, b: Raw) -> Raw = simd128.f64x2_mul(a, b);
        div(a: Raw, b: Raw) -> Raw = simd128.f64x2_div(a, b);
        min(a: Raw, b: Raw) -> Raw = simd128.f64x2_pmin(b, a);
        max(a: Raw, b: Raw) -> Raw = simd128.f64x2_pmax(b, a);
        sqrt(a: Raw) -> Raw = simd128.f64x2_sqrt(a);
        int_add(a: Raw, b: Raw) -> Raw = simd128.i64x2_add(a, b);
        int_sub(a: Raw, b: Raw) -> Raw = simd128.i64x2_sub(a, b);
        lt(a: Raw, b: Raw) -> Mask = simd128.f64x2_lt(a, b);
        le(a: Raw, b: Raw) -> Mask = simd128.f64x2_le(a, b);
        eq(a: Raw, b: Raw) -> Mask = simd128.f64x2_eq(a, b);
        int_gt(a: Raw, b: Raw) -> Mask = simd128.i64x2_gt(a, b);
        splat(x: f64) -> v128 = simd128.f64x2_splat(x);
        shl(a: v128, count: u32) -> v128 = simd128.i64x2_shl(a, count);
        shr(a: v128, count: u32) -> v128 = simd128.u64x2_shr(a, count);
    }

    #[inline(always)]
    fn mask_bits(self, a: v128) -> u64 {
        self.simd128.i64x2_bitmask(a).into()
    }
    #[inline(always)]
    fn unordered(self, a: v128, b: v128) -> v128 {
        let s = self.simd128;
        s.v128_or(s.f64x2_ne(a, a), s.f64x2_ne(b, b))
    }
}

impl Simd128 {
    /// The upper half of `a`, in its lower half.
    #[inline(always)]
    fn upper(self, a: v128) -> v128 {
        self.simd128.i64x2_shuffle::<1, 1>(a, a)
    }
}

impl Isa for Simd128 {
    type Wide = Pair<Self>;
    type Single = Scalar;
    type Halves = [u16; 4];

    primitives! {
        ints_to_floats(a: v128) -> v128 = simd128.f32x4_convert_i32x4(a);
        floats_to_ints(a: v128) -> v128 = simd128.i32x4_trunc_sat_f32x4(a);
    }

    #[inline(always)]
    fn wide(self) -> Self::Wide {
        Pair(self)
    }
    #[inline(always)]
    fn single(self) -> Self::Single {
        Scalar
    }
    #[inline(always)]
    fn widen(self, a: v128) -> [v128; 2] {
        let s = self.simd128;
        [
            s.f64x2_promote_low_f32x4(a),
            s.f64x2_promote_low_f32x4(self.upper(a)),
        ]
    }
    #[inline(always)]
    fn widen_ints(self, a: v128) -> [v128; 2] {
        let s = self.simd128;
        [
            s.f64x2_convert_low_i32x4(a),
            s.f64x2_convert_low_i32x4(self.upper(a)),
        ]
    }
    #[inline(always)]
    fn narrow(self, a: [v128; 2]) -> v128 {
        let s = self.simd128;
        s.i64x2_shuffle::<0, 2>(
            s.f32x4_demote_f64x2_zero(a[0]),
            s.f32x4_demote_f64x2_zero(a[1]),
        )
    }
    #[inline(always)]
    fn mul_low_words(self, a: v128, b: v128) -> v128 {
        let s = self.simd128;
        s.i64x2_extmul_low_u32x4(
            s.i32x4_shuffle::<0, 2, 0, 2>(a, a),
            s.i32x4_shuffle::<0, 2, 0, 2>(b, b),
        )
    }
    #[inline(always)]
    fn widen_bf16(self, a: [u16; 4]) -> v128 {
        let s = self.simd128;
        s.i32x4_shl(s.i32x4_extend_low_u16x8(must_cast([a, [0; 4]])), 16)
    }
}

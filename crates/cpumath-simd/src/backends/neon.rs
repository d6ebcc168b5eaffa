//! NEON on 64-bit Arm: 128-bit registers with fused multiply-add.

#![cfg(all(target_arch = "aarch64", target_feature = "neon"))]
// pulp does not wrap the `f16` conversions.
#![allow(unsafe_code)]

use core::arch::aarch64::*;
use core::arch::asm;

use bytemuck::{cast, must_cast};
use cpumath_core::Float;
use cpumath_core::vector::{Isa, OneLane, Pair, Simd, Token};

use super::Neon;
use super::common::{primitives, token_methods};

impl Token for Neon {
    const FUSED: bool = true;

    token_methods!(Neon, is_baseline: false);
}

impl Simd<f32> for Neon {
    type Raw = float32x4_t;
    type Mask = uint32x4_t;

    // The instruction gives 8 bits, and one Newton step follows.
    const RSQRT_BITS: u32 = 14;

    primitives! {
        add(a: Raw, b: Raw) -> Raw = neon.vaddq_f32(a, b);
        sub(a: Raw, b: Raw) -> Raw = neon.vsubq_f32(a, b);
        mul(a: Raw, b: Raw) -> Raw = neon.vmulq_f32(a, b);
        div(a: Raw, b: Raw) -> Raw = neon.vdivq_f32(a, b);
        sqrt(a: Raw) -> Raw = neon.vsqrtq_f32(a);
        mul_add(a: Raw, b: Raw, c: Raw) -> Raw = neon.vfmaq_f32(c, a, b);
        max_magnitude(a: Raw, b: Raw) -> Raw = neon.vmaxq_f32(a, b);
        and(a: Raw, b: Raw) -> Raw = neon.vandq_u32(a, b);
        or(a: Raw, b: Raw) -> Raw = neon.vorrq_u32(a, b);
        xor(a: Raw, b: Raw) -> Raw = neon.veorq_u32(a, b);
        int_add(a: Raw, b: Raw) -> Raw = neon.vaddq_u32(a, b);
        int_sub(a: Raw, b: Raw) -> Raw = neon.vsubq_u32(a, b);
        lt(a: Raw, b: Raw) -> Mask = neon.vcltq_f32(a, b);
        le(a: Raw, b: Raw) -> Mask = neon.vcleq_f32(a, b);
        eq(a: Raw, b: Raw) -> Mask = neon.vceqq_f32(a, b);
        int_gt(a: Raw, b: Raw) -> Mask = neon.vcgtq_s32(a, b);
        mask_and(a: Mask, b: Mask) -> Mask = neon.vandq_u32(a, b);
        mask_or(a: Mask, b: Mask) -> Mask = neon.vorrq_u32(a, b);
        mask_not(a: Mask) -> Mask = neon.vmvnq_u32(a);
        select(mask: Mask, yes: Raw, no: Raw) -> Raw = neon.vbslq_f32(mask, yes, no);
        shl(a: Raw, count: u32) -> Raw = neon.vshlq_u32(a, [count as i32; 4]);
        shr(a: Raw, count: u32) -> Raw = neon.vshlq_u32(a, [-(count as i32); 4]);
    }

    #[inline(always)]
    fn splat(self, x: f32) -> Self::Raw {
        must_cast([x; 4])
    }
    #[inline(always)]
    fn unordered(self, a: Self::Raw, b: Self::Raw) -> Self::Mask {
        let either = self.neon.vmaxq_f32(a, b);
        Simd::<f32>::mask_not(self, self.neon.vceqq_f32(either, either))
    }
    #[inline(always)]
    fn mask_bits(self, a: Self::Mask) -> u64 {
        self.neon
            .vaddvq_u32(self.neon.vandq_u32(a, must_cast([1, 2, 4, 8u32])))
            .into()
    }
    #[inline(always)]
    fn rsqrt_estimate(self, a: Self::Raw) -> Self::Raw {
        let s = self.neon;
        let r = s.vrsqrteq_f32(a);
        s.vmulq_f32(r, s.vrsqrtsq_f32(s.vmulq_f32(a, r), r))
    }
}

impl Simd<f64> for Neon {
    type Raw = float64x2_t;
    type Mask = uint64x2_t;

    // The instruction gives 8 bits, and one Newton step follows.
    const RSQRT_BITS: u32 = 14;

    primitives! {
        add(a: Raw, b: Raw) -> Raw = neon.vaddq_f64(a, b);
        sub(a: Raw, b: Raw) -> Raw = neon.vsubq_f64(a, b);
        mul(a: Raw, b: Raw) -> Raw = neon.vmulq_f64(a, b);
        div(a: Raw, b: Raw) -> Raw = neon.vdivq_f64(a, b);
        sqrt(a: Raw) -> Raw = neon.vsqrtq_f64(a);
        mul_add(a: Raw, b: Raw, c: Raw) -> Raw = neon.vfmaq_f64(c, a, b);
        max_magnitude(a: Raw, b: Raw) -> Raw = neon.vmaxq_f64(a, b);
        and(a: Raw, b: Raw) -> Raw = neon.vandq_u64(a, b);
        or(a: Raw, b: Raw) -> Raw = neon.vorrq_u64(a, b);
        xor(a: Raw, b: Raw) -> Raw = neon.veorq_u64(a, b);
        int_add(a: Raw, b: Raw) -> Raw = neon.vaddq_u64(a, b);
        int_sub(a: Raw, b: Raw) -> Raw = neon.vsubq_u64(a, b);
        lt(a: Raw, b: Raw) -> Mask = neon.vcltq_f64(a, b);
        le(a: Raw, b: Raw) -> Mask = neon.vcleq_f64(a, b);
        eq(a: Raw, b: Raw) -> Mask = neon.vceqq_f64(a, b);
        int_gt(a: Raw, b: Raw) -> Mask = neon.vcgtq_s64(a, b);
        mask_and(a: Mask, b: Mask) -> Mask = neon.vandq_u64(a, b);
        mask_or(a: Mask, b: Mask) -> Mask = neon.vorrq_u64(a, b);
        mask_not(a: Mask) -> Mask = neon.vmvnq_u32(a);
        select(mask: Mask, yes: Raw, no: Raw) -> Raw = neon.vbslq_f64(mask, yes, no);
        shl(a: Raw, count: u32) -> Raw = neon.vshlq_u64(a, [count as i64; 2]);
        shr(a: Raw, count: u32) -> Raw = neon.vshlq_u64(a, [-(count as i64); 2]);
    }

    #[inline(always)]
    fn splat(self, x: f64) -> Self::Raw {
        must_cast([x; 2])
    }
    #[inline(always)]
    fn unordered(self, a: Self::Raw, b: Self::Raw) -> Self::Mask {
        let either = self.neon.vmaxq_f64(a, b);
        Simd::<f64>::mask_not(self, self.neon.vceqq_f64(either, either))
    }
    #[inline(always)]
    fn mask_bits(self, a: Self::Mask) -> u64 {
        self.neon
            .vaddvq_u64(self.neon.vandq_u64(a, must_cast([1, 2u64])))
    }
    #[inline(always)]
    fn rsqrt_estimate(self, a: Self::Raw) -> Self::Raw {
        let s = self.neon;
        let r = s.vrsqrteq_f64(a);
        s.vmulq_f64(r, s.vrsqrtsq_f64(s.vmulq_f64(a, r), r))
    }
}

impl Isa for Neon {
    type Wide = Pair<Self>;
    type Single = SingleNeon;
    type Halves = uint16x4_t;

    primitives! {
        ints_to_floats(a: float32x4_t) -> float32x4_t = neon.vcvtq_f32_s32(a);
        floats_to_ints(a: float32x4_t) -> float32x4_t = neon.vcvtq_s32_f32(a);
    }

    #[inline(always)]
    fn wide(self) -> Self::Wide {
        Pair(self)
    }
    #[inline(always)]
    fn single(self) -> Self::Single {
        SingleNeon(self)
    }
    #[inline(always)]
    fn widen(self, a: float32x4_t) -> [float64x2_t; 2] {
        let s = self.neon;
        [s.vcvt_f64_f32(s.vget_low_f32(a)), s.vcvt_high_f64_f32(a)]
    }
    #[inline(always)]
    fn widen_ints(self, a: float32x4_t) -> [float64x2_t; 2] {
        must_cast(must_cast::<_, [i32; 4]>(a).map(f64::from))
    }
    #[inline(always)]
    fn narrow(self, a: [float64x2_t; 2]) -> float32x4_t {
        self.neon
            .vcvt_high_f32_f64(self.neon.vcvt_f32_f64(a[0]), a[1])
    }
    #[inline(always)]
    fn mul_low_words(self, a: float64x2_t, b: float64x2_t) -> float64x2_t {
        let s = self.neon;
        must_cast(s.vmull_u32(s.vmovn_u64(must_cast(a)), s.vmovn_u64(must_cast(b))))
    }
    #[inline(always)]
    fn narrow_f16(self, a: float32x4_t) -> uint16x4_t {
        let narrow;
        // SAFETY: FCVTN is part of baseline NEON, and touches only the two named registers.
        unsafe {
            asm!("fcvtn {0:v}.4h, {1:v}.4s", out(vreg) narrow, in(vreg) a, options(pure, nomem, nostack));
        }
        narrow
    }
    #[inline(always)]
    fn widen_bf16(self, a: uint16x4_t) -> float32x4_t {
        must_cast(self.neon.vshll_n_u16::<16>(a))
    }
    #[inline(always)]
    fn widen_f16(self, a: uint16x4_t) -> float32x4_t {
        let wide;
        // SAFETY: FCVTL is part of baseline NEON, and touches only the two named registers.
        unsafe {
            asm!("fcvtl {0:v}.4s, {1:v}.4h", out(vreg) wide, in(vreg) a, options(pure, nomem, nostack));
        }
        wide
    }
}

/// One lane with fused multiply-add.
#[derive(Clone, Copy, Debug)]
pub struct SingleNeon(pub(super) Neon);

impl Token for SingleNeon {
    const FUSED: bool = true;
    const ID: u8 = Neon::ID;

    #[inline(always)]
    fn downcast<P: Token>(self) -> Option<P> {
        self.0.downcast()
    }

    #[inline(always)]
    fn enter<R>(self, f: impl FnOnce() -> R) -> R {
        self.0.enter(f)
    }
}

impl OneLane for SingleNeon {
    #[inline(always)]
    fn scalar_mul_add<T: Float>(self, a: T, b: T, c: T) -> T {
        if T::BITS == 32 {
            let lane = |x: T| must_cast([cast::<T, f32>(x); 2]);
            cast(must_cast::<_, [f32; 2]>(self.0.neon.vfma_f32(lane(c), lane(a), lane(b)))[0])
        } else {
            let lane = |x: T| cast::<T, float64x1_t>(x);
            cast(self.0.neon.vfma_f64(lane(c), lane(a), lane(b)))
        }
    }
}

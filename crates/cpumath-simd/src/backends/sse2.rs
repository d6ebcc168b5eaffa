//! SSE2: 128-bit registers, no fused multiply-add. Every x86-64 CPU has it.

#![cfg(all(target_arch = "x86_64", target_feature = "sse2"))]

use core::arch::x86_64::*;

use bytemuck::must_cast;
use cpumath_core::vector::{Isa, Pair, Scalar, Simd, Token};

use super::Sse2;
use super::common::{primitives, token_methods};

impl Token for Sse2 {
    const FUSED: bool = false;

    token_methods!(Sse2, is_baseline: true);

    #[inline(always)]
    fn prefetch<T>(self, value: *const T) {
        self.sse._mm_prefetch::<_MM_HINT_T0>(value.cast());
    }
}

/// A shift count as the x86 instructions take it. A constant one becomes an immediate.
#[inline(always)]
pub(super) fn shift_count(count: u32) -> __m128i {
    must_cast([u64::from(count), 0])
}

impl Simd<f32> for Sse2 {
    type Raw = __m128;
    type Mask = __m128;

    // The manuals bound the error by 1.5·2^−12.
    const RSQRT_BITS: u32 = 11;

    primitives! {
        add(a: Raw, b: Raw) -> Raw = sse._mm_add_ps(a, b);
        sub(a: Raw, b: Raw) -> Raw = sse._mm_sub_ps(a, b);
        mul(a: Raw, b: Raw) -> Raw = sse._mm_mul_ps(a, b);
        div(a: Raw, b: Raw) -> Raw = sse._mm_div_ps(a, b);
        min(a: Raw, b: Raw) -> Raw = sse._mm_min_ps(a, b);
        max(a: Raw, b: Raw) -> Raw = sse._mm_max_ps(a, b);
        sqrt(a: Raw) -> Raw = sse._mm_sqrt_ps(a);
        and(a: Raw, b: Raw) -> Raw = sse._mm_and_ps(a, b);
        or(a: Raw, b: Raw) -> Raw = sse._mm_or_ps(a, b);
        xor(a: Raw, b: Raw) -> Raw = sse._mm_xor_ps(a, b);
        int_add(a: Raw, b: Raw) -> Raw = sse2._mm_add_epi32(a, b);
        int_sub(a: Raw, b: Raw) -> Raw = sse2._mm_sub_epi32(a, b);
        mask_and(a: Mask, b: Mask) -> Mask = sse._mm_and_ps(a, b);
        mask_or(a: Mask, b: Mask) -> Mask = sse._mm_or_ps(a, b);
        mask_not(a: Mask) -> Mask = sse._mm_xor_ps(a, [u64::MAX; 2]);
        rsqrt_estimate(a: Raw) -> Raw = sse._mm_rsqrt_ps(a);
        lt(a: Raw, b: Raw) -> Mask = sse._mm_cmplt_ps(a, b);
        le(a: Raw, b: Raw) -> Mask = sse._mm_cmple_ps(a, b);
        eq(a: Raw, b: Raw) -> Mask = sse._mm_cmpeq_ps(a, b);
        unordered(a: Raw, b: Raw) -> Mask = sse._mm_cmpunord_ps(a, b);
        int_gt(a: Raw, b: Raw) -> Mask = sse2._mm_cmpgt_epi32(a, b);
        splat(x: f32) -> Raw = sse._mm_set1_ps(x);
        shl(a: Raw, count: u32) -> Raw = sse2._mm_sll_epi32(a, shift_count(count));
        shr(a: Raw, count: u32) -> Raw = sse2._mm_srl_epi32(a, shift_count(count));
    }

    #[inline(always)]
    fn mask_bits(self, a: Self::Mask) -> u64 {
        self.sse._mm_movemask_ps(a) as u64
    }
    #[inline(always)]
    fn select(self, mask: Self::Mask, yes: Self::Raw, no: Self::Raw) -> Self::Raw {
        self.sse._mm_or_ps(
            self.sse._mm_and_ps(mask, yes),
            self.sse._mm_andnot_ps(mask, no),
        )
    }
}

impl Simd<f64> for Sse2 {
    type Raw = __m128d;
    type Mask = __m128d;

    primitives! {
        add(a: Raw, b: Raw) -> Raw = sse2._mm_add_pd(a, b);
        sub(a: Raw, b: Raw) -> Raw = sse2._mm_sub_pd(a, b);
        mul(a: Raw, b: Raw) -> Raw = sse2._mm_mul_pd(a, b);
        div(a: Raw, b: Raw) -> Raw = sse2._mm_div_pd(a, b);
        min(a: Raw, b: Raw) -> Raw = sse2._mm_min_pd(a, b);
        max(a: Raw, b: Raw) -> Raw = sse2._mm_max_pd(a, b);
        sqrt(a: Raw) -> Raw = sse2._mm_sqrt_pd(a);
        and(a: Raw, b: Raw) -> Raw = sse2._mm_and_pd(a, b);
        or(a: Raw, b: Raw) -> Raw = sse2._mm_or_pd(a, b);
        xor(a: Raw, b: Raw) -> Raw = sse2._mm_xor_pd(a, b);
        int_add(a: Raw, b: Raw) -> Raw = sse2._mm_add_epi64(a, b);
        int_sub(a: Raw, b: Raw) -> Raw = sse2._mm_sub_epi64(a, b);
        mask_and(a: Mask, b: Mask) -> Mask = sse2._mm_and_pd(a, b);
        mask_or(a: Mask, b: Mask) -> Mask = sse2._mm_or_pd(a, b);
        mask_not(a: Mask) -> Mask = sse2._mm_xor_pd(a, [u64::MAX; 2]);
        lt(a: Raw, b: Raw) -> Mask = sse2._mm_cmplt_pd(a, b);
        le(a: Raw, b: Raw) -> Mask = sse2._mm_cmple_pd(a, b);
        eq(a: Raw, b: Raw) -> Mask = sse2._mm_cmpeq_pd(a, b);
        unordered(a: Raw, b: Raw) -> Mask = sse2._mm_cmpunord_pd(a, b);
        splat(x: f64) -> Raw = sse2._mm_set1_pd(x);
        shl(a: Raw, count: u32) -> Raw = sse2._mm_sll_epi64(a, shift_count(count));
        shr(a: Raw, count: u32) -> Raw = sse2._mm_srl_epi64(a, shift_count(count));
    }

    #[inline(always)]
    fn mask_bits(self, a: Self::Mask) -> u64 {
        self.sse2._mm_movemask_pd(a) as u64
    }
    #[inline(always)]
    fn select(self, mask: Self::Mask, yes: Self::Raw, no: Self::Raw) -> Self::Raw {
        self.sse2._mm_or_pd(
            self.sse2._mm_and_pd(mask, yes),
            self.sse2._mm_andnot_pd(mask, no),
        )
    }
    #[inline(always)]
    fn int_gt(self, a: Self::Raw, b: Self::Raw) -> Self::Mask {
        // The high halves decide. Where they are equal, b − a borrows into them exactly if a > b.
        let (s, a, b) = (self.sse2, must_cast(a), must_cast(b));
        let by_low = s._mm_and_si128(s._mm_cmpeq_epi32(a, b), s._mm_sub_epi64(b, a));
        let high = s._mm_or_si128(s._mm_cmpgt_epi32(a, b), by_low);
        must_cast(s._mm_shuffle_epi32::<0b11_11_01_01>(high))
    }
    #[inline(always)]
    fn max_magnitude(self, a: Self::Raw, b: Self::Raw) -> Self::Raw {
        // `max` returns its second operand if either is a NaN, so each order keeps one NaN, and the two
        // agree on numbers.
        self.sse2
            ._mm_or_pd(self.sse2._mm_max_pd(a, b), self.sse2._mm_max_pd(b, a))
    }
}

impl Isa for Sse2 {
    type Wide = Pair<Self>;
    type Single = Scalar;
    type Halves = [u16; 4];

    primitives! {
        ints_to_floats(a: __m128) -> __m128 = sse2._mm_cvtepi32_ps(a);
        floats_to_ints(a: __m128) -> __m128 = sse2._mm_cvttps_epi32(a);
        mul_low_words(a: __m128d, b: __m128d) -> __m128d = sse2._mm_mul_epu32(a, b);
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
    fn widen(self, a: __m128) -> [__m128d; 2] {
        let high = self.sse._mm_movehl_ps(a, a);
        [self.sse2._mm_cvtps_pd(a), self.sse2._mm_cvtps_pd(high)]
    }
    #[inline(always)]
    fn widen_ints(self, a: __m128) -> [__m128d; 2] {
        let high = self.sse._mm_movehl_ps(a, a);
        [
            self.sse2._mm_cvtepi32_pd(must_cast(a)),
            self.sse2._mm_cvtepi32_pd(must_cast(high)),
        ]
    }
    #[inline(always)]
    fn narrow(self, a: [__m128d; 2]) -> __m128 {
        self.sse
            ._mm_movelh_ps(self.sse2._mm_cvtpd_ps(a[0]), self.sse2._mm_cvtpd_ps(a[1]))
    }
    #[inline(always)]
    fn widen_bf16(self, a: [u16; 4]) -> __m128 {
        let zero = self.sse2._mm_setzero_si128();
        must_cast(self.sse2._mm_unpacklo_epi16(zero, must_cast([a, [0; 4]])))
    }
}

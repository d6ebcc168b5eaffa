//! AVX2 with FMA and F16C: 256-bit registers.

#![cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
// Masked loads take pointers. They make a tail one instruction instead of a loop. And pulp
// does not wrap the `f16` conversions.
#![allow(unsafe_code)]

use core::arch::x86_64::*;

use bytemuck::{cast, must_cast};
use cpumath_core::Float;
use cpumath_core::vector::{Isa, OneLane, Pair, Simd, Token, Vector, shuffle};

use super::Avx2;
use super::common::{primitives, token_methods};
use super::sse2::shift_count;

impl Token for Avx2 {
    const FUSED: bool = true;

    token_methods!(Avx2, is_baseline: false);

    #[inline(always)]
    fn prefetch<T>(self, value: *const T) {
        self.sse._mm_prefetch::<_MM_HINT_T0>(value.cast());
    }
}

impl Simd<f32> for Avx2 {
    type Raw = __m256;
    type Mask = __m256;

    // The manuals bound the error by 1.5·2^−12.
    const RSQRT_BITS: u32 = 11;
    const REGISTER_TABLE: usize = 8;

    primitives! {
        add(a: Raw, b: Raw) -> Raw = avx._mm256_add_ps(a, b);
        sub(a: Raw, b: Raw) -> Raw = avx._mm256_sub_ps(a, b);
        mul(a: Raw, b: Raw) -> Raw = avx._mm256_mul_ps(a, b);
        div(a: Raw, b: Raw) -> Raw = avx._mm256_div_ps(a, b);
        min(a: Raw, b: Raw) -> Raw = avx._mm256_min_ps(a, b);
        max(a: Raw, b: Raw) -> Raw = avx._mm256_max_ps(a, b);
        sqrt(a: Raw) -> Raw = avx._mm256_sqrt_ps(a);
        and(a: Raw, b: Raw) -> Raw = avx._mm256_and_ps(a, b);
        or(a: Raw, b: Raw) -> Raw = avx._mm256_or_ps(a, b);
        xor(a: Raw, b: Raw) -> Raw = avx._mm256_xor_ps(a, b);
        int_add(a: Raw, b: Raw) -> Raw = avx2._mm256_add_epi32(a, b);
        int_sub(a: Raw, b: Raw) -> Raw = avx2._mm256_sub_epi32(a, b);
        mul_add(a: Raw, b: Raw, c: Raw) -> Raw = fma._mm256_fmadd_ps(a, b, c);
        mask_and(a: Mask, b: Mask) -> Mask = avx._mm256_and_ps(a, b);
        mask_or(a: Mask, b: Mask) -> Mask = avx._mm256_or_ps(a, b);
        mask_not(a: Mask) -> Mask = avx._mm256_xor_ps(a, [u64::MAX; 4]);
        rsqrt_estimate(a: Raw) -> Raw = avx._mm256_rsqrt_ps(a);
        lt(a: Raw, b: Raw) -> Mask = avx._mm256_cmp_ps::<_CMP_LT_OQ>(a, b);
        le(a: Raw, b: Raw) -> Mask = avx._mm256_cmp_ps::<_CMP_LE_OQ>(a, b);
        eq(a: Raw, b: Raw) -> Mask = avx._mm256_cmp_ps::<_CMP_EQ_OQ>(a, b);
        unordered(a: Raw, b: Raw) -> Mask = avx._mm256_cmp_ps::<_CMP_UNORD_Q>(a, b);
        int_gt(a: Raw, b: Raw) -> Mask = avx2._mm256_cmpgt_epi32(a, b);
        select(mask: Mask, yes: Raw, no: Raw) -> Raw = avx._mm256_blendv_ps(no, yes, mask);
        max_magnitude(a: Raw, b: Raw) -> Raw = avx2._mm256_max_epi32(a, b);
        splat(x: f32) -> Raw = avx._mm256_set1_ps(x);
        shl(a: Raw, count: u32) -> Raw = avx2._mm256_sll_epi32(a, shift_count(count));
        shr(a: Raw, count: u32) -> Raw = avx2._mm256_srl_epi32(a, shift_count(count));
    }

    #[inline(always)]
    fn mask_bits(self, a: Self::Mask) -> u64 {
        self.avx._mm256_movemask_ps(a) as u64
    }
    #[inline(always)]
    fn shuffle<const KIND: u8>(self, a: Self::Raw, b: Self::Raw) -> [Self::Raw; 2] {
        let s = self.avx;
        match KIND {
            shuffle::LANES => [s._mm256_unpacklo_ps(a, b), s._mm256_unpackhi_ps(a, b)],
            _ => [
                s._mm256_permute2f128_ps::<0x20>(a, b),
                s._mm256_permute2f128_ps::<0x31>(a, b),
            ],
        }
    }
    #[inline(always)]
    fn load_partial(self, x: &[f32]) -> Self::Raw {
        let len = self.avx._mm256_set1_epi32(x.len().min(8) as i32);
        let mask = self
            .avx2
            ._mm256_cmpgt_epi32(len, must_cast([0, 1, 2, 3, 4, 5, 6, 7i32]));
        // SAFETY: the token proves AVX, and the mask selects only lanes inside `x`.
        unsafe { _mm256_maskload_ps(x.as_ptr(), mask) }
    }
    #[inline(always)]
    fn lookup<const N: usize>(self, index: Self::Raw, table: &[f32; N]) -> Self::Raw {
        if N > 8 {
            return Vector::from_raw(self, index).lookup_by_lane(table).raw();
        }
        let table = Vector::from_fn(self, |i| table[i % N]).raw();
        self.avx2._mm256_permutevar8x32_ps(table, must_cast(index))
    }
}

impl Simd<f64> for Avx2 {
    type Raw = __m256d;
    type Mask = __m256d;

    primitives! {
        add(a: Raw, b: Raw) -> Raw = avx._mm256_add_pd(a, b);
        sub(a: Raw, b: Raw) -> Raw = avx._mm256_sub_pd(a, b);
        mul(a: Raw, b: Raw) -> Raw = avx._mm256_mul_pd(a, b);
        div(a: Raw, b: Raw) -> Raw = avx._mm256_div_pd(a, b);
        min(a: Raw, b: Raw) -> Raw = avx._mm256_min_pd(a, b);
        max(a: Raw, b: Raw) -> Raw = avx._mm256_max_pd(a, b);
        sqrt(a: Raw) -> Raw = avx._mm256_sqrt_pd(a);
        and(a: Raw, b: Raw) -> Raw = avx._mm256_and_pd(a, b);
        or(a: Raw, b: Raw) -> Raw = avx._mm256_or_pd(a, b);
        xor(a: Raw, b: Raw) -> Raw = avx._mm256_xor_pd(a, b);
        int_add(a: Raw, b: Raw) -> Raw = avx2._mm256_add_epi64(a, b);
        int_sub(a: Raw, b: Raw) -> Raw = avx2._mm256_sub_epi64(a, b);
        mul_add(a: Raw, b: Raw, c: Raw) -> Raw = fma._mm256_fmadd_pd(a, b, c);
        mask_and(a: Mask, b: Mask) -> Mask = avx._mm256_and_pd(a, b);
        mask_or(a: Mask, b: Mask) -> Mask = avx._mm256_or_pd(a, b);
        mask_not(a: Mask) -> Mask = avx._mm256_xor_pd(a, [u64::MAX; 4]);
        lt(a: Raw, b: Raw) -> Mask = avx._mm256_cmp_pd::<_CMP_LT_OQ>(a, b);
        le(a: Raw, b: Raw) -> Mask = avx._mm256_cmp_pd::<_CMP_LE_OQ>(a, b);
        eq(a: Raw, b: Raw) -> Mask = avx._mm256_cmp_pd::<_CMP_EQ_OQ>(a, b);
        unordered(a: Raw, b: Raw) -> Mask = avx._mm256_cmp_pd::<_CMP_UNORD_Q>(a, b);
        int_gt(a: Raw, b: Raw) -> Mask = avx2._mm256_cmpgt_epi64(a, b);
        select(mask: Mask, yes: Raw, no: Raw) -> Raw = avx._mm256_blendv_pd(no, yes, mask);
        splat(x: f64) -> Raw = avx._mm256_set1_pd(x);
        shl(a: Raw, count: u32) -> Raw = avx2._mm256_sll_epi64(a, shift_count(count));
        shr(a: Raw, count: u32) -> Raw = avx2._mm256_srl_epi64(a, shift_count(count));
    }

    #[inline(always)]
    fn mask_bits(self, a: Self::Mask) -> u64 {
        self.avx._mm256_movemask_pd(a) as u64
    }
    #[inline(always)]
    fn shuffle<const KIND: u8>(self, a: Self::Raw, b: Self::Raw) -> [Self::Raw; 2] {
        let s = self.avx;
        match KIND {
            shuffle::LANES => [s._mm256_unpacklo_pd(a, b), s._mm256_unpackhi_pd(a, b)],
            _ => [
                s._mm256_permute2f128_pd::<0x20>(a, b),
                s._mm256_permute2f128_pd::<0x31>(a, b),
            ],
        }
    }
    #[inline(always)]
    fn load_partial(self, x: &[f64]) -> Self::Raw {
        let len = self.avx._mm256_set1_epi64x(x.len().min(4) as i64);
        let mask = self
            .avx2
            ._mm256_cmpgt_epi64(len, must_cast([0, 1, 2, 3i64]));
        // SAFETY: the token proves AVX, and the mask selects only lanes inside `x`.
        unsafe { _mm256_maskload_pd(x.as_ptr(), mask) }
    }
    #[inline(always)]
    fn lookup_pair<const N: usize>(
        self,
        index: Self::Raw,
        table: &[[f64; 2]; N],
    ) -> [Self::Raw; 2] {
        let [a, b, c, d]: [u64; 4] = must_cast(index);
        let row = |index: u64| must_cast(table[index as usize % N]);
        let even = self.avx._mm256_set_m128d(row(c), row(a));
        let odd = self.avx._mm256_set_m128d(row(d), row(b));
        [
            self.avx._mm256_unpacklo_pd(even, odd),
            self.avx._mm256_unpackhi_pd(even, odd),
        ]
    }
}

impl Isa for Avx2 {
    type Wide = Pair<Self>;
    type Single = SingleFma;
    type Halves = __m128i;

    primitives! {
        ints_to_floats(a: __m256) -> __m256 = avx._mm256_cvtepi32_ps(a);
        floats_to_ints(a: __m256) -> __m256 = avx._mm256_cvttps_epi32(a);
        mul_low_words(a: __m256d, b: __m256d) -> __m256d = avx2._mm256_mul_epu32(a, b);
    }

    #[inline(always)]
    fn wide(self) -> Self::Wide {
        Pair(self)
    }
    #[inline(always)]
    fn single(self) -> Self::Single {
        SingleFma(self)
    }
    #[inline(always)]
    fn widen(self, a: __m256) -> [__m256d; 2] {
        let [low, high]: [__m128; 2] = must_cast(a);
        [
            self.avx._mm256_cvtps_pd(low),
            self.avx._mm256_cvtps_pd(high),
        ]
    }
    #[inline(always)]
    fn widen_ints(self, a: __m256) -> [__m256d; 2] {
        let [low, high]: [__m128i; 2] = must_cast(a);
        [
            self.avx._mm256_cvtepi32_pd(low),
            self.avx._mm256_cvtepi32_pd(high),
        ]
    }
    #[inline(always)]
    fn narrow(self, a: [__m256d; 2]) -> __m256 {
        self.avx._mm256_set_m128(
            self.avx._mm256_cvtpd_ps(a[1]),
            self.avx._mm256_cvtpd_ps(a[0]),
        )
    }
    #[inline(always)]
    fn narrow_f16(self, a: __m256) -> __m128i {
        // SAFETY: the token proves F16C.
        unsafe { _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(a) }
    }
    #[inline(always)]
    fn widen_bf16(self, a: __m128i) -> __m256 {
        must_cast(
            self.avx2
                ._mm256_slli_epi32::<16>(self.avx2._mm256_cvtepu16_epi32(a)),
        )
    }
    #[inline(always)]
    fn widen_f16(self, a: __m128i) -> __m256 {
        // SAFETY: the token proves F16C.
        unsafe { _mm256_cvtph_ps(a) }
    }
}

/// One lane with the FMA instructions.
#[derive(Clone, Copy, Debug)]
pub struct SingleFma(pub(super) Avx2);

impl Token for SingleFma {
    const FUSED: bool = true;
    const ID: u8 = Avx2::ID;

    #[inline(always)]
    fn downcast<P: Token>(self) -> Option<P> {
        self.0.downcast()
    }

    #[inline(always)]
    fn enter<R>(self, f: impl FnOnce() -> R) -> R {
        self.0.enter(f)
    }

    #[inline(always)]
    fn leaf<A, B, C, R>(self, a: A, b: B, c: C, f: impl FnOnce(A, B, C) -> R) -> R {
        self.0.leaf(a, b, c, f)
    }
}

impl OneLane for SingleFma {
    #[inline(always)]
    fn scalar_mul_add<T: Float>(self, a: T, b: T, c: T) -> T {
        if T::BITS == 32 {
            let lane = |x: T| must_cast([cast::<T, f32>(x); 4]);
            cast(must_cast::<_, [f32; 4]>(self.0.fma._mm_fmadd_ss(lane(a), lane(b), lane(c)))[0])
        } else {
            let lane = |x: T| must_cast([cast::<T, f64>(x); 2]);
            cast(must_cast::<_, [f64; 2]>(self.0.fma._mm_fmadd_sd(lane(a), lane(b), lane(c)))[0])
        }
    }
}

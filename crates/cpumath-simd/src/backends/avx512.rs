//! AVX-512 (F, BW, DQ and VL): 512-bit registers and mask registers.

#![cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
// Masked loads and stores take pointers. They make a tail one instruction instead of a loop.
#![allow(unsafe_code)]

use core::arch::x86_64::*;

use bytemuck::must_cast;
use cpumath_core::Float;
use cpumath_core::vector::{Isa, Pair, Simd, Token, Vector, shuffle};

use super::avx2::SingleFma;
use super::common::{primitives, token_methods};
use super::sse2::shift_count;
use super::{Avx2, Avx512};

impl Token for Avx512 {
    const FUSED: bool = true;

    token_methods!(Avx512, is_baseline: false);

    #[inline(always)]
    fn prefetch<T>(self, value: *const T) {
        self.sse._mm_prefetch::<_MM_HINT_T0>(value.cast());
    }
}

/// The mask of the first `count` lanes, out of 16.
#[inline(always)]
fn first_lanes(count: usize) -> u16 {
    !(u32::MAX << count.min(16)) as u16
}

/// Register `n` of a table, which repeats if it is shorter.
#[inline(always)]
fn table_register<S: Simd<T>, T: Float, const N: usize>(s: S, table: &[T; N], n: usize) -> S::Raw {
    match table.get(n * S::LANES..(n + 1) * S::LANES) {
        Some(whole) => Vector::load(s, whole).raw(),
        None => Vector::from_fn(s, |i| table[i % N]).raw(),
    }
}

/// The primitives on masks, which are plain integers for both lane types.
macro_rules! masks {
    () => {
        #[inline(always)]
        fn mask_and(self, a: Self::Mask, b: Self::Mask) -> Self::Mask {
            a & b
        }
        #[inline(always)]
        fn mask_or(self, a: Self::Mask, b: Self::Mask) -> Self::Mask {
            a | b
        }
        #[inline(always)]
        fn mask_not(self, a: Self::Mask) -> Self::Mask {
            !a
        }
        #[inline(always)]
        fn mask_bits(self, a: Self::Mask) -> u64 {
            a.into()
        }
    };
}

impl Simd<f32> for Avx512 {
    type Raw = __m512;
    type Mask = u16;

    const RSQRT_BITS: u32 = 14;
    const REGISTER_TABLE: usize = 32;

    masks!();

    primitives! {
        add(a: Raw, b: Raw) -> Raw = avx512f._mm512_add_ps(a, b);
        sub(a: Raw, b: Raw) -> Raw = avx512f._mm512_sub_ps(a, b);
        mul(a: Raw, b: Raw) -> Raw = avx512f._mm512_mul_ps(a, b);
        div(a: Raw, b: Raw) -> Raw = avx512f._mm512_div_ps(a, b);
        min(a: Raw, b: Raw) -> Raw = avx512f._mm512_min_ps(a, b);
        max(a: Raw, b: Raw) -> Raw = avx512f._mm512_max_ps(a, b);
        sqrt(a: Raw) -> Raw = avx512f._mm512_sqrt_ps(a);
        and(a: Raw, b: Raw) -> Raw = avx512dq._mm512_and_ps(a, b);
        or(a: Raw, b: Raw) -> Raw = avx512dq._mm512_or_ps(a, b);
        xor(a: Raw, b: Raw) -> Raw = avx512dq._mm512_xor_ps(a, b);
        int_add(a: Raw, b: Raw) -> Raw = avx512f._mm512_add_epi32(a, b);
        int_sub(a: Raw, b: Raw) -> Raw = avx512f._mm512_sub_epi32(a, b);
        mul_add(a: Raw, b: Raw, c: Raw) -> Raw = avx512f._mm512_fmadd_ps(a, b, c);
        rsqrt_estimate(a: Raw) -> Raw = avx512f._mm512_rsqrt14_ps(a);
        max_magnitude(a: Raw, b: Raw) -> Raw = avx512f._mm512_max_epi32(a, b);
        lt(a: Raw, b: Raw) -> Mask = avx512f._mm512_cmp_ps_mask::<_CMP_LT_OQ>(a, b);
        le(a: Raw, b: Raw) -> Mask = avx512f._mm512_cmp_ps_mask::<_CMP_LE_OQ>(a, b);
        eq(a: Raw, b: Raw) -> Mask = avx512f._mm512_cmp_ps_mask::<_CMP_EQ_OQ>(a, b);
        unordered(a: Raw, b: Raw) -> Mask = avx512f._mm512_cmp_ps_mask::<_CMP_UNORD_Q>(a, b);
        int_gt(a: Raw, b: Raw) -> Mask = avx512f._mm512_cmpgt_epi32_mask(a, b);
        select(mask: Mask, yes: Raw, no: Raw) -> Raw = avx512f._mm512_mask_blend_ps(mask, no, yes);
        splat(x: f32) -> Raw = avx512f._mm512_set1_ps(x);
        shl(a: Raw, count: u32) -> Raw = avx512f._mm512_sll_epi32(a, shift_count(count));
        shr(a: Raw, count: u32) -> Raw = avx512f._mm512_srl_epi32(a, shift_count(count));
    }

    #[inline(always)]
    fn shuffle<const KIND: u8>(self, a: Self::Raw, b: Self::Raw) -> [Self::Raw; 2] {
        let s = self.avx512f;
        match KIND {
            shuffle::LANES => [s._mm512_unpacklo_ps(a, b), s._mm512_unpackhi_ps(a, b)],
            _ => must_cast(Simd::<f64>::shuffle::<KIND>(
                self,
                must_cast(a),
                must_cast(b),
            )),
        }
    }
    #[inline(always)]
    fn load_partial(self, x: &[f32]) -> Self::Raw {
        // SAFETY: the token proves AVX-512F, and the mask selects only lanes inside `x`.
        unsafe { _mm512_maskz_loadu_ps(first_lanes(x.len()), x.as_ptr()) }
    }
    #[inline(always)]
    fn store_partial(self, a: Self::Raw, out: &mut [f32]) {
        // SAFETY: the token proves AVX-512F, and the mask selects only lanes inside `out`.
        unsafe { _mm512_mask_storeu_ps(out.as_mut_ptr(), first_lanes(out.len()), a) }
    }
    #[inline(always)]
    fn lookup<const N: usize>(self, index: Self::Raw, table: &[f32; N]) -> Self::Raw {
        if N > 64 {
            return Vector::from_raw(self, index).lookup_by_lane(table).raw();
        }
        let (s, index) = (self.avx512f, must_cast(index));
        let part = |n| table_register(self, table, n);
        if N <= 16 {
            return s._mm512_permutexvar_ps(index, part(0));
        }
        let low = s._mm512_permutex2var_ps(part(0), index, part(1));
        if N == 32 {
            return low;
        }
        let high = s._mm512_permutex2var_ps(part(2), index, part(3));
        let is_high = s._mm512_test_epi32_mask(index, s._mm512_set1_epi32(32));
        s._mm512_mask_blend_ps(is_high, low, high)
    }
}

impl Simd<f64> for Avx512 {
    type Raw = __m512d;
    type Mask = u8;

    const RSQRT_BITS: u32 = 14;
    const REGISTER_TABLE: usize = 32;

    masks!();

    primitives! {
        add(a: Raw, b: Raw) -> Raw = avx512f._mm512_add_pd(a, b);
        sub(a: Raw, b: Raw) -> Raw = avx512f._mm512_sub_pd(a, b);
        mul(a: Raw, b: Raw) -> Raw = avx512f._mm512_mul_pd(a, b);
        div(a: Raw, b: Raw) -> Raw = avx512f._mm512_div_pd(a, b);
        min(a: Raw, b: Raw) -> Raw = avx512f._mm512_min_pd(a, b);
        max(a: Raw, b: Raw) -> Raw = avx512f._mm512_max_pd(a, b);
        sqrt(a: Raw) -> Raw = avx512f._mm512_sqrt_pd(a);
        and(a: Raw, b: Raw) -> Raw = avx512dq._mm512_and_pd(a, b);
        or(a: Raw, b: Raw) -> Raw = avx512dq._mm512_or_pd(a, b);
        xor(a: Raw, b: Raw) -> Raw = avx512dq._mm512_xor_pd(a, b);
        int_add(a: Raw, b: Raw) -> Raw = avx512f._mm512_add_epi64(a, b);
        int_sub(a: Raw, b: Raw) -> Raw = avx512f._mm512_sub_epi64(a, b);
        mul_add(a: Raw, b: Raw, c: Raw) -> Raw = avx512f._mm512_fmadd_pd(a, b, c);
        rsqrt_estimate(a: Raw) -> Raw = avx512f._mm512_rsqrt14_pd(a);
        max_magnitude(a: Raw, b: Raw) -> Raw = avx512f._mm512_max_epi64(a, b);
        lt(a: Raw, b: Raw) -> Mask = avx512f._mm512_cmp_pd_mask::<_CMP_LT_OQ>(a, b);
        le(a: Raw, b: Raw) -> Mask = avx512f._mm512_cmp_pd_mask::<_CMP_LE_OQ>(a, b);
        eq(a: Raw, b: Raw) -> Mask = avx512f._mm512_cmp_pd_mask::<_CMP_EQ_OQ>(a, b);
        unordered(a: Raw, b: Raw) -> Mask = avx512f._mm512_cmp_pd_mask::<_CMP_UNORD_Q>(a, b);
        int_gt(a: Raw, b: Raw) -> Mask = avx512f._mm512_cmpgt_epi64_mask(a, b);
        select(mask: Mask, yes: Raw, no: Raw) -> Raw = avx512f._mm512_mask_blend_pd(mask, no, yes);
        splat(x: f64) -> Raw = avx512f._mm512_set1_pd(x);
        shl(a: Raw, count: u32) -> Raw = avx512f._mm512_sll_epi64(a, shift_count(count));
        shr(a: Raw, count: u32) -> Raw = avx512f._mm512_srl_epi64(a, shift_count(count));
    }

    #[inline(always)]
    fn shuffle<const KIND: u8>(self, a: Self::Raw, b: Self::Raw) -> [Self::Raw; 2] {
        let s = self.avx512f;
        match KIND {
            shuffle::LANES => [s._mm512_unpacklo_pd(a, b), s._mm512_unpackhi_pd(a, b)],
            shuffle::GROUPS => [
                s._mm512_shuffle_f64x2::<0x88>(a, b),
                s._mm512_shuffle_f64x2::<0xdd>(a, b),
            ],
            _ => [
                s._mm512_permutex2var_pd(a, must_cast([0u64, 1, 8, 9, 4, 5, 12, 13]), b),
                s._mm512_permutex2var_pd(a, must_cast([2u64, 3, 10, 11, 6, 7, 14, 15]), b),
            ],
        }
    }
    #[inline(always)]
    fn load_partial(self, x: &[f64]) -> Self::Raw {
        // SAFETY: the token proves AVX-512F, and the mask selects only lanes inside `x`.
        unsafe { _mm512_maskz_loadu_pd(first_lanes(x.len()) as u8, x.as_ptr()) }
    }
    #[inline(always)]
    fn store_partial(self, a: Self::Raw, out: &mut [f64]) {
        // SAFETY: the token proves AVX-512F, and the mask selects only lanes inside `out`.
        unsafe { _mm512_mask_storeu_pd(out.as_mut_ptr(), first_lanes(out.len()) as u8, a) }
    }
    #[inline(always)]
    fn lookup<const N: usize>(self, index: Self::Raw, table: &[f64; N]) -> Self::Raw {
        if N > 32 {
            return Vector::from_raw(self, index).lookup_by_lane(table).raw();
        }
        let (s, index) = (self.avx512f, must_cast(index));
        let part = |n| table_register(self, table, n);
        if N <= 8 {
            return s._mm512_permutexvar_pd(index, part(0));
        }
        let low = s._mm512_permutex2var_pd(part(0), index, part(1));
        if N == 16 {
            return low;
        }
        let high = s._mm512_permutex2var_pd(part(2), index, part(3));
        let is_high = s._mm512_test_epi64_mask(index, s._mm512_set1_epi64(16));
        s._mm512_mask_blend_pd(is_high, low, high)
    }
    #[inline(always)]
    fn lookup_pair<const N: usize>(
        self,
        index: Self::Raw,
        table: &[[f64; 2]; N],
    ) -> [Self::Raw; 2] {
        // One load for each row. Left to itself, the compiler loads each number on its own.
        let (s, index): (_, [u64; 8]) = (self.avx512f, must_cast(index));
        let row = |lane: usize| must_cast(table[index[lane] as usize % N]);
        let [a, b, c, d] = [
            self.avx._mm256_set_m128d(row(2), row(0)),
            self.avx._mm256_set_m128d(row(6), row(4)),
            self.avx._mm256_set_m128d(row(3), row(1)),
            self.avx._mm256_set_m128d(row(7), row(5)),
        ];
        let even = s._mm512_insertf64x4::<1>(s._mm512_castpd256_pd512(a), b);
        let odd = s._mm512_insertf64x4::<1>(s._mm512_castpd256_pd512(c), d);
        [
            s._mm512_unpacklo_pd(even, odd),
            s._mm512_unpackhi_pd(even, odd),
        ]
    }
}

impl Isa for Avx512 {
    type Wide = Pair<Self>;
    type Single = SingleFma;
    type Halves = __m256i;

    primitives! {
        ints_to_floats(a: __m512) -> __m512 = avx512f._mm512_cvtepi32_ps(a);
        floats_to_ints(a: __m512) -> __m512 = avx512f._mm512_cvttps_epi32(a);
        mul_low_words(a: __m512d, b: __m512d) -> __m512d = avx512f._mm512_mul_epu32(a, b);
        narrow_f16(a: __m512) -> __m256i = avx512f._mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(a);
        widen_f16(a: __m256i) -> __m512 = avx512f._mm512_cvtph_ps(a);
    }

    #[inline(always)]
    fn wide(self) -> Self::Wide {
        Pair(self)
    }
    #[inline(always)]
    fn single(self) -> Self::Single {
        SingleFma(Avx2 {
            sse: self.sse,
            sse2: self.sse2,
            avx: self.avx,
            avx2: self.avx2,
            fma: self.fma,
            f16c: self.f16c,
            bmi1: self.bmi1,
            bmi2: self.bmi2,
        })
    }
    #[inline(always)]
    fn widen(self, a: __m512) -> [__m512d; 2] {
        let [low, high]: [__m256; 2] = must_cast(a);
        [
            self.avx512f._mm512_cvtps_pd(low),
            self.avx512f._mm512_cvtps_pd(high),
        ]
    }
    #[inline(always)]
    fn widen_ints(self, a: __m512) -> [__m512d; 2] {
        let [low, high]: [__m256i; 2] = must_cast(a);
        [
            self.avx512f._mm512_cvtepi32_pd(low),
            self.avx512f._mm512_cvtepi32_pd(high),
        ]
    }
    #[inline(always)]
    fn narrow(self, a: [__m512d; 2]) -> __m512 {
        let s = self.avx512f;
        let low = s._mm512_castps256_ps512(s._mm512_cvtpd_ps(a[0]));
        self.avx512dq
            ._mm512_insertf32x8::<1>(low, s._mm512_cvtpd_ps(a[1]))
    }
    #[inline(always)]
    fn widen_bf16(self, a: __m256i) -> __m512 {
        // One shuffle puts each `bf16` above 16 zero bits. Extending and shifting would take two steps.
        let sources: [u32; 16] = core::array::from_fn(|i| (i as u32) << 16);
        must_cast(self.avx512bw._mm512_maskz_permutexvar_epi16(
            0xAAAA_AAAA,
            must_cast(sources),
            self.avx512f._mm512_castsi256_si512(a),
        ))
    }
    #[inline(always)]
    fn load_halves_partial(self, x: &[u16]) -> __m256i {
        // SAFETY: the token proves AVX-512BW and VL, and the mask selects only lanes inside `x`.
        unsafe { _mm256_maskz_loadu_epi16(first_lanes(x.len()), x.as_ptr().cast()) }
    }
}

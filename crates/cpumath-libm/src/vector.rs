//! The functions on one register of x86-64's vector ABI.
//!
//! A fast tier is compiled for each back end. A form of another width pads or splits its register,
//! so that each form uses the best instructions that the CPU has, and no more than it has.

#![allow(
    improper_ctypes_definitions,
    reason = "the target features decide how vectors are passed"
)]

use std::arch::asm;
use std::arch::x86_64::{__m128, __m256, __m512, _mm256_castps256_ps128, _mm256_set_m128};

use bytemuck::{Pod, cast_slice, cast_slice_mut, must_cast};
use cpumath_simd::backends::{Avx2, Avx512, Sse2};
use cpumath_simd::vector::{Isa, Vector};
use rootmath::tiers;

use crate::careful::Careful;
use crate::environment::{keeping_errno, rounds_to_nearest, signal};
use crate::function::{Function, Number, Outputs, one_or_two};
use crate::{backend, scalar};

/// The `b` form.
#[inline(always)]
pub fn xmm<F: Function<N, M>, const N: usize, const M: usize>(x: [__m128; N]) -> [__m128; M] {
    // SAFETY: the back end has AVX2, and every x86-64 has SSE2.
    unsafe {
        if backend::allows::<Avx2>() {
            repeated::<F, N, M>(x[0], x[N - 1]).0
        } else {
            sse2::<F, N, M>(x[0], x[N - 1]).0
        }
    }
}

/// The `c` and `d` forms.
#[target_feature(enable = "avx")]
#[inline]
pub fn ymm<F: Function<N, M>, const N: usize, const M: usize>(x: [__m256; N]) -> [__m256; M] {
    #[target_feature(enable = "avx")]
    #[cold]
    extern "C" fn split<F: Function<N, M>, const N: usize, const M: usize>(
        first: __m256,
        second: __m256,
    ) -> Outputs<__m256, M> {
        by_halves(one_or_two(first, second), xmm::<F, N, M>)
    }

    if backend::allows::<Avx2>() {
        // SAFETY: the back end has these instructions.
        unsafe { avx2::<F, N, M>(x[0], x[N - 1]).0 }
    } else {
        split::<F, N, M>(x[0], x[N - 1]).0
    }
}

/// The `e` form.
#[target_feature(enable = "avx512f")]
#[inline]
pub fn zmm<F: Function<N, M>, const N: usize, const M: usize>(x: [__m512; N]) -> [__m512; M] {
    #[target_feature(enable = "avx512f")]
    #[cold]
    extern "C" fn split<F: Function<N, M>, const N: usize, const M: usize>(
        first: __m512,
        second: __m512,
    ) -> Outputs<__m512, M> {
        by_halves(one_or_two(first, second), |x| ymm::<F, N, M>(x))
    }

    if backend::allows::<Avx512>() {
        // SAFETY: the back end has these instructions.
        unsafe { avx512::<F, N, M>(x[0], x[N - 1]).0 }
    } else {
        split::<F, N, M>(x[0], x[N - 1]).0
    }
}

#[inline(always)]
fn by_halves<R: Pod, H: Pod, const N: usize, const M: usize>(
    inputs: [R; N],
    f: impl Fn([H; N]) -> [H; M],
) -> Outputs<R, M> {
    let halves = inputs.map(must_cast::<R, [H; 2]>);
    let (low, high) = (f(halves.map(|x| x[0])), f(halves.map(|x| x[1])));
    Outputs(std::array::from_fn(|k| must_cast([low[k], high[k]])))
}

/// The same register, but the compiler must compute all of it before this point, and can compute nothing from
/// it earlier. As for a single value, that keeps the fast tier after the test of its inputs.
macro_rules! pinned {
    ($register:expr, $class:ident) => {{
        let mut x = $register;
        // SAFETY: it has no instruction.
        unsafe { asm!("/* {} */", inout($class) x, options(nomem, nostack, preserves_flags)) };
        x
    }};
}

/// AVX2's tier on two copies of the lanes. It is compiled again here, as one that widens `f32` then needs
/// only half its work.
#[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2")]
#[inline(never)]
unsafe extern "C" fn repeated<F: Function<N, M>, const N: usize, const M: usize>(
    first: __m128,
    second: __m128,
) -> Outputs<__m128, M> {
    // SAFETY: this function has the token's features.
    let s = unsafe { Avx2::new_unchecked() };
    let twice = |x| _mm256_set_m128(x, x);
    let results = on::<F, _, _, _, N, M>(s, twice(first), twice(second), |x| {
        twice(pinned!(_mm256_castps256_ps128(x), xmm_reg))
    });
    // Were the upper lanes unused, they might be computed from anything, and raise flags.
    let low = |x: __m256| _mm256_castps256_ps128(pinned!(x, ymm_reg));
    Outputs(one_or_two(low(results[0]), low(results[M - 1])))
}

/// Declares the function on one register of a back end. The features are those of its token.
macro_rules! on_backend {
    ($name:ident: $token:ident, $features:literal, $register:ty, $class:ident) => {
        #[target_feature(enable = $features)]
        #[inline(never)]
        unsafe extern "C" fn $name<F: Function<N, M>, const N: usize, const M: usize>(
            first: $register,
            second: $register,
        ) -> Outputs<$register, M> {
            // SAFETY: this function has the token's features.
            let s = unsafe { $token::new_unchecked() };
            Outputs(on::<F, _, _, _, N, M>(s, first, second, |x| {
                pinned!(x, $class)
            }))
        }
    };
}

on_backend!(sse2: Sse2, "sse2", __m128, xmm_reg);
on_backend!(avx2: Avx2, "avx2,fma,f16c,bmi1,bmi2", __m256, ymm_reg);
on_backend!(avx512: Avx512, "avx2,fma,f16c,bmi1,bmi2,avx512f,avx512bw,avx512dq,avx512vl", __m512, zmm_reg);

/// The ordinary path, and the way out of it.
#[inline(always)]
fn on<F: Function<N, M, Number = T>, S: Isa, T: Number, R: Pod, const N: usize, const M: usize>(
    s: S,
    first: R,
    second: R,
    pinned: impl Fn(R) -> R,
) -> [R; M] {
    let s = T::on(s);
    let (mut first, mut second, mut results, mut left) = (first, second, [first; M], u64::MAX);
    let lanes: [Vector<_, T>; N] = one_or_two(
        Vector::from_raw(s, must_cast(first)),
        Vector::from_raw(s, must_cast(second)),
    );
    if rounds_to_nearest() && F::QUIET.holds(lanes) {
        first = pinned(first);
        second = if N > 1 { pinned(second) } else { first };
        let lanes: [Vector<_, T>; N] = one_or_two(
            Vector::from_raw(s, must_cast(first)),
            Vector::from_raw(s, must_cast(second)),
        );
        let (values, mut settled) = tiers::fast(F::tiers(), lanes);
        if F::QUIET.is_power {
            settled = settled & !values[0].is_nan();
        }
        results = one_or_two(must_cast(values[0].raw()), must_cast(values[M - 1].raw()));
        if settled.all() {
            return results;
        }
        left = (!settled).bits();
    }
    // Copies, so that the ordinary path need not keep its registers in memory.
    let (inputs, mut outputs) = (one_or_two(first, second), results);
    finish(
        F::CAREFUL,
        scalar::call::<F, N, M>,
        left,
        &inputs,
        &mut outputs,
    );
    outputs
}

/// Up to this many lanes take less time one by one than a whole register takes on the careful path.
const FEW: u32 = 4;

/// Computes the lanes that have a bit set in `left`.
#[cold]
#[inline(never)]
fn finish<T: Number, R: Pod, const N: usize, const M: usize>(
    careful: &Careful<T, N, M>,
    single: fn([T; N]) -> [T; M],
    left: u64,
    inputs: &[R; N],
    outputs: &mut [R; M],
) {
    let inputs = inputs
        .each_ref()
        .map(|x| cast_slice::<R, T>(std::slice::from_ref(x)));
    let mut outputs = outputs
        .each_mut()
        .map(|x| cast_slice_mut::<R, T>(std::slice::from_mut(x)));
    if left.count_ones() > FEW && rounds_to_nearest() {
        return signal(careful.compute(inputs, outputs));
    }
    // The compiler has been told that the call leaves `errno` alone.
    keeping_errno(|| {
        let mut left = left & !(u64::MAX << inputs[0].len());
        while left != 0 {
            let lane = left.trailing_zeros() as usize;
            for (output, result) in outputs.iter_mut().zip(single(inputs.map(|x| x[lane]))) {
                output[lane] = result;
            }
            left &= left - 1;
        }
    });
}

/// Writes each lane of a result of `sincos` to the address in the same lane of `addresses`.
///
/// # Safety
/// All of them must be writable as `T`.
#[inline(always)]
pub unsafe fn scatter<T: Number, R: Pod, A: Pod>(result: R, addresses: &[A]) {
    let lanes = cast_slice::<R, T>(std::slice::from_ref(&result));
    for (&lane, &address) in lanes.iter().zip(cast_slice::<A, usize>(addresses)) {
        // SAFETY: the caller vouches for the address.
        unsafe { *std::ptr::with_exposed_provenance_mut::<T>(address) = lane };
    }
}

//! What the algorithms need to know about `f32` and `f64`, and how they reach a back end in either.

use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Scalar, Simd};
use cpumath_simd::{Backend, dispatch};

/// Work that can run on any back end, in lanes of `T`.
pub trait Job<T: Float> {
    type Output;

    /// Does the work. It must call `s.enter` or `s.leaf` to get the back end's instructions.
    fn run<S: Isa + Simd<T>>(self, s: S) -> Self::Output;
}

/// A type that the functions compute in.
pub trait Width: Float {
    /// The precision p, in bits.
    const DIGITS: u32 = Self::FRACTION_BITS + 1;
    /// u = 2^−p, the largest relative error of one rounding.
    const U: f64 = 1.0 / (1u64 << Self::DIGITS) as f64;
    /// 1.5·2^(p − 1). Adding it rounds to an integer, which the sum then holds in its low bits.
    const ROUNDER: f64 = (3u64 << (Self::FRACTION_BITS - 1)) as f64;
    /// The roots' fast tiers take radicands from 2^`SAFE.0` up to 2^`SAFE.1`. There nothing
    /// overflows, and what underflows is below 2^−10·u² of the radicand, even if it is flushed
    /// to zero.
    const SAFE: (i32, i32);
    /// An argument outside that range, times 2^±`RESCALE`, is in it. A multiple of 2 and of 3.
    const RESCALE: i32;

    /// Runs `job` with the back end's full registers.
    fn with_vectors<J: Job<Self>>(backend: Backend, job: J) -> J::Output;

    /// Runs `job` with the back end's one-lane token.
    fn with_one_lane<J: Job<Self>>(backend: Backend, job: J) -> J::Output;
}

/// u of `f64`.
pub const U: f64 = <f64 as Width>::U;

/// Tells the compiler to move the calling branch off the hot path.
#[cold]
#[inline(always)]
pub fn unlikely() {}

/// Whether `S` is made of AVX-512's registers, the only ones aligned to 64 bytes.
pub const fn is_avx512<S: Simd<T>, T: Float>() -> bool {
    align_of::<S::Raw>() == 64
}

/// Whether `S` has only 16 vector registers, as x86 does before AVX-512.
pub const fn has_few_registers<S: Simd<T>, T: Float>() -> bool {
    cfg!(target_arch = "x86_64") && !is_avx512::<S, T>()
}

#[inline(always)]
fn fuses<S: Isa>(_: S) -> bool {
    S::FUSED
}

macro_rules! width {
    ($type:ty, $safe:expr, $rescale:expr) => {
        impl Width for $type {
            const SAFE: (i32, i32) = $safe;
            const RESCALE: i32 = $rescale;

            #[inline(always)]
            fn with_vectors<J: Job<Self>>(backend: Backend, job: J) -> J::Output {
                dispatch!(backend, s => job.run(s))
            }

            #[inline(always)]
            fn with_one_lane<J: Job<Self>>(backend: Backend, job: J) -> J::Output {
                // Choosing between fused and unfused takes one comparison. Choosing a back end would take a
                // jump table.
                dispatch!(backend, s => if fuses(s) {
                    return job.run(s.single());
                });
                job.run(Scalar)
            }
        }
    };
}

width!(f32, (-68, 100), 84);
width!(f64, (-900, 900), 702);

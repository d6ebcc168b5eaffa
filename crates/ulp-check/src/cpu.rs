//! Lets the compiler vectorise plain loops with what this CPU has.
//!
//! Rust never fuses or reorders floating-point operations, so only the speed depends on the choice.

#![allow(unsafe_code)]

/// Runs `work`, which must be an `#[inline(always)]` closure, compiled for the largest registers
/// here.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f,avx512dq,avx512vl,avx512bw")]
        fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        #[target_feature(enable = "avx2,fma")]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            if is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512dq")
                && is_x86_feature_detected!("avx512vl")
                && is_x86_feature_detected!("avx512bw")
            {
                // SAFETY: every feature that `avx512` enables was just detected.
                return unsafe { avx512(work) };
            }
            // SAFETY: every feature that `avx2` enables was just detected.
            return unsafe { avx2(work) };
        }
    }
    work()
}

/// Whether this thread's floating-point mode reads or writes subnormals as zero.
pub(crate) fn flushes_subnormals() -> bool {
    (std::hint::black_box(f64::from_bits(1)) * std::hint::black_box(2.0)).to_bits() != 2
}

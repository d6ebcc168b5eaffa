//! The ordinary path for a single value.

use std::arch::asm;

#[cfg(target_arch = "x86_64")]
use cpumath_simd::backends::Avx2 as Fused;
#[cfg(target_arch = "aarch64")]
use cpumath_simd::backends::Neon as Fused;
use cpumath_simd::vector::{Isa, Scalar, Vector};
use rootmath::tiers;

use crate::backend;
use crate::environment::rounds_to_nearest;
use crate::function::{Function, Number, Outputs, one_or_two};

/// The function of a single value, by whichever path it needs.
#[inline(always)]
pub fn call<F: Function<N, M>, const N: usize, const M: usize>(
    inputs: [F::Number; N],
) -> [F::Number; M] {
    if backend::allows::<Fused>() {
        // SAFETY: the back end has these instructions.
        unsafe { fused::<F, N, M>(inputs[0], inputs[N - 1]).0 }
    } else {
        unfused::<F, N, M>(inputs[0], inputs[N - 1]).0
    }
}

#[cfg_attr(
    target_arch = "x86_64",
    target_feature(enable = "avx2,fma,f16c,bmi1,bmi2")
)]
#[inline(never)]
unsafe extern "C" fn fused<F: Function<N, M>, const N: usize, const M: usize>(
    first: F::Number,
    second: F::Number,
) -> Outputs<F::Number, M> {
    // SAFETY: this function has the token's features.
    let s = unsafe { Fused::new_unchecked() };
    on::<F, _, N, M>(s.single(), first, second)
}

#[cold]
#[inline(never)]
extern "C" fn unfused<F: Function<N, M>, const N: usize, const M: usize>(
    first: F::Number,
    second: F::Number,
) -> Outputs<F::Number, M> {
    on::<F, _, N, M>(Scalar, first, second)
}

#[inline(always)]
fn on<F: Function<N, M>, S: Isa, const N: usize, const M: usize>(
    s: S,
    first: F::Number,
    second: F::Number,
) -> Outputs<F::Number, M> {
    match ordinary::<F, _, _, N, M>(s, first, second) {
        Some(results) => Outputs(results),
        None => F::CAREFUL.single(first, second),
    }
}

#[inline(always)]
fn ordinary<F: Function<N, M, Number = T>, S: Isa, T: Number, const N: usize, const M: usize>(
    s: S,
    first: T,
    second: T,
) -> Option<[T; M]> {
    let s = T::on(s);
    let lanes = one_or_two(Vector::splat(s, first), Vector::splat(s, second));
    if !rounds_to_nearest() || !F::QUIET.holds(lanes) {
        return None;
    }
    let inputs = one_or_two(pinned(first), if N > 1 { pinned(second) } else { second });
    let results = tiers::fast_single(F::tiers(), s, inputs)?;
    if F::QUIET.is_power && results[0].is_nan() {
        return None;
    }
    Some(results)
}

/// The same value, but arithmetic on it cannot move before this point. The compiler ignores the exception
/// flags, and might otherwise begin the fast tier before the inputs are known to be quiet.
#[inline(always)]
fn pinned<T: Number>(x: T) -> T {
    #[cfg(target_arch = "x86_64")]
    macro_rules! pin {
        ($x:ident) => { asm!("/* {} */", inout(xmm_reg) $x, options(nomem, nostack, preserves_flags)) };
    }
    #[cfg(target_arch = "aarch64")]
    macro_rules! pin {
        ($x:ident) => { asm!("/* {:v} */", inout(vreg) $x, options(nomem, nostack, preserves_flags)) };
    }
    if T::BITS == 32 {
        let mut x: f32 = bytemuck::cast(x);
        // SAFETY: it has no instruction.
        unsafe { pin!(x) };
        bytemuck::cast(x)
    } else {
        let mut x: f64 = bytemuck::cast(x);
        // SAFETY: it has no instruction.
        unsafe { pin!(x) };
        bytemuck::cast(x)
    }
}

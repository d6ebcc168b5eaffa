//! The calling thread's rounding mode, exception flags and `errno`.

use std::ffi::c_int;
use std::hint::black_box;

use bindings_base::Exceptions;

/// Whether the mode is to nearest. Reading MXCSR is slow, so this rounds ±3/4: only that mode gives both ±1.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn rounds_to_nearest() -> bool {
    use std::arch::x86_64::{__m128, _mm_cvtps_epi32, _mm_cvtsi128_si64};

    static PROBE: __m128 = bytemuck::must_cast([0.75_f32, -0.75, 0.0, 0.0]);
    // SAFETY: a static is readable, and every x86-64 has SSE2. A volatile read cannot be folded.
    let rounded = unsafe { _mm_cvtsi128_si64(_mm_cvtps_epi32((&raw const PROBE).read_volatile())) };
    rounded == bytemuck::must_cast([1_i32, -1])
}

/// Whether the mode is to nearest.
#[cfg(target_arch = "aarch64")]
#[inline(always)]
pub fn rounds_to_nearest() -> bool {
    const ROUNDING_MODE: u64 = 3 << 22;
    let control: u64;
    // SAFETY: it only reads the register.
    unsafe { std::arch::asm!("mrs {}, fpcr", out(reg) control, options(nomem, nostack)) };
    control & ROUNDING_MODE == 0
}

/// Signals the exceptions by arithmetic, so that a trap which the program has enabled is taken.
#[inline]
pub fn signal(exceptions: Exceptions) {
    let quotients = [
        (Exceptions::INVALID, 0.0, 0.0),
        (Exceptions::DIVIDE_BY_ZERO, 1.0, 0.0),
        (Exceptions::OVERFLOW, f32::MAX, f32::MIN_POSITIVE),
        (Exceptions::UNDERFLOW, f32::MIN_POSITIVE, f32::MAX),
    ];
    for (exception, dividend, divisor) in quotients {
        if exceptions.contains(exception) {
            black_box(black_box(dividend) / divisor);
        }
    }
}

pub fn set_errno(code: c_int) {
    // SAFETY: the address is that of this thread's `errno`.
    unsafe { *libc::__errno_location() = code };
}

/// Runs `work`, and puts `errno` back.
#[inline]
pub fn keeping_errno<R>(work: impl FnOnce() -> R) -> R {
    // SAFETY: the address is that of this thread's `errno`.
    let saved = unsafe { *libc::__errno_location() };
    let result = work();
    set_errno(saved);
    result
}

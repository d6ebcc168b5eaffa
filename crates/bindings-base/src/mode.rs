//! The floating-point mode and the exception flags of this thread.

#![allow(unsafe_code, reason = "only assembly reaches these registers")]

use crate::exceptions::Exceptions;

/// Runs `work` rounding to nearest, with subnormals and without traps. Then the caller's mode and flags
/// are put back, and the flags that `work` returned are raised. Raising them never traps.
///
/// `work` must read its data from memory and write its results there: the compiler does not know of the
/// mode, and may move other arithmetic across the change.
///
/// ```
/// let mut x = [2.0];
/// bindings_base::in_default_mode(|| {
///     rootmath::slice::sqrt_in_place(&mut x);
///     bindings_base::Exceptions::NONE
/// });
/// assert_eq!(x, [std::f64::consts::SQRT_2]);
/// ```
#[inline]
pub fn in_default_mode(work: impl FnOnce() -> Exceptions) {
    #[inline(never)]
    fn apart(work: impl FnOnce() -> Exceptions) -> Exceptions {
        work()
    }

    let mut restore = Restore {
        saved: registers::enter(),
        raised: Exceptions::NONE,
    };
    restore.raised = apart(work);
}

/// Restores when dropped, and so after a panic too.
struct Restore {
    saved: registers::Saved,
    raised: Exceptions,
}

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        registers::leave(self.saved, self.raised);
    }
}

#[cfg(target_arch = "x86_64")]
mod registers {
    use core::arch::asm;

    use super::Exceptions;

    /// MXCSR, which holds both the mode and the flags.
    pub type Saved = u32;

    const FLAGS: u32 = 0x3f;
    const DEFAULT_MODE: u32 = 0x1f80;

    #[inline]
    pub fn enter() -> Saved {
        let mut saved = 0;
        // SAFETY: it writes four bytes to `saved`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut saved, options(nostack)) };
        if saved & !FLAGS != DEFAULT_MODE {
            write(DEFAULT_MODE);
        }
        saved
    }

    #[inline]
    pub fn leave(saved: Saved, raised: Exceptions) {
        write(saved | raised.to_mask([0x01, 0x04, 0x08, 0x10]));
    }

    #[inline]
    fn write(value: u32) {
        // SAFETY: the mode is the one that Rust assumes, or else the one that the foreign caller had set.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const value, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod registers {
    use core::arch::asm;

    use super::Exceptions;

    /// FPCR, which holds the mode, and FPSR, which holds the flags.
    pub type Saved = (u64, u64);

    const DEFAULT_MODE: u64 = 0;

    #[inline]
    pub fn enter() -> Saved {
        let (mode, flags);
        // SAFETY: it only reads the two registers.
        unsafe {
            asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) mode, out(reg) flags, options(nostack))
        };
        if mode != DEFAULT_MODE {
            write_mode(DEFAULT_MODE);
        }
        (mode, flags)
    }

    #[inline]
    pub fn leave((mode, flags): Saved, raised: Exceptions) {
        let flags = flags | u64::from(raised.to_mask([0x01, 0x02, 0x04, 0x08]));
        // SAFETY: Rust code does not depend on the flags.
        unsafe { asm!("msr fpsr, {}", in(reg) flags, options(nostack)) };
        if mode != DEFAULT_MODE {
            write_mode(mode);
        }
    }

    #[inline]
    fn write_mode(mode: u64) {
        // SAFETY: the mode is the one that Rust assumes, or else the one that the foreign caller had set.
        unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }
}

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

/// Whether work can run as it is, without [`in_default_mode`], if the caller expects nothing of the flags.
/// This takes a fraction of that one's time.
///
/// On x86-64 it may raise the inexact and denormal-operand flags. It sees the traps that `feenableexcept`
/// enables, but not those that are enabled in MXCSR alone.
///
/// ```
/// assert!(bindings_base::is_default_mode());
/// ```
#[inline(always)]
pub fn is_default_mode() -> bool {
    registers::is_default()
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

    /// Reading MXCSR takes 6 ns on a Zen 5, three times as long as `exp`. So four additions test the mode.
    /// The traps are read from the x87 control word, which the C library keeps in step with MXCSR.
    #[inline(always)]
    pub fn is_default() -> bool {
        #[repr(align(16))]
        struct Additions([[f32; 4]; 3]);

        const ULP: f32 = f32::EPSILON;
        const NORMAL: f32 = f32::MIN_POSITIVE;
        const SUBNORMAL: f32 = NORMAL / 4.0;
        // The first lane fails if rounding upward, the second if downward or toward zero, the third if
        // subnormal results are flushed, and the fourth if subnormal inputs are. Adding a subnormal number
        // to a normal one takes no microcode assist.
        const A: [f32; 4] = [1.0, 1.0, NORMAL, NORMAL];
        const B: [f32; 4] = [0.25 * ULP, 0.75 * ULP, -SUBNORMAL, SUBNORMAL];
        const SUMS: [f32; 4] = [1.0, 1.0 + ULP, NORMAL - SUBNORMAL, NORMAL + SUBNORMAL];
        const TRAPS_MASKED: u16 = 0x3f;

        // A smaller frame would be made with `push` and `pop`, whose wide load would wait for the narrow store.
        let mut slot = core::mem::MaybeUninit::<[u16; 8]>::uninit();
        // SAFETY: it writes the two bytes that are then read.
        let control = unsafe {
            asm!("fnstcw [{}]", in(reg) slot.as_mut_ptr(), options(nostack));
            slot.as_ptr().cast::<u16>().read()
        };
        // First, as the additions themselves might trap.
        if control & TRAPS_MASKED != TRAPS_MASKED {
            return false;
        }
        let Additions(rows) = &Additions([A, B, SUMS]);
        let right_lanes: u32;
        // Writing a second register is no waste: `cvtss2sd` merges into a free register, and would otherwise
        // wait for the previous call to finish with it.
        // SAFETY: it reads the three aligned rows.
        unsafe {
            asm!(
                "movaps {sums}, [{rows}]",
                "movaps {terms}, [{rows} + 16]",
                "addps {sums}, {terms}",
                "pcmpeqd {sums}, [{rows} + 32]",
                "movmskps {right_lanes:e}, {sums}",
                rows = in(reg) rows,
                sums = out(xmm_reg) _,
                terms = out(xmm_reg) _,
                right_lanes = lateout(reg) right_lanes,
                options(nostack, readonly),
            )
        };
        right_lanes == 0b1111
    }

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

    #[inline(always)]
    pub fn is_default() -> bool {
        let mode: u64;
        // SAFETY: it only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack, nomem)) };
        mode == DEFAULT_MODE
    }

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

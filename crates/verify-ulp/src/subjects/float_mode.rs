//! A thread's floating-point mode. A library built with `-Ofast` turns on flush-to-zero as it
//! loads, and the oracle needs subnormals.

#![allow(unsafe_code, reason = "calls C's <fenv.h>")]

use std::ffi::c_int;
use std::hint::black_box;

/// Room for any platform's `fenv_t`.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(super) struct FloatMode([u8; 256]);

unsafe extern "C" {
    fn fegetenv(mode: *mut FloatMode) -> c_int;
    fn fesetenv(mode: *const FloatMode) -> c_int;
}

impl FloatMode {
    pub fn current() -> Self {
        let mut mode = Self([0; 256]);
        // SAFETY: `mode` is larger than a `fenv_t`, and as aligned.
        unsafe { fegetenv(&mut mode) };
        mode
    }

    /// Puts this thread in the mode until the result is dropped. Rust assumes the default mode, so
    /// until then its code may only copy floats.
    pub fn enter(&self) -> Restore {
        let restore = Restore(Self::current());
        // SAFETY: the bytes came from `fegetenv`.
        unsafe { fesetenv(self) };
        restore
    }

    /// Whether subnormals are read or written as zero.
    pub fn flushes(&self) -> bool {
        let _restored = self.enter();
        // Both ends are opaque, so that the product is computed in this mode.
        black_box(black_box(f64::from_bits(1)) * black_box(2.0)).to_bits() != 2
    }
}

#[must_use]
pub(super) struct Restore(FloatMode);

impl Drop for Restore {
    fn drop(&mut self) {
        // SAFETY: the bytes came from `fegetenv`.
        unsafe { fesetenv(&self.0) };
    }
}

//! The back end, which is chosen as the library loads.
//!
//! Choosing reads `CPUMATH_BACKEND`, and so may lock, allocate and write to stderr. A first call must not do
//! that, as it may come from a signal handler, an allocator or the child of a `fork`. Calls from
//! constructors that run before ours take the baseline instructions, which give the same bits.

use std::sync::atomic::{AtomicU8, Ordering};

use cpumath_simd::vector::{Scalar, Token};
use cpumath_simd::{Backend, dispatch};

use crate::environment::keeping_errno;

/// The `Token::ID` of the chosen back end. Each has the instructions of those with a lower one.
static CHOSEN: AtomicU8 = AtomicU8::new(Scalar::ID);

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = choose;

extern "C" fn choose() {
    fn id<S: Token>(_: S) -> u8 {
        S::ID
    }
    let backend = keeping_errno(Backend::active);
    CHOSEN.store(dispatch!(backend, s => id(s)), Ordering::Release);
}

/// Whether the instructions of `S` may be used.
#[inline(always)]
pub fn allows<S: Token>() -> bool {
    CHOSEN.load(Ordering::Relaxed) >= S::ID
}

/// The chosen back end.
#[inline]
pub fn chosen() -> Backend {
    if CHOSEN.load(Ordering::Acquire) == Scalar::ID {
        Backend::SCALAR
    } else {
        Backend::active()
    }
}

//! The way into a back end's instructions.

use crate::vector::{Isa, Vector};

/// [`Token::enter`](crate::vector::Token::enter), for registers that the kernels' loops can handle.
#[inline(always)]
pub(super) fn enter<S: Isa, R>(s: S, f: impl FnOnce() -> R) -> R {
    const {
        assert!(
            size_of::<Vector<S, f32>>() <= 64 && size_of::<Vector<S, f64>>() <= 64,
            "the kernels take registers of at most 64 bytes"
        );
    }
    s.enter(f)
}

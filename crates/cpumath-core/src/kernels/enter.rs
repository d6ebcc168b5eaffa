//! The two ways in which a kernel gets a back end's instructions.

use crate::vector::{Isa, Label, Vector};

/// Runs `f` with the back end's instructions, inline if the caller has them too.
#[inline(always)]
pub(super) fn enter<S: Isa, R>(s: S, f: impl FnOnce() -> R) -> R {
    const { check_registers::<S>() };
    s.enter(f)
}

/// The same, always as a call. A profiler lists the callee under the [label](super::label).
#[inline(always)]
pub(super) fn outline<S: Isa, L: Label, R>(s: S, _: L, f: impl FnOnce() -> R) -> R {
    const { check_registers::<S>() };
    s.enter_as::<L, R>(f)
}

const fn check_registers<S: Isa>() {
    assert!(
        size_of::<Vector<S, f32>>() <= 64 && size_of::<Vector<S, f64>>() <= 64,
        "the kernels take registers of at most 64 bytes"
    );
}

//! The ways in which a kernel gets a back end's instructions. Each macro wraps its body in a `move`
//! closure that is always inlined, so a `return` leaves only the body.

use crate::vector::{Isa, Label, Vector};

/// Runs the body with the back end's instructions, inline if the caller has them too.
macro_rules! enter {
    ($s:ident, $body:expr) => {
        $crate::kernels::enter::checked($s).enter(inlined!(move || $body))
    };
}

/// The same, always as a call. A profiler lists the callee under the [label](super::label).
macro_rules! outline {
    ($s:ident, $label:expr, $body:expr) => {
        $crate::kernels::enter::enter_as($s, $label, inlined!(move || $body))
    };
}

/// Gives the body a stack frame of its own in an unoptimised build, and is otherwise just the body.
macro_rules! apart {
    ($s:ident, $body:expr) => {
        $s.apart(inlined!(move || $body))
    };
}

pub(super) use {apart, enter, outline};

#[inline(always)]
pub(super) fn enter_as<S: Isa, L: Label, R>(s: S, _: L, f: impl FnOnce() -> R) -> R {
    checked(s).enter_as::<L, R>(f)
}

#[inline(always)]
pub(super) fn checked<S: Isa>(s: S) -> S {
    const {
        assert!(
            size_of::<Vector<S, f32>>() <= 64 && size_of::<Vector<S, f64>>() <= 64,
            "the kernels take registers of at most 64 bytes"
        );
    }
    s
}

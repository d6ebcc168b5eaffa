//! Two `bf16` in each 32-bit lane. One load and no shuffle then widens two registers.

use crate::vector::{Lanes, Vector};
use crate::{Element, Float};

/// The bits at the start of `cells` that fill a register.
#[inline(always)]
pub(super) fn load_words<S: Lanes<T::Wide>, T: Element>(s: S, cells: &[T]) -> Vector<S, T::Wide> {
    let cells = &cells[..size_of::<Vector<S, T::Wide>>() / size_of::<T>()];
    Vector::from_raw(
        s,
        bytemuck::pod_read_unaligned(bytemuck::must_cast_slice(cells)),
    )
}

/// Of the two `bf16` in each lane, the one that was first (0) or second (1) in memory, widened.
#[inline(always)]
pub(super) fn widen_word<S: Lanes<W>, W: Float>(words: Vector<S, W>, which: usize) -> Vector<S, W> {
    if which == usize::from(cfg!(target_endian = "big")) {
        words << 16
    } else {
        words & words.word(0xffff_0000)
    }
}

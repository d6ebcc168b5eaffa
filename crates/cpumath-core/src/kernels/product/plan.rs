//! What is decided once for a whole product: how the stack is shared, and what is read in place.

use super::tile::{Join, panel_width};
use crate::kernels::order::PRODUCT_BLOCK;
use crate::vector::Lanes;
use crate::{Element, Factor, Float, Matrix};

const KIB: usize = 1 << 10;
/// All the scratch buffers together. An unoptimised build needs more of the stack for its frames.
const STACK_BYTES: usize = if cfg!(unoptimized) {
    64 * KIB
} else {
    104 * KIB
};
/// The buffer for packed panels of B.
pub(super) const PANEL_BYTES: usize = if cfg!(unoptimized) {
    32 * KIB
} else {
    64 * KIB
};
/// The buffer for rows of A, if they must be copied.
pub(super) const COPY_BYTES: usize = if cfg!(unoptimized) {
    16 * KIB
} else {
    24 * KIB
};
/// A block that spans no more than this is read as fast in place as from a packed copy.
const COMPACT_BYTES: usize = 64 * KIB;
/// Factors larger than this are not in a second-level cache.
const LARGE_BYTES: usize = 2 * KIB * KIB;
/// Factors larger than this come from memory, and are worth prefetching.
const CACHE_BYTES: usize = 12 * KIB * KIB;

/// What is decided once for a whole product.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// The bytes of scratch that one run may take. It is a size that `with_scratch` has.
    pub(super) room: usize,
    pub(super) prefetches: bool,
    /// Whether the factors are too large for a second-level cache.
    pub(super) is_large: bool,
    /// How the first block's sums meet C. Only a product of one block may add them.
    pub join: Join,
}

impl Plan {
    /// For a product of one run.
    pub(super) const USUAL: Self = Self {
        room: PANEL_BYTES + COPY_BYTES,
        prefetches: false,
        is_large: false,
        join: Join::Replace,
    };

    /// The same, with this `join`.
    pub(super) fn joining(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// For the runs of a longer product, whose factors have so many bytes in all.
    pub(super) fn long(bytes: usize) -> Self {
        Self {
            prefetches: bytes > CACHE_BYTES,
            is_large: bytes > LARGE_BYTES,
            ..Self::USUAL
        }
    }

    /// The same, in the least room that suffices for this B.
    pub(super) fn frugal<S: Lanes<T::Wide>, T: Element>(self, b: &Factor<'_, T>) -> Self {
        let panel = panel_bytes::<S, T::Wide>().max(16 * KIB);
        let room = if size_of::<T>() == 2 {
            (panel + COPY_BYTES).max(48 * KIB)
        } else if !b.is_transposed && is_dense(&b.stored) {
            // B is then read in place.
            8 * KIB
        } else {
            panel
        };
        Self { room, ..self }
    }

    /// The bytes of scratch for a method that may be called while a little of the room is in use.
    #[inline(always)]
    pub(super) fn spare_bytes(self) -> usize {
        match self.room / KIB {
            65.. => 64 * KIB,
            33.. => 32 * KIB,
            _ => self.room / 2,
        }
    }

    /// The bytes of scratch that the caller may take.
    pub(super) fn stack_left(self) -> usize {
        STACK_BYTES - self.room
    }
}

/// The size of one packed panel.
pub(super) const fn panel_bytes<S: Lanes<T>, T: Float>() -> usize {
    PRODUCT_BLOCK * panel_width::<S, T>() * size_of::<T>()
}

/// Whether a block of `depth` rows of `m` spans at most [`COMPACT_BYTES`].
#[inline(always)]
pub(super) fn is_compact<T: Element>(m: &Matrix<'_, T>, depth: usize) -> bool {
    m.stride().saturating_mul(depth) <= COMPACT_BYTES / size_of::<T::Wide>()
}

/// Whether the rows of `m` start at most 512 bytes apart, so that a block of them fills few pages.
pub(super) fn is_dense<T>(m: &Matrix<'_, T>) -> bool {
    m.stride() <= 512 / size_of::<T>()
}

//! Cache lines.
//!
//! Only strided and gathered data is prefetched. On consecutive data the hints gain a fifth on one CPU and
//! lose a third on another.

use crate::vector::Token;

/// The size of a cache line, in bytes.
pub(super) const CACHE_LINE: usize = 64;

/// Prefetches as many bytes as `part` has, from `distance` bytes after its start. The length of `part`
/// should be known at compile time.
#[inline(always)]
pub(super) fn prefetch_at<S: Token, E>(s: S, part: &[E], distance: usize) {
    let start = part.as_ptr().wrapping_byte_add(distance);
    for line in 0..size_of_val(part).div_ceil(CACHE_LINE) {
        s.prefetch(start.wrapping_byte_add(line * CACHE_LINE));
    }
}

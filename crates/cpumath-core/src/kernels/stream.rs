//! Prefetching for data that is likely to be in the last-level cache. It cannot change a result.
//!
//! From there, one or two prefetched slices arrive up to a fifth sooner than the hardware alone
//! brings them, and three no sooner. In the nearer caches and in main memory the hints cost time.

use core::ops::Range;

use crate::vector::Token;

/// The size of a cache line, in bytes.
pub(super) const CACHE_LINE: usize = 64;
/// How many bytes ahead slices are prefetched.
const AHEAD: usize = 2048;
/// A call prefetches if it works on so many bytes.
const SIZES: Range<usize> = 512 << 10..12 << 20;

/// Whether a call that reads `bytes` should prefetch them.
#[inline(always)]
pub(super) fn is_stream(bytes: usize) -> bool {
    SIZES.contains(&bytes)
}

/// Hints that the loop that has come to `part` will soon need as much again, further on. The length
/// of `part` should be known at compile time.
#[inline(always)]
pub(super) fn prefetch<S: Token, E>(s: S, part: &[E]) {
    prefetch_at(s, part, AHEAD);
}

/// [`prefetch`] for what lies `distance` bytes after `part`.
#[inline(always)]
pub(super) fn prefetch_at<S: Token, E>(s: S, part: &[E], distance: usize) {
    let start = part.as_ptr().wrapping_byte_add(distance);
    for line in 0..size_of_val(part).div_ceil(CACHE_LINE) {
        s.prefetch(start.wrapping_byte_add(line * CACHE_LINE));
    }
}

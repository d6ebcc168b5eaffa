//! The shuffles of two registers that transposes are made of. Not part of the API.
//!
//! A *group* is the lanes in 16 bytes. Each shuffle has two results: the first from lower halves or even
//! groups, and the second from upper halves or odd groups.

/// Takes lanes of a and b in turn, from one half of each group.
pub const LANES: u8 = 0;
/// Takes every other group of a, and then of b.
pub const GROUPS: u8 = 1;
/// Takes every other group of a and of b in turn.
pub const GROUPS_IN_HALVES: u8 = 2;

/// The register (0 for a) and the lane that go to `lane` of a shuffle's first or second `result`.
/// A register has `width` lanes, and a group has `group`.
#[inline(always)]
pub const fn source(
    kind: u8,
    result: usize,
    lane: usize,
    width: usize,
    group: usize,
) -> (usize, usize) {
    let (start, i) = (lane - lane % group, lane % group);
    match kind {
        LANES => (i % 2, start + (result * group + i) / 2),
        GROUPS => (2 * start / width, (2 * start + result * group) % width + i),
        _ => (
            start / group % 2,
            start - start % (2 * group) + result * group + i,
        ),
    }
}

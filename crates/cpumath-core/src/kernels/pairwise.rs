//! The pairwise tree that joins the blocks of every long sum. Not part of the API.
//!
//! The [`order`](super::order) defines the tree from the top, by [`split_point`](super::order::split_point).
//! Here it is walked from left to right, as a binary counter carries. Before the block that starts at
//! term i, one partial sum is pending for each set bit of i. They stand in numbered slots, the largest first.
//!
//! ```
//! use cpumath_core::kernels::pairwise::{blocks, slots};
//!
//! let mut sums = vec![String::new(); slots(7, 1)];
//! for block in blocks(7, 1) {
//!     sums[block.slot] = block.terms.start.to_string();
//!     for left in block.joins {
//!         sums[left] = format!("({}+{})", sums[left], sums[left + 1]);
//!     }
//! }
//! assert_eq!(sums[0], "(((0+1)+(2+3))+((4+5)+6))");
//! ```

use core::iter::Rev;
use core::ops::Range;

use crate::Float;

/// The most slots that any sum needs.
const MAX_SLOTS: usize = usize::BITS as usize;

/// One step of the walk: sum the `terms` into `slot`, and then do the `joins`.
#[derive(Clone, Debug)]
pub struct Block {
    /// The positions of its terms.
    pub terms: Range<usize>,
    /// Where their sum goes.
    pub slot: usize,
    /// Each of these slots in turn gains the next slot. After the last block, slot 0 has the total.
    pub joins: Rev<Range<usize>>,
}

impl Block {
    /// The step for `terms` of `len`. They must be a whole subtree.
    #[inline(always)]
    pub(super) fn new(terms: Range<usize>, len: usize) -> Self {
        let slot = terms.start.count_ones() as usize;
        let pending = if terms.end < len {
            terms.end.count_ones() as usize
        } else {
            1
        };
        Self {
            terms,
            slot,
            joins: (pending - 1..slot).rev(),
        }
    }
}

/// The steps for `len` terms. `block_len` must be a power of two.
#[inline(always)]
pub fn blocks(len: usize, block_len: usize) -> impl Iterator<Item = Block> {
    ranges(len, block_len).map(inlined!(move |terms| Block::new(terms, len)))
}

/// The number of slots that [`blocks`] uses.
#[inline(always)]
pub fn slots(len: usize, block_len: usize) -> usize {
    len.div_ceil(block_len).max(1).ilog2() as usize + 1
}

/// The total of `len` terms, from a function that sums the terms of one block.
#[inline(always)]
pub fn sum<T: Float>(
    len: usize,
    block_len: usize,
    mut block_sum: impl FnMut(Range<usize>) -> T,
) -> T {
    sums(len, block_len, inlined!(move |terms| [block_sum(terms)]))[0]
}

/// [`sum`] for `K` sums at once.
#[inline(always)]
pub fn sums<T: Float, const K: usize>(
    len: usize,
    block_len: usize,
    mut block_sums: impl FnMut(Range<usize>) -> [T; K],
) -> [T; K] {
    let mut sums = [[T::ZERO; K]; MAX_SLOTS];
    for block in blocks(len, block_len) {
        sums[block.slot] = block_sums(block.terms);
        for left in block.joins {
            for k in 0..K {
                sums[left][k] += sums[left + 1][k];
            }
        }
    }
    sums[0]
}

/// `0..len` in pieces of `step`. The last may be shorter.
#[inline(always)]
pub(super) fn ranges(len: usize, step: usize) -> impl Iterator<Item = Range<usize>> {
    // Unlike `step_by`, this does not divide.
    let mut end = 0;
    core::iter::from_fn(move || {
        let start = end;
        end = len.min(start + step);
        (start < len).then_some(start..end)
    })
}

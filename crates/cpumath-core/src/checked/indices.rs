//! [`Indices`]: a slice of indices that was checked against a limit.

use core::ops::Range;

use super::Below;

/// `u32` or `u64`.
pub trait Index: Sealed + Copy + Ord + TryFrom<usize> + TryInto<usize> {
    #[inline(always)]
    fn to_usize(self) -> usize {
        self.try_into().unwrap_or(usize::MAX)
    }
}

pub trait Sealed {}

impl Sealed for u32 {}
impl Sealed for u64 {}
impl<I: Sealed + Copy + Ord + TryFrom<usize> + TryInto<usize>> Index for I {}

/// Indices that are each less than a limit.
#[derive(Clone, Copy, Debug)]
pub struct Indices<'a, I> {
    all: &'a [I],
    limit: usize,
}

impl<'a, I: Index> Indices<'a, I> {
    /// Fails with the position of the first index that is out of range.
    #[inline(always)]
    pub(crate) fn new(all: &'a [I], limit: usize) -> Result<Self, usize> {
        if let Ok(limit) = I::try_from(limit) {
            // A pass with no early exit vectorises, and nearly all input is good.
            let mut any = false;
            for &index in all {
                any |= index >= limit;
            }
            if any {
                return Err(all.iter().take_while(|&&index| index < limit).count());
            }
        }
        Ok(Self { all, limit })
    }

    #[inline(always)]
    pub(crate) fn as_slice(self) -> &'a [I] {
        self.all
    }

    #[inline(always)]
    pub(crate) fn limit(self) -> usize {
        self.limit
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn part(self, range: Range<usize>) -> Self {
        Self {
            all: &self.all[range],
            ..self
        }
    }

    #[inline(always)]
    pub(crate) fn get(self, entry: usize) -> Below {
        Below {
            index: self.all[entry].to_usize(),
            limit: self.limit,
        }
    }
}

impl Indices<'_, u32> {
    /// The indices of `entry` and the next, from one load.
    #[inline(always)]
    pub(crate) fn get_two(self, entry: usize) -> [Below; 2] {
        let both: u64 =
            bytemuck::pod_read_unaligned(bytemuck::must_cast_slice(&self.all[entry..entry + 2]));
        let below = |index: u64| Below {
            index: index as u32 as usize,
            limit: self.limit,
        };
        let (low, high) = (below(both), below(both >> 32));
        if cfg!(target_endian = "little") {
            [low, high]
        } else {
            [high, low]
        }
    }
}

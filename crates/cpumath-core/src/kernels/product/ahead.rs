//! Prefetching the next blocks of A and B while the present ones are multiplied.
//!
//! Otherwise the arithmetic would wait while a block comes from memory, and memory would be idle
//! during the arithmetic. Hardware prefetchers do not help, as a block's rows are short and far apart.

use crate::Matrix;
use crate::kernels::cache::CACHE_LINE;
use crate::vector::Token;

/// The terms that a tile does between two calls of [`Ahead::fetch`].
pub(super) const INTERVAL: usize = 16;

/// The cache lines of one block that are still to be fetched. Lengths count bytes.
#[derive(Clone, Copy, Default)]
struct Lines {
    row: *const u8,
    rows_left: usize,
    offset: usize,
    row_len: usize,
    stride: usize,
    /// The lines to fetch in one call.
    rate: usize,
}

/// What to prefetch, at a rate that spreads it over the arithmetic.
pub(super) struct Ahead([Lines; 2]);

impl Ahead {
    /// Fetches these blocks while the tiles go through so many `terms` in all.
    pub(super) fn new<T>(blocks: [Option<Matrix<'_, T>>; 2], terms: usize) -> Self {
        let lines = |m: Matrix<'_, T>| {
            let start = m.data().as_ptr().cast::<u8>();
            let skew = start.addr() % CACHE_LINE;
            let row_len = skew + m.cols() * size_of::<T>();
            Lines {
                row: start.wrapping_sub(skew),
                rows_left: m.rows(),
                offset: 0,
                row_len,
                stride: m.stride().wrapping_mul(size_of::<T>()),
                rate: (m.rows() * row_len.div_ceil(CACHE_LINE)).div_ceil((terms / INTERVAL).max(1)),
            }
        };
        Self(blocks.map(|block| block.map(lines).unwrap_or_default()))
    }

    #[inline(always)]
    pub(super) fn is_done(&self) -> bool {
        self.0[0].rows_left == 0 && self.0[1].rows_left == 0
    }

    /// Prefetches the next few lines of each block.
    #[inline(always)]
    pub(super) fn fetch(&mut self, s: impl Token) {
        for lines in &mut self.0 {
            for _ in 0..lines.rate {
                if lines.rows_left == 0 {
                    break;
                }
                s.prefetch(lines.row.wrapping_add(lines.offset));
                lines.offset += CACHE_LINE;
                if lines.offset >= lines.row_len {
                    lines.row = lines.row.wrapping_add(lines.stride);
                    (lines.offset, lines.rows_left) = (0, lines.rows_left - 1);
                }
            }
        }
    }
}

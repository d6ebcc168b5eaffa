//! The lanes that the inline tiers leave. They wait here, so that the slow tiers get full vectors
//! and cost the settled lanes nothing.

use core::ops::Range;

use cpumath_core::Float;
use cpumath_simd::Backend;

use super::kernel::Kernel;
use super::operand::{Lane, MOST_LANES, Operand};
use crate::width::Width;

const CAPACITY: usize = 128;
/// After so many elements of a streak, the fast tier gets another try.
const LONGEST_STRETCH: usize = 4096;

/// The unsettled lanes of one call, with all that it takes to settle them.
pub struct Leftovers<'a, T: Width, K: Kernel<T, N>, const N: usize> {
    kernel: K,
    backend: Backend,
    operands: &'a [Operand<'a, K::Arg>; N],
    /// Most calls never pay for clearing one.
    queue: Option<Queue>,
    /// The latest stretch of a streak.
    stretch: Range<usize>,
}

impl<'a, T: Width, K: Kernel<T, N>, const N: usize> Leftovers<'a, T, K, N> {
    #[inline(always)]
    pub fn new(kernel: K, backend: Backend, operands: &'a [Operand<'a, K::Arg>; N]) -> Self {
        Self {
            kernel,
            backend,
            operands,
            queue: None,
            stretch: 0..0,
        }
    }

    /// Whether [`finish`](Self::finish) may have work to do.
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.queue.is_some()
    }

    /// Sees to it that `out[at + i]`, which holds its x, gets its result, for each bit i of `lanes`.
    #[cold]
    #[inline(never)]
    pub fn defer(&mut self, out: &mut [T], at: usize, lanes: u64) {
        if Queue::push(&mut self.queue, at, lanes, out.len()) {
            self.finish(out, at, 0);
        }
    }

    /// For a kernel that [has streaks](Kernel::HAS_STREAKS): settles the vector of `lanes` elements that
    /// starts at `at` and the next, or more while such vectors follow each other. Returns where it stopped.
    #[cold]
    #[inline(never)]
    pub fn follow(&mut self, x: Option<&[T]>, out: &mut [T], at: usize, lanes: usize) -> usize {
        let grown = 8 * self.stretch.len() * usize::from(self.stretch.end == at);
        // The middle tier takes two of the loop's steps at once, and is slow on fewer.
        let end = out
            .len()
            .min(at + grown.min(LONGEST_STRETCH).max(2 * lanes));
        self.stretch = at..end;
        if let Some(x) = x {
            out[at..end].copy_from_slice(&x[at..end]);
        }
        let rest = self.operands.map(|operand| operand.part(at..end));
        self.kernel.slow(self.backend, &mut out[at..end], rest);
        end
    }

    /// Settles these lanes and all that wait.
    #[cold]
    #[inline(never)]
    pub fn finish(&mut self, out: &mut [T], at: usize, lanes: u64) {
        Queue::push(&mut self.queue, at, lanes, out.len());
        if let Some(queue) = &mut self.queue {
            let (kernel, backend) = (self.kernel, self.backend);
            queue.empty(self.operands, out, &|x, rest| kernel.slow(backend, x, rest));
        }
    }
}

/// Positions in the output that still hold their x, in rising order.
struct Queue {
    positions: [usize; CAPACITY],
    len: usize,
}

/// Replaces each x by its result.
type Settle<'a, T, A, const N: usize> = &'a dyn Fn(&mut [T], [Operand<'_, A>; N]);

impl Queue {
    /// Adds `at` + i for each bit i of `lanes`, up to `end`. Says whether the queue must be emptied.
    #[inline(never)]
    fn push(queue: &mut Option<Self>, at: usize, mut lanes: u64, end: usize) -> bool {
        let queue = queue.get_or_insert_with(|| Self {
            positions: [0; CAPACITY],
            len: 0,
        });
        if end - at < MOST_LANES {
            lanes &= (1 << (end - at)) - 1;
        }
        let mut len = queue.len;
        while lanes != 0 {
            queue.positions[len % CAPACITY] = at + lanes.trailing_zeros() as usize;
            len += 1;
            lanes &= lanes - 1;
        }
        queue.len = len;
        len > CAPACITY - MOST_LANES
    }

    /// Has `settle` work on all that waits.
    #[inline(never)]
    fn empty<T: Float, A: Lane<T>, const N: usize>(
        &mut self,
        operands: &[Operand<'_, A>; N],
        out: &mut [T],
        settle: Settle<'_, T, A, N>,
    ) {
        let positions = &self.positions[..core::mem::take(&mut self.len)];
        let (Some(&first), Some(&last)) = (positions.first(), positions.last()) else {
            return;
        };
        let len = positions.len();
        if last - first == len - 1 {
            let rest = operands.map(|operand| operand.part(first..last + 1));
            return settle(&mut out[first..=last], rest);
        }

        let (mut x, mut columns) = ([T::ZERO; CAPACITY], [[A::PADDING; CAPACITY]; N]);
        gather(out, positions, &mut x);
        let mut rest = *operands;
        for (operand, column) in rest.iter_mut().zip(&mut columns) {
            if let Operand::Slice(values) = *operand {
                gather(values, positions, column);
                *operand = Operand::Slice(&column[..len]);
            }
        }
        settle(&mut x[..len], rest);
        for (&position, &result) in positions.iter().zip(&x) {
            out[position] = result;
        }
    }
}

#[inline(never)]
fn gather<A: Copy>(values: &[A], positions: &[usize], packed: &mut [A]) {
    for (slot, &position) in packed.iter_mut().zip(positions) {
        *slot = values[position];
    }
}

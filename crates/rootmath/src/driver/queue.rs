//! The lanes that the fast and unusual tiers leave. They wait here, so that the slow tiers get full
//! vectors and cost the settled lanes nothing.

use core::ops::Range;

use cpumath_simd::Backend;

use super::entry::{Compiled, Entry};
use super::operand::{MOST_LANES, Operand, part};
use crate::width::Width;

/// An unoptimised build keeps several copies of each buffer on the stack.
const CAPACITY: usize = if cfg!(unoptimized) { 48 } else { 128 };
/// After so many elements of a streak, the fast tier gets another try.
const LONGEST_STRETCH: usize = 4096;

/// The unsettled lanes of one call, with all that it takes to settle them.
pub struct Leftovers<'a, F, T, const N: usize, const M: usize> {
    f: F,
    backend: Backend,
    inputs: &'a [Operand<'a, T>; N],
    /// Made on first use, so that most calls need not clear its array.
    queue: Option<Queue>,
    /// The latest stretch of a streak.
    stretch: Range<usize>,
}

impl<'a, F: Entry<N, M>, T: Compiled, const N: usize, const M: usize> Leftovers<'a, F, T, N, M> {
    #[inline(always)]
    pub fn new(f: F, backend: Backend, inputs: &'a [Operand<'a, T>; N]) -> Self {
        Self {
            f,
            // Unoptimised, a middle tier on wide registers has frames of tens of KiB.
            backend: if cfg!(unoptimized) {
                Backend::SCALAR
            } else {
                backend
            },
            inputs,
            queue: None,
            stretch: 0..0,
        }
    }

    /// Whether [`finish`](Self::finish) may have work to do.
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.queue.is_some()
    }

    /// Queues element `at` + i for each bit i of `lanes`. In place, the first output must still hold its input.
    #[cold]
    #[inline(never)]
    pub fn defer(&mut self, outputs: [&mut [T]; M], at: usize, lanes: u64) {
        if Queue::push(&mut self.queue, at, lanes, outputs[0].len()) {
            self.finish(outputs, at, 0);
        }
    }

    /// Settles these lanes and all that wait.
    #[cold]
    #[inline(never)]
    pub fn finish(&mut self, outputs: [&mut [T]; M], at: usize, lanes: u64) {
        Queue::push(&mut self.queue, at, lanes, outputs[0].len());
        if let Some(queue) = &mut self.queue {
            let (f, backend) = (self.f, self.backend);
            queue.empty(self.inputs, outputs, &|inputs, outputs| {
                T::slow(f, backend, inputs, outputs)
            });
        }
    }

    /// For a function that [has streaks](super::Function::HAS_STREAKS): gives the slow tiers the vector of
    /// `lanes` elements at `at` and the next. A stretch that directly follows another is eight times as
    /// long. Returns where it stopped.
    #[cold]
    #[inline(never)]
    pub fn follow(&mut self, mut outputs: [&mut [T]; M], at: usize, lanes: usize) -> usize {
        let grown = 8 * self.stretch.len() * usize::from(self.stretch.end == at);
        // The middle tier takes two of the hot loop's vectors at once, and is slow on fewer.
        let end = outputs[0]
            .len()
            .min(at + grown.min(LONGEST_STRETCH).max(2 * lanes));
        self.stretch = at..end;
        let (inputs, outputs) = part(self.inputs, &mut outputs, at..end);
        T::slow(self.f, self.backend, &inputs, outputs);
        end
    }
}

/// The positions of unsettled elements, in rising order.
struct Queue {
    positions: [usize; CAPACITY],
    len: usize,
}

/// The slow tiers of some function.
type Slow<'a, T, const N: usize, const M: usize> = &'a dyn Fn(&[Operand<'_, T>; N], [&mut [T]; M]);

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

    /// Runs `slow` on all that waits.
    #[inline(never)]
    fn empty<T: Width, const N: usize, const M: usize>(
        &mut self,
        inputs: &[Operand<'_, T>; N],
        mut outputs: [&mut [T]; M],
        slow: Slow<'_, T, N, M>,
    ) {
        let positions = &self.positions[..core::mem::take(&mut self.len)];
        let (Some(&first), Some(&last)) = (positions.first(), positions.last()) else {
            return;
        };
        let len = positions.len();
        if last - first == len - 1 {
            let (inputs, outputs) = part(inputs, &mut outputs, first..last + 1);
            return slow(&inputs, outputs);
        }

        // The packed call is in place, so the first input needs no column.
        let (mut columns, mut results) = ([None; N], [[T::ZERO; CAPACITY]; M]);
        let mut integers = None;
        gather(
            inputs[0].first().unwrap_or(outputs[0]),
            positions,
            &mut results[0],
        );
        let mut packed = *inputs;
        packed[0] = Operand::InPlace;
        if let Operand::Integers(values) = inputs[N - 1] {
            packed[N - 1] =
                Operand::Integers(gather(values, positions, integers.insert([0; CAPACITY])));
        }
        for (operand, column) in packed.iter_mut().zip(&mut columns) {
            if let Operand::Slice(values) = *operand {
                *operand = Operand::Slice(gather(
                    values,
                    positions,
                    column.insert([T::ZERO; CAPACITY]),
                ));
            }
        }
        slow(
            &packed,
            results.each_mut().map(|results| &mut results[..len]),
        );
        for (output, results) in outputs.iter_mut().zip(&results) {
            for (&position, &result) in positions.iter().zip(results) {
                output[position] = result;
            }
        }
    }
}

#[inline(never)]
fn gather<'a, A: Copy>(
    values: &[A],
    positions: &[usize],
    packed: &'a mut [A; CAPACITY],
) -> &'a [A] {
    for (slot, &position) in packed.iter_mut().zip(positions) {
        *slot = values[position];
    }
    &packed[..positions.len()]
}

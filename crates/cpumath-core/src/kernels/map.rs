//! The loop behind every element-wise kernel.

use core::mem::take;

use crate::vector::{Lanes, Vector};
use crate::{Float, same_length};

/// Registers handled in one turn of the main loop.
const UNROLL: usize = 4;
/// From this many registers on, it pays to align the stores.
const ALIGN_FROM: usize = 32;

/// Replaces the outputs by `step(inputs, outputs)`, a register at a time. Where `step` ignores an
/// old output, the load disappears.
#[inline(always)]
pub(super) fn map<S: Lanes<T>, T: Float, const I: usize, const O: usize>(
    s: S,
    inputs: [&[T]; I],
    outputs: [&mut [T]; O],
    step: impl Fn([Vector<S, T>; I], [Vector<S, T>; O]) -> [Vector<S, T>; O] + Copy,
) {
    s.enter(
        #[inline(always)]
        move || {
            let width = Vector::<S, T>::LANES;
            let mut rest = Rest::new(inputs, outputs);
            if rest.len() >= UNROLL * width {
                if rest.len() >= ALIGN_FROM * width {
                    // Elements are independent, so unlike in a sum this cannot change a result.
                    let position = rest.outputs[0].as_ptr().addr() / size_of::<T>();
                    rest.partial(s, position.wrapping_neg() % width, step);
                }
                while rest.len() >= UNROLL * width {
                    rest.whole::<S, UNROLL>(s, step);
                }
                if rest.len() == 0 {
                    return;
                }
            }
            if rest.len() >= 2 * width {
                rest.whole::<S, 2>(s, step);
            }
            if rest.len() >= width {
                rest.whole::<S, 1>(s, step);
            }
            rest.partial(s, rest.len(), step);
        },
    )
}

/// The parts of the slices that are still to do.
struct Rest<'a, T, const I: usize, const O: usize> {
    inputs: [&'a [T]; I],
    outputs: [&'a mut [T]; O],
}

impl<'a, T: Float, const I: usize, const O: usize> Rest<'a, T, I, O> {
    #[inline(always)]
    fn new(inputs: [&'a [T]; I], outputs: [&'a mut [T]; O]) -> Self {
        let len = outputs[0].len();
        for i in 0..I {
            same_length("input and output", inputs[i].len(), len);
        }
        for o in 1..O {
            same_length("the outputs", len, outputs[o].len());
        }
        // Cutting every slice to the same length lets the compiler drop the bounds checks.
        Self { inputs, outputs }.take(len)
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.outputs[0].len()
    }

    /// Cuts off the first `count` positions and returns them.
    #[inline(always)]
    fn take(&mut self, count: usize) -> Self {
        let mut head = Self {
            inputs: self.inputs,
            outputs: core::array::from_fn(|_| Default::default()),
        };
        for i in 0..I {
            (head.inputs[i], self.inputs[i]) = self.inputs[i].split_at(count);
        }
        for o in 0..O {
            (head.outputs[o], self.outputs[o]) = take(&mut self.outputs[o]).split_at_mut(count);
        }
        head
    }

    /// Does `N` registers. All loads come first, as the compiler cannot tell that the slices are
    /// disjoint.
    #[inline(always)]
    fn whole<S: Lanes<T>, const N: usize>(
        &mut self,
        s: S,
        step: impl Fn([Vector<S, T>; I], [Vector<S, T>; O]) -> [Vector<S, T>; O],
    ) {
        let width = Vector::<S, T>::LANES;
        let head = self.take(N * width);
        let zero = Vector::splat(s, T::ZERO);
        let (mut inputs, mut outputs) = ([zero; I], [[zero; O]; N]);
        for n in 0..N {
            for i in 0..I {
                inputs[i] = Vector::load(s, &head.inputs[i][n * width..]);
            }
            for o in 0..O {
                outputs[n][o] = Vector::load(s, &head.outputs[o][n * width..]);
            }
            outputs[n] = step(inputs, outputs[n]);
        }
        for o in 0..O {
            for n in 0..N {
                outputs[n][o].store(&mut head.outputs[o][n * width..]);
            }
        }
    }

    /// Does `count` positions, which are less than a register.
    #[inline(always)]
    fn partial<S: Lanes<T>>(
        &mut self,
        s: S,
        count: usize,
        step: impl Fn([Vector<S, T>; I], [Vector<S, T>; O]) -> [Vector<S, T>; O],
    ) {
        if count == 0 {
            return;
        }
        let head = self.take(count);
        let zero = Vector::splat(s, T::ZERO);
        let (mut inputs, mut outputs) = ([zero; I], [zero; O]);
        for i in 0..I {
            inputs[i] = Vector::load_partial(s, head.inputs[i]);
        }
        for o in 0..O {
            outputs[o] = Vector::load_partial(s, head.outputs[o]);
        }
        outputs = step(inputs, outputs);
        for o in 0..O {
            outputs[o].store_partial(head.outputs[o]);
        }
    }
}

//! The loop behind every element-wise kernel.

use core::mem::take;

use super::enter::enter;
use super::operands::MAX_LANES;
use super::stream::{is_stream, prefetch};
use crate::vector::{Lanes, Vector};
use crate::{Float, same_length};

/// Registers handled in one turn of the main loop.
const UNROLL: usize = 16;
/// From this many registers on, it pays to align the stores.
const ALIGN_FROM: usize = 12;

/// Replaces the outputs by `step(inputs, outputs)`, a register at a time. Where `step` ignores an
/// old output, the load disappears.
#[inline(always)]
pub(super) fn map<S: Lanes<T>, T: Float, const I: usize, const O: usize>(
    s: S,
    inputs: [&[T]; I],
    outputs: [&mut [T]; O],
    step: impl Fn([Vector<S, T>; I], [Vector<S, T>; O]) -> [Vector<S, T>; O] + Copy,
) {
    enter(
        s,
        #[inline(always)]
        move || {
            let width = Vector::<S, T>::LANES;
            let mut rest = Rest::new(inputs, outputs);
            if const { Vector::<S, T>::LANES == 1 } {
                // The compiler vectorises a plain loop as far as the target allows.
                let len = rest.len();
                return rest.whole(s, len, step);
            }
            // Taken branches are most of a short call's time, hence the nesting and early returns.
            if rest.len() >= 2 * width {
                if rest.len() >= ALIGN_FROM * width {
                    // Elements are independent, so unlike in a sum this cannot change a result.
                    let position = rest.outputs[0].as_ptr().addr() / size_of::<T>();
                    let skew = position.wrapping_neg() % width;
                    if skew > 0 {
                        rest.partial::<S, false>(s, skew, step);
                    }
                    if const { I + O <= 2 } && is_stream((I + O) * size_of_val(rest.outputs[0])) {
                        rest.stream(s, step);
                    }
                    while rest.len() >= UNROLL * width {
                        rest.whole(s, UNROLL, step);
                    }
                    if rest.len() == 0 {
                        return;
                    }
                }
                if rest.len() >= 8 * width {
                    rest.whole(s, 8, step);
                }
                if rest.len() >= 4 * width {
                    rest.whole(s, 4, step);
                }
                if rest.len() >= 2 * width {
                    rest.whole(s, 2, step);
                }
            }
            if rest.len() >= width {
                rest.whole(s, 1, step);
            }
            if rest.len() == 0 {
                return;
            }
            // Plain stores of fixed sizes, since a masked one stalls the next load that comes near it,
            // and short vectors are often read again at once.
            rest.piece::<S, 8>(s, step);
            if rest.len() == 0 {
                return;
            }
            rest.piece::<S, 4>(s, step);
            rest.piece::<S, 2>(s, step);
            rest.piece::<S, 1>(s, step);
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

    /// Does all but the last few registers, with prefetching.
    #[inline(always)]
    fn stream<S: Lanes<T>>(
        &mut self,
        s: S,
        step: impl Fn([Vector<S, T>; I], [Vector<S, T>; O]) -> [Vector<S, T>; O] + Copy,
    ) {
        let turn = 8 * Vector::<S, T>::LANES;
        while self.len() >= turn {
            for i in 0..I {
                prefetch(s, &self.inputs[i][..turn]);
            }
            for o in 0..O {
                prefetch(s, &self.outputs[o][..turn]);
            }
            self.whole(s, 8, step);
        }
    }

    /// Does `count` registers.
    #[inline(always)]
    fn whole<S: Lanes<T>>(
        &mut self,
        s: S,
        count: usize,
        step: impl Fn([Vector<S, T>; I], [Vector<S, T>; O]) -> [Vector<S, T>; O],
    ) {
        s.apart(
            #[inline(always)]
            move || {
                let width = Vector::<S, T>::LANES;
                let head = self.take(count * width);
                let zero = Vector::splat(s, T::ZERO);
                let (mut inputs, mut outputs) = ([zero; I], [zero; O]);
                for n in 0..count {
                    for i in 0..I {
                        inputs[i] = Vector::load(s, &head.inputs[i][n * width..]);
                    }
                    for o in 0..O {
                        outputs[o] = Vector::load(s, &head.outputs[o][n * width..]);
                    }
                    outputs = step(inputs, outputs);
                    for o in 0..O {
                        outputs[o].store(&mut head.outputs[o][n * width..]);
                    }
                }
            },
        )
    }

    /// Does `N` positions, if that is less than a register and so many are left.
    #[inline(always)]
    fn piece<S: Lanes<T>, const N: usize>(
        &mut self,
        s: S,
        step: impl Fn([Vector<S, T>; I], [Vector<S, T>; O]) -> [Vector<S, T>; O],
    ) {
        if const { N < Vector::<S, T>::LANES } && self.len() >= N {
            self.partial::<S, true>(s, N, step);
        }
    }

    /// Does `count` positions, which are less than a register. With `FIXED` the count must be known
    /// at compile time, and the accesses are plain ones of that size.
    #[inline(always)]
    fn partial<S: Lanes<T>, const FIXED: bool>(
        &mut self,
        s: S,
        count: usize,
        step: impl Fn([Vector<S, T>; I], [Vector<S, T>; O]) -> [Vector<S, T>; O],
    ) {
        s.apart(
            #[inline(always)]
            move || {
                let head = self.take(count);
                let zero = Vector::splat(s, T::ZERO);
                let (mut inputs, mut outputs) = ([zero; I], [zero; O]);
                for i in 0..I {
                    inputs[i] = load::<S, T, FIXED>(s, head.inputs[i]);
                }
                for o in 0..O {
                    outputs[o] = load::<S, T, FIXED>(s, head.outputs[o]);
                }
                outputs = step(inputs, outputs);
                for o in 0..O {
                    if FIXED {
                        let mut lanes = [T::ZERO; MAX_LANES];
                        outputs[o].store(&mut lanes);
                        head.outputs[o].copy_from_slice(&lanes[..count]);
                    } else {
                        outputs[o].store_partial(head.outputs[o]);
                    }
                }
            },
        )
    }
}

#[inline(always)]
fn load<S: Lanes<T>, T: Float, const FIXED: bool>(s: S, x: &[T]) -> Vector<S, T> {
    if FIXED {
        Vector::load_by_lane(s, x)
    } else {
        Vector::load_partial(s, x)
    }
}

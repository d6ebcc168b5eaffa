//! The loop behind every element-wise kernel.

use core::ops::Range;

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
            let len = outputs[0].len();
            for i in 0..I {
                same_length("input and output", inputs[i].len(), len);
            }
            for o in 1..O {
                same_length("the outputs", len, outputs[o].len());
            }
            let mut slices = Slices { inputs, outputs };

            let mut done = 0;
            if len >= UNROLL * width {
                if len >= ALIGN_FROM * width {
                    // Elements are independent, so unlike in a sum this cannot change a result.
                    done =
                        (slices.outputs[0].as_ptr().addr() / size_of::<T>()).wrapping_neg() % width;
                    slices.partial(s, 0..done, step);
                }
                while done <= len - UNROLL * width {
                    slices.whole::<S, UNROLL>(s, done, step);
                    done += UNROLL * width;
                }
            }
            if (len - done) & (2 * width) != 0 {
                slices.whole::<S, 2>(s, done, step);
                done += 2 * width;
            }
            if (len - done) & width != 0 {
                slices.whole::<S, 1>(s, done, step);
                done += width;
            }
            slices.partial(s, done..len, step);
        },
    )
}

struct Slices<'a, T, const I: usize, const O: usize> {
    inputs: [&'a [T]; I],
    outputs: [&'a mut [T]; O],
}

impl<T: Float, const I: usize, const O: usize> Slices<'_, T, I, O> {
    /// `N` registers from `start` on. All loads come first, as the compiler cannot tell that the
    /// slices are disjoint.
    #[inline(always)]
    fn whole<S: Lanes<T>, const N: usize>(
        &mut self,
        s: S,
        start: usize,
        step: impl Fn([Vector<S, T>; I], [Vector<S, T>; O]) -> [Vector<S, T>; O],
    ) {
        let width = Vector::<S, T>::LANES;
        let zero = Vector::splat(s, T::ZERO);
        let (mut inputs, mut outputs) = ([[zero; I]; N], [[zero; O]; N]);
        for n in 0..N {
            for i in 0..I {
                inputs[n][i] = Vector::load(s, &self.inputs[i][start..][..N * width][n * width..]);
            }
            for o in 0..O {
                outputs[n][o] =
                    Vector::load(s, &self.outputs[o][start..][..N * width][n * width..]);
            }
            outputs[n] = step(inputs[n], outputs[n]);
        }
        for o in 0..O {
            for n in 0..N {
                outputs[n][o].store(&mut self.outputs[o][start..][..N * width][n * width..]);
            }
        }
    }

    /// Less than one register.
    #[inline(always)]
    fn partial<S: Lanes<T>>(
        &mut self,
        s: S,
        range: Range<usize>,
        step: impl Fn([Vector<S, T>; I], [Vector<S, T>; O]) -> [Vector<S, T>; O],
    ) {
        if range.is_empty() {
            return;
        }
        let zero = Vector::splat(s, T::ZERO);
        let (mut inputs, mut outputs) = ([zero; I], [zero; O]);
        for i in 0..I {
            inputs[i] = Vector::load_partial(s, &self.inputs[i][range.clone()]);
        }
        for o in 0..O {
            outputs[o] = Vector::load_partial(s, &self.outputs[o][range.clone()]);
        }
        outputs = step(inputs, outputs);
        for o in 0..O {
            outputs[o].store_partial(&mut self.outputs[o][range.clone()]);
        }
    }
}

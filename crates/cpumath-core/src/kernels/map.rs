//! The loops behind every element-wise kernel and formula.

use core::mem::take;

use super::enter::{apart, enter};
use super::operands::{MAX_LANES, keep_first};
use crate::shape::check_lengths;
use crate::vector::{Lanes, Vector};
use crate::{Element, Float};

/// Registers handled in one iteration of the main loop.
const UNROLL: usize = 16;
/// From this many registers on, it pays to align the stores.
const ALIGN_FROM: usize = 12;

/// Registers of `E`, widened.
type Registers<S, E, const N: usize> = [Vector<S, <E as Element>::Wide>; N];

/// [`map_short`] in one type.
#[inline(always)]
pub(super) fn map<S: Lanes<T>, T: Float, const I: usize, const O: usize>(
    s: S,
    inputs: [&[T]; I],
    outputs: [&mut [T]; O],
    step: impl Fn([Vector<S, T>; I], [Vector<S, T>; O]) -> [Vector<S, T>; O] + Copy,
) {
    map_short(s, inputs, outputs, step);
}

/// Replaces the outputs by `step(inputs, outputs)`, a register at a time. Where `step` ignores an
/// old output, the load disappears. `step` is inlined about 40 times, and may get zeros as padding.
#[inline(always)]
pub fn map_short<
    S: Lanes<A::Wide>,
    A: Element,
    B: Element<Wide = A::Wide>,
    const I: usize,
    const O: usize,
>(
    s: S,
    inputs: [&[A]; I],
    outputs: [&mut [B]; O],
    step: impl Fn(Registers<S, A, I>, Registers<S, A, O>) -> Registers<S, A, O> + Copy,
) {
    enter!(s, {
        let width = Vector::<S, A::Wide>::LANES;
        let mut rest = Rest::new(inputs, outputs);
        if const { Vector::<S, A::Wide>::LANES == 1 } {
            // The compiler vectorises a plain loop as far as the target allows.
            let len = rest.len();
            return rest.whole(s, len, step);
        }
        // Taken branches are most of a short call's time, hence the nesting and early returns.
        if rest.len() >= 2 * width {
            if rest.len() >= ALIGN_FROM * width {
                // Elements are independent, so unlike in a sum this cannot change a result.
                let position = rest.outputs[0].as_ptr().addr() / size_of::<B>();
                let skew = position.wrapping_neg() % width;
                if skew > 0 {
                    rest.partial::<S, false>(s, skew, step);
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
        // The tail takes plain stores of fixed sizes. A masked store cannot be forwarded to a later
        // load, and short vectors are often read again at once.
        rest.piece::<S, 8>(s, step);
        if rest.len() == 0 {
            return;
        }
        rest.piece::<S, 4>(s, step);
        rest.piece::<S, 2>(s, step);
        rest.piece::<S, 1>(s, step);
    })
}

/// [`map_short`] for a long `step`, which is compiled once. `S` may be a pair of registers.
///
/// The padding repeats a real element, so it cannot send `step` down a slow path.
#[inline(always)]
pub fn map_long<
    S: Lanes<A::Wide>,
    A: Element,
    B: Element<Wide = A::Wide>,
    const I: usize,
    const O: usize,
>(
    s: S,
    inputs: [&[A]; I],
    outputs: [&mut [B]; O],
    step: impl Fn(Registers<S, A, I>, Registers<S, A, O>) -> Registers<S, A, O>,
) {
    s.enter(inlined!(move || {
        let (width, zero) = (Vector::<S, A::Wide>::LANES, Vector::splat(s, Float::ZERO));
        let all = Rest::new(inputs, outputs);
        let (len, mut at) = (all.len(), 0);
        while at < len {
            let (mut inputs, mut outputs, end) = ([zero; I], [zero; O], at + width);
            if end <= len {
                for i in 0..I {
                    inputs[i] = A::load(s, &all.inputs[i][at..end]);
                }
                for o in 0..O {
                    outputs[o] = B::load(s, &all.outputs[o][at..end]);
                }
            } else {
                unlikely();
                for i in 0..I {
                    inputs[i] = load_tail(s, &all.inputs[i][at..]);
                }
                for o in 0..O {
                    outputs[o] = load_tail(s, &all.outputs[o][at..]);
                }
            }
            outputs = step(inputs, outputs);
            if end > len {
                unlikely();
                for o in 0..O {
                    store_tail(outputs[o], &mut all.outputs[o][at..]);
                }
                return;
            }
            for o in 0..O {
                B::store(outputs[o], &mut all.outputs[o][at..end]);
            }
            at = end;
        }
    }))
}

/// The parts of the slices that are still to do.
struct Rest<'a, A, B, const I: usize, const O: usize> {
    inputs: [&'a [A]; I],
    outputs: [&'a mut [B]; O],
}

impl<'a, A: Element, B: Element<Wide = A::Wide>, const I: usize, const O: usize>
    Rest<'a, A, B, I, O>
{
    #[inline(always)]
    fn new(inputs: [&'a [A]; I], outputs: [&'a mut [B]; O]) -> Self {
        let len = outputs[0].len();
        for i in 0..I {
            check_lengths(("an input", inputs[i].len()), ("the output", len));
        }
        for o in 1..O {
            check_lengths(("an output", len), ("another", outputs[o].len()));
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

    /// Processes `count` registers.
    #[inline(always)]
    fn whole<S: Lanes<A::Wide>>(
        &mut self,
        s: S,
        count: usize,
        step: impl Fn(Registers<S, A, I>, Registers<S, A, O>) -> Registers<S, A, O>,
    ) {
        apart!(s, {
            let width = Vector::<S, A::Wide>::LANES;
            let head = self.take(count * width);
            let zero = Vector::splat(s, Float::ZERO);
            let (mut inputs, mut results) = ([zero; I], [[zero; O]; 4]);
            // Loading four registers before storing any avoids stalls on stores that might alias the loads.
            let group = if const { Vector::<S, A::Wide>::LANES > 1 } {
                count.min(4)
            } else {
                1
            };
            for round in 0..count / group {
                for n in 0..group {
                    let at = (round * group + n) * width;
                    for i in 0..I {
                        inputs[i] = A::load(s, &head.inputs[i][at..]);
                    }
                    for o in 0..O {
                        results[n][o] = B::load(s, &head.outputs[o][at..]);
                    }
                    results[n] = step(inputs, results[n]);
                }
                for n in 0..group {
                    for o in 0..O {
                        let at = (round * group + n) * width;
                        B::store(results[n][o], &mut head.outputs[o][at..]);
                    }
                }
            }
        })
    }

    /// Processes `N` positions, if that is less than a register and so many are left.
    #[inline(always)]
    fn piece<S: Lanes<A::Wide>, const N: usize>(
        &mut self,
        s: S,
        step: impl Fn(Registers<S, A, I>, Registers<S, A, O>) -> Registers<S, A, O>,
    ) {
        if const { N < Vector::<S, A::Wide>::LANES } && self.len() >= N {
            self.partial::<S, true>(s, N, step);
        }
    }

    /// Processes `count` positions, which are less than a register. With `FIXED` the count must be known
    /// at compile time, and the accesses are plain ones of that size.
    #[inline(always)]
    fn partial<S: Lanes<A::Wide>, const FIXED: bool>(
        &mut self,
        s: S,
        count: usize,
        step: impl Fn(Registers<S, A, I>, Registers<S, A, O>) -> Registers<S, A, O>,
    ) {
        apart!(s, {
            let head = self.take(count);
            let zero = Vector::splat(s, Float::ZERO);
            let (mut inputs, mut outputs) = ([zero; I], [zero; O]);
            for i in 0..I {
                inputs[i] = load::<S, A, FIXED>(s, head.inputs[i]);
            }
            for o in 0..O {
                outputs[o] = load::<S, B, FIXED>(s, head.outputs[o]);
            }
            outputs = step(inputs, outputs);
            for o in 0..O {
                if FIXED {
                    let mut lanes = [B::zeroed(); MAX_LANES];
                    B::store(outputs[o], &mut lanes);
                    head.outputs[o].copy_from_slice(&lanes[..count]);
                } else {
                    B::store_partial(outputs[o], head.outputs[o]);
                }
            }
        })
    }
}

#[inline(always)]
fn load<S: Lanes<E::Wide>, E: Element, const FIXED: bool>(s: S, x: &[E]) -> Vector<S, E::Wide> {
    if const { FIXED && size_of::<E>() == size_of::<E::Wide>() } {
        Vector::load_by_lane(s, bytemuck::cast_slice(x))
    } else {
        E::load_partial(s, x)
    }
}

/// Marks a branch as rare.
#[cold]
#[inline(always)]
pub fn unlikely() {}

/// Less than a register, and then its first element again. Without masked loads that is much code, so it is a leaf.
#[inline(always)]
pub fn load_tail<S: Lanes<E::Wide>, E: Element>(s: S, x: &[E]) -> Vector<S, E::Wide> {
    s.leaf(
        s,
        x,
        (),
        inlined!(|s, x, ()| keep_first(x.len(), E::load_partial(s, x), x[0].widen())),
    )
}

/// Fills `out`, which is less than a register, from the first lanes.
#[inline(always)]
pub fn store_tail<S: Lanes<E::Wide>, E: Element>(x: Vector<S, E::Wide>, out: &mut [E]) {
    // If the leaf stays a call, its argument goes through memory. Passing a new value keeps `x` in a register.
    x.token().leaf(
        x | x.word(0),
        out,
        (),
        inlined!(|x, out, ()| E::store_partial(x, out)),
    );
}

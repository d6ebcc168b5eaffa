//! The cold path of every sum whose terms may cancel.
//!
//! No addition turns an infinity or a NaN back into a number, so a finite result is final. Any other is
//! due to a term that is not finite, or to a partial sum that overflowed. A vector pass tells these
//! apart, so that data with missing values stays fast. Only an overflow reaches [`rescaled`].
//!
//! Terms that cannot be negative need none of this: their total is at least every partial sum.

use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering};

use super::enter::outline;
use super::label;
use super::operands::{Operands, Signed};
use super::order::{self, DEPTH, headroom};
use super::pairwise;
use crate::vector::{Lanes, Scalar, Vector};
use crate::{Element, Float, Matrix};

/// What to do about an overflow. `None` recovers from it. A piece of a longer sum sets the flag
/// instead and returns any value, because the scale depends on the whole sum.
pub type Watch<'a> = Option<&'a AtomicBool>;

/// Whether `x` is neither infinite nor a NaN.
#[inline(always)]
pub fn is_finite<T: Float>(x: T) -> bool {
    x.magnitude() < T::INFINITY
}

/// Adds up the results that it sees, so that one test tells if all were finite. If this sum overflows
/// by itself, the cold path runs but changes nothing.
#[derive(Clone, Copy)]
pub(super) struct Probe<S: Lanes<T>, T: Float>(Vector<S, T>);

impl<S: Lanes<T>, T: Float> Probe<S, T> {
    #[inline(always)]
    pub(super) fn new(s: S) -> Self {
        Self(Vector::splat(s, T::ZERO))
    }

    /// Returns `x`.
    #[inline(always)]
    pub(super) fn see(&mut self, x: Vector<S, T>) -> Vector<S, T> {
        self.0 = if const { Vector::<S, T>::LANES > 1 } {
            self.0 + x
        } else {
            // A chain of additions would keep the compiler from vectorising the caller's loop.
            self.0 | (x * T::ZERO)
        };
        x
    }

    #[inline(always)]
    pub(super) fn all_finite(self) -> bool {
        self.0.abs().lt(self.0.constant(T::INFINITY)).all()
    }
}

/// `first`, the plain sum of the operands' terms, if it is finite, and otherwise the right one.
#[inline(always)]
pub(super) fn checked<S: Lanes<T>, T: Float, O: Signed<T>>(
    s: S,
    first: T,
    operands: O,
    watch: Watch<'_>,
) -> T {
    if is_finite(first) {
        first
    } else {
        recover(s, operands.split_at(operands.len()).0, watch)
    }
}

/// The right sum of terms whose plain sum is not finite.
#[cold]
#[inline(never)]
pub(super) fn recover<S: Lanes<T>, T: Float, O: Signed<T>>(
    s: S,
    operands: O,
    watch: Watch<'_>,
) -> T {
    // Scaled terms cannot overflow. So if some are not finite, every order gives the same NaN or
    // infinity, fused or not.
    let any_order = outline!(s, label::overflow_scan, {
        let factor = Vector::splat(s, T::power_of_two(-headroom(operands.len())));
        let mut scan = Scan::new(s);
        scan.read(
            operands,
            inlined!(|sum, loaded| O::term(loaded).mul_add(factor, sum)),
        );
        scan.fold(inlined!(|a, b| a + b))
    });
    if !is_finite(any_order) {
        return any_order;
    }
    rescaled(operands.len(), order::lanes::<T>(), watch, &|i| {
        O::term(operands.split_at(i).1.load(Scalar)).lane(0)
    })
}

/// Recomputes the outputs of y = M·x, or of y = Mᵀ·x, that are not finite.
#[cold]
#[inline(never)]
pub(super) fn recover_product<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: Matrix<'_, T>,
    transposed: bool,
    x: &[T],
    y: &mut [T::Wide],
    watch: Watch<'_>,
) {
    // One pass over the matrix, since one for each short row or strided column would be slow.
    // Small gaps between rows are read too, which can only raise the bound.
    let cells = if m.stride() <= 2 * m.cols() + 2 {
        let extent = m.rows().saturating_sub(1) * m.stride() + m.cols();
        ceiling(s, m.data(), 1, extent.min(m.data().len()), 0)
    } else {
        ceiling(s, m.data(), m.rows(), m.cols(), m.stride())
    };
    let term = cells * ceiling(s, x, 1, x.len(), 0);
    if !is_finite(term * Float::power_of_two(headroom(x.len()))) {
        rescale_outputs(m, transposed, x, y, watch);
    }
}

#[inline(never)]
fn rescale_outputs<T: Element>(
    m: Matrix<'_, T>,
    transposed: bool,
    x: &[T],
    y: &mut [T::Wide],
    watch: Watch<'_>,
) {
    let (lanes, output_step, term_step) = if transposed {
        (1, 1, m.stride())
    } else {
        (order::lanes::<T::Wide>(), m.stride(), 1)
    };
    for (output, y) in y.iter_mut().enumerate().filter(|(_, y)| !is_finite(**y)) {
        *y = rescaled(x.len(), lanes, watch, &|i| {
            m.data()[output * output_step + i * term_step].widen() * x[i].widen()
        });
    }
}

/// A bound on the finite magnitudes in `runs` runs of `len` elements, which start `stride` apart.
#[inline(always)]
fn ceiling<S: Lanes<T::Wide>, T: Element>(
    s: S,
    data: &[T],
    runs: usize,
    len: usize,
    stride: usize,
) -> T::Wide {
    outline!(s, label::overflow_scan, {
        // Adding one to the exponent field gives the next power of two, and wraps infinities
        // and NaNs to zero.
        let one = Vector::splat_word(s, 1 << T::Wide::FRACTION_BITS);
        let mut scan = Scan::new(s);
        for run in 0..runs {
            scan.read(
                &data[run * stride..][..len],
                inlined!(|most, x| most.max(x.int_add(one) & T::Wide::INFINITY)),
            );
        }
        scan.fold(inlined!(|a, b| a.max(b)))
    })
}

/// A reduction whose order does not matter, written for small code.
struct Scan<S: Lanes<T>, T: Float>([Vector<S, T>; 16]);

impl<S: Lanes<T>, T: Float> Scan<S, T> {
    /// Independent chains, to hide latency. The compiler packs one-lane registers into vectors.
    const CHAINS: usize = if Vector::<S, T>::LANES == 1 { 16 } else { 8 };

    #[inline(always)]
    fn new(s: S) -> Self {
        Self([Vector::splat(s, T::ZERO); 16])
    }

    #[inline(always)]
    fn read<O: Operands<T>>(
        &mut self,
        operands: O,
        step: impl Fn(Vector<S, T>, O::Loaded<S>) -> Vector<S, T>,
    ) {
        let (s, width, chains) = (self.0[0].token(), Vector::<S, T>::LANES, Self::CHAINS);
        let mut rest = operands.split_at(operands.len()).0;
        let mut head;
        // A gather is slow enough to hide the latency of one chain.
        if const { !O::GATHERS } && rest.len() >= chains * width {
            if const { size_of::<Vector<S, T>>() > 16 } {
                (head, rest) = rest.split_at(rest.address().wrapping_neg() % width);
                self.0[1] = step(self.0[1], head.load_partial(s));
            }
            while rest.len() >= chains * width {
                (head, rest) = rest.split_at(chains * width);
                for n in 0..chains {
                    self.0[n] = step(self.0[n], head.split_at(n * width).1.load(s));
                }
            }
        }
        while rest.len() >= width {
            (head, rest) = rest.split_at(width);
            self.0[0] = step(self.0[0], head.load(s));
        }
        if const { Vector::<S, T>::LANES > 1 } && rest.len() > 0 {
            self.0[1] = step(self.0[1], rest.load_partial(s));
        }
    }

    #[inline(always)]
    fn fold(&mut self, join: impl Fn(Vector<S, T>, Vector<S, T>) -> Vector<S, T> + Copy) -> T {
        for level in (0..Self::CHAINS.ilog2()).rev() {
            for n in 0..1 << level {
                self.0[n] = join(self.0[n], self.0[n + (1 << level)]);
            }
        }
        self.0[0].fold(join)
    }
}

/// The sum in the promised order with this many virtual `lanes`, on terms scaled down so that it cannot overflow.
#[inline(never)]
pub(super) fn rescaled<T: Float>(
    len: usize,
    lanes: usize,
    watch: Watch<'_>,
    term: &dyn Fn(usize) -> T,
) -> T {
    if let Some(overflowed) = watch {
        overflowed.store(true, Ordering::Relaxed);
        return T::NAN;
    }
    let factor = T::power_of_two(-headroom(len));
    let block_sum = |terms: Range<usize>| {
        let mut sums = [T::ZERO; order::lanes::<f32>()];
        for i in terms {
            sums[i & (lanes - 1)] += term(i) * factor;
        }
        for level in (0..lanes.ilog2()).rev() {
            for j in 0..1 << level {
                sums[j] += sums[j + (1 << level)];
            }
        }
        sums[0]
    };
    pairwise::sum(len, DEPTH * lanes, block_sum) / factor
}

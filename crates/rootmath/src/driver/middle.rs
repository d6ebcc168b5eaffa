//! The loop of a middle tier.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Pair, Scalar, Simd, Vector};

use super::kernel::{Kernel, last_tier, outlined};
use super::operand::{Lane, Operand, values_at};
use super::partial::{is_widest, load_padded, store_partial};
use crate::arith::Rounded;
use crate::width::{Job, Width};

/// A vector tier that takes a few times as long as the fast one. It is compiled once for each back
/// end, apart from the hot loop.
pub trait Middle<T: Width, const N: usize>: Kernel<T, N> {
    /// Settles what it can of lanes that [`Kernel::unusual`] left, or of any if the kernel has streaks.
    /// Must be `#[inline(always)]`.
    fn middle<S: Isa + Simd<T>>(self, x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Rounded<S, T>;

    /// The result for a lane that this leaves.
    #[inline]
    fn last(self, x: T, rest: [Self::Arg; N]) -> T {
        last_tier(self, x, rest)
    }
}

/// [`Kernel::slow`] by the middle tier, and then the last.
#[inline(always)]
pub fn on_vectors<T: Width, K: Middle<T, N>, const N: usize>(
    kernel: K,
    backend: Backend,
    x: &mut [T],
    rest: [Operand<'_, K::Arg>; N],
) {
    let rest = &rest;
    T::with_vectors(backend, Packed { kernel, x, rest });
}

struct Packed<'a, T: Width, K: Kernel<T, N>, const N: usize> {
    kernel: K,
    x: &'a mut [T],
    rest: &'a [Operand<'a, K::Arg>; N],
}

impl<T: Width, K: Middle<T, N>, const N: usize> Job<T> for Packed<'_, T, K, N> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) {
        // Two unfused lanes gain too little in a rare tier to be worth compiling.
        if const { !S::FUSED && T::BITS == 64 } {
            self.sweep(Scalar);
        } else if const { registers::<S, T>(K::HAS_STREAKS, N) == 4 } {
            self.sweep(Pair(Pair(s)));
        } else if const { registers::<S, T>(K::HAS_STREAKS, N) == 2 } {
            self.sweep(Pair(s));
        } else {
            self.sweep(s);
        }
    }
}

/// How many registers to take at a time. More hide latency, which is worth their code in a streak.
const fn registers<S: Simd<T>, T: Width>(has_streaks: bool, more_arguments: usize) -> usize {
    match more_arguments {
        _ if !has_streaks || !S::FUSED || cfg!(unoptimized) => 1,
        0 if !is_widest::<S, T>() => 4,
        0 | 1 => 2,
        _ => 1,
    }
}

impl<T: Width, K: Middle<T, N>, const N: usize> Packed<'_, T, K, N> {
    #[inline(always)]
    fn sweep<S: Isa + Simd<T>>(self, s: S) {
        let lanes = Vector::<S, T>::LANES;
        outlined(
            s,
            #[inline(always)]
            move || {
                let mut at = 0;
                while at < self.x.len() {
                    let x = load(s, &self.x[at..]);
                    let mut rest = [x; N];
                    for (lanes, &operand) in rest.iter_mut().zip(self.rest) {
                        *lanes = match operand {
                            Operand::Slice(values) => load(s, &values[at..]),
                            Operand::One(value) => Vector::splat(s, value.to_lane()),
                        };
                    }
                    let Rounded { value, settled } = self.kernel.middle(x, rest);
                    let value = settled.select(value, x);
                    match self.x.get_mut(at..at + lanes) {
                        Some(whole) => value.store(whole),
                        None => store_partial(value, &mut self.x[at..]),
                    }
                    if !settled.all() {
                        repair(self.kernel, self.rest, self.x, at, (!settled).bits());
                    }
                    at += lanes;
                }
            },
        );
    }
}

#[inline(always)]
fn load<S: Simd<T>, T: Width, A: Lane<T>>(s: S, values: &[A]) -> Vector<S, T> {
    if values.len() >= S::LANES {
        A::load(s, values)
    } else {
        load_padded(s, values)
    }
}

/// Replaces `x[at + i]` by its result, for each bit i of `lanes`.
#[cold]
#[inline(never)]
fn repair<T: Width, K: Middle<T, N>, const N: usize>(
    kernel: K,
    rest: &[Operand<'_, K::Arg>; N],
    x: &mut [T],
    at: usize,
    mut lanes: u64,
) {
    while lanes != 0 {
        let index = at + lanes.trailing_zeros() as usize;
        let Some(element) = x.get_mut(index) else {
            return;
        };
        *element = kernel.last(*element, values_at(rest, index));
        lanes &= lanes - 1;
    }
}

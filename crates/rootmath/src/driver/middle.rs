//! The loop of a middle tier. It is compiled once for each back end, apart from the hot loop.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Pair, Scalar, Simd, Vector};

use super::function::Callable;
use super::operand::{Operand, lanes_to_f64, reborrow, values_at, write};
use super::precision::{Precision, unzip};
use super::reader::{Reader, store_tail, store_whole};
use crate::arith::Format;
use crate::width::{Job, Width, is_avx512};

/// Runs the middle tier, and the last on each lane that it leaves.
#[inline(always)]
pub fn slices<F: Callable<N, M>, T: Precision, const N: usize, const M: usize>(
    f: F,
    backend: Backend,
    inputs: &[Operand<'_, T>; N],
    outputs: [&mut [T]; M],
) {
    T::with_vectors(backend, Call { f, inputs, outputs });
}

struct Call<'a, 'b, F, T, const N: usize, const M: usize> {
    f: F,
    inputs: &'a [Operand<'a, T>; N],
    outputs: [&'b mut [T]; M],
}

impl<F: Callable<N, M>, T: Precision, const N: usize, const M: usize> Job<T>
    for Call<'_, '_, F, T, N, M>
{
    type Output = ();

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) {
        // SSE2 and WebAssembly have two `f64` lanes and no FMA. In a rare tier, their small gain over
        // scalar code is not worth the build time.
        if const { !S::FUSED && T::BITS == 64 } {
            self.sweep(Scalar);
        } else if const { registers::<S, T>(F::HAS_STREAKS, N) == 4 } {
            self.sweep(Pair(Pair(s)));
        } else if const { registers::<S, T>(F::HAS_STREAKS, N) == 2 } {
            self.sweep(Pair(s));
        } else {
            self.sweep(s);
        }
    }
}

/// How many registers to take at a time. More hide latency, which is worth their code in a streak.
const fn registers<S: Simd<T>, T: Width>(has_streaks: bool, inputs: usize) -> usize {
    match inputs {
        _ if !has_streaks || !S::FUSED || cfg!(unoptimized) => 1,
        1 if !is_avx512::<S, T>() => 4,
        1 | 2 => 2,
        _ => 1,
    }
}

impl<F: Callable<N, M>, T: Precision, const N: usize, const M: usize> Call<'_, '_, F, T, N, M> {
    #[inline(always)]
    fn sweep<S: Isa + Simd<T>>(self, s: S) {
        F::enter(
            s,
            #[inline(always)]
            move || {
                let Self {
                    f,
                    inputs: operands,
                    mut outputs,
                } = self;
                let (lanes, len) = (Vector::<S, T>::LANES, outputs[0].len());
                let reader = Reader::new(f, s, operands, outputs[0], len / lanes * lanes);
                let mut at = 0;
                while at < len {
                    let inputs = reader.load(f, outputs[0], at);
                    let (mut values, settled) = unzip(T::middle(f, inputs));
                    // In place, the last tier will need the input.
                    values[0] = settled.select(values[0], inputs[0]);
                    if !store_whole(values, &mut outputs, at) {
                        store_tail(values, &mut outputs, at);
                    }
                    if !settled.all() {
                        by_last_tier(f, operands, reborrow(&mut outputs), at, (!settled).bits());
                    }
                    at += lanes;
                }
            },
        );
    }
}

/// Settles element `at` + i for each bit i of `lanes`.
#[cold]
#[inline(never)]
fn by_last_tier<F: Callable<N, M>, T: Width, const N: usize, const M: usize>(
    f: F,
    inputs: &[Operand<'_, T>; N],
    mut outputs: [&mut [T]; M],
    at: usize,
    mut lanes: u64,
) {
    while lanes != 0 {
        let index = at + lanes.trailing_zeros() as usize;
        if index >= outputs[0].len() {
            return;
        }
        let values = lanes_to_f64(values_at(inputs, outputs[0], index), F::TAKES_INTEGER);
        write(
            &mut outputs,
            index,
            f.exact(Format::of::<T>(), values).map(T::from_f64),
        );
        lanes &= lanes - 1;
    }
}

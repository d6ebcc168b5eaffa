//! A formula over slices: the checks, the threads, and the order of a sum.

use core::fmt::{self, Display};
use core::marker::PhantomData;

use cpumath_core::kernels::order::{block_len, headroom};
use cpumath_core::kernels::pairwise;
use cpumath_core::kernels::watched::is_finite;
use cpumath_core::shape::check_lengths;
use cpumath_simd::Backend;

use super::closures::Steps;
use super::columns::{Column, Columns, Stored};
use super::loops;
use crate::forms::Float;

/// A [`Formula`](super::Formula) on a chosen back end, and with `THREADS` on several threads.
#[derive(Clone, Copy)]
pub struct Runner<'a, F, T, const N: usize, const O: usize, const THREADS: bool> {
    pub(super) formula: &'a F,
    pub(super) backend: Backend,
    float: PhantomData<T>,
}

impl<F, T, const N: usize, const O: usize, const THREADS: bool> fmt::Debug
    for Runner<'_, F, T, N, O, THREADS>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Runner").field("backend", &self.backend))
            .field("threads", &THREADS)
            .finish_non_exhaustive()
    }
}

impl<'a, F: Steps<T, N, O>, T: Float, const N: usize, const O: usize, const THREADS: bool>
    Runner<'a, F, T, N, O, THREADS>
{
    /// The number of elements that is worth giving to another thread.
    #[cfg(feature = "rayon")]
    const GRAIN: usize = if F::IS_SHORT { 1 << 19 } else { 1 << 15 };

    #[inline]
    pub(super) fn new(formula: &'a F, backend: Backend) -> Self {
        Self {
            formula,
            backend,
            float: PhantomData,
        }
    }

    /// [`Formula::par`](super::Formula::par) on this back end. Its example applies.
    #[cfg(feature = "rayon")]
    #[inline]
    pub fn par(self) -> Runner<'a, F, T, N, O, true> {
        Runner::new(self.formula, self.backend)
    }

    /// [`Formula::map`](super::Formula::map), with the same bits. Its panics and example apply.
    #[inline]
    #[track_caller]
    pub fn map<A: Stored<T>, B: Stored<T>>(self, inputs: [&[A]; N], outputs: [&mut [B]; O]) {
        self.write(&inputs, outputs, loops::map);
    }

    /// [`Formula::update`](super::Formula::update), with the same bits. Its panics and example apply.
    #[inline]
    #[track_caller]
    pub fn update<A: Stored<T>, B: Stored<T>, const I: usize>(
        self,
        inputs: [&[A]; I],
        state: [&mut [B]; O],
    ) {
        const { check_update(I + O, N) };
        self.write(&inputs, state, loops::map);
    }

    /// [`Formula::in_place`](super::Formula::in_place), with the same bits. Its panics and example apply.
    #[inline]
    #[track_caller]
    pub fn in_place<B: Stored<T>>(self, state: [&mut [B]; O]) {
        self.update::<B, B, 0>([], state);
    }

    /// [`Formula::sum`](super::Formula::sum), with the same bits. Its panics and example apply.
    #[inline]
    #[track_caller]
    pub fn sum<A: Stored<T>>(self, inputs: [&[A]; N]) -> T {
        const { check_sum(O) };
        self.sums(inputs)[0]
    }

    /// [`Formula::sums`](super::Formula::sums), with the same bits. Its panics and example apply.
    #[inline]
    #[track_caller]
    pub fn sums<A: Stored<T>>(self, inputs: [&[A]; N]) -> [T; O] {
        self.total(&inputs, |inputs| {
            if const { F::IS_SHORT && O == 1 } {
                [loops::short_sum(self.formula, self.backend, inputs); O]
            } else {
                self.by_blocks(inputs, None)
            }
        })
    }

    /// Checks the lengths, and runs `serial` on each thread's part.
    #[inline(always)]
    #[track_caller]
    pub(super) fn write<C: Columns<T, I>, B: Column<T>, const I: usize>(
        self,
        inputs: &C,
        outputs: [&mut [B]; O],
        serial: impl Fn(&F, Backend, &C, [&mut [B]; O]) + Sync,
    ) {
        let first = (Slice("output", 0), outputs[0].len());
        check_all(first, "input", inputs.lengths());
        check_all(
            first,
            "output",
            outputs.each_ref().map(|output| output.len()),
        );
        #[cfg(feature = "rayon")]
        if const { THREADS }
            && let Some(piece) = cpumath_simd::threads::piece_len(first.1, Self::GRAIN)
        {
            return cpumath_simd::threads::for_each(outputs, piece, |start, outputs| {
                let inputs = &inputs.part(start..start + outputs[0].len());
                serial(self.formula, self.backend, inputs, outputs);
            });
        }
        serial(self.formula, self.backend, inputs, outputs);
    }

    /// Checks the lengths, and sums in the promised order. `serial` is the first pass over one thread's part.
    #[inline(always)]
    #[track_caller]
    pub(super) fn total<C: Columns<T, N>>(
        self,
        inputs: &C,
        serial: impl Fn(&C) -> [T; O] + Sync,
    ) -> [T; O] {
        let lengths = inputs.lengths();
        check_all((Slice("input", 0), lengths[0]), "input", lengths);
        let first = Self::first_pass(inputs, serial);
        if first.iter().all(|&sum| is_finite(sum)) {
            return first;
        }
        self.second_pass(inputs, first)
    }

    #[inline(always)]
    fn first_pass<C: Columns<T, N>>(inputs: &C, serial: impl Fn(&C) -> [T; O] + Sync) -> [T; O] {
        #[cfg(feature = "rayon")]
        if const { THREADS }
            && let len = inputs.lengths()[0]
            && let Some(piece) = cpumath_simd::threads::piece_len(len, Self::GRAIN)
        {
            // A power of two of blocks is a branch of the tree.
            let sums = cpumath_simd::threads::map(0..len, 1 << piece.ilog2(), |range| {
                serial(&inputs.part(range))
            });
            return pairwise::sums(sums.len(), 1, |one| sums[one.start]);
        }
        serial(inputs)
    }

    /// Replaces the sums that are not finite by those of scaled terms.
    #[cold]
    fn second_pass(self, inputs: &impl Columns<T, N>, first: [T; O]) -> [T; O] {
        let factor = T::power_of_two(-headroom(inputs.lengths()[0]));
        let scaled = self.by_blocks(inputs, Some(factor));
        core::array::from_fn(|o| {
            if is_finite(first[o]) {
                first[o]
            } else {
                scaled[o] / factor
            }
        })
    }

    /// One pass, on this thread.
    #[inline(always)]
    pub(super) fn by_blocks(self, inputs: &impl Columns<T, N>, factor: Option<T>) -> [T; O] {
        if inputs.lengths()[0] <= block_len::<T>() {
            return loops::block_sums(self.formula, self.backend, inputs, factor);
        }
        self.by_several_blocks(inputs, factor)
    }

    #[inline(never)]
    fn by_several_blocks(self, inputs: &impl Columns<T, N>, factor: Option<T>) -> [T; O] {
        pairwise::sums(inputs.lengths()[0], block_len::<T>(), |block| {
            loops::block_sums(self.formula, self.backend, &inputs.part(block), factor)
        })
    }
}

pub const fn check_update(slices: usize, parameters: usize) {
    assert!(
        slices == parameters,
        "`update` and `in_place` take one slice for each parameter of the formula"
    );
}

pub const fn check_sum(results: usize) {
    assert!(
        results == 1,
        "`sum` takes a formula with one result; for several, write `sums`"
    );
}

/// The name of a slice in a panic.
#[derive(Clone, Copy)]
struct Slice(&'static str, usize);

impl Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, self.1)
    }
}

#[inline(always)]
#[track_caller]
fn check_all<const N: usize>(first: (Slice, usize), kind: &'static str, lengths: [usize; N]) {
    for (place, len) in lengths.into_iter().enumerate() {
        check_lengths(first, (Slice(kind, place), len));
    }
}

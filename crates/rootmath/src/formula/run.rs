//! The ways to run a formula.

use core::marker::PhantomData;
use core::ops::Range;

use cpumath_core::kernels::watched::is_finite;
use cpumath_simd::{Backend, terms};

use super::closures::Steps;
use super::loops;
use super::values::{Count, Number, Results, Stored, Values};
use crate::Float;

/// What [`formula!`](crate::formula!) makes: steps in `T` from `N` parameters to `O` results. Sealed.
///
/// Every way to run one gives the bits of the same steps on single values, special values included.
/// The slices in one array have one element type, which is `T` or a [half type](Stored).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `formula!` in `{T}` with {N} parameters and {O} results"
)]
pub trait Formula<T: Float, const N: usize, const O: usize>: Steps<T, N, O> {
    /// The results for single values, or for the values of another formula. Several parameters or
    /// results are an array. Never panics.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// let square = formula!(|x: f64| x * x);
    /// assert_eq!(square.at(3.0), 9.0);
    /// assert_eq!(formula!(|x: f64, y| square.at(x) + square.at(y)).at([3.0, 4.0]), 25.0);
    /// ```
    #[inline(always)]
    fn at<V: Number<T> + Copy>(&self, x: impl Values<V, N>) -> <Count<O> as Results<O>>::Of<V>
    where
        Count<O>: Results<O>,
    {
        Count::<O>::of(V::steps(self, x.into_array()))
    }

    /// Reads a slice for each parameter, and writes one for each result.
    ///
    /// # Panics
    /// If two slices differ in length. Nothing is written then.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// let (mut sum, mut gap) = ([0.0], [0.0]);
    /// formula!(|x: f32, y| [x + y, x - y]).map([&[3.0], &[2.0]], [&mut sum, &mut gap]);
    /// assert_eq!((sum, gap), ([5.0], [1.0]));
    /// ```
    #[inline]
    #[track_caller]
    fn map<A: Stored<T>, B: Stored<T>>(&self, inputs: [&[A]; N], outputs: [&mut [B]; O]) {
        self.on(Backend::active()).map(inputs, outputs);
    }

    /// Replaces the elements of `state` by the results. The parameters are the `inputs` and then the
    /// old `state`; any other number of slices is a compile error.
    ///
    /// # Panics
    /// If two slices differ in length. Nothing is written then.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// let mut w = [1.0];
    /// formula!(|g: f32, w| w - 0.25 * g).update([&[2.0]], [&mut w]);
    /// assert_eq!(w, [0.5]);
    /// ```
    #[inline]
    #[track_caller]
    fn update<A: Stored<T>, B: Stored<T>, const I: usize>(
        &self,
        inputs: [&[A]; I],
        state: [&mut [B]; O],
    ) {
        self.on(Backend::active()).update(inputs, state);
    }

    /// [`update`](Self::update) with no other inputs.
    ///
    /// # Panics
    /// If two slices differ in length. Nothing is written then.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// let mut x = [-1.0, 2.0];
    /// formula!(|x: f32| x.max(0.0)).in_place([&mut x]);
    /// assert_eq!(x, [0.0, 2.0]);
    /// ```
    #[inline]
    #[track_caller]
    fn in_place<B: Stored<T>>(&self, state: [&mut [B]; O]) {
        self.on(Backend::active()).in_place(state);
    }

    /// The sum of the results, of which there must be one for each element. It has the bits of
    /// [`cpumath_simd::sum`] on them, and so its accuracy and its handling of overflow.
    ///
    /// # Panics
    /// If two slices differ in length.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32, y| (x - y).abs()).sum([&[1.0, 5.0], &[2.0, 2.0]]), 4.0);
    /// ```
    #[inline]
    #[track_caller]
    fn sum<A: Stored<T>>(&self, inputs: [&[A]; N]) -> T {
        self.on(Backend::active()).sum(inputs)
    }

    /// The slice forms on a chosen back end. The bits are the same on all of them. Never panics.
    ///
    /// ```
    /// # use rootmath::{Backend, Formula, formula};
    /// assert_eq!(formula!(|x: f32| x * x).on(Backend::SCALAR).sum([&[3.0, 4.0]]), 25.0);
    /// ```
    #[inline]
    fn on(&self, backend: Backend) -> Runner<'_, Self, T, N, O, false> {
        Runner(self, backend, PhantomData)
    }

    /// The slice forms in the caller's rayon pool, with the same bits on any number of threads. Short
    /// slices stay on the calling thread. Never panics.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x * x).par().sum([&vec![0.5; 1_000_000]]), 250_000.0);
    /// ```
    #[cfg(feature = "rayon")]
    #[inline]
    fn par(&self) -> Runner<'_, Self, T, N, O, true> {
        self.on(Backend::active()).par()
    }
}

#[diagnostic::do_not_recommend]
impl<F: Steps<T, N, O>, T: Float, const N: usize, const O: usize> Formula<T, N, O> for F {}

/// A [`Formula`] on a chosen back end, and with `THREADS` on several threads.
#[derive(Clone, Copy)]
pub struct Runner<'a, F, T, const N: usize, const O: usize, const THREADS: bool>(
    &'a F,
    Backend,
    PhantomData<T>,
);

impl<'a, F: Steps<T, N, O>, T: Float, const N: usize, const O: usize, const THREADS: bool>
    Runner<'a, F, T, N, O, THREADS>
{
    /// The number of elements that is worth giving to another thread.
    #[cfg(feature = "rayon")]
    const GRAIN: usize = if F::IS_SHORT { 1 << 19 } else { 1 << 15 };

    /// [`Formula::par`] on this back end. Its example applies.
    #[cfg(feature = "rayon")]
    #[inline]
    pub fn par(self) -> Runner<'a, F, T, N, O, true> {
        Runner(self.0, self.1, PhantomData)
    }

    /// [`Formula::map`], with the same bits. Its panics and example apply.
    #[inline]
    #[track_caller]
    pub fn map<A: Stored<T>, B: Stored<T>>(self, inputs: [&[A]; N], outputs: [&mut [B]; O]) {
        self.run(inputs, outputs);
    }

    /// [`Formula::update`], with the same bits. Its panics and example apply.
    #[inline]
    #[track_caller]
    #[allow(
        clippy::missing_panics_doc,
        reason = "the assertion is at compile time"
    )]
    pub fn update<A: Stored<T>, B: Stored<T>, const I: usize>(
        self,
        inputs: [&[A]; I],
        state: [&mut [B]; O],
    ) {
        const {
            assert!(
                I + O == N,
                "`update` and `in_place` take one slice for each parameter of the formula"
            )
        };
        self.run(inputs, state);
    }

    /// [`Formula::in_place`], with the same bits. Its panics and example apply.
    #[inline]
    #[track_caller]
    pub fn in_place<B: Stored<T>>(self, state: [&mut [B]; O]) {
        self.update::<B, B, 0>([], state);
    }

    /// [`Formula::sum`], with the same bits. Its panics and example apply.
    #[inline]
    #[track_caller]
    #[allow(
        clippy::missing_panics_doc,
        reason = "the assertion is at compile time"
    )]
    pub fn sum<A: Stored<T>>(self, inputs: [&[A]; N]) -> T {
        const { assert!(O == 1, "`sum` takes a formula with one result") };
        let len = inputs[0].len();
        check_lengths(("input", len), "input", inputs.map(<[A]>::len));
        let first = self.first_pass(inputs);
        if is_finite(first) {
            return first;
        }
        terms::second_pass(self.1, len, &|start, out| self.terms(inputs, start, out))
    }

    #[inline(always)]
    fn first_pass<A: Stored<T>>(&self, inputs: [&[A]; N]) -> T {
        let serial = |range: Range<usize>| {
            if const { F::IS_SHORT } {
                loops::short_sum(self.0, self.1, part(inputs, range))
            } else {
                terms::first_pass(self.1, range, &|start, out| self.terms(inputs, start, out))
            }
        };
        #[cfg(feature = "rayon")]
        if const { THREADS }
            && let Some(piece) = cpumath_simd::threads::piece_len(inputs[0].len(), Self::GRAIN)
        {
            // A power of two of blocks is a branch of the tree.
            let branch = 1 << piece.ilog2();
            let sums = cpumath_simd::threads::map(0..inputs[0].len(), branch, serial);
            return terms::pairwise(0..sums.len(), 1, &mut |one| sums[one.start]);
        }
        serial(0..inputs[0].len())
    }

    /// Fills `out` with the results from `start` on.
    fn terms<A: Stored<T>>(&self, inputs: [&[A]; N], start: usize, out: &mut [T]) {
        let inputs = part(inputs, start..start + out.len());
        let mut out = Some(out);
        let outputs = core::array::from_fn(|_| out.take().unwrap_or_default());
        loops::map_long(self.0, self.1, inputs, outputs);
    }

    #[inline(always)]
    #[track_caller]
    fn run<A: Stored<T>, B: Stored<T>, const I: usize>(
        self,
        inputs: [&[A]; I],
        outputs: [&mut [B]; O],
    ) {
        let first = ("output", outputs[0].len());
        check_lengths(first, "input", inputs.map(<[A]>::len));
        check_lengths(
            first,
            "output",
            outputs.each_ref().map(|output| output.len()),
        );
        #[cfg(feature = "rayon")]
        if const { THREADS }
            && let Some(piece) = cpumath_simd::threads::piece_len(first.1, Self::GRAIN)
        {
            return cpumath_simd::threads::for_each(outputs, piece, |start, outputs| {
                let inputs = part(inputs, start..start + outputs[0].len());
                loops::map(self.0, self.1, inputs, outputs);
            });
        }
        loops::map(self.0, self.1, inputs, outputs);
    }
}

#[inline(always)]
fn part<A, const N: usize>(slices: [&[A]; N], range: Range<usize>) -> [&[A]; N] {
    slices.map(|slice| &slice[range.clone()])
}

/// Checks the slices of one kind against the first of a kind.
#[inline(always)]
#[track_caller]
fn check_lengths<const N: usize>(first: (&str, usize), kind: &str, lengths: [usize; N]) {
    #[cold]
    #[track_caller]
    fn fail(first: &str, first_len: usize, kind: &str, place: usize, len: usize) -> ! {
        panic!("lengths differ: {first} 0 has {first_len} elements, {kind} {place} has {len}")
    }
    for (place, &len) in lengths.iter().enumerate() {
        if len != first.1 {
            fail(first.0, first.1, kind, place, len);
        }
    }
}

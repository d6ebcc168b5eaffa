//! [`Formula`]: the ways to run one.

use cpumath_simd::Backend;

use super::closures::{PicksCopy, Steps};
use super::columns::Stored;
use super::mixed::Mixed;
use super::runner::Runner;
use super::scope::Scope;
use super::value::Value;
use super::values::{Count, Point, Results, Values};
use super::varying::IntoResults;
use crate::forms::Float;

/// What [`formula!`](crate::formula!) makes: steps in `T` from `N` parameters to `O` results. Sealed.
///
/// Every way to run one gives the bits of the same steps on single values, special values included.
/// The slices in one array have one element type, which is `T` or a [half type](Stored). For other data
/// there is [`mixed`](Self::mixed).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `formula!` in `{T}` with {N} parameters and {O} results"
)]
pub trait Formula<T: Float, const N: usize, const O: usize>: Steps<T, N, O> {
    /// The results for single values, or for the values of another formula. Several parameters are
    /// an array or a tuple, and several results are an array. Never panics.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// let square = formula!(|x: f64| x * x);
    /// assert_eq!(square.at(3.0), 9.0);
    /// assert_eq!(formula!(|x: f64, y| square.at(x) + square.at(y)).at([3.0, 4.0]), 25.0);
    /// ```
    #[inline(always)]
    fn at<V: Point<T> + Copy>(&self, x: impl Values<V, N>) -> <Count<O> as Results<O>>::Of<V>
    where
        Count<O>: Results<O>,
    {
        Count::<O>::of(V::steps(self, x.into_array()))
    }

    /// What `at` becomes inside a formula, where only some lanes may matter.
    #[doc(hidden)]
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn at_within<L: PicksCopy>(
        &self,
        scope: &Scope<'_, L, T>,
        x: impl IntoResults<L, T, N>,
    ) -> <Count<O> as Results<O>>::Of<Value<L, T>>
    where
        Count<O>: Results<O>,
    {
        Count::<O>::of(L::steps(self, *scope, scope.results(x)))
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

    /// The [`sum`](Self::sum) of each result, in one pass.
    ///
    /// # Panics
    /// If two slices differ in length.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// let [sum, squares] = formula!(|x: f32| (x, x * x)).sums([&[3.0, 4.0]]);
    /// assert_eq!((sum, squares), (7.0, 25.0));
    /// ```
    #[inline]
    #[track_caller]
    fn sums<A: Stored<T>>(&self, inputs: [&[A]; N]) -> [T; O] {
        self.on(Backend::active()).sums(inputs)
    }

    /// The slice forms for inputs of several types, for `bool` masks, and for `f32` data in an `f64` formula.
    /// The inputs are then a tuple. Never panics.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// let (x, keep) = (vec![1.0_f32, f32::NAN, 4.0], vec![true, false, true]);
    /// let masked = formula!(|x: f64, keep: bool| if keep { (x, 1.0) } else { (0.0, 0.0) });
    /// let [sum, count] = masked.mixed().sums((&x, &keep));
    /// assert_eq!(sum / count, 2.5);
    /// ```
    #[inline]
    fn mixed(&self) -> Mixed<'_, Self, T, N, O, false> {
        self.on(Backend::active()).mixed()
    }

    /// The slice forms on a chosen back end. The bits are the same on all of them. Never panics.
    ///
    /// ```
    /// # use rootmath::{Backend, Formula, formula};
    /// assert_eq!(formula!(|x: f32| x * x).on(Backend::SCALAR).sum([&[3.0, 4.0]]), 25.0);
    /// ```
    #[inline]
    fn on(&self, backend: Backend) -> Runner<'_, Self, T, N, O, false> {
        Runner::new(self, backend)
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

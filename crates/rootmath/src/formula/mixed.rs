//! The slice forms for data of several types.
//!
//! They are apart from the others so that, there, the formula alone settles the type of `vec![0.0; n]`.

use core::fmt;

use super::closures::Steps;
use super::columns::{Converted, Inputs};
use super::loops;
use super::runner::{Runner, check_sum, check_update};
use crate::forms::Float;

/// A formula whose [inputs](Inputs) each have their own element type. [`Formula::mixed`](super::Formula::mixed)
/// makes it.
///
/// Every method has the bits of its namesake on slices that were [converted](Converted) first. It panics if two
/// slices differ in length, and nothing is written then.
#[derive(Clone, Copy)]
pub struct Mixed<'a, F, T, const N: usize, const O: usize, const THREADS: bool>(
    pub(super) Runner<'a, F, T, N, O, THREADS>,
);

impl<F, T, const N: usize, const O: usize, const THREADS: bool> fmt::Debug
    for Mixed<'_, F, T, N, O, THREADS>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mixed").field(&self.0).finish()
    }
}

impl<'a, F: Steps<T, N, O>, T: Float, const N: usize, const O: usize, const THREADS: bool>
    Runner<'a, F, T, N, O, THREADS>
{
    /// [`Formula::mixed`](super::Formula::mixed) on this back end and these threads. Its example applies.
    #[inline]
    pub fn mixed(self) -> Mixed<'a, F, T, N, O, THREADS> {
        Mixed(self)
    }
}

impl<F: Steps<T, N, O>, T: Float, const N: usize, const O: usize, const THREADS: bool>
    Mixed<'_, F, T, N, O, THREADS>
{
    /// [`Formula::map`](super::Formula::map).
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// let mut is_far = [false; 2];
    /// formula!(|x: f64, y| (x - y).abs() > 1.0).mixed().map((&[1.0_f32, 5.0], &[1.5, 2.0]), [&mut is_far]);
    /// assert_eq!(is_far, [false, true]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn map<E, B: Converted<T>>(self, inputs: impl Inputs<T, N, E>, outputs: [&mut [B]; O]) {
        self.0.write(&inputs.columns(), outputs, loops::map_long);
    }

    /// [`Formula::update`](super::Formula::update).
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// let step = formula!(|g: f32, is_frozen: bool, w| if is_frozen { w } else { w - 0.25 * g });
    /// let mut w = [1.0, 1.0];
    /// step.mixed().update((&[2.0, 2.0], &[true, false]), [&mut w]);
    /// assert_eq!(w, [1.0, 0.5]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn update<E, B: Converted<T>, const I: usize>(
        self,
        inputs: impl Inputs<T, I, E>,
        state: [&mut [B]; O],
    ) {
        const { check_update(I + O, N) };
        self.0.write(&inputs.columns(), state, loops::map_long);
    }

    /// [`Formula::in_place`](super::Formula::in_place).
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// let mut x = [1e30_f32];
    /// formula!(|x: f64| x * x / 1e30).mixed().in_place([&mut x]);
    /// assert_eq!(x, [1e30]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn in_place<B: Converted<T>>(self, state: [&mut [B]; O]) {
        self.update::<B, B, 0>([&[][..]; 0], state);
    }

    /// [`Formula::sum`](super::Formula::sum).
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f64| x).mixed().sum([&[1e8_f32, 1.0]]), 100_000_001.0);
    /// ```
    #[inline]
    #[track_caller]
    pub fn sum<E>(self, inputs: impl Inputs<T, N, E>) -> T {
        const { check_sum(O) };
        self.sums(inputs)[0]
    }

    /// [`Formula::sums`](super::Formula::sums). [`Formula::mixed`](super::Formula::mixed) has an example.
    #[inline]
    #[track_caller]
    pub fn sums<E>(self, inputs: impl Inputs<T, N, E>) -> [T; O] {
        self.0
            .total(&inputs.columns(), |inputs| self.0.by_blocks(inputs, None))
    }
}

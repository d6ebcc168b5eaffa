//! The slice functions and norms, spread over the caller's rayon pool.
//!
//! They take the same arguments as those in [`slice`](crate::slice) and return the same bits, for
//! any number of threads. A slice too short to repay the hand-over stays on the calling thread.
//!
//! ```
//! let mut x = vec![8.0_f32; 1_000_000];
//! rootmath::par::cbrt_in_place(&mut x);
//! assert_eq!(rootmath::par::norm(&x), 2000.0);
//! ```

use cpumath_simd::Backend;
use cpumath_simd::threads::{self, piece_len};

use crate::driver::{Many, Operand};
use crate::real::{OfTwins, Real};
use crate::roots::length::{length, length_from, square_sum};
use crate::roots::square_sum::SquareSum;

/// The number of elements of a norm that is worth giving to another thread.
const NORM_GRAIN: usize = 1 << 17;
/// The same for a function with two results.
const TWINS_GRAIN: usize = 1 << 15;

/// This module's functions on a chosen back end. The bits are the same on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct On(pub Backend);

#[inline(always)]
fn run<T: Real, A: Copy + Sync, const N: usize>(
    many: Many<T, A, N>,
    grain: usize,
    backend: Backend,
    x: Option<&[T]>,
    rest: [Operand<'_, A>; N],
    out: &mut [T],
) {
    match piece_len(out.len(), grain) {
        None => many(backend, x, rest, out),
        Some(piece) => spread(many, piece, backend, x, rest, out),
    }
}

#[inline(never)]
fn spread<T: Real, A: Copy + Sync, const N: usize>(
    many: Many<T, A, N>,
    piece: usize,
    backend: Backend,
    x: Option<&[T]>,
    rest: [Operand<'_, A>; N],
    out: &mut [T],
) {
    threads::for_each(out, piece, |start, out| {
        let range = start..start + out.len();
        let rest = rest.map(|operand| operand.part(range.clone()));
        many(backend, x.map(|x| &x[range]), rest, out);
    });
}

macro_rules! functions {
    ($($row:tt)*) => { crate::forms::forms!(par, $($row)*); };
}
crate::for_each_function!(functions);

#[inline]
fn run_twins<F: OfTwins, T: Real>(backend: Backend, x: Option<&[T]>, out: [&mut [T]; 2]) {
    let Some(piece) = piece_len(out[0].len(), TWINS_GRAIN) else {
        return T::many_of_twins::<F>(backend, x, out);
    };
    let [first, second] = out;
    threads::for_each((first, second), piece, |start, (first, second)| {
        let x = x.map(|x| &x[start..start + first.len()]);
        T::many_of_twins::<F>(backend, x, [first, second]);
    });
}

#[cfg(feature = "trig")]
crate::forms::forms!(sincos, par);

/// [`norm`](crate::norm) on several threads: correctly rounded, with the same special values.
/// Never panics.
///
/// ```
/// assert_eq!(rootmath::par::norm(&vec![0.5_f32; 1_000_000]), 500.0);
/// ```
#[must_use]
pub fn norm<T: Real>(x: &[T]) -> T {
    On(Backend::active()).norm(x)
}

/// [`rnorm`](crate::rnorm) on several threads: correctly rounded, with the same special values.
/// Never panics.
///
/// ```
/// assert_eq!(rootmath::par::rnorm(&vec![1.0_f64; 1_000_000]), 0.001);
/// ```
#[must_use]
pub fn rnorm<T: Real>(x: &[T]) -> T {
    On(Backend::active()).rnorm(x)
}

impl On {
    /// [`norm`] on this back end, with the same rounding and special values. Never panics.
    ///
    /// ```
    /// let on = rootmath::par::On(rootmath::Backend::SCALAR);
    /// assert_eq!(on.norm(&[3.0_f32, 4.0]), 5.0);
    /// ```
    #[must_use]
    pub fn norm<T: Real>(self, x: &[T]) -> T {
        self.length(x, false)
    }

    /// [`rnorm`] on this back end, with the same rounding and special values. Never panics.
    ///
    /// ```
    /// let on = rootmath::par::On(rootmath::Backend::SCALAR);
    /// assert_eq!(on.rnorm(&[3.0_f32, 4.0]), 0.2);
    /// ```
    #[must_use]
    pub fn rnorm<T: Real>(self, x: &[T]) -> T {
        self.length(x, true)
    }

    fn length<T: Real>(self, x: &[T], reciprocal: bool) -> T {
        let Some(piece) = piece_len(x.len(), NORM_GRAIN) else {
            return length(self.0, x, reciprocal);
        };
        // Each sum carries its own error bound, and only one result is correctly rounded.
        let sums = threads::map(x, piece, |piece| square_sum(self.0, piece));
        let sum = sums.into_iter().fold(SquareSum::default(), SquareSum::join);
        length_from(self.0, x, Some(&sum), reciprocal)
    }
}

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

use core::sync::atomic::{AtomicUsize, Ordering};
use core::{hint, iter};
use cpumath_simd::Backend;
use std::sync::{Mutex, PoisonError};

use crate::Real;
use crate::driver::{Many, Operand};
use crate::root::length::SquareSum;

/// The number of elements of a norm that is worth giving to another thread.
const NORM_GRAIN: usize = 1 << 17;

/// This module's functions on a chosen back end. The bits are the same on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct On(pub Backend);

/// The length of the pieces to cut `len` elements into, or `None` to stay on this thread.
#[inline]
fn piece_len(len: usize, grain: usize) -> Option<usize> {
    // Equal pieces balance the load; whole cache lines keep the threads' writes apart.
    (len >= 2 * grain && rayon::current_num_threads() > 1)
        .then(|| len.div_ceil((len / grain) & !1).next_multiple_of(64))
}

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
    share(out.chunks_mut(piece).enumerate(), |(index, out)| {
        let range = index * piece..index * piece + out.len();
        let rest = rest.map(|operand| operand.part(range.clone()));
        many(backend, x.map(|x| &x[range]), rest, out);
    });
}

/// Works through `pieces` on this thread, with help from the rest of the pool.
///
/// A parallel iterator would put a caller from outside the pool to sleep. Waking the pool and then
/// the caller can take as long as a million cube roots, so here the caller starts at once.
fn share<I>(pieces: I, work: impl Fn(I::Item) + Sync)
where
    I: DoubleEndedIterator + ExactSizeIterator + Send,
{
    /// About the time of one piece.
    const SPINS: usize = 4000;

    let helpers = rayon::current_num_threads().min(pieces.len()) - 1;
    let queue = Mutex::new(pieces);
    // From opposite ends, so that call after call each side finds its data in its own caches.
    let first = || queue.lock().ok()?.next();
    let last = || queue.lock().ok()?.next_back();
    let finished = AtomicUsize::new(0);
    rayon::in_place_scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|_| {
                iter::from_fn(last).for_each(&work);
                finished.fetch_add(1, Ordering::Relaxed);
            });
        }
        iter::from_fn(first).for_each(&work);
        // The helpers are on their last pieces, and the end of the scope would sleep.
        for _ in (0..SPINS).take_while(|_| finished.load(Ordering::Relaxed) < helpers) {
            hint::spin_loop();
        }
    });
}

crate::api::forms::element_wise!(par);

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
            return T::length(self.0, x, reciprocal);
        };
        // The order of the joins varies, but each sum carries its own error bound, and only one
        // result is correctly rounded.
        let total = Mutex::new(SquareSum::default());
        let total = || total.lock().unwrap_or_else(PoisonError::into_inner);
        share(x.chunks(piece), |piece| {
            let sum = T::square_sum(self.0, piece);
            let mut total = total();
            *total = total.join(sum);
        });
        let sum = *total();
        T::length_from(self.0, x, sum, reciprocal)
    }
}

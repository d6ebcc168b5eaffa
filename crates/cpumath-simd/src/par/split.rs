//! How each shape of work is shared among threads without changing a bit.

use cpumath_core::Float;
use cpumath_core::kernels::order::{DEPTH, block_len, split_point};

use crate::{Backend, Element, Matrix, Sparse};

/// Work that moves fewer bytes than this is not divided: handing it over would cost more.
const GRAIN: usize = 1 << 20;
/// The same on a thread outside the pool, which must wake the pool and then be woken itself.
const OUTSIDE_GRAIN: usize = 10 << 20;
/// The most partial column sums that a division by rows keeps on the stack.
const STRIP: usize = 1024;

/// Arguments that can be cut at the same position.
pub(super) trait Work: Send + Sized {
    fn len(&self) -> usize;
    /// The bytes that the work moves, as a measure of its time.
    fn bytes(&self) -> usize;
    fn split_at(self, mid: usize) -> (Self, Self);
}

impl<T: Sync> Work for &[T] {
    fn len(&self) -> usize {
        <[T]>::len(self)
    }
    fn bytes(&self) -> usize {
        size_of_val(*self)
    }
    fn split_at(self, mid: usize) -> (Self, Self) {
        <[T]>::split_at(self, mid)
    }
}

impl<T: Send> Work for &mut [T] {
    fn len(&self) -> usize {
        <[T]>::len(self)
    }
    fn bytes(&self) -> usize {
        size_of_val(*self)
    }
    fn split_at(self, mid: usize) -> (Self, Self) {
        self.split_at_mut(mid)
    }
}

impl<T: Sync> Work for Sparse<'_, T> {
    fn len(&self) -> usize {
        self.values().len()
    }
    /// Each entry fetches a cache line.
    fn bytes(&self) -> usize {
        self.len().saturating_mul(64)
    }
    fn split_at(self, mid: usize) -> (Self, Self) {
        Sparse::split_at(self, mid)
    }
}

/// The rows of a matrix, with the bytes that each one moves.
pub(super) struct Rows<'a, T>(pub Matrix<'a, T>, pub usize);

impl<T: Sync> Work for Rows<'_, T> {
    fn len(&self) -> usize {
        self.0.rows()
    }
    fn bytes(&self) -> usize {
        self.len().saturating_mul(self.1)
    }
    fn split_at(self, mid: usize) -> (Self, Self) {
        let (above, below) = self.0.split_rows(mid);
        (Self(above, self.1), Self(below, self.1))
    }
}

impl<A: Work, B: Work> Work for (A, B) {
    fn len(&self) -> usize {
        self.0.len()
    }
    fn bytes(&self) -> usize {
        self.0.bytes().saturating_add(self.1.bytes())
    }
    fn split_at(self, mid: usize) -> (Self, Self) {
        let (a, b) = (self.0.split_at(mid), self.1.split_at(mid));
        ((a.0, b.0), (a.1, b.1))
    }
}

#[inline]
fn is_worth_dividing(bytes: usize) -> bool {
    bytes >= GRAIN
        && (bytes >= OUTSIDE_GRAIN || rayon::current_thread_index().is_some())
        && rayon::current_num_threads() > 1
}

/// Runs `serial` on pieces of `work`, cut where `cut` says, and joins the results.
#[inline]
fn divide<W: Work, R: Send>(
    work: W,
    cut: fn(usize) -> Option<usize>,
    serial: &(impl Fn(W) -> R + Sync),
    join: fn(R, R) -> R,
) -> R {
    match is_worth_dividing(work.bytes())
        .then(|| cut(work.len()))
        .flatten()
    {
        Some(mid) => fork(work.split_at(mid), cut, serial, join),
        None => serial(work),
    }
}

#[inline(never)]
fn fork<W: Work, R: Send>(
    (left, right): (W, W),
    cut: fn(usize) -> Option<usize>,
    serial: &(impl Fn(W) -> R + Sync),
    join: fn(R, R) -> R,
) -> R {
    let (left, right) = rayon::join(
        || divide(left, cut, serial, join),
        || divide(right, cut, serial, join),
    );
    join(left, right)
}

/// The middle, moved to a multiple of 64 where there is room, so that pieces stay aligned.
fn middle(len: usize) -> Option<usize> {
    (len > 1).then_some(if len >= 256 { len / 128 * 64 } else { len / 2 })
}

/// For outputs that do not depend on each other.
#[inline]
pub(super) fn each<W: Work>(work: W, serial: impl Fn(W) + Sync) {
    divide(work, middle, &serial, |(), ()| ());
}

/// For a sum. A branch of the tree of blocks is itself the sum of its stretch of terms.
#[inline]
pub(super) fn sum<W: Work, T: Float>(work: W, serial: impl Fn(W) -> T + Sync) -> T {
    divide(
        work,
        |len| split_point(len, block_len::<T>()),
        &serial,
        |a, b| a + b,
    )
}

/// For a largest magnitude.
#[inline]
pub(super) fn largest<W: Work, T: Float>(work: W, serial: impl Fn(W) -> T + Sync) -> T {
    divide(work, middle, &serial, |a, b| {
        if a > b || a.is_nan() { a } else { b }
    })
}

/// y = Mᵀ·x, divided by columns while they are many and then along the tree of row blocks.
pub(super) fn columns<T: Element>(backend: Backend, m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
    if !is_worth_dividing(m.rows() * m.cols() * size_of::<T>()) {
        return backend.matvec_transposed(m, x, y);
    }
    if m.cols() > STRIP {
        let mid = middle(m.cols()).unwrap_or_default();
        let ((left, right), (y_left, y_right)) = (m.split_cols(mid), y.split_at_mut(mid));
        rayon::join(
            || columns(backend, left, x, y_left),
            || columns(backend, right, x, y_right),
        );
    } else if let Some(mid) = split_point(m.rows(), DEPTH) {
        let (above, below) = m.split_rows(mid);
        let lower = &mut [Default::default(); STRIP][..y.len()];
        rayon::join(
            || columns(backend, above, &x[..mid], y),
            || columns(backend, below, &x[mid..], lower),
        );
        for (y, &lower) in y.iter_mut().zip(&*lower) {
            *y += lower;
        }
    } else {
        backend.matvec_transposed(m, x, y);
    }
}

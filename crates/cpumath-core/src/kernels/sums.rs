//! Sums, dot products and distances: each is a term, summed in the one [`order`](super::order).

use super::block::as_array;
use super::gather::Gathered;
use super::label;
use super::operands::{Centred, Signed};
use super::order::block_len;
use super::overflow::{self, Watch};
use super::tree;
use crate::shape::check_lengths;
use crate::vector::{Lanes, Vector};
use crate::{Element, Float, Sparse};

/// Σx.
#[doc = example!("assert_eq!(kernels::sum(Scalar, &[3.0f32, -4.0]), -1.0);")]
#[inline(always)]
pub fn sum<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> T::Wide {
    watched_sum(s, x, None)
}

/// [`sum`], of all the data or of one thread's piece.
#[inline(always)]
pub fn watched_sum<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T], watch: Watch<'_>) -> T::Wide {
    signed_sum(s, x, watch)
}

/// Σx².
#[doc = example!("assert_eq!(kernels::sum_sq(Scalar, &[3.0f32, -4.0]), 25.0);")]
#[inline(always)]
pub fn sum_sq<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> T::Wide {
    tree::sum(s, label::sum_sq, x, square())
}

/// Σ|x|.
#[doc = example!("assert_eq!(kernels::sum_abs(Scalar, &[3.0f32, -4.0]), 7.0);")]
#[inline(always)]
pub fn sum_abs<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> T::Wide {
    tree::sum(s, label::sum_abs, x, inlined!(|x| x.abs()))
}

/// Σ(x − m)².
#[doc = example!("assert_eq!(kernels::sum_sq_diff(Scalar, 1.0, &[3.0f32, -4.0]), 29.0);")]
#[inline(always)]
pub fn sum_sq_diff<S: Lanes<T::Wide>, T: Element>(s: S, m: T::Wide, x: &[T]) -> T::Wide {
    tree::sum(s, label::sum_sq_diff, Centred(x, m), square())
}

/// Σ|x − m|.
#[doc = example!("assert_eq!(kernels::sum_abs_diff(Scalar, 1.0, &[3.0f32, -4.0]), 7.0);")]
#[inline(always)]
pub fn sum_abs_diff<S: Lanes<T::Wide>, T: Element>(s: S, m: T::Wide, x: &[T]) -> T::Wide {
    tree::sum(s, label::sum_abs_diff, Centred(x, m), inlined!(|x| x.abs()))
}

/// Σx·y.
#[doc = example!("assert_eq!(kernels::dot(Scalar, &[3.0f32, -4.0], &[2.0, 1.0]), 2.0);")]
#[inline(always)]
pub fn dot<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T], y: &[T]) -> T::Wide {
    watched_dot(s, x, y, None)
}

/// [`dot`], of all the data or of one thread's piece.
#[inline(always)]
pub fn watched_dot<S: Lanes<T::Wide>, T: Element>(
    s: S,
    x: &[T],
    y: &[T],
    watch: Watch<'_>,
) -> T::Wide {
    check_lengths(("x", x.len()), ("y", y.len()));
    signed_sum(s, (x, y), watch)
}

/// Σ(x − y)².
#[doc = example!("assert_eq!(kernels::dist_sq(Scalar, &[3.0f32, -4.0], &[-1.0, 0.0]), 32.0);")]
#[inline(always)]
pub fn dist_sq<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T], y: &[T]) -> T::Wide {
    check_lengths(("x", x.len()), ("y", y.len()));
    tree::sum(s, label::dist_sq, (x, y), squared_difference())
}

/// Σs\[i\]·y\[k\], over each entry i at position k.
///
/// ```
/// # use cpumath_core::{Sparse, kernels, vector::Scalar};
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// assert_eq!(kernels::dot_sparse(Scalar, s, &[9.0, 2.0]), 6.0);
/// ```
#[inline(always)]
pub fn dot_sparse<S: Lanes<T>, T: Float>(s: S, sparse: Sparse<'_, T>, y: &[T]) -> T {
    watched_dot_sparse(s, sparse, y, None)
}

/// [`dot_sparse`], of all the data or of one thread's piece.
#[inline(always)]
pub fn watched_dot_sparse<S: Lanes<T>, T: Float>(
    s: S,
    sparse: Sparse<'_, T>,
    y: &[T],
    watch: Watch<'_>,
) -> T {
    check_lengths(("s", sparse.dim()), ("y", y.len()));
    signed_sum(s, Gathered::new(sparse, y), watch)
}

#[inline(always)]
fn signed_sum<S: Lanes<T>, T: Float, O: Signed<T>>(s: S, operands: O, watch: Watch<'_>) -> T {
    // Both slow paths are tail calls, so the short path saves no registers.
    if operands.len() > block_len::<T>() {
        return long_signed_sum(s, operands.split_at(operands.len()).0, watch);
    }
    let first = tree::sum(s, O::Label::default(), operands, signed::<S, T, O>());
    overflow::checked(s, first, operands, watch)
}

#[inline(never)]
pub(super) fn long_signed_sum<S: Lanes<T>, T: Float, O: Signed<T>>(
    s: S,
    operands: O,
    watch: Watch<'_>,
) -> T {
    let [first] = tree::long_sums(
        s,
        O::Label::default(),
        operands,
        as_array(signed::<S, T, O>()),
    );
    overflow::checked(s, first, operands, watch)
}

type Both<S, T> = (Vector<S, T>, Vector<S, T>);

// A term that several kernels use is one closure, so that they share their out-of-line code.

#[inline(always)]
pub(super) fn signed<S: Lanes<T>, T: Float, O: Signed<T>>()
-> impl Fn(O::Loaded<S>) -> Vector<S, T> + Copy {
    inlined!(|loaded| O::term(loaded))
}

#[inline(always)]
fn square<S: Lanes<T>, T: Float>() -> impl Fn(Vector<S, T>) -> Vector<S, T> + Copy {
    inlined!(|x| x * x)
}

#[inline(always)]
pub(super) fn squared_difference<S: Lanes<T>, T: Float>()
-> impl Fn(Both<S, T>) -> Vector<S, T> + Copy {
    inlined!(|(x, y)| (x - y) * (x - y))
}

//! Sums, dot products and distances: each is a term, summed in the one [`order`].

use super::operands::{Centred, Gathered};
use super::order;
use crate::vector::{Lanes, Vector};
use crate::{Element, Float, Sparse, same_length};

/// Σx.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// assert_eq!(kernels::sum(Scalar, &[3.0f32, -4.0]), -1.0);
/// ```
#[inline(always)]
pub fn sum<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> T::Wide {
    order::sum(
        s,
        x,
        #[inline(always)]
        |x| x,
    )
}

/// Σx².
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// assert_eq!(kernels::sum_sq(Scalar, &[3.0f32, -4.0]), 25.0);
/// ```
#[inline(always)]
pub fn sum_sq<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> T::Wide {
    order::sum(
        s,
        x,
        #[inline(always)]
        |loaded| square(loaded),
    )
}

/// Σ|x|.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// assert_eq!(kernels::sum_abs(Scalar, &[3.0f32, -4.0]), 7.0);
/// ```
#[inline(always)]
pub fn sum_abs<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> T::Wide {
    order::sum(
        s,
        x,
        #[inline(always)]
        |x| x.abs(),
    )
}

/// Σ(x − m)².
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// assert_eq!(kernels::sum_sq_diff(Scalar, 1.0, &[3.0f32, -4.0]), 29.0);
/// ```
#[inline(always)]
pub fn sum_sq_diff<S: Lanes<T::Wide>, T: Element>(s: S, m: T::Wide, x: &[T]) -> T::Wide {
    order::sum(
        s,
        Centred(x, m),
        #[inline(always)]
        |loaded| square(loaded),
    )
}

/// Σ|x − m|.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// assert_eq!(kernels::sum_abs_diff(Scalar, 1.0, &[3.0f32, -4.0]), 7.0);
/// ```
#[inline(always)]
pub fn sum_abs_diff<S: Lanes<T::Wide>, T: Element>(s: S, m: T::Wide, x: &[T]) -> T::Wide {
    order::sum(
        s,
        Centred(x, m),
        #[inline(always)]
        |x| x.abs(),
    )
}

/// Σx·y.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// assert_eq!(kernels::dot(Scalar, &[3.0f32, -4.0], &[2.0, 1.0]), 2.0);
/// ```
#[inline(always)]
pub fn dot<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T], y: &[T]) -> T::Wide {
    same_length("x and y", x.len(), y.len());
    order::sum(
        s,
        (x, y),
        #[inline(always)]
        |loaded| product(loaded),
    )
}

/// Σ(x − y)².
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// assert_eq!(kernels::dist_sq(Scalar, &[3.0f32, -4.0], &[-1.0, 0.0]), 32.0);
/// ```
#[inline(always)]
pub fn dist_sq<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T], y: &[T]) -> T::Wide {
    same_length("x and y", x.len(), y.len());
    order::sum(
        s,
        (x, y),
        #[inline(always)]
        |loaded| squared_difference(loaded),
    )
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
    same_length("s and y", sparse.dim(), y.len());
    order::sum(
        s,
        Gathered(sparse.rebuilt(), y),
        #[inline(always)]
        |loaded| product(loaded),
    )
}

#[inline(always)]
pub(super) fn square<S: Lanes<T>, T: Float>(x: Vector<S, T>) -> Vector<S, T> {
    x * x
}

#[inline(always)]
pub(super) fn product<S: Lanes<T>, T: Float>((x, y): (Vector<S, T>, Vector<S, T>)) -> Vector<S, T> {
    x * y
}

#[inline(always)]
pub(super) fn squared_difference<S: Lanes<T>, T: Float>(
    (x, y): (Vector<S, T>, Vector<S, T>),
) -> Vector<S, T> {
    square(x - y)
}

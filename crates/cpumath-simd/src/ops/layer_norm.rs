//! The normalisation layers of neural networks.

use crate::{Backend, Float, MatrixMut};

/// Layer normalisation: each row x of n elements becomes z·`weights` + `bias`, where
/// z = (x − mean)/√(variance + `epsilon`). `bias` is optional.
///
/// A row's bits depend on no other row. They are those of these steps, each rounded and none fused, with the
/// sums in the order of [`sum`](crate::sum):
///
/// 1. d = x − p, where the pivot p is the row's first element, and e = d − Σd/n.
/// 2. t = Σe²/n + `epsilon`.
/// 3. The result is e·(1/√t)·`weights` + `bias`.
///
/// In a row of more than 64 elements, p is 0 if that lies within the row's range, and 1/√t is computed in `f64`. So an
/// ordinary row of `f32` has the bits of a layer norm written with [`mean`](crate::mean), [`variance`](crate::variance)
/// and `rootmath::rsqrt`.
///
/// If t is outside 2^−65 to 2^125, or 2^−500 to 2^500 in `f64`, the steps are repeated on data scaled by a power of
/// two. So no finite row overflows or underflows in its sums. A constant row has z = 0, even if `epsilon` is 0.
///
/// Barring underflow, z·w is within (80 + log₂ n)·(1 + |z|)·(1 + |z₀|)·u·|w|, however large the mean, where u is half of
/// `EPSILON` and z₀ is the pivot's z. Adding the bias rounds once more.
///
/// A row with a NaN or an infinity becomes all NaN. So does every row
/// if `epsilon` is negative or not finite.
///
/// # Panics
/// If `weights` or `bias` differs in length from a row. Nothing is written then.
///
/// ```
/// # use cpumath_simd::{MatrixMut, layer_norm_rows};
/// let mut x = [1.0f32, 5.0, 1e30, 1e30];
/// layer_norm_rows(0.0, &[1.0, 3.0], Some(&[0.0, 0.5]), MatrixMut::new(&mut x, 2, 2).unwrap());
/// assert_eq!(x, [-1.0, 3.5, 0.0, 0.5]);
/// ```
#[inline]
#[track_caller]
pub fn layer_norm_rows<T: Float>(
    epsilon: T,
    weights: &[T],
    bias: Option<&[T]>,
    m: MatrixMut<'_, T>,
) {
    Backend::active().layer_norm_rows(epsilon, weights, bias, m)
}

/// RMS normalisation: each row x of n elements becomes z·`weights` + `bias`, where z = x/√(Σx²/n + `epsilon`).
/// `bias` is optional.
///
/// The steps are 2 and 3 of [`layer_norm_rows`] with e = x, at any length. The scaling and special values are the same.
/// A row of zeros has z = 0. Barring underflow, z·w is within a relative (41 + log₂ n / 2)·u, where u is half of `EPSILON`.
///
/// # Panics
/// If `weights` or `bias` differs in length from a row. Nothing is written then.
///
/// ```
/// # use cpumath_simd::{MatrixMut, rms_norm_rows};
/// let mut x = [-2.0f32, 2.0, 0.0, 0.0];
/// rms_norm_rows(0.0, &[1.0, 3.0], None, MatrixMut::new(&mut x, 2, 2).unwrap());
/// assert_eq!(x, [-1.0, 3.0, 0.0, 0.0]);
/// ```
#[inline]
#[track_caller]
pub fn rms_norm_rows<T: Float>(epsilon: T, weights: &[T], bias: Option<&[T]>, m: MatrixMut<'_, T>) {
    Backend::active().rms_norm_rows(epsilon, weights, bias, m)
}

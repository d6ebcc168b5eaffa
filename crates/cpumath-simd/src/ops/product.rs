//! The matrix product.

use crate::{AsFactor, Backend, Element, MatrixMut};

/// C = A·B. A factor is a [`Matrix`](crate::Matrix), or `m.t()` for its transpose. The old C is never read.
///
/// A cell's bits depend on its row of A and its column of B alone: not on the back end, the layout,
/// or the other rows and columns. So a row gives the same result in a batch of any size. Unlike the
/// other kernels this one fuses, in an [order of its own](cpumath_core::kernels::order#the-matrix-product),
/// and so differs from [`dot`](crate::dot) in the last places. Back ends without a fused multiply-add
/// emulate it exactly, which is many times slower.
///
/// Barring overflow and underflow, a cell of k terms is within (300 + log₂ k)·u·Σ|term|, where u is half
/// of `EPSILON`. It is +0 if k is 0. Special values follow IEEE 754, and a partial sum that overflows is
/// not repeated. Half-precision factors give the bits of the `f32` product of the widened data.
///
/// It does not allocate, and takes up to 112 KiB of stack. For a B that is used many times,
/// `matmul_packed` has the same bits and is faster.
///
/// # Panics
/// If A's columns are not as many as B's rows, or C has not A's rows and B's columns.
///
/// ```
/// use cpumath_simd::{Matrix, MatrixMut, matmul};
///
/// // A linear layer: two inputs of three features, and a row of weights for each of two outputs.
/// let x = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0], 2, 3).unwrap();
/// let w = Matrix::new(&[1.0, 0.0, 0.0, 1.0, 1.0, 1.0], 2, 3).unwrap();
/// let mut y = [0.0; 4];
/// matmul(x, w.t(), MatrixMut::new(&mut y, 2, 2).unwrap());
/// assert_eq!(y, [1.0, 6.0, 4.0, 15.0]);
/// ```
#[inline]
#[track_caller]
pub fn matmul<T: Element>(a: impl AsFactor<T>, b: impl AsFactor<T>, c: MatrixMut<'_, T::Wide>) {
    Backend::active().matmul(a, b, c)
}

/// C += A·B, for a bias or a residual. Each cell is finished as in [`matmul`], and then added to C with
/// one rounding. So it has the bits of `matmul` into a spare matrix, followed by [`add`](crate::add).
///
/// Its special values and its stack are those of `matmul`.
///
/// # Panics
/// If A's columns are not as many as B's rows, or C has not A's rows and B's columns.
///
/// ```
/// use cpumath_simd::{Matrix, MatrixMut, matmul_add};
///
/// let x = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0], 2, 3).unwrap();
/// let w = Matrix::new(&[1.0, 0.0, 0.0, 1.0, 1.0, 1.0], 2, 3).unwrap();
/// let mut y = [0.5, -1.0].repeat(2); // the bias, in each row
/// matmul_add(x, w.t(), MatrixMut::new(&mut y, 2, 2).unwrap());
/// assert_eq!(y, [1.5, 5.0, 4.5, 14.0]);
/// ```
#[inline]
#[track_caller]
pub fn matmul_add<T: Element>(a: impl AsFactor<T>, b: impl AsFactor<T>, c: MatrixMut<'_, T::Wide>) {
    Backend::active().matmul_add(a, b, c)
}

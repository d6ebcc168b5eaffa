//! Products with a matrix that was packed beforehand.

use crate::entries::matmul_columns;
use crate::{AsFactor, Backend, Element, MatrixMut, Packed};

/// C = A·B, for a B that is used many times, such as a model's weights. The old C is never read.
///
/// It has the bits of [`matmul`](crate::matmul) on the widened factors, and so its accuracy and special
/// values. A row gives the same result in a batch of any size. A and B may differ in type if they widen
/// to the same one: `f32` activations multiply `f16` or `bf16` weights without being rounded.
///
/// One row reads B once, in the order of its addresses. It does not allocate, and takes up to 96 KiB of stack.
///
/// # Panics
/// If A's columns are not as many as B's rows, or C has not A's rows and B's columns.
///
/// ```
/// use cpumath_simd::{Matrix, MatrixMut, Packed, matmul_packed};
///
/// // A row of three weights for each of two outputs.
/// let w = Packed::new(Matrix::new(&[1.0f32, 0.0, 0.0, 1.0, 1.0, 1.0], 2, 3).unwrap().t());
/// let x = Matrix::new(&[1.0f32, 2.0, 3.0], 1, 3).unwrap();
/// let mut y = [0.0; 2];
/// matmul_packed(x, &w, MatrixMut::new(&mut y, 1, 2).unwrap());
/// assert_eq!(y, [1.0, 6.0]);
/// ```
#[inline]
#[track_caller]
pub fn matmul_packed<A: Element<Wide = T::Wide>, T: Element>(
    a: impl AsFactor<A>,
    b: &Packed<T>,
    c: MatrixMut<'_, T::Wide>,
) {
    Backend::active().matmul_packed(a, b, c)
}

/// C += A·B, for a bias or a residual. Each cell is finished as in [`matmul_packed`], and then added to C
/// with one rounding. So it has the bits of [`matmul_add`](crate::matmul_add) on the widened factors.
///
/// # Panics
/// If A's columns are not as many as B's rows, or C has not A's rows and B's columns.
///
/// ```
/// use cpumath_simd::{Matrix, MatrixMut, Packed, matmul_packed_add};
///
/// let w = Packed::new(Matrix::new(&[1.0f32, 0.0, 0.0, 1.0, 1.0, 1.0], 2, 3).unwrap().t());
/// let x = Matrix::new(&[1.0f32, 2.0, 3.0], 1, 3).unwrap();
/// let mut y = [0.5, -1.0];
/// matmul_packed_add(x, &w, MatrixMut::new(&mut y, 1, 2).unwrap());
/// assert_eq!(y, [1.5, 5.0]);
/// ```
#[inline]
#[track_caller]
pub fn matmul_packed_add<A: Element<Wide = T::Wide>, T: Element>(
    a: impl AsFactor<A>,
    b: &Packed<T>,
    c: MatrixMut<'_, T::Wide>,
) {
    Backend::active().matmul_packed_add(a, b, c)
}

macro_rules! methods {
    ($($name:ident adds: $adds:literal),*) => {
        impl Backend {$(
            #[doc = concat!(
                "[`", stringify!($name), "`](crate::", stringify!($name), ") on this back end. ",
                "Its accuracy, special values, panics and example apply."
            )]
            #[inline]
            #[track_caller]
            pub fn $name<A: Element<Wide = T::Wide>, T: Element>(
                self, a: impl AsFactor<A>, b: &Packed<T>, c: MatrixMut<'_, T::Wide>,
            ) {
                let a = a.as_factor();
                a.check_product((b.rows(), b.cols()), &c);
                matmul_columns::on(self, &a.into(), b.columns(), c, $adds)
            }
        )*}
    };
}

methods!(matmul_packed adds: false, matmul_packed_add adds: true);

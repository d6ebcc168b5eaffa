//! The element types.

use cpumath_simd::Backend;

use super::Argument;
use crate::driver::{Function, Operand};
use crate::root::length::{self, SquareSum};

/// `f32` or `f64`, and with the `half` feature `f16` or `bf16`. Sealed.
///
/// ```
/// fn unit_diagonal<T: rootmath::Real>(one: T) -> T {
///     rootmath::hypot(one, one)
/// }
/// assert_eq!(unit_diagonal(1.0_f32), std::f32::consts::SQRT_2);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a floating-point type that rootmath takes",
    label = "expected `f32` or `f64`",
    note = "`f16` and `bf16` need rootmath's `half` feature"
)]
pub trait Real: Routes + Argument<Self> + Copy + Send + Sync + 'static {}

/// A function of `N` + 1 floats, in both widths.
pub trait OfFloats<const N: usize>: Function<f32, f32, N> + Function<f64, f64, N> {}
impl<F: Function<f32, f32, N> + Function<f64, f64, N>, const N: usize> OfFloats<N> for F {}

/// A function of a float and `N` integers, in both widths.
pub trait OfIntegers<const N: usize>: Function<f32, i32, N> + Function<f64, i32, N> {}
impl<F: Function<f32, i32, N> + Function<f64, i32, N>, const N: usize> OfIntegers<N> for F {}

/// Picks a function's entry point for this type. Not being exported, it also seals [`Real`].
pub trait Routes: Sized {
    #[doc(hidden)]
    fn one_with_floats<F: OfFloats<N>, const N: usize>(
        backend: Backend,
        x: Self,
        rest: [Self; N],
    ) -> Self;
    #[doc(hidden)]
    fn one_with_integer<F: OfIntegers<N>, const N: usize>(
        backend: Backend,
        x: Self,
        rest: [i32; N],
    ) -> Self;
    #[doc(hidden)]
    fn many_with_floats<F: OfFloats<N>, const N: usize>(
        backend: Backend,
        x: Option<&[Self]>,
        rest: [Operand<'_, Self>; N],
        out: &mut [Self],
    );
    #[doc(hidden)]
    fn many_with_integer<F: OfIntegers<N>, const N: usize>(
        backend: Backend,
        x: Option<&[Self]>,
        rest: [Operand<'_, i32>; N],
        out: &mut [Self],
    );
    #[doc(hidden)]
    fn square_sum(backend: Backend, x: &[Self]) -> SquareSum;
    /// The norm of `x` or its reciprocal, given the `square_sum` of `x`.
    #[doc(hidden)]
    fn length_from(backend: Backend, x: &[Self], sum: SquareSum, reciprocal: bool) -> Self;
    #[doc(hidden)]
    fn length(backend: Backend, x: &[Self], reciprocal: bool) -> Self;
}

macro_rules! real {
    ($type:ty: $one:path, $many:path, $square_sum:path, $length_from:path $(, $shortcut:path)?) => {
        impl Real for $type {}

        impl Routes for $type {
            #[inline]
            fn one_with_floats<F: OfFloats<N>, const N: usize>(
                backend: Backend,
                x: Self,
                rest: [Self; N],
            ) -> Self {
                $one(backend, x, rest)
            }
            #[inline]
            fn one_with_integer<F: OfIntegers<N>, const N: usize>(
                backend: Backend,
                x: Self,
                rest: [i32; N],
            ) -> Self {
                $one(backend, x, rest)
            }
            #[inline]
            fn many_with_floats<F: OfFloats<N>, const N: usize>(
                backend: Backend,
                x: Option<&[Self]>,
                rest: [Operand<'_, Self>; N],
                out: &mut [Self],
            ) {
                $many(backend, x, rest, out);
            }
            #[inline]
            fn many_with_integer<F: OfIntegers<N>, const N: usize>(
                backend: Backend,
                x: Option<&[Self]>,
                rest: [Operand<'_, i32>; N],
                out: &mut [Self],
            ) {
                $many(backend, x, rest, out);
            }
            #[inline(never)]
            fn square_sum(backend: Backend, x: &[Self]) -> SquareSum {
                $square_sum(backend, x)
            }
            #[inline(never)]
            fn length_from(backend: Backend, x: &[Self], sum: SquareSum, reciprocal: bool) -> Self {
                $length_from(backend, x, sum, reciprocal)
            }
            #[inline(never)]
            fn length(backend: Backend, x: &[Self], reciprocal: bool) -> Self {
                $(if let Some(length) = $shortcut(backend, x, reciprocal) {
                    return length;
                })?
                $length_from(backend, x, $square_sum(backend, x), reciprocal)
            }
        }
    };
}

real!(f32: F::value, F::many, length::square_sum_short, length::finish_f32);
real!(f64: F::one, F::many, length::square_sum_f64, length::finish_f64, length::of_few);

#[cfg(feature = "half")]
mod halves {
    use super::*;
    use crate::narrow::{finish, many, one};

    real!(half::f16: one::<F, _, _, N>, many::<F, _, _, N>, length::square_sum_short, finish);
    real!(half::bf16: one::<F, _, _, N>, many::<F, _, _, N>, length::square_sum_short, finish);
}

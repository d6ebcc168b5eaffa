//! The element types, and the routes from generic calls to code compiled in this crate.

use cpumath_simd::Backend;

use crate::Argument;
use crate::driver::{Function, Operand, Twins};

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

/// A function with two results, in both widths.
pub trait OfTwins: Twins<f32> + Twins<f64> {}
impl<F: Twins<f32> + Twins<f64>> OfTwins for F {}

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
    fn one_of_twins<F: OfTwins>(backend: Backend, x: Self) -> (Self, Self);
    #[doc(hidden)]
    fn many_of_twins<F: OfTwins>(backend: Backend, x: Option<&[Self]>, out: [&mut [Self]; 2]);
    #[doc(hidden)]
    fn elements(x: &[Self]) -> Elements<'_>;
    /// Rounds `value`, which is an `f32` unless `Self` is `f64`.
    #[doc(hidden)]
    fn rounded_from(value: f64) -> Self;
}

/// A slice of any [`Real`], for functions that have code of their own for each type.
#[derive(Clone, Copy)]
pub enum Elements<'a> {
    F32(&'a [f32]),
    F64(&'a [f64]),
    #[cfg(feature = "half")]
    F16(&'a [half::f16]),
    #[cfg(feature = "half")]
    Bf16(&'a [half::bf16]),
}

macro_rules! real {
    ($type:ty, $variant:ident: $one:path, $many:path, $one_of_twins:path, $many_of_twins:path, $round:expr) => {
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
            #[inline]
            fn one_of_twins<F: OfTwins>(backend: Backend, x: Self) -> (Self, Self) {
                $one_of_twins(backend, x)
            }
            #[inline]
            fn many_of_twins<F: OfTwins>(
                backend: Backend,
                x: Option<&[Self]>,
                [first, second]: [&mut [Self]; 2],
            ) {
                $many_of_twins(backend, x, first, second);
            }
            #[inline]
            fn elements(x: &[Self]) -> Elements<'_> {
                Elements::$variant(x)
            }
            #[inline]
            fn rounded_from(value: f64) -> Self {
                $round(value)
            }
        }
    };
}

real!(f32, F32: F::value, F::many, F::one, F::many, cpumath_core::Float::from_f64);
real!(f64, F64: F::value, F::many, F::one, F::many, cpumath_core::Float::from_f64);

#[cfg(feature = "half")]
mod half_types {
    use half::{bf16, f16};

    use super::*;
    use crate::halves::{many, many_of_twins, one, one_of_twins};

    real!(f16, F16: one::<F, _, _, N>, many::<F, _, _, N>, one_of_twins::<F, _>, many_of_twins::<F, _>,
        |x| f16::from_f32(x as f32));
    real!(bf16, Bf16: one::<F, _, _, N>, many::<F, _, _, N>, one_of_twins::<F, _>, many_of_twins::<F, _>,
        |x| bf16::from_f32(x as f32));
}

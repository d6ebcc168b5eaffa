//! The element types, and the routes from generic calls to code compiled in this crate.

use cpumath_simd::Backend;

use super::argument::Argument;
use crate::driver::{Callable, Compiled, Operand, single};
use crate::width::Width;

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

/// Picks a function's code for this type. Not being exported, it also seals [`Real`].
pub trait Routes: Sized {
    /// The type that the function is computed in.
    #[doc(hidden)]
    type Computed: Width;

    #[doc(hidden)]
    fn computed(self) -> Self::Computed;
    #[doc(hidden)]
    fn on_values<F: Callable<N, M>, const N: usize, const M: usize>(
        f: F,
        backend: impl FnOnce() -> Backend,
        inputs: [Self::Computed; N],
    ) -> [Self; M];
    #[doc(hidden)]
    fn on_slices<F: Callable<N, M>, const N: usize, const M: usize>(
        f: F,
        backend: Backend,
        inputs: &[Operand<'_, Self>; N],
        outputs: [&mut [Self]; M],
    );
    #[doc(hidden)]
    fn elements(x: &[Self]) -> Elements<'_>;
    /// Rounds `value`, which is an `f32` unless `Self` is `f64`.
    #[doc(hidden)]
    fn rounded_from(value: f64) -> Self;
}

/// A slice of any [`Real`], for functions that have code of their own for each type.
#[derive(Clone, Copy, Debug)]
pub enum Elements<'a> {
    F32(&'a [f32]),
    F64(&'a [f64]),
    #[cfg(feature = "half")]
    F16(&'a [half::f16]),
    #[cfg(feature = "half")]
    Bf16(&'a [half::bf16]),
}

macro_rules! real {
    ($type:ty, $variant:ident, in $computed:ty: $value:path, $slices:path, $round:expr) => {
        impl Real for $type {}

        impl Routes for $type {
            type Computed = $computed;

            #[inline]
            fn computed(self) -> $computed {
                self.into()
            }
            #[inline]
            fn on_values<F: Callable<N, M>, const N: usize, const M: usize>(
                f: F,
                backend: impl FnOnce() -> Backend,
                inputs: [$computed; N],
            ) -> [Self; M] {
                $value(f, backend, inputs)
            }
            #[inline]
            fn on_slices<F: Callable<N, M>, const N: usize, const M: usize>(
                f: F,
                backend: Backend,
                inputs: &[Operand<'_, Self>; N],
                outputs: [&mut [Self]; M],
            ) {
                $slices(f, backend, inputs, outputs);
            }
            #[inline]
            fn elements(x: &[Self]) -> Elements<'_> {
                Elements::$variant(x)
            }
            #[inline]
            fn rounded_from(value: f64) -> Self {
                $round(value as $computed)
            }
        }
    };
}

real!(f32, F32, in f32: single::value, f32::slices, f32::from);
real!(f64, F64, in f64: single::value, f64::slices, f64::from);

#[cfg(feature = "half")]
mod half_types {
    use half::{bf16, f16};

    use super::*;
    use crate::driver::widening;

    real!(f16, F16, in f32: widening::value, widening::slices, f16::from_f32);
    real!(bf16, Bf16, in f32: widening::value, widening::slices, bf16::from_f32);
}

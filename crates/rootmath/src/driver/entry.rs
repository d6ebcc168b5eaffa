//! The entry points of a function. They are not generic, so they are compiled once, in this crate,
//! and a program links only those that it calls.

use cpumath_simd::Backend;

use super::kernel::{Exact, Kernel};
use super::operand::{Lane, Operand};
use crate::arith::Format;
use crate::width::Width;

/// A function of a `T` and `N` arguments of type `A`.
pub trait Function<T: Width, A: Lane<T>, const N: usize> {
    type Kernel: Kernel<T, N, Arg = A>;
    const KERNEL: Self::Kernel;

    fn one(backend: Backend, x: T, rest: [A; N]) -> T;

    /// Without `x`, works in place. All slices have the same length.
    fn many(backend: Backend, x: Option<&[T]>, rest: [Operand<'_, A>; N], out: &mut [T]);

    /// [`Kernel::short_cut`], or else [`one`](Self::one).
    #[inline(always)]
    fn value(backend: Backend, x: T, rest: [A; N]) -> T {
        match Self::KERNEL.short_cut(x, rest) {
            Some(result) => result,
            None => Self::one(backend, x, rest),
        }
    }

    /// The last tier alone, rounding to another format.
    fn exact(format: Format, x: T, rest: [A; N]) -> f64 {
        Self::KERNEL.exact(format, x.to_f64(), rest.map(A::to_double))
    }
}

/// The type of [`Function::many`].
pub type Many<T, A, const N: usize> = fn(Backend, Option<&[T]>, [Operand<'_, A>; N], &mut [T]);

/// Implements [`Function`] in `f32` and `f64`.
///
/// `entry_points!(Cbrt, 0)` is for a unit struct that is its own kernel, with the number of floats
/// after x. The long form names the kernel, the types of the later arguments, and what runs slices.
macro_rules! entry_points {
    ($function:ident, $count:literal) => {
        $crate::driver::entry_points!($function: $function = $function {}, [f32, f64; $count], $crate::driver::many);
    };
    (
        $function:ident: $kernel:ty = $value:expr, [$single:ty, $double:ty; $count:literal], $many:path
    ) => {
        $crate::driver::entry_points!(@in f32, $single, $function, $kernel, $value, $count, $many);
        $crate::driver::entry_points!(@in f64, $double, $function, $kernel, $value, $count, $many);
    };
    (@in $type:ty, $arg:ty, $function:ident, $kernel:ty, $value:expr, $count:literal, $many:path) => {
        impl $crate::driver::Function<$type, $arg, $count> for $function {
            type Kernel = $kernel;
            const KERNEL: $kernel = $value;

            #[inline(never)]
            fn one(backend: $crate::Backend, x: $type, rest: [$arg; $count]) -> $type {
                $crate::driver::one($value, backend, x, rest)
            }

            #[inline(never)]
            fn many(
                backend: $crate::Backend,
                x: Option<&[$type]>,
                rest: [$crate::driver::Operand<'_, $arg>; $count],
                out: &mut [$type],
            ) {
                $many($value, backend, x, &rest, out);
            }
        }
    };
}
pub(crate) use entry_points;

//! A function's fast tier apart from the rest, for callers that must do something between them.
//! Not part of the API.
//!
//! The drop-in for C's maths library runs the fast tier in its caller's floating-point environment, and
//! saves that environment only for the other tiers.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Mask, Simd};

pub use super::function::Callable;
use super::function::{Fast, Inputs};
use super::operand::Operand;
pub use super::precision::Precision;
use super::precision::unzip;
use super::single;

/// The fast tier on one vector: its results, and the lanes in which they are correctly rounded.
#[inline(always)]
pub fn fast<F: Callable<N, M>, S: Isa + Simd<T>, T: Precision, const N: usize, const M: usize>(
    f: F,
    inputs: Inputs<S, T, N>,
) -> (Inputs<S, T, M>, Mask<S, T>) {
    unzip(T::fast(f, inputs).finish(inputs))
}

/// The first attempts at a single value, on the one-lane token `s`, if they settle it.
#[inline(always)]
pub fn fast_single<
    F: Callable<N, M>,
    S: Isa + Simd<T>,
    T: Precision,
    const N: usize,
    const M: usize,
>(
    f: F,
    s: S,
    inputs: [T; N],
) -> Option<[T; M]> {
    if let Some(results) = single::by_one_operation(f, inputs) {
        return Some(results);
    }
    if let Some(results) = T::single(f, s, inputs) {
        return Some(results);
    }
    let (values, settled) = fast(f, single::splat(s, inputs));
    if settled.all() {
        Some(single::first_lanes(values))
    } else {
        None
    }
}

/// All the tiers, on slices of floats that have one length.
#[inline]
pub fn all<F: Callable<N, M>, T: Precision, const N: usize, const M: usize>(
    f: F,
    backend: Backend,
    inputs: [&[T]; N],
    outputs: [&mut [T]; M],
) {
    if outputs[0].len() == 1 {
        let results = T::value(f, backend, inputs.map(|x| x[0]));
        for (output, result) in outputs.into_iter().zip(results) {
            output[0] = result;
        }
    } else {
        T::slices(f, backend, &inputs.map(Operand::Slice), outputs);
    }
}

/// Declares a function with the row's name, whose result is the first argument of the calls above.
macro_rules! function {
    (
        Elementwise [$($feature:literal)?] $name:ident, $in_place:ident
        ($x:ident = $xs:tt $(, $arg:ident: $type:ident = $value:expr)*)
        -> ($($out:ident = $results:tt),+) = $($function:ident)::+, $($facts:tt)*
    ) => {
        $(#[cfg(feature = $feature)])?
        #[doc = concat!("[`", stringify!($name), "`](crate::", stringify!($name), ").")]
        #[inline(always)]
        pub fn $name() -> impl Callable<
            { [stringify!($x) $(, stringify!($arg))*].len() },
            { [$(stringify!($out)),+].len() },
        > {
            crate::$($function)::+ {}
        }
    };
    ($($other:tt)*) => {};
}
pub(crate) use function;

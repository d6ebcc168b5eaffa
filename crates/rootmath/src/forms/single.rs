//! The functions of single values.

use cpumath_simd::Backend;

use super::real::Real;
use crate::driver::{Callable, Lane};

/// The crate's functions on a chosen back end. The bits are the same on all of them.
///
/// ```
/// use rootmath::{Backend, On};
///
/// for backend in Backend::available() {
///     assert_eq!(On(backend).cbrt(2.0_f64), rootmath::cbrt(2.0));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct On(pub Backend);

/// The function of floats, on the active back end.
#[inline(always)]
pub fn single<F: Callable<N>, T: Real, const N: usize>(f: F, inputs: [T; N]) -> T {
    T::on_values(f, Backend::active, inputs.map(T::computed))[0]
}

/// The function of a float and an integer, on the active back end.
#[inline(always)]
pub fn single_with_integer<F: Callable<2>, T: Real>(f: F, x: T, n: i32) -> T {
    T::on_values(f, Backend::active, [x.computed(), n.to_lane()])[0]
}

/// Exports a row's function, and gives it a method of [`On`].
macro_rules! form {
    (
        Elementwise [$($feature:literal)?] $name:ident, $in_place:ident
        ($x:ident = [$x0:expr, $x1:expr] $(, $arg:ident: $type:ident = $value:expr)*)
        -> ($($out:ident = [$result0:expr, $result1:expr]),+) = $($function:ident)::+, $($facts:tt)*
    ) => {
        $(#[cfg(feature = $feature)])?
        crate::forms::single::form!(@export $name [] $($function)+);

        $(#[cfg(feature = $feature)])?
        #[allow(unused_parens, reason = "one output is no tuple")]
        impl crate::forms::On {
            #[doc = concat!(
                "[`", stringify!($name), "`](crate::", stringify!($name), ") on this back end, ",
                "with the same rounding and special values. Never panics.\n\n```\n",
                "let on = rootmath::On(rootmath::Backend::SCALAR);\n",
                "assert_eq!(on.", stringify!($name), "::<f32>", stringify!(($x1 $(, $value)*)), ", ",
                crate::forms::single::form!(@text $($result1),+), ");\n```"
            )]
            #[inline]
            #[must_use]
            pub fn $name<T: crate::Real>(self, $x: T $(, $arg: $type)*) -> ($(crate::forms::single::form!(@T $out)),+) {
                let lanes = [$x.computed() $(, crate::forms::single::form!(@lane $arg: $type))*];
                let [$($out),+] = T::on_values(crate::$($function)::+ {}, || self.0, lanes);
                ($($out),+)
            }
        }
    };
    (Reduction [] $name:ident(x = $x:tt) -> (out = $result:expr) = $($function:ident)::+, $($facts:tt)*) => {
        crate::forms::single::form!(@export $name [] $($function)+);

        impl crate::forms::On {
            #[doc = concat!(
                "[`", stringify!($name), "`](crate::", stringify!($name), ") on this back end, ",
                "with the same rounding and special values. Never panics.\n\n```\n",
                "let on = rootmath::On(rootmath::Backend::SCALAR);\n",
                "assert_eq!(on.", stringify!($name), "::<f32>(&", stringify!($x), "), ", stringify!($result), ");\n```"
            )]
            #[inline]
            #[must_use]
            pub fn $name<T: crate::Real>(self, x: &[T]) -> T {
                crate::$($function)::+::serial(self.0, x)
            }
        }
    };
    // The documented function is in the same module as the row's type.
    (@export $name:ident [$($module:ident)*] $type:ident) => { pub use crate::$($module::)*$name; };
    (@export $name:ident [$($module:ident)*] $next:ident $($rest:ident)+) => {
        crate::forms::single::form!(@export $name [$($module)* $next] $($rest)+);
    };
    (@T $output:ident) => { T };
    (@lane $input:ident: T) => { $input.computed() };
    (@lane $input:ident: i32) => { crate::driver::Lane::to_lane($input) };
    (@text $only:expr) => { stringify!($only) };
    (@text $($result:expr),+) => { stringify!(($($result),+)) };
    (Logits $($row:tt)*) => {};
    (LogitsReduction $($row:tt)*) => {};
}
pub(crate) use form;

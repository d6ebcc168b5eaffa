//! The sixteen functions that return one value.

use cpumath_simd::Backend;

use crate::Real;
use crate::power::{Pow, Pown, Powr, Rootn};
use crate::root::{Cbrt, Norm, Rcbrt, Rnorm, Rsqrt, Sqrt};

/// The crate's functions on a chosen back end. The bits are the same on all of them.
///
/// ```
/// use rootmath::{Backend, On};
///
/// for backend in Backend::available() {
///     assert_eq!(On(backend).cbrt(2.0_f64), rootmath::cbrt(2.0));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct On(pub Backend);

macro_rules! default_backend {
    () => {
        Backend::active()
    };
    ($backend:expr) => {
        $backend
    };
}

/// Defines each function for its default back end, and as a method of [`On`]. `sqrt` needs no back
/// end, and not asking for one lets a caller's loop vectorise.
macro_rules! functions {
    ($(
        $(#[$doc:meta])*
        fn $name:ident($($arg:ident: $type:ty),*) = |$backend:ident| $body:expr;
        example($($value:expr),*) == $result:expr;
        $(default $default:expr;)?
    )*) => {
        $(
            $(#[$doc])*
            ///
            /// Correctly rounded for every input. Never panics.
            ///
            /// ```
            #[doc = concat!(
                "assert_eq!(rootmath::", stringify!($name($($value),*)), ", ", stringify!($result), ");"
            )]
            /// ```
            #[inline]
            #[must_use]
            pub fn $name<T: Real>($($arg: $type),*) -> T {
                On(default_backend!($($default)?)).$name($($arg),*)
            }
        )*

        impl On {$(
            #[doc = concat!("[`", stringify!($name), "`] on this back end, with the same rounding")]
            /// and special values. Never panics.
            ///
            /// ```
            /// let on = rootmath::On(rootmath::Backend::SCALAR);
            #[doc = concat!("assert_eq!(on.", stringify!($name($($value),*)), ", ", stringify!($result), ");")]
            /// ```
            #[inline]
            #[must_use]
            pub fn $name<T: Real>(self, $($arg: $type),*) -> T {
                let $backend = self.0;
                $body
            }
        )*}
    };
}

functions! {
    /// The square root, √x.
    ///
    /// ±0 and +∞ give themselves. NaN and anything below zero give NaN.
    fn sqrt(x: T) = |backend| T::one_with_floats::<Sqrt, 0>(backend, x, []);
    example(2.25_f32) == 1.5;
    default Backend::SCALAR;

    /// The reciprocal square root, 1/√x.
    ///
    /// ±0 gives ±∞, and +∞ gives +0. NaN and anything below zero give NaN.
    fn rsqrt(x: T) = |backend| T::one_with_floats::<Rsqrt, 0>(backend, x, []);
    example(100.0_f32) == 0.1;

    /// The cube root, ∛x, with the sign of x.
    ///
    /// ±0, ±∞ and NaN give themselves.
    fn cbrt(x: T) = |backend| T::one_with_floats::<Cbrt, 0>(backend, x, []);
    example(-27.0_f64) == -3.0;

    /// The reciprocal cube root, 1/∛x, with the sign of x.
    ///
    /// ±0 gives ±∞, ±∞ gives ±0, and NaN gives NaN.
    fn rcbrt(x: T) = |backend| T::one_with_floats::<Rcbrt, 0>(backend, x, []);
    example(-125.0_f64) == -0.2;

    /// √(x² + y²). It overflows or underflows only if the result does.
    ///
    /// An infinite argument gives +∞, even beside NaN. Otherwise NaN gives NaN. Zeros give +0.
    fn hypot(x: T, y: T) = |backend| T::one_with_floats::<Norm, 1>(backend, x, [y]);
    example(1e300_f64, -1e-300) == 1e300;

    /// 1/√(x² + y²). It overflows or underflows only if the result does.
    ///
    /// An infinite argument gives +0, even beside NaN. Otherwise NaN gives NaN. Zeros give +∞.
    fn rhypot(x: T, y: T) = |backend| T::one_with_floats::<Rnorm, 1>(backend, x, [y]);
    example(3.0_f32, 4.0) == 0.2;

    /// √(x² + y² + z²), with the range and special values of [`hypot`].
    fn norm3d(x: T, y: T, z: T) = |backend| T::one_with_floats::<Norm, 2>(backend, x, [y, z]);
    example(2.0_f32, -3.0, 6.0) == 7.0;

    /// 1/√(x² + y² + z²), with the range and special values of [`rhypot`].
    fn rnorm3d(x: T, y: T, z: T) = |backend| T::one_with_floats::<Rnorm, 2>(backend, x, [y, z]);
    example(1.0_f64, 2.0, 2.0) == 1.0 / 3.0;

    /// √(x² + y² + z² + w²), with the range and special values of [`hypot`].
    fn norm4d(x: T, y: T, z: T, w: T) = |backend| T::one_with_floats::<Norm, 3>(backend, x, [y, z, w]);
    example(1.0_f32, 2.0, 2.0, 4.0) == 5.0;

    /// 1/√(x² + y² + z² + w²), with the range and special values of [`rhypot`].
    fn rnorm4d(x: T, y: T, z: T, w: T) = |backend| T::one_with_floats::<Rnorm, 3>(backend, x, [y, z, w]);
    example(1.0_f64, 2.0, 2.0, 4.0) == 0.2;

    /// The Euclidean length √Σx² of a slice, with the range and special values of [`hypot`].
    ///
    /// The exact length is rounded once, so the order of the elements does not matter. An empty
    /// slice gives +0.
    fn norm(x: &[T]) = |backend| T::length(backend, x, false);
    example(&[0.5_f32; 100]) == 5.0;

    /// The reciprocal length 1/√Σx² of a slice, with the range and special values of [`rhypot`].
    ///
    /// The exact value is rounded once, so the order of the elements does not matter. An empty
    /// slice gives +∞.
    fn rnorm(x: &[T]) = |backend| T::length(backend, x, true);
    example(&[1.0_f64; 100]) == 0.1;

    /// x to the power y, as IEEE 754 and C define it.
    ///
    /// The first row that matches applies:
    ///
    /// | Arguments | Result |
    /// |---|---|
    /// | y = ±0, or x = 1, even beside NaN | 1 |
    /// | any other NaN | NaN |
    /// | x = −1, y = ±∞ | 1 |
    /// | y = +∞ | +0 if \|x\| < 1, else +∞ |
    /// | y = −∞ | +∞ if \|x\| < 1, else +0 |
    /// | x = ±0 | ∞ if y < 0, else 0; with the sign of x only for an odd integer y |
    /// | x = ±∞ | 0 if y < 0, else ∞; with the sign of x only for an odd integer y |
    /// | x < 0 | NaN unless y is an integer; negative for odd y |
    fn pow(x: T, y: T) = |backend| T::one_with_floats::<Pow, 1>(backend, x, [y]);
    example(10.0_f64, -1.0) == 0.1;

    /// x to the power y, defined as exp(y·ln x).
    ///
    /// Any NaN, x < 0 (but not −0), 0⁰, ∞⁰ and 1 to the power ±∞ give NaN. The rest is
    /// [`pow`] of |x| and y.
    fn powr(x: T, y: T) = |backend| T::one_with_floats::<Powr, 1>(backend, x, [y]);
    example(9.0_f32, 1.5) == 27.0;

    /// x to the integer power n, with the special values of [`pow`].
    ///
    /// n is never rounded to `T`, so its parity always counts. n = 0 gives 1, even for NaN.
    fn pown(x: T, n: i32) = |backend| T::one_with_integer::<Pown, 1>(backend, x, [n]);
    example(2.0_f64, -1074) == 5e-324;

    /// The nth root of x. This is not `pow(x, 1.0 / n)`, which rounds the exponent first.
    ///
    /// The first row that matches applies:
    ///
    /// | Arguments | Result |
    /// |---|---|
    /// | n = 0; x is NaN; x < 0 with even n | NaN |
    /// | x = ±0 | 0 if n > 0, else ∞; with the sign of x only for odd n |
    /// | x = ±∞ | ∞ if n > 0, else 0; with the sign of x |
    /// | x < 0 with odd n | negative |
    fn rootn(x: T, n: i32) = |backend| T::one_with_integer::<Rootn, 1>(backend, x, [n]);
    example(125.0_f64, 3) == 5.0;
}

//! `softmax` and its logarithms, for `f32` and `f64`.
//!
//! Unlike the rest of the crate these are **not correctly rounded**. They have the same bits on every
//! back end, and the bounds below, where u is half of `EPSILON`, n is the length, and g is the gap between
//! the two largest elements. No finite input overflows on the way.
//!
//! | Input | [`softmax`] | [`log_softmax`] | [`log_sum_exp`] |
//! |---|---|---|---|
//! | Any NaN | All NaN | All NaN | NaN |
//! | Else any +∞ | All NaN | All NaN | +∞ |
//! | All −∞ | All NaN | All NaN | −∞ |
//! | Empty | Nothing | Nothing | −∞ |
//! | Some −∞, as in a mask | 0 there | −∞ there | They add nothing |

mod exponential;
#[cfg(feature = "rayon")]
pub mod par;
mod passes;
mod rows;

use cpumath_core::shape::check_lengths;
use cpumath_simd::{Backend, Matrix, MatrixMut};

use crate::forms::Float;

/// e^x / Σe^x for each element, written to `out`.
///
/// A normal result is within a relative (80 + log₂ n + max − x)·u, and none is above 1. The
/// [module](self) gives the special values.
///
/// # Panics
/// If the slices differ in length. Nothing is written then.
///
/// ```
/// let mut p = [0.0; 3];
/// rootmath::logits::softmax(&[1000.0_f32, 1000.0, f32::NEG_INFINITY], &mut p);
/// assert_eq!(p, [0.5, 0.5, 0.0]);
/// ```
#[inline]
#[track_caller]
pub fn softmax<T: Float>(x: &[T], out: &mut [T]) {
    On(Backend::active()).softmax(x, out);
}

/// x − log Σe^x for each element, written to `out`.
///
/// A normal result is within a relative (72 + log₂ n + g)·u, also for the largest element, whose result
/// may be tiny. The [module](self) gives the special values.
///
/// # Panics
/// If the slices differ in length. Nothing is written then.
///
/// ```
/// let mut out = [0.0; 2];
/// rootmath::logits::log_softmax(&[0.0_f64, -40.0], &mut out);
/// assert_eq!(format!("{:.3e} {}", out[0], out[1]), "-4.248e-18 -40");
/// ```
#[inline]
#[track_caller]
pub fn log_softmax<T: Float>(x: &[T], out: &mut [T]) {
    On(Backend::active()).log_softmax(x, out);
}

/// log Σe^x.
///
/// A normal result r is within (2|r| + (71 + log₂ n + g)·(r − max))·u, and is never below the largest
/// element. The [module](self) gives the special values. Never panics.
///
/// ```
/// assert_eq!(rootmath::logits::log_sum_exp(&[0.0_f64, 0.0]), std::f64::consts::LN_2);
/// ```
#[doc(alias = "logsumexp")]
#[inline]
#[must_use]
pub fn log_sum_exp<T: Float>(x: &[T]) -> T {
    On(Backend::active()).log_sum_exp(x)
}

/// [`softmax`] of each row of `x`, with its bits, accuracy and special values, written to `out`.
///
/// Rows of up to 64 columns are done several to a register.
///
/// # Panics
/// If the matrices differ in shape. Nothing is written then.
///
/// ```
/// use cpumath_simd::{Matrix, MatrixMut};
///
/// let (x, mut p) = ([3.0_f32, 3.0, 0.0, f32::NEG_INFINITY], [0.0; 4]);
/// rootmath::logits::softmax_rows(Matrix::new(&x, 2, 2).unwrap(), MatrixMut::new(&mut p, 2, 2).unwrap());
/// assert_eq!(p, [0.5, 0.5, 1.0, 0.0]);
/// ```
#[inline]
#[track_caller]
pub fn softmax_rows<T: Float>(x: Matrix<'_, T>, out: MatrixMut<'_, T>) {
    On(Backend::active()).softmax_rows(x, out);
}

/// [`softmax_rows`] in place of `m`, with the same bits. Never panics.
///
/// ```
/// let mut x = [3.0_f32, 3.0, 0.0, f32::NEG_INFINITY];
/// rootmath::logits::softmax_rows_in_place(cpumath_simd::MatrixMut::new(&mut x, 2, 2).unwrap());
/// assert_eq!(x, [0.5, 0.5, 1.0, 0.0]);
/// ```
#[inline]
pub fn softmax_rows_in_place<T: Float>(m: MatrixMut<'_, T>) {
    On(Backend::active()).softmax_rows_in_place(m);
}

/// [`log_softmax`] of each row of `x`, with its bits, accuracy and special values, written to `out`.
///
/// Rows of up to 64 columns are done several to a register.
///
/// # Panics
/// If the matrices differ in shape. Nothing is written then.
///
/// ```
/// use cpumath_simd::{Matrix, MatrixMut};
///
/// let (x, mut out) = ([1000.0_f32, 0.0, 0.0, 500.0], [0.0; 4]);
/// rootmath::logits::log_softmax_rows(Matrix::new(&x, 2, 2).unwrap(), MatrixMut::new(&mut out, 2, 2).unwrap());
/// assert_eq!(out, [0.0, -1000.0, -500.0, 0.0]);
/// ```
#[inline]
#[track_caller]
pub fn log_softmax_rows<T: Float>(x: Matrix<'_, T>, out: MatrixMut<'_, T>) {
    On(Backend::active()).log_softmax_rows(x, out);
}

/// [`log_softmax_rows`] in place of `m`, with the same bits. Never panics.
///
/// ```
/// let mut x = [1000.0_f32, 0.0, 0.0, 500.0];
/// rootmath::logits::log_softmax_rows_in_place(cpumath_simd::MatrixMut::new(&mut x, 2, 2).unwrap());
/// assert_eq!(x, [0.0, -1000.0, -500.0, 0.0]);
/// ```
#[inline]
pub fn log_softmax_rows_in_place<T: Float>(m: MatrixMut<'_, T>) {
    On(Backend::active()).log_softmax_rows_in_place(m);
}

/// This module's functions on a chosen back end. The bits are the same on all of them.
///
/// ```
/// use rootmath::{Backend, logits};
///
/// assert_eq!(logits::On(Backend::SCALAR).log_sum_exp(&[1000.0_f32, 0.0]), 1000.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct On(pub Backend);

/// Gives a row of the catalogue its in-place form and its methods of [`On`].
macro_rules! form {
    (
        Logits $feature:tt $name:ident, $in_place:ident(x = $x:tt) -> (out = $result:tt)
        = $($passes:ident)::+; $($facts:tt)*
    ) => {
        #[doc = concat!(
            "[`", stringify!($name), "`] in place of `x`, with the same bits. Never panics.\n\n```\n",
            "let mut x: [f32; 2] = ", stringify!($x), ";\nrootmath::logits::", stringify!($in_place), "(&mut x);\n",
            "assert_eq!(x, ", stringify!($result), ");\n```"
        )]
        #[inline]
        pub fn $in_place<T: Float>(x: &mut [T]) {
            On(Backend::active()).$in_place(x);
        }

        impl On {
            #[doc = concat!("[`", stringify!($name), "`] on this back end. Its accuracy, special values and example apply.")]
            ///
            /// # Panics
            /// If the slices differ in length. Nothing is written then.
            #[inline]
            #[track_caller]
            pub fn $name<T: Float>(self, x: &[T], out: &mut [T]) {
                check_lengths(("x", x.len()), ("out", out.len()));
                crate::$($passes)::+.run(self.0, Some(x), out);
            }

            #[doc = concat!("[`", stringify!($in_place), "`] on this back end. Its accuracy, special values and example apply.")]
            #[inline]
            pub fn $in_place<T: Float>(self, x: &mut [T]) {
                crate::$($passes)::+.run(self.0, None, x);
            }
        }
    };
    (LogitsReduction $feature:tt $name:ident $inputs:tt -> $outputs:tt = $($passes:ident)::+; $($facts:tt)*) => {
        impl On {
            #[doc = concat!("[`", stringify!($name), "`] on this back end. Its accuracy, special values and example apply.")]
            #[inline]
            #[must_use]
            pub fn $name<T: Float>(self, x: &[T]) -> T {
                crate::$($passes)::+.run(self.0, x)
            }
        }
    };
    ($other:ident $($row:tt)*) => {};
}
crate::for_each_function!(form);

/// Gives [`On`] the forms of a function over rows.
macro_rules! over_rows {
    ($name:ident, $in_place:ident = $passes:ident) => {
        impl On {
            #[doc = concat!("[`", stringify!($name), "`] on this back end. Its accuracy, special values and example apply.")]
            ///
            /// # Panics
            /// If the matrices differ in shape. Nothing is written then.
            #[inline]
            #[track_caller]
            pub fn $name<T: Float>(self, x: Matrix<'_, T>, out: MatrixMut<'_, T>) {
                rows::check_shapes(&x, &out);
                rows::$passes.run(self.0, Some(x), out);
            }

            #[doc = concat!("[`", stringify!($in_place), "`] on this back end. Its accuracy, special values and example apply.")]
            #[inline]
            pub fn $in_place<T: Float>(self, m: MatrixMut<'_, T>) {
                rows::$passes.run(self.0, None, m);
            }
        }
    };
}
over_rows!(softmax_rows, softmax_rows_in_place = SOFTMAX);
over_rows!(log_softmax_rows, log_softmax_rows_in_place = LOG_SOFTMAX);

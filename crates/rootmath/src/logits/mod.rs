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
mod passes;

use cpumath_core::shape::check_lengths;
use cpumath_simd::Backend;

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

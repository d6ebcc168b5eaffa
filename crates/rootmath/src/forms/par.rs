//! The threaded forms.

use cpumath_simd::Backend;
use cpumath_simd::threads::{self, piece_len};

use super::real::Real;
use crate::driver::{Callable, Operand};

/// This module's functions on a chosen back end. The bits are the same on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct On(pub Backend);

/// A serial function on slices.
type Serial<'a, T, const N: usize, const M: usize> =
    &'a (dyn Fn(&[Operand<'_, T>; N], [&mut [T]; M]) + Sync);

impl On {
    #[inline(always)]
    pub(crate) fn run<F: Callable<N, M>, T: Real, const N: usize, const M: usize>(
        self,
        f: F,
        grain: usize,
        inputs: &[Operand<'_, T>; N],
        outputs: [&mut [T]; M],
    ) {
        match piece_len(outputs[0].len(), grain) {
            None => T::on_slices(f, self.0, inputs, outputs),
            Some(piece) => spread(
                &|inputs, outputs| T::on_slices(f, self.0, inputs, outputs),
                piece,
                inputs,
                outputs,
            ),
        }
    }
}

#[inline(never)]
fn spread<T: Real, const N: usize, const M: usize>(
    serial: Serial<'_, T, N, M>,
    piece: usize,
    inputs: &[Operand<'_, T>; N],
    outputs: [&mut [T]; M],
) {
    threads::for_each(outputs, piece, |start, outputs| {
        serial(
            &inputs.map(|input| input.part(start..start + outputs[0].len())),
            outputs,
        );
    });
}

/// Gives a row its threaded forms.
macro_rules! form {
    (Elementwise $($row:tt)*) => { crate::forms::slice::form!(@in par Elementwise $($row)*); };
    (Reduction [] $name:ident(x = $x:tt) -> (out = $result:expr) = $($function:ident)::+, $grain:expr; $($facts:tt)*) => {
        #[doc = concat!(
            "[`", stringify!($name), "`](crate::", stringify!($name), ") on several threads: correctly ",
            "rounded, with the same special values. Never panics.\n\n```\n",
            "assert_eq!(rootmath::par::", stringify!($name), "::<f32>(&", stringify!($x), "), ", stringify!($result), ");\n```"
        )]
        #[must_use]
        pub fn $name<T: crate::Real>(x: &[T]) -> T {
            On(crate::Backend::active()).$name(x)
        }

        impl On {
            #[doc = concat!(
                "[`", stringify!($name), "`] on this back end, with the same rounding and special values. ",
                "Never panics.\n\n```\nlet on = rootmath::par::On(rootmath::Backend::SCALAR);\n",
                "assert_eq!(on.", stringify!($name), "::<f32>(&", stringify!($x), "), ", stringify!($result), ");\n```"
            )]
            #[must_use]
            pub fn $name<T: crate::Real>(self, x: &[T]) -> T {
                match cpumath_simd::threads::piece_len(x.len(), $grain) {
                    None => crate::$($function)::+::serial(self.0, x),
                    Some(piece) => crate::$($function)::+::in_pieces(self.0, x, piece),
                }
            }
        }
    };
    ($other:ident $($row:tt)*) => {};
}
pub(crate) use form;

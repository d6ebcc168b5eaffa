//! The way into a function's compiled code.

use cpumath_simd::Backend;
use cpumath_simd::vector::Token;

use super::operand::Operand;
use crate::arith::Format;
use crate::width::Width;

/// The entry points of a function of `N` inputs and `M` outputs, which
/// [`entry_points!`](super::entry_points::entry_points) writes. They are not generic, so they are
/// compiled once, in this crate, and a program links only those that it calls.
///
/// All the slices of one call have the same length.
pub trait Entry<const N: usize, const M: usize = 1>: Copy {
    fn value_f32(self, backend: Backend, inputs: [f32; N]) -> [f32; M];
    fn value_f64(self, backend: Backend, inputs: [f64; N]) -> [f64; M];

    fn slices_f32(self, backend: Backend, inputs: &[Operand<'_, f32>; N], outputs: [&mut [f32]; M]);
    fn slices_f64(self, backend: Backend, inputs: &[Operand<'_, f64>; N], outputs: [&mut [f64]; M]);

    /// The middle and last tiers alone, on slices that are not empty.
    fn slow_f32(self, backend: Backend, inputs: &[Operand<'_, f32>; N], outputs: [&mut [f32]; M]);
    fn slow_f64(self, backend: Backend, inputs: &[Operand<'_, f64>; N], outputs: [&mut [f64]; M]);

    /// [`last_tier`](super::last_tier).
    fn exact(self, format: Format, inputs: [f64; N]) -> [f64; M];

    /// [`ties::apply`](super::ties::apply).
    #[cfg(feature = "half")]
    fn ties(
        self,
        backend: Backend,
        midpoints: crate::arith::Midpoints,
        inputs: &[Operand<'_, f32>; N],
        results: [&mut [f32]; M],
    ) -> bool;

    /// Runs a loop with the back end's instructions, out of line, where a profiler shows the function's name.
    fn enter<S: Token, R>(s: S, f: impl FnOnce() -> R) -> R;
}

/// Picks the entry points for this type.
pub trait Compiled: Width {
    fn value<F: Entry<N, M>, const N: usize, const M: usize>(
        f: F,
        backend: Backend,
        inputs: [Self; N],
    ) -> [Self; M];
    fn slices<F: Entry<N, M>, const N: usize, const M: usize>(
        f: F,
        backend: Backend,
        inputs: &[Operand<'_, Self>; N],
        outputs: [&mut [Self]; M],
    );
    fn slow<F: Entry<N, M>, const N: usize, const M: usize>(
        f: F,
        backend: Backend,
        inputs: &[Operand<'_, Self>; N],
        outputs: [&mut [Self]; M],
    );
}

macro_rules! compiled {
    ($type:ty: $value:ident, $slices:ident, $slow:ident) => {
        impl Compiled for $type {
            #[inline(always)]
            fn value<F: Entry<N, M>, const N: usize, const M: usize>(
                f: F,
                backend: Backend,
                inputs: [Self; N],
            ) -> [Self; M] {
                f.$value(backend, inputs)
            }
            compiled!(@ slices = $slices);
            compiled!(@ slow = $slow);
        }
    };
    (@ $name:ident = $entry:ident) => {
        #[inline(always)]
        fn $name<F: Entry<N, M>, const N: usize, const M: usize>(
            f: F,
            backend: Backend,
            inputs: &[Operand<'_, Self>; N],
            outputs: [&mut [Self]; M],
        ) {
            f.$entry(backend, inputs, outputs);
        }
    };
}

compiled!(f32: value_f32, slices_f32, slow_f32);
compiled!(f64: value_f64, slices_f64, slow_f64);

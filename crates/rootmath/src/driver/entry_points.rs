//! The macro that compiles a function.

pub use super::slow::{slow_f32, slow_f64};
pub use super::sweep::slices;

/// `entry_points!(hypot(x, y) -> (out) = crate::Norm)` implements [`Entry`](super::Entry) for that type,
/// in a module `hypot`.
macro_rules! entry_points {
    ($name:ident($($input:ident),+) -> ($($output:ident),+) = $function:ty) => {
        // The module names the function in a profile. It is also the unit in which rustc divides the crate:
        // in one unit, all functions would compile on one thread and be linked with each other's constants.
        mod $name {
            use cpumath_simd::Backend;
            use cpumath_simd::vector::Token;
            use $crate::arith::Format;
            use $crate::driver::entry_points::{entry_points, slices, slow_f32, slow_f64};
            use $crate::driver::{Entry, Operand, last_tier, single};

            const N: usize = [$(stringify!($input)),+].len();
            const M: usize = [$(stringify!($output)),+].len();

            impl Entry<N, M> for $function {
                entry_points!(@value value_f32, f32, $name($($input),+) -> ($($output),+) = $function);
                entry_points!(@value value_f64, f64, $name($($input),+) -> ($($output),+) = $function);
                entry_points!(@slices slices_f32, f32, slices);
                entry_points!(@slices slices_f64, f64, slices);
                entry_points!(@slices slow_f32, f32, slow_f32);
                entry_points!(@slices slow_f64, f64, slow_f64);

                #[inline(never)]
                fn exact(self, format: Format, inputs: [f64; N]) -> [f64; M] {
                    last_tier(self, format, inputs)
                }

                #[cfg(feature = "half")]
                fn ties(
                    self,
                    backend: Backend,
                    midpoints: $crate::arith::Midpoints,
                    inputs: &[Operand<'_, f32>; N],
                    results: [&mut [f32]; M],
                ) -> bool {
                    $crate::driver::ties::apply(self, backend, midpoints, inputs, results)
                }

                #[inline(always)]
                fn enter<S: Token, R>(s: S, f: impl FnOnce() -> R) -> R {
                    cpumath_simd::enter_here!(s: S, f)
                }
            }
        }
    };
    // Floats travel in vector registers only as scalars or tuples. Arrays would take integer registers.
    (@value $method:ident, $type:ty, $name:ident($($input:ident),+) -> ($($output:ident),+) = $function:ty) => {
        #[inline(always)]
        fn $method(self, backend: Backend, [$($input),+]: [$type; N]) -> [$type; M] {
            #[inline(never)]
            fn $name(
                f: $function,
                backend: Backend,
                $($input: $type),+
            ) -> ($(entry_points!(@type $output $type),)+) {
                let [$($output),+] = single::on_backend(f, backend, [$($input),+]);
                ($($output,)+)
            }
            $name(self, backend, $($input),+).into()
        }
    };
    (@type $output:ident $type:ty) => { $type };
    (@slices $method:ident, $type:ty, $body:ident) => {
        #[inline(never)]
        fn $method(self, backend: Backend, inputs: &[Operand<'_, $type>; N], outputs: [&mut [$type]; M]) {
            $body(self, backend, inputs, outputs);
        }
    };
}
pub(crate) use entry_points;

/// [`entry_points!`] for a row of the catalogue.
macro_rules! of_row {
    (
        Elementwise [$($feature:literal)?] $name:ident, $in_place:ident
        ($x:ident = $xs:tt $(, $arg:ident: $type:ident = $value:expr)*)
        -> ($($out:ident = $results:tt),+) = $($function:ident)::+, $($facts:tt)*
    ) => {
        $(#[cfg(feature = $feature)])?
        crate::driver::entry_points::entry_points!($name($x $(, $arg)*) -> ($($out),+) = crate::$($function)::+);
    };
    ($($other:tt)*) => {};
}
pub(crate) use of_row;

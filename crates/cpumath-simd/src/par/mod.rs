//! Threaded forms of the kernels, with the serial bits for any number of threads.
//!
//! They run in the caller's rayon pool: the one it is inside, or else the global one, which rayon
//! starts on first use. Work on less than 1 MiB stays on the calling thread, or less than 10 MiB
//! if that thread is outside the pool. Inside it, packed weights are divided from 256 KiB on. Dividing work allocates a little memory.
//!
//! ```
//! let x = vec![0.1f32; 1_000_000];
//! assert_eq!(cpumath_simd::par::sum(&x), cpumath_simd::sum(&x));
//! ```

mod split;

use cpumath_core::kernels::check_bounds;
use cpumath_core::{AsFactor, Csr, Factor, Matrix, MatrixMut, Packed, Sparse};

use crate::backend::Backend;
use crate::entries::{self, Element, Float};
use crate::sizes::{self, Length, check_sizes, given};

/// The threaded forms on a chosen back end.
///
/// ```
/// use cpumath_simd::{Backend, par};
///
/// assert_eq!(par::On(Backend::SCALAR).sum(&[1.0f32, 2.0]), 3.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct On(pub Backend);

macro_rules! threaded {
    ($($bound:ident for $types:tt {$(
        $name:ident $parameters:tt $(-> $result:ty)? { $($checks:tt)* } $(panics $error:ident)?
            $(par $how:ident $cut:tt)?;
    )*})*) => {$($(
        threaded!(@ $bound $name $parameters [$($result)?] { $($checks)* } $($how $cut)?);
    )*)*};
    (@ $bound:ident $name:ident $parameters:tt $result:tt $checks:tt) => {};
    (
        @ $bound:ident $name:ident($($(#[$convert:ident])? $argument:ident: $type:ty $([$($size:ident)*])?),* $(; $watch:ident: $watch_type:ty)?)
        [$($result:ty)?] { $($check:expr)? } $how:ident($($cut:ident),* $(; $whole:ident)?)
    ) => {
        #[doc = concat!(
            "[`", stringify!($name), "`](crate::", stringify!($name), ") on several threads, with ",
            "the same bits for every input. Its panics and example apply."
        )]
        #[inline]
        #[track_caller]
        pub fn $name<T: $bound>($($argument: given!([$($convert)?] $type)),*) $(-> $result)? {
            On(Backend::active()).$name($($argument),*)
        }

        impl On {
            #[doc = concat!(
                "[`", stringify!($name), "`](crate::", stringify!($name), ") on several threads ",
                "and this back end, with the same bits for every input. Its panics and example apply."
            )]
            #[inline]
            #[track_caller]
            pub fn $name<T: $bound>(self, $($argument: given!([$($convert)?] $type)),*) $(-> $result)? {
                $($(let $argument = $argument.$convert();)?)*
                $($check;)?
                check_sizes!($($argument [$($($size)*)?])*);
                split::$how(($($cut,)*), $($whole,)? |($($cut,)*) $(, $watch)?| {
                    entries::$name::on(self.0, $($argument,)* $($watch)?)
                })
            }
        }
    };
}

crate::__with_kernels!(threaded);

macro_rules! packed {
    ($($name:ident adds: $adds:literal),*) => {$(
        #[doc = concat!(
            "[`", stringify!($name), "`](crate::", stringify!($name), ") on several threads, with ",
            "the same bits for every input. Its panics and example apply."
        )]
        #[inline]
        #[track_caller]
        pub fn $name<A: Element<Wide = T::Wide>, T: Element>(
            a: impl AsFactor<A>, b: &Packed<T>, c: MatrixMut<'_, T::Wide>,
        ) {
            On(Backend::active()).$name(a, b, c)
        }

        impl On {
            #[doc = concat!(
                "[`", stringify!($name), "`](crate::", stringify!($name), ") on several threads ",
                "and this back end, with the same bits for every input. Its panics and example apply."
            )]
            #[inline]
            #[track_caller]
            pub fn $name<A: Element<Wide = T::Wide>, T: Element>(
                self, a: impl AsFactor<A>, b: &Packed<T>, c: MatrixMut<'_, T::Wide>,
            ) {
                let a = a.as_factor();
                a.check_product((b.rows(), b.cols()), &c);
                split::packed_product(a, b.columns(), c, $adds, |a: Factor<'_, A>, b, c| {
                    entries::matmul_columns::on(self.0, &a.into(), b, c, $adds)
                })
            }
        }
    )*};
}

packed!(matmul_packed adds: false, matmul_packed_add adds: true);

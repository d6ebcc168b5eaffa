//! Threaded forms of the kernels, with the serial bits for any number of threads.
//!
//! They run in the caller's rayon pool: the one it is inside, or else the global one, which rayon
//! starts on first use. Work on less than 1 MiB stays on the calling thread, or less than 10 MiB
//! if that thread is outside the pool. Dividing work allocates a little memory.
//!
//! ```
//! let x = vec![0.1f32; 1_000_000];
//! assert_eq!(cpumath_simd::par::sum(&x), cpumath_simd::sum(&x));
//! ```

mod split;

use cpumath_core::kernels::check_bounds;
use cpumath_core::{Csr, Matrix, MatrixMut, Sparse};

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

//! Each kernel as a method of [`Backend`], which checks the arguments and calls the entry point.

use core::fmt::Display;

use cpumath_core::kernels::check_bounds;
use cpumath_core::{Csr, Matrix, MatrixMut, ShapeError, Sparse};

use crate::backend::Backend;
use crate::entries::{self, Element, Float};
use crate::sizes::{self, Length, check_sizes, given};

macro_rules! methods {
    ($($bound:ident for $types:tt {$(
        $name:ident($($(#[$convert:ident])? $argument:ident: $type:ty $([$($size:ident)*])?),* $(; $watch:ident: $watch_type:ty)?)
            $(-> $result:ty)? { $($check:expr)? } $(panics $error:ident)? $(par $how:ident $cut:tt)?;
    )*})*) => {
        impl Backend {$($(
            #[doc = concat!(
                "[`", stringify!($name), "`](crate::", stringify!($name), ") on this back end. ",
                "Its accuracy, special values, panics and example apply."
            )]
            #[inline]
            #[track_caller]
            pub fn $name<T: $bound>(self, $($argument: given!([$($convert)?] $type)),*) $(-> $result)? {
                $($(let $argument = $argument.$convert();)?)*
                $($check;)?
                check_sizes!($($argument [$($($size)*)?])*);
                $(let $watch = None;)?
                $(or_panic::<$error>)?(entries::$name::on(self, $($argument,)* $($watch)?))
            }
        )*)*}
    };
}

crate::__with_kernels!(methods);

#[inline(always)]
#[track_caller]
fn or_panic<E: Display>(result: Result<(), E>) {
    if let Err(error) = result {
        panic!("{error}");
    }
}

//! The C form of each row of the kernels' list.

use cpumath_simd::dispatch;

use crate::declaration::Declaration;
use crate::outcome::{Error, Result};

/// What the rows' check of that name asserts.
#[inline(always)]
fn check_bounds<T: PartialOrd>(lo: T, hi: T) -> Result<()> {
    if lo <= hi {
        Ok(())
    } else {
        Err(Error::Argument)
    }
}

/// The value of a row's check. One that compares shapes gives `()`: C names each size once, so it cannot fail.
trait Checked {
    fn verdict(self) -> Result<()>;
}

impl Checked for () {
    #[inline(always)]
    fn verdict(self) -> Result<()> {
        Ok(())
    }
}

impl Checked for Result<()> {
    #[inline(always)]
    fn verdict(self) -> Self {
        self
    }
}

/// A kernel in one type. The arguments come twice, as `export!` needs their types as plain tokens.
macro_rules! kernel {
    // An index can be bad, and a NaN could not tell that from a NaN in the data. So C gets a status.
    ($array:literal, $_:literal, $all:ident, $name:ident $names:tt ($s:ident: Sparse $($arguments:tt)*) [T] [] [] $how:tt) => {
        export!($all, $name, [stringify!($name), $array], "", Any, ($s: Sparse $($arguments)*, result: &mut T) -> () |backend| {
            *result = backend.$name $names;
            Ok(())
        })
    };
    // The public function would panic, but the raw kernel returns its error.
    ($array:literal, $_:literal, $all:ident, $name:ident ($($names:ident),*) $arguments:tt [] [] [$error:ident] $how:tt) => {
        export!($all, $name, [stringify!($name), $array], "", Any, $arguments -> () |backend| {
            Ok(dispatch!(backend, s => cpumath_core::kernels::$name(s, $($names),*))?)
        })
    };
    ($array:literal, $_:literal, $all:ident, $name:ident $names:tt $arguments:tt $result:tt $check:tt [] [each]) => {
        kernel!(@ Elementwise $array, $all, $name $names $arguments $result $check)
    };
    ($array:literal, $_:literal, $all:ident, $name:ident $names:tt $arguments:tt $result:tt $check:tt [] $how:tt) => {
        kernel!(@ Any $array, $all, $name $names $arguments $result $check)
    };
    (@ $dependence:ident $array:literal, $all:ident, $name:ident $names:tt $arguments:tt [$($result:tt)*] [$($check:expr)?]) => {
        export!($all, $name, [stringify!($name), $array], "", $dependence, $arguments -> result!($($result)*) |backend| {
            $(Checked::verdict($check)?;)?
            Ok(backend.$name $names)
        })
    };
}

macro_rules! result {
    () => { () };
    (Option $($type:ident)+) => { Option<plain!($($type)+)> };
    ($($type:ident)+) => { plain!($($type)+) };
}

#[allow(clippy::unit_arg, reason = "a kernel may or may not return a value")]
pub fn declarations() -> Vec<&'static Declaration> {
    let mut all = Vec::new();
    macro_rules! list {
        ($($bound:ident for $types:tt {$(
            $name:ident $arguments:tt $(-> $($outer:ident)::+ $(<$($inner:ident)::+>)?)?
                { $($check:expr)? } $(panics $error:ident)? $(par $how:ident $cut:tt)?;
        )*})*) => {$($(
            row!($bound $name $arguments $arguments [$($($outer)+ $($($inner)+)?)?] [$($check)?] [$($error)?] [$($how)?]);
        )*)*};
    }
    macro_rules! row {
        (
            $bound:ident $name:ident
            ($($(#[$convert:ident])? $argument:ident: $type:ty $([$($size:ident)*])?),* $(; $watch:ident: $watch_type:ty)?)
            $($rest:tt)*
        ) => {
            for_each_type!($bound, kernel!(all, $name ($($argument),*) $($rest)*));
        };
    }
    cpumath_simd::__with_kernels!(list);
    all
}

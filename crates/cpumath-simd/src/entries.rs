//! The entry points: for each kernel and element type, a table with a function for each back end.
//!
//! The tables are statics, so the kernels are compiled once, here, and a call from another crate is
//! one load and one indirect jump. A call refers to its own table alone, so the linker drops the
//! kernels that a program does not use.

// An entry point has its back end's target features and makes its own token. Safe code would need a
// second dispatch to get the token from a `Backend`, and a second call to get the features.
#![allow(unsafe_code)]
#![allow(
    non_camel_case_types,
    non_snake_case,
    reason = "named after kernels and tokens"
)]
#![cfg_attr(
    not(feature = "alloc"),
    allow(dead_code, reason = "nothing can be packed")
)]

use cpumath_core::kernels::{self, watched::Watch};
use cpumath_core::vector::Lanes;
use cpumath_core::{AnyFactor, Csr, Factor, Matrix, MatrixMut, PackedColumns, ShapeError, Sparse};

use crate::backend::Backend;
use crate::backends::{self, SLOTS};

/// `f32` or `f64`. Sealed.
pub trait Float: cpumath_core::Float + Element + sealed::Float {}

/// What a sum can read: `f32` or `f64`, and with the `half` feature `f16` or `bf16`. Sealed.
///
/// Arithmetic is done in `T::Wide`, which is `f32` for the half types and otherwise `T`.
pub trait Element: cpumath_core::Element + sealed::Element {}

macro_rules! entries {
    ($($bound:ident for $types:tt {$(
        $name:ident($($(#[$convert:ident])? $argument:ident: $type:ty $([$($size:ident)*])?),* $(; $watch:ident: $watch_type:ty)?)
            $(-> $result:ty)? { $($checks:tt)* } $(panics $error:ident)? $(par $how:ident $cut:tt)?;
    )*})*) => {
        #[allow(type_alias_bounds, reason = "the bound gives `T::Wide` its meaning")]
        mod table {
            use super::*;

            $($(pub type $name<T: cpumath_core::$bound> = [
                unsafe fn($($type,)* $($watch_type)?) $(-> $result)? $(-> Result<(), $error>)?;
                SLOTS
            ];)*)*

            $(#[allow(missing_debug_implementations, reason = "it is sealed")]
            pub struct $bound<T: cpumath_core::$bound> {
                $(pub(super) $name: &'static $name<T>,)*
            })*
        }

        mod sealed {$(
            pub trait $bound: cpumath_core::$bound {
                const TABLES: super::table::$bound<Self>;
            }
        )*}

        $($(
            pub(crate) enum $name {}

            impl $name {
                /// Runs the kernel, without the checks of its row.
                #[inline(always)]
                pub(crate) fn on<T: $bound>(
                    backend: Backend, $($argument: $type,)* $($watch: $watch_type)?
                ) $(-> $result)? $(-> Result<(), $error>)? {
                    let table = const { <T as sealed::$bound>::TABLES.$name };
                    // SAFETY: the entry needs only the instructions that `backend` proves.
                    unsafe { table[usize::from(backend.token().slot())]($($argument,)* $($watch)?) }
                }
            }

            __with_backends! { [compile] (
                $name, $bound, ($($argument: $type,)* $($watch: $watch_type)?)
                [$($result)? $(Result<(), $error>)?],
                |token| kernels::$($watch::)?$name(token, $($argument,)* $($watch)?)
            )}
        )*)*

        $(implement!($bound for $types: [$($name)*]);)*
    };
}

/// Defines one kernel's entry points.
macro_rules! compile {
    (
        ($name:ident, $bound:ident, $parameters:tt $result:tt, |$s:ident| $body:expr)
        $($token:ident $label:tt ($targets:meta) $built:tt { $($field:ident: $feature:tt),* })*
    ) => {
        compile!(@ $name, $bound, $parameters $result, Scalar, {
            let $s = backends::Scalar;
            $body
        });
        // With the features on the entry itself, a kernel's `enter` costs no second call.
        $(#[cfg($targets)]
        compile!(@ $name, $bound, $parameters $result, $token $($feature)*, {
            // SAFETY: only `on` calls this, with a `Backend` that holds the real token.
            let $s = unsafe { backends::$token::new_unchecked() };
            $body
        });)*
    };
    (
        @ $name:ident, $bound:ident, $parameters:tt [$($result:ty)?],
        $token:ident $($feature:literal)*, $body:block
    ) => {
        impl $name {
            $(#[target_feature(enable = $feature)])*
            fn $token<T: cpumath_core::$bound> $parameters $(-> $result)?
            where
                backends::$token: Lanes<T::Wide>,
            $body
        }
    };
}

/// Implements a public trait and its sealed half for each element type.
macro_rules! implement {
    ($bound:ident for [$($(#[$condition:meta])? $type:ty),*]: $names:tt) => {
        $($(#[$condition])? implement!(@ $bound, $type, $names);)*
    };
    (@ $bound:ident, $type:ty, [$($name:ident)*]) => {
        impl $bound for $type {}

        impl sealed::$bound for $type {
            const TABLES: table::$bound<Self> = table::$bound {$(
                $name: {
                    static TABLE: table::$name<$type> = __with_backends!([slots]($name, $type));
                    &TABLE
                },
            )*};
        }
    };
}

macro_rules! slots {
    (($name:ident, $type:ty) $($token:ident $label:tt ($targets:meta) $built:tt $features:tt)*) => {
        [$name::Scalar::<$type>, $(#[cfg($targets)] $name::$token::<$type>,)*]
    };
}

/// Adds the kernel behind the packed products. They are not in the list, as they take two element types.
macro_rules! with_packed {
    (Float for $floats:tt $float_rows:tt Element for $elements:tt { $($rows:tt)* }) => {
        entries! {
            Float for $floats $float_rows
            Element for $elements {
                $($rows)*
                matmul_columns(a: &AnyFactor<'_, T::Wide>, b: PackedColumns<'_, T>, c: MatrixMut<'_, T::Wide>,
                    adds: bool) {};
            }
        }
    };
}

crate::__with_kernels!(with_packed);

//! The macros that turn a row of the table into exported symbols.
//!
//! The symbols have no version. The dynamic linker then takes them for any version that a program asks
//! for, which covers both of those that glibc has of `exp`, `log`, `pow` and others.

/// Exports one function under each of the names.
macro_rules! export {
    ([$($name:expr),* $(,)?] $attributes:tt fn $parameters:tt -> $result:ty $body:block) => {
        $(crate::export::export!(@one $name, $attributes $parameters $result $body);)*
    };
    (@one $name:expr, [$($attribute:meta),*] $parameters:tt $result:ty $body:block) => {
        const _: () = {
            $(#[$attribute])*
            #[unsafe(export_name = $name)]
            #[allow(improper_ctypes_definitions, reason = "the target features decide how vectors are passed")]
            unsafe extern "C" fn exported $parameters -> $result $body
        };
    };
}

/// [`export!`] in both types, which `T` stands for. A name is the two texts around the type's suffix.
/// Those in `standard` also get the suffixes of `_Float32`, `_Float64` and `_Float32x`.
macro_rules! export_scalar {
    (standard [$($front:expr, $back:expr);*] old [$($old:expr, $end:expr);*] $($function:tt)*) => {
        const _: () = {
            type T = f32;
            crate::export::export!(
                [$(concat!($front, "f", $back), concat!($front, "f32", $back),)* $(concat!($old, "f", $end),)*]
                [] $($function)*
            );
        };
        const _: () = {
            type T = f64;
            crate::export::export!(
                [
                    $(concat!($front, $back), concat!($front, "f64", $back), concat!($front, "f32x", $back),)*
                    $(concat!($old, $end),)*
                ]
                [] $($function)*
            );
        };
    };
}

/// Declares `Of<f32>` and `Of<f64>` as the [`Function`](crate::function::Function)s of this name, given the
/// quiet ranges of each input. `$call` calls glibc's symbol, whose name ends with `$back`.
macro_rules! define {
    ($name:ident<$n:tt, $m:tt>($($ranges:expr),+)) => {
        crate::export::define!($name<$n, $m>($($ranges),+), "", crate::system::Symbol::call);
    };
    ($name:ident<$n:tt, $m:tt>($($ranges:expr),+), $back:literal, $call:path) => {
        pub struct Of<T>(T);
        crate::export::define!(@in f32, $name<$n, $m>, [$($ranges[0]),+], concat!(stringify!($name), "f", $back, "\0"), $call);
        crate::export::define!(@in f64, $name<$n, $m>, [$($ranges[1]),+], concat!(stringify!($name), $back, "\0"), $call);
    };
    (@in $type:ty, $name:ident<$n:tt, $m:tt>, $ranges:expr, $symbol:expr, $call:path) => {
        impl crate::function::Function<$n, $m> for Of<$type> {
            type Number = $type;

            const QUIET: crate::quiet::Quiet<$n> = crate::quiet::Quiet {
                ranges: $ranges,
                is_power: matches!(stringify!($name).as_bytes(), b"pow"),
            };
            const CAREFUL: &crate::careful::Careful<$type, $n, $m> = &crate::careful::Careful {
                all_tiers: |backend, x, out| rootmath::tiers::all(Self::tiers(), backend, x, out),
                rules: crate::careful::rules_of(stringify!($name)),
                system: |x| {
                    static SYMBOL: crate::system::Symbol = crate::system::Symbol::new($symbol);
                    // SAFETY: glibc's function of this name has the prototype that the row gives.
                    unsafe { $call(&SYMBOL, x) }
                },
            };

            #[inline(always)]
            fn tiers() -> impl rootmath::tiers::Callable<$n, $m> {
                rootmath::tiers::$name()
            }
        }
    };
}

/// Exports the vector forms of `Of`, at four widths in both types. `$shape` has a "v" for each input.
macro_rules! export_vectors {
    ($name:ident $inputs:tt, $shape:literal) => {
        #[cfg(target_arch = "x86_64")]
        mod vector_forms {
            use std::arch::x86_64::{__m128, __m256, __m512};

            use crate::export::export_vectors as forms;

            forms!(@ f32, ["bN4"], $shape, $name "f" $inputs, "sse2", __m128, xmm);
            forms!(@ f64, ["bN2"], $shape, $name "" $inputs, "sse2", __m128, xmm);
            forms!(@ f32, ["cN8", "dN8"], $shape, $name "f" $inputs, "avx", __m256, ymm);
            forms!(@ f64, ["cN4", "dN4"], $shape, $name "" $inputs, "avx", __m256, ymm);
            forms!(@ f32, ["eN16"], $shape, $name "f" $inputs, "avx512f", __m512, zmm);
            forms!(@ f64, ["eN8"], $shape, $name "" $inputs, "avx512f", __m512, zmm);
        }
    };
    (
        @ $type:ty, [$($width:literal),+], $shape:literal, $name:ident $suffix:literal ($($x:ident),+),
        $feature:literal, $register:ty, $form:ident
    ) => {
        crate::export::export!(
            [$(concat!("_ZGV", $width, $shape, "_", stringify!($name), $suffix)),+]
            [target_feature(enable = $feature)]
            fn($($x: $register),+) -> $register {
                crate::vector::$form::<super::Of<$type>, _, 1>([$($x),+])[0]
            }
        );
    };
}

/// Defines and exports a function of one output, with its vector forms.
macro_rules! row {
    ($name:ident($x:ident: $ranges:expr) $old:tt) => {
        crate::export::row!(@ $name<1>($x: $ranges) "v" $old);
    };
    ($name:ident($($x:ident: $ranges:expr),+) $old:tt) => {
        crate::export::row!(@ $name<2>($($x: $ranges),+) "vv" $old);
    };
    (@ $name:ident<$n:tt>($($x:ident: $ranges:expr),+) $shape:literal $old:tt) => {
        mod $name {
            use super::*;

            crate::export::define!($name<$n, 1>($($ranges),+));
            crate::export::export_scalar!(standard [stringify!($name), ""] old $old fn($($x: T),+) -> T {
                crate::scalar::call::<Of<T>, $n, 1>([$($x),+])[0]
            });
            crate::export::export_vectors!($name($($x),+), $shape);
        }
    };
}

pub(crate) use {define, export, export_scalar, export_vectors, row};

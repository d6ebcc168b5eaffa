//! The element-wise functions over slices.

use cpumath_simd::Backend;

use super::real::Real;
use crate::driver::{Callable, Operand};

/// This module's functions on a chosen back end. The bits are the same on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct On(pub Backend);

impl On {
    #[inline(always)]
    pub(crate) fn run<F: Callable<N, M>, T: Real, const N: usize, const M: usize>(
        self,
        f: F,
        _grain: usize,
        inputs: &[Operand<'_, T>; N],
        outputs: [&mut [T]; M],
    ) {
        T::on_slices(f, self.0, inputs, outputs);
    }
}

/// Gives an element-wise row its two forms on slices, as functions and as methods of the `On` in scope.
/// The threaded forms are the same but for that type.
macro_rules! form {
    (
        @in $module:ident Elementwise [$($feature:literal)?] $name:ident, $in_place:ident
        ($x:ident = $xs:tt $(, $arg:ident: $type:ident = $value:expr)*)
        -> ($out:ident = $result:tt $(, $more:ident = $also:tt)*) = $($function:ident)::+, $grain:expr; $($facts:tt)*
    ) => {
        $(#[cfg(feature = $feature)])?
        crate::forms::slice::form! {
            @both $module::$name, concat!("written to `", stringify!($out), "`" $(, " and `", stringify!($more), "`")*),
            concat!("let ", stringify!($x), ": [f32; 2] = ", stringify!($xs), ";\nlet mut ", stringify!($out), " = [0.0; 2];\n"),
            example(&$x, $($value,)* &mut $out $(, &mut $more)*) gives $out = $result, [$($more = $also),*],
            fn $name($x: &[T], $($arg: impl crate::Argument<$type>,)* $out: &mut [T] $(, $more: &mut [T])*) |on| {
                let first = (stringify!($x), $x.len());
                cpumath_core::shape::check_lengths(first, (stringify!($out), $out.len()));
                $(cpumath_core::shape::check_lengths(first, (stringify!($more), $more.len()));)*
                let inputs = [crate::driver::Operand::Slice($x) $(, crate::forms::slice::form!(@operand first, $arg: $type))*];
                on.run(crate::$($function)::+ {}, $grain, &inputs, [$out $(, $more)*]);
            }
        }

        $(#[cfg(feature = $feature)])?
        crate::forms::slice::form! {
            @both $module::$name, concat!("in place of `", stringify!($x), "`" $(, " and then in `", stringify!($more), "`")*),
            concat!("let mut ", stringify!($x), ": [f32; 2] = ", stringify!($xs), ";\n"),
            example(&mut $x $(, $value)* $(, &mut $more)*) gives $x = $result, [$($more = $also),*],
            fn $in_place($x: &mut [T] $(, $arg: impl crate::Argument<$type>)* $(, $more: &mut [T])*) |on| {
                let _first = (stringify!($x), $x.len());
                $(cpumath_core::shape::check_lengths(_first, (stringify!($more), $more.len()));)*
                let inputs = [crate::driver::Operand::InPlace $(, crate::forms::slice::form!(@operand _first, $arg: $type))*];
                on.run(crate::$($function)::+ {}, $grain, &inputs, [$x $(, $more)*]);
            }
        }
    };
    (@operand $first:ident, $arg:ident: T) => { crate::forms::floats($first, stringify!($arg), &$arg) };
    (@operand $first:ident, $arg:ident: i32) => { crate::forms::integers($first, stringify!($arg), &$arg) };
    (
        @both $module:ident::$main:ident, $place:expr, $setup:expr,
        example $example:tt gives $out:ident = $result:tt, [$($more:ident = $also:tt),*],
        fn $name:ident($($arg:ident: $type:ty),*) |$on:ident| $body:block
    ) => {
        #[doc = concat!(
            "[`", stringify!($main), "`](crate::", stringify!($main), ") of each element, ",
            $place, ".\n\nCorrectly rounded, with the same special values.\n\n",
            "# Panics\n\nIf two slices differ in length. Nothing is written then.\n\n",
            "# Examples\n\n```\n", $setup, $("let mut ", stringify!($more), " = [0.0; 2];\n",)*
            "rootmath::", stringify!($module), "::", stringify!($name), stringify!($example), ";\n",
            "assert_eq!(", stringify!($out), ", ", stringify!($result), ");\n",
            $("assert_eq!(", stringify!($more), ", ", stringify!($also), ");\n",)* "```"
        )]
        #[inline]
        #[track_caller]
        pub fn $name<T: crate::Real>($($arg: $type),*) {
            On(crate::Backend::active()).$name($($arg),*);
        }

        impl On {
            #[doc = concat!(
                "[`", stringify!($name), "`] on this back end, with the same rounding and special values.\n\n",
                "# Panics\n\nIf two slices differ in length. Nothing is written then.\n\n",
                "# Examples\n\n```\n", $setup, $("let mut ", stringify!($more), " = [0.0; 2];\n",)*
                "let on = rootmath::", stringify!($module), "::On(rootmath::Backend::SCALAR);\n",
                "on.", stringify!($name), stringify!($example), ";\n",
                "assert_eq!(", stringify!($out), ", ", stringify!($result), ");\n```"
            )]
            #[inline]
            #[track_caller]
            pub fn $name<T: crate::Real>(self, $($arg: $type),*) {
                let $on = self;
                $body
            }
        }
    };
    (Elementwise $($row:tt)*) => { crate::forms::slice::form!(@in slice Elementwise $($row)*); };
    ($other:ident $($row:tt)*) => {};
}
pub(crate) use form;

//! The crate's functions as methods, from their rows in the catalogue.
//!
//! That of [`InFormula`] serves values, captured scalars and `rootmath::name(x)`. That of [`Value`] carries
//! the documentation, and serves calls inside other macros.

use super::lanes::Lanes;
use super::methods::{InFormula, Number};
use super::value::{Operand, Value};
use crate::forms::{Float, OnVectors};

macro_rules! method {
    (
        Elementwise [$($feature:literal)?] $name:ident, $in_place:ident
        ($x:ident = [$x0:expr, $x1:expr] $(, $arg:ident: $type:ident = $value:expr)*)
        -> ($($out:ident = [$result0:expr, $result1:expr]),+) = $($function:ident)::+, $($facts:tt)*
    ) => {
        $(#[cfg(feature = $feature)])?
        #[allow(unused_parens, reason = "one output is no tuple")]
        impl<L: Lanes, T: Float> Value<L, T> {
            #[doc = concat!(
                "[`", stringify!($name), "`](crate::", stringify!($name), "): correctly rounded, with the ",
                "same special values.\n\n```\n# use rootmath::{Formula, formula};\n",
                "let f = formula!(|x: f32| x.", stringify!($name), "(", stringify!($($value),*), "));\n",
                "assert_eq!(f.at(", stringify!($x1), "), ", method!(@text $($result1),+), ");\n```"
            )]
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            #[must_use]
            pub fn $name(self $(, $arg: method!(@type $type, L, T))*) -> ($(method!(@each $out Self)),+) {
                InFormula::everywhere(self).$name($($arg),*)
            }
        }

        $(#[cfg(feature = $feature)])?
        #[allow(unused_parens, reason = "one output is no tuple")]
        impl<V: Number, const OPEN: bool> InFormula<'_, V, OPEN> {
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            pub fn $name(self $(, $arg: method!(@type $type, V::Lanes, V::Float))*) -> ($(method!(@each $out V)),+) {
                let [$($out),+] = method!(@call self, $name, crate::$($function)::+ {}, $($arg: $type),*);
                ($($out),+)
            }
        }
    };
    (@text $only:expr) => { stringify!($only) };
    (@text $($result:expr),+) => { stringify!([$($result),+]) };
    (@each $output:ident $type:ty) => { $type };
    (@type i32, $lanes:ty, $float:ty) => { i32 };
    (@type T, $lanes:ty, $float:ty) => { impl Operand<$lanes, $float> };
    // The compiler moves this instruction out of a loop by itself, so it needs no memo.
    (@call $x:ident, sqrt, $function:expr,) => { [V::of(Value($x.number.value().0.sqrt()))] };
    (@call $x:ident, $name:ident, $function:expr, $n:ident: i32) => {
        $x.apply([], $n, #[inline(always)] move |x, [], active| {
            let n = x.constant(V::Float::integer_lane($n));
            V::Float::on_lanes::<_, Token<V>, _, _>($function, [x, n], active)
        })
    };
    (@call $x:ident, $name:ident, $function:expr, $($arg:ident: T),*) => {
        $x.apply([$($x.beside($arg)),*], 0, #[inline(always)] |x, [$($arg),*], active| {
            V::Float::on_lanes::<_, Token<V>, _, _>($function, [x $(, $arg)*], active)
        })
    };
    ($other:ident $($row:tt)*) => {};
}

type Token<V> = <<V as Number>::Lanes as Lanes>::Token;

crate::for_each_function!(method);

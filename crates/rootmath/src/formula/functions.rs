//! The crate's functions as methods, from their rows in the list.
//!
//! That of [`InFormula`] serves values, captured scalars and `rootmath::name(x)`. That of [`Value`] carries
//! the documentation, and serves calls inside other macros.

use super::closures::Lanes;
use super::methods::{InFormula, Number};
use super::value::{Operand, Value};
use crate::Float;
use crate::float::OnVectors;

macro_rules! method {
    (
        [$($feature:literal)?] $name:ident, $in_place:ident($($arg:ident: $type:ident = $value:expr),*)
            = $($function:ident)::+, $grain:expr, $x:tt => $result:tt $(, $first:ident)?
    ) => {
        $(#[cfg(feature = $feature)])?
        impl<L: Lanes, T: Float> Value<L, T> {
            #[doc = concat!(
                "[`", stringify!($name), "`](crate::", stringify!($name), "): correctly rounded, with the ",
                "same special values.\n\n```\n# use rootmath::{Formula, formula};\n",
                "let f = formula!(|x: f32| x.", stringify!($name), "(", stringify!($($value),*), "));\n",
                "assert_eq!(", stringify!($x), ".map(|x| f.at(x)), ", stringify!($result), ");\n```"
            )]
            #[cfg_attr(not(unoptimized), inline(always))]
            #[must_use]
            pub fn $name(self $(, $arg: method!(@type $type, L, T))*) -> Self {
                InFormula::everywhere(self).$name($($arg),*)
            }
        }

        $(#[cfg(feature = $feature)])?
        impl<V: Number, const OPEN: bool> InFormula<'_, V, OPEN> {
            #[cfg_attr(not(unoptimized), inline(always))]
            pub fn $name(self $(, $arg: method!(@type $type, V::Lanes, V::Float))*) -> V {
                method!(@call self, $name, crate::$($function)::+, $($arg: $type),*)[0]
            }
        }
    };
    (@type i32, $lanes:ty, $float:ty) => { i32 };
    (@type T, $lanes:ty, $float:ty) => { impl Operand<$lanes, $float> };
    // The instruction is correctly rounded.
    (@call $x:ident, sqrt, $function:ty,) => { [V::of(Value($x.number.value().0.sqrt()))] };
    (@call $x:ident, $name:ident, $function:ty, $n:ident: i32) => {
        $x.apply([], $n, #[inline(always)] move |x, [], active| {
            [V::Float::lanes_with_integer::<$function, Token<V>>(x, $n, active)]
        })
    };
    (@call $x:ident, $name:ident, $function:ty, $($arg:ident: T),*) => {
        $x.apply([$($x.beside($arg)),*], 0, #[inline(always)] |x, rest, active| {
            [V::Float::lanes_with_floats::<$function, Token<V>, _>(x, rest, active)]
        })
    };
}

type Token<V> = <<V as Number>::Lanes as Lanes>::Token;

crate::for_each_function!(method);

#[cfg(feature = "trig")]
impl<L: Lanes, T: Float> Value<L, T> {
    /// [`sincos`](crate::sincos): both correctly rounded, with the same special values.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|angle: f32| angle.sincos()).at(0.0), [0.0, 1.0]);
    /// ```
    #[cfg_attr(not(unoptimized), inline(always))]
    #[must_use]
    pub fn sincos(self) -> (Self, Self) {
        InFormula::everywhere(self).sincos()
    }
}

#[cfg(feature = "trig")]
impl<V: Number, const OPEN: bool> InFormula<'_, V, OPEN> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sincos(self) -> (V, V) {
        let [sin, cos] = self.apply(
            [],
            0,
            #[inline(always)]
            |x, [], active| {
                V::Float::lanes_of_twins::<crate::trig::sincos::Sincos, Token<V>>(x, active)
            },
        );
        (sin, cos)
    }
}

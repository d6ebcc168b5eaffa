//! The crate's functions as methods of a [`Value`], from their rows in the list.

use super::closures::Lanes;
use super::value::{Operand, Value};
use crate::Float;

macro_rules! method {
    (
        [$($feature:literal)?] $name:ident, $in_place:ident($($arg:ident: $type:ident = $value:expr),*)
            = $($function:ident)::+, $grain:expr, $x:tt => $result:tt $(, $first:ident)?
    ) => {
        $(#[cfg(feature = $feature)])?
        #[doc = concat!(
            "[`", stringify!($name), "`](crate::", stringify!($name), "): correctly rounded, with the ",
            "same special values.\n\n```\n# use rootmath::{Formula, formula};\n",
            "let f = formula!(|x: f32| x.", stringify!($name), "(", stringify!($($value),*), "));\n",
            "assert_eq!(", stringify!($x), ".map(|x| f.at(x)), ", stringify!($result), ");\n```"
        )]
        #[inline(always)]
        #[must_use]
        pub fn $name(self $(, $arg: method!(@type $type))*) -> Self {
            Self(method!(@call self, $name, crate::$($function)::+, $($arg: $type),*))
        }
    };
    (@type i32) => { i32 };
    (@type T) => { impl Operand<L, T> };
    // The instruction is correctly rounded.
    (@call $x:ident, sqrt, $function:ty,) => { $x.0.sqrt() };
    (@call $x:ident, $name:ident, $function:ty, $n:ident: i32) => {
        T::lanes_with_integer::<$function, L>($x.0, $n, u64::MAX)
    };
    (@call $x:ident, $name:ident, $function:ty, $($arg:ident: T),*) => {
        T::lanes_with_floats::<$function, L, _>($x.0, [$($x.beside($arg)),*], u64::MAX)
    };
}

impl<L: Lanes, T: Float> Value<L, T> {
    crate::for_each_function!(method);

    /// [`sincos`](crate::sincos): both correctly rounded, with the same special values.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// let point = formula!(|angle: f32| {
    ///     let (sin, cos) = angle.sincos();
    ///     [cos, sin]
    /// });
    /// assert_eq!(point.at(0.0), [1.0, 0.0]);
    /// ```
    #[cfg(feature = "trig")]
    #[doc(alias = "sin_cos")]
    #[inline(always)]
    #[must_use]
    pub fn sincos(self) -> (Self, Self) {
        let [sin, cos] = T::lanes_of_twins::<crate::trig::sincos::Sincos, L>(self.0, u64::MAX);
        (Self(sin), Self(cos))
    }

    /// [`log`](Self::log), by Rust's name for it.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.ln()).at(1.0), 0.0);
    /// ```
    #[cfg(feature = "exp-log")]
    #[inline(always)]
    #[must_use]
    pub fn ln(self) -> Self {
        self.log()
    }
}

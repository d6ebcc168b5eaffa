//! The table of element-wise functions, from which `slice` and `par` define the same forms.

/// Defines every element-wise function in the calling module, which supplies `On` and `run`.
///
/// A row names the two forms, the route and function behind them, the number of elements worth
/// giving to another thread, and the example in their documentation.
macro_rules! element_wise {
    ($module:ident) => {
        use crate::power::{Pow, Pown, Powr, Rootn};
        use crate::root::{Cbrt, Norm, Rcbrt, Rnorm, Rsqrt, Sqrt};

        crate::api::forms::rows! { $module;
            sqrt, sqrt_in_place() = many_with_floats::<Sqrt, 0>, 1 << 17;
            example([4.0_f32, 2.25]) == [2.0, 1.5];

            rsqrt, rsqrt_in_place() = many_with_floats::<Rsqrt, 0>, 1 << 17;
            example([4.0_f32, 100.0]) == [0.5, 0.1];

            cbrt, cbrt_in_place() = many_with_floats::<Cbrt, 0>, 1 << 16;
            example([8.0_f32, -27.0]) == [2.0, -3.0];

            rcbrt, rcbrt_in_place() = many_with_floats::<Rcbrt, 0>, 1 << 16;
            example([8.0_f32, -125.0]) == [0.5, -0.2];

            hypot, hypot_in_place(y: T) = many_with_floats::<Norm, 1>, 1 << 16;
            example([3.0_f32, 5.0], &[4.0, 12.0]) == [5.0, 13.0];

            rhypot, rhypot_in_place(y: T) = many_with_floats::<Rnorm, 1>, 1 << 16;
            example([3.0_f32, 0.0], 4.0) == [0.2, 0.25];

            norm3d, norm3d_in_place(y: T, z: T) = many_with_floats::<Norm, 2>, 1 << 16;
            example([1.0_f32, 3.0], &[2.0, 6.0], 2.0) == [3.0, 7.0];

            rnorm3d, rnorm3d_in_place(y: T, z: T) = many_with_floats::<Rnorm, 2>, 1 << 16;
            example([3.0_f64, 0.0], &[0.0, 0.0], 4.0) == [0.2, 0.25];

            norm4d, norm4d_in_place(y: T, z: T, w: T) = many_with_floats::<Norm, 3>, 1 << 16;
            example([1.0_f32, 2.0], &[4.0, 2.0], 2.0, 2.0) == [5.0, 4.0];

            rnorm4d, rnorm4d_in_place(y: T, z: T, w: T) = many_with_floats::<Rnorm, 3>, 1 << 16;
            example([1.0_f64, 2.0], &[4.0, 2.0], 2.0, 2.0) == [0.2, 0.25];

            pow, pow_in_place(y: T) = many_with_floats::<Pow, 1>, 1 << 14;
            example([-2.0_f32, 10.0], &[3.0, -1.0]) == [-8.0, 0.1];

            powr, powr_in_place(y: T) = many_with_floats::<Powr, 1>, 1 << 14;
            example([4.0_f32, 9.0], 1.5) == [8.0, 27.0];

            pown, pown_in_place(n: i32) = many_with_integer::<Pown, 1>, 1 << 15;
            example([-2.0_f64, 0.5], 3) == [-8.0, 0.125];

            rootn, rootn_in_place(n: i32) = many_with_integer::<Rootn, 1>, 1 << 14;
            example([125.0_f64, -32.0], &[3, -5]) == [5.0, -0.5];
        }
    };
}

macro_rules! rows {
    ($module:ident; $(
        $name:ident, $in_place:ident($($arg:ident: $type:ty),*) =
            $route:ident::<$function:ty, $count:literal>, $grain:expr;
        example($x:expr $(, $value:expr)*) == $result:expr;
    )*) => {$(
        crate::api::forms::form! { $module, $name, $x, out == $result,
            "written to `out`", "", "let mut out = [0.0; 2];\n",
            fn $name(x: &[T], $($arg: impl crate::Argument<$type>,)* out: &mut [T])
            example(&x, $($value,)* &mut out)
            |backend| {
                crate::api::check_length(("x", x.len()), ("out", out.len()));
                let rest = [$(crate::api::operand(stringify!($arg), &$arg, x.len())),*];
                run(T::$route::<$function, $count>, $grain, backend, Some(x), rest, out);
            }
        }

        crate::api::forms::form! { $module, $name, $x, x == $result,
            "in place of `x`", "mut ", "",
            fn $in_place(x: &mut [T] $(, $arg: impl crate::Argument<$type>)*)
            example(&mut x $(, $value)*)
            |backend| {
                let rest = [$(crate::api::operand(stringify!($arg), &$arg, x.len())),*];
                run(T::$route::<$function, $count>, $grain, backend, None, rest, x);
            }
        }
    )*};
}

/// Defines one form for the active back end, and as a method of `On`.
macro_rules! form {
    (
        $module:ident, $single:ident, $x:expr, $output:ident == $result:expr,
        $place:literal, $mutable:literal, $setup:literal,
        fn $name:ident($($arg:ident: $type:ty),*) example $example:tt |$backend:ident| $body:block
    ) => {
        #[doc = concat!(
            "[`", stringify!($single), "`](crate::", stringify!($single), ") of each element, ",
            $place, ".\n\nCorrectly rounded, with the same special values.\n\n",
            "# Panics\n\nIf two slices differ in length. Nothing is written then.\n\n",
            "# Examples\n\n```\nlet ", $mutable, "x = ", stringify!($x), ";\n", $setup,
            "rootmath::", stringify!($module), "::", stringify!($name), stringify!($example),
            ";\nassert_eq!(", stringify!($output), ", ", stringify!($result), ");\n```"
        )]
        #[inline]
        #[track_caller]
        pub fn $name<T: crate::Real>($($arg: $type),*) {
            On(Backend::active()).$name($($arg),*);
        }

        impl On {
            #[doc = concat!(
                "[`", stringify!($name), "`] on this back end, with the same rounding and ",
                "special values.\n\n",
                "# Panics\n\nIf two slices differ in length. Nothing is written then.\n\n",
                "# Examples\n\n```\nlet ", $mutable, "x = ", stringify!($x), ";\n", $setup,
                "let on = rootmath::", stringify!($module), "::On(rootmath::Backend::SCALAR);",
                "\non.", stringify!($name), stringify!($example),
                ";\nassert_eq!(", stringify!($output), ", ", stringify!($result), ");\n```"
            )]
            #[inline]
            #[track_caller]
            pub fn $name<T: crate::Real>(self, $($arg: $type),*) {
                let $backend = self.0;
                $body
            }
        }
    };
}

pub(crate) use {element_wise, form, rows};

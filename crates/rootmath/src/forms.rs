//! The forms that follow from a function's row in the list.

/// Defines forms of the function in one row. `one_value` gives the method of the calling module's
/// `On`. `slice` and `par` give both slice forms, as functions and as methods, and that module
/// supplies `run`.
macro_rules! forms {
    (
        $module:ident, [$($feature:literal)?] $name:ident, $in_place:ident $arguments:tt
            = $($function:ident)::+, $grain:expr, $x:tt => $result:tt
    ) => {
        $(#[cfg(feature = $feature)])?
        crate::forms::forms! {
            @$module, $name, $in_place $arguments, crate::$($function)::+, $grain, $x => $result
        }
    };
    (
        @one_value, $name:ident, $in_place:ident($($arg:ident: $type:ident = $value:expr),*),
        $function:ty, $grain:expr, $x:tt => $result:tt
    ) => {
        impl On {
            #[doc = concat!(
                "[`", stringify!($name), "`](crate::", stringify!($name), ") on this back end, ",
                "with the same rounding and special values. Never panics.\n\n```\n",
                "let on = rootmath::On(rootmath::Backend::SCALAR);\n",
                "let x: [f32; 2] = ", stringify!($x), ";\n",
                "assert_eq!(x.map(|x| on.", stringify!($name), "(x", $(", ", stringify!($value),)*
                ")), ", stringify!($result), ");\n```"
            )]
            #[inline]
            #[must_use]
            pub fn $name<T: crate::Real>(self, x: T $(, $arg: $type)*) -> T {
                crate::forms::forms!(@route one, $function, $($type)*)(self.0, x, [$($arg),*])
            }
        }
    };
    (
        @$module:ident, $name:ident, $in_place:ident($($arg:ident: $type:ident = $value:expr),*),
        $function:ty, $grain:expr, $x:tt => $result:tt
    ) => {
        crate::forms::forms! { @slices $module, $name, $x, out == $result,
            "written to `out`", "", "let mut out = [0.0; 2];\n",
            fn $name(x: &[T], $($arg: impl crate::Argument<$type>,)* out: &mut [T])
            example(&x, $($value,)* &mut out)
            |backend| {
                crate::argument::check_length(("x", x.len()), ("out", out.len()));
                let rest = [$(crate::argument::operand(stringify!($arg), &$arg, x.len())),*];
                let many = crate::forms::forms!(@route many, $function, $($type)*);
                run(many, $grain, backend, Some(x), rest, out);
            }
        }

        crate::forms::forms! { @slices $module, $name, $x, x == $result,
            "in place of `x`", "mut ", "",
            fn $in_place(x: &mut [T] $(, $arg: impl crate::Argument<$type>)*)
            example(&mut x $(, $value)*)
            |backend| {
                let rest = [$(crate::argument::operand(stringify!($arg), &$arg, x.len())),*];
                let many = crate::forms::forms!(@route many, $function, $($type)*);
                run(many, $grain, backend, None, rest, x);
            }
        }
    };
    (@route one, $function:ty, i32) => { T::one_with_integer::<$function, _> };
    (@route one, $function:ty, $($float:ident)*) => { T::one_with_floats::<$function, _> };
    (@route many, $function:ty, i32) => { T::many_with_integer::<$function, _> };
    (@route many, $function:ty, $($float:ident)*) => { T::many_with_floats::<$function, _> };
    (
        @slices $module:ident, $main:ident, $x:tt, $output:ident == $result:tt,
        $place:literal, $mutable:literal, $setup:literal,
        fn $name:ident($($arg:ident: $type:ty),*) example $example:tt |$backend:ident| $body:block
    ) => {
        #[doc = concat!(
            "[`", stringify!($main), "`](crate::", stringify!($main), ") of each element, ",
            $place, ".\n\nCorrectly rounded, with the same special values.\n\n",
            "# Panics\n\nIf two slices differ in length. Nothing is written then.\n\n",
            "# Examples\n\n```\nlet ", $mutable, "x: [f32; 2] = ", stringify!($x), ";\n", $setup,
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
                "# Examples\n\n```\nlet ", $mutable, "x: [f32; 2] = ", stringify!($x), ";\n", $setup,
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

pub(crate) use forms;

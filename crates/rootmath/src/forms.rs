//! The forms that follow from a function's row in the list.

/// Defines forms of the function in one row. `one_value` gives the method of the calling module's
/// `On`. `slice` and `par` give both slice forms, as functions and as methods, and that module
/// supplies `run`.
///
/// `sincos` has no row. Its slice forms come from `sincos, slice` and `sincos, par`, and that module
/// supplies `run_twins`.
macro_rules! forms {
    (sincos, $module:ident) => {
        crate::forms::forms! { @slices $module, sincos, x = [0.0, 1.0],
            [sin, cos] == [[0.0, 0.84147096], [1.0, 0.5403023]],
            "written to `sin` and `cos`", "", "let [mut sin, mut cos] = [[0.0; 2]; 2];\n",
            fn sincos(x: &[T], sin: &mut [T], cos: &mut [T])
            example(&x, &mut sin, &mut cos)
            |backend| {
                crate::argument::check_length(("x", x.len()), ("sin", sin.len()));
                crate::argument::check_length(("x", x.len()), ("cos", cos.len()));
                run_twins::<crate::trig::sincos::Sincos, T>(backend, Some(x), [sin, cos]);
            }
        }

        crate::forms::forms! { @slices $module, sincos, x = [0.0, 1.0],
            [x, cos] == [[0.0, 0.84147096], [1.0, 0.5403023]],
            "with the sine in place of `x`", "mut ", "let mut cos = [0.0; 2];\n",
            fn sincos_in_place(x: &mut [T], cos: &mut [T])
            example(&mut x, &mut cos)
            |backend| {
                crate::argument::check_length(("x", x.len()), ("cos", cos.len()));
                run_twins::<crate::trig::sincos::Sincos, T>(backend, None, [x, cos]);
            }
        }
    };
    (
        $module:ident, [$($feature:literal)?] $name:ident, $in_place:ident $arguments:tt
            = $($function:ident)::+, $grain:expr, $x:tt => $result:tt $(, $first:ident)?
    ) => {
        $(#[cfg(feature = $feature)])?
        crate::forms::forms! {
            @$module, $name, $in_place $arguments, crate::$($function)::+, $grain, $x => $result,
            $($first)? x
        }
    };
    (
        @one_value, $name:ident, $in_place:ident($($arg:ident: $type:ident = $value:expr),*),
        $function:ty, $grain:expr, $x:tt => $result:tt, $first:ident $(x)?
    ) => {
        impl On {
            #[doc = concat!(
                "[`", stringify!($name), "`](crate::", stringify!($name), ") on this back end, ",
                "with the same rounding and special values. Never panics.\n\n```\n",
                "let on = rootmath::On(rootmath::Backend::SCALAR);\n",
                "let values: [f32; 2] = ", stringify!($x), ";\n",
                "assert_eq!(values.map(|", stringify!($first), "| on.", stringify!($name), "(",
                stringify!($first), $(", ", stringify!($value),)*
                ")), ", stringify!($result), ");\n```"
            )]
            #[inline]
            #[must_use]
            pub fn $name<T: crate::Real>(self, $first: T $(, $arg: $type)*) -> T {
                crate::forms::forms!(@route one, $function, $($type)*)(self.0, $first, [$($arg),*])
            }
        }
    };
    (
        @$module:ident, $name:ident, $in_place:ident($($arg:ident: $type:ident = $value:expr),*),
        $function:ty, $grain:expr, $x:tt => $result:tt, $first:ident $(x)?
    ) => {
        crate::forms::forms! { @slices $module, $name, $first = $x, out == $result,
            "written to `out`", "", "let mut out = [0.0; 2];\n",
            fn $name($first: &[T], $($arg: impl crate::Argument<$type>,)* out: &mut [T])
            example(&$first, $($value,)* &mut out)
            |backend| {
                let first = (stringify!($first), $first.len());
                crate::argument::check_length(first, ("out", out.len()));
                let rest = [$(crate::argument::operand(stringify!($arg), &$arg, first)),*];
                let many = crate::forms::forms!(@route many, $function, $($type)*);
                run(many, $grain, backend, Some($first), rest, out);
            }
        }

        crate::forms::forms! { @slices $module, $name, $first = $x, $first == $result,
            concat!("in place of `", stringify!($first), "`"), "mut ", "",
            fn $in_place($first: &mut [T] $(, $arg: impl crate::Argument<$type>)*)
            example(&mut $first $(, $value)*)
            |backend| {
                let _first = (stringify!($first), $first.len());
                let rest = [$(crate::argument::operand(stringify!($arg), &$arg, _first)),*];
                let many = crate::forms::forms!(@route many, $function, $($type)*);
                run(many, $grain, backend, None, rest, $first);
            }
        }
    };
    (@route one, $function:ty, i32) => { T::one_with_integer::<$function, _> };
    (@route one, $function:ty, $($float:ident)*) => { T::one_with_floats::<$function, _> };
    (@route many, $function:ty, i32) => { T::many_with_integer::<$function, _> };
    (@route many, $function:ty, $($float:ident)*) => { T::many_with_floats::<$function, _> };
    (
        @slices $module:ident, $main:ident, $first:ident = $x:tt, $output:tt == $result:tt,
        $place:expr, $mutable:literal, $setup:literal,
        fn $name:ident($($arg:ident: $type:ty),*) example $example:tt |$backend:ident| $body:block
    ) => {
        #[doc = concat!(
            "[`", stringify!($main), "`](crate::", stringify!($main), ") of each element, ",
            $place, ".\n\nCorrectly rounded, with the same special values.\n\n",
            "# Panics\n\nIf two slices differ in length. Nothing is written then.\n\n",
            "# Examples\n\n```\nlet ", $mutable, stringify!($first), ": [f32; 2] = ",
            stringify!($x), ";\n", $setup,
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
                "# Examples\n\n```\nlet ", $mutable, stringify!($first), ": [f32; 2] = ",
                stringify!($x), ";\n", $setup,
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

//! The public functions, written once for the serial and the threaded module.

use cpumath_core::same_length;
use cpumath_simd::Matrix;

/// Defines one function and its method of `On`. The example is what comes before the call, the call's
/// arguments, and what comes after.
macro_rules! form {
    (
        $module:literal, $(#[doc = $doc:literal])+ example($before:literal, $call:literal, $after:literal)
        $(#[$attribute:meta])*
        fn $name:ident $(<$life:lifetime>)? ($on:ident, $($arg:ident: $type:ty),+) $(-> $result:ty)? $body:block
    ) => {
        $(#[doc = $doc])+
        #[doc = concat!("\n```\n# use rootmath::exact::*;\n", $before, "rootmath::", $module, "::", stringify!($name), $call, $after, "\n```")]
        $(#[$attribute])*
        #[inline]
        #[track_caller]
        pub fn $name<$($life,)? T: Real>($($arg: $type),+) $(-> $result)? {
            On(Backend::active()).$name($($arg),+)
        }

        impl On {
            $(#[doc = $doc])+
            #[doc = concat!(
                "\n```\n# use rootmath::exact::*;\nlet on = rootmath::", $module, "::On(rootmath::Backend::SCALAR);\n",
                $before, "on.", stringify!($name), $call, $after, "\n```"
            )]
            $(#[$attribute])*
            #[inline]
            #[track_caller]
            pub fn $name<$($life,)? T: Real>(self, $($arg: $type),+) $(-> $result)? {
                let $on = self;
                $body
            }
        }
    };
}

/// Defines every function in the calling module, whose `On` has the methods `engine` and `columns`.
macro_rules! forms {
    ($module:literal) => {
        use core::slice::from_mut;

        use cpumath_core::same_length;
        use crate::exact::forms::{form, same_shapes};

        form!($module,
            /// Σx, correctly rounded for every input, with [these](crate::exact) special values. Never panics.
            example("let sum = ", "(&[1e100, 1.0, -1e100]);", "\nassert_eq!(sum, 1.0);")
            #[must_use]
            fn sum(on, x: &[T]) -> T {
                on.engine().of_slices(Statistic::Sum, x, x)
            }
        );
        form!($module,
            /// Σx·y, correctly rounded for every input, with [these](crate::exact) special values.
            ///
            /// # Panics
            /// If the lengths differ.
            example("let dot = ", "(&[1e300, 1e300, 2.0], &[1e300, -1e300, 3.0]);", "\nassert_eq!(dot, 6.0);")
            #[must_use]
            fn dot(on, x: &[T], y: &[T]) -> T {
                same_length("x and y", x.len(), y.len());
                on.engine().of_slices(Statistic::Dot, x, y)
            }
        );
        form!($module,
            /// Σx/n, or `None` if x is empty. Correctly rounded for every input, with [these](crate::exact) special
            /// values. Never panics.
            example("let mean = ", "(&[f32::MAX, 1.0, 2.0, -f32::MAX]);", "\nassert_eq!(mean, Some(0.75));")
            #[must_use]
            fn mean(on, x: &[T]) -> Option<T> {
                (!x.is_empty()).then(|| on.engine().of_slices(Statistic::Mean, x, x))
            }
        );
        form!($module,
            /// Σ(x − mean)²/(n − `ddof`), or `None` if n ≤ `ddof`. Correctly rounded for every input: the mean is not
            /// rounded first. A NaN or an infinity gives NaN. Never panics.
            example("let variance = ", "(&[1e15, 1e15 + 1.0], 1);", "\nassert_eq!(variance, Some(0.5));")
            #[must_use]
            fn variance(on, x: &[T], ddof: usize) -> Option<T> {
                (x.len() > ddof).then(|| on.engine().of_slices(Statistic::Spread { degree: 1, ddof }, x, x))
            }
        );
        form!($module,
            /// The root of the exact [`variance`], or `None` if n ≤ `ddof`. Correctly rounded for every input. A NaN or
            /// an infinity gives NaN. Never panics.
            example("let std_dev = ", "(&[1e300, -1e300], 0);", "\nassert_eq!(std_dev, Some(1e300));")
            #[must_use]
            fn std_dev(on, x: &[T], ddof: usize) -> Option<T> {
                (x.len() > ddof).then(|| on.engine().of_slices(Statistic::Spread { degree: 2, ddof }, x, x))
            }
        );

        form!($module,
            /// The [`sum`] of each column, with the same rounding and special values.
            ///
            /// # Panics
            /// Unless `out` has an element for each column.
            example("let (m, mut out) = (Matrix::new(&[1.0, 2.0, 3.0, 6.0], 2, 2).unwrap(), [0.0; 2]);\n", "(m, &mut out);", "\nassert_eq!(out, [4.0, 8.0]);")
            fn column_sums(on, m: Matrix<'_, T>, out: &mut [T]) {
                same_length("m's rows and out", m.cols(), out.len());
                on.columns(Statistic::Sum, [m, m], out);
            }
        );
        form!($module,
            /// The [`dot`] product of each column of `a` with that of `b`, with the same rounding and special values.
            ///
            /// # Panics
            /// Unless `a` and `b` have one shape, and `out` has an element for each column.
            example("let (m, mut out) = (Matrix::new(&[1.0, 2.0, 3.0, 6.0], 2, 2).unwrap(), [0.0; 2]);\n", "(m, m, &mut out);", "\nassert_eq!(out, [10.0, 40.0]);")
            fn column_dots(on, a: Matrix<'_, T>, b: Matrix<'_, T>, out: &mut [T]) {
                same_shapes(a, b);
                same_length("a's rows and out", a.cols(), out.len());
                on.columns(Statistic::Dot, [a, b], out);
            }
        );
        form!($module,
            /// The [`mean`] of each column, with the same rounding and special values. It returns `out`, or `None`
            /// and writes nothing if there are no rows.
            ///
            /// # Panics
            /// Unless `out` has an element for each column.
            example("let (m, mut out) = (Matrix::new(&[1.0, 2.0, 3.0, 6.0], 2, 2).unwrap(), [0.0; 2]);\n", "(m, &mut out).unwrap();", "\nassert_eq!(out, [2.0, 4.0]);")
            #[must_use]
            fn column_means<'a>(on, m: Matrix<'_, T>, out: &'a mut [T]) -> Option<&'a mut [T]> {
                same_length("m's rows and out", m.cols(), out.len());
                (m.rows() > 0).then(|| on.columns(Statistic::Mean, [m, m], out)).and(Some(out))
            }
        );
        form!($module,
            /// The [`variance`] of each column, with the same rounding and special values. It returns `out`, or `None`
            /// and writes nothing if there are no more rows than `ddof`.
            ///
            /// # Panics
            /// Unless `out` has an element for each column.
            example("let (m, mut out) = (Matrix::new(&[1.0, 2.0, 3.0, 6.0], 2, 2).unwrap(), [0.0; 2]);\n", "(m, 0, &mut out).unwrap();", "\nassert_eq!(out, [1.0, 4.0]);")
            #[must_use]
            fn column_variances<'a>(on, m: Matrix<'_, T>, ddof: usize, out: &'a mut [T]) -> Option<&'a mut [T]> {
                same_length("m's rows and out", m.cols(), out.len());
                (m.rows() > ddof).then(|| on.columns(Statistic::Spread { degree: 1, ddof }, [m, m], out)).and(Some(out))
            }
        );
        form!($module,
            /// The [`std_dev`] of each column, with the same rounding and special values. It returns `out`, or `None`
            /// and writes nothing if there are no more rows than `ddof`.
            ///
            /// # Panics
            /// Unless `out` has an element for each column.
            example("let (m, mut out) = (Matrix::new(&[1.0, 2.0, 3.0, 6.0], 2, 2).unwrap(), [0.0; 2]);\n", "(m, 0, &mut out).unwrap();", "\nassert_eq!(out, [1.0, 2.0]);")
            #[must_use]
            fn column_std_devs<'a>(on, m: Matrix<'_, T>, ddof: usize, out: &'a mut [T]) -> Option<&'a mut [T]> {
                same_length("m's rows and out", m.cols(), out.len());
                (m.rows() > ddof).then(|| on.columns(Statistic::Spread { degree: 2, ddof }, [m, m], out)).and(Some(out))
            }
        );

        form!($module,
            /// Adds each of `x` to `total`, exactly, as [`Accumulator::add`] does. Never panics.
            example("let mut total = Accumulator::new();\n", "(&mut total, &[0.1; 10]);", "\nassert_eq!(total.round::<f64>(), 1.0);")
            fn add(on, total: &mut Accumulator, x: &[T]) {
                on.engine().add(&Table::of_slices(x, x), Totals::Values(from_mut(total)));
            }
        );
        form!($module,
            /// Adds each product to `total`, exactly, as [`Accumulator::add_products`] does.
            ///
            /// # Panics
            /// If the lengths differ.
            example("let mut total = Accumulator::new();\n", "(&mut total, &[2.0], &[3.0]);", "\nassert_eq!(total.round::<f64>(), 6.0);")
            fn add_products(on, total: &mut Accumulator, x: &[T], y: &[T]) {
                same_length("x and y", x.len(), y.len());
                on.engine().add(&Table::of_slices(x, y), Totals::Products(from_mut(total)));
            }
        );
        form!($module,
            /// Adds each of `x` to `total`, exactly, as [`Moments::add`] does.
            ///
            /// # Panics
            /// If the count would reach 2^64.
            example("let mut total = Moments::new();\n", "(&mut total, &[1.0, 3.0]);", "\nassert_eq!(total.mean(), Some(2.0));")
            fn add_moments(on, total: &mut Moments, x: &[T]) {
                on.engine().add(&Table::of_slices(x, x), Totals::Moments(from_mut(total)));
            }
        );
        form!($module,
            /// Adds each column to its own accumulator, exactly.
            ///
            /// # Panics
            /// Unless `totals` has an element for each column.
            example("let m = Matrix::new(&[1.0, 2.0, 3.0, 6.0], 2, 2).unwrap();\nlet mut totals = vec![Accumulator::new(); 2];\n", "(&mut totals, m);", "\nassert_eq!(totals[1].round::<f64>(), 8.0);")
            fn add_columns(on, totals: &mut [Accumulator], m: Matrix<'_, T>) {
                same_length("totals and m's rows", totals.len(), m.cols());
                on.engine().add(&Table::of_matrices([m, m]), Totals::Values(totals));
            }
        );
        form!($module,
            /// Adds the products of each column of `a` with that of `b` to their own accumulator, exactly.
            ///
            /// # Panics
            /// Unless `a` and `b` have one shape, and `totals` has an element for each column.
            example("let m = Matrix::new(&[1.0, 2.0, 3.0, 6.0], 2, 2).unwrap();\nlet mut totals = vec![Accumulator::new(); 2];\n", "(&mut totals, m, m);", "\nassert_eq!(totals[1].round::<f64>(), 40.0);")
            fn add_column_products(on, totals: &mut [Accumulator], a: Matrix<'_, T>, b: Matrix<'_, T>) {
                same_shapes(a, b);
                same_length("totals and a's rows", totals.len(), a.cols());
                on.engine().add(&Table::of_matrices([a, b]), Totals::Products(totals));
            }
        );
        form!($module,
            /// Adds each column to its own moments, exactly. One pass gives both the means and the variances.
            ///
            /// # Panics
            /// Unless `totals` has an element for each column, or if a count would reach 2^64.
            example("let m = Matrix::new(&[1.0, 2.0, 3.0, 6.0], 2, 2).unwrap();\nlet mut totals = vec![Moments::new(); 2];\n", "(&mut totals, m);", "\nassert_eq!((totals[1].mean(), totals[1].std_dev(0)), (Some(4.0), Some(2.0)));")
            fn add_column_moments(on, totals: &mut [Moments], m: Matrix<'_, T>) {
                same_length("totals and m's rows", totals.len(), m.cols());
                on.engine().add(&Table::of_matrices([m, m]), Totals::Moments(totals));
            }
        );
    };
}

pub(super) use {form, forms};

#[inline]
#[track_caller]
pub fn same_shapes<T>(a: Matrix<'_, T>, b: Matrix<'_, T>) {
    same_length("a's columns and b's columns", a.rows(), b.rows());
    same_length("a's rows and b's rows", a.cols(), b.cols());
}

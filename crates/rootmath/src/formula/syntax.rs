//! The front of the macro. `rootmath-macros` rewrites the closure, and it is copied here for each back end.

/// Makes a [`Formula`](crate::Formula) of a closure. The [module](mod@crate::formula) has an overview.
///
/// - The first parameter names the type: `f32`, `f64`, or a `T: rootmath::Float`. A later one may be a `bool`.
///   In the body a number is a [`Value`](crate::formula::Value), and a `bool` a
///   [`Condition`](crate::formula::Condition).
/// - The result is one number, or an array or a tuple of them. A condition counts as 1 or 0.
/// - It captures by copy: scalars, arrays, references and other formulas.
/// - `if`, `while`, `&&` and `||` work for each element. Under such a condition only floats and `bool`s may be
///   assigned, and `break`, `continue` and `return` may not leave it.
/// - The methods of floats are this crate's, on captured scalars too. `f64::cos(t)` and `rootmath::cos(t)` both
///   mean `t.cos()`. The bodies of your own macros, methods and functions are out of its sight.
/// - A helper is a formula too, called with [`at`](crate::Formula::at). A call of an ordinary function
///   with arguments, or a closure, is a compile error: that code would not get the back end's
///   instructions, and would be many times slower.
///
/// ```
/// use rootmath::{Formula, formula};
///
/// fn smoothstep() -> impl Formula<f64, 1, 1> {
///     formula!(|x: f64| if x < 0.0 { 0.0 } else if x < 1.0 { x * x * (3.0 - 2.0 * x) } else { 1.0 })
/// }
///
/// let pulse = formula!(|x: f64| smoothstep().at(x) - smoothstep().at(x - 2.0));
/// let mut out = [0.0; 3];
/// pulse.map([&[0.5, 1.5, 9.0]], [&mut out]);
/// assert_eq!(out, [0.5, 1.0, 0.0]);
/// ```
#[macro_export]
macro_rules! formula {
    // A procedural macro has no `$crate` of its own, and a user may have renamed this one.
    ($($closure:tt)*) => {
        $crate::formula::expansion::rewrite!($crate $($closure)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __formula {
    (
        ($float:ty, $count:tt, $is_short:tt, $closure:expr)
        $($token:ident $name:tt ($targets:meta) $built:tt $features:tt)*
    ) => {
        $crate::formula::expansion::Closures::<$float, $count, _, $is_short, _>::new(
            $closure,
            $(
                #[cfg($targets)] $closure,
                #[cfg(not($targets))] $crate::formula::expansion::absent,
            )*
        )
    };
}

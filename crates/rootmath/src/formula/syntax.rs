//! The macro: it copies a closure for each back end, checks that all of it will be inlined, and weighs it.

/// Makes a [`Formula`](crate::Formula) of a closure. The [module](mod@crate::formula) has an overview.
///
/// - The first parameter names the type, `f32` or `f64`, and the others may. In the body each is a
///   [`Value`](crate::formula::Value).
/// - The result is one value, or an array of them.
/// - It captures by copy: scalars, arrays, references and other formulas. `let`, `for` and an `if` on
///   captured data work as usual. To choose by a value, use [`select`](crate::formula::Condition::select).
/// - A helper is a formula too, called with [`at`](crate::Formula::at). A call of an ordinary function
///   with arguments, or a closure, is a compile error: that code would not get the back end's
///   instructions, and would be many times slower.
///
/// ```
/// use rootmath::{Formula, formula};
///
/// fn smoothstep() -> impl Formula<f64, 1, 1> {
///     formula!(|x: f64| {
///         let t = x.clamp(0.0, 1.0);
///         t * t * (3.0 - 2.0 * t)
///     })
/// }
///
/// let pulse = formula!(|x: f64| smoothstep().at(x) - smoothstep().at(x - 2.0));
/// let mut out = [0.0; 3];
/// pulse.map([&[0.5, 1.5, 9.0]], [&mut out]);
/// assert_eq!(out, [0.5, 1.0, 0.0]);
/// ```
#[macro_export]
macro_rules! formula {
    ($(move)? |$($first:ident)+: $float:ty $(, $($name:ident)+ $(: $type:ty)?)* $(,)?| $($body:tt)+) => {{
        $($(let _: [$float; 0] = [] as [$type; 0];)?)*
        $crate::formula::__with_backends! { [$crate::__formula] (
            $float, [$($first)+ $(, $($name)+)*], { [stringify!($($first)+) $(, stringify!($($name)+))*].len() },
            { $($body)+ }
        )}
    }};
    ($($other:tt)*) => {
        compile_error!("a formula is a closure whose first parameter has a type, as in `formula!(|x: f32, y| x * y)`")
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __formula {
    (@copy $lanes:ident, $float:ty, $parameters:tt, $count:tt, { $($body:tt)+ }) => {
        #[inline(always)]
        move |$parameters: [$crate::formula::Value<$crate::formula::lanes::$lanes, $float>; $count]| {
            $crate::formula::Values::<$crate::formula::Value<$crate::formula::lanes::$lanes, $float>, _>::into_array($($body)+)
        }
    };
    (($float:ty, $parameters:tt, $count:tt, $body:tt) $($token:ident $name:tt $targets:tt $built:tt $features:tt)*) => {
        $crate::formula::Closures::<$float, $count, _, { $crate::__weigh!($body) <= 6 }, _>::new(
            $crate::__formula!(@copy Portable, $float, $parameters, $count, $body),
            $($crate::__formula!(@copy $token, $float, $parameters, $count, $body),)*
        )
    };
}

/// About the number of instructions in some code, or at least 100 if it has a function or a loop. It
/// looks at each token beside its neighbours, as recursion along them would reach the compiler's limit.
#[doc(hidden)]
#[macro_export]
macro_rules! __weigh {
    (@each [$($before:tt)*] [$($this:tt)*] [$($after:tt)*]) => {
        $crate::formula::total(&[$($crate::__weigh_token!($before $this $after)),*])
    };
    ($($token:tt)*) => {
        $crate::__weigh!(@each [; ; $($token)*] [; $($token)* ;] [$($token)* ; ;])
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __weigh_token {
    ($before:tt ($($inside:tt)*) $after:tt) => { $crate::__weigh!($($inside)*) };
    ($before:tt [$($inside:tt)*] $after:tt) => { $crate::__weigh!($($inside)*) };
    ($before:tt {$($inside:tt)*} $after:tt) => { $crate::__weigh!($($inside)*) };
    (. $method:ident ($($inside:tt)*)) => { $crate::__weigh_word!(. $method) };
    ($before:tt $name:ident ($($inside:tt)+)) => { $crate::__weigh_word!($name) };
    ($before:tt $name:ident !) => { 100 };
    ($before:tt for $after:tt) => { 100 };
    ($before:tt while $after:tt) => { 100 };
    ($before:tt loop $after:tt) => { 100 };
    // An operator that has nothing on its left starts a closure.
    (; | $after:tt) => { $crate::__weigh_word!(move) };
    (, | $after:tt) => { $crate::__weigh_word!(move) };
    (= | $after:tt) => { $crate::__weigh_word!(move) };
    (= || $after:tt) => { $crate::__weigh_word!(move) };
    ($before:tt move $after:tt) => { $crate::__weigh_word!(move) };
    ($before:tt ; $after:tt) => { 0 };
    ($before:tt , $after:tt) => { 0 };
    ($before:tt . $after:tt) => { 0 };
    ($before:tt = $after:tt) => { 0 };
    ($before:tt $name:ident $after:tt) => { 0 };
    ($before:tt - $after:tt) => { 1 };
    ($before:tt $number:literal $after:tt) => { 0 };
    ($before:tt $operator:tt $after:tt) => { 1 };
}

/// The weight of a method, or of a word in front of parentheses.
#[doc(hidden)]
#[macro_export]
macro_rules! __weigh_word {
    (. abs) => { 1 };
    (. min) => { 3 };
    (. max) => { 3 };
    (. $other:ident) => { 100 };
    (move) => {
        compile_error!("a formula cannot hold a closure, which may not be compiled for the back end. Use a `for` loop, or make it a `formula!` and call that with `.at(x)`")
    };
    (let) => { 0 };
    (if) => { 0 };
    (in) => { 0 };
    (match) => { 0 };
    (for) => { 100 };
    (while) => { 100 };
    (from) => { 0 };
    (from_f64) => { 0 };
    ($function:ident) => {
        compile_error!(concat!(
            "a formula cannot call the function `", stringify!($function), "`, which would not be compiled ",
            "for the back end. Make it a `formula!` and call that with `.at(x)`, use a method such as `x.exp()`, ",
            "or compute a scalar before the formula"
        ))
    };
}

/// The sum of some weights.
pub const fn total(weights: &[u32]) -> u32 {
    let (mut sum, mut i) = (0, 0);
    while i < weights.len() {
        sum += weights[i];
        i += 1;
    }
    sum
}

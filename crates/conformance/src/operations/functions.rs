//! The rows for `rootmath`, made from its own list.

use cpumath_core::Element;
use rootmath::{Formula, formula, par, slice};

use super::operands::each;
use super::{Arg, Forms, Kind, Number, Operands, Operation, Outcome, Run, Shape};

/// The [`Arg`] for a field of the operands.
#[rustfmt::skip]
macro_rules! role {
    (y) => { Arg::Y };
    (z) => { Arg::Z };
    (w) => { Arg::W };
    (n) => { Arg::N };
}

/// The row of an element-wise function, from its two names and its arguments after the first.
macro_rules! function {
    ($name:ident, $in_place:ident $(, $arg:ident)*) => {
        Operation::<T> {
            name: stringify!($name),
            shape: Shape::Dense,
            args: &[Arg::X, $(role!($arg),)* Arg::D],
            run: |b, o| Outcome::unit(slice::On(b).$name(o.x, $(o.$arg,)* o.d)),
            free: |_, o| Outcome::unit(slice::$name(o.x, $(o.$arg,)* o.d)),
            par: Some(|b, o| Outcome::unit(par::On(b).$name(o.x, $(o.$arg,)* o.d))),
            par_free: Some(|_, o| Outcome::unit(par::$name(o.x, $(o.$arg,)* o.d))),
            kind: Kind::Function(Forms {
                in_place: |b, o| Outcome::unit(slice::On(b).$in_place(o.d $(, o.$arg)*)),
                in_place_free: |_, o| Outcome::unit(slice::$in_place(o.d $(, o.$arg)*)),
                in_place_par: |b, o| Outcome::unit(par::On(b).$in_place(o.d $(, o.$arg)*)),
                single: |b, o| each(o, |o, i| rootmath::On(b).$name(o.x[i] $(, o.$arg[i])*)),
                single_free: |_, o| each(o, |o, i| rootmath::$name(o.x[i] $(, o.$arg[i])*)),
                broadcast: function!(@broadcast $name $($arg)*),
            }),
        }
    };
    (@broadcast $name:ident) => {
        None
    };
    (@broadcast $name:ident $($arg:ident)+) => {
        Some(|b, o| Outcome::unit(slice::On(b).$name(o.x, $(first(o.$arg),)+ o.d)))
    };
}

/// The row of a norm of a whole slice.
macro_rules! norm {
    ($name:ident) => {
        Operation::<T> {
            name: stringify!($name),
            shape: Shape::Dense,
            args: &[Arg::X],
            run: |b, o| Outcome::Value(Element::widen(rootmath::On(b).$name(o.x))),
            free: |_, o| Outcome::Value(Element::widen(rootmath::$name(o.x))),
            par: Some(|b, o| Outcome::Value(Element::widen(par::On(b).$name(o.x)))),
            par_free: Some(|_, o| Outcome::Value(Element::widen(par::$name(o.x)))),
            kind: Kind::Norm,
        }
    };
}

/// The row of `sincos`, which writes the sines to `d` and the cosines to `e`.
#[allow(clippy::unit_arg, reason = "as in the rows that macros make")]
fn sincos<T: Number>() -> Operation<T> {
    #[inline(always)]
    fn each<T: Number>(o: &mut Operands<'_, T>, call: impl Fn(T) -> (T, T)) -> Outcome<T::Wide> {
        for ((sin, cos), &x) in o.d.iter_mut().zip(&mut *o.e).zip(o.x) {
            (*sin, *cos) = call(x);
        }
        Outcome::Nothing
    }
    Operation {
        name: "sincos",
        shape: Shape::Dense,
        args: &[Arg::X, Arg::D, Arg::E],
        run: |b, o| Outcome::unit(slice::On(b).sincos(o.x, o.d, o.e)),
        free: |_, o| Outcome::unit(slice::sincos(o.x, o.d, o.e)),
        par: Some(|b, o| Outcome::unit(par::On(b).sincos(o.x, o.d, o.e))),
        par_free: Some(|_, o| Outcome::unit(par::sincos(o.x, o.d, o.e))),
        kind: Kind::Function(Forms {
            in_place: |b, o| Outcome::unit(slice::On(b).sincos_in_place(o.d, o.e)),
            in_place_free: |_, o| Outcome::unit(slice::sincos_in_place(o.d, o.e)),
            in_place_par: |b, o| Outcome::unit(par::On(b).sincos_in_place(o.d, o.e)),
            single: |b, o| each(o, |x| rootmath::On(b).sincos(x)),
            single_free: |_, o| each(o, rootmath::sincos),
            broadcast: None,
        }),
    }
}

pub(super) fn all<T: Number>() -> Vec<Operation<T>> {
    let mut all = Vec::new();
    macro_rules! push {
        // The operands are named by their place, so the x of atan2(y, x) is the field y.
        ($feature:tt $name:ident, $in_place:ident(x: $type:ty = $value:expr) $($other:tt)*) => {
            all.push(function!($name, $in_place, y));
        };
        (
            $feature:tt $name:ident, $in_place:ident($($arg:ident: $type:ty = $value:expr),*)
            $($other:tt)*
        ) => {
            all.push(function!($name, $in_place $(, $arg)*));
        };
    }
    rootmath::for_each_function!(push);
    // The norms of slices follow those of coordinates, in reports and in the digest.
    let at = all.iter().take_while(|op| op.name != "pow").count();
    all.splice(at..at, [norm!(norm), norm!(rnorm)]);
    let at = all.iter().take_while(|op| op.name != "tan").count();
    all.insert(at, sincos());
    all
}

/// The name of each function of one argument, and its call as the only step of an `f32` formula.
// Inlined so that only a program that uses the formulas has to compile them.
#[inline]
#[allow(clippy::unit_arg, reason = "as in the rows that macros make")]
pub fn formulas() -> Vec<(&'static str, Run<f32>)> {
    let mut all: Vec<(_, Run<f32>)> = vec![("sincos", |b, o| {
        let both = formula!(|x: f32| {
            let (sin, cos) = x.sincos();
            [sin, cos]
        });
        Outcome::unit(both.on(b).map([o.x], [o.d, o.e]))
    })];
    macro_rules! push {
        ($feature:tt $name:ident, $in_place:ident() $($other:tt)*) => {
            all.push((stringify!($name), |b, o| {
                Outcome::unit(formula!(|x: f32| x.$name()).on(b).map([o.x], [o.d]))
            }));
        };
        ($($more_arguments:tt)*) => {};
    }
    rootmath::for_each_function!(push);
    all
}

/// The one value that stands for `slice`. With no elements, any will do.
fn first<T: bytemuck::Pod>(slice: &[T]) -> T {
    slice.first().copied().unwrap_or_else(T::zeroed)
}

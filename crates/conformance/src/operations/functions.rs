//! The rows for `rootmath`, made from its catalogue.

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
    (e) => { Arg::E };
}

/// The row of an element-wise function, from its two names and the fields that hold its inputs after `x`
/// and its outputs after `d`.
macro_rules! function {
    ($name:ident, $in_place:ident($($arg:ident),*) -> ($($more:ident),*)) => {
        Operation::<T> {
            name: stringify!($name),
            shape: Shape::Dense,
            args: &[Arg::X, $(role!($arg),)* Arg::D $(, role!($more))*],
            run: |b, o| Outcome::unit(slice::On(b).$name(o.x, $(o.$arg,)* o.d $(, o.$more)*)),
            free: |_, o| Outcome::unit(slice::$name(o.x, $(o.$arg,)* o.d $(, o.$more)*)),
            par: Some(|b, o| Outcome::unit(par::On(b).$name(o.x, $(o.$arg,)* o.d $(, o.$more)*))),
            par_free: Some(|_, o| Outcome::unit(par::$name(o.x, $(o.$arg,)* o.d $(, o.$more)*))),
            kind: Kind::Function(Forms {
                in_place: |b, o| Outcome::unit(slice::On(b).$in_place(o.d $(, o.$arg)* $(, o.$more)*)),
                in_place_free: |_, o| Outcome::unit(slice::$in_place(o.d $(, o.$arg)* $(, o.$more)*)),
                in_place_par: |b, o| Outcome::unit(par::On(b).$in_place(o.d $(, o.$arg)* $(, o.$more)*)),
                single: |b, o| function!(@each [$($more)*] o, |o, i| rootmath::On(b).$name(o.x[i] $(, o.$arg[i])*)),
                single_free: |_, o| function!(@each [$($more)*] o, |o, i| rootmath::$name(o.x[i] $(, o.$arg[i])*)),
                broadcast: function!(@broadcast $name $($arg)*),
            }),
        }
    };
    (@each [] $operands:ident, $call:expr) => { each($operands, $call) };
    (@each [e] $operands:ident, $call:expr) => { each_of_two($operands, $call) };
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

pub(super) fn all<T: Number>() -> Vec<Operation<T>> {
    let mut all = Vec::new();
    macro_rules! push {
        (
            Elementwise $feature:tt $name:ident, $in_place:ident
            ($x:ident = $xs:tt $(, $arg:ident: $type:ident = $value:expr)*)
            -> ($out:ident = $result:tt $(, $more:ident = $also:tt)*) $($other:tt)*
        ) => {
            all.push(push!(@fields $name, $in_place($($type)*) -> ($($more)*)));
        };
        (Reduction $feature:tt $name:ident $($other:tt)*) => { all.push(norm!($name)); };
        (@fields $name:ident, $in_place:ident() -> ()) => { function!($name, $in_place() -> ()) };
        (@fields $name:ident, $in_place:ident() -> ($second:ident)) => { function!($name, $in_place() -> (e)) };
        (@fields $name:ident, $in_place:ident(i32) -> ()) => { function!($name, $in_place(n) -> ()) };
        (@fields $name:ident, $in_place:ident(T) -> ()) => { function!($name, $in_place(y) -> ()) };
        (@fields $name:ident, $in_place:ident(T T) -> ()) => { function!($name, $in_place(y, z) -> ()) };
        (@fields $name:ident, $in_place:ident(T T T) -> ()) => { function!($name, $in_place(y, z, w) -> ()) };
        // The functions of logits are not correctly rounded, so each has a model among the kernels.
        (Logits $($other:tt)*) => {};
        (LogitsReduction $($other:tt)*) => {};
    }
    rootmath::for_each_function!(push);
    all
}

/// The name of each function of one argument, and its call as the only step of an `f32` formula.
// Inlined so that only a program that uses the formulas has to compile them.
#[inline]
#[allow(clippy::unit_arg, reason = "as in the rows that macros make")]
pub fn formulas() -> Vec<(&'static str, Run<f32>)> {
    let mut all: Vec<(_, Run<f32>)> = Vec::new();
    macro_rules! push {
        (Elementwise $feature:tt $name:ident, $in_place:ident(x = $xs:tt) -> (out = $result:tt) $($other:tt)*) => {
            all.push((stringify!($name), |b, o| {
                Outcome::unit(formula!(|x: f32| x.$name()).on(b).map([o.x], [o.d]))
            }));
        };
        (Elementwise $feature:tt $name:ident, $in_place:ident(x = $xs:tt) $($two_outputs:tt)*) => {
            all.push((stringify!($name), |b, o| {
                let both = formula!(|x: f32| {
                    let (first, second) = x.$name();
                    [first, second]
                });
                Outcome::unit(both.on(b).map([o.x], [o.d, o.e]))
            }));
        };
        ($($other:tt)*) => {};
    }
    rootmath::for_each_function!(push);
    all
}

/// [`each`] for a function of two outputs.
#[inline(always)]
fn each_of_two<T: Number>(
    o: &mut Operands<'_, T>,
    call: impl Fn(&Operands<'_, T>, usize) -> (T, T),
) -> Outcome<T::Wide> {
    let (d, e) = (std::mem::take(&mut o.d), std::mem::take(&mut o.e));
    for (i, (d, e)) in d.iter_mut().zip(&mut *e).enumerate() {
        (*d, *e) = call(o, i);
    }
    (o.d, o.e) = (d, e);
    Outcome::Nothing
}

/// The one value that stands for `slice`. With no elements, any will do.
fn first<T: bytemuck::Pod>(slice: &[T]) -> T {
    slice.first().copied().unwrap_or_else(T::zeroed)
}

//! The rows for `rootmath`.

use cpumath_core::Element;
use rootmath::{par, slice};

use super::operands::{each, operand};
use super::{Arg, Forms, Kind, Number, Operation, Outcome, Shape};

/// The row of an element-wise function, from its two names and its arguments after the first.
macro_rules! function {
    ($name:ident, $in_place:ident $(, $arg:ident)*) => {
        Operation::<T> {
            name: stringify!($name),
            shape: Shape::Dense,
            args: &[Arg::X, $(Arg::$arg,)* Arg::D],
            run: |b, o| Outcome::unit(slice::On(b).$name(o.x, $(operand!(o, $arg),)* o.d)),
            free: |_, o| Outcome::unit(slice::$name(o.x, $(operand!(o, $arg),)* o.d)),
            par: Some(|b, o| Outcome::unit(par::On(b).$name(o.x, $(operand!(o, $arg),)* o.d))),
            par_free: Some(|_, o| Outcome::unit(par::$name(o.x, $(operand!(o, $arg),)* o.d))),
            kind: Kind::Function(Forms {
                in_place: |b, o| Outcome::unit(slice::On(b).$in_place(o.d $(, operand!(o, $arg))*)),
                in_place_free: |_, o| Outcome::unit(slice::$in_place(o.d $(, operand!(o, $arg))*)),
                in_place_par: |b, o| Outcome::unit(par::On(b).$in_place(o.d $(, operand!(o, $arg))*)),
                single: |b, o| each(o, |o, i| rootmath::On(b).$name(o.x[i] $(, operand!(o, $arg)[i])*)),
                single_free: |_, o| each(o, |o, i| rootmath::$name(o.x[i] $(, operand!(o, $arg)[i])*)),
                broadcast: function!(@broadcast $name $($arg)*),
            }),
        }
    };
    (@broadcast $name:ident) => {
        None
    };
    (@broadcast $name:ident $($arg:ident)+) => {
        Some(|b, o| Outcome::unit(slice::On(b).$name(o.x, $(first(operand!(o, $arg)),)+ o.d)))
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
    vec![
        function!(sqrt, sqrt_in_place),
        function!(rsqrt, rsqrt_in_place),
        function!(cbrt, cbrt_in_place),
        function!(rcbrt, rcbrt_in_place),
        function!(hypot, hypot_in_place, Y),
        function!(rhypot, rhypot_in_place, Y),
        function!(norm3d, norm3d_in_place, Y, Z),
        function!(rnorm3d, rnorm3d_in_place, Y, Z),
        function!(norm4d, norm4d_in_place, Y, Z, W),
        function!(rnorm4d, rnorm4d_in_place, Y, Z, W),
        norm!(norm),
        norm!(rnorm),
        function!(pow, pow_in_place, Y),
        function!(powr, powr_in_place, Y),
        function!(pown, pown_in_place, N),
        function!(rootn, rootn_in_place, N),
    ]
}

/// The one value that stands for `slice`. With no elements, any will do.
fn first<T: bytemuck::Pod>(slice: &[T]) -> T {
    slice.first().copied().unwrap_or_else(T::zeroed)
}

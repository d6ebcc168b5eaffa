//! What can differ between elements: values, conditions, and arrays and tuples of them.

// Vector code must not pass through iterator adapters, which may be left out of line.
#![allow(clippy::needless_range_loop)]

use super::condition::{Condition, Truth};
use super::lanes::{Lanes, On};
use super::value::{Operand, Value};
use crate::forms::Float;

/// Something that has lanes.
#[diagnostic::on_unimplemented(
    message = "a variable of type `{Self}` cannot be assigned under a condition on an element's values",
    label = "only a `{T}` or a `bool` can differ between elements",
    note = "count in a float, as in `let mut n = 0.0;` and `n += 1.0`"
)]
pub trait Blend<L: Lanes, T: Float>: Copy {
    /// Any contents.
    fn blank(s: On<L, T>) -> Self;
    /// `yes` in the lanes where `taken` holds, and `no` in the others.
    fn blend(taken: Condition<L, T>, yes: Self, no: Self) -> Self;
}

/// Something that has lanes, or can be copied into them.
#[diagnostic::on_unimplemented(
    message = "an `if` on an element's values cannot give `{Self}`",
    label = "expected a `{T}`, a `bool`, or an array or a tuple of them",
    note = "write a number with a point, as in `1.0`"
)]
pub trait IntoVarying<L: Lanes, T: Float> {
    type Varying: Blend<L, T>;

    fn into_varying(self, s: On<L, T>) -> Self::Varying;
}

/// One result of a formula. A condition counts as 1 or 0.
#[diagnostic::on_unimplemented(
    message = "expected a formula's value, a `{T}` or a condition, found `{Self}`"
)]
pub trait IntoNumber<L: Lanes, T: Float>: Copy {
    fn into_number(self, s: On<L, T>) -> Value<L, T>;
}

/// The `N` results of a formula, or the arguments of a helper.
#[diagnostic::on_unimplemented(
    message = "expected a formula's value, or an array or a tuple of them, found `{Self}`",
    label = "each must be a `{T}`",
    note = "a formula's last line has no semicolon, and a helper takes one number for each parameter"
)]
pub trait IntoResults<L: Lanes, T: Float, const N: usize> {
    fn into_results(self, s: On<L, T>) -> [Value<L, T>; N];
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float> Blend<L, T> for Value<L, T> {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn blank(s: On<L, T>) -> Self {
        Value::zero(s)
    }
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn blend(taken: Condition<L, T>, yes: Self, no: Self) -> Self {
        taken.select(yes, no)
    }
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float> Blend<L, T> for Condition<L, T> {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn blank(s: On<L, T>) -> Self {
        Self::splat(s, false)
    }
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn blend(taken: Self, yes: Self, no: Self) -> Self {
        taken & yes | !taken & no
    }
}

macro_rules! leaves {
    ($($type:ty => $varying:ident, |$x:ident, $s:ident| $lift:expr, |$lifted:ident| $number:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<L: Lanes, T: Float> IntoVarying<L, T> for $type {
            type Varying = $varying<L, T>;

            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn into_varying(self, $s: On<L, T>) -> $varying<L, T> {
                let $x = self;
                $lift
            }
        }

        #[diagnostic::do_not_recommend]
        impl<L: Lanes, T: Float> IntoNumber<L, T> for $type {
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn into_number(self, s: On<L, T>) -> Value<L, T> {
                let $lifted = IntoVarying::<L, T>::into_varying(self, s);
                $number
            }
        }

        #[diagnostic::do_not_recommend]
        impl<L: Lanes, T: Float> IntoResults<L, T, 1> for $type {
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn into_results(self, s: On<L, T>) -> [Value<L, T>; 1] {
                [self.into_number(s)]
            }
        }
    )*};
    (numbers $($type:ty),*) => {
        leaves!($($type => Value, |x, s| Value(Operand::<L, T>::lanes(x, s)), |x| x;)*);
    };
    (conditions $($type:ty),*) => {
        leaves!($($type => Condition, |x, s| x.condition(s), |x| x.select(T::ONE, T::ZERO);)*);
    };
}

leaves!(numbers T, &T, Value<L, T>, &Value<L, T>);
leaves!(conditions bool, Condition<L, T>);

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float, V: Blend<L, T>, const N: usize> Blend<L, T> for [V; N] {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn blank(s: On<L, T>) -> Self {
        [V::blank(s); N]
    }
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn blend(taken: Condition<L, T>, mut yes: Self, no: Self) -> Self {
        for i in 0..N {
            yes[i] = V::blend(taken, yes[i], no[i]);
        }
        yes
    }
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float, X: IntoVarying<L, T> + Copy, const N: usize> IntoVarying<L, T> for [X; N] {
    type Varying = [X::Varying; N];

    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn into_varying(self, s: On<L, T>) -> Self::Varying {
        let mut all = Self::Varying::blank(s);
        for i in 0..N {
            all[i] = self[i].into_varying(s);
        }
        all
    }
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float, X: IntoNumber<L, T>, const N: usize> IntoResults<L, T, N> for [X; N] {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn into_results(self, s: On<L, T>) -> [Value<L, T>; N] {
        let mut all = [Value::zero(s); N];
        for i in 0..N {
            all[i] = self[i].into_number(s);
        }
        all
    }
}

/// An `if` that is a statement.
#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float> Blend<L, T> for () {
    #[inline(always)]
    fn blank(_: On<L, T>) {}
    #[inline(always)]
    fn blend(_: Condition<L, T>, (): (), (): ()) {}
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float> IntoVarying<L, T> for () {
    type Varying = ();

    #[inline(always)]
    fn into_varying(self, _: On<L, T>) {}
}

macro_rules! tuple {
    ($count:literal: $($type:ident $other:ident $i:tt)*) => {
        #[diagnostic::do_not_recommend]
        impl<L: Lanes, T: Float, $($type: Blend<L, T>),*> Blend<L, T> for ($($type,)*) {
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn blank(s: On<L, T>) -> Self {
                ($($type::blank(s),)*)
            }
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn blend(taken: Condition<L, T>, yes: Self, no: Self) -> Self {
                ($($type::blend(taken, yes.$i, no.$i),)*)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<L: Lanes, T: Float, $($type: IntoVarying<L, T>),*> IntoVarying<L, T> for ($($type,)*) {
            type Varying = ($($type::Varying,)*);

            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn into_varying(self, s: On<L, T>) -> Self::Varying {
                ($(self.$i.into_varying(s),)*)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<L: Lanes, T: Float, $($type: IntoNumber<L, T>),*> IntoResults<L, T, $count> for ($($type,)*) {
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn into_results(self, s: On<L, T>) -> [Value<L, T>; $count] {
                [$(self.$i.into_number(s)),*]
            }
        }
    };
}

/// Calls the macro `$each` on every size of tuple that formulas take, with two type names and an index for each field.
macro_rules! for_each_tuple {
    ($each:ident) => {
        $each!(1: A A2 0);
        $each!(2: A A2 0 B B2 1);
        $each!(3: A A2 0 B B2 1 C C2 2);
        $each!(4: A A2 0 B B2 1 C C2 2 D D2 3);
        $each!(5: A A2 0 B B2 1 C C2 2 D D2 3 E E2 4);
        $each!(6: A A2 0 B B2 1 C C2 2 D D2 3 E E2 4 F F2 5);
        $each!(7: A A2 0 B B2 1 C C2 2 D D2 3 E E2 4 F F2 5 G G2 6);
        $each!(8: A A2 0 B B2 1 C C2 2 D D2 3 E E2 4 F F2 5 G G2 6 H H2 7);
    };
}

pub(super) use for_each_tuple;

for_each_tuple!(tuple);

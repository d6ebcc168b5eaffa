//! The shapes in which numbers enter and leave a formula.

use cpumath_simd::vector::{Scalar, Vector};

use super::closures::lanes::Portable;
use super::closures::{PicksCopy, Steps};
use super::lanes::Lanes;
use super::scope::Scope;
use super::value::Value;
use super::varying::for_each_tuple;
use crate::forms::Float;

/// `N` numbers of type `V`: an array or a tuple, or for one number that number itself.
#[diagnostic::on_unimplemented(
    message = "expected one float for each of the formula's {N} parameters, found `{Self}`",
    note = "pass several as an array, as in `f.at([x, y])`"
)]
pub trait Values<V, const N: usize> {
    #[doc(hidden)]
    fn into_array(self) -> [V; N];
}

#[diagnostic::do_not_recommend]
impl<T: Float> Values<T, 1> for T {
    #[inline(always)]
    fn into_array(self) -> [T; 1] {
        [self]
    }
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float> Values<Self, 1> for Value<L, T> {
    #[inline(always)]
    fn into_array(self) -> [Self; 1] {
        [self]
    }
}

#[diagnostic::do_not_recommend]
impl<V, const N: usize> Values<V, N> for [V; N] {
    #[inline(always)]
    fn into_array(self) -> Self {
        self
    }
}

macro_rules! tuple {
    ($count:literal: $($type:ident $other:ident $i:tt)*) => {
        #[diagnostic::do_not_recommend]
        impl<V> Values<V, $count> for ($(tuple!(@field $type),)*) {
            #[inline(always)]
            fn into_array(self) -> [V; $count] {
                self.into()
            }
        }
    };
    (@field $type:ident) => { V };
}

for_each_tuple!(tuple);

/// What a formula in `T` can be called on: a `T`, or a value inside another formula.
#[diagnostic::on_unimplemented(message = "a formula in `{T}` cannot be called on `{Self}`")]
pub trait Point<T: Float>: Sized {
    fn steps<const N: usize, const O: usize>(
        formula: &impl Steps<T, N, O>,
        x: [Self; N],
    ) -> [Self; O];
}

#[diagnostic::do_not_recommend]
impl<T: Float> Point<T> for T {
    #[inline]
    fn steps<const N: usize, const O: usize>(formula: &impl Steps<T, N, O>, x: [T; N]) -> [T; O] {
        let x = x.map(|x| Value(Vector::splat(T::on(Scalar), x)));
        Portable::steps(formula, Scope::start(T::on(Scalar), None), x)
            .map(|result| result.0.lane(0))
    }
}

#[diagnostic::do_not_recommend]
impl<L: PicksCopy, T: Float> Point<T> for Value<L, T> {
    #[inline(always)]
    fn steps<const N: usize, const O: usize>(
        formula: &impl Steps<T, N, O>,
        x: [Self; N],
    ) -> [Self; O] {
        L::steps(formula, Scope::start(x[0].0.token(), None), x)
    }
}

/// The number of a formula's results.
#[derive(Debug)]
pub struct Count<const O: usize>;

/// Gives one result as itself, and several as an array.
#[diagnostic::on_unimplemented(message = "`at` gives at most 16 results")]
pub trait Results<const O: usize> {
    type Of<V>;

    fn of<V: Copy>(results: [V; O]) -> Self::Of<V>;
}

impl Results<1> for Count<1> {
    type Of<V> = V;

    #[inline(always)]
    fn of<V: Copy>(results: [V; 1]) -> V {
        results[0]
    }
}

macro_rules! several {
    ($($count:literal)*) => {$(
        impl Results<$count> for Count<$count> {
            type Of<V> = [V; $count];

            #[inline(always)]
            fn of<V: Copy>(results: [V; $count]) -> [V; $count] {
                results
            }
        }
    )*};
}

several!(2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);

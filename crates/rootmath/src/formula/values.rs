//! The shapes in which numbers enter and leave a formula.

use cpumath_core::Element;
use cpumath_simd::vector::{Scalar, Vector};

use super::closures::{Lanes, Steps};
use super::value::Value;
use crate::Float;

/// An element type of a formula's slices: the formula's own `T`, or with the `half` feature `f16` or
/// `bf16` if that is `f32`. Loading is exact, and storing rounds once, to nearest.
#[diagnostic::on_unimplemented(
    message = "a formula in `{T}` cannot run over slices of `{Self}`",
    note = "it takes slices of its own type, and one in `f32` also takes `f16` and `bf16`"
)]
pub trait Stored<T>: Element<Wide = T> {}

#[diagnostic::do_not_recommend]
impl<T: Float> Stored<T> for T {}
#[cfg(feature = "half")]
impl Stored<f32> for half::f16 {}
#[cfg(feature = "half")]
impl Stored<f32> for half::bf16 {}

/// `N` numbers of type `V`: an array, or for one number that number itself.
#[diagnostic::on_unimplemented(
    message = "expected a formula's value or an array of them, found `{Self}`",
    note = "pass one number for each parameter, and return several results as `[a, b]`",
    note = "`x.constant(0.0)` makes a value of a scalar"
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

/// What a formula in `T` can be called on: a `T`, or a value inside another formula.
#[diagnostic::on_unimplemented(message = "a formula in `{T}` cannot be called on `{Self}`")]
pub trait Number<T: Float>: Sized {
    fn steps<const N: usize, const O: usize>(
        formula: &impl Steps<T, N, O>,
        x: [Self; N],
    ) -> [Self; O];
}

#[diagnostic::do_not_recommend]
impl<T: Float> Number<T> for T {
    #[inline]
    fn steps<const N: usize, const O: usize>(formula: &impl Steps<T, N, O>, x: [T; N]) -> [T; O] {
        let x = x.map(|x| Value(Vector::splat(T::on(Scalar), x)));
        Scalar::steps(formula, x).map(|result| result.0.lane(0))
    }
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float> Number<T> for Value<L, T> {
    #[inline(always)]
    fn steps<const N: usize, const O: usize>(
        formula: &impl Steps<T, N, O>,
        x: [Self; N],
    ) -> [Self; O] {
        L::steps(formula, x)
    }
}

/// The number of a formula's results.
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

//! [`Value`]: what a formula computes with, and its operators.

use core::fmt;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use cpumath_simd::vector::Vector;

use super::lanes::{Lanes, On};
use crate::forms::Float;

/// A number inside a [formula](mod@crate::formula). It stands for one element, though many are computed at once.
///
/// `+`, `-`, `*` and `/` round as those of a `T` do, and take a `T` or a `&T` on either side. No method panics.
/// Those that state no accuracy are exact, and give a NaN for a NaN.
#[derive(Clone, Copy)]
pub struct Value<L: Lanes, T: Float>(pub(super) Vector<On<L, T>, T>);

impl<L: Lanes, T: Float> fmt::Debug for Value<L, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Value").finish_non_exhaustive()
    }
}

/// A [`Value`], or a `T` that is the same for all elements, or a reference to either.
#[diagnostic::on_unimplemented(
    message = "expected a formula's value or a `{T}`, found `{Self}`",
    label = "write a literal with a point, as in `2.0`, or convert a captured number to `{T}`",
    note = "all numbers in a formula have one type"
)]
pub trait Operand<L: Lanes, T: Float> {
    #[doc(hidden)]
    fn lanes(self, s: On<L, T>) -> Vector<On<L, T>, T>;

    /// The `T`, if it is one.
    #[doc(hidden)]
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn scalar(&self) -> Option<T> {
        None
    }
}

/// Implements [`Operand`] behind some references, which the `*`s take away.
macro_rules! operands {
    ($([$($and:tt)*] [$($star:tt)*]),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<L: Lanes, T: Float> Operand<L, T> for $($and)* Value<L, T> {
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn lanes(self, _: On<L, T>) -> Vector<On<L, T>, T> {
                self.0
            }
        }

        #[diagnostic::do_not_recommend]
        impl<L: Lanes, T: Float> Operand<L, T> for $($and)* T {
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn lanes(self, s: On<L, T>) -> Vector<On<L, T>, T> {
                Vector::splat(s, $($star)* self)
            }
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn scalar(&self) -> Option<T> {
                Some($($star)* *self)
            }
        }
    )*};
}

// A comparison borrows its right side, which may be a reference already.
operands!([] [], [&] [*], [&&] [* *]);

/// A literal of a formula that is generic over its type, as each type reads it.
#[derive(Clone, Copy, Debug)]
pub struct Literal(pub(super) f32, pub(super) f64);

impl Literal {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub(super) fn get<T: Float>(self) -> T {
        T::from_f64(if T::BITS == 32 { self.0.into() } else { self.1 })
    }
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float> Operand<L, T> for Literal {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn lanes(self, s: On<L, T>) -> Vector<On<L, T>, T> {
        Vector::splat(s, self.get())
    }
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn scalar(&self) -> Option<T> {
        Some(self.get())
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident, $assign:ident::$assign_method:ident;)*) => {$(
        impl<L: Lanes, T: Float, R: Operand<L, T>> $operator<R> for Value<L, T> {
            type Output = Self;
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn $method(self, other: R) -> Self {
                Self(self.0.$method(self.beside(other)))
            }
        }

        impl<L: Lanes, T: Float, R: Operand<L, T>> $operator<R> for &Value<L, T> {
            type Output = Value<L, T>;
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn $method(self, other: R) -> Value<L, T> {
                (*self).$method(other)
            }
        }

        impl<L: Lanes, T: Float, R: Operand<L, T>> $assign<R> for Value<L, T> {
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn $assign_method(&mut self, other: R) {
                *self = self.$method(other);
            }
        }

        operators!(@left $operator::$method: f32, &f32, f64, &f64);
        // No integer is an operand. This only gives `2 * x` the message of `x * 2`.
        operators!(@left $operator::$method: #[doc(hidden)] i32);
    )*};
    (@left $operator:ident::$method:ident: $($(#[$hidden:meta])? $left:ty),*) => {$(
        operators!(@scalar $(#[$hidden])? $operator::$method, $left, Value<L, T>);
        operators!(@scalar $(#[$hidden])? $operator::$method, $left, &Value<L, T>);
    )*};
    (@scalar $(#[$hidden:meta])? $operator:ident::$method:ident, $left:ty, $right:ty) => {
        $(#[$hidden])?
        impl<L: Lanes, T: Float> $operator<$right> for $left
        where
            Self: Operand<L, T>,
        {
            type Output = Value<L, T>;
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn $method(self, other: $right) -> Value<L, T> {
                Value(other.beside(self)).$method(other)
            }
        }
    };
}

operators! {
    Add::add, AddAssign::add_assign;
    Sub::sub, SubAssign::sub_assign;
    Mul::mul, MulAssign::mul_assign;
    Div::div, DivAssign::div_assign;
}

impl<L: Lanes, T: Float> Neg for Value<L, T> {
    type Output = Self;
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<L: Lanes, T: Float> Value<L, T> {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub(super) fn beside(self, other: impl Operand<L, T>) -> Vector<On<L, T>, T> {
        other.lanes(self.0.token())
    }

    #[inline(always)]
    pub(super) fn zero(s: On<L, T>) -> Self {
        Self(Vector::splat(s, T::ZERO))
    }

    /// The scalar `x` as a value. `formula!` converts scalars itself, but cannot do so inside another macro.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| [x, x.constant(7.0)]).at(1.0), [1.0, 7.0]);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn constant(self, x: T) -> Self {
        Self(self.0.constant(x))
    }
}

//! Comparisons of values, and their outcome.

use core::fmt;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use cpumath_simd::vector::{Mask, Vector};

use super::lanes::{Lanes, On};
use super::value::{Operand, Value};
use crate::forms::Float;

/// The outcome of comparing [`Value`]s: what a `bool` is inside a formula.
///
/// `if`, `while`, `&&`, `||`, `!`, `&`, `|` and `^` take it. As a result it is 1 or 0.
#[derive(Clone, Copy)]
pub struct Condition<L: Lanes, T: Float>(pub(super) Mask<On<L, T>, T>, pub(super) On<L, T>);

impl<L: Lanes, T: Float> fmt::Debug for Condition<L, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Condition").finish_non_exhaustive()
    }
}

impl<L: Lanes, T: Float> Value<L, T> {
    /// self < other, which is false beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| if x < 2.0 { 1.0 } else { 0.0 }).at(1.0), 1.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn lt(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.lt(self.beside(other)), self.0.token())
    }

    /// self ≤ other, which is false beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| if x <= 2.0 { 1.0 } else { 0.0 }).at(1.0), 1.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn le(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.le(self.beside(other)), self.0.token())
    }

    /// self > other, which is false beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| if x > 2.0 { 1.0 } else { 0.0 }).at(1.0), 0.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn gt(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.gt(self.beside(other)), self.0.token())
    }

    /// self ≥ other, which is false beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| if x >= 2.0 { 1.0 } else { 0.0 }).at(1.0), 0.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn ge(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.ge(self.beside(other)), self.0.token())
    }

    /// self = other, which is false beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| if x == 2.0 { 1.0 } else { 0.0 }).at(1.0), 0.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn eq(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.eq(self.beside(other)), self.0.token())
    }

    /// self ≠ other, which is true beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| if x != 2.0 { 1.0 } else { 0.0 }).at(1.0), 1.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn ne(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.ne(self.beside(other)), self.0.token())
    }

    /// Whether it is a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| if x.is_nan() { 0.0 } else { x }).at(f32::NAN), 0.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn is_nan(self) -> Condition<L, T> {
        self.ne(self)
    }

    /// Whether it is neither an infinity nor a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| if x.is_finite() { x } else { 0.0 }).at(f32::INFINITY), 0.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn is_finite(self) -> Condition<L, T> {
        self.abs().lt(T::INFINITY)
    }

    /// Whether it is an infinity.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| if x.is_infinite() { 0.0 } else { x }).at(f32::INFINITY), 0.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn is_infinite(self) -> Condition<L, T> {
        self.abs().eq(T::INFINITY)
    }
}

impl<L: Lanes, T: Float> Condition<L, T> {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub(super) fn splat(s: On<L, T>, holds: bool) -> Self {
        // The compiler folds comparisons of integer constants, but not all those of floats.
        let word = Vector::splat_word(s, holds.into());
        Self(word.int_gt(word.word(0)), s)
    }

    /// `if self { yes } else { no }`. The other side has no effect on the result, even if it is a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.gt(0.0).select(x, 0.5 * x)).at(-2.0), -1.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn select(self, yes: impl Operand<L, T>, no: impl Operand<L, T>) -> Value<L, T> {
        Value(self.0.select(yes.lanes(self.1), no.lanes(self.1)))
    }

    /// What `==` becomes.
    #[doc(hidden)]
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn eq(self, other: impl Truth<L, T>) -> Self {
        !self.ne(other)
    }

    /// What `!=` becomes.
    #[doc(hidden)]
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn ne(self, other: impl Truth<L, T>) -> Self {
        self ^ other
    }
}

/// A [`Condition`], or a `bool` that is the same for all elements.
#[diagnostic::on_unimplemented(
    message = "expected a condition, found `{Self}`",
    label = "compare it, as in `x != 0.0`",
    note = "a parameter that reads a mask states its type, as in `|x: f32, keep: bool|`"
)]
pub trait Truth<L: Lanes, T: Float>: Copy {
    fn condition(self, s: On<L, T>) -> Condition<L, T>;
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float> Truth<L, T> for Condition<L, T> {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn condition(self, _: On<L, T>) -> Self {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float> Truth<L, T> for bool {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn condition(self, s: On<L, T>) -> Condition<L, T> {
        Condition::splat(s, self)
    }
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float, C: Truth<L, T>> Truth<L, T> for &C {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn condition(self, s: On<L, T>) -> Condition<L, T> {
        (*self).condition(s)
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident, $assign:ident::$assign_method:ident, |$a:ident, $b:ident| $mask:expr;)*) => {$(
        impl<L: Lanes, T: Float, R: Truth<L, T>> $operator<R> for Condition<L, T> {
            type Output = Self;
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn $method(self, other: R) -> Self {
                let ($a, $b) = (self.0, other.condition(self.1).0);
                Self($mask, self.1)
            }
        }

        impl<L: Lanes, T: Float> $operator<Condition<L, T>> for bool {
            type Output = Condition<L, T>;
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn $method(self, other: Condition<L, T>) -> Condition<L, T> {
                other.$method(self)
            }
        }

        impl<L: Lanes, T: Float, R: Truth<L, T>> $assign<R> for Condition<L, T> {
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn $assign_method(&mut self, other: R) {
                *self = self.$method(other);
            }
        }
    )*};
}

operators! {
    BitAnd::bitand, BitAndAssign::bitand_assign, |a, b| a & b;
    BitOr::bitor, BitOrAssign::bitor_assign, |a, b| a | b;
    BitXor::bitxor, BitXorAssign::bitxor_assign, |a, b| (a | b) & !(a & b);
}

impl<L: Lanes, T: Float> Not for Condition<L, T> {
    type Output = Self;
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn not(self) -> Self {
        Self(!self.0, self.1)
    }
}

//! [`Value`] and [`Condition`]: what a formula computes with.

use core::ops::{
    Add, AddAssign, BitAnd, BitOr, Div, DivAssign, Mul, MulAssign, Neg, Not, Sub, SubAssign,
};

use cpumath_simd::vector::{Mask, Vector};

use super::closures::Lanes;
use crate::Float;
use crate::float::Of;

/// A number inside a [formula](mod@crate::formula). It stands for one element, though many are computed at once.
///
/// `+`, `-`, `*` and `/` round as those of a `T` do, and take a `T` on either side. No method panics. Those
/// that state no accuracy are exact, and give a NaN for a NaN.
#[derive(Clone, Copy)]
pub struct Value<L: Lanes, T: Float>(pub(super) Of<L, T>);

/// The outcome of comparing [`Value`]s, combined with `&`, `|` and `!`.
#[derive(Clone, Copy)]
pub struct Condition<L: Lanes, T: Float>(Mask<T::On<L>, T>, T::On<L>);

/// A [`Value`], or a `T` that is the same for all elements.
#[diagnostic::on_unimplemented(
    message = "expected a formula's value or a `{T}`, found `{Self}`",
    note = "all numbers in a formula have one type"
)]
pub trait Operand<L: Lanes, T: Float> {
    #[doc(hidden)]
    fn lanes(self, s: T::On<L>) -> Of<L, T>;
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float> Operand<L, T> for Value<L, T> {
    #[inline(always)]
    fn lanes(self, _: T::On<L>) -> Of<L, T> {
        self.0
    }
}

#[diagnostic::do_not_recommend]
impl<L: Lanes, T: Float> Operand<L, T> for T {
    #[inline(always)]
    fn lanes(self, s: T::On<L>) -> Of<L, T> {
        Vector::splat(s, self)
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident, $assign:ident::$assign_method:ident;)*) => {$(
        impl<L: Lanes, T: Float, R: Operand<L, T>> $operator<R> for Value<L, T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: R) -> Self {
                Self(self.0.$method(self.beside(other)))
            }
        }

        impl<L: Lanes, T: Float, R: Operand<L, T>> $assign<R> for Value<L, T> {
            #[inline(always)]
            fn $assign_method(&mut self, other: R) {
                *self = self.$method(other);
            }
        }

        operators!(@scalar f32, $operator::$method);
        operators!(@scalar f64, $operator::$method);
    )*};
    (@scalar $type:ty, $operator:ident::$method:ident) => {
        impl<L: Lanes> $operator<Value<L, $type>> for $type {
            type Output = Value<L, $type>;
            #[inline(always)]
            fn $method(self, other: Value<L, $type>) -> Value<L, $type> {
                other.constant(self).$method(other)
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
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<L: Lanes, T: Float> Value<L, T> {
    #[inline(always)]
    pub(super) fn beside(self, other: impl Operand<L, T>) -> Of<L, T> {
        other.lanes(self.0.token())
    }

    /// The scalar `x` as a value, for a place that takes no scalar.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| [x, x.constant(7.0)]).at(1.0), [1.0, 7.0]);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn constant(self, x: T) -> Self {
        Self(self.0.constant(x))
    }

    /// The magnitude.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.abs()).at(-2.0), 2.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The lesser, as IEEE 754's `minimum`: a NaN if either is one, and −0 is below +0.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.min(1.0)).at(2.0), 1.0);
    /// ```
    #[doc(alias = "minimum")]
    #[inline(always)]
    #[must_use]
    pub fn min(self, other: impl Operand<L, T>) -> Self {
        let (a, b) = (self.0, self.beside(other));
        // Each order keeps its second operand beside a NaN or an equal zero.
        Self(a.min(b) | b.min(a))
    }

    /// The greater, as IEEE 754's `maximum`: a NaN if either is one, and −0 is below +0.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.max(1.0)).at(2.0), 2.0);
    /// ```
    #[doc(alias = "maximum")]
    #[inline(always)]
    #[must_use]
    pub fn max(self, other: impl Operand<L, T>) -> Self {
        -(-self).min(Self(-self.beside(other)))
    }

    /// `self.max(lo).min(hi)`.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.clamp(0.0, 1.0)).at(2.0), 1.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn clamp(self, lo: impl Operand<L, T>, hi: impl Operand<L, T>) -> Self {
        self.max(lo).min(hi)
    }

    /// self·b + c, rounded once on every back end. Those without the instruction take 15 to 50 for it.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.mul_add(x, -16785408.0)).at(4097.0), 1.0);
    /// ```
    #[doc(alias = "fma")]
    #[inline(always)]
    #[must_use]
    pub fn mul_add(self, b: impl Operand<L, T>, c: impl Operand<L, T>) -> Self {
        Self(self.0.fused_mul_add(self.beside(b), self.beside(c)))
    }

    /// 1/self, rounded once.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.recip()).at(4.0), 0.25);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn recip(self) -> Self {
        self.constant(T::ONE) / self
    }

    /// The nearest integer, and the even one of two. Like the other roundings, it keeps the sign of a zero.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.round_ties_even()).at(2.5), 2.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn round_ties_even(self) -> Self {
        // From this size on, every float is an integer.
        let (size, whole) = (self.0.abs(), T::power_of_two(T::FRACTION_BITS as i32));
        let rounded = (size + whole - whole) | self.0.sign_bit();
        Self(size.lt(size.constant(whole)).select(rounded, self.0))
    }

    /// The greatest integer that is not greater.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.floor()).at(-2.5), -3.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn floor(self) -> Self {
        let nearest = self.round_ties_even();
        nearest - nearest.gt(self).select(T::ONE, T::ZERO)
    }

    /// The least integer that is not less.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.ceil()).at(2.5), 3.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn ceil(self) -> Self {
        -(-self).floor()
    }

    /// The integer part.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.trunc()).at(-2.5), -2.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn trunc(self) -> Self {
        Self(self.abs().floor().0 | self.0.sign_bit())
    }

    /// The nearest integer, and of two the one further from zero.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.round()).at(2.5), 3.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn round(self) -> Self {
        let (size, below) = (self.abs(), self.abs().floor());
        let step = (size - below).ge(T::from_f64(0.5)).select(T::ONE, T::ZERO);
        Self((below + step).0 | self.0.sign_bit())
    }

    /// self < other, which is false beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.lt(2.0).select(1.0, 0.0)).at(1.0), 1.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn lt(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.lt(self.beside(other)), self.0.token())
    }

    /// self ≤ other, which is false beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.le(2.0).select(1.0, 0.0)).at(1.0), 1.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn le(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.le(self.beside(other)), self.0.token())
    }

    /// self > other, which is false beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.gt(2.0).select(1.0, 0.0)).at(1.0), 0.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn gt(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.gt(self.beside(other)), self.0.token())
    }

    /// self ≥ other, which is false beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.ge(2.0).select(1.0, 0.0)).at(1.0), 0.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn ge(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.ge(self.beside(other)), self.0.token())
    }

    /// self = other, which is false beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.eq(2.0).select(1.0, 0.0)).at(1.0), 0.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn eq(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.eq(self.beside(other)), self.0.token())
    }

    /// self ≠ other, which is true beside a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.ne(2.0).select(1.0, 0.0)).at(1.0), 1.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn ne(self, other: impl Operand<L, T>) -> Condition<L, T> {
        Condition(self.0.ne(self.beside(other)), self.0.token())
    }

    /// Whether it is a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.is_nan().select(0.0, x)).at(f32::NAN), 0.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn is_nan(self) -> Condition<L, T> {
        self.ne(self)
    }
}

impl<L: Lanes, T: Float> Condition<L, T> {
    /// `yes` if the condition holds, and otherwise `no`. Both are computed, and the other has no effect
    /// on the result, even if it is a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.gt(0.0).select(x, 0.5 * x)).at(-2.0), -1.0);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn select(self, yes: impl Operand<L, T>, no: impl Operand<L, T>) -> Value<L, T> {
        Value(self.0.select(yes.lanes(self.1), no.lanes(self.1)))
    }
}

impl<L: Lanes, T: Float> BitAnd for Condition<L, T> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1)
    }
}

impl<L: Lanes, T: Float> BitOr for Condition<L, T> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1)
    }
}

impl<L: Lanes, T: Float> Not for Condition<L, T> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0, self.1)
    }
}

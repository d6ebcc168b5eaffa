//! The methods of a [`Value`] that are a few instructions.

use core::f64::consts::PI;

use super::lanes::Lanes;
use super::value::{Operand, Value};
use crate::forms::Float;

impl<L: Lanes, T: Float> Value<L, T> {
    /// The magnitude.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.abs()).at(-2.0), 2.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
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
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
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
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn max(self, other: impl Operand<L, T>) -> Self {
        -(-self).min(Self(-self.beside(other)))
    }

    /// `lo` if it is below that, and then `hi` if it is above that. As with `f32::clamp`, a zero within the
    /// bounds keeps its sign. A NaN bound gives a NaN.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.clamp(0.0, 1.0)).at(2.0), 1.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn clamp(self, lo: impl Operand<L, T>, hi: impl Operand<L, T>) -> Self {
        let (lo, hi) = (self.beside(lo), self.beside(hi));
        let nan = lo
            .unordered(hi)
            .select(lo.constant(T::NAN), lo.constant(T::ZERO));
        // `min` and `max` keep their second operand beside a NaN or an equal zero.
        Self(hi.min(lo.max(self.0)) | nan)
    }

    /// self·b + c, rounded once to `T` on every back end. One without the instruction needs 15 to 50 others
    /// for it. Storing the result in a half type rounds a second time.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.mul_add(x, -16785408.0)).at(4097.0), 1.0);
    /// ```
    #[doc(alias = "fma")]
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn mul_add(self, b: impl Operand<L, T>, c: impl Operand<L, T>) -> Self {
        Self(self.0.fused_mul_add(self.beside(b), self.beside(c)))
    }

    /// 1/self, rounded once.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.recip()).at(4.0), 0.25);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn recip(self) -> Self {
        self.constant(T::ONE) / self
    }

    /// The nearest integer, and the even one of two. Like the other roundings, it keeps the sign of a zero.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.round_ties_even()).at(2.5), 2.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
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
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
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
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn ceil(self) -> Self {
        -(-self).floor()
    }

    /// The integer part.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.trunc()).at(-2.5), -2.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn trunc(self) -> Self {
        Self(self.abs().floor().0 | self.0.sign_bit())
    }

    /// The nearest integer, and of two the one further from zero.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.round()).at(2.5), 3.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn round(self) -> Self {
        let (size, below) = (self.abs(), self.abs().floor());
        let step = (size - below).ge(T::from_f64(0.5)).select(T::ONE, T::ZERO);
        Self((below + step).0 | self.0.sign_bit())
    }

    /// `self - self.trunc()`, which is a NaN for an infinity.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.fract()).at(-2.5), -0.5);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn fract(self) -> Self {
        self - self.trunc()
    }

    /// The magnitude of `self` with the sign of `sign`. A NaN there gives a NaN, as its sign may vary.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.copysign(-0.0)).at(2.0), -2.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn copysign(self, sign: impl Operand<L, T>) -> Self {
        let sign = self.beside(sign);
        Self(sign.is_nan().select(sign, self.0.abs() | sign.sign_bit()))
    }

    /// 1 with the sign of `self`, for a zero too.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.signum()).at(-0.0), -1.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn signum(self) -> Self {
        self.constant(T::ONE).copysign(self)
    }

    /// The product with π/180, which is first rounded to `T`.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.to_radians()).at(180.0), std::f32::consts::PI);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn to_radians(self) -> Self {
        self * T::from_f64(PI / 180.0)
    }

    /// The product with 180/π, which is first rounded to `T`.
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.to_degrees()).at(std::f32::consts::PI), 180.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn to_degrees(self) -> Self {
        self * T::from_f64(180.0 / PI)
    }
}

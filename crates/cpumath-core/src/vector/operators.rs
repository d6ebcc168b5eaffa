//! Lane-wise arithmetic, bit operations and comparisons of a [`Vector`].

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Shl, Shr, Sub};

use super::leaf::leaf;
use super::{Mask, Simd, Vector};
use crate::Float;

macro_rules! binary_operators {
    ($($operator:ident::$method:ident => $primitive:ident,)*) => {$(
        impl<S: Simd<T>, T: Float> $operator for Vector<S, T> {
            type Output = Self;
            #[cfg_attr(not(unoptimized), inline(always))]
            fn $method(self, other: Self) -> Self {
                leaf!(self as this, other => this.with(this.token.$primitive(this.raw, other.raw)))
            }
        }

        impl<S: Simd<T>, T: Float> $operator<T> for Vector<S, T> {
            type Output = Self;
            #[cfg_attr(not(unoptimized), inline(always))]
            fn $method(self, other: T) -> Self {
                leaf!(self as this, other => this.$method(this.constant(other)))
            }
        }
    )*};
}

binary_operators! {
    Add::add => add,
    Sub::sub => sub,
    Mul::mul => mul,
    Div::div => div,
    BitAnd::bitand => and,
    BitOr::bitor => or,
    BitXor::bitxor => xor,
}

impl<S: Simd<T>, T: Float> Neg for Vector<S, T> {
    type Output = Self;
    #[cfg_attr(not(unoptimized), inline(always))]
    fn neg(self) -> Self {
        leaf!(self as this => this ^ this.word(T::SIGN_BIT))
    }
}

impl<S: Simd<T>, T: Float> Shl<u32> for Vector<S, T> {
    type Output = Self;
    #[cfg_attr(not(unoptimized), inline(always))]
    fn shl(self, count: u32) -> Self {
        leaf!(self as this, count => this.with(this.token.shl(this.raw, count)))
    }
}

impl<S: Simd<T>, T: Float> Shr<u32> for Vector<S, T> {
    type Output = Self;
    #[cfg_attr(not(unoptimized), inline(always))]
    fn shr(self, count: u32) -> Self {
        leaf!(self as this, count => this.with(this.token.shr(this.raw, count)))
    }
}

impl<S: Simd<T>, T: Float> Vector<S, T> {
    /// Clears the sign bits.
    #[doc = example!("assert_eq!(v(-2.0).abs().lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn abs(self) -> Self {
        leaf!(self as this => this & this.word(!T::SIGN_BIT))
    }

    /// Keeps only the sign bits.
    #[doc = example!("assert_eq!((v(-2.0).sign_bit() | 3.0).lane(0), -3.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sign_bit(self) -> Self {
        leaf!(self as this => this & this.word(T::SIGN_BIT))
    }

    /// The correctly rounded square root.
    #[doc = example!("assert_eq!(v(4.0).sqrt().lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sqrt(self) -> Self {
        self.with(self.token.sqrt(self.raw))
    }

    /// 1/√x within a relative 2^−[`Simd::RSQRT_BITS`] for positive normal x; unspecified for other
    /// x. The bits differ between CPUs.
    #[doc = example!("assert!((v(4.0).rsqrt_estimate().lane(0) - 0.5).abs() < 1e-3);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn rsqrt_estimate(self) -> Self {
        self.with(self.token.rsqrt_estimate(self.raw))
    }

    /// self·b + c, rounded once if [`FUSED`](super::Token::FUSED) and twice otherwise.
    #[doc = example!("assert_eq!(v(2.0).mul_add(v(3.0), v(1.0)).lane(0), 7.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn mul_add(self, b: Self, c: Self) -> Self {
        leaf!(self as this, b, c => this.with(this.token.mul_add(this.raw, b.raw, c.raw)))
    }

    /// self·b − c, rounded as [`mul_add`](Self::mul_add) is.
    #[doc = example!("assert_eq!(v(2.0).mul_sub(v(3.0), v(1.0)).lane(0), 5.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn mul_sub(self, b: Self, c: Self) -> Self {
        if S::FUSED {
            leaf!(self as this, b, c => this.mul_add(b, -c))
        } else {
            self * b - c
        }
    }

    /// c − self·b, rounded as [`mul_add`](Self::mul_add) is.
    #[doc = example!("assert_eq!(v(2.0).neg_mul_add(v(3.0), v(1.0)).lane(0), -5.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn neg_mul_add(self, b: Self, c: Self) -> Self {
        if S::FUSED {
            leaf!(self as this, b, c => (-this).mul_add(b, c))
        } else {
            c - self * b
        }
    }

    /// Two parts that add up to `self` exactly and each have at most 12 (`f32`) or 26 (`f64`)
    /// significant bits, so that products of parts are exact. Needs |self| below the top binade.
    /// ```
    /// # use cpumath_core::vector::*;
    /// # let v = |x: f32| Vector::splat(Scalar, x);
    /// let (high, low) = v(4097.5).split();
    /// assert_eq!((high.lane(0), low.lane(0)), (4098.0, -0.5));
    /// ```
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn split(self) -> (Self, Self) {
        let unit = 1u64 << (T::FRACTION_BITS / 2 + 1);
        let high = self.int_add(self.word(unit / 2)) & self.word(unit.wrapping_neg());
        (high, self - high)
    }

    /// The rounded product and its rounding error, which add up to the exact product on every back
    /// end (Dekker's method where there is no fused multiply-add). Needs factors that are normal or
    /// zero, those and the product below the top binade, and an error that does not underflow.
    /// ```
    /// # use cpumath_core::vector::*;
    /// # let v = |x: f32| Vector::splat(Scalar, x);
    /// let (product, error) = v(4097.0).exact_product(v(4097.0));
    /// assert_eq!((product.lane(0), error.lane(0)), (16_785_408.0, 1.0));
    /// ```
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn exact_product(self, other: Self) -> (Self, Self) {
        let product = self * other;
        if S::FUSED {
            return (product, self.mul_sub(other, product));
        }
        let (a, a_low) = self.split();
        let (b, b_low) = other.split();
        (
            product,
            a * b - product + a * b_low + a_low * b + a_low * b_low,
        )
    }

    /// `self` where it is less than `other`, else `other`: so `other` if either is a NaN or both
    /// are zeros. Do not rely on this to drop a signalling NaN in `self`: beside a constant, the
    /// compiler may pick an Arm instruction that keeps it.
    #[doc = example!("assert_eq!(v(f32::NAN).min(v(2.0)).lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn min(self, other: Self) -> Self {
        leaf!(self as this, other => this.with(this.token.min(this.raw, other.raw)))
    }

    /// `self` where it is greater than `other`, else `other`: so `other` if either is a NaN or
    /// both are zeros. The caution at [`min`](Self::min) applies.
    #[doc = example!("assert_eq!(v(f32::NAN).max(v(2.0)).lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn max(self, other: Self) -> Self {
        leaf!(self as this, other => this.with(this.token.max(this.raw, other.raw)))
    }

    /// The larger of two values with clear sign bits; a NaN with a clear sign bit if either is.
    #[doc = example!("assert!(v(f32::NAN).abs().max_magnitude(v(2.0)).is_nan().all());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn max_magnitude(self, other: Self) -> Self {
        leaf!(self as this, other => this.with(this.token.max_magnitude(this.raw, other.raw)))
    }

    /// The wrapping sum of the bit patterns.
    #[doc = example!("assert_eq!(v(1.0).int_add(v(0.0).word(1 << 23)).lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn int_add(self, other: Self) -> Self {
        leaf!(self as this, other => this.with(this.token.int_add(this.raw, other.raw)))
    }

    /// The wrapping difference of the bit patterns.
    #[doc = example!("assert_eq!(v(1.0).int_sub(v(0.0).word(1 << 23)).lane(0), 0.5);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn int_sub(self, other: Self) -> Self {
        leaf!(self as this, other => this.with(this.token.int_sub(this.raw, other.raw)))
    }

    /// self < other; false for a NaN.
    #[doc = example!("assert!(v(1.0).lt(v(2.0)).all());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn lt(self, other: Self) -> Mask<S, T> {
        leaf!(self as this, other => Mask::from_raw(this.token, this.token.lt(this.raw, other.raw)))
    }

    /// self ≤ other; false for a NaN.
    #[doc = example!("assert!(v(2.0).le(v(2.0)).all());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn le(self, other: Self) -> Mask<S, T> {
        leaf!(self as this, other => Mask::from_raw(this.token, this.token.le(this.raw, other.raw)))
    }

    /// self > other; false for a NaN.
    #[doc = example!("assert!(v(2.0).gt(v(1.0)).all());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn gt(self, other: Self) -> Mask<S, T> {
        other.lt(self)
    }

    /// self ≥ other; false for a NaN.
    #[doc = example!("assert!(v(2.0).ge(v(2.0)).all());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn ge(self, other: Self) -> Mask<S, T> {
        other.le(self)
    }

    /// self = other; false for a NaN.
    #[doc = example!("assert!(v(0.0).eq(v(-0.0)).all());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn eq(self, other: Self) -> Mask<S, T> {
        leaf!(self as this, other => Mask::from_raw(this.token, this.token.eq(this.raw, other.raw)))
    }

    /// self ≠ other; true for a NaN.
    #[doc = example!("assert!(v(f32::NAN).ne(v(f32::NAN)).all());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn ne(self, other: Self) -> Mask<S, T> {
        !self.eq(other)
    }

    /// Whether either is a NaN.
    #[doc = example!("assert!(v(1.0).unordered(v(f32::NAN)).all());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn unordered(self, other: Self) -> Mask<S, T> {
        leaf!(self as this, other => Mask::from_raw(this.token, this.token.unordered(this.raw, other.raw)))
    }

    /// self > other, with the bit patterns read as signed integers.
    #[doc = example!("assert!(v(0.0).int_gt(v(-0.0)).all());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn int_gt(self, other: Self) -> Mask<S, T> {
        leaf!(self as this, other => Mask::from_raw(this.token, this.token.int_gt(this.raw, other.raw)))
    }

    /// Whether the lane is a NaN.
    #[doc = example!("assert!(v(f32::NAN).is_nan().all());")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn is_nan(self) -> Mask<S, T> {
        self.unordered(self)
    }
}

//! Unevaluated sums of two floats, and the error-free transformations that make them.
//!
//! "Exact" below assumes that nothing overflows or underflows.

use cpumath_core::Float;
use cpumath_simd::vector::{Simd, Vector};

/// The number `high` + `low`. The low part is small, but may be more than half an ULP of the high.
#[derive(Clone, Copy)]
pub struct DoubleWord<S: Simd<T>, T: Float> {
    pub high: Vector<S, T>,
    pub low: Vector<S, T>,
}

impl<S: Simd<T>, T: Float> DoubleWord<S, T> {
    /// A constant in every lane of a vector like `like`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn constant(like: Vector<S, T>, [high, low]: [T; 2]) -> Self {
        let (high, low) = (like.constant(high), like.constant(low));
        Self { high, low }
    }

    /// One float. Adding its low part, −0, costs no instruction.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_float(high: Vector<S, T>) -> Self {
        let low = high.constant(-T::ZERO);
        Self { high, low }
    }

    /// a + b exactly, by Knuth's TwoSum.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sum(a: Vector<S, T>, b: Vector<S, T>) -> Self {
        let high = a + b;
        let from_b = high - a;
        let low = (a - (high - from_b)) + (b - from_b);
        Self { high, low }
    }

    /// a + b by Dekker's Fast2Sum, which is exact if `a` is a multiple of the last place of `b`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn fast_sum(a: Vector<S, T>, b: Vector<S, T>) -> Self {
        let high = a + b;
        let low = a - high + b;
        Self { high, low }
    }

    /// a·b exactly.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn product(a: Vector<S, T>, b: Vector<S, T>) -> Self {
        let (high, low) = a.exact_product(b);
        Self { high, low }
    }

    /// c + a·b, for |a·b| ≤ |c|/2. Fused, only the low part is rounded. Unfused, the product is.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn add_product(c: Vector<S, T>, a: Vector<S, T>, b: Vector<S, T>) -> Self {
        let high = a.mul_add(b, c);
        let low = a.mul_add(b, c - high);
        Self { high, low }
    }

    /// x + `half`·x², for |x| ≤ 1/2 and `half` = ±1/2. Only the low part is rounded, once.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn add_half_square(x: Vector<S, T>, half: T) -> Self {
        if S::FUSED {
            return Self::add_product(x, x, x * half);
        }
        let square = Self::product(x, x);
        let Self { high, low } = Self::fast_sum(x, square.high * half);
        let low = low + square.low * half;
        Self { high, low }
    }

    /// The sum with a smaller number: [`fast_sum`](Self::fast_sum) of the high parts, and two
    /// roundings of the low part.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn plus_smaller(self, other: Self) -> Self {
        let Self { high, low } = Self::fast_sum(self.high, other.high);
        let low = self.low + other.low + low;
        Self { high, low }
    }

    /// The sum with a float of any magnitude. Only the low part is rounded, once.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn plus_float(self, y: Vector<S, T>) -> Self {
        let Self { high, low } = Self::sum(self.high, y);
        let low = self.low + low;
        Self { high, low }
    }

    /// The product, omitting that of the low parts. The low part is rounded twice, or unfused four times.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn times(self, other: Self) -> Self {
        let Self { high, low } = Self::product(self.high, other.high);
        let low = self
            .low
            .mul_add(other.high, self.high.mul_add(other.low, low));
        Self { high, low }
    }

    /// The product with one float. Only the low part is rounded: once, or unfused twice.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn times_float(self, y: Vector<S, T>) -> Self {
        let Self { high, low } = Self::product(self.high, y);
        let low = self.low.mul_add(y, low);
        Self { high, low }
    }

    /// The square, omitting that of the low part. Only the low part is rounded: once, or unfused twice.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn square(self) -> Self {
        let Self { high, low } = Self::product(self.high, self.high);
        let low = self.low.mul_add(self.high + self.high, low);
        Self { high, low }
    }

    /// The reciprocal to first order in the low part, with up to three roundings of its own low part.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn reciprocal(self) -> Self {
        let one = self.high.constant(T::ONE);
        let high = one / self.high;
        let low = high * high.neg_mul_add(self.low, remainder(one, high, self.high));
        Self { high, low }
    }
}

/// c − a·b with one rounding on every back end, if a·b is within a factor of two of c.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn remainder<S: Simd<T>, T: Float>(
    c: Vector<S, T>,
    a: Vector<S, T>,
    b: Vector<S, T>,
) -> Vector<S, T> {
    if S::FUSED {
        return a.neg_mul_add(b, c);
    }
    let product = DoubleWord::product(a, b);
    c - product.high - product.low
}

/// x² − c. Unfused, the error is at most 2u·|x² − c| + u²·x².
#[cfg_attr(not(unoptimized), inline(always))]
pub fn square_minus<S: Simd<T>, T: Float>(x: Vector<S, T>, c: Vector<S, T>) -> Vector<S, T> {
    if S::FUSED {
        return x.mul_sub(x, c);
    }
    let square = DoubleWord::product(x, x);
    square.high - c + square.low
}

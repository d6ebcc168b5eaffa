//! Sums of products in triple words, to find the sign of a difference in which the first two parts cancel.
//!
//! # Method
//!
//! The parts are about 1, u and u² times the number. The terms of the middle part are added to a bias
//! of 20u times the high part, so what each sum loses is found with few operations, and goes to the
//! low part. Only the low part is rounded.
//!
//! # Error budget
//!
//! Below, magnitudes are relative to the high part. The middle terms may come to 8.1u in all, and none may pass
//! 4.1u. The biased sum then stays between 11u and 29u, and each term adds at most 29u² to the low part. So each
//! operation adds a multiple of u³, fused or not, which its own documentation gives.

use cpumath_simd::vector::{Simd, Vector};

use super::double_word::DoubleWord;
use crate::width::Width;

/// The number `high` + `middle` + `low`.
#[derive(Clone, Copy)]
pub struct Graded<S: Simd<T>, T: Width> {
    pub high: Vector<S, T>,
    pub middle: Vector<S, T>,
    pub low: Vector<S, T>,
}

impl<S: Simd<T>, T: Width> Graded<S, T> {
    /// (a + h)² exactly, as a·(a + 2h) + h². Here h is zero or half an ULP of a. The
    /// middle part is at most u and the low one u².
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn square(a: Vector<S, T>, h: Vector<S, T>) -> Self {
        let DoubleWord { high, low } = DoubleWord::product(a, a + (h + h));
        Self {
            high,
            middle: low,
            low: h * h,
        }
    }

    /// The sum of up to four squares, which is about `rough`. The middle part is at most 4.1u and
    /// the low one 220u². The error is below 1,300u³.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sum_of_squares<const N: usize>(x: [Vector<S, T>; N], rough: Vector<S, T>) -> Self {
        let DoubleWord { mut high, low } = DoubleWord::product(x[0], x[0]);
        let mut terms = Terms::new(rough, low);
        for &y in &x[1..] {
            let square = DoubleWord::product(y, y);
            let sum = DoubleWord::sum(high, square.high);
            (high, terms) = (sum.high, terms.plus(sum.low).plus(square.low));
        }
        terms.under(high)
    }

    /// The product with one float. It adds 1u to the middle part and 63u² to the low one, and its error is
    /// 3u times that low part.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn times_float(self, y: Vector<S, T>) -> Self {
        let DoubleWord { high, low } = DoubleWord::product(self.high, y);
        let product = Terms::new(high, low)
            .plus_product(self.middle, y)
            .under(high);
        Self {
            low: self.low.mul_add(y, product.low),
            ..product
        }
    }

    /// The product. Its low part is at most the sum of the factors' low parts and 110u², and its error is 12u
    /// times that.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn times(self, other: Self) -> Self {
        let DoubleWord { high, low } = DoubleWord::product(self.high, other.high);
        let terms = Terms::new(high, low).plus_product(self.middle, other.high);
        let product = terms.plus_product(self.high, other.middle).under(high);
        let low = self.middle.mul_add(other.middle, product.low);
        let low = self
            .high
            .mul_add(other.low, self.low.mul_add(other.high, low));
        Self { low, ..product }
    }

    /// The difference from a float within a factor of two. The error is 2u of the difference, and u of the
    /// low part.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn less_float(self, y: Vector<S, T>) -> Vector<S, T> {
        ((self.high - y) + self.middle) + self.low
    }

    /// The same for a triple word. The error is 2u of the difference, and 3u of the low parts and of 8u².
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn less(self, other: Self) -> Vector<S, T> {
        let middle = DoubleWord::sum(self.middle, -other.middle);
        ((self.high - other.high) + middle.high) + (middle.low + (self.low - other.low))
    }
}

/// The terms of a middle part so far: their biased sum, and what that has lost.
#[derive(Clone, Copy)]
struct Terms<S: Simd<T>, T: Width> {
    bias: Vector<S, T>,
    sum: DoubleWord<S, T>,
}

impl<S: Simd<T>, T: Width> Terms<S, T> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn new(high: Vector<S, T>, first: Vector<S, T>) -> Self {
        let bias = high * T::from_f64(20.0 * T::U);
        Self {
            bias,
            sum: DoubleWord::fast_sum(bias, first),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn plus(self, term: Vector<S, T>) -> Self {
        Self {
            sum: self.sum.plus_smaller(DoubleWord::of_float(term)),
            ..self
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn plus_product(self, a: Vector<S, T>, b: Vector<S, T>) -> Self {
        let sum = if S::FUSED {
            let DoubleWord { high, low } = DoubleWord::add_product(self.sum.high, a, b);
            DoubleWord {
                high,
                low: self.sum.low + low,
            }
        } else {
            self.sum.plus_smaller(DoubleWord::product(a, b))
        };
        Self { sum, ..self }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn under(self, high: Vector<S, T>) -> Graded<S, T> {
        Graded {
            high,
            middle: self.sum.high - self.bias,
            low: self.sum.low,
        }
    }
}

//! The exponential in double words, by Tang's table method.
//!
//! # Method
//!
//! With L = ln(2)/N, a Cody–Waite reduction writes the argument as m·L + t, where m = N·k + j. The
//! table has a float T near 2^(j/N), whose error (its *defect*) is added to t. Then
//!
//! ```text
//! e^x = 2^k · T · (1 + t + t²·Q(t))
//! ```
//!
//! The high part of t is exact, and so is its product with T. |t| is a little over L/2 at most: 0.01085
//! for N = 32, and 0.04335 for N = 8.
//!
//! # Error budget
//!
//! Each function below derives its own. They share λ, the [bound](Reduced::low_bound) of the low part of t.

use cpumath_simd::vector::{Simd, Vector};

use super::scaling::Scale;
use crate::arith::{DoubleWord, Enclosure, polynomial_constant_last};
use crate::tables::steps::{Base, Powers};
use crate::width::Width;

/// An argument as m·L + t.
#[derive(Clone, Copy)]
pub struct Reduced<S: Simd<T>, T: Width, const N: usize> {
    /// Holds m in its low bits.
    index: Vector<S, T>,
    /// T.
    pub power: Vector<S, T>,
    pub t: DoubleWord<S, T>,
}

impl<S: Simd<T>, T: Powers<N>, const N: usize> Reduced<S, T, N> {
    /// Reduces x·ln b, for a b^x that is within the type's range or a binade beyond it. Only for base e
    /// may x have a low part. Forming t loses at most 4u·λ.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(base: Base, x: DoubleWord<S, T>) -> Self {
        let (z, count, b) = (x.high, T::from_f64(N as f64), base.constants::<T, N>());
        let rounder = z.constant(T::from_f64(T::ROUNDER));
        let index = z.mul_add(z.constant(b.log2_base * count), rounder);
        let m = index - rounder;
        let [power, defect] = T::EXP.table.row(index);
        let r = m.mul_add(z.constant(-b.log_of_two / count), z);
        let DoubleWord { high, mut low } = match base {
            Base::E => DoubleWord {
                high: r,
                low: x.low,
            },
            _ => DoubleWord::constant(z, b.ln).times_float(r),
        };
        low = low + defect;
        if base != Base::Two {
            low = m.mul_add(z.constant(-b.rest / count), low);
        }
        let t = DoubleWord { high, low };
        Self { index, power, t }
    }

    /// λ. The table's defect is at most half the last bit of T. The reduction adds its `rest` for each
    /// binade, and a base other than e adds the low part of a product that is below 1/16.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn low_bound(base: Base) -> f64 {
        let defect = if T::BITS == 32 {
            T::U
        } else {
            1.0 / f64::from(1 << 26)
        };
        let binades = f64::from(T::BIAS + T::DIGITS as i32 + 1);
        let product = if base == Base::E { 0.0 } else { T::U / 8.0 };
        defect + binades * base.constants::<T, N>().rest.to_f64().abs() + product
    }

    /// The part of the exponential's relative error that comes from λ: 2.2u·λ as t is formed, and four
    /// later roundings of a low part of up to 1.5λ, in a result of at least 0.957·T.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn floor(base: Base) -> f64 {
        9.5 * T::U * Self::low_bound(base)
    }

    /// m.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn steps(self) -> Vector<S, T> {
        self.index - T::from_f64(T::ROUNDER)
    }

    /// 2^k.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn scale(self) -> Scale<S, T> {
        Scale::from_exponent(self.index << (T::FRACTION_BITS - N.ilog2()))
    }

    /// T − 2^−k exactly, for k > −100. A 2^−k that is not a normal number counts as 0.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn power_less_one(self) -> DoubleWord<S, T> {
        DoubleWord::sum(self.power, -self.scale().reciprocal())
    }

    /// e^x/2^k. The relative `error` is what the error of x causes, and is at least the
    /// [`floor`](Self::floor).
    ///
    /// The rest of the error scales with t². Seven roundings scale with Q ≤ 0.502: t (twice), t², t²·Q,
    /// the sum with the low part of t, the product with T, and forming the ends. That is 3.52u. Q has
    /// 0.51u of its own, and the result may be as little as 0.989·T: 4.1u in all. Fused, t²·Q is not
    /// rounded, which leaves 3.6u, or for N = 8, 3.75u.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn exp(self, error: Vector<S, T>) -> Enclosure<S, T> {
        let (value, square, slope) = self.exp_parts();
        let error = square.mul_add(square.constant(T::from_f64(slope)), error);
        Enclosure::around(value, value.high, error)
    }

    /// The value of [`exp`](Self::exp), t², and the multiple of t² in its relative error. The low part
    /// is at most 0.53·t² + 1.5λ + u times the high part.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn exp_parts(self) -> (DoubleWord<S, T>, Vector<S, T>, f64) {
        let Self { power, t, .. } = self;
        let whole = t.high + t.low;
        let square = whole * whole;
        let tail = polynomial_constant_last(T::EXP.tail.coefficients, whole);
        let value = if S::FUSED {
            let DoubleWord { high, low } = DoubleWord::add_product(power, power, t.high);
            let low = power.mul_add(square.mul_add(tail, t.low), low);
            DoubleWord { high, low }
        } else {
            // T has 26 bits. With t rounded to a multiple of 2^-26, T·(1 + t) fits an `f64`.
            debug_assert!(T::BITS == 64);
            let rounder = T::from_f64(T::ROUNDER) * T::power_of_two(-26);
            let top = t.high + rounder - rounder;
            DoubleWord {
                high: power * (top + T::ONE),
                low: power * (square * tail + (t.high - top + t.low)),
            }
        };
        let roundings = if S::FUSED { 3.8 } else { 4.2 };
        (value, square, roundings * T::U + 1.05 * T::EXP.tail.error)
    }

    /// (e^x − 1)/2^k for base e and k > −100, as (T − 2^−k) + T·(t + t²/2 + t³·R(t)).
    ///
    /// The first three terms are exact except for roundings of u² of the result. Eight roundings scale
    /// with T·t³·R and R ≤ 0.169: t², t³, the product with R, its sum, the product with T, its sum, the
    /// ends, and the low part of t times the term. R has 0.14u of its own: 1.5u in all.
    ///
    /// Where m is 0, t is exact. Elsewhere the result is at least 0.0106·T, and t has lost 5u·λ.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn exp_minus_one(self) -> Enclosure<S, T> {
        let (value, term, [slope, floor]) = self.exp_minus_one_parts();
        Enclosure::with_two_errors(value, term, slope, floor)
    }

    /// The value of [`exp_minus_one`](Self::exp_minus_one), T·t³, and the multiples of T·t³ and of the
    /// value that make up its error.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn exp_minus_one_parts(self) -> (DoubleWord<S, T>, Vector<S, T>, [f64; 2]) {
        let (power, t) = (self.power, DoubleWord::fast_sum(self.t.high, self.t.low));
        let near = DoubleWord::add_half_square(t.high, T::from_f64(0.5));
        let cube = t.high * t.high * t.high;
        let tail = polynomial_constant_last(T::EXP.cubic_tail.coefficients, t.high);
        let rest = cube.mul_add(tail, near.low + t.low.mul_add(near.high, t.low));
        let sum = self
            .power_less_one()
            .plus_smaller(DoubleWord::product(power, near.high));
        let value = DoubleWord {
            high: sum.high,
            low: power.mul_add(rest, sum.low),
        };
        let floor = 5.2 * T::U * Self::low_bound(Base::E) / 0.0106 + 32.0 * T::U * T::U;
        let slope = 1.55 * T::U + T::EXP.cubic_tail.error;
        (value, power * cube, [slope, floor])
    }
}

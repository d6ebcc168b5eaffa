//! The exponential in double words, by Tang's table method.
//!
//! # Method
//!
//! With L = ln(2)/N, a Cody–Waite reduction writes the argument as m·L + t, where m = N·k + j. The
//! table has a float T near 2^(j/N), whose own error joins t. Then
//!
//! ```text
//! e^x = 2^k · T · (1 + t + t²·Q(t))
//! ```
//!
//! The high word of t is exact, and so is its product with T. For N = 32, |t| ≤ 0.01084.
//!
//! # Error budget
//!
//! Relative to the result, fused or not, the error is at most t²·[`square_error`] + [`floor`].

use cpumath_simd::vector::{Simd, Vector};

use crate::arith::{DoubleWord, Enclosure, polynomial_constant_last};
use crate::tables::layout::{ExpBase, ExpSteps};
use crate::width::Width;

/// Seven roundings scale with Q ≤ 0.502: t (twice), t², t²·Q, the sum with the low word of t, the
/// product with T, and forming the ends. That is 3.52u. Q has 0.51u of its own, and the result may be
/// as little as 0.989·T.
const fn square_error<T: Width, const N: usize>(steps: &ExpSteps<T, N>) -> f64 {
    4.2 * T::U + steps.tail.error
}

/// The error that comes from a low word of t of at most `low`: three roundings as it is formed, and
/// five later.
pub const fn floor<T: Width>(low: f64) -> f64 {
    8.0 * T::U * low
}

/// An argument as m·L + t.
#[derive(Clone, Copy)]
pub struct Reduced<S: Simd<T>, T: Width, const N: usize> {
    /// Holds j in its lowest bits, and the exponent field of 2^k above them.
    index: Vector<S, T>,
    /// T.
    power: Vector<S, T>,
    t: DoubleWord<S, T>,
}

impl<S: Simd<T>, T: Width, const N: usize> Reduced<S, T, N> {
    /// Reduces x, for e^x within the type's range or a few binades beyond it.
    #[inline(always)]
    pub fn new(steps: &ExpSteps<T, N>, base: &ExpBase<T>, x: DoubleWord<S, T>) -> Self {
        let (z, count) = (x.high, T::from_f64(N as f64));
        let rounder = z.constant(T::from_f64(T::ROUNDER + N as f64 * f64::from(T::BIAS)));
        let index = z.mul_add(z.constant(base.octaves * count), rounder);
        let m = index - rounder;
        let [power, defect] = steps.table.row(index);
        let t = DoubleWord {
            high: m.mul_add(z.constant(-base.octave / count), z),
            low: m.mul_add(z.constant(-base.rest / count), defect + x.low),
        };
        Self { index, power, t }
    }

    /// 2^k, if that is a normal number.
    #[inline(always)]
    pub fn scale(self) -> Vector<S, T> {
        (self.index << (T::FRACTION_BITS - N.ilog2())) & T::INFINITY
    }

    /// e^x/2^k. The relative `error` is the argument's own, and at least the [`floor`].
    #[inline(always)]
    pub fn exp(self, steps: &ExpSteps<T, N>, error: Vector<S, T>) -> Enclosure<S, T> {
        let Self { power, t, .. } = self;
        let whole = t.high + t.low;
        let square = whole * whole;
        let tail = polynomial_constant_last(steps.tail.coefficients, whole);
        let value = if S::FUSED {
            let DoubleWord { high, low } = DoubleWord::add_product(power, power, t.high);
            let low = power.mul_add(square.mul_add(tail, t.low), low);
            DoubleWord { high, low }
        } else {
            // T has 26 bits. With t cut to a multiple of 2^-26, T·(1 + t) fits an `f64`.
            debug_assert!(T::BITS == 64);
            let rounder = T::from_f64(T::ROUNDER) * T::power_of_two(-26);
            let top = t.high + rounder - rounder;
            DoubleWord {
                high: power * (top + T::ONE),
                low: power * (square * tail + (t.high - top + t.low)),
            }
        };
        let error = square.mul_add(power.constant(T::from_f64(square_error(steps))), error);
        Enclosure::around(value, value.high, error)
    }
}

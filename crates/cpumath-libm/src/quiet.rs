//! The *quiet* inputs of a function: those whose results signal nothing, and on which its fast tier raises no
//! flag but "inexact", on any back end. Flush-to-zero then has nothing to flush either.
//!
//! The tests are on integers, as comparing a NaN may itself signal.

use cpumath_simd::vector::{Mask, Simd, Vector};

use crate::function::Number;

/// The quiet values of one input.
#[derive(Clone, Copy)]
pub struct Range {
    /// No magnitude is less.
    least: f64,
    /// Every positive value is less.
    above: f64,
    /// Every negative value has a lesser magnitude. It is at most `above`.
    below: f64,
    has_zero: bool,
}

/// `least` ≤ |x| < `limit`.
pub const fn magnitude(least: f64, limit: f64) -> Range {
    Range {
        least,
        above: limit,
        below: limit,
        has_zero: false,
    }
}

/// `least` ≤ x < `limit`.
pub const fn positive(least: f64, limit: f64) -> Range {
    magnitude(least, limit).above_minus(0.0)
}

impl Range {
    /// Adds ±0, on the back ends that fuse. A zero may put a NaN into a comparison, which signals on SSE2.
    pub const fn or_zero(self) -> Self {
        Self {
            has_zero: true,
            ..self
        }
    }

    /// Keeps only the values above −`below`.
    pub const fn above_minus(self, below: f64) -> Self {
        Self { below, ..self }
    }

    #[inline(always)]
    fn holds<S: Simd<T>, T: Number>(self, x: Vector<S, T>, with_zero: bool) -> Mask<S, T> {
        let mut inside = if self.below == 0.0 {
            is_between(x, self.least, self.above)
        } else {
            is_between(x.abs(), self.least, self.above)
        };
        if self.below != 0.0 && self.below != self.above {
            inside = inside & !is_between(x, -self.below, -self.above);
        }
        if with_zero && self.has_zero && S::FUSED {
            inside = inside | x.word(1).int_gt(x.abs());
        }
        inside
    }
}

/// Whether the bits of x, as an unsigned integer, are from those of `start` up to those of `end`.
#[inline(always)]
fn is_between<S: Simd<T>, T: Number>(x: Vector<S, T>, start: f64, end: f64) -> Mask<S, T> {
    let (start, end) = (T::from_f64(start).to_word(), T::from_f64(end).to_word());
    // This moves `start` to the least signed integer.
    let moved = x.int_add(x.word(T::SIGN_BIT.wrapping_sub(start)));
    x.word(T::SIGN_BIT + (end - start)).int_gt(moved)
}

/// The quiet inputs of a function.
#[derive(Clone, Copy)]
pub struct Quiet<const N: usize> {
    pub ranges: [Range; N],
    /// Whether the function is x^y. The result must then be far from overflow and underflow too. A negative
    /// x is let through, so the result may be a NaN, which needs the careful path.
    pub is_power: bool,
}

impl<const N: usize> Quiet<N> {
    /// Whether every lane is quiet. Zeros cost a second test, so that other inputs do not pay for them.
    #[inline(always)]
    pub fn holds<S: Simd<T>, T: Number>(self, inputs: [Vector<S, T>; N]) -> bool {
        if self.lanes(inputs, false).all() {
            return true;
        }
        unlikely();
        self.lanes(inputs, true).all()
    }

    #[inline(always)]
    fn lanes<S: Simd<T>, T: Number>(
        self,
        inputs: [Vector<S, T>; N],
        with_zero: bool,
    ) -> Mask<S, T> {
        let (x, y) = (inputs[0], inputs[N - 1]);
        let mut quiet = self.ranges[0].holds(x, with_zero);
        if N > 1 {
            quiet = quiet & self.ranges[N - 1].holds(y, with_zero);
        }
        if self.is_power {
            // The factor covers the error of `rough_log2`.
            let limit = T::from_f64(f64::from(T::BIAS - 3) / 1.45);
            let binades = rough_log2(x) * quiet.select(y, y.word(0));
            quiet = quiet & x.constant(limit).int_gt(binades.abs());
        }
        quiet
    }
}

/// log2 |x|, interpolated linearly between the powers of two, and so at least ln 2 of it. It is finite for any
/// bits. The lowest ones are dropped, which times a quiet y comes to less than a binade.
#[inline(always)]
fn rough_log2<S: Simd<T>, T: Number>(x: Vector<S, T>) -> Vector<S, T> {
    let exponent_bits = T::BITS - 1 - T::FRACTION_BITS;
    let base = T::power_of_two(exponent_bits as i32);
    let biased = (x.abs() >> exponent_bits) | x.constant(base);
    biased - (base + T::from_f64(T::BIAS.into()))
}

/// Tells the compiler to move the calling branch off the hot path.
#[cold]
#[inline(always)]
fn unlikely() {}

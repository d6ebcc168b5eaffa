//! The fast tier of |x|^y for any exponent, as the exponential of y times the logarithm. [`pow`](super::pow) has
//! the steps, and defines r and t.
//!
//! # Error budget
//!
//! **`f32` in `f64` lanes** is 2^z for z = y·log2 |x|. Rounding y = 1/n and the product adds 2u to the
//! logarithm's relative error, and a relative error δ in z changes the result by δ·|z|·ln 2. In all that
//! is |z|·[`SLOPE`] + [`exp::wide::ERROR`], at most 2^−37.8.
//!
//! **In double words** it is e^z for z = y·ln |x|: for `f64`, and for `f32` where tables of 32 entries fit in
//! registers. There are two logarithms. [`Factored::quick_ln`] rounds the term in r², which adds
//! |y|·r²·[`square_error`] to the exponential's own error. [`Factored::ln`] keeps that term exact, and adds
//! |y·r³|·[`cube_error`]. Both add [`other_error`]. Each lane gets its own bound, since most are far below the worst.

use core::f64::consts::LN_2;

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{Bracket, DoubleWord, Enclosure, Rounded, Wide, remainder};
use crate::cores::exp::double_word::Reduced;
use crate::cores::exp::scaling::Scale;
use crate::cores::log::double_word::{Factored, cube_error, low_ratio, square_error};
use crate::cores::{exp, log};
use crate::tables::steps::{Base, Steps, f32_table};
use crate::width::{U, Width};

/// The logarithm's part of the `f32` budget, for each unit of |z|.
const SLOPE: f64 = LN_2 * (log::wide::ERROR + 2.0 * U);

/// z = y·log2 |x|, clamped where the result is far out of range.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn log2_of_power<S: Isa>(x: Vector<S, f32>, y: Vector<S::Wide, f64>) -> Vector<S::Wide, f64> {
    exp::wide::clamp(y * log::wide::log2(x))
}

/// 2^z, with one bound for every z.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn wide_power<S: Simd<f64>>(z: Vector<S, f64>) -> Wide<S> {
    Wide::new(
        exp::wide::exp2(z),
        exp::wide::REACH * SLOPE + exp::wide::ERROR,
    )
}

/// The remaining error is slope·|z| + floor. This returns the slope and the floor.
///
/// The logarithm's low part takes eight roundings, its product with y one or two, and a root's correction
/// less than two. The exponential has 9.5 more, of a low part that `f32` has normalised to 2u. Unfused, the
/// exponential has four roundings of 2^−27.
#[cfg_attr(not(unoptimized), inline(always))]
fn other_error<S: Simd<T>, T: Steps<32>>() -> [f64; 2] {
    let low = low_ratio::<T>() + 2.0 * T::U;
    let slope = T::U * (12.0 * low + 9.5 * if T::BITS == 32 { 2.0 * T::U } else { low });
    [
        slope,
        Reduced::<S, T, 32>::floor(Base::E) + T::U * 3e-8 + 4.0 * T::U * T::U,
    ]
}

/// With a larger exponent too many lanes would fail the rounding test after the quick logarithm.
const QUICK_UP_TO: f64 = 16.0;

/// The z at which the result is about 2^`exponent`.
#[cfg_attr(not(unoptimized), inline(always))]
fn at_power_of_two<S: Simd<T>, T: Width>(z: Vector<S, T>, exponent: f64) -> Vector<S, T> {
    z.constant(T::from_f64(exponent * LN_2))
}

/// The logarithm z of a result, and the error that it brings to that result.
#[derive(Clone, Copy)]
pub struct Logarithm<S: Simd<T>, T: Width> {
    /// In `f32` its low part may be a fiftieth of the high.
    z: DoubleWord<S, T>,
    error: Vector<S, T>,
}

impl<S: Simd<T>, T: Steps<32>> Logarithm<S, T> {
    /// y·ln |x|, or with `is_root` (ln |x|)/y. In `f32`, small exponents take the quick logarithm.
    /// In `f64` the extra lanes that fail the rounding test would cost more than it saves.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(x: Vector<S, T>, y: Vector<S, T>, is_root: bool) -> Self {
        let (one, factored) = (x.constant(T::ONE), Factored::<S, T, 32>::new(x.abs()));
        let factor = if is_root { one / y } else { y };
        // The low part is rounded again in the product with y, and for a root in its correction.
        let later = if S::FUSED { 1 } else { 2 } + if is_root { 2 } else { 0 };
        let ((ln, term), of_term) = if T::BITS == 32
            && (is_root || y.abs().lt(y.constant(T::from_f64(QUICK_UP_TO))).all())
        {
            (factored.quick_ln(), square_error::<T, 32>(S::FUSED, later))
        } else {
            (factored.ln(), cube_error::<T, 32>())
        };
        let mut z = ln.times_float(factor);
        if is_root {
            // 1/n is `factor`·(1 + residual). This leaves out the residual's product with the low part.
            z.low = z.high.mul_add(remainder(one, factor, y), z.low);
        }

        let [slope, floor] = other_error::<S, T>();
        // `f64` has bits to spare, and takes the largest z for every lane.
        let other = if T::BITS == 32 {
            z.high.abs().mul_add(
                x.constant(T::from_f64(slope)),
                x.constant(T::from_f64(floor)),
            )
        } else {
            x.constant(T::from_f64(746.0 * slope + floor))
        };
        Self {
            z,
            error: (factor * term)
                .abs()
                .mul_add(x.constant(T::from_f64(1.01 * of_term)), other),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn normalised(self) -> DoubleWord<S, T> {
        if T::BITS == 32 {
            DoubleWord::fast_sum(self.z.high, self.z.low)
        } else {
            self.z
        }
    }

    /// e^z/2^k, and 2^k.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn exp(self) -> (Enclosure<S, T>, Scale<S, T>) {
        let reduced = Reduced::<S, T, 32>::new(Base::E, self.normalised());
        (reduced.exp(self.error), reduced.scale())
    }

    /// Brackets e^z. Near the ends of the range, the two ends are equal or NaN.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn bracket(self) -> Bracket<S, T> {
        let (z, (enclosure, scale)) = (self.normalised().high, self.exp());
        let unscaled = enclosure.bracket();
        let (near, far) = (
            unscaled.near * scale.normal(),
            unscaled.far * scale.normal(),
        );
        let normal = z.abs().lt(at_power_of_two(z, f64::from(T::BIAS) - 1.1));
        if normal.all() {
            return Bracket { near, far };
        }
        // The low part of an infinite z is a NaN.
        let z = z.is_nan().select(self.z.high, z);
        let vanishes = z.lt(at_power_of_two(
            z,
            f64::from(1 - T::BIAS - T::DIGITS as i32) - 0.01,
        ));
        let overflows = z.gt(at_power_of_two(z, f64::from(T::BIAS) + 1.01));
        let Rounded { value, settled } = scale.apply_gradually(unscaled.settle());
        let beyond = settled.select(value, z.constant(T::NAN));
        let beyond = vanishes.select(z.constant(T::ZERO), beyond);
        let beyond = overflows.select(z.constant(T::INFINITY), beyond);
        Bracket {
            near: normal.select(near, beyond),
            far: normal.select(far, beyond),
        }
    }
}

/// The logarithm of an `f32` power, by the method that suits the back end.
#[derive(Clone, Copy)]
pub enum LogarithmF32<S: Isa> {
    DoubleWords(Logarithm<S, f32>),
    Wide(Vector<S::Wide, f64>),
}

impl<S: Isa> LogarithmF32<S> {
    /// Double words of `f32` have twice the lanes of `f64`, and no conversions. With a smaller table too many
    /// lanes would fail the rounding test.
    pub const IN_DOUBLE_WORDS: bool = f32_table::<S>() == 32;

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn bracket(self, s: S) -> Bracket<S, f32> {
        match self {
            Self::DoubleWords(z) if const { Self::IN_DOUBLE_WORDS } => z.bracket(),
            Self::Wide(z) if const { !Self::IN_DOUBLE_WORDS } => wide_power(z).bracket(s),
            _ => unreachable!(),
        }
    }
}

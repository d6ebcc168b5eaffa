//! ln(1 + E) for a computed E = e^x, in each arithmetic. `softplus` and `logaddexp` are built on it.
//!
//! # Method
//!
//! 1 + E is split into a high part h and a low part. With a c of few bits near 1/h, and r = h·c − 1, its
//! logarithm is −ln c from a table, a polynomial in r, and a correction for the low part. Next to 1, r is
//! E itself, so a small E loses no bits.
//!
//! # Error budget
//!
//! [`exp`](super::exp) and [`log`] derive the errors of the two steps in each arithmetic.
//!
//! **Double words.** A relative error in E changes the result by no more than that. h is rounded twice, so the
//! low part is ε ≤ 2u of it, and the correction for ε omits less than 0.2u·|r³|. The roundings of ε and the
//! omitted ε²/2 come to 11u² in a result of at least 2^−7.1; in a smaller one they shrink with E. ε is added to a
//! low part that is rounded twice more. Nine roundings of ε cover all of that.
//!
//! **Triple words.** ε and the sums lose less than 2^11·u².
//!
//! **`f64` lanes.** From E = 2^−13 on, rounding 1 + E costs 2^13·u. The logarithm's error is u more than for an
//! `f32` argument, and the product with ln 2 adds 2u. Below that, the terms that the series omits are less.
//!
//! **Fixed point.** If the exponential's fraction is within s units, E is within 4s + 4. The logarithm adds 14,
//! and its change of base 2·N + 2 for N limbs. For E < 2^−32 the series in E keeps the relative accuracy, and its
//! products add 3·N + 2 to s.

use core::f64::consts::LN_2;

use cpumath_simd::vector::{Simd, Vector};

use super::exp::estimate::{Estimate, Margin, Power};
use super::log;
use super::log::double_word::{Factored, cube_error, low_ratio};
use crate::arith::{Approximation, Fixed, Fraction};
use crate::tables::for_fixed;
use crate::tables::steps::Steps;
use crate::width::{U, Width};

/// The exponential's margin in a fast tier, with the logarithm's own floor. The caller rounds the logarithm's low
/// part once, and so many `more` times.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn margin<T: Width>(more: f64) -> Margin {
    Margin {
        factor: 1.01,
        floor: (9.0 + more) * T::U * (low_ratio::<T>() + 276.0 * T::U),
    }
}

/// 1 + E as a factored high part and a low part, and the relative error of its logarithm, apart from the term
/// in r³.
///
/// All methods on one value must take the same `N`. It is no part of the type, so that a tier can
/// choose it by the back end.
#[derive(Clone, Copy)]
pub struct OnePlus<S: Simd<T>, T: Width> {
    factors: [Vector<S, T>; 4],
    low: Vector<S, T>,
    error: Vector<S, T>,
}

impl<S: Simd<T>, T: Width> OnePlus<S, T> {
    /// E is the value of the `power` times `scale`, which stands for its 2^k.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new<const N: usize>(power: Power<S, T>, scale: Vector<S, T>) -> Self
    where
        T: Steps<N>,
    {
        let (value, error) = (power.value, power.error);
        let rounded = (value.high + value.low) * scale;
        let sum = (value.high + value.low).mul_add(scale, error.constant(T::ONE));
        let high = Factored::<S, T, N>::of_moderate(sum);
        // Next to 1 the reduced argument keeps all of E's bits. E is below 2^p, so the difference is exact.
        let is_near = high.minus_k.eq(error.constant(T::ZERO));
        let kept = is_near.select(rounded, sum - T::ONE);
        let factors = [
            high.index,
            high.minus_k,
            high.c,
            is_near.select(rounded, high.r),
        ];
        let low = value.low.mul_add(scale, value.high.mul_sub(scale, kept));
        Self {
            factors,
            low,
            error,
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn high<const N: usize>(self) -> Factored<S, T, N> {
        let [index, minus_k, c, r] = self.factors;
        Factored {
            index,
            minus_k,
            c,
            r,
        }
    }

    /// The logarithm for a fast tier.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn ln<const N: usize>(self) -> Estimate<S, T>
    where
        T: Steps<N>,
    {
        let (value, cube) = self.high::<N>().ln_with_low(self.low);
        let slope = cube.constant(T::from_f64(cube_error::<T, N>() + 0.2 * T::U));
        let error = cube.abs().mul_add(slope, value.high * self.error);
        Estimate { value, error }
    }
}

impl<S: Simd<f64>> OnePlus<S, f64> {
    /// The logarithm for a middle tier, from a table of 32. The exponential's floor must be at least 2^11·u².
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn precise_ln(self) -> Estimate<S, f64> {
        let (high, low) = (self.high(), self.low);
        let ln = log::triple_word::ln(high, low.constant(0.0));
        let mut value = ln.double_word();
        value.low = value.low + low * high.c / (high.r + 1.0);
        let error = value.high.mul_add(self.error, ln.error);
        Estimate { value, error }
    }
}

/// The relative error of [`wide`], besides that of E.
pub const WIDE_ERROR: f64 = log::wide::ERROR + 8200.0 * U;

/// In plain `f64`: below E = 2^−13 it is E − E²/2 + E³/3.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn wide<S: Simd<f64>>(e: Vector<S, f64>) -> Vector<S, f64> {
    let series = (e * e).mul_add(e.mul_sub(e.constant(1.0 / 3.0), e.constant(0.5)), e);
    let is_small = e.lt(e.constant(1.0 / 8192.0));
    is_small.select(series, log::wide::log2_of_f64(e + 1.0) * LN_2)
}

/// In fixed point, for a `power` E of at most 1. If the `addend` is positive, it is added, which costs one unit.
#[inline]
pub fn fixed<const N: usize>(power: Approximation<N>, addend: f64) -> Approximation<N> {
    if addend <= 0.0 && power.exponent <= -31 {
        return by_series(power);
    }
    let (whole, fraction) = power
        .fraction
        .shifted_far(power.exponent.abs_diff(2))
        .times(4);
    let whole = whole as i32 + 1;
    let mut sum = log::fixed::log2_of_fixed(Fixed { whole, fraction })
        .times_fraction(Fraction::leading(&for_fixed::LN_2));
    if addend > 0.0 {
        let fraction = Fraction::ZERO;
        sum = sum + Fixed { whole: 1, fraction }.times_float(addend);
    }
    Approximation::of(sum, 4 * power.slack + 2 * N as u64 + 22)
}

/// ln(1 + E) = E·(1 − E·(1/2 − E·(1/3 − …))), for E < 2^−32.
fn by_series<const N: usize>(power: Approximation<N>) -> Approximation<N> {
    let e = power.fraction.shifted_far(power.exponent.unsigned_abs());
    let step = |sum, n| (Fraction::ZERO.divided(1, n) - sum) * e;
    let series = (2..=2 * N as u64 + 1).rfold(Fraction::ZERO, step);
    Approximation {
        fraction: power.fraction - power.fraction * series,
        slack: power.slack + 3 * N as u64 + 2,
        ..power
    }
}

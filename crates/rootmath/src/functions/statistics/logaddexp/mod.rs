//! ln(e^x + e^y).
//!
//! # Method
//!
//! With a the greater argument, b the lesser, and the *gap* d = b − a as an exact double word, the result is
//!
//! ```text
//! a + L,    L = ln(1 + e^d)
//! ```
//!
//! [`softplus`] gives L with a relative error, so the rounding test sees how much of it the sum cancels. Where
//! that is nearly all, as for the logarithms of p and 1 − p, [`near_zero`] takes over.
//!
//! d is clamped at [`FLAT`], where L is below 2^−230: too small to move an a of 2^−170 or more, or any `f32`. The
//! other lanes with a lower d are *deep*. There L is e^d, and the middle tier scales both terms up.
//!
//! By the Lindemann–Weierstrass theorem the result of finite arguments is irrational.
//!
//! | Tier | Computes | Error below, besides the clamp and the roundings of the sum |
//! |---|---|---|
//! | Fast: `f32` | The above in `f64` lanes | 2^−38·L |
//! | Fast: `f64`. Middle: `f32` | The above in double words | 2^−61·L |
//! | Middle: `f64` | [`near_zero`], or L from triple words | About 2^−115·\|a\|, or 2^−69·L |
//! | Last | [`last`], in fixed point | 2^−340·max(\|a\|, L) at 384 bits |
//!
//! # Error budget
//!
//! **Double words.** The low part of d is at most 2^−44, which is 2^−18 of the exponential's λ. The
//! margins of one percent cover that. The sum's low part is that of L, and at most u of the sum. It is rounded
//! once here and once in the ends.
//!
//! **`f64` lanes.** d, log2 e and their product round once each, in an exponent of at most 160. The sum and its ends
//! round by 2u.

mod last;
mod near_zero;

use core::f64::consts::{LN_2, LOG2_E};

use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use crate::arith::{Bracket, DoubleWord, Enclosure, Format, Rounded};
use crate::cores::exp::double_word::Reduced;
use crate::cores::exp::estimate::{Estimate, Power};
use crate::cores::exp::scaling::Scale;
use crate::cores::softplus::OnePlus;
use crate::cores::{exp, softplus};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::steps::Base;
use crate::width::{U, Width};

/// ln(e^x + e^y): the sum of two numbers that are held as their logarithms. It never overflows, and keeps its
/// relative accuracy where that sum is next to 1.
///
/// NaN in either argument gives NaN. Otherwise +∞ in either gives +∞, and −∞ gives the other argument, but +0 for
/// −0. Results underflow gradually.
///
/// Correctly rounded: it follows from error bounds, assuming that no result is within 2^−340·max(|a|, result − a)
/// of zero or of a midpoint between two floats, where a is the greater argument. Never panics.
///
/// ```
/// assert_eq!(rootmath::logaddexp(-1000.0_f64, -1001.0), -999.6867383124818);
/// ```
#[inline]
#[must_use]
pub fn logaddexp<T: Real>(x: T, y: T) -> T {
    single(LogAddExp {}, [x, y])
}

#[derive(Clone, Copy)]
pub struct LogAddExp;

/// Where the gap is clamped. The fourth power of its exponential is still a normal number.
const FLAT: f64 = -160.0;

/// Below this gap L is less than half the least subnormal.
const VANISHING: f64 = -746.0;

/// Deep lanes are scaled by 2 to this power.
const LIFT: i32 = 600;

/// The floor of the middle tier's exponential. It is far above the logarithm's 2^11·u², and the E/2 that deep lanes
/// omit.
const MIDDLE_FLOOR: f64 = U / (1 << 30) as f64;

/// a and b. A NaN survives in one of them.
#[cfg_attr(not(unoptimized), inline(always))]
fn sorted<S: Simd<T>, T: Width>([x, y]: Inputs<S, T, 2>) -> Inputs<S, T, 2> {
    [x.max(y), y.min(x)]
}

/// d, raised to `least`.
#[cfg_attr(not(unoptimized), inline(always))]
fn gap<S: Simd<f64>>([a, b]: Inputs<S, f64, 2>, least: Vector<S, f64>) -> DoubleWord<S, f64> {
    let DoubleWord { high, low } = DoubleWord::sum(b, -a);
    DoubleWord {
        high: least.max(high),
        low: high.lt(least).select(low.constant(0.0), low),
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn is_deep<S: Simd<f64>>([a, b]: Inputs<S, f64, 2>) -> Mask<S, f64> {
    (b - a).lt(a.constant(FLAT)) & a.abs().lt(a.constant(f64::power_of_two(-170)))
}

/// The first half of the fast tier in double words.
#[cfg_attr(not(unoptimized), inline(always))]
fn one_plus<S: Simd<f64>>([a, b]: Inputs<S, f64, 2>) -> OnePlus<S, f64> {
    let (d, margin) = (gap([a, b], a.constant(FLAT)), softplus::margin::<f64>(1.0));
    // The table of 16 is quicker there, but leaves five times as many of the sums that partly cancel.
    let power = if const { S::REGISTER_TABLE >= 16 } {
        Power::fast::<32>(Reduced::new(Base::E, d), margin)
    } else {
        Power::of_double_word(d, margin)
    };
    OnePlus::new::<32>(power, power.scale.normal())
}

/// a + L. The error of L must cover two roundings of its low part.
#[cfg_attr(not(unoptimized), inline(always))]
fn plus<S: Simd<f64>>(a: Vector<S, f64>, ln: Estimate<S, f64>) -> Estimate<S, f64> {
    let value = ln.value.plus_float(a);
    let error = value.high.abs().mul_add(a.constant(2.1 * U * U), ln.error);
    Estimate { value, error }
}

/// The middle tier's a + L, in deep lanes times 2^[`LIFT`].
#[cfg_attr(not(unoptimized), inline(always))]
fn precise<S: Simd<f64>>([a, b]: Inputs<S, f64, 2>) -> Estimate<S, f64> {
    let (is_deep, lift) = (is_deep([a, b]), a.constant(f64::power_of_two(LIFT)));
    let least = is_deep.select(a.constant(VANISHING), a.constant(FLAT));
    let power = Power::middle(Reduced::new(Base::E, gap([a, b], least)), MIDDLE_FLOOR);
    let factor = is_deep.select(lift, a.constant(1.0));
    let scale = power.scale.apply_normally(factor);
    let ln = OnePlus::new::<32>(power, scale).precise_ln();
    let high = is_deep.select(power.value.high * scale, ln.value.high);
    let low = is_deep.select(power.value.low * scale, ln.value.low);
    let error = is_deep.select(high * power.error, ln.error);
    let value = DoubleWord { high, low };
    plus(a * factor, Estimate { value, error })
}

#[cfg_attr(not(unoptimized), inline(always))]
fn round_precise<S: Simd<f64>>([a, b]: Inputs<S, f64, 2>) -> Rounded<S, f64> {
    let lifted = precise([a, b]).round();
    let scale = Scale::from_exponent(a.word((LIFT as u64) << 52)).inverse();
    let value = lifted.value.abs();
    let deep = scale.apply_gradually(Rounded { value, ..lifted });
    let is_deep = is_deep([a, b]);
    (deep.or_sign_of(lifted.value).only(is_deep)).or(lifted.only(!is_deep))
}

/// `value` ± `error`, and the roundings of that value and of the ends.
#[cfg_attr(not(unoptimized), inline(always))]
fn around<S: Simd<f64>>(value: Vector<S, f64>, error: Vector<S, f64>) -> Enclosure<S, f64> {
    let radius = value.abs().mul_add(value.constant(3.0 * U), error);
    Enclosure::around(DoubleWord::of_float(value), radius, value.constant(1.0))
}

/// Rounds both ends to `f32`. They may underflow to zeros of different signs.
#[cfg_attr(not(unoptimized), inline(always))]
fn narrow<S: Isa>(s: S, enclosure: Enclosure<S::Wide, f64>) -> Rounded<S, f32> {
    let Bracket { near, far } = enclosure.bracket();
    let (near, far) = (Vector::narrow(s, near), Vector::narrow(s, far));
    let has_one_sign = (near ^ far).int_gt(near.word(u64::MAX));
    Bracket { near, far }.settle().only(has_one_sign)
}

/// For the `f32` function in `f64` lanes: e^d. Where the gap is clamped, it is too large but still moves no result.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide_power<S: Isa>(inputs: Inputs<S, f32, 2>) -> Vector<S::Wide, f64> {
    let [a, b] = sorted(inputs);
    let exponent = (b.widen() - a.widen()) * LOG2_E;
    exp::wide::exp2(exponent.constant(-160.0).max(exponent))
}

/// The rest of that function.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(inputs: Inputs<S, f32, 2>, power: Vector<S::Wide, f64>) -> Enclosure<S::Wide, f64> {
    const ERROR: f64 = exp::wide::ERROR + 160.0 * LN_2 * 3.0 * U + softplus::WIDE_ERROR;
    let ln = softplus::wide(power);
    around(sorted(inputs)[0].widen() + ln, ln * ERROR)
}

/// The `f32` function in double words of `f64`.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide_in_double_words<S: Isa>(inputs: Inputs<S, f32, 2>) -> Enclosure<S::Wide, f64> {
    let [a, b] = sorted(inputs);
    let (a, b) = (a.widen(), b.widen());
    let Estimate { value, error } = plus(a, one_plus([a, b]).ln::<32>());
    around(value.high + value.low, error)
}

impl Function<2> for LogAddExp {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x, y]: Inputs<S, T, 2>) -> Outputs<S, T> {
        let [a, b] = sorted([x, y]);
        // The gap is NaN also for two infinities of one sign, whose sum is the result.
        let (d, least) = (b - a, a.constant(T::from_f64(VANISHING)));
        [Rounded {
            value: a + d.is_nan().select(b, a.constant(T::ZERO)),
            settled: !d.ge(least),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, inputs: Inputs<S, f32, 2>) -> impl Fast<S, f32, 2> {
        let power = wide_power(inputs);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |inputs: Inputs<S, f32, 2>| [narrow(inputs[0].token(), wide(inputs, power))],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, inputs: Inputs<S, f64, 2>) -> impl Fast<S, f64, 2> {
        let sum = one_plus(sorted(inputs));
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |inputs| {
                let [a, b] = sorted(inputs);
                [plus(a, sum.ln::<32>()).round().only(!is_deep([a, b]))]
            },
        )
    }

    /// Logarithms of probabilities that add up to 1 come by the slice.
    const HAS_STREAKS: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f32<S: Isa>(self, inputs: Inputs<S, f32, 2>) -> Outputs<S, f32> {
        let rounded = narrow(inputs[0].token(), wide_in_double_words(inputs));
        [self.special(inputs)[0].or(rounded)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, inputs: Inputs<S, f64, 2>) -> Outputs<S, f64> {
        let (mut known, inputs) = (self.special(inputs)[0], sorted(inputs));
        if near_zero::may_apply(inputs).any() {
            known = known.or(near_zero::round(inputs));
        }
        if known.settled.all() {
            return [known];
        }
        [known.or(round_precise(inputs))]
    }

    fn last(self, format: Format, [x, y]: [f64; 2]) -> [f64; 1] {
        [last::round(format, x.max(y), x.min(y))]
    }
}

#[cfg(test)]
mod tests;

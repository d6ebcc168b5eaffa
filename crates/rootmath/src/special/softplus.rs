//! ln(1 + e^x).
//!
//! # Method
//!
//! E = e^x is a double word, and the logarithm of 1 + E is that of `log1p` with E's low word added. Both
//! steps are well conditioned. x is stopped where the result has rounded to x, and as the result is never
//! less than x, a maximum restores it.
//!
//! Below E = u^1.5/4 the result is E itself but for a relative E/2. It is then rounded as the exponential
//! is, down into the subnormals. By the Lindemann–Weierstrass theorem the result is always irrational.
//!
//! # Error budget
//!
//! **Double words.** With 1 + E = (1 + r)/c, a relative error δ in E adds δ·E·c/(1 + r), and
//! 1/(1 + r) < 1.07. The low word of 1 + E is ε ≤ 2u of it, so the logarithm's series for that leaves out
//! less than 2.2u·|r³|. Its roundings and ε²/2 come to 11u², in a result of at least 2^−7.1 or of E, and it
//! joins a low word that is rounded twice more. Nine roundings of ε cover both.
//!
//! **`f64` lanes.** From E = 2^−13 on, rounding 1 + E costs 2^13·u. The logarithm has u more than for an
//! `f32`, and the product with ln 2 has 2u. Below that, three terms of the series leave out less.
//!
//! **Fixed point.** The result is max(x, 0) + ln(1 + e^−|x|). With an error of s units in the exponential's
//! fraction, E has 4s + 4, the logarithm adds 14, its change of base 2·N + 2, and x has 1. For E < 2^−32
//! the series in E keeps the relative accuracy, and its products add 3·N + 2 to s.

use core::f64::consts::LN_2;

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use super::estimate::{Estimate, Power};
use super::logistic::{WIDE_ERROR, argument, ends, exp_in_wide_lanes, falling_power};
use crate::Real;
use crate::arith::{
    Approximate, Approximation, DoubleWord, Fixed, Format, Fraction, Rounded, TripleWord, Wide,
};
use crate::cores::exp_double::Reduced;
use crate::cores::log_double::{Factored, cube_error, low_ratio};
use crate::cores::{log_fixed, log_triple, log_wide};
use crate::driver::{Elementary, InPairs, elementary, pairs_or_wide};
use crate::tables::for_fixed;
use crate::tables::steps::{Base, Steps};
use crate::width::{U, Width, unlikely};

/// ln(1 + e^x), which never overflows.
///
/// −∞ gives +0, and +∞ and NaN give themselves. Results underflow gradually.
///
/// Correctly rounded, as one function: `docs/special.md` says what is proved. Never panics.
///
/// ```
/// assert_eq!(rootmath::softplus(-100.0_f64), 3.720075976020836e-44);
/// ```
#[doc(alias = "log1pexp")]
#[inline]
#[must_use]
pub fn softplus<T: Real>(x: T) -> T {
    T::one_with_floats::<Softplus, _>(Backend::active(), x, [])
}

#[derive(Clone, Copy)]
pub struct Softplus;

elementary!(Softplus);

/// From here on the result rounds to x.
#[cfg_attr(not(unoptimized), inline(always))]
fn most<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Vector<S, T> {
    argument(x, f64::from(T::DIGITS))
}

/// Below 2 to this power, E stands for the result.
#[cfg_attr(not(unoptimized), inline(always))]
fn tail_octaves<T: Width>() -> i32 {
    -(3 * T::DIGITS as i32 / 2 + 2)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn is_in_tail<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
    x.lt(argument(x, tail_octaves::<T>().into()))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn reduce<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Reduced<S, T, N> {
    // A NaN survives this order of operands.
    Reduced::new(Base::E, DoubleWord::word(most(x).min(x)))
}

/// 1 + E as a factored high word and a low word, and the error that E brings into its logarithm.
#[derive(Clone, Copy)]
pub struct OnePlus<S: Simd<T>, T: Width, const N: usize> {
    high: Factored<S, T, N>,
    low: Vector<S, T>,
    error: Vector<S, T>,
}

impl<S: Simd<T>, T: Steps<N>, const N: usize> OnePlus<S, T, N> {
    /// The error of the `power` has a margin of 1.08. In the tail the result means nothing.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn new(power: Power<S, T>, x: Reduced<S, T, N>) -> Self {
        // This keeps subnormal numbers out of the lanes in the tail.
        let least = x.power.constant(T::power_of_two(tail_octaves::<T>() - 1));
        let (e, scale) = (power.normalised(), x.scale().normal().max(least));
        let (high, low) = Factored::of_one_plus(e.high * scale);
        Self {
            high,
            low: e.low.mul_add(scale, low),
            error: e.high * scale * power.error * high.c,
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast(x: Reduced<S, T, N>) -> Self {
        Self::new(Power::fast(x, 1.08), x)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn ln(self) -> Estimate<S, T> {
        let (value, cube) = self.high.ln_with_low(self.low);
        let constant = |x: f64| cube.constant(T::from_f64(x));
        let slope = constant(cube_error::<T, N>() + 2.2 * T::U);
        let floor = constant(9.0 * T::U * (low_ratio::<T>() + 276.0 * T::U));
        let error = value
            .high
            .mul_add(floor, cube.abs().mul_add(slope, self.error));
        Estimate { value, error }
    }
}

/// The result over 2^k in the tail.
#[cfg_attr(not(unoptimized), inline(always))]
fn tail<S: Simd<T>, T: Width>(power: Power<S, T>) -> Estimate<S, T> {
    let Power { value, error } = power;
    let error = value.high * (error + T::power_of_two(tail_octaves::<T>()));
    Estimate { value, error }
}

/// The middle tier outside the tail. ε and the sums here have less than 2^11·u² of the result.
#[cfg_attr(not(unoptimized), inline(always))]
fn triple<S: Simd<f64>>(power: Power<S, f64>, x: Reduced<S, f64, 32>) -> TripleWord<S> {
    let OnePlus { high, low, error } = OnePlus::new(power, x);
    let ln = log_triple::ln(high, low.constant(0.0));
    let mut value = ln.double_word();
    value.low = value.low + low * high.c / (high.r + 1.0);
    let error = value
        .high
        .mul_add(low.constant(2048.0 * U * U), ln.error + error);
    Estimate { value, error }.triple()
}

#[cfg_attr(not(unoptimized), inline(always))]
fn finish<S: Simd<T>, T: Steps<N>, const N: usize>(
    sum: OnePlus<S, T, N>,
    x: Vector<S, T>,
) -> Rounded<S, T> {
    let (rounded, in_tail) = (sum.ln().round(), is_in_tail(x));
    let value = rounded.value.max(x);
    let usual = Rounded { value, ..rounded }.only(!in_tail);
    if usual.settled.all() {
        return usual;
    }
    unlikely();
    let known = Softplus::special(x).or(usual);
    if (known.settled | !in_tail).all() {
        return known;
    }
    let reduced = reduce::<S, T, N>(x);
    let rounded = tail(Power::fast(reduced, 1.0)).round();
    known.or(reduced.scale().apply_gradually(rounded).only(in_tail))
}

impl InPairs for Softplus {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn in_pairs<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Rounded<S, T> {
        finish(OnePlus::fast(reduce::<S, T, N>(x)), x)
    }
}

impl Elementary for Softplus {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Rounded<S, T> {
        ends(x, most(x), x)
    }

    /// Where x is stopped below, the value is too large but still rounds to zero.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn wide<S: Isa>(x: Vector<S, f32>) -> (Wide<S::Wide>, Mask<S, f32>) {
        let e = exp_in_wide_lanes(x, 1.0);
        let series = (e * e).mul_add(e.mul_sub(e.constant(1.0 / 3.0), e.constant(0.5)), e);
        let is_small = e.lt(e.constant(1.0 / 8192.0));
        let value = is_small.select(series, log_wide::log2_of_double(e + 1.0) * LN_2);
        let error = WIDE_ERROR + log_wide::ERROR + 8200.0 * U;
        (
            Wide::new(value.max(x.widen()), error),
            Rounded::all(x).settled,
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn is_easy(x: f32) -> bool {
        x > -87.0
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single<S: Isa>(x: Vector<S, f32>) -> Rounded<S, f32> {
        pairs_or_wide::<Self, S>(x)
    }

    type Head<S: Simd<f64>> = OnePlus<S, f64, 32>;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn head<S: Simd<f64>>(x: Vector<S, f64>) -> Self::Head<S> {
        OnePlus::fast(reduce(x))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn double<S: Simd<f64>>(sum: Self::Head<S>, x: Vector<S, f64>) -> Rounded<S, f64> {
        finish(sum, x)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle<S: Simd<f64>>(x: Vector<S, f64>) -> Rounded<S, f64> {
        let reduced = reduce(x);
        let (power, in_tail) = (Power::middle(reduced), is_in_tail(x));
        let usual = triple(power, reduced).round().only(!in_tail);
        usual.or(reduced.scale().round(tail(power).triple()).only(in_tail))
    }

    fn exact(format: Format, x: f64) -> f64 {
        Value(x).round(format)
    }
}

/// softplus x.
struct Value(f64);

impl Approximate for Value {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let (x, power) = (self.0, falling_power::<N>(self.0));
        if x < 0.0 && power.exponent <= -31 {
            return by_series(power);
        }
        let (whole, fraction) = power
            .fraction
            .shifted_far(power.exponent.abs_diff(2))
            .times(4);
        let whole = whole as i32 + 1;
        let mut sum = log_fixed::log2_of_fixed(Fixed { whole, fraction })
            .times_fraction(Fraction::leading(&for_fixed::LN_2));
        if x > 0.0 {
            let fraction = Fraction::ZERO;
            sum = sum + Fixed { whole: 1, fraction }.times_float(x);
        }
        Approximation::of(sum, 4 * power.slack + 2 * N as u64 + 22)
    }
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

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::{check_slack, check_tiers, in_each_table, in_triple_words};

    fn is_usual<S: Simd<T>, T: Width>(x: Vector<S, T>) -> bool {
        (x.le(most(x)) & !is_in_tail(x)).all()
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Softplus;
        check_tiers(function, Softplus, 2_f64.powf(-38.85));
        // Nine roundings of a low word of one quantum and ε, in a result of 2^−7.
        in_each_table!(
            function,
            [153.0 * 2_f64.powi(-44), 9.0 * 2_f64.powi(-89)],
            |x: T, N| { is_usual(x).then(|| OnePlus::fast(reduce::<_, T, N>(x)).ln().enclosure()) }
        );
        in_triple_words!(function, |x| is_usual(x)
            .then(|| triple(Power::middle(reduce(x)), reduce(x))));
        check_slack(function, |x| (x < 40.0).then_some(Value(x)));
    }

    #[test]
    fn the_tail_keeps_its_bound() {
        let function = Function::Softplus;
        in_each_table!(function, [2_f64.powi(-39), 2_f64.powi(-76)], |x: T, N| {
            is_in_tail(x)
                .all()
                .then(|| tail(Power::fast(reduce::<_, T, N>(x), 1.0)).enclosure())
        });
        in_triple_words!(function, |x| is_in_tail(x)
            .all()
            .then(|| tail(Power::middle(reduce(x))).triple()));
    }
}

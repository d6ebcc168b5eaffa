//! The logarithm of the gamma function's magnitude.
//!
//! # Method
//!
//! ln |Γ(x)| is ±ln Γ(w) − ln |D|, with Stirling's series for the first term and the divisor D of
//! [`cores::gamma`](gamma). Each lane has an absolute bound on its error, so the rounding test sees how much the terms
//! cancel. They cancel wholly at the zeros:
//!
//! - Within 1/32 of 1 and of 2, the unusual tier sums Taylor's series about that zero.
//! - Next to the zeros below −2, the lanes fall through to the last tier. No float has a result there below 2^−55.
//!
//! Beyond 2^±110 the unusual tier of `f64` takes −ln |x| or x·(ln x − 1).
//!
//! # Error budget
//!
//! | Tier | Computes in | Error | Derived in |
//! |---|---|---|---|
//! | Fast, `f32` | `f64` lanes; the middle tier calls the `f64` function | 2^−44.5 of the terms' magnitudes | [`gamma::wide`] |
//! | Fast, `f64` | Double words | For \|x\| < 8, an absolute 2^−65.4, and 2^−63.8 more if x < 0 | [`gamma::double_word`] |
//! | The same, if no lane is below 8 | The same | A relative 2^−59.7 | [`Factors::of_large`] |
//! | Unusual | The same | A relative 2^−62 or less; in `f32` 2^−42 | Here |
//! | Middle | Double words, from logarithms in triple words | For \|x\| < 8, an absolute 2^−72 | [`gamma::double_word`] |
//! | Last | Fixed point of up to 384 bits | A relative 2^−316 | [`gamma::fixed`] |

use core::f64::consts::LN_2;

use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use crate::arith::{
    Approximate, Approximation, Bracket, DoubleWord, Enclosure, Format, Rounded, Wide, horner,
    long_polynomial,
};
use crate::cores::exp::estimate::Estimate;
use crate::cores::gamma::double_word::{FLOOR, Factors, LEAST, MOST, Tier, ln};
use crate::cores::gamma::{self, is_pole, is_regular};
use crate::cores::log;
use crate::cores::log::double_word::{Factored, cube_error};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::for_gamma::{ABOUT_ONE, ABOUT_ONE_WIDE, ABOUT_TWO, ABOUT_TWO_WIDE, NEAR_ZERO};
use crate::tables::layout::{Fit, LongFit};
use crate::tables::steps::Base;
use crate::width::{U, Width};

/// ln |Γ(x)|, the logarithm of the gamma function's magnitude, with full accuracy next to its zeros.
///
/// 1 and 2 give +0. ±0, the negative integers and ±∞ give +∞, and NaN gives NaN. The sign of Γ(x) is not returned:
/// it is negative where x < 0 and ⌊x⌋ is odd.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−316 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::lgamma(3.0_f64), core::f64::consts::LN_2);
/// ```
#[inline]
#[must_use]
pub fn lgamma<T: Real>(x: T) -> T {
    single(Lgamma {}, [x])
}

#[derive(Clone, Copy)]
pub struct Lgamma;

impl Function<1> for Lgamma {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let is_zero = x.eq(x.constant(T::ONE)) | x.eq(x.constant(T::from_f64(2.0)));
        let other = is_pole(x).select(x.constant(T::INFINITY), x + x);
        [Rounded {
            value: is_zero.select(x.constant(T::ZERO), other),
            settled: is_zero | !is_regular(x),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        let factors = wide_factors(x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]: Inputs<S, f32, 1>| {
                let Bracket { near, far } = wide(factors).bracket();
                let (near, far) = (
                    Vector::narrow(x.token(), near),
                    Vector::narrow(x.token(), far),
                );
                [Bracket { near, far }.settle().only(is_regular(x))]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        [round(x, Tier::Fast)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f32<S: Isa>(
        self,
        [fast]: Outputs<S, f32>,
        [x]: Inputs<S, f32, 1>,
    ) -> Outputs<S, f32> {
        let mut known = self.special([x])[0].or(fast);
        if (is_near(x, 1.0) & !known.settled).any() {
            let series = wide_about(x, 1.0, &ABOUT_ONE_WIDE);
            known = known.or(series.round_normal(x.token()).only(is_near(x, 1.0)));
        }
        if (is_near(x, 2.0) & !known.settled).any() {
            let series = wide_about(x, 2.0, &ABOUT_TWO_WIDE);
            known = known.or(series.round_normal(x.token()).only(is_near(x, 2.0)));
        }
        [known]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(
        self,
        [fast]: Outputs<S, f64>,
        [x]: Inputs<S, f64, 1>,
    ) -> Outputs<S, f64> {
        let mut known = self.special([x])[0].or(fast);
        if (is_near(x, 1.0) & !known.settled).any() {
            known = known.or(about(x, 1.0, &ABOUT_ONE).round().only(is_near(x, 1.0)));
        }
        if (is_near(x, 2.0) & !known.settled).any() {
            known = known.or(about(x, 2.0, &ABOUT_TWO).round().only(is_near(x, 2.0)));
        }
        let is_extreme = x.abs().lt(x.constant(LEAST)) | x.gt(x.constant(MOST));
        if (is_extreme & !known.settled).any() {
            let Rounded { value, settled } = extreme(x).round().only(is_extreme);
            let value = value * MOST;
            known = known.or(Rounded { value, settled });
        }
        [known]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        [round(x, Tier::Middle)]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        // Two limbs are within 2^−115, so they have the right sign.
        let is_negative = match x {
            0.0.. => 1.0 < x && x < 2.0,
            _ => gamma::fixed::log2_gamma::<2>(x).0.whole < 0,
        };
        let magnitude = Magnitude(x).round(format);
        [if is_negative { -magnitude } else { magnitude }]
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn wide_factors<S: Isa>(x: Vector<S, f32>) -> gamma::wide::Factors<S::Wide> {
    let x = x.widen();
    gamma::wide::Factors::new(x, x.abs())
}

/// The `f32` function in `f64` lanes.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Simd<f64>>(factors: gamma::wide::Factors<S>) -> Enclosure<S, f64> {
    let (mut log2, mut size) = (factors.log2, factors.size);
    if factors.has_divisor {
        let of_divisor = log::wide::log2_of_f64(factors.divisor.abs());
        (log2, size) = (log2 - of_divisor, size + of_divisor.abs());
    }
    let (slope, floor) = (gamma::wide::SLOPE * LN_2, gamma::wide::FLOOR * LN_2);
    let error = size.mul_add(size.constant(slope), size.constant(floor));
    Enclosure {
        base: log2 * LN_2,
        scale: size.constant(1.0),
        offsets: [-error, error],
    }
}

/// The factors, with |x| clamped to the core's range.
#[cfg_attr(not(unoptimized), inline(always))]
fn factors<S: Simd<f64>>(x: Vector<S, f64>, tier: Tier) -> Factors<S> {
    let (z, large) = (x.constant(MOST).min(x.abs()), x.constant(8.0));
    // A tiny lane gets no result from here, so it need not hold up the others.
    if tier == Tier::Fast && !(x.lt(large) & z.ge(x.constant(LEAST))).any() {
        return Factors::of_large(large.max(z));
    }
    let z = x.constant(LEAST).max(z);
    Factors::new(z, x.lt(x.constant(0.0)), tier)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn round<S: Simd<f64>>(x: Vector<S, f64>, tier: Tier) -> Rounded<S, f64> {
    let factors = factors(x, tier);
    let is_in_range = x.abs().ge(x.constant(LEAST)) & x.abs().le(x.constant(MOST));
    let holds = is_in_range & factors.is_finite();
    estimate(factors, tier).round().only(holds)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn estimate<S: Simd<f64>>(factors: Factors<S>, tier: Tier) -> Estimate<S, f64> {
    if !factors.has_divisor {
        return factors.log;
    }
    let (first, second) = (factors.log, ln(factors.divisor, tier));
    let DoubleWord { high, low } = DoubleWord::sum(first.value.high, -second.value.high);
    let low = first.value.low - second.value.low + low;
    let size = second.value.high.abs();
    Estimate {
        value: DoubleWord { high, low },
        error: size.mul_add(size.constant(FLOOR), first.error + second.error),
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn is_near<S: Simd<T>, T: Width>(x: Vector<S, T>, zero: f64) -> Mask<S, T> {
    let distance = (x - T::from_f64(zero)).abs();
    distance.le(x.constant(T::from_f64(NEAR_ZERO)))
}

/// Taylor's series about the `zero` at 1 or 2, for an x that [`is_near`] it. The distance d is exact.
///
/// The third term changes the second by less than 2%, which gives the least value of the polynomial. Its plain terms have two roundings, and 0.2u from their
/// higher terms, which also add up to 2.2% to their size. The steps in double words and the ends have 32u².
#[cfg_attr(not(unoptimized), inline(always))]
fn about<S: Simd<f64>>(x: Vector<S, f64>, zero: f64, fit: &LongFit) -> Estimate<S, f64> {
    let d = x - zero;
    let value = long_polynomial(fit, d).times_float(d);
    let least = fit.leading[0][0].abs() - 1.02 * NEAR_ZERO * fit.leading[1][0].abs();
    let slope = (2.3 * U * fit.rest.coefficients[0].abs() + fit.rest.error) / least;
    let share = (d * d).mul_add(d.constant(slope), d.constant(32.0 * U * U));
    let error = value.high.abs() * share;
    Estimate { value, error }
}

/// The same for `f32`. The polynomial is at least 0.412, and its roundings and the product add less than 3u.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide_about<S: Isa>(x: Vector<S, f32>, zero: f64, fit: &Fit<f64>) -> Wide<S::Wide> {
    let d = x.widen() - zero;
    Wide::new(d * horner(fit.coefficients, d), fit.error / 0.412 + 3.0 * U)
}

/// The result over [`MOST`], for |x| < [`LEAST`] or x > [`MOST`]. The terms left out are below 2^−110 of it.
///
/// The logarithm is above 76, and its reduced argument at most 0.0176.
#[cfg_attr(not(unoptimized), inline(always))]
fn extreme<S: Simd<f64>>(x: Vector<S, f64>) -> Estimate<S, f64> {
    let (one, is_huge) = (x.constant(1.0), x.gt(x.constant(1.0)));
    let (mut log, _) = Factored::<S, f64, 32>::of_any(x.abs()).ln();
    log.high = log.high - is_huge.select(one, x.constant(0.0));
    let value = log.times_float(is_huge.select(x, -one) * LEAST);
    let error = value.high * (5.46e-6 * cube_error::<f64, 32>() / 75.0 + FLOOR);
    Estimate { value, error }
}

/// |ln |Γ(x)||.
struct Magnitude(f64);

impl Approximate for Magnitude {
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let (log2, power) = gamma::fixed::log2_gamma(self.0);
        let mut magnitude = log::fixed::rebase(Base::E, log2, gamma::fixed::ERROR);
        magnitude.exponent += power;
        magnitude
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::{Function, Inputs, oracle};

    use super::*;
    use crate::testing::gamma::{budget, large_budget, wide_budget};
    use crate::testing::{Budget, Long, Probe, cases, check_slack, check_tiers, each_kind};

    #[test]
    fn the_f32_tiers_keep_their_bounds() {
        let mut fast = Probe::new("lgamma f32 in f64 lanes", 0.03);
        let mut near = Probe::new("lgamma f32 next to 1 and 2", 0.3);
        for (x, exact) in cases::<f32>(Function::Lgamma) {
            let (wider, result) = (f64::from(x), exact.round::<f64>().abs());
            let claims = each_kind!(s => wide(wide_factors(Vector::splat(s, x))));
            fast.check(&x, exact, (wide_budget(wider) / result).into(), claims);
            for (zero, fit) in [(1.0, &ABOUT_ONE_WIDE), (2.0, &ABOUT_TWO_WIDE)] {
                if (wider - zero).abs() <= NEAR_ZERO {
                    let claims = each_kind!(s => wide_about(Vector::splat(s, x), zero, fit));
                    near.check(&x, exact, (fit.error / 0.412 + 2.0 * U).into(), claims);
                }
            }
        }
    }

    #[test]
    fn the_f64_tiers_keep_their_bounds() {
        let mut probes = [
            (Tier::Fast, Probe::new("lgamma, fast tier", 0.2)),
            (Tier::Middle, Probe::new("lgamma, middle tier", 0.2)),
        ];
        let mut near = Probe::new("lgamma next to 1 and 2", 0.2);
        let mut far = Probe::new("lgamma beyond 2^±110", 0.05);
        for (x, exact) in cases::<f64>(Function::Lgamma) {
            if !(LEAST..=MOST).contains(&x.abs()) {
                let claims = each_kind!(s => extreme(Vector::splat(s, x)).enclosure());
                far.check(&x, exact, Budget::Relative(2_f64.powf(-76.2)), claims);
                continue;
            }
            let result = exact.round::<f64>().abs();
            for (tier, probe) in &mut probes {
                let claims = each_kind!(s => estimate(factors(Vector::splat(s, x), *tier), *tier).enclosure());
                let least = match tier {
                    Tier::Fast if x >= 8.0 => large_budget(x),
                    _ => budget(x, *tier),
                };
                probe.check(&x, exact, (least / result).into(), claims);
            }
            for (zero, fit, third) in [(1.0, &ABOUT_ONE, 0.72), (2.0, &ABOUT_TWO, 0.163)] {
                if (x - zero).abs() <= NEAR_ZERO {
                    let claims = each_kind!(s => about(Vector::splat(s, x), zero, fit).enclosure());
                    let least = 2.2 * U * third * (x - zero).powi(2) + 24.0 * U * U;
                    near.check(&x, exact, least.into(), claims);
                }
            }
        }
    }

    #[test]
    fn the_later_tiers_round_correctly() {
        check_tiers(Function::Lgamma, Lgamma);
        check_slack(Function::Lgamma, Lgamma, Long::ln_gamma, |x| {
            Some(Magnitude(x))
        });
    }

    /// The last tier needs this. The difficult inputs hold the floats on both sides of each zero.
    #[test]
    fn no_result_is_below_two_to_the_minus_55() {
        let mut least = f64::INFINITY;
        for batch in Inputs::Difficult.batches::<f64>(Function::Lgamma) {
            for &x in batch.x().iter().filter(|&&x| x != 1.0 && x != 2.0) {
                least = least.min(oracle::rounded(Function::Lgamma, &[x], 0).abs());
            }
        }
        assert!((-55.0..-53.5).contains(&least.log2()), "{least:e}");
    }
}

//! The gamma function.
//!
//! # Method
//!
//! Γ(x) is e^(±ln Γ(w))/D, with Stirling's series for the exponent and the divisor D of [`cores::gamma`](gamma). In
//! `f64` the exponential's power of two is applied after the rounding test, down into the subnormals.
//!
//! Γ(x) is 1/x − 0.577… next to 0. The reciprocal of an `f64` is at least a relative 2^−106 from any midpoint, so below 2^−110 the
//! result is the rounded quotient. The factorials that a format holds pass the rounding test like any other result. Only 7! and 8!
//! are midpoints, in `bf16`.
//!
//! # Error budget
//!
//! The absolute error of the exponent becomes a relative one, to which the exponential adds its own.
//!
//! | Tier | Computes in | Relative error below | Derived in |
//! |---|---|---|---|
//! | Fast, `f32` | `f64` lanes; the middle tier calls the `f64` function | 2^−37.2 | [`gamma::wide`] |
//! | Fast, `f64` | Double words | 2^−61.5 | [`gamma::double_word`] |
//! | Middle | Double words, from a logarithm and an exponential in triple words | 2^−69 | The same |
//! | Last | Fixed point of up to 384 bits | 2^−370 | [`gamma::fixed`] |

use core::f64::consts::LN_2;

use cpumath_simd::vector::{Isa, Mask, Scalar, Simd, Vector};

use crate::arith::{Approximate, Approximation, DoubleWord, Format, Rounded, Wide};
use crate::cores::exp;
use crate::cores::exp::double_word::Reduced;
use crate::cores::exp::estimate::{Estimate, Margin, Power};
use crate::cores::exp::scaling::Scale;
use crate::cores::gamma::double_word::{Factors, LEAST, Tier};
use crate::cores::gamma::{self, Split, is_pole, is_regular};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::steps::Base;
use crate::width::{U, Width};

/// Γ(x), the gamma function. Γ(n + 1) is n!.
///
/// ±0 gives ±∞, and +∞ gives +∞. The negative integers, −∞ and NaN give NaN. Results underflow gradually, and a zero
/// keeps the sign of Γ(x).
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−370 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!([5.0, 0.5_f64].map(rootmath::tgamma), [24.0, 1.772453850905516]);
/// ```
#[inline]
#[must_use]
pub fn tgamma<T: Real>(x: T) -> T {
    single(Tgamma {}, [x])
}

#[derive(Clone, Copy)]
pub struct Tgamma;

/// Here the result is beyond the largest `f64`, by less than a binade.
const OVERFLOWS: f64 = 171.7;

/// Below this the result rounds to zero, even next to a pole.
const VANISHES: f64 = -184.0;

/// Past this |x|, the same two hold in `f32`, even if Γ(w) comes from this number.
const WIDE_REACH: f32 = 44.0;

/// The relative error of [`wide`]. Up to [`WIDE_REACH`], the core's A is below 238.
const WIDE_ERROR: f64 =
    LN_2 * (238.0 * gamma::wide::SLOPE + gamma::wide::FLOOR) + exp::wide::ERROR + 2.0 * U;

impl Function<1> for Tgamma {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let is_tiny = x.abs().lt(x.constant(T::from_f64(LEAST)));
        let vanishes = x.lt(x.constant(T::from_f64(VANISHES)));
        let overflows = x.gt(x.constant(T::from_f64(OVERFLOWS)));
        let is_nan = is_pole(x) | x.is_nan();
        let limit = vanishes.select(Split::new(x).sign_of_reflection(), x.constant(T::INFINITY));
        let other = is_nan.select(x.constant(T::NAN), limit);
        // Dividing in the other lanes too could make subnormals, which are slow.
        let one = x.constant(T::ONE);
        [Rounded {
            value: is_tiny.select(one / is_tiny.select(x, one), other),
            settled: is_tiny | vanishes | overflows | is_nan,
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        let factors = wide_factors(x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]: Inputs<S, f32, 1>| [wide(factors).round(x.token()).only(is_regular(x))],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let factors = factors(x, Tier::Fast);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]: Inputs<S, f64, 1>| {
                let (magnitude, scale) = estimate(factors, Tier::Fast);
                let rounded = magnitude.round_scaled(scale, x.abs().lt(x.constant(170.0)));
                [rounded.only(holds(factors, x)).or_sign_of(factors.sign)]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let factors = factors(x, Tier::Middle);
        let (magnitude, scale) = estimate(factors, Tier::Middle);
        let rounded = scale.round(magnitude.triple());
        [rounded.only(holds(factors, x)).or_sign_of(factors.sign)]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        // Every later factorial has more than 54 bits, and so is no midpoint.
        if (1.0..=23.0).contains(&x) && f64::from(x as u32) == x {
            let factorial: u128 = (1..x as u128).product();
            let zeros = factorial.trailing_zeros();
            return [format.nearest((factorial >> zeros) as u64, zeros as i32)];
        }
        let sign = Split::new(Vector::splat(Scalar, x)).sign_of_reflection();
        let is_negative = x < 0.0 && sign.lane(0).is_sign_negative();
        let magnitude = Magnitude(x).round(format);
        [if is_negative { -magnitude } else { magnitude }]
    }

    const HAS_TIE_RULE: bool = true;

    /// The factorials up to 13! are exact in `f32`.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn tie_excess<S: Isa>(self, _: Vector<S, f32>, [x]: Inputs<S, f32, 1>) -> Rounded<S, f32> {
        Rounded {
            value: x.constant(0.0),
            settled: is_pole(-x) & x.le(x.constant(14.0)),
        }
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn wide_factors<S: Isa>(x: Vector<S, f32>) -> gamma::wide::Factors<S::Wide> {
    let x = x.widen();
    gamma::wide::Factors::new(x, x.constant(WIDE_REACH.into()).min(x.abs()))
}

/// The `f32` function in `f64` lanes.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Simd<f64>>(factors: gamma::wide::Factors<S>) -> Wide<S> {
    Wide::new(exp::wide::exp2(factors.log2) / factors.divisor, WIDE_ERROR)
}

/// The factors, with x clamped where the result is special.
#[cfg_attr(not(unoptimized), inline(always))]
fn factors<S: Simd<f64>>(x: Vector<S, f64>, tier: Tier) -> Factors<S> {
    let clamped = x.constant(VANISHES).max(x.constant(OVERFLOWS).min(x));
    let z = x.constant(LEAST).max(clamped.abs());
    Factors::new(z, x.lt(x.constant(0.0)), tier)
}

/// Where the factors give the result. [`VANISHES`] is a pole, and so excludes the lanes that are clamped to it.
#[cfg_attr(not(unoptimized), inline(always))]
fn holds<S: Simd<f64>>(factors: Factors<S>, x: Vector<S, f64>) -> Mask<S, f64> {
    factors.is_finite() & x.abs().ge(x.constant(LEAST))
}

/// |Γ(x)|/2^k, and 2^k.
///
/// The exponent reaches −774, which is 41 binades further than the exponential allows for. Its multiples of ln 2 are
/// still exact, and its λ grows by 0.4%. A margin of 2% covers that, the exponent's low part, and the errors of second order.
#[cfg_attr(not(unoptimized), inline(always))]
fn estimate<S: Simd<f64>>(factors: Factors<S>, tier: Tier) -> (Estimate<S, f64>, Scale<S, f64>) {
    let Estimate { value: log, error } = factors.log;
    let reduced = Reduced::<S, f64, 32>::new(Base::E, DoubleWord::fast_sum(log.high, log.low));
    let (factor, floor) = (1.0, 0.0);
    let power = match tier {
        Tier::Fast => Power::fast(reduced, Margin { factor, floor }),
        Tier::Middle => Power::middle(reduced, floor),
    };
    let mut value = DoubleWord::fast_sum(power.value.high, power.value.low);
    if factors.has_divisor {
        value = value.over(factors.divisor);
    }
    let error = value.high * 1.02 * (power.error + error);
    (Estimate { value, error }, power.scale)
}

/// |Γ(x)|, for |x| < 256.
struct Magnitude(f64);

impl Approximate for Magnitude {
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        exp::fixed::exp2(gamma::fixed::log2_gamma(self.0).0, gamma::fixed::ERROR / 2)
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::estimates::signed;
    use crate::testing::gamma::budget;
    use crate::testing::{Long, Probe, cases, check_slack, check_tiers, each_kind, in_wide_lanes};

    #[test]
    fn the_vector_tiers_keep_their_bounds() {
        in_wide_lanes!(Function::Tgamma, 2_f64.powf(-37.4), |x| wide(wide_factors(
            x
        )));
        let mut probes = [
            (Tier::Fast, Probe::new("tgamma, fast tier", 0.2)),
            (Tier::Middle, Probe::new("tgamma, middle tier", 0.2)),
        ];
        for (x, exact) in cases::<f64>(Function::Tgamma) {
            let sign = exact.round::<f64>().signum();
            for (tier, probe) in probes.iter_mut().filter(|_| x.abs() >= LEAST) {
                let claims = each_kind!(s => {
                    let (magnitude, _) = estimate(factors(Vector::splat(s, x), *tier), *tier);
                    signed(magnitude, sign).enclosure()
                });
                // Four roundings of the error in the exponential's table.
                let least = budget(x, *tier) + 4.0 * U / 2_f64.powi(26);
                probe.check(&x, exact, least.into(), claims);
            }
        }
    }

    #[test]
    fn the_later_tiers_round_correctly() {
        check_tiers(Function::Tgamma, Tgamma);
        let definition = |x: Long| x.ln_gamma().exp();
        check_slack(Function::Tgamma, Tgamma, definition, |x| {
            (x.abs() >= LEAST).then_some(Magnitude(x))
        });
    }
}

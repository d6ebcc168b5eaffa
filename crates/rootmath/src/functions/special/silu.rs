//! The sigmoid linear unit, x/(1 + e^−x).
//!
//! # Method
//!
//! [`sigmoid`](super::sigmoid) computes 2^−k·q·(1 + residual). Here the exact product x·q takes the place of q,
//! before the one rounding. The exponential's argument is clamped where the result has rounded to x.
//! [`gated`] has the rules for special and tiny arguments.
//!
//! By the Lindemann–Weierstrass theorem the result is irrational unless x is 0. But next to 0 it is
//! x/2 + x²/4 − x⁴/48, and for a small x of few bits the first two terms are a midpoint. So there the middle
//! tier sums that [`series`].
//!
//! | Tier | Computes | Relative error below |
//! |---|---|---|
//! | Fast: `f64`, and `f32` on AVX2 and AVX-512 | The above in double words | 2^−61 or 2^−30 |
//! | Fast: other `f32` | x/(1 + 2^(−x·log2 e)) in `f64` lanes | 2^−39 |
//! | Middle | For `f32`, the `f64` function. For `f64`, the above with e^−x from triple words | 2^−76 |
//! | Last | \|x\| times `sigmoid`'s fixed-point number | 2^−340 at 384 bits |
//!
//! # Error budget
//!
//! It is that of `sigmoid`, with two additions in double words.
//!
//! - The results reach 157 or 1085 binades below 1, where the exponential's bound counts on 152 or 1077. That
//!   makes its λ up to 3.3% larger, and [`margin`] allows 4%.
//! - x·q is h + l exactly, and the low part is l + h·residual, which is at most 3u·h. The omitted l·residual is
//!   2u² of the result, that product and sum round by 5u², and the ends by 3u². See [`FLOOR`].

use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use super::gated::{self, TINY, halved, is_clear_of_subnormals, is_not_tiny};
use super::logistic::{
    self, WIDE_ERROR, argument, exp_in_wide_lanes, exponent, falling_power, in_fixed_point, most,
    reciprocal,
};
use crate::arith::{
    Approximate, Approximation, DoubleWord, Enclosure, Format, Rounded, TripleWord, Wide,
};
use crate::cores::exp::estimate::{Margin, Power};
use crate::driver::{Fast, Function, Inputs, Outputs};
use crate::forms::{Real, single};
use crate::tables::steps::{Steps, f32_table};
use crate::width::{U, Width};

/// The sigmoid linear unit x/(1 + e^−x), also called swish.
///
/// −∞ gives −0. ±0, +∞ and NaN give themselves. Results underflow gradually.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::silu(-100.0_f32), -3.72e-42);
/// ```
#[doc(alias = "swish")]
#[inline]
#[must_use]
pub fn silu<T: Real>(x: T) -> T {
    single(Silu {}, [x])
}

#[derive(Clone, Copy)]
pub struct Silu;

/// The roundings after the exponential, over u²: `sigmoid`'s 16, and 10 for the product.
const FLOOR: f64 = 26.0;

/// Below this the result rounds to −0.
const fn least<T: Width>() -> f64 {
    if T::BITS == 32 { -108.7 } else { -751.8 }
}

/// The exponential's margin.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn margin(is_fused: bool) -> Margin {
    let factor = 1.04 * logistic::margin(is_fused).factor;
    Margin { factor, floor: 0.0 }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn power<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Power<S, T> {
    Power::with_table::<N>(exponent(x), margin(S::FUSED))
}

/// x/(1 + `e`) over 2^−k, and its relative error. x is not tiny.
#[cfg_attr(not(unoptimized), inline(always))]
fn quotient<S: Simd<T>, T: Width>(
    x: Vector<S, T>,
    e: Power<S, T>,
) -> (DoubleWord<S, T>, Vector<S, T>) {
    let [q, residual, error] = reciprocal(e, FLOOR);
    let DoubleWord { high, low } = DoubleWord::product(x, q);
    let low = high.mul_add(residual, low);
    (DoubleWord { high, low }, error)
}

/// The fast tier's [`quotient`].
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn enclosure<S: Simd<T>, T: Width>(x: Vector<S, T>, e: Power<S, T>) -> Enclosure<S, T> {
    let (value, error) = quotient(x, e);
    Enclosure::around(value, value.high, error)
}

/// The middle tier's [`quotient`].
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn triple<S: Simd<f64>>(x: Vector<S, f64>, e: Power<S, f64>) -> TripleWord<S> {
    let (value, error) = quotient(x, e);
    TripleWord::of_double_word(value, value.high.abs() * error)
}

/// Rounds x/(1 + `e`), in the lanes of `is_normal`. There it must be a normal number, unless x is tiny.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn round_normal<S: Simd<T>, T: Width>(
    x: Vector<S, T>,
    e: Power<S, T>,
    is_normal: Mask<S, T>,
) -> Rounded<S, T> {
    let rounded = enclosure(x, e).bracket().settle();
    let value = e.scale.inverse().apply_normally(rounded.value);
    Rounded { value, ..rounded }.only(is_normal & is_not_tiny(x))
}

/// Rounds x/(1 + `e`) in the middle tier, subnormal or not.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn round_triple<S: Simd<f64>>(x: Vector<S, f64>, e: Power<S, f64>) -> Rounded<S, f64> {
    let magnitude = e.scale.inverse().round(triple(x.abs(), e));
    magnitude.or_sign_of(x).only(is_not_tiny(x))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn finish<S: Simd<T>, T: Width>(x: Vector<S, T>, e: Power<S, T>) -> Rounded<S, T> {
    round_normal(x, e, x.gt(argument(x, 1.1 - f64::from(T::BIAS))))
}

/// Settles special, tiny and subnormal results too. The compiler finds that the fast tier has computed the
/// enclosure already.
#[cfg_attr(not(unoptimized), inline(always))]
fn finish_ends<S: Simd<T>, T: Width>(x: Vector<S, T>, e: Power<S, T>) -> Rounded<S, T> {
    let rounded = enclosure(x, e).bracket().settle();
    let value = rounded.value.abs();
    let magnitude = e
        .scale
        .inverse()
        .apply_gradually(Rounded { value, ..rounded });
    halved(x)
        .or(Silu.special([x])[0])
        .or(magnitude.or_sign_of(x))
}

/// Below this the [`series`] holds.
const SMALL: f64 = 1.0 / (1 << 20) as f64;

/// x/2 + x²/4 − x⁴/48, for a small x that is not tiny. The next term is x⁶/480, which is below 2^−43.3 of the
/// third. The roundings in the third term add 5u of it, and those of the sum with x²'s low part u of the rest.
#[cfg_attr(not(unoptimized), inline(always))]
fn series<S: Simd<f64>>(x: Vector<S, f64>) -> TripleWord<S> {
    let half = x * 0.5;
    let square = DoubleWord::product(half, half);
    let third = square.high * square.high * (1.0 / 3.0);
    let rest = square.low - third;
    let error = rest
        .abs()
        .mul_add(x.constant(U), third * (SMALL * SMALL / 9.0));
    TripleWord::new(DoubleWord::of_float(half), square.high, rest, error)
}

/// The `f32` function in `f64` lanes. Where x is clamped below, the value is too large but still rounds to zero.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    let x = x.constant(-110.0).max(x);
    let sum = exp_in_wide_lanes(x, -1.0) + 1.0;
    Wide::new(x.widen() / sum, WIDE_ERROR + 3.0 * U)
}

impl Function<1> for Silu {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        [gated::ends(x, least::<T>(), most(x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [match const { f32_table::<S>() } {
            32 => finish(x, power::<S, f32, 32>(x)),
            8 => finish(x, power::<S, f32, 8>(x)),
            _ => wide(x).round(x.token()).only(is_clear_of_subnormals(x)),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        [finish(x, Power::of_f64(exponent(x), margin(S::FUSED)))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f32<S: Isa>(
        self,
        [fast]: Outputs<S, f32>,
        [x]: Inputs<S, f32, 1>,
    ) -> Outputs<S, f32> {
        [match const { f32_table::<S>() } {
            32 => finish_ends(x, power::<S, f32, 32>(x)),
            8 => finish_ends(x, power::<S, f32, 8>(x)),
            _ => fast.or(halved(x)).or(self.special([x])[0]),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(self, _: Outputs<S, f64>, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        [finish_ends(x, Power::of_f64(exponent(x), margin(S::FUSED)))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let is_small = x.abs().lt(x.constant(SMALL)) & is_not_tiny(x);
        let usual = round_triple(x, Power::middle_of(exponent(x), 0.0));
        if !is_small.any() {
            return [usual];
        }
        [usual.or(series(x).round().only(is_small))]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        [gated::last(format, x, Magnitude(x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x > -91.0 && x.abs() > TINY as f32 {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }

    const HAS_TIE_RULE: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn tie_excess<S: Isa>(self, _: Vector<S, f32>, [x]: Inputs<S, f32, 1>) -> Rounded<S, f32> {
        gated::tie_excess(x)
    }
}

/// |silu x|, for an x that is not tiny.
struct Magnitude(f64);

impl Approximate for Magnitude {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let x = self.0;
        gated::times(in_fixed_point(falling_power(x), x < 0.0), x)
    }
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::Scalar;
    use ulp_check::{Function, oracle};

    use super::*;
    use crate::testing::{
        Long, budgets, check_slack, check_tiers, in_each_table, in_triple_words, in_wide_lanes,
    };

    fn is_usual<S: Simd<T>, T: Width>(x: Vector<S, T>) -> bool {
        (x.le(most(x)) & is_not_tiny(x)).all()
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Silu;
        in_wide_lanes!(function, 2_f64.powf(-39.7), |x| wide(x));
        check_tiers(function, Silu);
        in_each_table!(
            function,
            [24.0 * 2_f64.powi(-48), 24.0 * U * U],
            |x: T, N| { is_usual(x).then(|| enclosure(x, power::<_, T, N>(x))) }
        );
        let budget = |x: f64, _| budgets::exponential(-x) / (1.0 + x.exp()) + 25.0 * U * U;
        in_triple_words!(function, budget, |x| is_usual(x)
            .then(|| triple(x, Power::middle_of(-x, 0.0))));
        let definition = |x: Long| x.clone() / ((-x).exp() + 1.0);
        check_slack(function, Silu, definition, |x| {
            (TINY..750.0).contains(&x.abs()).then_some(Magnitude(x))
        });
    }

    #[test]
    fn the_series_keeps_its_bound_and_breaks_the_ties_next_to_zero() {
        let function = Function::Silu;
        let next_term = |x: f64, _| x.abs().powi(5) / 241.0;
        in_triple_words!(function, next_term, |x| (TINY..SMALL)
            .contains(&x.lane(0).abs())
            .then(|| series(x)));
        for odd in (1..1 << 16).step_by(38) {
            let size = f64::from(odd) * f64::from(2 << u32::ilog2(odd)) * U;
            for x in [size, -size] {
                let rounded = series(Vector::splat(Scalar, x)).round();
                assert!(rounded.settled.all(), "{x:e}");
                assert_eq!(rounded.value.lane(0), oracle::rounded(function, &[x], 0));
            }
        }
    }
}

//! The approximation of `gelu` by a hyperbolic tangent.
//!
//! # Method
//!
//! (1 + tanh z)/2 is sigmoid(2z), which does not cancel for a negative z. So the result is x/(1 + e^−g), with
//! the *gate*
//!
//! ```text
//! g = a·x + b·x³ = b·x·(x² + a/b),    a = √(8/π),    b = 0.044715·a
//! ```
//!
//! From e^−g on, the steps are those of [`silu`]. The gate is clamped where the result has rounded to x.
//! [`gated`] has the rules for special and tiny arguments.
//!
//! | Tier | Computes | Relative error below |
//! |---|---|---|
//! | Fast: `f32` | x/(1 + 2^(−g·log2 e)) in `f64` lanes | 2^−39 |
//! | Fast: `f64` | g and the rest in double words | 2^−61 |
//! | Middle | For `f32`, the `f64` function. For `f64`, the same g, and e^−g from triple words | 2^−76 |
//! | Last | g and the rest in fixed point | 2^−340 at 384 bits |
//!
//! # Error budget
//!
//! An absolute error in g is a relative one in e^−g. The rest is `silu`'s budget.
//!
//! **`f64` lanes.** x² is exact. The two terms have one sign, so their constants and three roundings make the
//! exponent good to 4u. It is at most 163.
//!
//! **Double words.** The low parts of b·x and x² + a/b are at most 2u and 14u of them, as a/b is cut short. With
//! the constants' own errors they are within 6u² and 40u². Their product omits 28u² and rounds by 48u². So g is
//! within 128u² of itself, and its low part is below 17u·|g|. With |g| < 750 that part adds 0.01% to the
//! exponential's λ, and there are 1081 binades: `silu`'s margin covers both, as does the middle tier's.
//!
//! **Fixed point.** Each constant and each of the three products is less than a unit too small. So the exponent
//! is within |x|³ + x² + 2|x| + 1 units.

use core::f64::consts::LN_2;

use cpumath_simd::vector::{Isa, Simd, Vector};

use super::gated::{self, TINY, halved, is_clear_of_subnormals};
use super::logistic::in_fixed_point;
use super::silu;
use crate::arith::{
    Approximate, Approximation, DoubleWord, Fixed, Format, Fraction, Rounded, Wide,
};
use crate::cores::exp;
use crate::cores::exp::double_word::Reduced;
use crate::cores::exp::estimate::{Margin, Power};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::for_gelu_tanh::{CUBIC, CUBIC_IN_BINADES, IN_BINADES, LINEAR_IN_BINADES, RATIO};
use crate::tables::steps::Base;
use crate::width::{U, Width};

/// x·(1 + tanh(√(2/π)·(x + 0.044715·x³)))/2, the usual approximation of `gelu`. Its constants are
/// exactly these, not their nearest floats.
///
/// −∞ gives −0. ±0, +∞ and NaN give themselves. Results underflow gradually.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::gelu_tanh(-9.0_f32), -1.3364596e-28);
/// ```
#[doc(alias = "gelu_new", alias = "gelu_pytorch_tanh")]
#[inline]
#[must_use]
pub fn gelu_tanh<T: Real>(x: T) -> T {
    single(GeluTanh {}, [x])
}

#[derive(Clone, Copy)]
pub struct GeluTanh;

/// Past these the result rounds to −0 and to x.
const LEAST: f64 = -21.56;
const MOST: f64 = 7.5;

/// Above this the result is not subnormal, unless x is tiny.
const LEAST_NORMAL: f64 = -21.17;

/// The absolute error of the gate in double words.
const GATE_ERROR: f64 = 750.0 * 128.0 * U * U;

/// −g for an x from [`LEAST`] on, clamped at [`MOST`]. A NaN survives this order of operands.
#[cfg_attr(not(unoptimized), inline(always))]
fn exponent<S: Simd<f64>>(x: Vector<S, f64>) -> DoubleWord<S, f64> {
    let (x, ratio) = (x.constant(MOST).min(x), DoubleWord::constant(x, RATIO));
    // The sum is below 2^9, so the high part of a/b is a multiple of its last place, and their difference exact.
    let sum = if S::FUSED {
        let DoubleWord { high, low } = DoubleWord::add_product(ratio.high, x, x);
        let low = low + ratio.low;
        DoubleWord { high, low }
    } else {
        ratio.plus_smaller(DoubleWord::product(x, x))
    };
    let linear = DoubleWord::constant(x, [-CUBIC[0], -CUBIC[1]]).times_float(x);
    linear.times(sum)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn power<S: Simd<f64>>(x: Vector<S, f64>) -> Power<S, f64> {
    let (Margin { factor, .. }, floor) = (silu::margin(S::FUSED), GATE_ERROR);
    Power::of_double_word(exponent(x), Margin { factor, floor })
}

#[cfg_attr(not(unoptimized), inline(always))]
fn precise_power<S: Simd<f64>>(x: Vector<S, f64>) -> Power<S, f64> {
    Power::middle(Reduced::new(Base::E, exponent(x)), GATE_ERROR)
}

/// The `f32` function in `f64` lanes. Where x is clamped below, the value is too large but still rounds to zero.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    let x = x.constant(-11.0).max(x).widen();
    let z = x * (x * x).mul_add(x.constant(-IN_BINADES[1]), x.constant(-IN_BINADES[0]));
    let sum = exp::wide::exp2(z.constant(-160.0).max(z)) + 1.0;
    Wide::new(x / sum, exp::wide::ERROR + (163.0 * LN_2 * 4.0 + 3.0) * U)
}

impl Function<1> for GeluTanh {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        [gated::ends(x, LEAST, x.constant(T::from_f64(MOST)))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [wide(x).round(x.token()).only(is_clear_of_subnormals(x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let e = power(x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [silu::round_normal(x, e, x.gt(x.constant(LEAST_NORMAL)))],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f32<S: Isa>(
        self,
        [fast]: Outputs<S, f32>,
        [x]: Inputs<S, f32, 1>,
    ) -> Outputs<S, f32> {
        [fast.or(halved(x)).or(self.special([x])[0])]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(
        self,
        [fast]: Outputs<S, f64>,
        [x]: Inputs<S, f64, 1>,
    ) -> Outputs<S, f64> {
        [fast.or(halved(x)).or(self.special([x])[0])]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        [silu::round_triple(x, precise_power(x))]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        [gated::last(format, x, Magnitude(x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x > -10.0 && x.abs() > TINY as f32 {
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

/// |gelu_tanh x|, for an x that is not tiny or special.
struct Magnitude(f64);

impl Approximate for Magnitude {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let (x, size) = (self.0, self.0.abs());
        let (whole, fraction) = (2, Fraction::leading(&LINEAR_IN_BINADES));
        let cubic = Fixed::from(Fraction::leading(&CUBIC_IN_BINADES));
        let slope = cubic.times_float(size).times_float(size) + Fixed { whole, fraction };
        let error = ((size + 1.0) * size + 2.0) * size + 1.0;
        let power = exp::fixed::exp2(slope.times_float(-size), error as u64 / 2 + 1);
        gated::times(in_fixed_point(power, x < 0.0), x)
    }
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::Scalar;
    use ulp_check::{Function, oracle};

    use super::*;
    use crate::testing::{
        Budget, Fused, Long, Probe, budgets, cases, check_slack, check_tiers, each_kind,
        in_triple_words, in_wide_lanes, scattered,
    };

    fn is_usual(x: f64) -> bool {
        x <= MOST && x.abs() >= TINY
    }

    fn gate(x: Long) -> Long {
        (Long::from(8.0) / Long::pi()).sqrt() * (x.clone().square() * 44_715.0 / 1e6 + 1.0) * x
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::GeluTanh;
        in_wide_lanes!(function, 2_f64.powf(-39.64), |x| wide(x));
        check_tiers(function, GeluTanh);
        // The exponential's share of the sum, and the gate.
        let weigh = |x: f64| {
            let g = -exponent(Vector::splat(Scalar, x.min(MOST))).high.lane(0);
            (1.0 / (1.0 + g.exp()), g)
        };
        let mut probe = Probe::new("gelu_tanh in double words", 0.2);
        for (x, exact) in cases::<f64>(function) {
            if is_usual(x) {
                let budget = 11.0 * U * 2_f64.powi(-26) * weigh(x).0 + 24.0 * U * U;
                let claims = each_kind!(s => {
                    let x = Vector::splat(s, x);
                    silu::enclosure(x, power(x))
                });
                probe.check(&x, exact, Budget::Relative(budget), claims);
            }
        }
        let budget = |x, _| {
            let (share, g) = weigh(x);
            (budgets::exponential(-g) + 122.0 * U * U * g.abs()) * share + 25.0 * U * U
        };
        in_triple_words!(function, budget, |x| is_usual(x.lane(0))
            .then(|| silu::triple(x, precise_power(x))));
        let definition = |x: Long| x.clone() / ((-gate(x)).exp() + 1.0);
        check_slack(function, GeluTanh, definition, |x| {
            is_usual(x).then_some(Magnitude(x))
        });
    }

    /// The exponential's error would hide a fault here.
    #[test]
    fn the_gate_keeps_its_bound() {
        fn check<S: Simd<f64>>(s: S, x: f64) {
            let DoubleWord { high, low } = exponent(Vector::splat(s, x));
            let (high, low) = (high.lane(0), low.lane(0));
            let error = (gate(x.into()) + high + low) / high;
            assert!(error.abs().is_below(128.0 * U * U), "{x}");
            assert!(low.abs() < 17.0 * U * high.abs() && high < 750.0, "{x}");
        }
        let spread = scattered(300).map(|(a, b)| (LEAST + a * (MOST - LEAST)) * b.max(0.3).sqrt());
        for x in spread.chain([LEAST, MOST]) {
            check(Scalar, x);
            check(Fused, x);
        }
    }

    #[test]
    fn the_thresholds_are_on_the_safe_side() {
        let rounded = |x| oracle::rounded(Function::GeluTanh, &[x], 0);
        assert_eq!(rounded(LEAST), 0.0);
        assert!(rounded(LEAST_NORMAL).is_normal());
        assert!(oracle::rounded(Function::GeluTanh, &[-10_f32], 0).is_normal());
        // With the gate of `MOST`, any x rounds to itself.
        assert!(exponent(Vector::splat(Scalar, MOST)).high.lane(0).exp() < U / 8.0);
    }
}

//! The hyperbolic sine and cosine.
//!
//! # Method
//!
//! |x| is clamped, from the [`tiny`] limit up to just past overflow, and sinh gets the sign of x at the end.
//! That leaves NaN as the only special case. The result is irrational unless x is 0.
//!
//! The exponential's reduction gives e^|x| = W·e^t. With a table of N entries, W is a float near 2^(m/N) for
//! an integer m, and |t| is about ln(2)/2N at most. Let A = (W ∓ 1/W)/2 and B = (W ± 1/W)/2, with the upper
//! signs for sinh. Then the result is
//!
//! ```text
//! A·cosh t + B·sinh t
//! ```
//!
//! with polynomials for cosh t and sinh t. Next to x = 0, W is 1 and nothing cancels. A quarter of the
//! result is rounded and then multiplied by 4, so only that product can overflow.
//!
//! | Tier | Computes | Error, at most about |
//! |---|---|---|
//! | Fast: `f64`, and `f32` on AVX2 and AVX-512 | That formula in double words | 4.6u·t²·(A + B·\|t\|), and a relative 2^−68 or 2^−35 |
//! | Fast: other `f32` | That formula in `f64` lanes | A relative 2^−42.3, or 2^−39 for a single value |
//! | Middle | For `f32`, the `f64` function. For `f64`, (E + G)/2 or 1 + E·G/2, where E = e^\|x\| − 1 and G = E/(E + 1) | That of E, from [`exp::triple_word`], and a relative 128u² |
//! | Last | The Maclaurin series for a small x, or (e^\|x\| ∓ e^−\|x\|)/2, in fixed point | A relative 2^−340 at 384 bits, from [`exp::fixed`] |
//!
//! # Error budget
//!
//! **Double words.** A + B·t is formed exactly, except for its low parts. The other errors are of three kinds:
//!
//! - Eight roundings scale with A·t²/2: t (twice), t², the polynomial, their product, A, the sum and the
//!   ends of the enclosure. That is 4.01u·A·t², or unfused 4.51u. B·t³/6 takes fewer than 14, which is a
//!   smaller multiple of B·|t³|, even with the polynomial's own error. In cosh, B's high part also lacks up
//!   to u·A/4. That adds less than 0.002u·A·t², which those two margins cover.
//! - The reduction leaves an error of 4u·λ in t, where λ [bounds its low part](Reduced::low_bound), and that
//!   low part is rounded 6.5 more times. Both are multiplied by B.
//! - 1/W and the low parts of A, B and the sum add less than 16u² of the larger of A and B.
//!
//! Where W is 1 the last two vanish, except for 3u² of the result. For any larger W, B is at most 93 times
//! the sinh.
//!
//! **Middle tier.** The slopes in E of sinh and cosh are at most 1 and G. The operations on double words add
//! less than 128u².
//!
//! **`f64` lanes.** z = x·log2 e is split into k + f, and W is 2^k. k is an integer, or with one lane a
//! multiple of 1/64. A·cosh t and B·|sinh t| come to at most 3.5 times the result, and each is within 6u. The
//! polynomial's error counts at most 2.83 times, and in cosh 2.83·|f| times. z is within 2u, and a relative
//! error δ in z changes the result by at most δ·(1 + |x|).

use core::f64::consts::{LN_2, LOG2_E};

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{
    Approximate, Approximation, DoubleWord, Enclosure, Format, Rounded, TripleWord, Wide,
    every_other_term, remainder,
};
use crate::cores::exp;
use crate::cores::exp::double_word::Reduced;
use crate::cores::exp::wide::SplitExponent;
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::cores::tiny;
use crate::driver::{Fast, Function, Inputs, Outputs, staged_unless_avx512};
use crate::forms::{Real, single};
use crate::tables::for_series;
use crate::tables::steps::f32_table;
use crate::tables::steps::{Base, Steps};
use crate::width::{U, Width};

/// The hyperbolic sine.
///
/// ±0, ±∞ and NaN give themselves. It overflows only where the result does, which is later than e^x.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds
/// and from published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::sinh(710.0_f64), 1.1169973830808555e308);
/// ```
#[inline]
#[must_use]
pub fn sinh<T: Real>(x: T) -> T {
    single(Sinh {}, [x])
}

/// The hyperbolic cosine.
///
/// ±0 gives 1, ±∞ gives +∞, and NaN gives NaN. It overflows only where the result does, which is later
/// than e^x.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds
/// and from published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::cosh(std::f64::consts::LN_2), 1.25);
/// ```
#[inline]
#[must_use]
pub fn cosh<T: Real>(x: T) -> T {
    single(Cosh {}, [x])
}

/// sinh if `ODD`, and else cosh.
#[derive(Clone, Copy)]
pub struct Hyperbolic<const ODD: bool>;
pub type Sinh = Hyperbolic<true>;
pub type Cosh = Hyperbolic<false>;

/// A little past where the result overflows.
#[cfg_attr(not(unoptimized), inline(always))]
fn most<T: Width>() -> T {
    T::from_f64(LN_2 * (f64::from(T::BIAS) + 2.005))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn reduce<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Reduced<S, T, N> {
    let magnitude = x.constant(most()).min(tiny::raised(x));
    Reduced::new(Base::E, DoubleWord::of_float(magnitude))
}

impl<const ODD: bool> Hyperbolic<ODD> {
    /// A quarter of the result.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn enclosure<S: Simd<T>, T: Steps<N>, const N: usize>(x: Reduced<S, T, N>) -> Enclosure<S, T> {
        let (t, up) = (x.t, x.scale().apply_less(x.power, 3));
        // Past this bound 1/W is negligible, and its low part might underflow.
        let divisor = up.min(up.constant(T::power_of_two(T::DIGITS as i32))) * T::from_f64(64.0);
        let one = up.constant(T::ONE);
        let down = one / divisor;
        let down_low = down * remainder(one, down, divisor);
        let (mut sum, mut difference) = (
            DoubleWord::fast_sum(up, down),
            DoubleWord::fast_sum(up, -down),
        );
        (sum.low, difference.low) = (sum.low + down_low, difference.low - down_low);
        let (a, b) = if ODD {
            (difference, sum)
        } else {
            (sum, difference)
        };

        let (whole, fit) = (t.high + t.low, &T::EXP.cubic_tail);
        let square = whole * whole;
        let even = every_other_term(&fit.coefficients[1..], square);
        let cosh_less_one = square * even.mul_add(square, up.constant(T::from_f64(0.5)));
        let sinh_less_t =
            (whole * square).mul_add(every_other_term(fit.coefficients, square), t.low);

        // For the first W above 1, the sum may be just below A/2. It is then in the binade of what was
        // subtracted, so that difference is still exact.
        let DoubleWord { high, low } = if S::FUSED {
            DoubleWord::add_product(a.high, b.high, t.high)
        } else {
            DoubleWord::of_float(a.high).plus_smaller(DoubleWord::product(b.high, t.high))
        };
        let (a_whole, low) = (a.high + a.low, b.low.mul_add(t.high, a.low + low));
        let low = a_whole.mul_add(cosh_less_one, b.high.mul_add(sinh_less_t, low));

        let slope = if S::FUSED { 4.01 } else { 4.51 } * T::U + 0.044 * fit.error;
        let of_b = 10.5 * T::U * Reduced::<S, T, N>::low_bound(Base::E) + 16.0 * T::U * T::U;
        let floor = of_b * if ODD { 93.0 } else { 1.05 };
        let term = b.high.mul_add(whole.abs(), a_whole) * square;
        // In units of the floor, the radius could overflow.
        let unit = high.mul_add(up.constant(T::from_f64(floor / slope)), term);
        let slope = up.constant(T::from_f64(slope));
        Enclosure::around(DoubleWord { high, low }, unit, slope)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn round<S: Simd<T>, T: Steps<N>, const N: usize>(
        reduced: Reduced<S, T, N>,
        x: Vector<S, T>,
    ) -> Rounded<S, T> {
        let quarter = Self::enclosure(reduced).bracket().settle();
        let value = quarter.value * T::from_f64(4.0);
        Self::signed(Rounded { value, ..quarter }, x)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn signed<S: Simd<T>, T: Width>(magnitude: Rounded<S, T>, x: Vector<S, T>) -> Rounded<S, T> {
        if ODD {
            tiny::restored(magnitude, x)
        } else {
            magnitude
        }
    }

    /// The result over 2^k.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn triple<S: Simd<f64>>(x: Reduced<S, f64, 32>) -> TripleWord<S> {
        let (less_one, one) = (exp::triple_word::exp_minus_one(x), x.scale().reciprocal());
        let e = less_one.double_word();
        let g = e.over(e.plus_float(one));
        let (twice, error) = if ODD {
            let (high, low) = (g.high * one, g.low * one);
            (e.plus_smaller(DoubleWord { high, low }), less_one.error)
        } else {
            (e.times(g).plus_float(one + one), less_one.error * g.high)
        };
        let (high, low) = (twice.high * 0.5, twice.low * 0.5);
        let error = high.mul_add(high.constant(128.0 * U * U), error);
        TripleWord::of_double_word(DoubleWord { high, low }, error)
    }

    /// The `f32` function in `f64` lanes.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
        // A NaN survives this order of operands.
        let clamped = x.constant(-most::<f32>()).max(x.constant(most()).min(x));
        let z = SplitExponent::new(clamped.widen(), LOG2_E);
        let (f, fit) = (z.fraction, SplitExponent::<S::Wide>::MINUS_ONE);
        let (square, [up, down]) = (f * f, z.halves());
        let sinh = f * every_other_term(fit.coefficients, square);
        let cosh =
            every_other_term(&fit.coefficients[1..], square).mul_add(square, f.constant(1.0));
        let value = if ODD {
            // This order keeps the sign of a zero.
            (down - up).neg_mul_add(cosh, (up + down) * sinh)
        } else {
            (up + down).mul_add(cosh, (up - down) * sinh)
        };
        let of_core = if ODD {
            2.83 * fit.error + SplitExponent::<S::Wide>::TABLE_ERROR
        } else {
            2.83 * SplitExponent::<S::Wide>::REACH * fit.error + U
        };
        let error = of_core + (22.0 + 2.0 * 91.0) * U;
        Wide::new(value, error)
    }

    /// The fast tier with a table of `N` entries.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn in_double_words<S: Simd<T>, T: Steps<N>, const N: usize>(
        x: Vector<S, T>,
    ) -> Rounded<S, T> {
        Self::round(reduce::<S, T, N>(x), x)
    }
}

impl<const ODD: bool> Function<1> for Hyperbolic<ODD> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        [Rounded::all(x + x).only(x.is_nan())]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [match const { f32_table::<S>() } {
            32 => Self::in_double_words::<S, f32, 32>(x),
            8 => Self::in_double_words::<S, f32, 8>(x),
            _ => Self::wide(x).round(x.token()),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let reduced = reduce::<S, f64, 32>(x);
        staged_unless_avx512(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [Self::round(reduced, x)],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let reduced = reduce(x);
        let scaled = Self::triple(reduced).round();
        let value = reduced.scale().apply(scaled.value);
        [Self::signed(Rounded { value, ..scaled }, x)]
    }

    const SERIES: Option<Maclaurin> = Some(if ODD {
        Maclaurin::new(Powers::Odd, &for_series::SINH)
    } else {
        Maclaurin::new(Powers::Even, &for_series::COSH).plus_one()
    });

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        let a = x.abs().min(most());
        if a < tiny::limit() {
            return [if ODD { x } else { 1.0 }];
        }
        let magnitude = Magnitude { a, is_odd: ODD }.round(format);
        [if ODD {
            magnitude.copysign(x)
        } else {
            magnitude
        }]
    }

    const INLINES_SINGLE: bool = true;

    /// A subnormal result is x itself, and so far from any midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x.abs() < 89.0 {
            Some([Self::wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// sinh a or cosh a, for an a that is not tiny.
struct Magnitude {
    a: f64,
    is_odd: bool,
}

impl Approximate for Magnitude {
    /// Both powers have the same slack, of more than 20 units. It covers the halved sum's error: three
    /// quarters of it, and two truncations.
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let split = exp::fixed::Split::<N>::of_power(Base::E, self.a);
        let (up, down) = (split.power(false), split.power(true));
        let small = down
            .fraction
            .shifted_far(up.exponent.abs_diff(down.exponent));
        let fraction = up.fraction.plus_or_minus(small, self.is_odd).shifted(0, 1);
        Approximation { fraction, ..up }
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, budgets, check_slack, check_tiers, in_each_table, in_triple_words};

    fn check<const ODD: bool>(function: Function, wide: f64, gain: f64) {
        in_wide_lanes!(function, wide.exp2(), |x| Hyperbolic::<ODD>::wide(x));
        check_tiers(function, Hyperbolic::<ODD>);
        // Ten roundings of the table's defect, times B.
        let budgets = [2_f64.powi(-48), U / 2_f64.powi(26)].map(|one| 10.0 * gain * one);
        in_each_table!(function, budgets, |x: T, N| {
            (x.lane(0) >= tiny::limit()).then(|| Hyperbolic::<ODD>::enclosure(reduce::<_, T, N>(x)))
        });
        // The gain is the slope in E, times e^x over the result.
        let budget = |x: f64, _| {
            let less_one = -(-x).exp_m1();
            let gain = if ODD {
                2.0 / -(-2.0 * x).exp_m1()
            } else {
                2.0 * less_one / (1.0 + (-2.0 * x).exp())
            };
            gain * budgets::exponential(x) + 127.0 * U * U
        };
        in_triple_words!(function, budget, |x| (x.lane(0) >= tiny::limit())
            .then(|| Hyperbolic::<ODD>::triple(reduce(x))));
        let definition =
            |x: Long| (x.clone().exp() + (-x).exp() * if ODD { -1.0 } else { 1.0 }) / 2.0;
        check_slack(function, Hyperbolic::<ODD>, definition, |x| {
            let (a, is_odd) = (x.abs(), ODD);
            (a >= tiny::limit()).then_some(Magnitude { a, is_odd })
        });
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        check::<true>(Function::Sinh, -42.4, 92.0);
        check::<false>(Function::Cosh, -44.9, 1.0);
    }
}

//! The inverse hyperbolic sine and cosine.
//!
//! # Method
//!
//! For a = |x| they are the logarithm of y = a + √(a² ± 1), with the plus for asinh. In double words, 1/y is rounded to
//! a c of few bits, and ln y is −ln c from a table plus a polynomial in r = y·c − 1.
//!
//! From a = 2^(p + 7) on, y is 2a within a relative u²/2^16. There a is scaled down to that binade, so that
//! nothing overflows, and the logarithm adds the same multiple of ln 2 back. asinh raises a [`tiny`] a to a
//! limit, and restores it and the sign at the end.
//!
//! asinh of ±∞ or NaN is x. acosh is +0 at 1, +∞ at +∞, and NaN below 1. The result is irrational unless it is 0.
//!
//! | Tier | Computes | Error, at most about |
//! |---|---|---|
//! | Fast: `f64`, and `f32` on AVX2 and AVX-512 | y and its logarithm in double words | 5u·\|r³\| + 31u², and a relative 2^−68 or 2^−35, from [`log::of_double_word`] |
//! | Fast: other `f32` | Both in `f64` lanes. Below 2^−10, asinh is x − x³/6 | A relative 2^−41.5, or 2^−37.2 for a single value |
//! | Middle | For `f32`, the `f64` function. For `f64`, the same y, and its logarithm in triple words | 31u², and that of [`log::triple_word`] |
//! | Last | The Maclaurin series for asinh of a small x, or y and its logarithm, in fixed point | A relative 2^−340 at 384 bits |
//!
//! # Error budget
//!
//! **Double and triple words.** a² ± 1 has a relative error of 2u², and a low part of at most 2u. For its root
//! those are 7.2u² and 2u, and after the sum with a, 10.3u² and 3u.
//!
//! **`f64` lanes.** y is within 2.5u, which from 2^−10 on is at most 2561u of asinh. Below, the terms that the
//! series omits are less. For acosh, a² − 1 is exact up to 2^26. The error of y is u from the sum, and the
//! root's 1.5u times its share of y. That share is less than the result, which is above 2^−11.01.
//!
//! **Fixed point.** With a scaled below 1/2, the radicand is within 2·N + 1 units if it is above 1/17, and else
//! is exact. So the root is within 30 units, y ≥ 1/4 within a relative 120, and log2 y within 174.

use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use crate::arith::{
    Approximate, Approximation, DoubleWord, Fixed, Format, Fraction, Rounded, Wide, normalize,
};
use crate::cores::log;
use crate::cores::log::of_double_word::{Argument, absolute_error};
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::cores::tiny;
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::for_series;
use crate::tables::steps::f32_table;
use crate::tables::steps::{Base, Steps};
use crate::width::{U, Width, unlikely};

/// The inverse hyperbolic sine.
///
/// ±0, ±∞ and NaN give themselves. Every finite argument has a finite result.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::asinh(f64::MAX), 710.475860073944);
/// ```
#[inline]
#[must_use]
pub fn asinh<T: Real>(x: T) -> T {
    single(Asinh {}, [x])
}

/// The inverse hyperbolic cosine.
///
/// 1 gives +0, and +∞ gives +∞. NaN and anything below 1 give NaN. Every other argument has a finite
/// result.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds,
/// assuming that no result is within a relative 2^−340 of a midpoint between two floats. Never panics.
///
/// ```
/// assert_eq!(rootmath::acosh(1.25_f64), std::f64::consts::LN_2);
/// ```
#[inline]
#[must_use]
pub fn acosh<T: Real>(x: T) -> T {
    single(Acosh {}, [x])
}

/// asinh if `ODD`, and else acosh.
#[derive(Clone, Copy)]
pub struct Area<const ODD: bool>;
pub type Asinh = Area<true>;
pub type Acosh = Area<false>;

const ABSOLUTE_ERROR: f64 = absolute_error(10.3, 3.01);

impl<const ODD: bool> Area<ODD> {
    /// An argument that is not finite gives NaN.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn argument<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Argument<S, T, N> {
        let mut a = if ODD { tiny::raised(x) } else { x };
        let (one, huge) = (x.constant(T::ONE), T::power_of_two(T::DIGITS as i32 + 7));
        let mut steps = x.constant(T::ZERO);
        if !a.lt(x.constant(huge)).all() {
            unlikely();
            let lowered = a.min(a & x.word((1 << T::FRACTION_BITS) - 1) | huge);
            let lost = a.int_sub(lowered) >> (T::FRACTION_BITS - N.ilog2());
            let rounder = x.constant(T::from_f64(T::ROUNDER));
            (steps, a) = ((lost | rounder) - a.mul_add(steps, rounder), lowered);
        }
        let square = DoubleWord::product(a, a);
        let y = if ODD {
            let mut radicand = DoubleWord::sum(square.high, one);
            radicand.low = radicand.low + square.low;
            radicand.sqrt().plus_smaller(DoubleWord::of_float(a))
        } else {
            let first = DoubleWord::fast_sum(square.high, -one);
            let radicand = DoubleWord::fast_sum(first.high, first.low + square.low);
            DoubleWord::of_float(a).plus_smaller(radicand.sqrt())
        };
        Argument::new(y, steps)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn finish<S: Simd<T>, T: Width>(ln: Rounded<S, T>, x: Vector<S, T>) -> Rounded<S, T> {
        if ODD {
            tiny::restored(ln, x)
        } else {
            ln.only(x.gt(x.constant(T::ONE)))
        }
    }

    /// Whether the result is finite, and for acosh not 0.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn is_ordinary<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
        let infinity = x.constant(T::INFINITY);
        if ODD {
            x.abs().lt(infinity)
        } else {
            x.gt(x.constant(T::ONE)) & x.lt(infinity)
        }
    }

    /// The `f32` function in `f64` lanes, for an ordinary x.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
        let wide = x.widen();
        let radicand = wide.mul_add(wide, wide.constant(if ODD { 1.0 } else { -1.0 }));
        let mut value = log::wide::rough_ln(wide.abs() + radicand.sqrt());
        if ODD {
            value = tiny::series_or(wide, -1.0 / 6.0, value);
        }
        let error = log::wide::rough_error::<S::Wide>() + 2561.0 * U;
        Wide::new(value, error)
    }

    /// The fast tier with a table of `N` entries.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn in_double_words<S: Simd<T>, T: Steps<N>, const N: usize>(
        x: Vector<S, T>,
    ) -> Rounded<S, T> {
        let ln = Self::argument::<S, T, N>(x).ln(ABSOLUTE_ERROR);
        Self::finish(ln.bracket().settle(), x)
    }
}

impl<const ODD: bool> Function<1> for Area<ODD> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let (one, nan) = (x.constant(T::ONE), x.constant(T::NAN));
        [Rounded {
            value: if ODD {
                x + x
            } else {
                x.ge(one).select(x - one, nan)
            },
            settled: !Self::is_ordinary(x),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [match const { f32_table::<S>() } {
            32 => Self::in_double_words::<S, f32, 32>(x),
            8 => Self::in_double_words::<S, f32, 8>(x),
            _ => Self::wide(x).round(x.token()).only(Self::is_ordinary(x)),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let y = Self::argument::<S, f64, 32>(x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [Self::finish(y.ln(ABSOLUTE_ERROR).bracket().settle(), x)],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let ln = Self::argument(x).ln_in_triple_words(ABSOLUTE_ERROR);
        [Self::finish(ln.round(), x)]
    }

    const SERIES: Option<Maclaurin> = if ODD {
        Some(Maclaurin::new(Powers::Odd, &for_series::ASIN).alternating(true))
    } else {
        None
    };

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        let a = x.abs();
        if a < tiny::limit() {
            return [x];
        }
        [Magnitude { a, is_odd: ODD }.round(format).copysign(x)]
    }

    /// A subnormal result is x itself, and so far from any midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x.abs() < f32::INFINITY && (ODD || x > 1.0) {
            Some([Self::wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// asinh a for an a that is not tiny, or acosh a for a > 1.
struct Magnitude {
    a: f64,
    is_odd: bool,
}

impl Approximate for Magnitude {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let (significand, scale) = normalize(self.a);
        let (exponent, halvings) = (scale + 63, (scale + 63).max(0));
        // a and 1, over 2^(halvings + 2) and its square.
        let a = Fraction::of_limb(0, significand).shifted_far((halvings - exponent + 1) as u32);
        let one = Fraction::of_limb(0, 1 << 60).shifted_far(2 * halvings as u32);
        let radicand = if self.is_odd {
            a * a + one
        } else {
            a * a - one
        };
        let [a, root] = [a, radicand.sqrt()].map(|term| {
            let (whole, fraction) = term.times(4);
            let whole = whole as i32;
            Fixed { whole, fraction }
        });
        let mut log2 = log::fixed::log2_of_fixed(a + root);
        log2.whole += halvings;
        log::fixed::rebase(Base::E, log2, 174 + log::fixed::ONE_PLUS_ERROR)
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, budgets, check_slack, check_tiers, in_each_table, in_triple_words};

    fn check<const ODD: bool>(function: Function) {
        in_wide_lanes!(function, 2_f64.powf(-41.55), |x| Area::<ODD>::is_ordinary(
            x
        )
        .all()
        .then(|| Area::<ODD>::wide(x)));
        check_tiers(function, Area::<ODD>);
        // Nine roundings of a low part as large as the last place of the table's high parts, in a result of 2^−7.
        in_each_table!(
            function,
            [9.0 * 2_f64.powi(-44), 9.0 * 2_f64.powi(-89)],
            |x: T, N| {
                (x.lane(0) >= tiny::limit())
                    .then(|| Area::<ODD>::argument::<_, T, N>(x).ln(ABSOLUTE_ERROR))
            }
        );
        let budget = |_, y: f64| budgets::logarithm(y) + 30.0 * U * U / y;
        in_triple_words!(function, budget, |x| (x.lane(0) >= tiny::limit())
            .then(|| Area::<ODD>::argument(x).ln_in_triple_words(ABSOLUTE_ERROR)));
        let definition =
            |x: Long| ((x.clone().square() + if ODD { 1.0 } else { -1.0 }).sqrt() + x.abs()).ln();
        check_slack(function, Area::<ODD>, definition, |x| {
            let (a, is_odd) = (x.abs(), ODD);
            (a >= tiny::limit()).then_some(Magnitude { a, is_odd })
        });
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        check::<true>(Function::Asinh);
        check::<false>(Function::Acosh);
    }
}

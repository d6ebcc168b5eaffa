//! The inverse hyperbolic tangent.
//!
//! # Method
//!
//! For a = |x| it is half the logarithm of y = (1 + a)/(1 − a). In double words, 1/y is rounded to
//! a c of few bits, and ln y is −ln c from a table plus a polynomial in r = y·c − 1. A [`tiny`] a is raised
//! to a limit, and restored with the sign at the end.
//!
//! ±1 gives ±∞, and anything beyond gives NaN. The result is irrational unless x is 0.
//!
//! | Tier | Computes | Error, at most about |
//! |---|---|---|
//! | Fast: `f64`, and `f32` on AVX2 and AVX-512 | y and its logarithm in double words | 2.5u·\|r³\| + 28u², and a relative 2^−68 or 2^−35, from [`log::of_double_word`] |
//! | Fast: other `f32` | Both in `f64` lanes, or below 2^−10, x + x³/3 | A relative 2^−42.3, or 2^−37.2 for a single value |
//! | Middle | For `f32`, the `f64` function. For `f64`, the same y, and its logarithm in triple words | 28u², and half that of [`log::triple_word`] |
//! | Last | The Maclaurin series for a small x, or (ln(1 + a) − ln(1 − a))/2, in fixed point | A relative 2^−340 at 384 bits, from [`log::fixed`] |
//!
//! # Error budget
//!
//! **Double and triple words.** 1 ± a is exact. The quotient has a relative error of 25u², and a low part of
//! at most 4.1u.
//!
//! **`f64` lanes.** Below 2^−10, the terms that the series omits are a little over 2^−40/5, which is 1639u.
//! Above, 1 ± a is exact, and the quotient's rounding is at most 512u of its logarithm.

use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use crate::arith::{Approximate, Approximation, DoubleWord, Format, Rounded, Wide};
use crate::cores::log;
use crate::cores::log::of_double_word::{Argument, absolute_error};
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::cores::tiny;
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::for_series;
use crate::tables::steps::f32_table;
use crate::tables::steps::{Base, Steps};
use crate::width::{U, Width};

/// The inverse hyperbolic tangent.
///
/// ±0 gives itself, and ±1 gives ±∞. NaN and anything beyond ±1 give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; in `f64` it follows from error bounds
/// and from published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::atanh(0.5_f64), 0.5493061443340549);
/// ```
#[inline]
#[must_use]
pub fn atanh<T: Real>(x: T) -> T {
    single(Atanh {}, [x])
}

#[derive(Clone, Copy)]
pub struct Atanh;

const ABSOLUTE_ERROR: f64 = absolute_error(25.0, 4.1);

#[cfg_attr(not(unoptimized), inline(always))]
fn is_inside<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
    x.abs().lt(x.constant(T::ONE))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn argument<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Argument<S, T, N> {
    let (one, a) = (x.constant(T::ONE), tiny::raised(x));
    let y = DoubleWord::fast_sum(one, a).over(DoubleWord::fast_sum(one, -a));
    Argument::new(y, x.constant(T::ZERO))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn finish<S: Simd<T>, T: Width>(ln: Rounded<S, T>, x: Vector<S, T>) -> Rounded<S, T> {
    let value = ln.value * T::from_f64(0.5);
    tiny::restored(Rounded { value, ..ln }, x).only(is_inside(x))
}

/// The `f32` function in `f64` lanes, for |x| < 1.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    let wide = x.widen();
    let (one, a) = (wide.constant(1.0), wide.abs());
    let magnitude = log::wide::rough_ln((one + a) / (one - a)) * 0.5;
    let error = f64::max(1642.0 * U, log::wide::rough_error::<S::Wide>() + 513.0 * U);
    let value = tiny::series_or(wide, 1.0 / 3.0, magnitude);
    Wide::new(value, error)
}

/// The fast tier with a table of `N` entries.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn in_double_words<S: Simd<T>, T: Steps<N>, const N: usize>(
    x: Vector<S, T>,
) -> Rounded<S, T> {
    let ln = argument::<S, T, N>(x).ln(ABSOLUTE_ERROR);
    finish(ln.bracket().settle(), x)
}

impl Function<1> for Atanh {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let is_pole = x.abs().eq(x.constant(T::ONE));
        [Rounded {
            value: is_pole.select(x * T::INFINITY, x.constant(T::NAN)),
            settled: !is_inside(x),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [match const { f32_table::<S>() } {
            32 => in_double_words::<S, f32, 32>(x),
            8 => in_double_words::<S, f32, 8>(x),
            _ => wide(x).round(x.token()).only(is_inside(x)),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let y = argument::<S, f64, 32>(x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [finish(y.ln(ABSOLUTE_ERROR).bracket().settle(), x)],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        [finish(
            argument(x).ln_in_triple_words(ABSOLUTE_ERROR).round(),
            x,
        )]
    }

    const SERIES: Option<Maclaurin> = Some(Maclaurin::new(Powers::Odd, &for_series::ATANH));

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        if x.abs() < tiny::limit() {
            return [x];
        }
        [Magnitude(x.abs()).round(format).copysign(x)]
    }

    /// A subnormal result is x itself, and so far from any midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x.abs() < 1.0 {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// atanh a, for an a that is not tiny.
struct Magnitude(f64);

impl Approximate for Magnitude {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        let [above, below] = [self.0, -self.0].map(log::fixed::log2_of_one_plus);
        let difference = above + below.negated_if(true);
        let mut ln = log::fixed::rebase(Base::E, difference, 2 * log::fixed::ONE_PLUS_ERROR);
        ln.exponent -= 1;
        ln
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, budgets, check_slack, check_tiers, in_each_table, in_triple_words};

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Atanh;
        in_wide_lanes!(function, 2_f64.powi(-40) / 5.0, |x| is_inside(x)
            .all()
            .then(|| wide(x)));
        check_tiers(function, Atanh);
        // Nine roundings of a low part as large as the last place of the table's high parts, in a result of 2^−7.
        in_each_table!(
            function,
            [9.0 * 2_f64.powi(-44), 9.0 * 2_f64.powi(-89)],
            |x: T, N| {
                (x.lane(0) >= tiny::limit()).then(|| argument::<_, T, N>(x).ln(ABSOLUTE_ERROR))
            }
        );
        let budget = |_, y: f64| budgets::logarithm(2.0 * y) + 54.0 * U * U / (2.0 * y);
        in_triple_words!(function, budget, |x| (x.lane(0) >= tiny::limit())
            .then(|| argument(x).ln_in_triple_words(ABSOLUTE_ERROR)));
        let definition = |x: Long| ((x.clone() + 1.0) / (-x + 1.0)).ln() / 2.0;
        check_slack(function, Atanh, definition, |x| {
            (x.abs() >= tiny::limit()).then_some(Magnitude(x.abs()))
        });
    }
}

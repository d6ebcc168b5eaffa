//! ln(1 + x).
//!
//! # Method
//!
//! TwoSum gives 1 + x = h + l exactly, with |l/h| ≤ u. As in [`logarithm`](super::logarithm), c is 1/h
//! rounded to a few bits, r = h·c − 1 is exact, |r| ≲ 1/(2N), and a table gives ln c. With a polynomial P,
//!
//! ```text
//! ln(1 + x) ≈ −ln c + (r − r²/2) + r³·P(r) + l/h
//! ```
//!
//! The fast tier avoids the division with the series l/h ≈ l·c·(1 − r)·(1 + r²). Next to x = 0, c is 1,
//! r is x itself and l is 0. In `f64` lanes the result is the logarithm of 1 + x, or x − x²/2 below
//! |x| = 2^−25. The last tier returns x below 2^−60, and otherwise sums log2 h and a series in l/h.
//!
//! The special values are those of `log` at 1 + x. The result is irrational unless x is 0, so none is a
//! midpoint.
//!
//! # Error budget
//!
//! | Tier | Computes in | Error, about | Derived in `cores/log/` |
//! |---|---|---|---|
//! | Fast, `f32` | Double words of `f32`, N = 8 or 32, if the table fits in registers | 3u·\|r³\| to 6u·\|r³\|, plus a relative 2^−35 | `double_word.rs` |
//! | Fast, `f32`, otherwise | `f64` lanes | A relative 2^−45; one lane 2^−37.2 | `wide.rs` |
//! | Fast, `f64` | Double words, N = 32 | As in `f32`, but with a relative 2^−68 | `double_word.rs` |
//! | Middle | Triple words; `f32` calls the `f64` function | 2^−65·r², plus a floor that vanishes next to 0 | `triple_word.rs` |
//! | Last | Fixed point of up to 384 bits, after the [`Maclaurin`] series | A relative 2^−310 | `fixed.rs` |
//!
//! **Double words.** The series of l/h omits 0.07u·|r³|. Its roundings and the omitted (l/h)²/2 come to
//! 4u², in a result of at least 2^−7.1. Adding it is one more rounding of the low part.
//!
//! **`f64` lanes.** From |x| = 2^−25 on, 1 + x is exact, or so large that its rounding costs u/36.
//! Below that, x − x²/2 is within 4u.

use cpumath_simd::vector::{Isa, Simd, Vector};

use super::logarithm::Log;
use crate::arith::{
    Approximate, Approximation, Enclosure, Format, Rounded, TripleWord, Wide,
    is_positive_and_finite,
};
use crate::cores::log;
use crate::cores::log::double_word::{Factored, cube_error, low_ratio};
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::driver::{Fast, Function, Inputs, Outputs, staged_unless_avx512};
use crate::forms::{Real, single};
use crate::tables::for_series;
use crate::tables::steps::f32_table;
use crate::tables::steps::{Base, Steps};
use crate::width::{U, Width};

/// ln(1 + x), with full accuracy near x = 0.
///
/// ±0 and +∞ give themselves, and −1 gives −∞. NaN and anything below −1 give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error
/// bounds and on published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::log1p(1e-10_f64), 9.999999999500001e-11);
/// ```
#[doc(alias = "ln_1p")]
#[inline]
#[must_use]
pub fn log1p<T: Real>(x: T) -> T {
    single(Log1p {}, [x])
}

#[derive(Clone, Copy)]
pub struct Log1p;

/// The reduction of h, and l.
type Split<S, T, const N: usize> = (Factored<S, T, N>, Vector<S, T>);

#[cfg_attr(not(unoptimized), inline(always))]
fn enclosure<S: Simd<T>, T: Steps<N>, const N: usize>((h, l): Split<S, T, N>) -> Enclosure<S, T> {
    // Where a huge h was scaled down, c is too large, but l·c is still negligible.
    let (value, cube) = h.ln_with_low(l);
    let floor = 9.0 * T::U * (low_ratio::<T>() + 138.0 * T::U);
    Enclosure::with_two_errors(value, cube, cube_error::<T, N>() + 0.07 * T::U, floor)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn triple<S: Simd<f64>>(x: Vector<S, f64>) -> TripleWord<S> {
    let (h, l) = Factored::of_one_plus(x);
    log::triple_word::ln(h, l / (x + 1.0))
}

/// The `f32` function in `f64` lanes, for a finite x above −1.
#[cfg_attr(not(unoptimized), inline(always))]
fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
    let wide = x.widen();
    let is_tiny = wide.abs().lt(wide.constant(1.0 / f64::from(1 << 25)));
    let series = wide.mul_add(wide * -0.5, wide);
    let value = is_tiny.select(series, log::wide::rough_ln(wide + 1.0));
    Wide::new(value, log::wide::rough_error::<S::Wide>() + U)
}

/// The fast tier in double words, with a table of `N` entries.
#[cfg_attr(not(unoptimized), inline(always))]
fn in_double_words<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Rounded<S, T> {
    enclosure::<S, T, N>(Factored::of_one_plus(x))
        .bracket()
        .settle()
        .or_sign_of(x)
}

impl Function<1> for Log1p {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        Log {}.special([x + T::ONE])
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [match const { f32_table::<S>() } {
            32 => in_double_words::<S, f32, 32>(x),
            8 => in_double_words::<S, f32, 8>(x),
            _ => wide(x)
                .round(x.token())
                .only(is_positive_and_finite(x + 1.0)),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let split = Factored::<S, f64, 32>::of_one_plus(x);
        staged_unless_avx512(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x]| [enclosure(split).bracket().settle().or_sign_of(x)],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        [triple(x).round().or_sign_of(x)]
    }

    const SERIES: Option<Maclaurin> =
        Some(Maclaurin::new(Powers::All, &for_series::LOG1P).alternating(true));

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        if x.abs() < U / 128.0 {
            return [x];
        }
        [Magnitude(x).round(format).copysign(x)]
    }

    /// A subnormal result is x itself, so it is far from any midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x > -1.0 && x < f32::INFINITY {
            Some([wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// |ln(1 + x)|.
struct Magnitude(f64);

impl Approximate for Magnitude {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        log::fixed::rebase(
            Base::E,
            log::fixed::log2_of_one_plus(self.0),
            log::fixed::ONE_PLUS_ERROR,
        )
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::in_wide_lanes;
    use crate::testing::{budgets, check_slack, check_tiers, in_each_table, in_triple_words};

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Log1p;
        in_wide_lanes!(
            function,
            Budget::ByLanes([-37.27, -45.05].map(f64::exp2)),
            |x| is_positive_and_finite(x + 1.0).all().then(|| wide(x))
        );
        check_tiers(function, Log1p);
        // Nine roundings of a low part of 2^−27 or 2^−43 plus l/h, in a result of 2^−7.
        in_each_table!(
            function,
            [81.0 * 2_f64.powi(-44), 9.0 * 2_f64.powi(-89)],
            |x: T, N| { enclosure::<_, T, N>(Factored::of_one_plus(x)) }
        );
        in_triple_words!(function, |_, y| budgets::logarithm(y), |x| triple(x));
        check_slack(
            function,
            Log1p,
            |x| (x + 1.0).ln(),
            |x| (x.abs() > 1e-18).then_some(Magnitude(x)),
        );
    }
}

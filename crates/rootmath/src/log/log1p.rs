//! ln(1 + x).
//!
//! # Method
//!
//! With 1 + x = h + l exactly, the result is ln h + ln(1 + l/h), and |l/h| ≤ u. Next to x = 0 the
//! reduced argument is x itself. The result is irrational unless x is 0.
//!
//! # Error budget
//!
//! **Double words.** The series of l/h leaves out 0.07u·|r³|. Its roundings and the omitted square
//! come to 4u², in a result of at least 2^−7.1. Adding it is one more rounding of the low word.
//!
//! **`f64` lanes.** From |x| = 2^−25 on, 1 + x is exact, or so large that its rounding costs u/36.
//! Below that, x − x²/2 is within 4u.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use super::logarithm::Log;
use crate::Real;
use crate::arith::{
    Approximate, Approximation, Enclosure, Format, Rounded, TripleWord, Wide,
    is_positive_and_finite,
};
use crate::cores::log_double::{Factored, cube_error, low_ratio};
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::cores::{log_fixed, log_triple, log_wide};
use crate::driver::{Elementary, InPairs, elementary, pairs_or_wide};
use crate::tables::for_series;
use crate::tables::steps::{Base, Steps};
use crate::width::{U, Width};

/// ln(1 + x), with full accuracy near x = 0.
///
/// ±0 and +∞ give themselves, and −1 gives −∞. NaN and anything below −1 give NaN.
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::log1p(1e-10_f64), 9.999999999500001e-11);
/// ```
#[doc(alias = "ln_1p")]
#[inline]
#[must_use]
pub fn log1p<T: Real>(x: T) -> T {
    T::one_with_floats::<Log1p, _>(Backend::active(), x, [])
}

#[derive(Clone, Copy)]
pub struct Log1p;

elementary!(Log1p);

/// h factored, and l.
type Split<S, T, const N: usize> = (Factored<S, T, N>, Vector<S, T>);

#[cfg_attr(not(unoptimized), inline(always))]
fn enclosure<S: Simd<T>, T: Steps<N>, const N: usize>((h, l): Split<S, T, N>) -> Enclosure<S, T> {
    // Where h is extreme, c is too large, but l·c is still negligible.
    let (value, cube) = h.ln_with_low(l);
    let floor = 9.0 * T::U * (low_ratio::<T>() + 138.0 * T::U);
    Enclosure::with_two_errors(value, cube, cube_error::<T, N>() + 0.07 * T::U, floor)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn triple<S: Simd<f64>>(x: Vector<S, f64>) -> TripleWord<S> {
    let (h, l) = Factored::of_one_plus(x);
    log_triple::ln(h, l / (x + 1.0))
}

impl InPairs for Log1p {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn in_pairs<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Rounded<S, T> {
        enclosure::<S, T, N>(Factored::of_one_plus(x))
            .bracket()
            .settle()
            .or_sign_of(x)
    }
}

impl Elementary for Log1p {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Rounded<S, T> {
        Log::special(x + T::ONE)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn wide<S: Isa>(x: Vector<S, f32>) -> (Wide<S::Wide>, Mask<S, f32>) {
        let wide = x.widen();
        let is_tiny = wide.abs().lt(wide.constant(1.0 / f64::from(1 << 25)));
        let series = wide.mul_add(wide * -0.5, wide);
        let value = is_tiny.select(series, log_wide::rough_ln(wide + 1.0));
        (
            Wide::new(value, log_wide::rough_error::<S::Wide>() + U),
            is_positive_and_finite(x + 1.0),
        )
    }

    /// A subnormal result is x itself, and so far from any midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn is_easy(x: f32) -> bool {
        x > -1.0 && x < f32::INFINITY
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single<S: Isa>(x: Vector<S, f32>) -> Rounded<S, f32> {
        pairs_or_wide::<Self, S>(x)
    }

    type Head<S: Simd<f64>> = Split<S, f64, 32>;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn head<S: Simd<f64>>(x: Vector<S, f64>) -> Self::Head<S> {
        Factored::of_one_plus(x)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn double<S: Simd<f64>>(head: Self::Head<S>, x: Vector<S, f64>) -> Rounded<S, f64> {
        enclosure(head).bracket().settle().or_sign_of(x)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle<S: Simd<f64>>(x: Vector<S, f64>) -> Rounded<S, f64> {
        triple(x).round().or_sign_of(x)
    }

    const SERIES: Option<Maclaurin> =
        Some(Maclaurin::new(Powers::All, &for_series::LOG1P).alternating(true));

    fn exact(format: Format, x: f64) -> f64 {
        if x.abs() < U / 128.0 {
            return x;
        }
        Size(x).round(format).copysign(x)
    }
}

/// |ln(1 + x)|.
struct Size(f64);

impl Approximate for Size {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        log_fixed::rebase(
            Base::E,
            log_fixed::log2_of_one_plus(self.0),
            log_fixed::ONE_PLUS_ERROR,
        )
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::{
        Budget, budgets, check_slack, check_tiers, in_each_table, in_triple_words,
    };

    #[test]
    fn every_tier_keeps_its_bound() {
        let function = Function::Log1p;
        check_tiers(
            function,
            Log1p,
            Budget::ByLanes([-37.27, -45.05].map(f64::exp2)),
        );
        // Nine roundings of a low word of one quantum and l/h, in a result of 2^−7.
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
            |x| (x.abs() > 1e-18).then_some(Size(x)),
        );
    }
}

//! The logarithms to the bases e, 2 and 10.
//!
//! # Method
//!
//! Tang's table method. Round 1/x to c = 2^e·(1 + j/N), which has so few bits that r = x·c − 1 is
//! exact, with |r| ≲ 1/(2N). A table and a multiple of ln(2)/N give ln c. With a polynomial Q,
//!
//! ```text
//! ln x = −ln c + r + r²·Q(r)
//! ```
//!
//! Next to x = 1, c is 1, so nothing cancels. A tiny or huge x is first scaled by a power of two. Where
//! the table does not fit in registers, `f32` is computed in `f64` lanes instead: log2 x = e + t·P(t²),
//! with 2^e near x and t = (x − 2^e)/(x + 2^e). One lane keeps the table method, with 128 entries. The
//! last tier also computes log2 x. In every tier, one product changes the base.
//!
//! Zero, negative numbers, ∞ and NaN are special. Any other result is irrational, or an integer that
//! every type holds, so none is a midpoint.
//!
//! # Error budget
//!
//! | Tier | Computes in | Error in ln x, about | Derived in `cores/log/` |
//! |---|---|---|---|
//! | Fast, `f32` | Double words of `f32`, N = 8 or 32 | 2u·\|r³\| for N = 8, or else as in `f64`; plus a relative 2^−35 | `double_word.rs` |
//! | Fast, `f32`, otherwise | `f64` lanes | A relative 2^−45; one lane 2^−37.2 | `wide.rs` |
//! | Fast, `f64` | Double words, N = 32 | 2u·r² to 7u·r², plus a relative 2^−68 | `double_word.rs` |
//! | Middle | Triple words; `f32` calls the `f64` function | 2^−65·r², plus a floor that vanishes next to 1 | `triple_word.rs` |
//! | Last | Fixed point of up to 384 bits | A relative 2^−310 | `fixed.rs` |
//!
//! Changing the base scales these with the result, and adds 2u in `f64` lanes. In double words it adds
//! up to five roundings of the low part to the core's eight: four of its own, and the product of the
//! two low parts, which it omits. The last two, and unfused the last three, also scale with r².

use core::f64::consts::{LN_2, LOG2_E, LOG10_2, LOG10_E};

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{
    Approximate, Approximation, DoubleWord, Enclosure, Format, Rounded, TripleWord, Wide,
    is_positive_and_finite,
};
use crate::cores::log;
use crate::cores::log::double_word::{Factored, cube_error, low_ratio, square_error};
use crate::driver::{Fast, Function, Inputs, Outputs, staged_unless_avx512};
use crate::forms::{Real, single};
use crate::tables::steps::f32_table;
use crate::tables::steps::{Base, Steps};
use crate::width::{U, Width};

/// The natural logarithm, ln x.
///
/// ±0 gives −∞, 1 gives +0, and +∞ gives +∞. NaN and anything below zero give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error
/// bounds and on published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::log(10.0_f64), std::f64::consts::LN_10);
/// ```
#[doc(alias = "ln")]
#[inline]
#[must_use]
pub fn log<T: Real>(x: T) -> T {
    single(Log {}, [x])
}

/// The logarithm to base 2.
///
/// ±0 gives −∞, 1 gives +0, and +∞ gives +∞. NaN and anything below zero give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error
/// bounds and on published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::log2(5e-324_f64), -1074.0);
/// ```
#[inline]
#[must_use]
pub fn log2<T: Real>(x: T) -> T {
    single(Log2 {}, [x])
}

/// The logarithm to base 10.
///
/// ±0 gives −∞, 1 gives +0, and +∞ gives +∞. NaN and anything below zero give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error
/// bounds and on published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::log10(1000.0_f32), 3.0);
/// ```
#[inline]
#[must_use]
pub fn log10<T: Real>(x: T) -> T {
    single(Log10 {}, [x])
}

/// log_b x, for the base at this index of [`Base::ALL`].
#[derive(Clone, Copy)]
pub struct Logarithm<const BASE: usize>;
pub type Log = Logarithm<0>;
pub type Log2 = Logarithm<1>;
pub type Log10 = Logarithm<2>;

impl<const BASE: usize> Logarithm<BASE> {
    const BASE: Base = Base::ALL[BASE];

    #[cfg_attr(not(unoptimized), inline(always))]
    fn enclosure<S: Simd<T>, T: Steps<N>, const N: usize>(x: Factored<S, T, N>) -> Enclosure<S, T> {
        // With a short table, r² is too large to be computed in one float.
        let (mut value, term) = if const { N < 32 } {
            x.ln()
        } else {
            x.quick_ln()
        };
        let log_e = Self::BASE.constants::<T, N>().log_e;
        let mut later = 1;
        if Self::BASE != Base::E {
            value = value.times(DoubleWord::constant(term, log_e));
            later += if S::FUSED { 2 } else { 3 };
        }
        let slope = if N < 32 {
            cube_error::<T, N>()
        } else {
            square_error::<T, N>(S::FUSED, later)
        };
        let floor = 13.0 * T::U * low_ratio::<T>();
        Enclosure::with_two_errors(value, term, slope * log_e[0].to_f64(), floor)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn triple<S: Simd<f64>>(x: Vector<S, f64>) -> TripleWord<S> {
        let nothing = x.constant(-0.0);
        let ln = log::triple_word::ln(Factored::of_any(x), nothing);
        if Self::BASE == Base::E {
            return ln;
        }
        // An irrational factor leaves no result unusually near a midpoint, so a double word is enough.
        let log_e = DoubleWord::constant(x, Self::BASE.constants::<f64, 32>().log_e);
        let low = ln.top.low + ln.rest;
        let DoubleWord { high, low } = DoubleWord { low, ..ln.top }.times(log_e);
        let error = ln.error.mul_add(log_e.high, high.abs() * (32.0 * U * U));
        TripleWord::new(DoubleWord::of_float(high), low, nothing, error)
    }

    /// The `f32` function in `f64` lanes, for a positive and finite x.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
        if Vector::<S, f32>::LANES == 1 {
            let value = log::wide::rough_ln(x.widen()) * [1.0, LOG2_E, LOG10_E][BASE];
            Wide::new(value, log::wide::rough_error::<S::Wide>() + 2.0 * U)
        } else {
            let value = log::wide::log2(x) * [LN_2, 1.0, LOG10_2][BASE];
            Wide::new(value, log::wide::ERROR + 2.0 * U)
        }
    }

    /// The fast tier in double words, with a table of `N` entries.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn in_double_words<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Rounded<S, T> {
        Self::enclosure(Factored::<S, T, N>::new(x))
            .bracket()
            .settle()
    }
}

impl<const BASE: usize> Function<1> for Logarithm<BASE> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let (zero, infinity) = (x.constant(T::ZERO), x.constant(T::INFINITY));
        let others = x.eq(zero).select(-infinity, x.constant(T::NAN));
        [Rounded {
            value: x.eq(infinity).select(infinity, others),
            settled: !is_positive_and_finite(x),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [match const { f32_table::<S>() } {
            32 => Self::in_double_words::<S, f32, 32>(x),
            8 => Self::in_double_words::<S, f32, 8>(x),
            _ => Self::wide(x)
                .round(x.token())
                .only(is_positive_and_finite(x)),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        let factored = Factored::<S, f64, 32>::new(x);
        staged_unless_avx512(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |_| [Self::enclosure(factored).bracket().settle()],
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        [Self::triple(x).round()]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        if x == 1.0 {
            return [0.0];
        }
        [Magnitude(Self::BASE, x).round(format).copysign(x - 1.0)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if (f32::MIN_POSITIVE.to_bits()..f32::INFINITY.to_bits()).contains(&x.to_bits()) {
            Some([Self::wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// |log_b x|.
struct Magnitude(Base, f64);

impl Approximate for Magnitude {
    #[inline(never)]
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        log::fixed::rebase(self.0, log::fixed::log2(self.1), 2)
    }
}

#[cfg(test)]
mod tests {
    use ulp_check::Function;

    use super::*;
    use crate::testing::in_wide_lanes;
    use crate::testing::{Long, budgets, check_slack, check_tiers, in_each_table, in_triple_words};

    fn check<const BASE: usize>(function: Function) {
        in_wide_lanes!(
            function,
            Budget::ByLanes([-37.27, -45.05].map(f64::exp2)),
            |x| is_positive_and_finite(x)
                .all()
                .then(|| Logarithm::<BASE>::wide(x))
        );
        check_tiers(function, Logarithm::<BASE>);
        // Twelve roundings of a low part of 2^−27 or 2^−43, in a result of 2^−7.
        in_each_table!(
            function,
            [12.0 * 2_f64.powi(-44), 12.0 * 2_f64.powi(-89)],
            |x: T, N| { Logarithm::<BASE>::enclosure(Factored::<_, T, N>::of_any(x)) }
        );
        let budget =
            |x: f64, _| budgets::logarithm(x.ln()) + if BASE == 0 { 0.0 } else { 30.0 * U * U };
        in_triple_words!(function, budget, |x| Logarithm::<BASE>::triple(x));
        let ln_base = [Long::from(1.0), Long::from(2.0).ln(), Long::from(10.0).ln()][BASE].clone();
        let definition = |x: Long| x.ln() / ln_base.clone();
        check_slack(function, Logarithm::<BASE>, definition, |x| {
            Some(Magnitude(Base::ALL[BASE], x))
        });
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        check::<0>(Function::Log);
        check::<1>(Function::Log2);
        check::<2>(Function::Log10);
    }
}

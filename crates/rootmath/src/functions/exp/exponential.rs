//! e^x, 2^x and 10^x.
//!
//! # Method
//!
//! Tang's table method. For the base b, write x·ln b = (N·k + j)·ln(2)/N + t, with integers k and
//! 0 ≤ j < N, and |t| ≲ ln(2)/(2N). A table has a float T near 2^(j/N), and the error of T, which is
//! added to t. With a polynomial Q,
//!
//! ```text
//! b^x = 2^k · T · (1 + t + t²·Q(t))
//! ```
//!
//! The product without 2^k goes through the rounding test, and k is then added to its exponent field.
//! Where the table does not fit in registers, `f32` is computed in `f64` lanes instead: it splits
//! z = x·log2 b into an integer k and |f| ≤ 1/2, and a polynomial gives 2^f. One lane shortens that
//! polynomial with a table of 2^(j/64).
//!
//! The unusual tier gives 0, ∞ or NaN beyond the range, and [`Scale`] rounds subnormal results. The
//! only midpoints are 2^n at half the least subnormal, and 10^n where 5^n is one bit too long, so the
//! last tier rounds such powers from integers. Unless x is an integer, b^x is irrational.
//!
//! # Error budget
//!
//! | Tier | Computes in | Relative error, about | Derived in `cores/exp/` |
//! |---|---|---|---|
//! | Fast, `f32` | Double words of `f32`, N = 8 or 32 | 4u·t² to 10u·t², plus 2^−35 | `quick.rs` |
//! | Fast, `f32`, otherwise | `f64` lanes | 2^−39.6; one lane 2^−44.9 | `wide.rs` |
//! | Fast, `f64` | Double words, N = 16 or 256; unfused 32 | 4u·t² to 10u·t², plus 2^−68 | `quick.rs`; unfused `double_word.rs` |
//! | Middle | Triple words, N = 32; `f32` calls the `f64` function | 2^−69·t² + 2^−76 | `triple_word.rs` |
//! | Last | Fixed point of up to 384 bits, after the [`Maclaurin`] series | Below 2^−310 | `fixed.rs` |
//!
//! In `f64` lanes, z has a relative error δ of 2u, which changes the result by a relative δ·|z|·ln 2.

use core::f64::consts::LN_2;

use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use crate::arith::{Approximate, Approximation, DoubleWord, Enclosure, Format, Rounded, Wide};
use crate::cores::exp;
use crate::cores::exp::double_word::Reduced;
use crate::cores::exp::scaling::Scale;
use crate::cores::exp::wide::SplitExponent;
use crate::cores::maclaurin::{Maclaurin, Powers};
use crate::driver::{Fast, Function, Inputs, Outputs};
use crate::forms::{Real, single};
use crate::tables::for_series;
use crate::tables::steps::f32_table;
use crate::tables::steps::{Base, Steps};
use crate::width::{U, Width};

/// The exponential, e^x.
///
/// ±0 gives 1, −∞ gives +0, +∞ gives +∞, and NaN gives NaN. Results underflow gradually.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error
/// bounds and on published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::exp(1.0_f64), std::f64::consts::E);
/// ```
#[inline]
#[must_use]
pub fn exp<T: Real>(x: T) -> T {
    single(Exp {}, [x])
}

/// 2^x.
///
/// ±0 gives 1, −∞ gives +0, +∞ gives +∞, and NaN gives NaN. Results underflow gradually.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error
/// bounds and on published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::exp2(-1074.0_f64), 5e-324);
/// ```
#[inline]
#[must_use]
pub fn exp2<T: Real>(x: T) -> T {
    single(Exp2 {}, [x])
}

/// 10^x.
///
/// ±0 gives 1, −∞ gives +0, +∞ gives +∞, and NaN gives NaN. Results underflow gradually.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input; `f64` rests on derived error
/// bounds and on published searches for the worst cases. Never panics.
///
/// ```
/// assert_eq!(rootmath::exp10(-3.0_f32), 0.001);
/// ```
#[inline]
#[must_use]
pub fn exp10<T: Real>(x: T) -> T {
    single(Exp10 {}, [x])
}

/// b^x, for the base at this index of [`Base::ALL`].
#[derive(Clone, Copy)]
pub struct Exponential<const BASE: usize>;
pub type Exp = Exponential<0>;
pub type Exp2 = Exponential<1>;
pub type Exp10 = Exponential<2>;

impl<const BASE: usize> Exponential<BASE> {
    const BASE: Base = Base::ALL[BASE];

    /// The x at which the result is about 2^`binades`.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn argument<T: Width>(binades: f64) -> T {
        T::from_f64(binades * Self::BASE.constants::<f64, 32>().log_of_two)
    }

    /// Below this |x|, both the result and its 2^k are normal numbers.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn normal_limit<T: Width>() -> T {
        Self::argument(f64::from(T::BIAS) - 1.1)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn reduce<S: Simd<f64>>(x: Vector<S, f64>) -> Reduced<S, f64, 32> {
        Reduced::new(Self::BASE, DoubleWord::of_float(x))
    }

    /// b^x/2^k and 2^k in `f64`. A table in registers has the 16 entries that one shuffle reads. One in
    /// memory costs the same at any length, so it is long.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn enclosure_f64<S: Simd<f64>>(x: Vector<S, f64>) -> (Enclosure<S, f64>, Scale<S, f64>) {
        if const { !S::FUSED } {
            let (reduced, floor) = (Self::reduce(x), Reduced::<S, f64, 32>::floor(Self::BASE));
            (reduced.exp(x.constant(floor)), reduced.scale())
        } else if const { S::REGISTER_TABLE >= 16 } {
            exp::quick::power::<S, f64, 16>(Self::BASE, x)
        } else {
            exp::quick::power::<S, f64, 256>(Self::BASE, x)
        }
    }

    /// Rounds and scales, and settles the lanes whose results are normal numbers.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn finish<S: Simd<T>, T: Width>(
        (enclosure, scale): (Enclosure<S, T>, Scale<S, T>),
        x: Vector<S, T>,
    ) -> Rounded<S, T> {
        let rounded = enclosure.bracket().settle();
        let value = scale.apply_normally(rounded.value);
        Rounded { value, ..rounded }.only(Self::is_normal(x))
    }

    /// Also settles special values, overflow and subnormal results. The compiler reuses the enclosure
    /// from the fast tier.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn finish_ends<S: Simd<T>, T: Width>(
        first: Rounded<S, T>,
        (enclosure, scale): (Enclosure<S, T>, Scale<S, T>),
        x: Vector<S, T>,
    ) -> Rounded<S, T> {
        let [special] = Self.special([x]);
        if (Self::is_normal(x) | special.settled).all() {
            return first.or(special);
        }
        special.or(scale.apply_gradually(enclosure.bracket().settle()))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn is_normal<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
        x.abs().lt(x.constant(Self::normal_limit()))
    }

    /// The `f32` function in `f64` lanes, for an x that [`is_in_reach`](Self::is_in_reach).
    #[cfg_attr(not(unoptimized), inline(always))]
    fn wide<S: Isa>(x: Vector<S, f32>) -> Wide<S::Wide> {
        let (wide, factor) = (x.widen(), Self::BASE.constants::<f64, 32>().log2_base);
        let (value, error) = if Vector::<S, f32>::LANES == 1 {
            let value = SplitExponent::new(wide, factor).power_less(0.0);
            (value, SplitExponent::<S::Wide>::POWER_ERROR)
        } else {
            (exp::wide::exp2(wide * factor), exp::wide::ERROR)
        };
        Wide::new(value, error + exp::wide::REACH * LN_2 * 2.0 * U)
    }

    /// The fast tier in double words, with a table of `N` entries.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn in_double_words<S: Simd<T>, T: Steps<N>, const N: usize>(x: Vector<S, T>) -> Rounded<S, T> {
        Self::finish(exp::quick::power::<S, T, N>(Self::BASE, x), x)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn is_in_reach<S: Isa>(x: Vector<S, f32>) -> Mask<S, f32> {
        x.abs().lt(x.constant(Self::argument(exp::wide::REACH)))
    }
}

impl<const BASE: usize> Function<1> for Exponential<BASE> {
    /// NaN, and every x from a little past where the result overflows or rounds to zero.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let least = f64::from(1 - T::BIAS - T::DIGITS as i32);
        let vanishes = x.lt(x.constant(Self::argument(least - 0.01)));
        let may_be_finite = x.lt(x.constant(Self::argument(f64::from(T::BIAS) + 1.01)));
        [Rounded {
            value: vanishes.select(x.constant(T::ZERO), x + T::INFINITY),
            settled: vanishes | !may_be_finite,
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [match const { f32_table::<S>() } {
            32 => Self::in_double_words::<S, f32, 32>(x),
            8 => Self::in_double_words::<S, f32, 8>(x),
            _ => Self::wide(x).round(x.token()).only(Self::is_in_reach(x)),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        [Self::finish(Self::enclosure_f64(x), x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f32<S: Isa>(
        self,
        [fast]: Outputs<S, f32>,
        [x]: Inputs<S, f32, 1>,
    ) -> Outputs<S, f32> {
        [match const { f32_table::<S>() } {
            32 => Self::finish_ends(fast, exp::quick::power::<S, f32, 32>(Self::BASE, x), x),
            8 => Self::finish_ends(fast, exp::quick::power::<S, f32, 8>(Self::BASE, x), x),
            _ => fast.or(self.special([x])[0]),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(
        self,
        [fast]: Outputs<S, f64>,
        [x]: Inputs<S, f64, 1>,
    ) -> Outputs<S, f64> {
        [Self::finish_ends(fast, Self::enclosure_f64(x), x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        let reduced = Self::reduce(x);
        [reduced
            .scale()
            .round(exp::triple_word::exp(Self::BASE, reduced))]
    }

    const SERIES: Option<Maclaurin> = Some(
        Maclaurin::new(
            Powers::All,
            [&for_series::EXP, &for_series::EXP2, &for_series::EXP10][BASE],
        )
        .plus_one(),
    );

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        let n = x as i32;
        [match Self::BASE {
            _ if x.abs() < U / 2048.0 => 1.0,
            Base::Two if f64::from(n) == x => format.nearest(1, n),
            Base::Ten if f64::from(n) == x && (0..=27).contains(&n) => {
                format.nearest(5_u64.pow(n as u32), n)
            }
            base => Power(base, x).round(format),
        }]
    }

    const INLINES_SINGLE: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        if x.abs() < Self::normal_limit() {
            Some([Self::wide(Vector::splat(s, x)).round_single()?])
        } else {
            None
        }
    }
}

/// b^x.
struct Power(Base, f64);

impl Approximate for Power {
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        exp::fixed::power(self.0, self.1)
    }
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::Scalar;
    use ulp_check::Function;

    use super::*;
    use crate::tables::steps::Powers;
    use crate::testing::in_wide_lanes;
    use crate::testing::{
        Budget, Claim, Claims, Fused, Long, Probe, budgets, cases, check_slack, check_tiers,
        in_triple_words,
    };

    fn quick<T: Powers<N>, const N: usize>(base: Base, x: T) -> Option<Claim> {
        let x = Vector::splat(Fused, x);
        exp::quick::power::<_, T, N>(base, x).0.claim()
    }

    fn check<const BASE: usize>(function: Function) {
        let (tiers, base) = (Exponential::<BASE>, Base::ALL[BASE]);
        let by_lanes = [2_f64.powf(-44.95), 2_f64.powf(-39.7)];
        in_wide_lanes!(function, Budget::ByLanes(by_lanes), |x| {
            Exponential::<BASE>::is_in_reach(x)
                .all()
                .then(|| Exponential::<BASE>::wide(x))
        });
        check_tiers(function, tiers);
        // Eight roundings of λ, which in `f64` is nearly all the table's defect.
        let lambda = Reduced::<Fused, f32, 32>::low_bound(base);
        let budgets = [8.0 * f32::U * lambda, 8.0 * U / 2_f64.powi(26)];
        let mut probe = Probe::new(std::format!("{function} in double words of f32"), 0.2);
        for (x, exact) in cases::<f32>(function) {
            let claims = [quick::<f32, 8>(base, x), quick::<f32, 32>(base, x)];
            probe.check(&x, exact, Budget::Relative(budgets[0]), claims);
        }
        let mut probe = Probe::new(std::format!("{function} in double words of f64"), 0.2);
        for (x, exact) in cases::<f64>(function) {
            let plain = Vector::splat(Scalar, x);
            let claims = [
                Exponential::<BASE>::enclosure_f64(plain).0.claim(),
                quick::<f64, 16>(base, x),
                quick::<f64, 256>(base, x),
            ];
            probe.check(&x, exact, Budget::Relative(budgets[1]), claims);
        }
        let budget = |_, y: f64| budgets::exponential(y.ln());
        in_triple_words!(function, budget, |x| exp::triple_word::exp(
            base,
            Exponential::<BASE>::reduce(x)
        ));
        let ln_base = [Long::from(1.0), Long::from(2.0).ln(), Long::from(10.0).ln()][BASE].clone();
        let definition = |x: Long| (x * ln_base.clone()).exp();
        check_slack(function, tiers, definition, |x| {
            (x.abs() > 1e-18).then_some(Power(base, x))
        });
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        check::<0>(Function::Exp);
        check::<1>(Function::Exp2);
        check::<2>(Function::Exp10);
    }
}

//! The gamma function in double words, for the fast and the middle tier of `f64`.
//!
//! # Method
//!
//! A z below 8 is raised by n = 8. With v = z·(z + 7), P is v·(v + 6)·(v + 10)·(v + 12). The tiers differ in
//! their logarithm, and in how many terms of each series are double words. A vector skips the product if it
//! has no small lane, and the sine if it has no negative one.
//!
//! # Error budget
//!
//! All errors are absolute ones of ln |Γ|, and so relative ones of Γ. Fused or not:
//!
//! | Source | Fast tier, at most | Middle tier | Derived at |
//! |---|---|---|---|
//! | ln w, times w − ½ | 2^−69.9·w | (2^−77.2 + 2^−84.8·ln w)·w | [`ln`] |
//! | The tail of Stirling's series | 2^−58.4/w³ | 2^−58.8/w⁵ | [`stirling_error`] |
//! | The sine | 2^−63.8 | 2^−75.2 | [`sine_error`] |
//! | All else | 2^−83.3·ln Γ(w) | The same | [`FLOOR`] |

use cpumath_simd::vector::{Mask, Simd, Vector};

use super::Split;
use crate::arith::{DoubleWord, horner, polynomial_constant_last};
use crate::cores::exp::estimate::Estimate;
use crate::cores::log::double_word::{Factored, cube_error, low_ratio, square_error};
use crate::cores::log::triple_word;
use crate::tables::for_gamma::{
    SINC, SINC_LONG, STIRLING, STIRLING_CONSTANT, STIRLING_LONG, STIRLING_SHORT,
};
use crate::tables::layout::LongFit;
use crate::width::U;

/// The least and the largest z. No power of one of these underflows or overflows on the way.
pub const LEAST: f64 = 1.0 / MOST;
pub const MOST: f64 = (1_u128 << 110) as f64;

/// The error from low parts, as a share of ln Γ(w) or of |ln D|.
///
/// The low part of a logarithm is at most [`low_ratio`] of it. It has eight roundings of its own, one in
/// [`ln`], six in the product with w − ½ (two stand for the omitted product of low parts), two in the sum with the
/// series, and three in the caller's sum and ends. As ln w is at most 1.93 times ln w − 1, these 20 count as 39.
///
/// The rest is at least 2^−82.7, as ln Γ(w) > 8.5. It covers all errors of order u², which are below 2^−93. The largest
/// are those of D, whose low part is at most 14u in P and 24u in the end: 256u² in P, 100u² in the sine, 470u² in their
/// quotient, and then 290u² in its logarithm or 800u² in a division by it.
pub const FLOOR: f64 = 48.0 * U * low_ratio::<f64>();

/// Which tier's accuracy to compute in.
#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    Fast,
    Middle,
}

/// |Γ(x)| as e^`log`/`divisor`.
#[derive(Clone, Copy)]
pub struct Factors<S: Simd<f64>> {
    /// ±ln Γ(w). Its error covers the divisor's too.
    pub log: Estimate<S, f64>,
    /// |D|, which is zero at a pole.
    pub divisor: DoubleWord<S, f64>,
    /// Whether D differs from 1 in some lane.
    pub has_divisor: bool,
    /// The sign bit of Γ(x).
    pub sign: Vector<S, f64>,
}

impl<S: Simd<f64>> Factors<S> {
    /// The factors of Γ(z), or of Γ(−z) in the lanes that are `reflected`. z is from [`LEAST`] to [`MOST`]. The
    /// exponent's low part is less than 2^−34 of it.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(z: Vector<S, f64>, reflected: Mask<S, f64>, tier: Tier) -> Self {
        let (zero, one) = (z.constant(0.0), DoubleWord::of_float(z.constant(1.0)));
        let is_small = z.lt(z.constant(8.0));
        let w = DoubleWord::fast_sum(is_small.select(z.constant(8.0), zero), z);
        let mut factors = Self {
            log: stirling(w, tier),
            divisor: one,
            has_divisor: (is_small | reflected).any(),
            sign: zero,
        };
        if is_small.any() {
            factors.divisor = select(is_small, rising_product(z), one);
        }
        if reflected.any() {
            factors = factors.reflect(z, reflected, tier);
        }
        factors
    }

    /// The factors of Γ(z) for z from 8 to [`MOST`], in two thirds of the time. The exponent is good to a
    /// relative 2^−59.7, which is enough for `lgamma` but not for `tgamma`.
    ///
    /// The logarithm's last term is in its low part, where it takes eight more roundings: four in the product with
    /// z − ½ (one stands for the omitted product of low parts), three in sums, and the ends. The whole series is in the
    /// low part too. It is below 1/(12z), and has u each from 1/z, the product, the sum and the ends, and 1.1u from its
    /// polynomial.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_large(z: Vector<S, f64>) -> Self {
        let (zero, one) = (z.constant(0.0), z.constant(1.0));
        let (mut log, square) = Factored::<S, f64, 32>::of_moderate(z).quick_ln();
        log.high = log.high - 1.0;
        let (y, constant) = (one / z, DoubleWord::constant(z, STIRLING_CONSTANT));
        let less_half = DoubleWord::fast_sum(z, z.constant(-0.5));
        let DoubleWord { high, low } = less_half.times(log).plus_smaller(constant);
        let low = horner(STIRLING_SHORT.coefficients, y * y).mul_add(y, low);
        let of_series = y * (5.2 * U / 12.0 + STIRLING_SHORT.error);
        let of_log = z * square_error::<f64, 32>(S::FUSED, 8);
        Self {
            log: Estimate {
                value: DoubleWord { high, low },
                error: square.mul_add(of_log, high.mul_add(z.constant(FLOOR), of_series)),
            },
            divisor: DoubleWord::of_float(one),
            has_divisor: false,
            sign: zero,
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn reflect(self, z: Vector<S, f64>, lanes: Mask<S, f64>, tier: Tier) -> Self {
        let (zero, split) = (z.constant(0.0), Split::new(z));
        let fit = match tier {
            Tier::Fast => &SINC,
            Tier::Middle => &SINC_LONG,
        };
        let f = split.fraction.abs();
        let sine = series(fit, DoubleWord::product(f, f)).times(DoubleWord::product(z, f));
        let (flip, Estimate { value, error }) = (lanes.select(-zero, zero), self.log);
        let (high, low) = (value.high ^ flip, value.low ^ flip);
        Self {
            log: Estimate {
                value: DoubleWord { high, low },
                error: error + lanes.select(z.constant(sine_error(fit)), zero),
            },
            divisor: select(lanes, sine.over(self.divisor), self.divisor),
            has_divisor: true,
            sign: flip & split.sign_of_reflection(),
        }
    }

    /// The lanes that are not at a pole.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn is_finite(self) -> Mask<S, f64> {
        self.divisor.high.gt(self.sign.constant(0.0))
    }
}

/// ln y, and its error but for the [`FLOOR`]. y is within 2^±900, and its low part at most 24u of it.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn ln<S: Simd<f64>>(y: DoubleWord<S, f64>, tier: Tier) -> Estimate<S, f64> {
    let factored = Factored::<S, f64, 32>::of_moderate(y.high);
    let (mut value, error) = match tier {
        Tier::Fast => {
            let (value, cube) = factored.ln();
            (value, cube.abs() * cube_error::<f64, 32>())
        }
        Tier::Middle => {
            let triple = triple_word::ln(factored, y.high.constant(-0.0));
            (triple.double_word(), triple.error)
        }
    };
    // On vectors, the logarithm has made this division already.
    value.low = y.low.mul_add(y.high.constant(1.0) / y.high, value.low);
    Estimate { value, error }
}

/// ln Γ(w) as (w − ½)·(ln w − 1) + (ln √(2π) − ½) + the series, for a normalised w ≥ 8.
#[cfg_attr(not(unoptimized), inline(always))]
fn stirling<S: Simd<f64>>(w: DoubleWord<S, f64>, tier: Tier) -> Estimate<S, f64> {
    let (y, mut log) = (w.reciprocal(), ln(w, tier));
    // Exact, as the logarithm is above 2.
    log.value.high = log.value.high - 1.0;
    let less_half = w.plus_smaller(DoubleWord::of_float(y.high.constant(-0.5)));
    let square = y.square();
    let cube = square.high * y.high;
    let (fit, tail) = match tier {
        Tier::Fast => (&STIRLING, cube),
        Tier::Middle => (&STIRLING_LONG, cube * square.high),
    };
    let constant = DoubleWord::constant(cube, STIRLING_CONSTANT);
    let rest = constant.plus_smaller(series(fit, square).times(y));
    let value = less_half.times(log.value).plus_smaller(rest);
    let error = tail.mul_add(tail.constant(stirling_error(fit)), value.high * FLOOR);
    Estimate {
        value,
        error: log.error.mul_add(w.high, error),
    }
}

/// The error of Stirling's series, over the power of 1/w at which its plain terms start.
///
/// The high part of 1/w² is within 5u. The plain terms' last sum and their product with it add 2u, and their other
/// roundings 0.2u, as the second term is below 1.2% of the first, and each later one below 9% of the one before.
#[inline(always)]
const fn stirling_error(fit: &LongFit) -> f64 {
    7.3 * U * fit.rest.coefficients[0].abs() + 1.01 * fit.rest.error
}

/// The relative error of sin(πf)/(πf), which is at least 0.636.
///
/// f² ≤ 1/4 is rounded once. The plain terms' last sum and their product with it add 2u, and their other roundings
/// 0.2u, as each term is below 2.3% of the one before.
#[inline(always)]
const fn sine_error(fit: &LongFit) -> f64 {
    let power = (1_u32 << (2 * fit.leading.len())) as f64;
    (3.2 * U * fit.rest.coefficients[0].abs() + fit.rest.error) / (0.636 * power)
}

/// z·(z + 1)·…·(z + 7), for z < 8.
#[cfg_attr(not(unoptimized), inline(always))]
fn rising_product<S: Simd<f64>>(z: Vector<S, f64>) -> DoubleWord<S, f64> {
    let v = DoubleWord::fast_sum(z.constant(7.0), z).times_float(z);
    let (first, second) = (v.times(plus_integer(v, 6.0)), plus_integer(v, 10.0));
    first.times(second.times(plus_integer(v, 12.0)))
}

/// The high parts add exactly in either order of size, as n is a multiple of the last place of v.
#[cfg_attr(not(unoptimized), inline(always))]
fn plus_integer<S: Simd<f64>>(v: DoubleWord<S, f64>, n: f64) -> DoubleWord<S, f64> {
    DoubleWord::of_float(v.high.constant(n)).plus_smaller(v)
}

/// A polynomial in a double word t, by Horner's scheme, for terms that shrink by half or more. Its later
/// terms are evaluated in plain `f64`, from the high part of t.
#[cfg_attr(not(unoptimized), inline(always))]
fn series<S: Simd<f64>>(fit: &LongFit, t: DoubleWord<S, f64>) -> DoubleWord<S, f64> {
    let rest = polynomial_constant_last(fit.rest.coefficients, t.high) * t.high;
    let mut degree = fit.leading.len() - 1;
    let mut sum =
        DoubleWord::constant(rest, fit.leading[degree]).plus_smaller(DoubleWord::of_float(rest));
    while degree > 0 {
        degree -= 1;
        sum = DoubleWord::constant(rest, fit.leading[degree]).plus_smaller(sum.times(t));
    }
    sum
}

#[cfg_attr(not(unoptimized), inline(always))]
fn select<S: Simd<f64>>(
    lanes: Mask<S, f64>,
    yes: DoubleWord<S, f64>,
    no: DoubleWord<S, f64>,
) -> DoubleWord<S, f64> {
    DoubleWord {
        high: lanes.select(yes.high, no.high),
        low: lanes.select(yes.low, no.low),
    }
}

//! `pow`, `powr`, `pown` and `rootn`.
//!
//! # Method
//!
//! All four are |x|^y = e^z for z = y·ln |x|, with y = 1/n for the root. They differ only in their
//! [`rules`](super::rules): the sign of the result, and the results for zeros, infinities, NaN, x = ±1 and x < 0.
//!
//! **Fast tier** ([`general`](super::general)), in double words for `f64`, and for `f32` on AVX-512:
//!
//! 1. c is 1/|x| rounded to six bits, so r = |x|·c − 1 is exact, and |r| ≤ 0.0176. Then
//!    ln |x| = −ln c + ln(1 + r), from a table of 32 entries and a polynomial in r.
//! 2. z is the product of that double word with y.
//! 3. z = (32k + j)·ln(2)/32 + t, with |t| ≤ 0.01085. Then e^z = 2^k·2^(j/32)·e^t, from a second table and a
//!    polynomial in t.
//! 4. Ziv's test rounds both ends of the error interval, and 2^k scales them, into the subnormals if need be.
//!
//! On other back ends `f32` is 2^(y·log2 |x|) in plain `f64` lanes, with a polynomial for each step.
//!
//! If a lane fails the test, or its x is not positive and finite, [`finish`] applies the rules. It then
//! rounds x^n to even where that is exactly a midpoint, and tries the binomial series for a base next to 1
//! ([`near_one`](super::near_one)).
//!
//! **Middle tier.** `f32` takes the `f64` function. `f64`, except in `rootn`, takes that series around a
//! base of few bits whose power is exact, such as 9 for 9^1.5 ([`near_short`]).
//!
//! **Last tier** ([`exact_power`](super::exact_power)). Every result that could be a midpoint is computed
//! exactly, in integers. The others are 2^(y·log2 |x|) in fixed point, with up to 384 bits.
//!
//! **Short cuts.** A square is x·x. A slice with one exponent that is 1/2 or a small integer needs no
//! logarithm ([`routing`], [`one_exponent`](super::one_exponent)).
//!
//! # Error budget
//!
//! An absolute error δ in z is a relative error δ in the result, and |z| reaches 745. So the logarithm
//! needs ten more bits than `log` does.
//!
//! | Computed in | Relative error at most | Derived in |
//! |---|---|---|
//! | `f64` lanes | 2^−37.8 | `general.rs` |
//! | Double words of `f32` | 2.1u·\|y\|·r² + 3.9u·t² + 2^−39.8·\|z\| + 2^−44; from \|y\| = 16 on, 4.3u·\|y·r³\| for the first term | `general.rs` |
//! | Double words of `f64` | 1.54u·\|y·r³\| + 4.23u·t² + 2^−74, which is below 2^−63.7 for \|y\| ≤ 10 | `general.rs` |
//! | 384 bits | 2^−317 | `exact_power.rs` |

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Simd, Vector};

use super::exact_power::exact;
use super::general::{Logarithm, LogarithmF32, log2_of_power};
use super::rules::{Family, Second, finish, is_exact_power};
use super::{near_short, routing};
use crate::arith::{Format, Rounded};
use crate::driver::{Compiled, Entry, Fast, Function, Inputs, Lane, Operand, Outputs, staged};
use crate::forms::{Real, single, single_with_integer};
use crate::width::Width;

/// x to the power y, as IEEE 754 and C define it.
///
/// The first row that matches applies:
///
/// | Arguments | Result |
/// |---|---|
/// | y = ±0, or x = 1, even beside NaN | 1 |
/// | any other NaN | NaN |
/// | x = −1, y = ±∞ | 1 |
/// | y = +∞ | +0 if \|x\| < 1, else +∞ |
/// | y = −∞ | +∞ if \|x\| < 1, else +0 |
/// | x = ±0 | ∞ if y < 0, else 0; with the sign of x only for an odd integer y |
/// | x = ±∞ | 0 if y < 0, else ∞; with the sign of x only for an odd integer y |
/// | x < 0 | NaN unless y is an integer; negative for odd y |
///
/// Correctly rounded: it follows from error bounds, assuming that no result is within a relative 2^−317 of a
/// midpoint between two floats without being one. Never panics.
///
/// ```
/// assert_eq!(rootmath::pow(10.0_f64, -1.0), 0.1);
/// ```
#[inline]
#[must_use]
pub fn pow<T: Real>(x: T, y: T) -> T {
    single(Pow {}, [x, y])
}

/// x to the power y, defined as exp(y·ln x).
///
/// Any NaN, x < 0 (but not −0), 0⁰, ∞⁰ and 1 to the power ±∞ give NaN. The rest is
/// [`pow`] of |x| and y.
///
/// Correctly rounded: it follows from error bounds, assuming that no result is within a relative 2^−317 of a
/// midpoint between two floats without being one. Never panics.
///
/// ```
/// assert_eq!(rootmath::powr(9.0_f32, 1.5), 27.0);
/// ```
#[inline]
#[must_use]
pub fn powr<T: Real>(x: T, y: T) -> T {
    single(Powr {}, [x, y])
}

/// x to the integer power n, with the special values of [`pow`].
///
/// n is never rounded to `T`, so its parity always counts. n = 0 gives 1, even for NaN.
///
/// Correctly rounded: proved for |n| ≤ 6, and in `f32` for |n| ≤ 14; beyond that it follows from error
/// bounds, assuming that no result is within a relative 2^−317 of a midpoint between two floats without being
/// one. Never panics.
///
/// ```
/// assert_eq!(rootmath::pown(2.0_f64, -1074), 5e-324);
/// ```
#[inline]
#[must_use]
pub fn pown<T: Real>(x: T, n: i32) -> T {
    single_with_integer(Pown {}, x, n)
}

/// The nth root of x. This is not `pow(x, 1.0 / n)`, which rounds the exponent first.
///
/// The first row that matches applies:
///
/// | Arguments | Result |
/// |---|---|
/// | n = 0; x is NaN; x < 0 with even n | NaN |
/// | x = ±0 | 0 if n > 0, else ∞; with the sign of x only for odd n |
/// | x = ±∞ | ∞ if n > 0, else 0; with the sign of x |
/// | x < 0 with odd n | negative |
///
/// Correctly rounded: proved for |n| ≤ 5, and in `f32` for |n| ≤ 13; beyond that it follows from error
/// bounds, assuming that no result is within a relative 2^−317 of a midpoint between two floats without being
/// one. Never panics.
///
/// ```
/// assert_eq!(rootmath::rootn(125.0_f64, 3), 5.0);
/// ```
#[inline]
#[must_use]
pub fn rootn<T: Real>(x: T, n: i32) -> T {
    single_with_integer(Rootn {}, x, n)
}

/// The function at this index in [`Family::ALL`].
#[derive(Clone, Copy)]
pub struct Power<const FAMILY: usize>;
pub type Pow = Power<0>;
pub type Powr = Power<1>;
pub type Pown = Power<2>;
pub type Rootn = Power<3>;

impl<const FAMILY: usize> Power<FAMILY> {
    const FAMILY: Family = Family::ALL[FAMILY];
    const IS_ROOT: bool = matches!(Self::FAMILY, Family::Rootn);
    const HAS_INTEGER: bool = matches!(Self::FAMILY, Family::Pown | Family::Rootn);
}

impl<const FAMILY: usize> Function<2> for Power<FAMILY>
where
    Self: Entry<2>,
{
    const TAKES_INTEGER: bool = Self::HAS_INTEGER;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x, y]: Inputs<S, f32, 2>) -> impl Fast<S, f32, 2> {
        let z = if const { LogarithmF32::<S>::IN_DOUBLE_WORDS } {
            let mut y = y;
            if const { Self::HAS_INTEGER } {
                // An n that the conversion may have rounded is left to the next tier.
                let n = y.ints_to_floats();
                y = n
                    .abs()
                    .lt(n.constant(16_777_216.0))
                    .select(n, n.constant(f32::NAN));
            }
            LogarithmF32::DoubleWords(Logarithm::new(x, y, Self::IS_ROOT))
        } else {
            let y = if const { Self::HAS_INTEGER } {
                y.widen_ints()
            } else {
                y.widen()
            };
            LogarithmF32::Wide(log2_of_power(
                x,
                if const { Self::IS_ROOT } {
                    y.constant(1.0) / y
                } else {
                    y
                },
            ))
        };
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x, y]| {
                let second = if const { Self::HAS_INTEGER } {
                    Second::integer(y.ints_to_floats(), y)
                } else {
                    Second::exactly(y)
                };
                [finish(z.bracket(x.token()), Self::FAMILY, x, second)]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x, y]: Inputs<S, f64, 2>) -> impl Fast<S, f64, 2> {
        let z = Logarithm::new(x, y, Self::IS_ROOT);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[x, y]| {
                let second = if const { Self::HAS_INTEGER } {
                    Second::integer(y, y + f64::ROUNDER)
                } else {
                    Second::exactly(y)
                };
                [finish(z.bracket(), Self::FAMILY, x, second)]
            },
        )
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [x, y]: Inputs<S, f64, 2>) -> Outputs<S, f64> {
        [if const { Self::IS_ROOT } {
            Rounded::none(x)
        } else {
            near_short::round(Self::FAMILY, x, y)
        }]
    }

    fn last(self, format: Format, [x, y]: [f64; 2]) -> [f64; 1] {
        [exact(Self::FAMILY, format, x, y)]
    }

    /// The square of a narrower type is exact, or it underflows and stays below that type's least midpoint.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn by_one_operation<S: Simd<T>, T: Width>(
        self,
        [x, y]: Inputs<S, T, 2>,
    ) -> Option<Inputs<S, T, 1>> {
        let is_square = if const { Self::HAS_INTEGER } {
            // As a lane of `f32`, the integer is a subnormal, and with flush-to-zero on those all compare equal.
            <i32 as Lane<T>>::from_lane(y.lane(0)) == 2
        } else {
            y.eq(y.constant(T::from_f64(2.0))).all()
        };
        if Self::FAMILY.has_square() && is_square {
            Some([x * x])
        } else {
            None
        }
    }

    const HAS_ONE_REGISTER_LOOP: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn reroute<T: Compiled>(
        self,
        backend: Backend,
        inputs: &[Operand<'_, T>; 2],
        [out]: [&mut [T]; 1],
    ) -> bool {
        routing::reroute(self, Self::FAMILY, backend, inputs, out)
    }

    /// A test tries every base with these exponents, and finds that rounding twice does no harm.
    fn has_harmless_ties(self, inputs: &[Operand<'_, f32>; 2]) -> bool {
        let is_small = |y: f64| (-15.0..=16.0).contains(&y) && f64::from(y as i32) == y;
        !Self::IS_ROOT && routing::exponent(inputs).is_some_and(is_small)
    }

    /// No root is a midpoint.
    const HAS_TIE_RULE: bool = !Self::IS_ROOT;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn tie_excess<S: Isa>(
        self,
        midpoint: Vector<S, f32>,
        [x, y]: Inputs<S, f32, 2>,
    ) -> Rounded<S, f32> {
        let y = if const { Self::HAS_INTEGER } {
            y.ints_to_floats()
        } else {
            y
        };
        Rounded::all(x.constant(0.0)).only(is_exact_power(midpoint, x, y))
    }
}

//! Short cuts for a slice with one exponent: 1/2, and integers up to [`LIMIT`] in magnitude.
//!
//! # Method
//!
//! The exponents 0, 1, 2, −1 and 1/2 take at most one operation, which the CPU rounds correctly.
//! The others square and multiply, from the top bit of |n| down, and divide last if n < 0. `f64` does so in
//! double words, and takes Ziv's test. A lane that fails is checked for a midpoint and for a base next to 1,
//! as in [`finish`](super::rules::finish), and then goes to the last tier.
//!
//! # Error budget
//!
//! `f32` works in `f64` lanes and needs no rounding test: a test goes through every significand
//! for every n, and finds that the product always rounds as the exact power does.
//!
//! `f64` carries a low part, which is at most k·u of the power x^k. Squaring omits the square of that low
//! part and rounds twice, a relative (k² + 4k)·u²; multiplying by x adds 2k·u². Later steps magnify an error
//! in x^k by at most n/k, so for n ≤ 32 the sum is below 1,200u². The reciprocal drops a square and rounds
//! three times, less than 1,200u² again. [`ERROR`] is 4,096u².

use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Simd, Vector};

use super::exact_power::exact;
use super::near_one;
use super::rules::{Family, even, holds_midpoint};
use crate::arith::{DoubleWord, Enclosure, Format, Rounded};
use crate::driver::entry_points::entry_points;
use crate::driver::{Fast, Function, Inputs};
use crate::width::U;
use crate::width::Width;

/// The largest |n| with a short cut.
pub const LIMIT: i32 = 32;

/// The relative error of [`double_word_power`].
const ERROR: f64 = 4096.0 * U * U;

/// While |x^n| is within 2^±900, no low part loses bits that matter, even if subnormals are flushed.
pub const SAFE_EXPONENT: i32 = 900;

/// A power function with its exponent.
#[derive(Clone, Copy)]
pub struct OneExponent {
    family: Family,
    /// The exponent, or `None` for 1/2.
    n: Option<i32>,
    /// At or above this, and at or below its reciprocal, |x|^|n| is beyond 2^±1076.
    extreme: f64,
}

impl OneExponent {
    /// The short cut for this second argument, if there is one.
    pub fn new(family: Family, y: f64) -> Option<Self> {
        let n = y as i32;
        let small = f64::from(n) == y && (-LIMIT..=LIMIT).contains(&n);
        let (family, n) = match family {
            Family::Pow | Family::Powr if y == 0.5 => (family, None),
            Family::Rootn if n == 2 => (Family::Powr, None),
            Family::Rootn if n == 1 || n == -1 => (Family::Pown, Some(n)),
            Family::Pow | Family::Pown if small => (family, Some(n)),
            Family::Powr if small && n != 0 => (family, Some(n)),
            _ => return None,
        };
        let magnitude = n.unwrap_or(0).unsigned_abs().max(2);
        let extreme = f64::power_of_two(1076u32.div_ceil(magnitude) as i32);
        Some(Self { family, n, extreme })
    }

    /// The result if one operation gives it, or else the base and the exponent to multiply out.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn start<S: Simd<T>, T: Float>(self, mut x: Vector<S, T>) -> (Vector<S, T>, Option<i32>) {
        let zero = x.constant(T::ZERO);
        if self.family == Family::Powr {
            x = x.lt(zero).select(x.constant(T::NAN), x.abs());
        }
        let value = match self.n {
            Some(n @ (..-1 | 3..)) => return (x, Some(n)),
            Some(2) => x * x,
            Some(1) => x,
            Some(0) => x.constant(T::ONE),
            Some(-1) => x.constant(T::ONE) / x,
            // Unlike the square root, the power is positive at −0 and at −∞.
            None => x.eq(x.constant(-T::INFINITY)).select(-x, x + zero).sqrt(),
        };
        (value, None)
    }
}

/// x^n, with each product rounded.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn plain_power<S: Simd<f64>>(x: Vector<S, f64>, n: i32) -> Vector<S, f64> {
    let magnitude = n.unsigned_abs();
    let mut power = x;
    for bit in (0..(magnitude | 1).ilog2()).rev() {
        power = power * power;
        if magnitude >> bit & 1 == 1 {
            power = power * x;
        }
    }
    if n < 0 {
        x.constant(1.0) / power
    } else {
        power
    }
}

/// x^n, for 2 ≤ |n| ≤ [`LIMIT`]. The enclosure's `base` is what [`plain_power`] gives.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn double_word_power<S: Simd<f64>>(x: Vector<S, f64>, n: i32) -> Enclosure<S, f64> {
    let magnitude = n.unsigned_abs();
    let mut power = DoubleWord::product(x, x);
    let mut bit = (magnitude | 2).ilog2() - 1;
    loop {
        if magnitude >> bit & 1 == 1 {
            power = power.times_float(x);
        }
        if bit == 0 {
            break;
        }
        bit -= 1;
        power = power.square();
    }
    if n < 0 {
        power = power.reciprocal();
    }
    Enclosure::around(power, power.high, x.constant(ERROR))
}

/// x², in a loop with no other case to test for.
#[derive(Clone, Copy)]
pub struct Square;

entry_points!(square(x) -> (out) = super::Square);

impl Function<1> for Square {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [Rounded::all(x * x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        [Rounded::all(x * x)]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        [exact(Family::Pow, format, x, 2.0)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn by_one_operation<S: Simd<T>, T: Width>(
        self,
        [x]: Inputs<S, T, 1>,
    ) -> Option<Inputs<S, T, 1>> {
        Some([x * x])
    }
}

entry_points!(pow_by_one_exponent(x) -> (out) = super::OneExponent);

impl Function<1> for OneExponent {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [Rounded::all(match self.start(x) {
            (value, None) => value,
            (x, Some(n)) => Vector::narrow(x.token(), plain_power(x.widen(), n)),
        })]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        [self.in_double_words(x)]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        [exact(self.family, format, x, self.n.map_or(0.5, f64::from))]
    }

    const HAS_ONE_REGISTER_LOOP: bool = true;
}

impl OneExponent {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn in_double_words<S: Simd<f64>>(self, x: Vector<S, f64>) -> Rounded<S, f64> {
        let (x, n) = match self.start(x) {
            (value, None) => return Rounded::all(value),
            (x, Some(n)) => (x, n),
        };
        let power = double_word_power(x, n);
        let (high, bracket) = (power.base, power.bracket());
        let safe = high.abs().gt(x.constant(f64::power_of_two(-SAFE_EXPONENT)))
            & high.abs().lt(x.constant(f64::power_of_two(SAFE_EXPONENT)));
        let Rounded {
            mut value,
            mut settled,
        } = bracket.settle().only(safe);
        if settled.all() {
            return Rounded { value, settled };
        }

        // Here the rounded products end in the right zero, infinity or NaN.
        let extreme =
            !(x.abs().lt(x.constant(self.extreme)) & x.abs().gt(x.constant(1.0 / self.extreme)));
        (value, settled) = (extreme.select(high, value), settled | extreme);
        if !settled.all() {
            let midpoint = safe & holds_midpoint(bracket, x, x.constant(f64::from(n)));
            (value, settled) = (midpoint.select(even(bracket), value), settled | midpoint);
        }
        let first = Rounded { value, settled };
        if settled.all() {
            return first;
        }
        first.or(near_one::round(x, x.constant(f64::from(n)), false).or_sign_of(high))
    }
}

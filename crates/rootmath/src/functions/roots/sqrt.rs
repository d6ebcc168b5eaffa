//! √x and 1/√x, and the square root of a double word, which the norms use.
//!
//! # Method
//!
//! A reciprocal root refines the CPU's estimate into a seed y ≈ 1/√S with a relative error of at most δ.
//! It then takes one Newton step, y + (y/2)·(1 − S·y²), whose residual is nearly exact. A root takes the
//! step h + (y/2)·(S − h²) from h ≈ √S, which is the CPU's root or else S·y. All of it is computed in the
//! argument's own type.
//!
//! **`sqrt`** is the CPU's instruction, which is correctly rounded and has the right special values. To
//! get past the divider's throughput, a slice computes every second register from S·y instead, where the
//! back end allows. If Ziv's test fails there, the instruction takes over.
//!
//! **`rsqrt`** gives 1/x for ±0, +∞ and NaN, and NaN below zero.
//!
//! | Tier | Takes | Does |
//! |---|---|---|
//! | Fast | x within [`Width::SAFE`] | The above, and Ziv's test on the [`NewtonStep`]. A single `f32` is simply computed in `f64` |
//! | Middle | Other x, and results next to a midpoint m | The above on a [`rescaled`] x; then compares x·m² with 1, in triple words |
//! | Last | The rest | That comparison in integers: [`Root`] |
//!
//! # Error budget
//!
//! The radicand is Q = S + `low`, with |`low`| ≤ n·u·S. For `rsqrt`, n = 0.
//!
//! **1/√Q.** With r = 1 − Q·y², the result is y + (y/2)·r·(1 + 3r/4 + …), and |r| ≤ 2δ + n·u. The
//! roundings in r come to 2u·|r| + (4n + 3)·u². As a [`NewtonStep::error`] that is
//! 1.5δ + 0.75n·u + 2u + (8n + 6)·u.
//!
//! **√Q** is h + (Q − h²)/(√Q + h). Let y be within a relative α of 1/√S, and h within β of √S.
//! Using y/2 for the quotient's factor costs α + β/2 + 0.75n·u, and the roundings in Q − h² cost
//! 2u + 2n·u. With h = S·y, α = δ and β = δ + u.
//!
//! Apart from the terms in δ, α and β, both are below (9n + 8)·u.

use cpumath_simd::vector::{Isa, Pair, Scalar, Simd, Vector};

use super::exact_root::Root;
use super::newton::{NewtonRoot, is_safe};
use super::rescaled;
use crate::arith::{DoubleWord, Dyadic, Format, NewtonStep, Rounded, is_special, remainder};
use crate::driver::{Fast, Function, Inputs, Outputs};
use crate::forms::{Real, single};
use crate::width::{Width, unlikely};

/// The square root, √x.
///
/// ±0 and +∞ give themselves. NaN and anything below zero give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input, and proved in `f64` by error bounds
/// and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::sqrt(2.25_f32), 1.5);
/// ```
#[inline]
#[must_use]
pub fn sqrt<T: Real>(x: T) -> T {
    single(Sqrt, [x])
}

/// The reciprocal square root, 1/√x.
///
/// ±0 gives ±∞, and +∞ gives +0. NaN and anything below zero give NaN.
///
/// Correctly rounded: checked for every `f32`, `f16` and `bf16` input, and proved in `f64` by error bounds
/// and an exact comparison in integers. Never panics.
///
/// ```
/// assert_eq!(rootmath::rsqrt(100.0_f32), 0.1);
/// ```
#[inline]
#[must_use]
pub fn rsqrt<T: Real>(x: T) -> T {
    single(Rsqrt {}, [x])
}

/// How many terms of (1 − r)^(−1/2) − 1 = r/2 + 3r²/8 + … refine the CPU's estimate.
const fn seed_terms<S: Simd<T>, T: Width>() -> u32 {
    match (S::RSQRT_BITS + 2 >= T::DIGITS, T::BITS) {
        (true, _) => 0,
        (false, 32) => 1,
        (false, _) => 2,
    }
}

pub(super) const fn estimate_error<S: Simd<T>, T: Width>() -> f64 {
    1.0 / (1u64 << S::RSQRT_BITS) as f64
}

/// δ. An estimate's error e leaves 3e²/2 after one term and 5e³/2 after two. The roundings add u/2
/// for each of the two products in r, and u for the last sum.
pub(super) const fn seed_error<S: Simd<T>, T: Width>() -> f64 {
    let e = estimate_error::<S, T>();
    match seed_terms::<S, T>() {
        0 => e,
        1 => 1.51 * e * e + 2.1 * T::U,
        _ => 2.51 * e * e * e + 2.1 * T::U,
    }
}

/// 1/√x, within δ.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn seed<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Vector<S, T> {
    refine(x, x.rsqrt_estimate())
}

/// Improves `y`, which is as good as the CPU's estimate of 1/√x.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn refine<S: Simd<T>, T: Width>(x: Vector<S, T>, y: Vector<S, T>) -> Vector<S, T> {
    let r = (x * y).neg_mul_add(y, x.constant(T::ONE));
    let half = x.constant(T::from_f64(0.5));
    match const { seed_terms::<S, T>() } {
        0 => y,
        // Halving through the exponent field leaves the multipliers free.
        1 => y.int_sub(y.word(1 << T::FRACTION_BITS)).mul_add(r, y),
        _ => (y * r).mul_add(r.mul_add(x.constant(T::from_f64(0.375)), half), y),
    }
}

/// The relative error of [`rough_reciprocal`]: the cube of its guess's 0.0506, and the roundings.
pub(super) const RECIPROCAL_ERROR: f64 = 1.31e-4;

/// 1/x without the divider, which the root keeps busy. Negating the bit pattern nearly negates the logarithm.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn rough_reciprocal<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Vector<S, T> {
    // This offset centres the error on zero.
    let offset = (0.10102 * (1_u64 << T::FRACTION_BITS) as f64) as u64;
    let guess = x.word(2 * T::ONE.to_word() - offset).int_sub(x);
    let defect = x.neg_mul_add(guess, x.constant(T::ONE));
    guess.mul_add(defect.mul_add(defect, defect), guess)
}

/// h ≈ √x, y ≈ 1/√x, and α + β/2.
#[cfg_attr(not(unoptimized), inline(always))]
fn root_and_inverse<S: Simd<T>, T: Width>(x: Vector<S, T>) -> (Vector<S, T>, Vector<S, T>, f64) {
    // The inverse only scales a correction of about one ULP. So a few bits are enough, provided that the
    // extra lanes that fail the rounding test are cheap to decide.
    if const { !S::FUSED || S::LANES == 1 } {
        let root = x.sqrt();
        (root, x.constant(T::ONE) / root, 2.6 * T::U)
    } else if const { S::RSQRT_BITS < 11 || seed_terms::<S, T>() == 0 } {
        let root = x.sqrt();
        (root, rough_reciprocal(root), RECIPROCAL_ERROR + 2.0 * T::U)
    } else if T::BITS == 32 {
        (
            x.sqrt(),
            x.rsqrt_estimate(),
            const { estimate_error::<S, T>() + T::U },
        )
    } else {
        let y = seed(x);
        (x * y, y, const { 1.6 * seed_error::<S, T>() + T::U })
    }
}

/// The root of a double word or its reciprocal, where |`low`| ≤ `n`·u·`high`.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn root_of_double_word<S: Simd<T>, T: Width>(
    DoubleWord { high, low }: DoubleWord<S, T>,
    n: usize,
    reciprocal: bool,
) -> NewtonStep<S, T> {
    let (value, residual, slope, error) = if reciprocal {
        let y = seed(high);
        let root = if n == 0 {
            DoubleWord::product(high, y)
        } else {
            DoubleWord { high, low }.times_float(y)
        };
        let residual = root
            .low
            .neg_mul_add(y, remainder(y.constant(T::ONE), root.high, y));
        (y, residual, y, const { 1.6 * seed_error::<S, T>() })
    } else {
        let (root, y, error) = root_and_inverse(high);
        (root, remainder(high, root, root) + low, y, error)
    };
    NewtonStep {
        value,
        residual,
        slope,
        factor: 0.5,
        error: error + (9 * n + 8) as f64 * T::U,
    }
}

/// √x by multiplications and additions alone.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn root_without_divider<S: Simd<T>, T: Width>(x: Vector<S, T>) -> NewtonStep<S, T> {
    let slope = seed(x);
    let value = x * slope;
    let error = 1.6 * const { seed_error::<S, T>() } + 8.0 * T::U;
    NewtonStep {
        value,
        residual: remainder(x, value, value),
        slope,
        factor: 0.5,
        error,
    }
}

/// √x.
#[derive(Clone, Copy)]
pub struct Sqrt;

impl Function<1> for Sqrt {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [x]: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [Rounded::all(x.sqrt())]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [x]: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        [Rounded::all(x.sqrt())]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        [exact(format, x, false)]
    }

    /// The root of a p-bit number is no midpoint, and rounding it to 2p + 2 bits or more does not make it one.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn by_one_operation<S: Simd<T>, T: Width>(
        self,
        [x]: Inputs<S, T, 1>,
    ) -> Option<Inputs<S, T, 1>> {
        Some([x.sqrt()])
    }

    const HAS_ONE_REGISTER_LOOP: bool = true;

    /// One register goes to the divider, and the multipliers take the other meanwhile.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn on_pair<S: Isa + Simd<T>, T: Width>(
        self,
        [plain]: Outputs<Pair<S>, T>,
        [x]: Inputs<Pair<S>, T, 1>,
    ) -> Outputs<Pair<S>, T> {
        let Pair(s) = x.token();
        if const { !S::FUSED || seed_terms::<S, T>() == 0 } {
            return [plain];
        }
        let second = Vector::<S, T>::from_raw(s, x.raw()[1]);
        let rounded = root_without_divider(second).round();
        if !(rounded.settled & is_safe(second)).all() {
            unlikely();
            return [plain];
        }
        let value = Vector::from_raw(Pair(s), [plain.value.raw()[0], rounded.value.raw()]);
        [Rounded { value, ..plain }]
    }
}

/// 1/√x.
#[derive(Clone, Copy)]
pub struct Rsqrt;

impl NewtonRoot<1> for Rsqrt {
    const ORDER: i32 = -2;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn radicand<S: Simd<T>, T: Width>([x]: Inputs<S, T, 1>) -> Vector<S, T> {
        x
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn step<S: Simd<T>, T: Width>([x]: Inputs<S, T, 1>) -> NewtonStep<S, T> {
        let low = x.constant(T::ZERO);
        root_of_double_word(DoubleWord { high: x, low }, 0, true)
    }
}

impl Function<1> for Rsqrt {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn special<S: Simd<T>, T: Width>(self, [x]: Inputs<S, T, 1>) -> Outputs<S, T> {
        let is_negative = x.lt(x.constant(T::ZERO));
        [Rounded {
            value: is_negative.select(x.constant(T::NAN), x.constant(T::ONE) / x),
            settled: is_negative | is_special(x),
        }]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, x: Inputs<S, f32, 1>) -> impl Fast<S, f32, 1> {
        [Self::round(x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, x: Inputs<S, f64, 1>) -> impl Fast<S, f64, 1> {
        [Self::round(x)]
    }

    const HAS_STREAKS: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f32<S: Isa>(self, x: Inputs<S, f32, 1>) -> Outputs<S, f32> {
        [rescaled::middle(self, x)]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, x: Inputs<S, f64, 1>) -> Outputs<S, f64> {
        [rescaled::middle(self, x)]
    }

    fn last(self, format: Format, [x]: [f64; 1]) -> [f64; 1] {
        [exact(format, x, true)]
    }

    const INLINES_SINGLE: bool = true;
    const HAS_ONE_REGISTER_LOOP: bool = true;

    /// No `f32` has a reciprocal root near enough to a midpoint for two roundings in `f64` to matter.
    /// A test tries every significand, with an even and an odd exponent.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, _: S, [x]: [f32; 1]) -> Option<[f32; 1]> {
        Some([(1.0 / Vector::splat(Scalar, f64::from(x)).sqrt().lane(0)) as f32])
    }
}

fn exact(format: Format, x: f64, reciprocal: bool) -> f64 {
    if x > 0.0 && x < f64::INFINITY {
        let degree = 2;
        return Root { degree, reciprocal }.round(format, &Dyadic::magnitude(x));
    }
    let root = Vector::splat(Scalar, x).sqrt().lane(0);
    if reciprocal { 1.0 / root } else { root }
}

//! The angle of a point.
//!
//! # Method
//!
//! Let the *sides* a ≤ b be |x| and |y|, in order, and θ = atan(a/b). By the point's octant the result
//! is θ, π/2 − θ, π/2 + θ or π − θ, with the sign of y. With c = j/N near a/b, a table of atan c, and a
//! polynomial P,
//!
//! ```text
//! θ = atan c + t + t³·P(t²),    t = (a − c·b)/(b + c·a),    |t| ≤ 1/(2N − 1)
//! ```
//!
//! `f64` first scales very large or small sides by a power of two. `f32` is computed in `f64` lanes,
//! with c = 0 or 1 and a longer polynomial for |t| ≤ 1/2. One lane uses the table of `f64`.
//!
//! The unusual tier, [`on_axis`], settles NaN, zeros, infinities, and every a/b below 2^−7·u. Such an
//! angle rounds as π or π/2 does, or as the quotient does with ties toward zero. A result is
//! transcendental unless it is 0, so none is a midpoint.
//!
//! # Error budget
//!
//! | Tier | Computes in | Error | Derived in `cores/arc/` |
//! |---|---|---|---|
//! | Fast, `f32` | `f64` lanes | A relative 2^−36.2 | `wide.rs` |
//! | Fast, `f64` | Double words, N = 32 | 3.5u·\|t³\|, plus a relative 2^−80 | `double_word.rs` |
//! | Middle | Triple words; `f32` calls the `f64` function | 2^−74·\|t³\|, plus a relative 2^−93 | `triple_word.rs` |
//! | Last | Fixed point of up to 384 bits, N = 64, and Taylor's series | A relative 2^−370 | `fixed.rs` |

use core::f64::consts::FRAC_PI_4;

use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use crate::arith::{DoubleWord, Format, Rounded, is_within};
use crate::cores::arc;
use crate::cores::arc::double_word::{Arc, Sides};
use crate::driver::{Fast, Function, Inputs, Outputs, staged};
use crate::forms::{Real, single};
use crate::tables::for_arcs::ARCS_F64;
use crate::width::{Width, unlikely};

/// The angle of the point (x, y), in radians from −π to π, as IEEE 754 and C define it.
///
/// The result has the sign of y, zeros included. The first row that matches gives its magnitude, rounded:
///
/// | Arguments | Magnitude |
/// |---|---|
/// | Any NaN | NaN |
/// | y = ±0 | 0 if x ≥ +0, and π if x ≤ −0 |
/// | Both infinite | π/4 if x = +∞, and 3π/4 if x = −∞ |
/// | y = ±∞, or x = ±0 | π/2 |
/// | x = +∞ | 0 |
/// | x = −∞ | π |
///
/// Correctly rounded: this rests on derived error bounds, which also hold where y/x overflows or is
/// subnormal. It assumes that no angle is within a relative 2^−370 of a midpoint between two floats,
/// except for x > 0 and |y/x| < 2^−61, where an exact rule decides. Never panics.
///
/// ```
/// assert_eq!(rootmath::atan2(1.0_f64, 0.0), std::f64::consts::FRAC_PI_2);
/// assert_eq!(rootmath::atan2(-0.0_f32, -1.0), -std::f32::consts::PI);
/// ```
#[inline]
#[must_use]
pub fn atan2<T: Real>(y: T, x: T) -> T {
    single(Atan2 {}, [y, x])
}

#[derive(Clone, Copy)]
pub struct Atan2;

/// Whether a/b is below 2^−7·u, or b is zero or infinite.
#[cfg_attr(not(unoptimized), inline(always))]
fn is_flat<S: Simd<T>, T: Width>(Sides { a, b, .. }: Sides<S, T>) -> Mask<S, T> {
    let is_end = b.eq(b.constant(T::ZERO)) | b.eq(b.constant(T::INFINITY));
    (a * T::from_f64(128.0 / T::U)).lt(b) | is_end
}

/// Settles the lanes that are NaN or [flat](is_flat).
///
/// π and π/2 are more than u/4 from a midpoint, so such a quotient q cannot move them past it. Next to
/// the positive x axis, atan q is below q by less than 2^−14·u² of it, and q is either a midpoint or at
/// least u²/2·q from one. So the angle rounds as q does, except that a tie goes down.
#[cfg_attr(not(unoptimized), inline(always))]
fn on_axis<S: Simd<T>, T: Width>(y: Vector<S, T>, x: Vector<S, T>) -> Rounded<S, T> {
    let (sides, zero, one) = (Sides::new(y, x), y.constant(T::ZERO), y.constant(T::ONE));
    let diagonal = (one + one) - (one | x.sign_bit());
    let is_diagonal = sides.a.eq(y.constant(T::INFINITY));
    let eighths = is_diagonal.select(diagonal, sides.nearest_axis(x));
    let quotient = sides.a.eq(zero).select(zero, ties_down(sides.a, sides.b));
    let magnitude = eighths
        .eq(zero)
        .select(quotient, eighths * T::from_f64(FRAC_PI_4));
    let is_nan = y.unordered(x);
    Rounded {
        value: is_nan.select(y.constant(T::NAN), magnitude | y.sign_bit()),
        settled: is_nan | is_flat(sides),
    }
}

/// a/b to nearest, with ties rounded down. A quotient can be a tie only between subnormals.
#[cfg_attr(not(unoptimized), inline(always))]
fn ties_down<S: Simd<T>, T: Width>(a: Vector<S, T>, b: Vector<S, T>) -> Vector<S, T> {
    let (quotient, zero) = (a / b, a.constant(T::ZERO));
    let is_small = quotient.gt(zero) & quotient.le(a.constant(T::power_of_two(1 - T::BIAS)));
    if !is_small.any() {
        return quotient;
    }
    // The midpoint below it, in units of the least subnormal. As a ≤ 4, the two scales that make up
    // for that unit keep the product in range.
    let units = a.constant(T::power_of_two(T::FRACTION_BITS as i32));
    let midpoint = quotient.int_add(units) - units - T::from_f64(0.5);
    let product = DoubleWord::product(midpoint, b * T::power_of_two(-26 - T::FRACTION_BITS as i32));
    let is_tie = product.high.eq(a * T::power_of_two(T::BIAS - 27)) & product.low.eq(zero);
    (is_small & is_tie).select(quotient.int_sub(a.word(1)), quotient)
}

/// The reduced angle. It is NaN in some of the lanes that [`on_axis`] settles.
#[cfg_attr(not(unoptimized), inline(always))]
fn reduce<S: Simd<f64>>(y: Vector<S, f64>, x: Vector<S, f64>) -> Arc<S, f64, 32> {
    let mut sides = Sides::new(y, x);
    let (Sides { a, b, .. }, least) = (sides, y.constant(f64::power_of_two(-300)));
    // Subtracting 1 from the bits of zero gives a NaN, so a = 0 does not count as too small.
    let is_moderate = is_within(b, (-300, 300)) & !a.int_sub(a.word(1)).lt(least);
    if !is_moderate.all() {
        unlikely();
        let (up, down) = (f64::power_of_two(700), f64::power_of_two(-700));
        let extreme = b.lt(least).select(b.constant(up), b.constant(down));
        let scale = is_within(b, (-300, 300)).select(b.constant(1.0), extreme);
        sides.a = is_flat(sides).select(a.constant(f64::NAN), a) * scale;
        sides.b = b * scale;
    }
    Arc::of_point(sides, x)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn signed<S: Simd<f64>>(rounded: Rounded<S, f64>, y: Vector<S, f64>) -> Rounded<S, f64> {
    let value = rounded.value.abs();
    Rounded { value, ..rounded }.or_sign_of(y)
}

impl Function<2> for Atan2 {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f32<S: Isa>(self, [y, x]: Inputs<S, f32, 2>) -> impl Fast<S, f32, 2> {
        [arc::wide::atan2(y, x).round(y.token())]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_f64<S: Isa>(self, [y, x]: Inputs<S, f64, 2>) -> impl Fast<S, f64, 2> {
        let arc = reduce(y, x);
        staged(
            #[cfg_attr(not(unoptimized), inline(always))]
            move |[y, _]| [signed(arc.enclosure(&ARCS_F64.atan).bracket().settle(), y)],
        )
    }

    /// These rules are not [`special`](Function::special), as they round to the lanes' own type.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f32<S: Isa>(
        self,
        [fast]: Outputs<S, f32>,
        [y, x]: Inputs<S, f32, 2>,
    ) -> Outputs<S, f32> {
        [fast.or(on_axis(y, x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual_f64<S: Isa>(
        self,
        [fast]: Outputs<S, f64>,
        [y, x]: Inputs<S, f64, 2>,
    ) -> Outputs<S, f64> {
        [fast.or(on_axis(y, x))]
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle_f64<S: Isa>(self, [y, x]: Inputs<S, f64, 2>) -> Outputs<S, f64> {
        [signed(arc::triple_word::of_point(reduce(y, x)).round(), y)]
    }

    fn last(self, format: Format, [y, x]: [f64; 2]) -> [f64; 1] {
        [arc::fixed::atan2(format, y, x)]
    }

    const INLINES_SINGLE: bool = true;
    const HAS_ONE_REGISTER_LOOP: bool = true;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn single_f32<S: Isa>(self, s: S, [y, x]: [f32; 2]) -> Option<[f32; 1]> {
        let angle = arc::wide::atan2(Vector::splat(s, y), Vector::splat(s, x)).round_single()?;
        (angle.abs() > f32::MIN_POSITIVE).then_some([angle])
    }

    const HAS_TIE_RULE: bool = true;

    /// A quotient of two `bf16` is a midpoint of the subnormals, or more than an `f32` ULP from one.
    /// The angle is a little less than the quotient.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn tie_excess<S: Isa>(self, midpoint: Vector<S, f32>, _: Inputs<S, f32, 2>) -> Rounded<S, f32> {
        Rounded::all(midpoint.constant(-1.0))
            .only(midpoint.abs().lt(midpoint.constant(f32::MIN_POSITIVE)))
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use cpumath_simd::vector::{Pair, Scalar};
    use ulp_check::{Distribution, Function, oracle, same_value};

    use super::*;
    use crate::arith::Approximate;
    use crate::cores::arc::fixed::Angle;
    use crate::driver::Function as _;
    use crate::tables::for_arcs::ATAN_LONG;
    use crate::testing::{
        Budget, Fused, Long, Probe, Tested, aligned, budgets, check_last_tier, each_kind, inputs,
        share_of_slack,
    };

    const FUNCTION: Function = Function::Atan2;

    fn points<T: Tested>() -> impl Iterator<Item = (T, T)> {
        let all = inputs::<T>(FUNCTION, Distribution::ALL, 1000);
        all.into_iter().map(|point| (point[0], point[1]))
    }

    fn is_on_axis<T: Width>(y: T, x: T) -> bool
    where
        Scalar: Simd<T>,
    {
        let [y, x] = [y, x].map(|side| Vector::splat(Scalar, side));
        on_axis(y, x).settled.all()
    }

    fn arc<S: Simd<f64>>(s: S, y: f64, x: f64) -> Arc<S, f64, 32> {
        aligned(
            reduce(Vector::splat(s, y), Vector::splat(s, x)),
            &ARCS_F64.atan,
            y,
        )
    }

    #[test]
    fn every_tier_keeps_its_bound() {
        let mut probe = Probe::new("atan2 f32 in f64 lanes", 0.1);
        for (y, x) in points::<f32>().filter(|(y, x)| y.is_finite() && x.is_finite() && *y != 0.0) {
            let claims =
                each_kind!(s => arc::wide::atan2(Vector::splat(s, y), Vector::splat(s, x)));
            let (exact, budget) = (oracle::exact(FUNCTION, &[y, x], 0), 2_f64.powf(-36.25));
            probe.check(&(y, x), exact, Budget::Relative(budget), claims);
        }
        let (mut fast, mut worst) = (Probe::new("atan2 in double words of f64", 0.2), 0.0_f64);
        let (mut middle, f) = (Probe::new("atan2 in triple words", 0.1), &ARCS_F64.atan);
        for (y, x) in points::<f64>().filter(|&(y, x)| !is_on_axis(y, x)) {
            let exact = oracle::exact(FUNCTION, &[y, x], 0);
            let claims = each_kind!(s => arc(s, y, x).enclosure(f));
            fast.check(&(y, x), exact, Budget::Relative(2_f64.powi(-82)), claims);
            let claims = each_kind!(s => arc::triple_word::of_point(arc(s, y, x)));
            let budget = Budget::Relative(budgets::arc(exact.round(), f, &ATAN_LONG));
            middle.check(&(y, x), exact, budget, claims);
            let angle = Angle::of_point(y, x);
            worst = worst.max(share_of_slack::<2>(&angle).max(share_of_slack::<3>(&angle)));
        }
        assert!((0.01..1.0).contains(&worst), "{worst} of the slack");
        check_last_tier::<f32, 2>(FUNCTION, Atan2);
        check_last_tier::<f64, 2>(FUNCTION, Atan2);
    }

    #[test]
    fn all_384_bits_of_the_last_tier_are_right() {
        for (y, x) in points::<f64>()
            .filter(|&(y, x)| !is_on_axis(y, x))
            .step_by(41)
        {
            let long = Angle::of_point(y, x).approximate();
            let share = Long::from(y).atan2(x).share_of_slack(long);
            assert!(share < 1.0, "atan2({y:e}, {x:e}): {share}");
        }
    }

    /// Quotients of (k + 1/2) least subnormals and their neighbours, up to the least normal number.
    fn near_ties<T: Tested>() -> Vec<(T, T)> {
        let (least, top) = (T::from_word(1).to_f64(), (1_u64 << T::DIGITS) as f64);
        let mut all = Vec::new();
        for odd in [1.0, 3.0, 5.0, 7.0, 1023.0, top - 3.0, top - 1.0] {
            for scale in [1.0, 3.0, 2_f64.powi(60), 2_f64.powi(T::BIAS - 1)] {
                let y = T::from_f64(scale * least * odd).to_word();
                let around = [y - 1, y, y + 1].map(T::from_word);
                all.extend(around.map(|y| (y, T::from_f64(2.0 * scale))));
            }
        }
        all
    }

    fn check_rules<T: Tested>()
    where
        Scalar: Simd<T>,
        Fused: Simd<T>,
    {
        let ties = near_ties::<T>();
        assert!(ties.iter().all(|&(y, x)| is_on_axis(y, x)));
        for (y, x) in points().filter(|&(y, x)| is_on_axis(y, x)).chain(ties) {
            let results = [
                on_axis(Vector::splat(Scalar, y), Vector::splat(Scalar, x))
                    .value
                    .lane(0),
                on_axis(Vector::splat(Fused, y), Vector::splat(Fused, x))
                    .value
                    .lane(0),
                T::from_f64(Atan2.last(Format::of::<T>(), [y.to_f64(), x.to_f64()])[0]),
            ];
            let expected = oracle::rounded(FUNCTION, &[y, x], 0);
            let is_right = results.iter().all(|&result| same_value(result, expected));
            assert!(is_right, "atan2({y:?}, {x:?}) gave {results:?}");
        }
    }

    #[test]
    fn a_point_next_to_an_axis_follows_the_rules_and_a_tie_goes_down() {
        check_rules::<f32>();
        check_rules::<f64>();
    }

    #[test]
    fn a_tie_goes_down_in_bf16() {
        let (bf16, least) = (Format::new(8, 127), 2_f64.powi(-133));
        for (odd, below) in [(1.0, 0.0), (3.0, 1.0), (5.0, 2.0), (255.0, 127.0)] {
            assert_eq!(Atan2.last(bf16, [odd * least, 2.0]), [below * least]);
        }
    }

    #[test]
    fn grids_and_random_bits_stay_in_the_inline_tiers() {
        let grid = (-30..=30).flat_map(|y| (-30..=30).map(move |x| [y, x].map(f64::from)));
        let scatter =
            |i: u64| f64::from_bits(i.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_pow(3));
        let bits = (0..4000).map(|i| [2 * i, 2 * i + 1].map(scatter));
        let left = grid.chain(bits).filter(|point| {
            let [y, x] = point.map(|side| Vector::splat(Pair(Fused), side));
            let [first] = Atan2.fast_f64([y, x]).finish([y, x]);
            !first.or(on_axis(y, x)).settled.all()
        });
        assert!(left.count() <= 4);
    }
}

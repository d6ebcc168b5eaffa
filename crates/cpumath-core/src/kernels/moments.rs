//! The mean and the variance.
//!
//! # Error budget
//!
//! Let c = 73 + log₂ n, which covers a sum and the rounding of its terms. The mean m is within
//! c·u·Σ|x|/n of the true one, μ. With δ = m − μ, the mean square about m is σ² + δ², and has a relative
//! error of c·u.
//!
//! If |m| ≤ 32 root mean squares, δ² is below 2u·σ², and that is the variance. Otherwise the mean of
//! x − m gives δ within c·u·√(σ² + δ²), and δ² is subtracted. Where δ ≤ σ/4 the relative error is then
//! below 1.6c·u. Where it is not, m moves by δ, to within a rounding of μ, and the step is repeated. The
//! data are floats, so now δ ≤ σ up to that error, and the relative error is below 4.9c·u.

use core::sync::atomic::AtomicBool;

use super::enter::{enter, outline};
use super::extremes::max_abs_diff;
use super::label;
use super::operands::Centred;
use super::overflow::{is_finite, recover};
use super::sums::signed;
use super::tree;
use crate::vector::Lanes;
use crate::{Element, Float};

/// Σx/n, or `None` if x is empty.
#[doc = example!("assert_eq!(kernels::mean(Scalar, &[3.0f32, -4.0]), Some(-0.5));")]
#[inline(always)]
pub fn mean<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> Option<T::Wide> {
    enter!(s, checked_mean(s, x))
}

#[inline(always)]
fn checked_mean<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> Option<T::Wide> {
    if x.is_empty() {
        return None;
    }
    let total = tree::sum(s, label::sum, x, signed::<S, _, &[T]>());
    let mean = if is_finite(total) {
        divided(total, x)
    } else {
        mean_of_huge(s, x)
    };
    let first = x[0].widen();
    // The mean of equal elements is exactly their value, even where their sum was rounded.
    let is_near = (mean - first).magnitude() <= first.magnitude() * Float::power_of_two(-16);
    Some(if is_near && is_constant(s, first, x) {
        first
    } else {
        mean
    })
}

#[inline(never)]
fn is_constant<S: Lanes<T::Wide>, T: Element>(s: S, first: T::Wide, x: &[T]) -> bool {
    x[x.len() / 2].widen() == first
        && outline!(s, label::mean, max_abs_diff(s, first, x)) == Float::ZERO
}

#[inline(always)]
fn divided<T: Element>(total: T::Wide, x: &[T]) -> T::Wide {
    Float::from_f64(total.to_f64() / x.len() as f64)
}

/// The mean of data whose plain sum is not finite.
#[cold]
#[inline(never)]
fn mean_of_huge<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> T::Wide {
    // An infinity or a NaN in the data is the mean, as it is the sum. Only an overflow sets the flag.
    let overflowed = AtomicBool::new(false);
    let total = recover(s, x, Some(&overflowed));
    if !overflowed.into_inner() {
        return total;
    }
    let total = recover(s, x, None);
    if is_finite(total) {
        return divided(total, x);
    }
    let factor = T::Wide::power_of_two(-64);
    let scaled = T::Wide::from_f64(moments(s, x, Float::ZERO, factor)[0]);
    if is_finite(scaled) && !is_finite(scaled / factor) {
        // Rounding alone has taken it past the largest number.
        let sign = scaled.to_word() & T::Wide::SIGN_BIT;
        return Float::from_word((T::Wide::INFINITY.to_word() - 1) | sign);
    }
    scaled / factor
}

/// Σ(x − mean)²/n, or `None` if x is empty.
#[doc = example!("assert_eq!(kernels::variance(Scalar, &[3.0f32, -4.0]), Some(12.25));")]
#[inline(always)]
pub fn variance<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> Option<T::Wide> {
    let mean = outline!(s, label::mean, checked_mean(s, x))?;
    if !is_finite(mean) {
        return Some(Float::NAN);
    }
    let squares = tree::sum(s, label::variance, Centred(x, mean), inlined!(|d| d * d));
    let square = squares.to_f64() / x.len() as f64;
    let is_centred = mean.to_f64() * mean.to_f64() / 1024.0 <= square;
    Some(Float::from_f64(if is_centred && square.is_finite() {
        square
    } else {
        corrected(s, x, mean, square.is_finite())
    }))
}

/// The variance by the corrected two-pass method, for a large mean or squares that overflowed.
#[inline(never)]
fn corrected<S: Lanes<T::Wide>, T: Element>(
    s: S,
    x: &[T],
    mean: T::Wide,
    is_in_range: bool,
) -> f64 {
    // Scaling loses nothing that counts: a difference is at least an ULP of the mean, or tiny beside another.
    let factor = if is_in_range {
        1.0
    } else {
        f64::power_of_two(-48)
    };
    let [mut offset, mut square] = moments(s, x, mean, Float::from_f64(factor));
    if 17.0 * offset * offset > square && square.is_finite() {
        let nearer = mean + Float::from_f64(offset / factor);
        [offset, square] = moments(s, x, nearer, Float::from_f64(factor));
    }
    if square.is_finite() {
        (square - offset * offset).max(0.0) / (factor * factor)
    } else {
        square
    }
}

/// The means of d and of d², for d = (x − `centre`)·`factor`.
#[inline(never)]
fn moments<S: Lanes<T::Wide>, T: Element>(
    s: S,
    x: &[T],
    centre: T::Wide,
    factor: T::Wide,
) -> [f64; 2] {
    let sums = tree::long_sums(
        s,
        label::variance,
        Centred(x, centre),
        inlined!(move |d| [d * factor, (d * factor) * (d * factor)]),
    );
    sums.map(|sum| sum.to_f64() / x.len() as f64)
}

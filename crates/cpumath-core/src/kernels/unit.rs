//! Kernels that divide by a vector's length, and so must keep its square in range.
//!
//! Both try the plain sums first. If a sum of squares overflowed, or is so small that underflow may
//! have cost it accuracy, they start again on the data scaled by a power of two.

use super::enter::outline;
use super::extremes::max_abs;
use super::label;
use super::map::{map, map_long};
use super::overflow::is_finite;
use super::rows::column;
use super::sums::sum_sq;
use super::tree;
use crate::shape::check_lengths;
use crate::vector::{Lanes, Pair, Scalar, Vector};
use crate::{Element, Float, MatrixMut};

/// The longest vector that is summed without vector loads.
const FEW: usize = 8;

/// From this length on, the divider is slower than the multipliers.
const LONG: usize = 128;

/// The cosine of the angle between x and y: Σx·y / √(Σx²·Σy²).
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// assert_eq!(kernels::cosine_similarity(Scalar, &[3.0f32, -4.0], &[-6e30, 8e30]), -1.0);
/// ```
#[inline(always)]
pub fn cosine_similarity<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T], y: &[T]) -> T::Wide {
    check_lengths(("x", x.len()), ("y", y.len()));
    let [xy, xx, yy] = tree::sums(
        s,
        label::cosine_similarity,
        (x, y),
        #[inline(always)]
        |(x, y)| [x * y, x * x, y * y],
    );
    if is_safe(xx) && is_safe(yy) {
        cosine([xy, xx, yy])
    } else if Float::is_nan(xx + yy) {
        Float::NAN
    } else {
        scaled_cosine(s, x, y)
    }
}

/// Divides d by its Euclidean length.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [3.0f32, 4.0];
/// kernels::normalize(Scalar, &mut d);
/// assert_eq!(d, [0.6, 0.8]);
/// ```
#[inline(always)]
pub fn normalize<S: Lanes<T>, T: Float>(s: S, d: &mut [T]) {
    let squares = if d.len() <= FEW {
        few_squares(d)
    } else {
        sum_sq(s, d)
    };
    let length = if is_safe(squares) {
        sqrt(squares)
    } else if squares.is_nan() {
        squares
    } else if let Some(length) = scaled_length(s, d) {
        length
    } else {
        return;
    };
    if const { S::FUSED } && d.len() >= LONG && is_safe(squares) {
        return divide_by_multiplying(s, length, d);
    }
    // Not a product with the reciprocal, whose second rounding takes an axis vector off ±1.
    map(
        s,
        [],
        [d],
        #[inline(always)]
        move |[], [d]| [d / length],
    );
}

/// d /= `length`, with the bits of a division. One fused correction of the product with the rounded
/// reciprocal gives those, unless something underflows: Brisebarre, Muller and Raina, *Accelerating correctly
/// rounded floating-point division when the divisor is known in advance*, 2004.
#[inline(never)]
fn divide_by_multiplying<S: Lanes<T>, T: Float>(s: S, length: T, d: &mut [T]) {
    let inverse = T::ONE / length;
    let least = T::power_of_two(5 + 2 * T::FRACTION_BITS as i32 - T::BIAS) * (length + T::ONE);
    outline(
        s,
        label::normalize,
        #[inline(always)]
        move || {
            map_long::<_, T, T, 0, 1>(
                Pair(s),
                [],
                [d],
                #[inline(always)]
                move |[], [d]| {
                    // The float just below a zero's magnitude is a NaN.
                    if d.abs().int_sub(d.word(1)).lt(d.constant(least)).any() {
                        return [d / length];
                    }
                    let rough = d * inverse;
                    [rough
                        .mul_sub(d.constant(length), d)
                        .neg_mul_add(d.constant(inverse), rough)]
                },
            )
        },
    );
}

/// [`normalize`] on each row.
///
/// ```
/// # use cpumath_core::{MatrixMut, kernels, vector::Scalar};
/// let mut d = [3.0f32, 4.0, 0.0, -2.0];
/// kernels::normalize_rows(Scalar, MatrixMut::new(&mut d, 2, 2).unwrap());
/// assert_eq!(d, [0.6, 0.8, 0.0, -1.0]);
/// ```
#[inline(always)]
pub fn normalize_rows<S: Lanes<T>, T: Float>(s: S, m: MatrixMut<'_, T>) {
    let rows = m.rows();
    match (m.cols(), m.stride()) {
        (0, _) => {}
        (2, 2) => unit_points::<S, T, 2>(s, &mut m.data[..2 * rows]),
        (3, 3) => unit_points::<S, T, 3>(s, &mut m.data[..3 * rows]),
        (4, 4) => unit_points::<S, T, 4>(s, &mut m.data[..4 * rows]),
        _ => one_by_one(s, m),
    }
}

#[inline(always)]
fn one_by_one<S: Lanes<T>, T: Float>(s: S, mut m: MatrixMut<'_, T>) {
    let m = &mut m;
    outline(
        s,
        label::normalize,
        #[inline(always)]
        move || {
            for r in 0..m.rows() {
                normalize(s, m.row_mut(r));
            }
        },
    )
}

/// Packed rows of `C` ≤ 4 columns, with one row's length in each lane.
#[inline(always)]
fn unit_points<S: Lanes<T>, T: Float, const C: usize>(s: S, data: &mut [T]) {
    outline(
        s,
        label::normalize,
        #[inline(always)]
        move || {
            let (width, zero) = (Vector::<S, T>::LANES, Vector::splat(s, T::ZERO));
            let (least, most) = safe_range();
            let mut batches = data.chunks_exact_mut(C * width);
            for cells in &mut batches {
                let mut packed = [zero; C];
                for c in 0..C {
                    packed[c] = Vector::load(s, &cells[c * width..]);
                }
                // Adding −0 costs nothing.
                let (mut squares, mut bits) = ([-zero; 4], zero);
                for c in 0..C {
                    let x = column(&packed, c);
                    (squares[c], bits) = (x * x, bits | x);
                }
                let mut total = (squares[0] + squares[2]) + (squares[1] + squares[3]);
                let is_safe = total.ge(zero.constant(least)) & total.le(zero.constant(most));
                if !is_safe.all() {
                    // Rows of zeros and rows with a NaN are common enough to stay on vectors.
                    let is_zero = bits.eq(zero);
                    if !(is_safe | is_zero | total.is_nan()).all() {
                        one_by_one(s, MatrixMut::known(cells, width, C, C));
                        continue;
                    }
                    total = is_zero.select(zero.constant(T::ONE), total);
                }
                let lengths = total.sqrt();
                for c in 0..C {
                    let divisors = Vector::from_fn(
                        s,
                        #[inline(always)]
                        |i| lengths.lane((c * width + i) / C),
                    );
                    (packed[c] / divisors).store(&mut cells[c * width..]);
                }
            }
            let rest = batches.into_remainder();
            let rows = rest.len() / C;
            one_by_one(s, MatrixMut::known(rest, rows, C, C));
        },
    )
}

/// The length of d, after scaling d where that is needed to make it a normal number. It is NaN if an
/// element is not finite, and `None` for zeros.
#[cold]
#[inline(never)]
fn scaled_length<S: Lanes<T>, T: Float>(s: S, d: &mut [T]) -> Option<T> {
    let factor = rescaling(s, d)?;
    if factor.is_nan() {
        return Some(factor);
    }
    let length = sqrt(scaled_sums(s, d, d, factor, factor)[1]);
    // Scaling up is exact. Scaling down rounds, so it goes only so far that the elements which it
    // touches have a quotient of zero anyway.
    let applied = if factor > T::ONE {
        factor
    } else if is_finite(length / factor) {
        return Some(length / factor);
    } else {
        T::power_of_two(-64)
    };
    for d in d {
        *d *= applied;
    }
    Some(length * (applied / factor))
}

/// [`sum_sq`] of at most [`FEW`] elements. Scalar loads take fresh data straight from the stores
/// that wrote it, whereas a masked load waits until those reach the cache.
#[inline(always)]
fn few_squares<T: Float>(x: &[T]) -> T {
    let square = |i| x.get(i).map_or(T::ZERO, |&x: &T| x * x);
    let [a, b, c, d] = [0, 1, 2, 3].map(|i| square(i) + square(i + FEW / 2));
    (a + c) + (b + d)
}

#[cold]
#[inline(never)]
fn scaled_cosine<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T], y: &[T]) -> T::Wide {
    match (rescaling(s, x), rescaling(s, y)) {
        (Some(factor), _) | (_, Some(factor)) if factor.is_nan() => factor,
        (Some(a), Some(b)) => cosine(scaled_sums(s, x, y, a, b)),
        _ => Float::ZERO,
    }
}

/// The cosine's three sums for a·x and b·y.
#[inline(always)]
fn scaled_sums<S: Lanes<T::Wide>, T: Element>(
    s: S,
    x: &[T],
    y: &[T],
    a: T::Wide,
    b: T::Wide,
) -> [T::Wide; 3] {
    tree::long_sums(
        s,
        label::cosine_similarity,
        (x, y),
        #[inline(always)]
        move |(x, y)| {
            let (x, y) = (x * a, y * b);
            [x * y, x * x, y * y]
        },
    )
}

/// One root of the product, so that a vector's cosine with itself is exactly 1.
#[inline(always)]
fn cosine<T: Float>([xy, xx, yy]: [T; 3]) -> T {
    T::from_f64((xy.to_f64() / sqrt(xx.to_f64() * yy.to_f64())).clamp(-1.0, 1.0))
}

/// Whether underflow in the terms of a sum of squares was negligible, and two such sums can be
/// multiplied in `f64`.
#[inline(always)]
fn is_safe<T: Float>(squares: T) -> bool {
    let (least, most) = safe_range();
    least <= squares && squares <= most
}

#[inline(always)]
fn safe_range<T: Float>() -> (T, T) {
    let least = T::power_of_two((2 * T::FRACTION_BITS as i32 + 16 - T::BIAS).max(-500));
    (least, T::power_of_two((T::BIAS - 2).min(500)))
}

/// The power of two that brings a vector's largest magnitude near 1. It is NaN if that is not
/// finite, and `None` if it is zero.
#[inline(never)]
fn rescaling<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> Option<T::Wide> {
    let largest = outline(
        s,
        label::overflow_scan,
        #[inline(always)]
        move || max_abs(s, x),
    );
    let bias = T::Wide::BIAS;
    let exponent = (largest.to_word() >> T::Wide::FRACTION_BITS) as i32 - bias;
    let factor = Float::power_of_two((-exponent).max(1 - bias));
    (largest != Float::ZERO).then_some(if exponent > bias { Float::NAN } else { factor })
}

#[inline(always)]
fn sqrt<T: Float>(x: T) -> T {
    Vector::splat(Scalar, x).sqrt().lane(0)
}

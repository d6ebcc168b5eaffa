//! Dividing a vector, or each row of a matrix, by its length.

use super::enter::outline;
use super::label;
use super::map::{map, map_long};
use super::overflow::is_finite;
use super::rows::column;
use super::squares::{is_safe, rescaling, safe_range, scaled_sums, sqrt};
use super::sums::sum_sq;
use crate::vector::{Lanes, Pair, Vector};
use crate::{Float, MatrixMut};

/// The longest vector that is summed without vector loads.
const FEW: usize = 8;

/// From this length on, division is slower than multiplying by the reciprocal and correcting.
const LONG: usize = 128;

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
    // A plain product with the reciprocal rounds twice, and would not give ±1 for a vector along an axis.
    map(s, [], [d], inlined!(move |[], [d]| [d / length]));
}

/// d /= `length`, with the bits of a division. One fused correction of the product with the rounded
/// reciprocal gives those, unless something underflows: Brisebarre, Muller and Raina, *Accelerating correctly
/// rounded floating-point division when the divisor is known in advance*, 2004.
#[inline(never)]
fn divide_by_multiplying<S: Lanes<T>, T: Float>(s: S, length: T, d: &mut [T]) {
    let inverse = T::ONE / length;
    let least = T::power_of_two(5 + 2 * T::FRACTION_BITS as i32 - T::BIAS) * (length + T::ONE);
    outline!(s, label::normalize, {
        map_long::<_, T, T, 0, 1>(
            Pair(s),
            [],
            [d],
            #[inline(always)]
            move |[], [d]| {
                // Tiny elements need the division, but zeros do not: their word minus one is a NaN, which fails the test.
                if d.abs().int_sub(d.word(1)).lt(d.constant(least)).any() {
                    return [d / length];
                }
                let rough = d * inverse;
                [rough
                    .mul_sub(d.constant(length), d)
                    .neg_mul_add(d.constant(inverse), rough)]
            },
        )
    });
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
    // Rebuilt field by field, as a plain copy would defeat store forwarding.
    let mut m = m.reborrow();
    outline!(s, label::normalize, {
        for r in 0..m.rows() {
            normalize(s, m.row_mut(r));
        }
    })
}

/// Rows of `C` ≤ 4 columns with no gap between them, one row's length to a lane.
#[inline(never)]
fn unit_points<S: Lanes<T>, T: Float, const C: usize>(s: S, data: &mut [T]) {
    outline!(s, label::normalize, {
        let (width, zero) = (Vector::<S, T>::LANES, Vector::splat(s, T::ZERO));
        let (least, most) = safe_range();
        let mut batches = data.chunks_exact_mut(C * width);
        for cells in &mut batches {
            let mut packed = [zero; C];
            for c in 0..C {
                packed[c] = Vector::load(s, &cells[c * width..]);
            }
            // The compiler removes additions of −0.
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
                    one_by_one(s, MatrixMut::fitting(cells, width, C, C));
                    continue;
                }
                total = is_zero.select(zero.constant(T::ONE), total);
            }
            let lengths = total.sqrt();
            for c in 0..C {
                let divisors = Vector::from_fn(s, inlined!(|i| lengths.lane((c * width + i) / C)));
                (packed[c] / divisors).store(&mut cells[c * width..]);
            }
        }
        let rest = batches.into_remainder();
        let rows = rest.len() / C;
        one_by_one(s, MatrixMut::fitting(rest, rows, C, C));
    })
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
    // Scaling up is exact. Scaling down can round, so it is limited to 2^−64: any element that
    // this rounds has a quotient of zero anyway.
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

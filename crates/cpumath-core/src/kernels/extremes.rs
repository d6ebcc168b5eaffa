//! The least and greatest elements. These are exact, so any order gives the same answer.

use super::enter::{apart, enter};
use super::operands::{Centred, Operands, keep_first};
use crate::vector::{Lanes, Mask, Vector};
use crate::{Element, Float};

/// Independent running extremes, to hide the latency of each step.
const UNROLL: usize = 4;
/// `argmin` and `argmax` find the best stretch of this many elements, then search only that one.
const STRETCH: usize = 2048;

/// The largest |x|.
#[doc = example!("assert_eq!(kernels::max_abs(Scalar, &[3.0f32, -4.0]), 4.0);")]
#[inline(always)]
pub fn max_abs<S: Lanes<T::Wide>, T: Element>(s: S, x: &[T]) -> T::Wide {
    largest_magnitude(s, x)
}

/// The largest |x − m|.
#[doc = example!("assert_eq!(kernels::max_abs_diff(Scalar, 1.0, &[3.0f32, -4.0]), 5.0);")]
#[inline(always)]
pub fn max_abs_diff<S: Lanes<T::Wide>, T: Element>(s: S, m: T::Wide, x: &[T]) -> T::Wide {
    largest_magnitude(s, Centred(x, m))
}

/// The least element, or `None` if there is none.
#[doc = example!("assert_eq!(kernels::min(Scalar, &[3.0f32, -4.0]), Some(-4.0));")]
#[inline(always)]
pub fn min<S: Lanes<T>, T: Float>(s: S, x: &[T]) -> Option<T> {
    (!x.is_empty()).then(|| enter!(s, extreme::<S, T, false>(s, x)))
}

/// The index of the least element, or `None` if there is none.
#[doc = example!("assert_eq!(kernels::argmin(Scalar, &[3.0f32, -4.0]), Some(1));")]
#[inline(always)]
pub fn argmin<S: Lanes<T>, T: Float>(s: S, x: &[T]) -> Option<usize> {
    position::<S, T, false>(s, x)
}

/// The greatest element, or `None` if there is none.
#[doc = example!("assert_eq!(kernels::max(Scalar, &[3.0f32, -4.0]), Some(3.0));")]
#[inline(always)]
pub fn max<S: Lanes<T>, T: Float>(s: S, x: &[T]) -> Option<T> {
    (!x.is_empty()).then(|| enter!(s, extreme::<S, T, true>(s, x)))
}

/// The index of the greatest element, or `None` if there is none.
#[doc = example!("assert_eq!(kernels::argmax(Scalar, &[3.0f32, -4.0]), Some(0));")]
#[inline(always)]
pub fn argmax<S: Lanes<T>, T: Float>(s: S, x: &[T]) -> Option<usize> {
    position::<S, T, true>(s, x)
}

#[inline(always)]
fn largest_magnitude<S: Lanes<T>, T: Float, O>(s: S, operands: O) -> T
where
    O: Operands<T, Loaded<S> = Vector<S, T>>,
{
    enter!(s, {
        let width = Vector::<S, T>::LANES;
        let mut best = [Vector::splat(s, T::ZERO); UNROLL];
        let mut nan = best[0].is_nan();
        let (mut head, mut rest);
        rest = operands;
        while rest.len() >= UNROLL * width {
            (head, rest) = rest.split_at(UNROLL * width);
            if const { T::BITS == 64 && size_of::<Vector<S, T>>() < 64 } {
                // Only AVX-512 has a maximum of 64-bit integers. Elsewhere the floating-point maximum,
                // with a separate test for NaNs, is faster than a comparison and a blend.
                for n in [0, 2] {
                    let a = head.split_at(n * width).1.load(s).abs();
                    let b = head.split_at((n + 1) * width).1.load(s).abs();
                    best[n] = a.max(best[n]);
                    best[n + 1] = b.max(best[n + 1]);
                    nan = nan | a.unordered(b);
                }
                continue;
            }
            for n in 0..UNROLL {
                best[n] = best[n].max_magnitude(head.split_at(n * width).1.load(s).abs());
            }
        }
        if nan.any() {
            return T::NAN;
        }
        let mut best = best[0]
            .max_magnitude(best[1])
            .max_magnitude(best[2].max_magnitude(best[3]));
        while rest.len() >= width {
            (head, rest) = rest.split_at(width);
            best = best.max_magnitude(head.load(s).abs());
        }
        if rest.len() > 0 {
            best = best.max_magnitude(rest.load_partial(s).abs());
        }
        best.fold(inlined!(|a, b| a.max_magnitude(b)))
    })
}

/// The better of two numbers, with −0 below +0.
///
/// The least of some numbers is negative if any is, and the greatest only if all are. So `|` or `&`
/// of their bits has the right sign, which `min` and `max` lose between zeros.
#[derive(Clone, Copy)]
struct Best<S: Lanes<T>, T: Float, const MAX: bool> {
    value: Vector<S, T>,
    sign: Vector<S, T>,
}

impl<S: Lanes<T>, T: Float, const MAX: bool> Best<S, T, MAX> {
    #[inline(always)]
    fn of(x: Vector<S, T>) -> Self {
        Self { value: x, sign: x }
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        if MAX {
            Self {
                value: self.value.max(other.value),
                sign: self.sign & other.sign,
            }
        } else {
            Self {
                value: self.value.min(other.value),
                sign: self.sign | other.sign,
            }
        }
    }

    #[inline(always)]
    fn finish(self) -> T {
        let value = self
            .value
            .fold(inlined!(|a, b| Self::of(a).join(Self::of(b)).value));
        if value != T::ZERO {
            return value;
        }
        let negative = self.sign.constant(T::ZERO).int_gt(self.sign);
        if if MAX { negative.all() } else { negative.any() } {
            -T::ZERO
        } else {
            T::ZERO
        }
    }
}

/// The least or greatest element of a slice that is not empty.
#[inline(always)]
fn extreme<S: Lanes<T>, T: Float, const MAX: bool>(s: S, x: &[T]) -> T {
    apart!(s, {
        let width = Vector::<S, T>::LANES;
        // Seeing an element twice does no harm, so the last register overlaps the others.
        let last = match x.len().checked_sub(width) {
            Some(start) => Vector::load(s, &x[start..]),
            None => keep_first(x.len(), Vector::load_partial(s, x), x[0]),
        };
        let (mut best, mut nan) = (Best::<S, T, MAX>::of(last), last.is_nan());
        let mut rest = x;
        while rest.len() >= UNROLL * width {
            let load = inlined!(|n: usize| Vector::load(s, &rest[n * width..]));
            let (a, b, c, d) = (load(0), load(1), load(2), load(3));
            best = best.join(
                Best::of(a)
                    .join(Best::of(b))
                    .join(Best::of(c).join(Best::of(d))),
            );
            nan = nan | (a.unordered(b) | c.unordered(d));
            rest = &rest[UNROLL * width..];
        }
        while rest.len() > width {
            let a = Vector::load(s, rest);
            (best, nan) = (best.join(Best::of(a)), nan | a.is_nan());
            rest = &rest[width..];
        }
        if nan.any() { T::NAN } else { best.finish() }
    })
}

#[inline(always)]
fn position<S: Lanes<T>, T: Float, const MAX: bool>(s: S, x: &[T]) -> Option<usize> {
    if x.is_empty() {
        return None;
    }
    enter!(s, {
        if x.len() <= Vector::<S, T>::LANES {
            return Some(find(s, x, extreme::<S, T, MAX>(s, x)));
        }
        let (head, mut rest) = x.split_at(x.len().min(STRETCH));
        let (mut best, mut start) = (extreme::<S, T, MAX>(s, head), 0);
        while !rest.is_empty() && !best.is_nan() {
            let (stretch, later) = rest.split_at(rest.len().min(STRETCH));
            let value = extreme::<S, T, MAX>(s, stretch);
            if rank::<T, MAX>(value) > rank::<T, MAX>(best) {
                (best, start) = (value, x.len() - rest.len());
            }
            rest = later;
        }
        Some(start + find(s, &x[start..], best))
    })
}

/// An integer that is greater for the better element, and greatest for every NaN.
#[inline(always)]
fn rank<T: Float, const MAX: bool>(x: T) -> i64 {
    let bits = (x.to_word() << (64 - T::BITS)) as i64;
    let ascending = bits ^ ((bits >> 63) & i64::MAX);
    if x.is_nan() {
        i64::MAX
    } else if MAX {
        ascending
    } else {
        !ascending
    }
}

/// The first element of `x` that is a NaN or equals `target`, sign included. There must be one,
/// and if it is a NaN, so must `target` be.
#[inline(always)]
fn find<S: Lanes<T>, T: Float>(s: S, x: &[T], target: T) -> usize {
    if target.magnitude() > T::ZERO {
        return first(s, x, inlined!(|a| a.eq(a.constant(target))));
    }
    // Values are compared, not bits: under denormals-are-zero, a zero `target` may come from a subnormal.
    first(
        s,
        x,
        inlined!(|a| a.is_nan() | (a.eq(a.constant(target)) & !a.word(0).int_gt(a ^ target))),
    )
}

/// The index of the first element that passes `test`. There must be one.
#[inline(always)]
fn first<S: Lanes<T>, T: Float>(s: S, x: &[T], test: impl Fn(Vector<S, T>) -> Mask<S, T>) -> usize {
    apart!(s, {
        let width = Vector::<S, T>::LANES;
        let mut rest = x;
        while rest.len() >= UNROLL * width {
            let mut hits = [test(Vector::load(s, rest)); UNROLL];
            for n in 1..UNROLL {
                hits[n] = test(Vector::load(s, &rest[n * width..]));
            }
            if ((hits[0] | hits[1]) | (hits[2] | hits[3])).any() {
                let mut bits = 0;
                for n in 0..UNROLL {
                    bits |= hits[n].bits() << (n * width);
                }
                return x.len() - rest.len() + bits.trailing_zeros() as usize;
            }
            rest = &rest[UNROLL * width..];
        }
        while rest.len() > width && !test(Vector::load(s, rest)).any() {
            rest = &rest[width..];
        }
        let hits = test(Vector::load_partial(s, rest)).bits();
        x.len() - rest.len() + hits.trailing_zeros() as usize
    })
}

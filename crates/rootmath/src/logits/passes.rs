//! The passes over the logits, compiled once for each type.
//!
//! # Error budget
//!
//! A term e^t has t = x − max, whose rounding costs |t|·u, and an exponential within 9u. In a block of
//! 1,024 terms, each passes through at most 32 additions, so summing all blocks adds (27 + log₂ n)·u.
//! Weighted by the terms, |t| averages at most ln n, which is below 33 for a slice that fits in memory.
//! So the sum is within (69 + log₂ n)·u, and `softmax` adds its own term, a reciprocal and a product.
//!
//! The logarithms leave one largest element out of the sum, and take `log1p` of the rest, which does not
//! magnify a relative error. There |t| averages up to g more.

use bytemuck::{cast, cast_slice, cast_slice_mut};
use cpumath_core::kernels::custom::map_long;
use cpumath_core::kernels::custom::with_scratch;
use cpumath_core::kernels::pairwise;
use cpumath_core::kernels::watched::is_finite;
use cpumath_simd::vector::{Isa, Pair, Simd, Vector};
use cpumath_simd::{Backend, enter_here};

use super::exponential::{HEADROOM, scaled_exp};
use crate::forms::{Float, On};
use crate::width::{Job, Width};

const BLOCK: usize = 1024;
/// Above this, the largest term is subtracted from a sum, where otherwise it is left out.
pub const LARGE_SUM: f64 = 3.0;

/// A function compiled for `f32` and for `f64`. Without x, it works in place.
pub struct Map(MapIn<f32>, MapIn<f64>);
type MapIn<T> = fn(Backend, Option<&[T]>, &mut [T]);

/// The same for a function that gives one value.
pub struct Reduction(fn(Backend, &[f32]) -> f32, fn(Backend, &[f64]) -> f64);

pub static SOFTMAX: Map = Map(softmax, softmax);
pub static LOG_SOFTMAX: Map = Map(log_softmax, log_softmax);
pub static LOG_SUM_EXP: Reduction = Reduction(log_sum_exp, log_sum_exp);

impl Map {
    #[inline]
    pub fn run<T: Float>(&self, backend: Backend, x: Option<&[T]>, out: &mut [T]) {
        if T::BITS == 32 {
            self.0(backend, x.map(cast_slice), cast_slice_mut(out));
        } else {
            self.1(backend, x.map(cast_slice), cast_slice_mut(out));
        }
    }
}

impl Reduction {
    #[inline]
    pub fn run<T: Float>(&self, backend: Backend, x: &[T]) -> T {
        if T::BITS == 32 {
            cast(self.0(backend, cast_slice(x)))
        } else {
            cast(self.1(backend, cast_slice(x)))
        }
    }
}

pub fn softmax<T: Float + Width>(backend: Backend, x: Option<&[T]>, out: &mut [T]) {
    let Some(max) = backend.max(x.unwrap_or(out)).filter(|&max| is_finite(max)) else {
        return out.fill(T::NAN);
    };
    let sum = pairwise::sum(out.len(), BLOCK, |block| {
        let (x, out) = (x.map(|x| &x[block.clone()]), &mut out[block]);
        each(backend, Exponential { max }, x, out);
        backend.sum(out)
    });
    backend.scale(T::ONE / sum, out);
}

pub fn log_softmax<T: Float + Width>(backend: Backend, x: Option<&[T]>, out: &mut [T]) {
    match max_and_excess(backend, x.unwrap_or(out)) {
        (max, excess) if is_finite(max) => each(backend, Difference { max, excess }, x, out),
        _ => out.fill(T::NAN),
    }
}

fn log_sum_exp<T: Float + Width>(backend: Backend, x: &[T]) -> T {
    let (max, excess) = max_and_excess(backend, x);
    max + excess
}

/// The pairwise sum of `len` terms. `block_sum` is given the start of a block, and room for its terms.
fn by_blocks<T: Float>(len: usize, block_sum: &mut dyn FnMut(usize, &mut [T]) -> T) -> T {
    let mut total = T::ZERO;
    with_scratch(len.min(BLOCK), &mut |room| {
        total = pairwise::sum(len, BLOCK, |block| {
            block_sum(block.start, &mut room[..block.len()])
        });
    });
    total
}

/// The largest element, and what `log_sum_exp` adds to it.
fn max_and_excess<T: Float + Width>(backend: Backend, x: &[T]) -> (T, T) {
    let max = backend.max(x).unwrap_or(-T::INFINITY);
    if !is_finite(max) {
        return (max, T::ZERO);
    }
    let (one, mut is_left_out) = (T::power_of_two(HEADROOM), false);
    let others = by_blocks(x.len(), &mut |start, terms| {
        each(
            backend,
            Exponential { max },
            Some(&x[start..start + terms.len()]),
            terms,
        );
        // Leave out one term that is exactly 1. Only a block whose sum is at least 1 can have one.
        let sum = backend.sum(terms);
        if is_left_out || sum < one {
            return sum;
        }
        is_left_out = true;
        // Subtracting magnifies the relative error, but the logarithm of so large a total shrinks it by more.
        if sum > one * T::from_f64(LARGE_SUM) {
            return sum - one;
        }
        match backend.argmax(terms) {
            Some(i) if terms[i] == one => terms[i] = T::ZERO,
            _ => is_left_out = false,
        }
        backend.sum(terms)
    });
    (max, On(backend).log1p(others / one))
}

/// What a pass does to each element.
trait Pass<T: Width>: Copy {
    fn of<S: Simd<T>>(self, x: Vector<S, T>) -> Vector<S, T>;
}

#[derive(Clone, Copy)]
struct Exponential<T> {
    max: T,
}

impl<T: Width> Pass<T> for Exponential<T> {
    #[inline(always)]
    fn of<S: Simd<T>>(self, x: Vector<S, T>) -> Vector<S, T> {
        scaled_exp(x - self.max)
    }
}

#[derive(Clone, Copy)]
struct Difference<T> {
    max: T,
    excess: T,
}

impl<T: Width> Pass<T> for Difference<T> {
    #[inline(always)]
    fn of<S: Simd<T>>(self, x: Vector<S, T>) -> Vector<S, T> {
        x - self.max - self.excess
    }
}

#[inline(always)]
fn each<T: Width>(backend: Backend, pass: impl Pass<T>, x: Option<&[T]>, out: &mut [T]) {
    T::with_vectors(backend, Each { pass, x, out });
}

struct Each<'a, T, P> {
    pass: P,
    x: Option<&'a [T]>,
    out: &'a mut [T],
}

impl<T: Width, P: Pass<T>> Job<T> for Each<'_, T, P> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) {
        let Self { pass, x, out } = self;
        logits(
            s,
            #[inline(always)]
            move || match x {
                Some(x) => map_long(
                    Pair(s),
                    [x],
                    [out],
                    #[inline(always)]
                    move |[x], _| [pass.of(x)],
                ),
                None => map_long::<_, T, T, 0, 1>(
                    Pair(s),
                    [],
                    [out],
                    #[inline(always)]
                    move |[], [x]| [pass.of(x)],
                ),
            },
        );
    }
}

/// Names these loops in a profile.
#[inline(always)]
pub fn logits<S: Isa>(s: S, f: impl FnOnce()) {
    enter_here!(s: S, f)
}

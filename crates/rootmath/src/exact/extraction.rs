//! The exact sum of each lane of a strip, by error-free extraction.
//!
//! # Method
//!
//! A *strip* is up to 2^h = [`HEIGHT`] rows of [`WIDTH`] lanes, and each lane has a sum of its own. Let its terms
//! be multiples of 2^b, and at most 2^t in magnitude. Their *span* is t − b.
//!
//! A *level* is a sum s that starts at the bias 1.5·2^k, with k = t + h + 1. It takes a term x by Fast2Sum:
//! s′ = s + x, and the remainder is x − (s′ − s). All the terms together move s by at most 2^(k − 1), so it stays in
//! one binade, and nothing is lost (Rump, Ogita and Oishi, *Accurate floating-point summation*, 2008). The
//! remainders are multiples of 2^b and at most 2^(k − 53). So they are terms for a next level, with a span
//! that is smaller by 52 − h = [`LEVEL_BITS`]. Once the span is at most 53 − h, a plain sum is exact, and that is
//! the last level.
//!
//! # Range
//!
//! Each lane is first scaled by a power of two that brings its values below 4, however large or small they
//! are. With at most [`MOST_LEVELS`] levels, every bit of every term then lies between 2^−940 and 2^4. So the
//! scaling and the products are exact, and nothing overflows or becomes subnormal. Only [rough](super::rough)
//! squares, which may have any span, can underflow.

use core::hint::black_box;

use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Vector};
use cpumath_simd::{Backend, dispatch};

use super::lanes::{GROUP, HEIGHT, Row, Strip, Summand, WIDTH, Wide, exact_loop};
use crate::arith::square_minus;

pub const LEVEL_BITS: u32 = 52 - HEIGHT.ilog2();
pub const MOST_LEVELS: usize = 20;

/// The terms are the scaled values of the first strip.
pub const VALUES: u8 = 0;
/// They are the products of the two strips' scaled values, rounded to `f64`.
pub const PRODUCTS: u8 = 1;
/// They are what that rounding loses, which is nothing unless the factors are `f64`.
pub const ERRORS: u8 = 2;

/// A pass of [`Factors::extract_all`] that takes the products and their errors.
pub const DOT: u8 = 0;
/// One that takes the values, the squares and their errors.
pub const MOMENTS: u8 = 1;
/// One that takes the values, and the squares [roughly](super::rough), whatever their span.
pub const ROUGH_MOMENTS: u8 = 2;

/// The bias of a level, for terms of at most 2^`top`.
#[inline]
pub fn bias_above(top: i32, level: usize) -> f64 {
    1.5 * f64::power_of_two(top + HEIGHT.ilog2() as i32 + 1 - level as i32 * LEVEL_BITS as i32)
}

/// Scaled values are below 2^2 and their products below 2^4, so the errors are at most 2^−50.
#[inline]
fn bias(terms: u8, level: usize) -> f64 {
    bias_above([2, 4, -50][usize::from(terms)], level)
}

/// The number of levels that take about as long as adding each term to the long accumulator.
pub fn cost_of_one_by_one(backend: Backend) -> usize {
    fn lanes<S: Isa>(_: S) -> usize {
        Vector::<S, f64>::LANES
    }
    5 * dispatch!(backend, s => lanes(s))
}

/// Two strips of one height, and the power of two that scales each of their lanes.
pub struct Factors<'a, E> {
    pub strips: [Strip<'a, E>; 2],
    pub scales: [&'a Row; 2],
}

impl<E: Summand> Factors<'_, E> {
    /// Fills `levels` with numbers whose sum is that of the terms, in each lane whose span they cover.
    #[inline(never)]
    pub fn extract<const TERMS: u8>(&self, backend: Backend, levels: &mut [Row]) {
        let Some((last, biased)) = levels.split_last_mut() else {
            return;
        };
        for (level, sums) in biased.iter_mut().enumerate() {
            *sums = [bias(TERMS, level); WIDTH];
        }
        let running = &mut *biased;
        dispatch!(backend, s => exact_loop(s, #[cfg_attr(not(unoptimized), inline(always))] move || {
            self.extract_on::<_, TERMS>(s, running, last);
        }));
        for (level, sums) in biased.iter_mut().enumerate() {
            for sum in sums {
                *sum -= bias(TERMS, level);
            }
        }
    }

    /// A group of rows goes through the levels together, so that a level is loaded and stored once for all.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn extract_on<S: Isa, const TERMS: u8>(&self, s: S, biased: &mut [Row], last: &mut Row) {
        let ([x, y], len) = (self.strips, Wide::<S>::LANES);
        let groups = x.groups().min(y.groups());
        let one = hidden_one(s.wide());
        for lane in (0..WIDTH).step_by(len) {
            let scales = self.scales_from(s.wide(), lane);
            let mut plain = one.constant(0.0);
            for group in 0..groups {
                let xs = x.group(group, lane, len);
                let ys = if const { TERMS == VALUES } {
                    xs
                } else {
                    y.group(group, lane, len)
                };
                let mut terms = [plain; GROUP];
                for i in 0..GROUP {
                    x.prefetch(s, xs[i], len);
                    if const { TERMS != VALUES } {
                        y.prefetch(s, ys[i], len);
                    }
                    terms[i] = term::<S, E, TERMS, true>(s, xs[i], ys[i], scales);
                }
                let [a, b, c, d] = through_levels(terms, biased, lane, one);
                plain = plain + ((a + b) + (c + d));
            }
            for row in GROUP * groups..x.rows {
                let term =
                    term::<S, E, TERMS, false>(s, x.row(row, lane), y.row(row, lane), scales);
                plain = plain + through_levels([term], biased, lane, one)[0];
            }
            plain.store(&mut last[lane..]);
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn scales_from<S: Isa>(&self, s: S, lane: usize) -> [Vector<S, f64>; 2] {
        [
            Vector::load(s, &self.scales[0][lane..]),
            Vector::load(s, &self.scales[1][lane..]),
        ]
    }
}

impl Factors<'_, f64> {
    /// [`extract`](Self::extract) with two levels for each kind of term, in one pass and in registers. Those cover
    /// most data. `levels` gets the values', the products' and the errors'.
    #[inline(never)]
    pub fn extract_all<const PASS: u8>(&self, backend: Backend, levels: &mut [Row]) {
        dispatch!(backend, s => exact_loop(s, #[cfg_attr(not(unoptimized), inline(always))] move || {
            self.extract_all_on::<_, PASS>(s, levels);
        }));
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn extract_all_on<S: Isa, const PASS: u8>(&self, s: S, levels: &mut [Row]) {
        let ([x, y], len) = (self.strips, Vector::<S, f64>::LANES);
        let groups = x.groups().min(y.groups());
        let one = hidden_one(s);
        let biases = [bias(VALUES, 0), bias(PRODUCTS, 0), bias(ERRORS, 0)];
        for lane in (0..WIDTH).step_by(len) {
            let scales = self.scales_from(s, lane);
            let mut sums = [[one.constant(0.0); 2]; 3];
            for (sums, bias) in sums.iter_mut().zip(biases) {
                sums[0] = one.constant(bias);
            }
            for group in 0..groups {
                let xs = x.group(group, lane, len);
                let ys = if const { PASS != DOT } {
                    xs
                } else {
                    y.group(group, lane, len)
                };
                for i in 0..GROUP {
                    x.prefetch(s, xs[i], len);
                    if const { PASS == DOT } {
                        y.prefetch(s, ys[i], len);
                    }
                    let factors = [Vector::load(s, xs[i]), Vector::load(s, ys[i])];
                    take_all::<S, PASS>(&mut sums, factors, scales, one);
                }
            }
            for row in GROUP * groups..x.rows {
                let factors = [
                    Vector::load_partial(s, x.row(row, lane)),
                    Vector::load_partial(s, y.row(row, lane)),
                ];
                take_all::<S, PASS>(&mut sums, factors, scales, one);
            }
            for (kind, [biased, plain]) in sums.into_iter().enumerate() {
                (biased - biases[kind]).store(&mut levels[2 * kind][lane..]);
                plain.store(&mut levels[2 * kind + 1][lane..]);
            }
        }
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn take_all<S: Isa, const PASS: u8>(
    sums: &mut [[Vector<S, f64>; 2]; 3],
    [x, y]: [Vector<S, f64>; 2],
    scales: [Vector<S, f64>; 2],
    one: Vector<S, f64>,
) {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn add<S: Isa>(
        [biased, plain]: &mut [Vector<S, f64>; 2],
        term: Vector<S, f64>,
        one: Vector<S, f64>,
    ) {
        *plain = *plain + take(biased, term, one);
    }
    let [values, products, errors] = sums;
    let x = x * scales[0];
    if const { PASS != DOT } {
        add(values, x, one);
    }
    if const { PASS == ROUGH_MOMENTS } {
        let [biased, plain] = products;
        let before = core::mem::replace(biased, x.mul_add(x, *biased));
        *plain = *plain + square_minus(x, *biased - before);
    } else {
        let (product, error) = x.exact_product(if const { PASS == DOT } {
            y * scales[1]
        } else {
            x
        });
        add(products, product, one);
        add(errors, error, one);
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn term<S: Isa, E: Summand, const TERMS: u8, const WHOLE: bool>(
    s: S,
    x: &[E],
    y: &[E],
    scales: [Wide<S>; 2],
) -> Wide<S> {
    let x = E::load_wide::<S, WHOLE>(s, x);
    if const { TERMS == VALUES } {
        return x * scales[0];
    }
    let y = E::load_wide::<S, WHOLE>(s, y);
    if const { E::PRECISION < f64::MANTISSA_DIGITS } {
        x * y * (scales[0] * scales[1])
    } else if const { TERMS == PRODUCTS } {
        x * scales[0] * (y * scales[1])
    } else {
        (x * scales[0]).exact_product(y * scales[1]).1
    }
}

/// Moves the high bits of the terms into each level in turn, and returns the remainders.
#[cfg_attr(not(unoptimized), inline(always))]
fn through_levels<S: Isa, const N: usize>(
    mut terms: [Vector<S, f64>; N],
    levels: &mut [Row],
    lane: usize,
    one: Vector<S, f64>,
) -> [Vector<S, f64>; N] {
    for level in levels {
        let mut sum = Vector::load(one.token(), &level[lane..]);
        for term in &mut terms {
            *term = take(&mut sum, *term, one);
        }
        sum.store(&mut level[lane..]);
    }
    terms
}

/// Fast2Sum, which returns the remainder. Its last addition is a multiply-add, because many CPUs run those on
/// units that would otherwise be idle.
#[cfg_attr(not(unoptimized), inline(always))]
fn take<S: Isa>(
    sum: &mut Vector<S, f64>,
    term: Vector<S, f64>,
    one: Vector<S, f64>,
) -> Vector<S, f64> {
    let before = core::mem::replace(sum, *sum + term);
    let minus_taken = before - *sum;
    if const { S::FUSED } {
        minus_taken.mul_add(one, term)
    } else {
        minus_taken + term
    }
}

/// A 1 that the compiler does not know, and so cannot drop from a multiply-add.
#[cfg_attr(not(unoptimized), inline(always))]
fn hidden_one<S: Isa>(s: S) -> Vector<S, f64> {
    Vector::splat(s, black_box(1.0))
}

//! The vector loops: the range of each lane of a strip, and its exact sum by error-free extraction.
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
//! are. With at most [`MOST_LEVELS`] levels, every bit of every term then lies between 2^−760 and 2^4. So the
//! scaling and the products are exact, and nothing overflows or becomes subnormal.

use cpumath_core::{Element, Float};
use cpumath_simd::vector::{Isa, Lanes, Vector};
use cpumath_simd::{Backend, dispatch, enter_here};

use crate::arith::DoubleWord;

/// The lanes of a strip: one vector of `f32`, or two of `f64`, on AVX-512.
pub const WIDTH: usize = 16;
/// The rows of a strip. More would take bits from each level, and fewer would visit the long accumulator more often.
pub const HEIGHT: usize = 256;
pub const LEVEL_BITS: u32 = 52 - HEIGHT.ilog2();
pub const MOST_LEVELS: usize = 16;
/// Rows that go through the levels together, so that a level is loaded and stored once for all of them.
const GROUP: usize = 4;

/// A number for each lane.
pub type Row = [f64; WIDTH];

/// Row r starts at `data[r * stride]`. Whatever lies past the end of `data` counts as zero.
#[derive(Clone, Copy)]
pub struct Strip<'a, E> {
    pub data: &'a [E],
    pub stride: usize,
    pub rows: usize,
    /// How far on the next strip starts, for prefetching.
    pub ahead: usize,
}

impl<E> Strip<'_, E> {
    /// The number of rows in whole groups that lie wholly inside `data`.
    #[inline]
    fn grouped_rows(&self) -> usize {
        let mut rows = self.rows;
        while rows > 0 && (rows - 1) * self.stride + WIDTH > self.data.len() {
            rows -= 1;
        }
        rows - rows % GROUP
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn at(&self, row: usize, lane: usize) -> &[E] {
        self.data
            .get(row * self.stride + lane..)
            .unwrap_or_default()
    }
}

/// The magnitudes in each lane. NaNs are left out.
pub struct Ranges {
    pub largest: Row,
    /// The least that is not zero, or a NaN if there is none.
    pub least: Row,
}

type Wide<S> = Vector<<S as Isa>::Wide, f64>;

/// A type whose values are summed in `f64` lanes.
pub trait Summand: Element + Into<f64> {
    const PRECISION: u32;

    /// One vector of `x`. Unless `WHOLE`, it may be too short, and is padded with zeros.
    fn load_wide<S: Isa, const WHOLE: bool>(s: S, x: &[Self]) -> Wide<S>;
    fn ranges_on<S: Isa>(s: S, strip: &Strip<'_, Self>) -> Ranges;
}

impl Summand for f64 {
    const PRECISION: u32 = f64::MANTISSA_DIGITS;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn load_wide<S: Isa, const WHOLE: bool>(s: S, x: &[f64]) -> Wide<S> {
        load::<_, _, WHOLE>(s.wide(), x)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn ranges_on<S: Isa>(s: S, strip: &Strip<'_, f64>) -> Ranges {
        ranges_in(s.wide(), strip)
    }
}

macro_rules! up_to_f32 {
    ($type:ty) => {
        impl Summand for $type {
            const PRECISION: u32 = <$type>::MANTISSA_DIGITS;

            #[cfg_attr(not(unoptimized), inline(always))]
            fn load_wide<S: Isa, const WHOLE: bool>(s: S, x: &[Self]) -> Wide<S> {
                load::<_, _, WHOLE>(s, x).widen()
            }

            #[cfg_attr(not(unoptimized), inline(always))]
            fn ranges_on<S: Isa>(s: S, strip: &Strip<'_, Self>) -> Ranges {
                ranges_in(s, strip)
            }
        }
    };
}

up_to_f32!(f32);
#[cfg(feature = "half")]
up_to_f32!(half::f16);
#[cfg(feature = "half")]
up_to_f32!(half::bf16);

#[cfg_attr(not(unoptimized), inline(always))]
fn load<S: Lanes<E::Wide>, E: Element, const WHOLE: bool>(s: S, x: &[E]) -> Vector<S, E::Wide> {
    if WHOLE {
        E::load(s, x)
    } else {
        E::load_partial(s, x)
    }
}

/// Runs a loop with the back end's instructions, under this name in a profile.
#[inline(always)]
fn exact_loop<S: Isa, R>(s: S, f: impl FnOnce() -> R) -> R {
    enter_here!(s: S, f)
}

/// The number of levels that take about as long as adding each term to the long accumulator.
pub fn levels_worth_having(backend: Backend) -> usize {
    fn lanes<S: Isa>(_: S) -> usize {
        Vector::<S, f64>::LANES
    }
    MOST_LEVELS.min(2 * dispatch!(backend, s => lanes(s)))
}

#[inline(never)]
pub fn ranges<E: Summand>(backend: Backend, strip: &Strip<'_, E>) -> Ranges {
    dispatch!(backend, s => exact_loop(s, #[cfg_attr(not(unoptimized), inline(always))] move || E::ranges_on(s, strip)))
}

#[cfg_attr(not(unoptimized), inline(always))]
fn ranges_in<S: Lanes<E::Wide>, E: Element>(s: S, strip: &Strip<'_, E>) -> Ranges {
    /// `max` and `min` drop a NaN on their left. One less in the bit pattern turns a zero into a NaN.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn take<S: Lanes<T>, T: Float>(
        x: Vector<S, T>,
        [high, low]: [Vector<S, T>; 2],
    ) -> [Vector<S, T>; 2] {
        [x.abs().max(high), x.abs().int_sub(x.word(1)).min(low)]
    }
    let (strip, grouped) = (*strip, strip.grouped_rows());
    let (mut largest, mut least) = ([E::Wide::ZERO; WIDTH], [E::Wide::ZERO; WIDTH]);
    for lane in (0..WIDTH).step_by(Vector::<S, E::Wide>::LANES) {
        let mut even = [
            Vector::splat(s, E::Wide::ZERO),
            Vector::splat(s, E::Wide::INFINITY),
        ];
        let mut odd = even;
        for half_row in 0..grouped / 2 {
            even = take(E::load(s, strip.at(2 * half_row, lane)), even);
            odd = take(E::load(s, strip.at(2 * half_row + 1, lane)), odd);
        }
        for row in grouped..strip.rows {
            even = take(E::load_partial(s, strip.at(row, lane)), even);
        }
        even[0].max(odd[0]).store(&mut largest[lane..]);
        let low = even[1].min(odd[1]);
        low.int_add(low.word(1)).store(&mut least[lane..]);
    }
    Ranges {
        largest: largest.map(Float::to_f64),
        least: least.map(Float::to_f64),
    }
}

/// The terms are the scaled values of the first strip.
pub const VALUES: u8 = 0;
/// They are the products of the two strips' scaled values, rounded to `f64`.
pub const PRODUCTS: u8 = 1;
/// They are what that rounding loses, which is nothing unless the factors are `f64`.
pub const ERRORS: u8 = 2;

/// Two strips of one height, and the power of two that scales each of their lanes.
pub struct Factors<'a, E> {
    pub strips: [Strip<'a, E>; 2],
    pub scales: [&'a Row; 2],
}

impl<E: Summand> Factors<'_, E> {
    /// Fills `levels` with numbers whose sum is that of the terms, in each lane whose span they cover.
    #[inline(never)]
    pub fn extract<const TERMS: u8>(&self, backend: Backend, levels: &mut [Row]) {
        // Scaled values are below 2^2 and their products below 2^4, so the errors are at most 2^−50.
        let top = [2, 4, -50][usize::from(TERMS)];
        let bias = |level: usize| {
            let k = top + HEIGHT.ilog2() as i32 + 1 - level as i32 * LEVEL_BITS as i32;
            1.5 * f64::power_of_two(k)
        };
        let Some((last, biased)) = levels.split_last_mut() else {
            return;
        };
        for (level, sums) in biased.iter_mut().enumerate() {
            *sums = [bias(level); WIDTH];
        }
        let running = &mut *biased;
        dispatch!(backend, s => exact_loop(s, #[cfg_attr(not(unoptimized), inline(always))] move || {
            self.extract_on::<_, TERMS>(s, running, last);
        }));
        for (level, sums) in biased.iter_mut().enumerate() {
            for sum in sums {
                *sum -= bias(level);
            }
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn extract_on<S: Isa, const TERMS: u8>(&self, s: S, biased: &mut [Row], last: &mut Row) {
        let strips = self.strips;
        let grouped = strips[0].grouped_rows().min(strips[1].grouped_rows());
        for lane in (0..WIDTH).step_by(Wide::<S>::LANES) {
            let scales = [
                Vector::load(s.wide(), &self.scales[0][lane..]),
                Vector::load(s.wide(), &self.scales[1][lane..]),
            ];
            let mut plain = Vector::splat(s.wide(), 0.0);
            for group in 0..grouped / GROUP {
                let mut terms = [plain; GROUP];
                for (i, slot) in terms.iter_mut().enumerate() {
                    *slot = term::<S, E, TERMS, true>(s, &strips, scales, GROUP * group + i, lane);
                }
                let [a, b, c, d] = through_levels(terms, biased, lane);
                plain = plain + ((a + b) + (c + d));
            }
            for row in grouped..strips[0].rows {
                let term = term::<S, E, TERMS, false>(s, &strips, scales, row, lane);
                plain = plain + through_levels([term], biased, lane)[0];
            }
            plain.store(&mut last[lane..]);
        }
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn term<S: Isa, E: Summand, const TERMS: u8, const WHOLE: bool>(
    s: S,
    strips: &[Strip<'_, E>; 2],
    scales: [Wide<S>; 2],
    row: usize,
    lane: usize,
) -> Wide<S> {
    let x = factor::<S, E, WHOLE>(s, &strips[0], row, lane, TERMS != ERRORS);
    if TERMS == VALUES {
        return x * scales[0];
    }
    let y = factor::<S, E, WHOLE>(s, &strips[1], row, lane, TERMS != ERRORS);
    if E::PRECISION < f64::MANTISSA_DIGITS {
        return x * y * (scales[0] * scales[1]);
    }
    let (x, y) = (x * scales[0], y * scales[1]);
    if TERMS == PRODUCTS {
        x * y
    } else {
        x.exact_product(y).1
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn factor<S: Isa, E: Summand, const WHOLE: bool>(
    s: S,
    strip: &Strip<'_, E>,
    row: usize,
    lane: usize,
    prefetch: bool,
) -> Wide<S> {
    if !WHOLE {
        return E::load_wide::<S, false>(s, strip.at(row, lane));
    }
    let x = &strip.data[row * strip.stride + lane..];
    if prefetch {
        // The search for the next strip's ranges does too little to hide the wait for memory.
        for line in 0..(Wide::<S>::LANES * size_of::<E>()).div_ceil(64) {
            s.prefetch(
                x.as_ptr()
                    .wrapping_add(strip.ahead)
                    .wrapping_byte_add(64 * line),
            );
        }
    }
    E::load_wide::<S, true>(s, x)
}

/// Moves the high bits of the terms into each level in turn, and returns the remainders.
#[cfg_attr(not(unoptimized), inline(always))]
fn through_levels<S: Isa, const N: usize>(
    mut terms: [Vector<S, f64>; N],
    levels: &mut [Row],
    lane: usize,
) -> [Vector<S, f64>; N] {
    for level in levels {
        let mut sum = Vector::load(terms[0].token(), &level[lane..]);
        for term in &mut terms {
            let split = DoubleWord::fast_sum(sum, *term);
            (sum, *term) = (split.high, split.low);
        }
        sum.store(&mut level[lane..]);
    }
    terms
}

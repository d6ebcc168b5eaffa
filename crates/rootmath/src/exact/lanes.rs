//! A strip of data as vectors, and the range of magnitudes in each of its lanes.

use cpumath_core::{Element, Float};
use cpumath_simd::vector::{Isa, Lanes, Vector};
use cpumath_simd::{Backend, dispatch, enter_here};

/// The lanes of a strip: one vector of `f32`, or two of `f64`, on AVX-512.
pub const WIDTH: usize = 16;
/// The most rows of a strip. More would take bits from each level, and fewer would visit the long accumulator
/// more often.
pub const HEIGHT: usize = 256;
/// The rows that a loop takes at a time.
pub const GROUP: usize = 4;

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

impl<'a, E: Element> Strip<'a, E> {
    /// The number of groups of rows that lie wholly inside `data`.
    #[inline]
    pub fn groups(&self) -> usize {
        let mut rows = self.rows;
        while rows > 0 && (rows - 1) * self.stride + WIDTH > self.data.len() {
            rows -= 1;
        }
        rows / GROUP
    }

    /// `len` lanes of each row of one of those groups, from `lane` on.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn group(&self, group: usize, lane: usize, len: usize) -> [&'a [E]; GROUP] {
        // All groups have one length, so the rows' own bounds checks move out of the loop.
        let stride = self.stride;
        let all = &self.data[GROUP * group * stride + lane..][..3 * stride + len];
        [all, &all[stride..], &all[2 * stride..], &all[3 * stride..]]
    }

    /// Any row from `lane` on, or as much of it as there is.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn row(&self, row: usize, lane: usize) -> &'a [E] {
        self.data
            .get(row * self.stride + lane..)
            .unwrap_or_default()
    }

    /// Asks for the part of the next strip that matches `len` lanes of `row`. The search for its ranges will do
    /// too little to hide the wait for memory.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn prefetch<S: Isa>(&self, s: S, row: &[E], len: usize) {
        // Where a row straddles cache lines, the strip before it has brought in its first byte but not its last.
        let last = row.as_ptr().wrapping_add(self.ahead.wrapping_add(len - 1));
        for line in 0..(len * size_of::<E>()).div_ceil(64) {
            s.prefetch(last.wrapping_byte_sub(64 * line));
        }
    }

    /// The values of one lane, without the zeros past the end.
    #[inline]
    pub fn lane(&self, lane: usize) -> impl Iterator<Item = f64> + use<'a, E> {
        let end = (self.rows - 1) * self.stride + lane + 1;
        let (data, stride, mut at) = (&self.data[..end.min(self.data.len())], self.stride, lane);
        core::iter::from_fn(move || {
            let value = data.get(at)?.widen().to_f64();
            at += stride;
            Some(value)
        })
    }
}

/// The magnitudes in each lane. NaNs are left out.
pub struct Ranges {
    pub largest: Row,
    /// The least that is not zero, or a NaN if there is none.
    pub least: Row,
}

pub type Wide<S> = Vector<<S as Isa>::Wide, f64>;

/// A type whose values are summed in `f64` lanes.
pub trait Summand: Element {
    const PRECISION: u32;

    /// One vector of `x`. Unless `WHOLE`, it may be too short, and is padded with zeros.
    fn load_wide<S: Isa, const WHOLE: bool>(s: S, x: &[Self]) -> Wide<S>;
    fn ranges_on<S: Isa>(s: S, strip: &Strip<'_, Self>) -> Ranges;
    /// The same strips, if this type is `f64`.
    fn of_f64(_: [Strip<'_, Self>; 2]) -> Option<[Strip<'_, f64>; 2]> {
        None
    }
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

    #[inline]
    fn of_f64(strips: [Strip<'_, f64>; 2]) -> Option<[Strip<'_, f64>; 2]> {
        Some(strips)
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
pub fn exact_loop<S: Isa, R>(s: S, f: impl FnOnce() -> R) -> R {
    enter_here!(s: S, f)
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
    let (strip, groups, len) = (*strip, strip.groups(), Vector::<S, E::Wide>::LANES);
    let (mut largest, mut least) = ([E::Wide::ZERO; WIDTH], [E::Wide::ZERO; WIDTH]);
    for lane in (0..WIDTH).step_by(len) {
        let mut even = [
            Vector::splat(s, E::Wide::ZERO),
            Vector::splat(s, E::Wide::INFINITY),
        ];
        let mut odd = even;
        for group in 0..groups {
            let [a, b, c, d] = strip.group(group, lane, len);
            even = take(E::load(s, c), take(E::load(s, a), even));
            odd = take(E::load(s, d), take(E::load(s, b), odd));
        }
        for row in GROUP * groups..strip.rows {
            even = take(E::load_partial(s, strip.row(row, lane)), even);
        }
        even[0].max(odd[0]).store(&mut largest[lane..]);
        let low = even[1].min(odd[1]);
        low.int_add(low.word(1)).store(&mut least[lane..]);
    }
    let mut ranges = Ranges {
        largest: [0.0; WIDTH],
        least: [0.0; WIDTH],
    };
    for lane in 0..WIDTH {
        (ranges.largest[lane], ranges.least[lane]) = (largest[lane].to_f64(), least[lane].to_f64());
    }
    ranges
}

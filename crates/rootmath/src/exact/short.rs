//! A short sum of ordinary numbers, without the long accumulator.
//!
//! The slice is one lane of a strip, [extracted](super::extraction) in two levels. The two sums add up to the
//! exact one, so rounding their sum is right even at a tie.

use cpumath_core::Float;
use cpumath_simd::vector::{Scalar, Vector};

use super::extraction::{LEVEL_BITS, bias_above};
use super::lanes::Summand;
use crate::arith::{DoubleWord, Format, decompose};
use crate::forms::Elements;

/// The rounded sum of at most [`HEIGHT`](super::lanes::HEIGHT) values, if two levels cover them.
#[inline(never)]
pub fn sum(x: Elements<'_>, format: Format) -> Option<f64> {
    let [high, low] = match x {
        Elements::F64(x) => return levels(x).map(|[high, low]| high + low),
        Elements::F32(x) => levels(x),
        #[cfg(feature = "half")]
        Elements::F16(x) => levels(x),
        #[cfg(feature = "half")]
        Elements::Bf16(x) => levels(x),
    }?;
    let sum = DoubleWord::sum(Vector::splat(Scalar, high), Vector::splat(Scalar, low));
    let (high, low) = (sum.high.lane(0), sum.low.lane(0));
    if high == 0.0 {
        return Some(0.0);
    }
    // Half a step towards the low part crosses no midpoint of a narrower type, and breaks a tie as that part does.
    let (mantissa, exponent) = decompose(high);
    let nudge = i64::from(low != 0.0) * if (low < 0.0) == (high < 0.0) { 1 } else { -1 };
    Some(
        format
            .nearest((2 * mantissa).wrapping_add_signed(nudge), exponent - 1)
            .copysign(high),
    )
}

#[inline]
fn levels<E: Summand>(x: &[E]) -> Option<[f64; 2]> {
    let (mut largest, mut least) = (0, u64::MAX);
    for value in x {
        // Without the sign. One less makes a zero the largest, and may cost a binade of the span.
        let magnitude = value.widen().to_f64().to_bits() << 1;
        largest = largest.max(magnitude);
        least = least.min(magnitude.wrapping_sub(1));
    }
    let [top, bottom] = [largest, least].map(|magnitude| (magnitude >> 53) as i32 - 1022);
    // Nothing is scaled here, so the values must stay clear of both ends of the range.
    let span = top - bottom + E::PRECISION as i32;
    if top.abs() > 900 || span > 2 * LEVEL_BITS as i32 + 1 {
        return None;
    }
    // Independent chains, which the compiler can put in the baseline's vectors.
    let bias = bias_above(top, 0);
    let (mut biased, mut plain) = ([bias; 4], [0.0; 4]);
    let mut take = |chain: usize, value: E| {
        let [sum, term] = [biased[chain], value.widen().to_f64()].map(|x| Vector::splat(Scalar, x));
        let split = DoubleWord::fast_sum(sum, term);
        biased[chain] = split.high.lane(0);
        plain[chain] += split.low.lane(0);
    };
    let (groups, rest) = x.as_chunks::<4>();
    for group in groups {
        (0..4).for_each(|chain| take(chain, group[chain]));
    }
    rest.iter().for_each(|&value| take(0, value));
    Some([biased.map(|sum| sum - bias), plain].map(|[a, b, c, d]| (a + c) + (b + d)))
}

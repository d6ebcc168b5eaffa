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

const CHAINS: usize = 4;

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
    let (mut largest, mut least) = ([0.0; CHAINS], [f64::INFINITY; CHAINS]);
    in_chains(x, |chain, x| {
        // As in a strip, NaNs are left out, and one less in the bit pattern turns a zero into one. That may
        // cost a binade of the span.
        let (size, less) = (x.abs(), f64::from_bits(x.abs().to_bits().wrapping_sub(1)));
        largest[chain] = if size > largest[chain] {
            size
        } else {
            largest[chain]
        };
        least[chain] = if less < least[chain] {
            less
        } else {
            least[chain]
        };
    });
    let binade = |x: f64| (x.to_bits() >> 52) as i32 - 1022;
    let top = largest.into_iter().map(binade).max()?;
    let bottom = least.into_iter().map(binade).min()?;
    // Nothing is scaled here, so the values must stay clear of both ends of the range.
    let span = top - bottom + E::PRECISION as i32;
    if top.abs() > 900 || span > 2 * LEVEL_BITS as i32 + 1 {
        return None;
    }
    let bias = bias_above(top, 0);
    let (mut biased, mut plain) = ([bias; CHAINS], [0.0; CHAINS]);
    in_chains(x, |chain, x| {
        let split = DoubleWord::fast_sum(
            Vector::splat(Scalar, biased[chain]),
            Vector::splat(Scalar, x),
        );
        biased[chain] = split.high.lane(0);
        plain[chain] += split.low.lane(0);
    });
    let sums = [biased.map(|sum| sum - bias), plain].map(|[a, b, c, d]| (a + c) + (b + d));
    (!sums[0].is_nan()).then_some(sums)
}

/// Deals the values out to independent chains, which the compiler can put in the baseline's vectors.
#[inline(always)]
fn in_chains<E: Summand>(x: &[E], mut take: impl FnMut(usize, f64)) {
    let (groups, rest) = x.as_chunks::<CHAINS>();
    for group in groups {
        for (chain, value) in group.iter().enumerate() {
            take(chain, value.widen().to_f64());
        }
    }
    for value in rest {
        take(0, value.widen().to_f64());
    }
}

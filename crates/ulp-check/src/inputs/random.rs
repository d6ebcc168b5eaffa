//! The distributions of random inputs. A function's record supplies what is particular to it.

use super::difficult::INTEGERS;
use crate::{
    format::two_to,
    functions::record::{Drawn, Record},
    sampler::Sampler,
};

/// A way to draw random inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Distribution {
    /// Uniform bit patterns, NaNs included.
    Bits,
    /// Uniform exponents, with each binade of the subnormals as likely as any other.
    Exponents,
    /// Arguments of similar size: anywhere in the range for roots and norms, near 1 for powers.
    Similar,
    /// Results with uniform exponents. For powers this includes bases next to 1 with huge
    /// exponents.
    Spread,
    /// Results next to overflow, the least normal value or zero; for roots, arguments there.
    Extremes,
    /// The usual range. For roots and powers it is that of the OpenCL tests, or else [−100, 100].
    OpenCl,
    /// Random tuples of the values of [`Inputs::Difficult`](crate::Inputs::Difficult).
    Difficult,
    /// Results that are exactly a float or, where the function has such, a midpoint of two.
    Exact,
    /// Results constructed to lie very near a midpoint.
    NearMidpoint,
}

impl Distribution {
    /// Every distribution.
    pub const ALL: &[Self] = &[
        Self::Bits,
        Self::Exponents,
        Self::Similar,
        Self::Spread,
        Self::Extremes,
        Self::OpenCl,
        Self::Difficult,
        Self::Exact,
        Self::NearMidpoint,
    ];
}

/// Draws the next input into `s.floats` and `s.n`.
pub(super) fn draw(
    s: &mut Sampler,
    distribution: Distribution,
    record: &Record,
    difficult: &[u64],
) {
    let format = s.format;
    s.floats.clear();
    let drawn = match distribution {
        Distribution::Bits => {
            s.fill(|s| s.bits() >> (64 - format.width()));
            s.n = s.bits() as i32;
            return;
        }
        Distribution::Difficult => {
            s.fill(|s| one_of(s, difficult));
            s.n = one_of(s, &INTEGERS);
            return;
        }
        Distribution::OpenCl => {
            s.fill(|s| {
                let (low, high) = record.usual[s.floats.len().min(1)];
                format.encode(s.uniform(low, high))
            });
            let (low, high) = record.usual[1];
            s.n = s.integer(low as i32, high as i32);
            return;
        }
        Distribution::Exponents => {
            s.fill(|s| {
                let exponent = s.exponent();
                s.in_binade(exponent)
            });
            s.n = s.any_integer();
            Drawn::Sizes
        }
        Distribution::Similar => {
            similar(s, record.homogeneous);
            Drawn::Sizes
        }
        Distribution::Spread => {
            let log2 = s.uniform(
                format.least_exponent().into(),
                (format.max_exponent() + 1).into(),
            );
            (record.aim)(s, log2);
            Drawn::Aimed
        }
        Distribution::Extremes => {
            let ends = [
                format.max_exponent() + 1,
                format.min_exponent(),
                format.least_exponent(),
                format.least_exponent() - 1,
            ];
            let end = one_of(s, &ends);
            let reach = two_to(s.integer(-format.precision(), 4));
            let log2 = f64::from(end) + s.uniform(-reach, reach);
            (record.aim)(s, log2);
            Drawn::Aimed
        }
        Distribution::Exact => {
            (record.exact_input)(s);
            Drawn::Constructed
        }
        Distribution::NearMidpoint => {
            (record.hard_input)(s);
            Drawn::Constructed
        }
    };
    (record.add_signs)(s, drawn);
}

fn one_of<T: Copy>(s: &mut Sampler, items: &[T]) -> T {
    items[s.below(items.len() as u64) as usize]
}

fn similar(s: &mut Sampler, anywhere: bool) {
    let top = if anywhere { s.exponent() } else { 3 };
    // Past half the precision, a square no longer matters to a sum.
    let spread = if s.one_in(4) {
        s.format.precision() / 2 + 3
    } else if anywhere {
        2
    } else {
        6
    };
    s.fill(|s| {
        let exponent = top - s.integer(0, spread);
        s.in_binade(exponent)
    });
    s.n = s.integer(-32, 32);
}

/// A base for an exponent that is not known: mostly positive, and often of modest size.
pub(super) fn any_base(s: &mut Sampler, difficult: &[u64]) -> u64 {
    let format = s.format;
    let bits = match s.below(16) {
        0 => one_of(s, difficult),
        1 => format.encode(s.of_any_length(format.precision() / 2 + 1) as f64),
        2..=7 => {
            let exponent = s.integer(-8, 7);
            s.in_binade(exponent)
        }
        _ => s.base(),
    };
    if s.one_in(4) {
        bits ^ format.sign()
    } else {
        bits
    }
}

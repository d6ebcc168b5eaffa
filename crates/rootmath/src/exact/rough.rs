//! A variance from a rough sum of squares, and Ziv's test.
//!
//! A call that returns only a rounded variance has no use for the last bits of Σx². So in a strip whose lanes
//! are all [varied](super::plan::Scaling::is_varied), it adds the squares in fewer levels than they need. Σx
//! stays exact.
//!
//! # Error budget
//!
//! A varied lane, once scaled, has a value of magnitude at least 2 and one below 1. So its squared deviations
//! from any centre add up to more than 1/2, and the lane's error is to be compared with that.
//!
//! - Squares of `f32` and narrower types are exact, and their plain sum is below 2^12. Its 255 roundings lose less
//!   than 2^8·2^−42, which is 2^−33 of the deviations.
//! - Squares of `f64` go to a biased level first, and each leaves a remainder below 2^−39, which is computed to
//!   within 2^−90. The plain sum of those is below 2^−31, and its roundings lose less than 2^8·2^−85. Together
//!   that is below 2^−75 of the deviations. The square of a small value may underflow, which the 2^−90 covers.
//!
//! Rounding a multiple of a power of two gives another. So the rough sums are multiples of the least product, as
//! the long accumulator requires.
//!
//! The variance is the sum of all lanes' squared deviations over n − ddof, so its relative error is no larger.

use super::moments::Slack;
use super::state::{Moments, Totals};
use super::table::Table;
use crate::arith::Format;

/// With fewer rows, rounding twice takes longer than the rough sum saves.
const LEAST_ROWS: usize = 1000;

/// The way to take the moments of this table, for a result in its own type.
pub fn totals<'a>(table: &Table<'_>, moments: &'a mut [Moments]) -> Totals<'a> {
    if table.rows < LEAST_ROWS {
        Totals::Moments(moments)
    } else {
        Totals::RoughMoments(moments)
    }
}

/// What `round` makes of those moments, unless their error could change it.
pub fn settle(table: &Table<'_>, format: Format, round: impl Fn(Slack) -> f64) -> Option<f64> {
    if table.rows < LEAST_ROWS {
        return Some(round(Slack::None));
    }
    let bits = if format.precision == f64::MANTISSA_DIGITS {
        64
    } else {
        32
    };
    let [low, high] = [Slack::Below(bits), Slack::Above(bits)].map(round);
    (low.to_bits() == high.to_bits()).then_some(low)
}

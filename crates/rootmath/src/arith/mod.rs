//! The arithmetic that all functions share.
//!
//! In error budgets, u is the unit roundoff of the lanes' type: 2^−24 or 2^−53. The precision p is 24 or 53.
//! *Fused* and *unfused* mean with and without fused multiply-add.

mod bits;
mod division;
mod double_word;
mod dyadic;
mod fixed;
mod format;
mod graded;
mod long_sum;
#[cfg(feature = "half")]
mod midpoints;
mod polynomial;
mod rising;
mod rounding;
mod square_root;
mod triple_word;

pub use bits::{exponent, is_positive_and_finite, is_special, is_within, low_halves};
pub use double_word::{DoubleWord, remainder, square_minus};
pub use dyadic::Dyadic;
pub use fixed::{Fixed, Fraction};
pub use format::{Format, decompose, normalize};
pub use graded::Graded;
pub use long_sum::LongSum;
#[cfg(feature = "half")]
pub use midpoints::Midpoints;
pub use polynomial::{
    every_other_term, horner, long_polynomial, polynomial, polynomial_constant_last,
};
pub use rising::{Approximate, Approximation};
pub use rounding::{Bracket, Enclosure, NewtonStep, Rounded, Wide};
pub use triple_word::TripleWord;

//! `pow`, `powr`, `pown` and `rootn`. `docs/powers.md` says how they work and what is proved.
//!
//! The fast path in [`general`] brackets |x|^y, and [`rules`] adds the signs and special values.
//! Lanes whose two ends round differently go to [`near_one`], `f32` ones then to the `f64` function,
//! `f64` ones to [`near_short`], and the last to [`exact_power`]. A slice with one simple exponent
//! takes a short cut from [`one_exponent`].

mod exact_power;
mod general;
mod near_one;
mod near_short;
mod one_exponent;
pub(crate) mod pow;
pub(crate) mod pown;
mod routing;
mod rules;
#[cfg(test)]
mod tests;

pub use pow::{pow, powr};
pub use pown::{pown, rootn};

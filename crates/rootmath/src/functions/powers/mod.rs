//! The powers. [`pow`] has the method, and `docs/powers.md` says what is proved.

mod exact_power;
mod general;
mod near_one;
mod near_short;
mod one_exponent;
pub mod pow;
mod routing;
mod rules;
#[cfg(test)]
mod tests;

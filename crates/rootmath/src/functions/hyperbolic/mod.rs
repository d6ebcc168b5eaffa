//! The hyperbolic functions and their inverses. `docs/hyperbolic.md` says how they work and what is
//! proved.

pub mod asinh_acosh;
pub mod atanh;
pub mod sinh_cosh;
pub mod tanh;
mod tanh_pieces;
#[cfg(test)]
mod tests;

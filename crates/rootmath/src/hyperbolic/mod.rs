//! The hyperbolic functions and their inverses. `docs/hyperbolic.md` says how they work and what is
//! proved.

pub(crate) mod asinh_acosh;
pub(crate) mod atanh;
mod pair_logarithm;
pub(crate) mod sinh_cosh;
pub(crate) mod tanh;
mod tanh_pieces;
#[cfg(test)]
mod tests;
mod tiny;

pub use asinh_acosh::{acosh, asinh};
pub use atanh::atanh;
pub use sinh_cosh::{cosh, sinh};
pub use tanh::tanh;

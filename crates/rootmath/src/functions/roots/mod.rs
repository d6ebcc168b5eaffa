//! The roots and norms. `docs/roots.md` says how they work.
//!
//! Each takes a first approximation, the *seed*, and one [`newton`] step with a nearly exact residual. In the
//! error budgets, the constants are rounded up to cover terms of higher order.

pub mod cbrt;
pub mod exact_root;
pub mod hypot;
pub mod length;
mod midpoint;
#[cfg(test)]
mod midpoint_tests;
mod newton;
mod rescaled;
mod second_pass;
pub mod sqrt;
pub mod square_sum;
#[cfg(test)]
mod tests;

//! The roots and norms. `docs/roots.md` says how they work.
//!
//! Each is a [`method`]: a seed, and one Newton step with a nearly exact residual. In the error
//! budgets, the constants are rounded up to cover terms of higher order.

pub(crate) mod cbrt;
mod exact_root;
pub(crate) mod hypot;
pub(crate) mod length;
mod method;
mod midpoint;
#[cfg(test)]
mod midpoint_tests;
mod rescaled;
mod second_pass;
pub(crate) mod sqrt;
pub(crate) mod square_sum;
#[cfg(test)]
mod tests;

pub use cbrt::{cbrt, rcbrt};
pub use hypot::{hypot, norm3d, norm4d, rhypot, rnorm3d, rnorm4d};
pub use length::{norm, rnorm};
pub use sqrt::{rsqrt, sqrt};

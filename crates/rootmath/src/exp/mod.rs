//! The exponentials. `docs/exp-log.md` says how they work and what is proved.

pub(crate) mod expm1;
pub(crate) mod exponential;

pub use expm1::expm1;
pub use exponential::{exp, exp2, exp10};

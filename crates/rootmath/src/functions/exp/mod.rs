//! The exponentials. `docs/exp-log.md` says how they work and what is proved.

pub mod expm1;
pub mod exponential;

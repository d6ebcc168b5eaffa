//! The logarithms. `docs/exp-log.md` says how they work and what is proved.

pub mod log1p;
pub mod logarithm;

//! The logarithms. `docs/exp-log.md` says how they work and what is proved.

pub(crate) mod log1p;
pub(crate) mod logarithm;

pub use log1p::log1p;
pub use logarithm::{log, log2, log10};

//! The error functions and the activations. `docs/special.md` says how they work and what is proved.

pub mod erf;
pub mod erfc;
mod gated;
pub mod gelu;
mod logistic;
pub mod sigmoid;
pub mod softplus;

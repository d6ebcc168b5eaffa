//! The error functions and the activations. `docs/special.md` says how they work and what is proved.

pub mod erf;
pub mod erfc;
mod gated;
pub mod gelu;
pub mod gelu_tanh;
mod logistic;
pub mod sigmoid;
pub mod silu;
pub mod softplus;

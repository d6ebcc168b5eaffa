//! The error functions and the activations. `docs/special.md` says how they work and what is proved.

pub(crate) mod erf;
pub(crate) mod erfc;
mod estimate;
mod gaussian;
mod gaussian_fixed;
pub(crate) mod gelu;
mod logistic;
mod pieces;
#[cfg(test)]
mod probes;
pub(crate) mod sigmoid;
pub(crate) mod softplus;
mod softplus_kernel;

pub use erf::erf;
pub use erfc::erfc;
pub use gelu::gelu;
pub use sigmoid::sigmoid;
pub use softplus::softplus;

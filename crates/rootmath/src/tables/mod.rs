//! Tables and coefficients. `cargo xtask generate` writes all but this file, `layout` and `steps`.

pub mod for_arcs;
pub mod for_circular;
pub mod for_double_words;
pub mod for_fixed;
#[cfg(feature = "statistics")]
pub mod for_gamma;
pub mod for_gaussian;
pub mod for_gelu_tanh;
#[cfg(feature = "statistics")]
pub mod for_logaddexp;
#[cfg(feature = "statistics")]
pub mod for_quantile;
pub mod for_series;
pub mod for_tanh;
pub mod for_wide;
pub mod layout;
pub mod steps;

//! The error function, the tail of the normal distribution, and their inverses.

pub mod fixed;
#[cfg(feature = "statistics")]
pub mod inversion;
pub mod linear;
pub mod normal;
pub mod pieces;
#[cfg(feature = "statistics")]
pub mod quantile;
pub mod tail;

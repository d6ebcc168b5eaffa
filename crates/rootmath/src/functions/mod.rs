//! The correctly rounded functions, in a folder for each family.

#[cfg(feature = "exp-log")]
pub mod exp;
#[cfg(feature = "special")]
pub mod hyperbolic;
#[cfg(feature = "exp-log")]
pub mod log;
pub mod powers;
pub mod roots;
#[cfg(feature = "special")]
pub mod special;
#[cfg(feature = "statistics")]
pub mod statistics;
#[cfg(feature = "trig")]
pub mod trig;

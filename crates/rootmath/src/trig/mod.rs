//! The trigonometric functions and their inverses. `docs/trig.md` and `docs/inverse-trig.md` say how they
//! work and what is proved.

pub(crate) mod asin;
pub(crate) mod atan;
pub(crate) mod atan2;

pub use asin::{acos, asin};
pub use atan::atan;
pub use atan2::atan2;

//! The trigonometric functions and their inverses. `docs/trig.md` and `docs/inverse-trig.md` say how they
//! work and what is proved.

mod arguments;
pub(crate) mod asin;
pub(crate) mod atan;
pub(crate) mod atan2;
pub(crate) mod sincos;
pub(crate) mod sine;
pub(crate) mod sinpi;
pub(crate) mod tangent;

pub use asin::{acos, asin};
pub use atan::atan;
pub use atan2::atan2;
pub use sincos::sincos;
pub use sine::{cos, sin};
pub use sinpi::{cospi, sinpi};
pub use tangent::tan;

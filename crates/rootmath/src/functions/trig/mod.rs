//! The trigonometric functions and their inverses. `docs/trig.md` and `docs/inverse-trig.md` say how they
//! work and what is proved.

mod arguments;
pub mod asin;
pub mod atan;
pub mod atan2;
pub mod sincos;
pub mod sine;
pub mod sinpi;
pub mod tangent;

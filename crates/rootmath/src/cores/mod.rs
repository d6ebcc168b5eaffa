//! Approximations with error bounds, from which the functions are built. Each core is a folder, with a
//! file for each arithmetic:
//!
//! | File | Computes in | For |
//! |---|---|---|
//! | `wide` | `f64` | Fast tiers of `f32` |
//! | `double_word` | Double words | Fast tiers of either type |
//! | `triple_word` | Triple words of `f64` | Middle tiers |
//! | `fixed` | Fixed point of any length | The last tier |
//!
//! In the error budgets, u is the unit roundoff, and a *unit* is the last bit of a fixed-point number.
//! *Fused* means with fused multiply-add. The *ends* are those of the interval that the rounding test
//! gets. A bound is often a *slope* times a power of the reduced argument, plus a *floor*.

pub mod arc;
pub mod circular;
pub mod exp;
#[cfg(feature = "statistics")]
pub mod gamma;
#[cfg(any(feature = "special", feature = "statistics"))]
pub mod gaussian;
pub mod log;
pub mod maclaurin;
#[cfg(any(feature = "special", feature = "statistics"))]
pub mod softplus;
pub mod tiny;

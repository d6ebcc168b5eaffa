//! The vector layer: what a back end provides, and what an algorithm is written with.
//!
//! A back end is a zero-size [`Token`] that implements [`Simd`] for both float types and [`Isa`]
//! for the conversions between them. An algorithm is generic over the token and uses [`Vector`] and
//! [`Mask`], which put operators on those primitives.
//!
//! ```
//! use cpumath_core::vector::{Scalar, Simd, Vector};
//!
//! fn twice<S: Simd<f32>>(s: S, data: &mut [f32]) {
//!     s.enter(
//!         #[inline(always)]
//!         move || {
//!             for chunk in data.chunks_mut(S::LANES) {
//!                 (Vector::load_partial(s, chunk) * 2.0).store_partial(chunk);
//!             }
//!         },
//!     )
//! }
//!
//! let mut data = [1.0, 2.0, 3.0];
//! twice(Scalar, &mut data);
//! assert_eq!(data, [2.0, 4.0, 6.0]);
//! ```
//!
//! Only code inlined into [`Token::enter`] is compiled with the back end's instructions, so mark
//! every helper and closure that touches a vector `#[inline(always)]`, and loop with `for` rather
//! than through adapters such as `map` or `fold`.

mod convert;
mod element;
mod fused;
mod lanes;
mod leaf;
mod mask;
mod operators;
mod pair;
mod scalar;
#[doc(hidden)]
pub mod shuffle;
pub(crate) mod simd;
mod token;

pub use mask::Mask;
pub use pair::Pair;
pub use scalar::{OneLane, Scalar};
pub use simd::{Isa, Lanes, Simd, Vector};
pub use token::Token;
#[doc(hidden)]
pub use {
    crate::checked::{Below, Span},
    token::Label,
};

#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(any(test, feature = "rayon"))]
extern crate std;

mod api;
mod driver;
mod exact;
#[cfg(test)]
mod fused;
#[cfg(feature = "half")]
mod narrow;
#[cfg(feature = "rayon")]
pub mod par;
mod power;
mod root;
pub mod slice;
mod width;

pub use api::Argument;
pub use api::real::Real;
pub use api::single::*;
pub use cpumath_simd::Backend;
#[cfg(feature = "half")]
pub use half::{bf16, f16};

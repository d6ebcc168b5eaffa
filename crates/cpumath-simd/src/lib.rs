//! SIMD vector kernels that give the same bits on every CPU.
#![no_std]

#[cfg(feature = "std")]
extern crate std;

mod backend;
mod backends;

pub use backend::{AnyToken, Backend, BackendError};
pub use cpumath_core::vector;

#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(
    not(all(feature = "exp-log", feature = "trig", feature = "special")),
    allow(
        dead_code,
        unused_imports,
        unused_macros,
        reason = "the shared parts serve the optional families too"
    )
)]

#[cfg(any(test, feature = "rayon"))]
extern crate std;

mod argument;
mod arith;
mod cores;
mod driver;
#[cfg(feature = "exp-log")]
mod exp;
mod float;
mod forms;
pub mod formula;
#[cfg(feature = "half")]
mod halves;
#[cfg(feature = "special")]
mod hyperbolic;
mod list;
#[cfg(feature = "exp-log")]
mod log;
#[cfg(feature = "exp-log")]
pub mod logits;
mod on;
#[cfg(feature = "rayon")]
pub mod par;
mod powers;
mod real;
mod roots;
pub mod slice;
#[cfg(feature = "special")]
mod special;
#[rustfmt::skip]
#[allow(clippy::approx_constant, reason = "a coefficient may equal a named constant")]
mod tables;
#[cfg(test)]
mod testing;
#[cfg(feature = "trig")]
mod trig;
mod width;

pub use argument::Argument;
pub use cpumath_simd::Backend;
#[cfg(feature = "exp-log")]
pub use exp::*;
pub use float::Float;
pub use formula::Formula;
#[cfg(feature = "half")]
pub use half::{bf16, f16};
#[cfg(feature = "special")]
pub use hyperbolic::*;
#[cfg(feature = "exp-log")]
pub use log::*;
pub use on::On;
pub use powers::*;
pub use real::Real;
pub use roots::*;
#[cfg(feature = "special")]
pub use special::*;
#[cfg(feature = "trig")]
pub use trig::*;

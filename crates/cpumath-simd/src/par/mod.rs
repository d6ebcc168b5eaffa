//! Threaded forms of the kernels, with the serial bits for any number of threads.
//!
//! They run in the caller's rayon pool: the one it is inside, or else the global one, which rayon
//! starts on first use. Work on less than 1 MiB stays on the calling thread, or less than 10 MiB
//! if that thread is outside the pool.
//!
//! ```
//! let x = vec![0.1f32; 1_000_000];
//! assert_eq!(cpumath_simd::par::sum(&x), cpumath_simd::sum(&x));
//! ```

mod elementwise;
mod reductions;
mod split;

pub use elementwise::*;
pub use reductions::*;

/// The threaded forms on a chosen back end.
///
/// ```
/// use cpumath_simd::{Backend, par};
///
/// assert_eq!(par::On(Backend::SCALAR).sum(&[1.0f32, 2.0]), 3.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct On(pub crate::Backend);

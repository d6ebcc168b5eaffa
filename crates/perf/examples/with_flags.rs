//! The plain loops and `ndarray` as a library, which `bench-matrix` builds for a back end's instructions.

#![allow(unsafe_code)]

use perf::functions::Loops;
use perf::peers::{ndarray, plain};

/// The kernel `name` in each. Their code is generic, and so is compiled here.
#[unsafe(no_mangle)]
pub fn kernels(name: &str) -> [Loops; 2] {
    [
        Loops {
            f32: plain::kernel(name),
            f64: plain::kernel(name),
            f16: plain::sum(name),
            bf16: plain::sum(name),
        },
        Loops {
            f32: ndarray::kernel(name),
            f64: ndarray::kernel(name),
            ..Loops::default()
        },
    ]
}

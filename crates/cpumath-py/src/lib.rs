//! `cpumath._native`, the compiled part of the Python package.
//!
//! It holds no arithmetic. It gives NumPy inner loops that move data to and from the libraries, and
//! that report exceptions. The Python source, under `python/`, gives them their public names.

#![allow(unsafe_code, reason = "NumPy calls a loop with raw pointers")]

mod call;
mod element;
mod elementwise;
mod exact;
mod functions;
mod grid;
mod patch;
mod product;
mod rows;
mod threads;
mod ufunc;

use pyo3::prelude::*;

/// The compiled part of cpumath. Not part of the API.
#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::exact::exact_reductions;
    #[pymodule_export]
    use crate::functions::{Function, functions};
    #[pymodule_export]
    use crate::patch::Replacement;
    #[pymodule_export]
    use crate::product::products;
    #[pymodule_export]
    use crate::threads::{get_num_threads, set_num_threads};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The instruction set in use: "avx512", "avx2", "sse2", "neon" or "scalar".
    ///
    /// It is the best that the CPU has, unless the environment variable CPUMATH_BACKEND named another
    /// when cpumath was imported. The results are the same on all of them.
    #[pyfunction]
    fn backend() -> &'static str {
        cpumath_simd::Backend::active().name()
    }

    /// Reads the environment now, so that no loop does so without the GIL.
    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        backend();
        crate::threads::read_environment();
        Ok(())
    }
}

//! One call of an inner loop by NumPy: its arguments, and what surrounds the work.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bindings_base::{Exceptions, in_default_mode};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// The arguments of an inner loop.
#[derive(Clone, Copy)]
pub struct Call {
    data: *mut *mut c_char,
    sizes: *mut isize,
    steps: *mut isize,
}

impl Call {
    /// Where an operand starts. The inputs come first.
    ///
    /// # Safety
    /// The ufunc must have that operand.
    #[inline]
    pub unsafe fn data(self, operand: usize) -> *mut u8 {
        // SAFETY: NumPy passes a pointer for each operand.
        unsafe { self.data.add(operand).read().cast() }
    }

    /// The number of iterations, followed by the size of each name in a generalised ufunc's signature.
    ///
    /// # Safety
    /// The ufunc must have that many.
    #[inline]
    pub unsafe fn sizes<const N: usize>(self) -> [usize; N] {
        // SAFETY: the caller's promise. No size is negative.
        unsafe { self.sizes.cast::<[usize; N]>().read() }
    }

    /// A stride in bytes: first each operand's between iterations, and then each operand's core strides.
    ///
    /// # Safety
    /// The ufunc must have that stride.
    #[inline]
    pub unsafe fn step(self, index: usize) -> isize {
        // SAFETY: the caller's promise.
        unsafe { self.steps.add(index).read() }
    }
}

/// The body of an inner loop.
pub trait Body {
    /// Computes the outputs, and returns the flags to raise.
    ///
    /// # Safety
    /// `call` must come from NumPy, for a ufunc with this loop's signature and types.
    unsafe fn run(call: Call) -> PyResult<Exceptions>;

    /// Whether the call is long, and yet has so few results that NumPy keeps the GIL.
    ///
    /// # Safety
    /// As for [`run`](Self::run).
    unsafe fn should_release_gil(_call: Call) -> bool {
        false
    }
}

/// [`Body::should_release_gil`] for this many results, each from this many terms.
pub fn is_long_with_few_results(results: usize, terms: usize) -> bool {
    // NumPy releases the GIL by itself above 500 results.
    results <= 500 && results.saturating_mul(terms) >= 1 << 16
}

/// The inner loop that NumPy calls. It has no use for the last argument, which is NumPy's own once patched in.
///
/// # Safety
/// As for [`Body::run`].
pub unsafe extern "C" fn inner_loop<B: Body>(
    data: *mut *mut c_char,
    sizes: *mut isize,
    steps: *mut isize,
    _unused: *mut std::ffi::c_void,
) {
    struct SameThread(Call);
    // SAFETY: `detach` asks for `Send` to keep Python objects out. It runs its closure on this thread.
    unsafe impl Send for SameThread {}

    let call = Call { data, sizes, steps };
    // SAFETY: the caller's promise.
    unsafe {
        if B::should_release_gil(call) {
            let call = SameThread(call);
            Python::attach(|py| py.detach(move || guarded({ call }.0, B::run)));
        } else {
            guarded(call, B::run);
        }
    }
}

/// Runs `body` in the default mode. An error or a panic becomes the Python exception that NumPy looks for
/// after the loop.
#[inline(never)]
unsafe fn guarded(call: Call, body: unsafe fn(Call) -> PyResult<Exceptions>) {
    let mut failure = None;
    in_default_mode(|| {
        // SAFETY: the caller's promise.
        let outcome = catch_unwind(AssertUnwindSafe(|| unsafe { body(call) }));
        let bug = |_| {
            Err(PyRuntimeError::new_err(
                "a bug in cpumath: see the message on stderr",
            ))
        };
        outcome.unwrap_or_else(bug).unwrap_or_else(|error| {
            failure = Some(error);
            Exceptions::NONE
        })
    });
    if let Some(error) = failure {
        Python::attach(|py| error.restore(py));
    }
}

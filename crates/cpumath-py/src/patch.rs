//! Puts the loops of one ufunc into another, and takes them out again.

use std::ffi::c_int;
use std::slice;

use numpy::npyffi::{PY_UFUNC_API, PyUFuncGenericFunction, PyUFuncObject};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

/// While it is not undone, `target` runs the loops of `source` for the types that both have.
#[pyclass(module = "cpumath._native")]
pub struct Replacement {
    target: Py<PyAny>,
    /// The types of each replaced loop's operands, and that loop.
    originals: Vec<(Vec<c_int>, PyUFuncGenericFunction)>,
}

#[pymethods]
impl Replacement {
    #[new]
    fn new(target: Bound<'_, PyAny>, source: Bound<'_, PyAny>) -> PyResult<Self> {
        let ufunc = target.py().import("numpy")?.getattr("ufunc")?;
        if !target.get_type().is(&ufunc) || !source.get_type().is(&ufunc) {
            return Err(PyTypeError::new_err("both arguments must be ufuncs"));
        }
        for property in ["nin", "nout", "signature"] {
            if target.getattr(property)?.ne(source.getattr(property)?)? {
                return Err(PyTypeError::new_err(format!(
                    "{target} and {source} differ in {property}"
                )));
            }
        }
        let mut originals = Vec::new();
        // SAFETY: both are ufuncs, with `nargs` types for each of `ntypes` loops. They have the same operands.
        unsafe {
            let fields = &(*source.as_ptr().cast::<PyUFuncObject>()).fields;
            let operands = fields.nargs as usize;
            for i in 0..fields.ntypes as usize {
                let types = slice::from_raw_parts(fields.types.add(i * operands), operands);
                let mut types: Vec<_> = types.iter().map(|&number| c_int::from(number)).collect();
                if let Some(original) = swap(&target, &mut types, fields.functions.add(i).read()) {
                    originals.push((types, original));
                }
            }
        }
        let target = target.unbind();
        Ok(Self { target, originals })
    }

    /// Puts the original loops back. A second call does nothing.
    fn undo(&mut self, py: Python<'_>) {
        for (mut types, original) in self.originals.drain(..) {
            // SAFETY: the loop came from that very place.
            unsafe { swap(self.target.bind(py), &mut types, original) };
        }
    }
}

/// Gives `ufunc` the loop `new` for operands of these types. Returns the old one, if there was one to replace.
unsafe fn swap(
    ufunc: &Bound<'_, PyAny>,
    types: &mut [c_int],
    new: PyUFuncGenericFunction,
) -> Option<PyUFuncGenericFunction> {
    let mut old = None;
    // SAFETY: the caller promises a ufunc, a type for each operand, and a loop that takes them.
    let status = unsafe {
        let (py, ufunc) = (ufunc.py(), ufunc.as_ptr().cast());
        PY_UFUNC_API.PyUFunc_ReplaceLoopBySignature(py, ufunc, new, types.as_mut_ptr(), &mut old)
    };
    (status == 0).then_some(old)
}

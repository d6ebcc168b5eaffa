//! Makes `numpy.ufunc` objects.

use std::ffi::{CStr, CString, c_char, c_int, c_long, c_void};
use std::ptr::{null, null_mut};

use numpy::npyffi::{NPY_TYPES, PY_UFUNC_API};
use pyo3::ffi::PyObject;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

/// NumPy's `PyUFuncGenericFunction`.
pub type InnerLoop = unsafe extern "C" fn(*mut *mut c_char, *mut isize, *mut isize, *mut c_void);

/// A ufunc's loop for each type.
pub struct Loops {
    pub float16: Option<InnerLoop>,
    pub bfloat16: Option<InnerLoop>,
    pub float32: InnerLoop,
    pub float64: InnerLoop,
}

/// The type of an input or output.
#[derive(Clone, Copy)]
pub enum Operand {
    /// The loop's own type.
    Float,
    Int64,
    Byte,
}

/// What a ufunc is made from.
pub struct Ufunc<'a, 'py> {
    pub name: &'a str,
    pub doc: &'a str,
    pub inputs: &'a [Operand],
    pub outputs: &'a [Operand],
    /// The core dimensions of a generalised ufunc.
    pub signature: Option<&'a str>,
    pub identity: Option<Bound<'py, PyAny>>,
    pub loops: Loops,
}

const INT64: c_int = match size_of::<c_long>() {
    8 => NPY_TYPES::NPY_LONG as c_int,
    _ => NPY_TYPES::NPY_LONGLONG as c_int,
};

/// `PyUFunc_FromFuncAndDataAndSignatureAndIdentity`, which the numpy crate leaves out.
type Constructor = unsafe extern "C" fn(
    loops: *const InnerLoop,
    data: *const *mut c_void,
    types: *const c_char,
    loop_count: c_int,
    inputs: c_int,
    outputs: c_int,
    identity_kind: c_int,
    name: *const c_char,
    doc: *const c_char,
    unused: c_int,
    signature: *const c_char,
    identity: *mut PyObject,
) -> *mut PyObject;

fn constructor(py: Python<'_>) -> PyResult<Constructor> {
    const SLOT: usize = 42;
    let capsule = py
        .import("numpy._core._multiarray_umath")?
        .getattr("_UFUNC_API")?;
    let table = capsule.cast_into::<PyCapsule>()?.pointer_checked(None)?;
    // SAFETY: the slot is part of NumPy's ABI since 1.16.
    Ok(unsafe { table.cast::<Constructor>().add(SLOT).read() })
}

impl<'py> Ufunc<'_, 'py> {
    /// Makes the object. NumPy keeps pointers to the tables and strings, so they are never freed.
    ///
    /// # Safety
    /// The loops must take the operands that the other fields describe. `bfloat16` must be the number
    /// of that dtype.
    pub unsafe fn create(
        self,
        py: Python<'py>,
        bfloat16: Option<c_int>,
    ) -> PyResult<Bound<'py, PyAny>> {
        const NO_IDENTITY: c_int = -1;
        const GIVEN_IDENTITY: c_int = -3;

        let types_for = |float: c_int| {
            self.inputs
                .iter()
                .chain(self.outputs)
                .map(move |operand| match operand {
                    Operand::Float => float,
                    Operand::Int64 => INT64,
                    Operand::Byte => NPY_TYPES::NPY_UBYTE as c_int,
                })
        };
        // NumPy takes the first loop that the inputs can be cast to.
        let built_in = [
            (NPY_TYPES::NPY_HALF, self.loops.float16),
            (NPY_TYPES::NPY_FLOAT, Some(self.loops.float32)),
            (NPY_TYPES::NPY_DOUBLE, Some(self.loops.float64)),
        ];
        let present = built_in
            .into_iter()
            .filter_map(|(float, inner)| Some((float as c_int, inner?)));
        let (floats, loops): (Vec<_>, Vec<_>) = present.unzip();
        let types = floats.iter().flat_map(|&float| types_for(float));
        let types: Vec<_> = types.map(|number| number as c_char).collect();
        // pandas would hand a ufunc with an operator's name to that operator, and so to NumPy's loop.
        let name = match py.import("operator")?.hasattr(self.name)? {
            true => format!("cpumath_{}", self.name),
            false => self.name.to_owned(),
        };

        let signature = self.signature.map(CString::new).transpose()?;

        // SAFETY: the tables have one entry for each loop and operand, and live for ever.
        unsafe {
            let pointer = constructor(py)?(
                loops.leak().as_mut_ptr(),
                vec![null_mut(); floats.len()].leak().as_ptr(),
                types.leak().as_ptr(),
                floats.len() as c_int,
                self.inputs.len() as c_int,
                self.outputs.len() as c_int,
                self.identity
                    .as_ref()
                    .map_or(NO_IDENTITY, |_| GIVEN_IDENTITY),
                CString::new(name)?.into_raw(),
                CString::new(self.doc)?.into_raw(),
                0,
                signature.as_deref().map_or(null(), CStr::as_ptr),
                self.identity.as_ref().map_or(null_mut(), Bound::as_ptr),
            );
            let ufunc = Bound::from_owned_ptr_or_err(py, pointer)?;
            if let (Some(float), Some(inner)) = (bfloat16, self.loops.bfloat16) {
                let mut types: Vec<_> = types_for(float).collect();
                let status = PY_UFUNC_API.PyUFunc_RegisterLoopForType(
                    py,
                    pointer.cast(),
                    float,
                    Some(inner),
                    types.as_mut_ptr(),
                    null_mut(),
                );
                if status < 0 {
                    return Err(PyErr::fetch(py));
                }
            }
            Ok(ufunc)
        }
    }
}

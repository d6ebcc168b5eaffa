//! SLEEF, libmvec and MKL's vector maths.
//!
//! The calls rely on `Case` giving all slices of an element-wise operation one length.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};

use cpumath_simd::Backend;

use super::blas::{count, letter};
use super::native::{LIBRARIES, Library, set_mkl_mode};
use super::{Closure, Wide, done};

/// A C function on vectors. Only the loops of `native/loops.c` can call it.
type VectorFunction = *const c_void;

/// How the two libraries name the instruction set of one of our back ends.
struct InstructionSet {
    bytes: usize,
    sleef: &'static str,
    vector_abi: char,
}

fn instruction_set(backend: Backend) -> Option<InstructionSet> {
    let (bytes, sleef, vector_abi) = match backend.name() {
        "sse2" => (16, "sse2", 'b'),
        "avx2" => (32, "avx2", 'd'),
        "avx512" => (64, "avx512f", 'e'),
        "neon" => (16, "advsimd", 'n'),
        _ => return None,
    };
    Some(InstructionSet {
        bytes,
        sleef,
        vector_abi,
    })
}

/// SLEEF's variant that is within 1 ULP, at the width of `backend`.
pub(super) fn sleef<T: Wide>(
    name: &str,
    backend: Backend,
    one_exponent: bool,
) -> Option<Closure<T>> {
    let (function, accuracy) = match name {
        "sqrt" => (name, ""),
        "cbrt" => (name, "u10"),
        "hypot" => (name, "u05"),
        "pow" | "powr" => ("pow", "u10"),
        _ => return None,
    };
    let set = instruction_set(backend)?;
    let lanes = set.bytes / size_of::<T>();
    let letter = if size_of::<T>() == 4 { 'f' } else { 'd' };
    let symbol = format!("Sleef_{function}{letter}{lanes}_{accuracy}{}", set.sleef);
    looped(
        LIBRARIES.sleef.as_ref()?,
        &symbol,
        name,
        backend,
        one_exponent,
    )
}

/// glibc's vector function at the width of `backend`.
pub(super) fn libmvec<T: Wide>(
    name: &str,
    backend: Backend,
    one_exponent: bool,
) -> Option<Closure<T>> {
    let function = match name {
        "cbrt" => "v_cbrt",
        "hypot" => "vv_hypot",
        "pow" | "powr" => "vv_pow",
        _ => return None,
    };
    let set = instruction_set(backend)?;
    let lanes = set.bytes / size_of::<T>();
    let suffix = if size_of::<T>() == 4 { "f" } else { "" };
    let symbol = format!("_ZGV{}N{lanes}{function}{suffix}", set.vector_abi);
    looped(
        LIBRARIES.libmvec.as_ref()?,
        &symbol,
        name,
        backend,
        one_exponent,
    )
}

/// Applies `symbol`, which is `name` on vectors of `backend`, to whole slices.
fn looped<T: Wide>(
    library: &Library,
    symbol: &str,
    name: &str,
    backend: Backend,
    one_exponent: bool,
) -> Option<Closure<T>> {
    type Unary<T> = unsafe extern "C" fn(VectorFunction, usize, *const T, *mut T);
    type Binary<T> = unsafe extern "C" fn(VectorFunction, usize, *const T, *const T, usize, *mut T);
    let (_, loops) = LIBRARIES.loops.iter().find(|(own, _)| *own == backend)?;
    let c_type = if size_of::<T>() == 4 {
        "float"
    } else {
        "double"
    };
    let y_step = usize::from(!one_exponent);
    // SAFETY: the types are those of `loops.c`, the CPU runs `backend`, the function has the width
    // and arity of the loop, and the slices have the length passed.
    unsafe {
        let f = library.function::<VectorFunction>(symbol)?;
        Some(if matches!(name, "sqrt" | "cbrt") {
            let run = loops.function::<Unary<T>>(&format!("unary_{c_type}"))?;
            Box::new(move |o| done(run(f, o.d.len(), o.x.as_ptr(), o.d.as_mut_ptr())))
        } else {
            let run = loops.function::<Binary<T>>(&format!("binary_{c_type}"))?;
            Box::new(move |o| {
                done(run(
                    f,
                    o.d.len(),
                    o.x.as_ptr(),
                    o.y.as_ptr(),
                    y_step,
                    o.d.as_mut_ptr(),
                ))
            })
        })
    }
}

pub(super) fn mkl<T: Wide>(
    library: &Library,
    name: &str,
    one_exponent: bool,
) -> Option<Closure<T>> {
    set_mkl_mode(library)?;
    let symbol = |function: &str| format!("v{}{function}", letter::<T>());
    // SAFETY: the types are those of `mkl_vml_functions.h`, the slices have the length passed, and
    // MKL lets the output be one of the inputs.
    unsafe {
        type Unary<T> = unsafe extern "C" fn(c_int, *const T, *mut T);
        type Binary<T, Y> = unsafe extern "C" fn(c_int, *const T, Y, *mut T);
        let unary = |function| -> Option<Closure<T>> {
            let f = library.function::<Unary<T>>(&symbol(function))?;
            Some(Box::new(move |o| {
                done(f(count(o.d), o.x.as_ptr(), o.d.as_mut_ptr()))
            }))
        };
        let binary = |function| -> Option<Closure<T>> {
            let f = library.function::<Binary<T, *const T>>(&symbol(function))?;
            Some(Box::new(move |o| {
                done(f(count(o.d), o.x.as_ptr(), o.y.as_ptr(), o.d.as_mut_ptr()))
            }))
        };
        let in_place = |function| -> Option<Closure<T>> {
            let f = library.function::<Binary<T, *const T>>(&symbol(function))?;
            Some(Box::new(move |o| {
                let (len, d) = (count(o.d), o.d.as_mut_ptr());
                done(f(len, d, o.x.as_ptr(), d))
            }))
        };
        match name {
            "pow" | "powr" if one_exponent => {
                let f = library.function::<Binary<T, T>>(&symbol("Powx"))?;
                Some(Box::new(move |o| {
                    done(f(count(o.d), o.x.as_ptr(), o.y[0], o.d.as_mut_ptr()))
                }))
            }
            "sqrt" => unary("Sqrt"),
            "rsqrt" => unary("InvSqrt"),
            "cbrt" => unary("Cbrt"),
            "rcbrt" => unary("InvCbrt"),
            "hypot" => binary("Hypot"),
            "pow" => binary("Pow"),
            "powr" => binary("Powr"),
            "sub_into" => binary("Sub"),
            "mul_into" => binary("Mul"),
            "div_into" => binary("Div"),
            "mul" => in_place("Mul"),
            "div" => in_place("Div"),
            _ => None,
        }
    }
}

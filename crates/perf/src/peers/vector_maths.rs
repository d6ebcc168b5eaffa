//! SLEEF, libmvec, SVML and MKL's vector maths. A function's symbol follows from its name.
//!
//! The calls rely on `Case` giving all slices of an element-wise operation one length.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};

use conformance::operations::{Arg, Operation};
use cpumath_simd::Backend;

use super::blas::{count, letter};
use super::call::{Closure, Native, done};
use super::native::{Libraries, Library, set_mkl_mode};
use crate::functions::Function;

/// A C function on vectors. Only the loops of `native/loops.c` can call it.
type VectorFunction = *const c_void;

/// The signatures that the libraries are called with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Signature {
    Unary,
    Binary,
    /// Binary, with the first element of `y` standing for all.
    OneExponent,
    /// One argument and two results. Only SLEEF and MKL pass those in a way that C can declare.
    Twins,
}

impl Signature {
    pub(super) fn of<T: Native>(operation: &Operation<T>, one_exponent: bool) -> Option<Self> {
        match operation.args {
            [Arg::X, Arg::D] => Some(Self::Unary),
            [Arg::X, Arg::Y, Arg::D] if one_exponent => Some(Self::OneExponent),
            [Arg::X, Arg::Y, Arg::D] => Some(Self::Binary),
            [Arg::X, Arg::D, Arg::E] => Some(Self::Twins),
            _ => None,
        }
    }
}

/// The column of each library of functions that take one register, and its call if it has `function` at
/// the width of `backend`.
pub(super) fn at_width<T: Native>(
    libraries: &Libraries,
    function: &Function,
    signature: Signature,
    backend: Backend,
) -> Vec<(&'static str, Option<Closure<T>>)> {
    // The width, and the instruction set's name in SLEEF, the vector function ABI and SVML.
    let (bytes, sleef_set, abi_set, svml_set) = match backend.name() {
        "sse2" => (16, "sse2", 'b', None),
        "avx2" => (32, "avx2", 'd', Some("l9")),
        "avx512" => (64, "avx512f", 'e', Some("z0")),
        "neon" => (16, "advsimd", 'n', None),
        _ => return Vec::new(),
    };
    let (name, lanes) = (function.c, bytes / size_of::<T>());
    let (letter, suffix) = if size_of::<T>() == 4 {
        ('f', "f")
    } else {
        ('d', "")
    };
    let vectors = if signature == Signature::Unary {
        "v"
    } else {
        "vv"
    };

    let call = |library: &Option<Library>, symbol: String| {
        let (_, loops) = libraries.loops.iter().find(|(own, _)| *own == backend)?;
        // SAFETY: each library names its symbols by function and width, and the CPU runs `backend`.
        unsafe { looped(loops, library.as_ref()?.function(&symbol)?, signature) }
    };
    let sleef = |ulp| {
        call(
            &libraries.sleef,
            format!("Sleef_{name}{letter}{lanes}_{ulp}{sleef_set}"),
        )
    };
    let svml = |accuracy| {
        let (name, set) = (function.svml, svml_set?);
        call(
            &libraries.svml,
            format!("__svml_{name}{suffix}{lanes}_{accuracy}_{set}"),
        )
    };
    if signature == Signature::Twins {
        return vec![("SLEEF", sleef("u10"))];
    }
    let libmvec = format!("_ZGV{abi_set}N{lanes}{vectors}_{name}{suffix}");
    vec![
        // The variant within 1 ULP, or else the nearest to that. `sqrt`'s has no mark.
        (
            "SLEEF",
            ["u10", "", "u05", "u15"].into_iter().find_map(sleef),
        ),
        ("libmvec", call(&libraries.libmvec, libmvec)),
        ("SVML", svml("ha")),
        ("SVML exact", svml("cr")),
    ]
}

/// Applies `f` to whole slices.
///
/// # Safety
///
/// `f` must take vectors of `T` as `signature` says, of the width that `loops` was built for, and
/// the CPU must have the instructions of both.
unsafe fn looped<T: Native>(
    loops: &Library,
    f: VectorFunction,
    signature: Signature,
) -> Option<Closure<T>> {
    type Unary<T> = unsafe extern "C" fn(VectorFunction, usize, *const T, *mut T);
    type Binary<T> = unsafe extern "C" fn(VectorFunction, usize, *const T, *const T, usize, *mut T);
    type Twins<T> = unsafe extern "C" fn(VectorFunction, usize, *const T, *mut T, *mut T);
    let c_type = if size_of::<T>() == 4 {
        "float"
    } else {
        "double"
    };
    let y_step = usize::from(signature == Signature::Binary);
    // SAFETY: the types are those of `loops.c`, and the slices have the length passed.
    unsafe {
        Some(if signature == Signature::Unary {
            let run = loops.function::<Unary<T>>(&format!("unary_{c_type}"))?;
            Box::new(move |o| done(run(f, o.d.len(), o.x.as_ptr(), o.d.as_mut_ptr())))
        } else if signature == Signature::Twins {
            let run = loops.function::<Twins<T>>(&format!("twins_{c_type}"))?;
            Box::new(move |o| {
                let (d, e) = (o.d.as_mut_ptr(), o.e.as_mut_ptr());
                done(run(f, o.d.len(), o.x.as_ptr(), d, e))
            })
        } else {
            let run = loops.function::<Binary<T>>(&format!("binary_{c_type}"))?;
            Box::new(move |o| {
                let (x, y) = (o.x.as_ptr(), o.y.as_ptr());
                done(run(f, o.d.len(), x, y, y_step, o.d.as_mut_ptr()))
            })
        })
    }
}

type MklUnary<T> = unsafe extern "C" fn(c_int, *const T, *mut T);
type MklTwins<T> = unsafe extern "C" fn(c_int, *const T, *mut T, *mut T);
type MklBinary<T, Y = *const T> = unsafe extern "C" fn(c_int, *const T, Y, *mut T);

/// MKL's function `name` on whole slices, which must have this signature if it exists.
pub(super) fn mkl<T: Native>(
    library: &Library,
    name: &str,
    signature: Signature,
) -> Option<Closure<T>> {
    set_mkl_mode(library)?;
    let (first, rest) = name.split_at(1);
    let symbol = format!("v{}{}{rest}", letter::<T>(), first.to_uppercase());
    // SAFETY: the types are those of `mkl_vml_functions.h`, and the slices have the length passed.
    unsafe {
        Some(match signature {
            Signature::Unary => {
                let f = library.function::<MklUnary<T>>(&symbol)?;
                Box::new(move |o| done(f(count(o.d), o.x.as_ptr(), o.d.as_mut_ptr())))
            }
            Signature::Binary => {
                let f = library.function::<MklBinary<T>>(&symbol)?;
                Box::new(move |o| done(f(count(o.d), o.x.as_ptr(), o.y.as_ptr(), o.d.as_mut_ptr())))
            }
            Signature::Twins => {
                let f = library.function::<MklTwins<T>>(&symbol)?;
                Box::new(move |o| {
                    done(f(
                        count(o.d),
                        o.x.as_ptr(),
                        o.d.as_mut_ptr(),
                        o.e.as_mut_ptr(),
                    ))
                })
            }
            Signature::OneExponent => {
                let f = library.function::<MklBinary<T, T>>(&format!("v{}Powx", letter::<T>()))?;
                Box::new(move |o| done(f(count(o.d), o.x.as_ptr(), o.y[0], o.d.as_mut_ptr())))
            }
        })
    }
}

/// The kernel `name`, if BLAS lacks it and MKL's vector maths has it.
pub(super) fn mkl_kernel<T: Native>(library: &Library, name: &str) -> Option<Closure<T>> {
    let in_place = |function| -> Option<Closure<T>> {
        set_mkl_mode(library)?;
        // SAFETY: as in `mkl`, and MKL lets the output be one of the inputs.
        unsafe {
            let f = library.function::<MklBinary<T>>(&format!("v{}{function}", letter::<T>()))?;
            Some(Box::new(move |o| {
                let (len, d) = (count(o.d), o.d.as_mut_ptr());
                done(f(len, d, o.x.as_ptr(), d))
            }))
        }
    };
    match name {
        "sub_into" => mkl(library, "Sub", Signature::Binary),
        "mul_into" => mkl(library, "Mul", Signature::Binary),
        "div_into" => mkl(library, "Div", Signature::Binary),
        "mul" => in_place("Mul"),
        "div" => in_place("Div"),
        _ => None,
    }
}

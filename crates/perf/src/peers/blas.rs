//! OpenBLAS and MKL, through the C interface to BLAS with 32-bit integers.
//!
//! The calls rely on the lengths that `Case` gives to the operands of the operation named.

#![allow(unsafe_code)]

use std::ffi::c_int;

use conformance::operations::Operands;
use conformance::operations::Outcome::{Index, Value};
use num_traits::Float;

use super::call::{Closure, Native, done};
use super::native::Library;
use super::plain::each_row;

const ROW_MAJOR: c_int = 101;
const AS_IS: c_int = 111;
const TRANSPOSED: c_int = 112;

type Reduce<T, R> = unsafe extern "C" fn(c_int, *const T, c_int) -> R;
type Dot<T> = unsafe extern "C" fn(c_int, *const T, c_int, *const T, c_int) -> T;
type Scal<T> = unsafe extern "C" fn(c_int, T, *mut T, c_int);
type Axpy<T> = unsafe extern "C" fn(c_int, T, *const T, c_int, *mut T, c_int);
type Axpby<T> = unsafe extern "C" fn(c_int, T, *const T, c_int, T, *mut T, c_int);
type Doti<T> = unsafe extern "C" fn(c_int, *const T, *const u32, *const T) -> T;
type Axpyi<T> = unsafe extern "C" fn(c_int, T, *const T, *const u32, *mut T);
#[rustfmt::skip]
type Gemv<T> = unsafe extern "C" fn(
    c_int, c_int, c_int, c_int, T, *const T, c_int, *const T, c_int, T, *mut T, c_int,
);

#[rustfmt::skip]
type Gemm<T> = unsafe extern "C" fn(
    c_int, c_int, c_int, c_int, c_int, c_int, T, *const T, c_int, *const T, c_int, T, *mut T, c_int,
);

/// The letter that stands for `T` in the names of BLAS and MKL.
pub(super) fn letter<T>() -> &'static str {
    if size_of::<T>() == 4 { "s" } else { "d" }
}

pub(super) fn count<T>(x: &[T]) -> c_int {
    x.len() as c_int
}

/// The routine `cblas_NAME`, where `?` in the name stands for the letter of `T`.
///
/// # Safety
///
/// As for [`Library::function`].
unsafe fn routine<T, F: Copy>(library: &Library, name: &str) -> Option<F> {
    // SAFETY: the caller's promise.
    unsafe { library.function(&format!("cblas_{}", name.replace('?', letter::<T>()))) }
}

/// The matrix product `name`, in calls of at most `depth` terms.
fn gemm<T: Native>(library: &Library, name: &str, depth: usize) -> Option<Closure<T>> {
    let adds = name.ends_with("_add");
    // SAFETY: the type is that of `cblas.h`.
    let gemm = unsafe { routine::<T, Gemm<T>>(library, "?gemm") }?;
    Some(Box::new(move |o| {
        let (size, one, mut start) = (o.size, T::nearest(1.0), 0);
        let [a, b, c] = size.stored().map(|stored| stored.stride);
        let forms = size
            .transposed
            .map(|is_transposed| if is_transposed { TRANSPOSED } else { AS_IS });
        while start < size.cols {
            let left = &o.matrix.data()[if size.transposed[0] { start * a } else { start }..];
            let right = &o.y[if size.transposed[1] { start } else { start * b }..];
            let [m, n, k, a, b, c] =
                [size.rows, size.len, depth.min(size.cols - start), a, b, c].map(|n| n as c_int);
            let kept = if start == 0 && !adds {
                T::default()
            } else {
                one
            };
            // SAFETY: `Case` gives the slices these shapes.
            unsafe {
                gemm(
                    ROW_MAJOR,
                    forms[0],
                    forms[1],
                    m,
                    n,
                    k,
                    one,
                    left.as_ptr(),
                    a,
                    right.as_ptr(),
                    b,
                    kept,
                    o.out.as_mut_ptr(),
                    c,
                );
            }
            start += k as usize;
        }
        done(())
    }))
}

/// A sparse matrix times a vector, with a handle that is made for the call and not optimised.
fn mkl_csr<T: Native>(library: &Library) -> Option<Closure<T>> {
    type Handle = *mut std::ffi::c_void;
    type Create<T> = unsafe extern "C" fn(
        *mut Handle,
        c_int,
        c_int,
        c_int,
        *const c_int,
        *const c_int,
        *const u32,
        *const T,
    ) -> c_int;
    type Multiply<T> =
        unsafe extern "C" fn(c_int, T, Handle, Description, *const T, T, *mut T) -> c_int;
    #[repr(C)]
    struct Description([c_int; 3]);
    const GENERAL: Description = Description([20, 40, 50]);
    const NOT_TRANSPOSED: c_int = 10;

    // SAFETY: the types are those of `mkl_spblas.h`, and `Csr::new` has checked the arrays.
    unsafe {
        let create =
            library.function::<Create<T>>(&format!("mkl_sparse_{}_create_csr", letter::<T>()))?;
        let multiply =
            library.function::<Multiply<T>>(&format!("mkl_sparse_{}_mv", letter::<T>()))?;
        let destroy =
            library.function::<unsafe extern "C" fn(Handle) -> c_int>("mkl_sparse_destroy")?;
        Some(Box::new(move |o| {
            let (mut m, s) = (std::ptr::null_mut(), o.sparse);
            create(
                &raw mut m,
                0,
                count(o.out),
                count(o.x),
                o.n.as_ptr(),
                o.n[1..].as_ptr(),
                s.indices().as_ptr(),
                s.values().as_ptr(),
            );
            multiply(
                NOT_TRANSPOSED,
                T::nearest(1.0),
                m,
                GENERAL,
                o.x.as_ptr(),
                T::default(),
                o.out.as_mut_ptr(),
            );
            done(_ = destroy(m))
        }))
    }
}

/// What standard BLAS can do.
fn standard<T: Native>(library: &Library, name: &str) -> Option<Closure<T>> {
    let (zero, one) = (T::nearest(0.0), T::nearest(1.0));
    // SAFETY: the types are those of `cblas.h`. Each call passes a slice's own length, or that of a
    // slice as long, and a matrix's own shape.
    unsafe {
        let scal = routine::<T, Scal<T>>(library, "?scal")?;
        let axpy = routine::<T, Axpy<T>>(library, "?axpy")?;
        let axpby = routine::<T, Axpby<T>>(library, "?axpby")?;
        let dot = routine::<T, Dot<T>>(library, "?dot")?;
        let asum = routine::<T, Reduce<T, T>>(library, "?asum")?;
        let nrm2 = routine::<T, Reduce<T, T>>(library, "?nrm2")?;
        let iamax = routine::<T, Reduce<T, usize>>(library, "i?amax")?;
        let gemv = routine::<T, Gemv<T>>(library, "?gemv")?;

        let scal = move |a, d: &mut [T]| done(scal(count(d), a, d.as_mut_ptr(), 1));
        let axpy = move |a, o: &mut Operands<'_, T>| {
            done(axpy(count(o.d), a, o.x.as_ptr(), 1, o.d.as_mut_ptr(), 1))
        };
        let dot = move |x: &[T], y: &[T]| dot(count(x), x.as_ptr(), 1, y.as_ptr(), 1);
        let nrm2 = move |x: &[T]| nrm2(count(x), x.as_ptr(), 1);
        let gemv = move |form, o: &mut Operands<'_, T>| {
            let [rows, cols, stride] =
                [o.size.rows, o.size.cols, o.size.stride].map(|n| n as c_int);
            let (matrix, x, out) = (o.matrix.data().as_ptr(), o.x.as_ptr(), o.out.as_mut_ptr());
            done(gemv(
                ROW_MAJOR, form, rows, cols, one, matrix, stride, x, 1, zero, out, 1,
            ))
        };
        Some(match name {
            "scale" => Box::new(move |o| scal(o.a, o.d)),
            "scale_into" => Box::new(move |o| {
                done(axpby(
                    count(o.d),
                    o.a,
                    o.x.as_ptr(),
                    1,
                    zero,
                    o.d.as_mut_ptr(),
                    1,
                ))
            }),
            "add_scaled" => Box::new(move |o| axpy(o.a, o)),
            "add" => Box::new(move |o| axpy(one, o)),
            "sub" => Box::new(move |o| axpy(-one, o)),
            "add_scaled_into" => Box::new(move |o| {
                o.d.copy_from_slice(o.y);
                axpy(o.a, o)
            }),
            "dot" => Box::new(move |o| Value(dot(o.x, o.y))),
            "sum_sq" => Box::new(move |o| Value(dot(o.x, o.x))),
            "sum_abs" => Box::new(move |o| Value(asum(count(o.x), o.x.as_ptr(), 1))),
            "max_abs" => {
                Box::new(move |o| Value(Float::abs(o.x[iamax(count(o.x), o.x.as_ptr(), 1)])))
            }
            // Through `dot`, which is faster than `nrm2` but overflows early.
            "cosine_similarity" => Box::new(move |o| {
                Value(dot(o.x, o.y) / (Float::sqrt(dot(o.x, o.x)) * Float::sqrt(dot(o.y, o.y))))
            }),
            "normalize" => Box::new(move |o| {
                // Repeated calls see a unit vector, and `scal` would skip the work for a factor of 1.
                let factor = one / Float::sqrt(dot(o.d, o.d));
                scal(
                    if factor == one {
                        one + T::epsilon()
                    } else {
                        factor
                    },
                    o.d,
                )
            }),
            "norm" => Box::new(move |o| Value(nrm2(o.x))),
            "rnorm" => Box::new(move |o| Value(one / nrm2(o.x))),
            "matvec" => Box::new(move |o| gemv(AS_IS, o)),
            "matvec_transposed" => Box::new(move |o| gemv(TRANSPOSED, o)),
            _ if name.starts_with("matmul") => return gemm(library, name, usize::MAX),
            _ => return None,
        })
    }
}

pub(super) fn openblas<T: Native>(
    library: &Library,
    name: &str,
    held_to_avx2: bool,
) -> Option<Closure<T>> {
    // SAFETY: the types are those of OpenBLAS's `cblas.h`, and the length is the slice's own.
    unsafe {
        let value = |name| -> Option<Closure<T>> {
            let f = routine::<T, Reduce<T, T>>(library, name)?;
            Some(Box::new(move |o| Value(f(count(o.x), o.x.as_ptr(), 1))))
        };
        let index = |name| -> Option<Closure<T>> {
            let f = routine::<T, Reduce<T, usize>>(library, name)?;
            Some(Box::new(move |o| Index(f(count(o.x), o.x.as_ptr(), 1))))
        };
        // The C interface lacks these two, so they go through the Fortran one.
        let extreme = |name| -> Option<Closure<T>> {
            type Fortran<T> = unsafe extern "C" fn(&c_int, *const T, &c_int) -> T;
            let f = library.function::<Fortran<T>>(&format!("{}{name}_", letter::<T>()))?;
            Some(Box::new(move |o| Value(f(&count(o.x), o.x.as_ptr(), &1))))
        };
        let extension = match name {
            "sum" => value("?sum"),
            "max_abs" => value("?amax"),
            "argmin" => index("i?min"),
            "argmax" => index("i?max"),
            "min" | "max" => extreme(name),
            // On a Zen 4, version 0.3.34 gives its AVX2 `dgemm` kernel deeper blocks than its stack holds.
            _ if name.starts_with("matmul") && held_to_avx2 && size_of::<T>() == 8 => {
                gemm(library, name, 256)
            }
            _ => None,
        };
        extension.or_else(|| standard(library, name))
    }
}

pub(super) fn mkl<T: Native>(library: &Library, name: &str) -> Option<Closure<T>> {
    // SAFETY: the types are those of `mkl_cblas.h`. `Sparse` has checked that its indices lie
    // within its dimension, which is the length of the dense slices and fits an `int`.
    unsafe {
        let doti = routine::<T, Doti<T>>(library, "?doti")?;
        let axpyi = routine::<T, Axpyi<T>>(library, "?axpyi")?;
        let doti = move |s: cpumath_simd::Sparse<'_, T>, y: &[T]| {
            doti(
                count(s.values()),
                s.values().as_ptr(),
                s.indices().as_ptr(),
                y.as_ptr(),
            )
        };
        let axpyi = move |a, o: &mut Operands<'_, T>| {
            let (values, indices) = (o.sparse.values(), o.sparse.indices());
            done(axpyi(
                count(values),
                a,
                values.as_ptr(),
                indices.as_ptr(),
                o.d.as_mut_ptr(),
            ))
        };
        Some(match name {
            "dot_sparse" => Box::new(move |o| Value(doti(o.sparse, o.y))),
            "add_scaled_sparse" => Box::new(move |o| axpyi(o.a, o)),
            "add_sparse" => Box::new(move |o| axpyi(T::nearest(1.0), o)),
            "matvec_sparse" => Box::new(move |o| {
                let sparse = o.sparse;
                each_row(o, |row, _| doti(sparse, row))
            }),
            "matvec_csr" => return mkl_csr(library),
            _ => return standard(library, name),
        })
    }
}

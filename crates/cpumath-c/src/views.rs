//! Rust's views of checked areas.
//!
//! # Safety
//! For each function here: the area must hold `T` and have passed its check. While the view lives nothing
//! else may write to its span, nor read it if the view is mutable.

use std::ffi::c_int;
use std::slice;

use cpumath_simd::{Csr, Factor, Matrix, MatrixMut};

use crate::area::Area;
use crate::outcome::{Error, Result};

/// `CPUMATH_TRANSPOSED`. `CPUMATH_AS_STORED` is 0.
pub const TRANSPOSED: c_int = 1;

#[inline(always)]
pub unsafe fn slice<'a, T>(area: Area) -> &'a [T] {
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts(area.start.cast(), area.span()) }
}

#[inline(always)]
pub unsafe fn slice_mut<'a, T>(area: Area) -> &'a mut [T] {
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts_mut(area.start.cast(), area.span()) }
}

#[inline(always)]
pub unsafe fn matrix<'a, T>(area: Area) -> Result<Matrix<'a, T>> {
    // SAFETY: the caller's promise.
    let data = unsafe { slice(area) };
    Ok(Matrix::with_stride(
        data,
        area.rows,
        area.cols,
        area.stride,
    )?)
}

#[inline(always)]
pub unsafe fn matrix_mut<'a, T>(area: Area) -> Result<MatrixMut<'a, T>> {
    // SAFETY: the caller's promise.
    let data = unsafe { slice_mut(area) };
    Ok(MatrixMut::with_stride(
        data,
        area.rows,
        area.cols,
        area.stride,
    )?)
}

/// The area has the stored shape.
#[inline(always)]
pub unsafe fn factor<'a, T: Copy>(area: Area, layout: c_int) -> Result<Factor<'a, T>> {
    // SAFETY: the caller's promise.
    let stored = unsafe { matrix(area) }?;
    match layout {
        0 => Ok(stored.into()),
        TRANSPOSED => Ok(stored.t()),
        _ => Err(Error::Argument),
    }
}

/// The number of row starts to read. A matrix of no rows need not point to its only one.
#[inline(always)]
pub fn row_starts(starts: *const u32, rows: usize) -> usize {
    if rows == 0 && starts.is_null() {
        0
    } else {
        rows.saturating_add(1)
    }
}

#[inline(always)]
pub unsafe fn csr<'a, T>([starts, indices, values]: [Area; 3], cols: usize) -> Result<Csr<'a, T>> {
    // SAFETY: the caller's promise.
    let (starts, indices, values) =
        unsafe { (slice::<u32>(starts), slice::<u32>(indices), slice(values)) };
    let starts = if starts.is_empty() { &[0] } else { starts };
    Ok(Csr::new(starts, indices, values, cols)?)
}

//! The data of a call, without its type, so that the code that reads it is compiled in this crate.

use cpumath_simd::Matrix;

use crate::Real;
use crate::arith::Format;
use crate::forms::Elements;

/// Two matrices of one shape and type, whose columns are summed. A slice is one column. Unless the terms are
/// products, both matrices are the same.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub data: [Elements<'a>; 2],
    pub strides: [usize; 2],
    pub rows: usize,
    pub cols: usize,
}

impl<'a> Table<'a> {
    #[inline]
    pub fn of_slices<T: Real>(x: &'a [T], y: &'a [T]) -> Self {
        Self {
            data: [T::elements(x), T::elements(y)],
            strides: [1; 2],
            rows: x.len(),
            cols: 1,
        }
    }

    #[inline]
    pub fn of_matrices<T: Real>([a, b]: [Matrix<'a, T>; 2]) -> Self {
        Self {
            data: [T::elements(a.data()), T::elements(b.data())],
            strides: [a.stride(), b.stride()],
            rows: a.rows(),
            cols: a.cols(),
        }
    }

    /// The part of this shape whose first cell is at (`row`, `col`).
    pub fn part(&self, (row, col): (usize, usize), (rows, cols): (usize, usize)) -> Self {
        fn after<T>(x: &[T], start: usize) -> &[T] {
            x.get(start..).unwrap_or_default()
        }
        let data = [0, 1].map(|i| {
            let start = row * self.strides[i] + col;
            match self.data[i] {
                Elements::F32(x) => Elements::F32(after(x, start)),
                Elements::F64(x) => Elements::F64(after(x, start)),
                #[cfg(feature = "half")]
                Elements::F16(x) => Elements::F16(after(x, start)),
                #[cfg(feature = "half")]
                Elements::Bf16(x) => Elements::Bf16(after(x, start)),
            }
        });
        Self {
            data,
            rows,
            cols,
            ..*self
        }
    }
}

#[inline]
pub fn format_of<T: Real>() -> Format {
    #[cfg(feature = "half")]
    use crate::driver::widening::Narrow;

    match T::elements(&[]) {
        Elements::F32(_) => Format::of::<f32>(),
        Elements::F64(_) => Format::of::<f64>(),
        #[cfg(feature = "half")]
        Elements::F16(_) => half::f16::FORMAT,
        #[cfg(feature = "half")]
        Elements::Bf16(_) => half::bf16::FORMAT,
    }
}

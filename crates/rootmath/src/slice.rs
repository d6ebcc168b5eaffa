//! The element-wise functions over slices.
//!
//! The output comes last. Each function has an `_in_place` form, whose result replaces `x`. Any
//! argument after `x` may be a slice, or one value for all elements: see
//! [`Argument`](crate::Argument).
//!
//! ```
//! use rootmath::slice;
//!
//! let (x, y) = (vec![3.0_f32, 5.0, 8.0], vec![4.0, 12.0, 15.0]);
//! let mut length = vec![0.0; 3];
//! slice::hypot(&x, &y, &mut length);
//! slice::pown_in_place(&mut length, 2);
//! assert_eq!(length, [25.0, 169.0, 289.0]);
//! ```

use cpumath_simd::Backend;

use crate::driver::{Many, Operand};
use crate::real::{OfTwins, Real};

/// This module's functions on a chosen back end. The bits are the same on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct On(pub Backend);

#[inline(always)]
fn run<T, A, const N: usize>(
    many: Many<T, A, N>,
    _grain: usize,
    backend: Backend,
    x: Option<&[T]>,
    rest: [Operand<'_, A>; N],
    out: &mut [T],
) {
    many(backend, x, rest, out);
}

macro_rules! functions {
    ($($row:tt)*) => { crate::forms::forms!(slice, $($row)*); };
}
crate::for_each_function!(functions);

#[inline(always)]
fn run_twins<F: OfTwins, T: Real>(backend: Backend, x: Option<&[T]>, out: [&mut [T]; 2]) {
    T::many_of_twins::<F>(backend, x, out);
}

#[cfg(feature = "trig")]
crate::forms::forms!(sincos, slice);

//! The functions of one value, on a chosen back end.

use cpumath_simd::Backend;

use crate::Real;
use crate::roots::length::length;

/// The crate's functions on a chosen back end. The bits are the same on all of them.
///
/// ```
/// use rootmath::{Backend, On};
///
/// for backend in Backend::available() {
///     assert_eq!(On(backend).cbrt(2.0_f64), rootmath::cbrt(2.0));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct On(pub Backend);

macro_rules! method {
    ($($row:tt)*) => { crate::forms::forms!(one_value, $($row)*); };
}
crate::for_each_function!(method);

impl On {
    /// [`sincos`](crate::sincos) on this back end, with the same rounding and special values. Never
    /// panics.
    ///
    /// ```
    /// let on = rootmath::On(rootmath::Backend::SCALAR);
    /// assert_eq!(on.sincos(0.0_f32), (0.0, 1.0));
    /// ```
    #[cfg(feature = "trig")]
    #[inline]
    #[must_use]
    pub fn sincos<T: Real>(self, x: T) -> (T, T) {
        T::one_of_twins::<crate::trig::sincos::Sincos>(self.0, x)
    }

    /// [`norm`](crate::norm) on this back end, with the same rounding and special values. Never
    /// panics.
    ///
    /// ```
    /// let on = rootmath::On(rootmath::Backend::SCALAR);
    /// assert_eq!(on.norm(&[3.0_f32, 4.0]), 5.0);
    /// ```
    #[inline]
    #[must_use]
    pub fn norm<T: Real>(self, x: &[T]) -> T {
        length(self.0, x, false)
    }

    /// [`rnorm`](crate::rnorm) on this back end, with the same rounding and special values. Never
    /// panics.
    ///
    /// ```
    /// let on = rootmath::On(rootmath::Backend::SCALAR);
    /// assert_eq!(on.rnorm(&[3.0_f32, 4.0]), 0.2);
    /// ```
    #[inline]
    #[must_use]
    pub fn rnorm<T: Real>(self, x: &[T]) -> T {
        length(self.0, x, true)
    }
}

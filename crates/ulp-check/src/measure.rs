//! The three ways to compare two values.

use crate::{Exact, Float, Format};

/// The signed fractional error (actual − exact) / ulp(exact), as OpenCL counts it.
///
/// `exact` is any float, usually a wider one, or an [`Exact`]. At a power of two the ulp is the
/// smaller gap; for zero and subnormals it is the least subnormal. An infinite `actual` counts as
/// the first value past `MAX`, but has no error if it is the correctly rounded value. NaN matches
/// only NaN, and an infinite `exact` only itself: anything else is infinitely wrong.
///
/// The error is rounded away from zero, so rounding never brings it within a limit.
///
/// ```
/// use ulp_check::ulp_error;
/// assert_eq!(ulp_error(1.0_f32, 1.0 + 2_f64.powi(-25)), -0.25);
/// assert_eq!(ulp_error(1.0_f32.next_up(), 1.0), 2.0);
/// ```
pub fn ulp_error<T: Float>(actual: T, exact: impl Into<Exact>) -> f64 {
    exact.into().error_of(T::FORMAT, actual.to_raw())
}

/// The distance between two floats as HIP counts it, neighbours being one step apart.
///
/// The zeros are no steps apart, nor are two NaNs, and infinity is one step past `MAX`. A NaN and
/// a number have no distance.
///
/// ```
/// use ulp_check::steps;
/// assert_eq!(steps(f32::MAX, f32::INFINITY), Some(1));
/// assert_eq!(steps(0.0, -0.0), Some(0));
/// assert_eq!(steps(f64::NAN, 1.0), None);
/// ```
pub fn steps<T: Float>(a: T, b: T) -> Option<u64> {
    steps_between(T::FORMAT, a.to_raw(), b.to_raw())
}

pub(crate) fn steps_between(format: Format, a: u64, b: u64) -> Option<u64> {
    if format.is_nan(a) || format.is_nan(b) {
        format.same(a, b).then_some(0)
    } else if format.is_negative(a) == format.is_negative(b) {
        Some(a.abs_diff(b))
    } else {
        Some(format.magnitude(a) + format.magnitude(b))
    }
}

/// Whether two values of any plain type have the same bytes. NaN payloads and signs of zero count.
///
/// ```
/// use ulp_check::bits_eq;
/// assert!(bits_eq(f32::NAN, f32::NAN) && bits_eq([1_u8, 2], [1, 2]));
/// assert!(!bits_eq(0.0, -0.0));
/// ```
pub fn bits_eq<T: bytemuck::Pod>(a: T, b: T) -> bool {
    bytemuck::bytes_of(&a) == bytemuck::bytes_of(&b)
}

/// Whether two floats have the same bits, with all NaNs counted as one value.
///
/// ```
/// use ulp_check::same_value;
/// assert!(same_value(f32::NAN, -f32::NAN));
/// assert!(!same_value(0.0, -0.0));
/// ```
pub fn same_value<T: Float>(a: T, b: T) -> bool {
    T::FORMAT.same(a.to_raw(), b.to_raw())
}

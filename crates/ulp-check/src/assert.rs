//! The assertion macros and the functions behind them.

use crate::{Float, Limit, bits_eq, steps};
use bytemuck::Pod;
use std::fmt::{Arguments, Debug};

/// Asserts that two floats are at most `max_steps` [`steps`](crate::steps) apart.
///
/// NaN matches only NaN, and the two zeros match. A format string and its arguments may follow.
///
/// # Panics
/// If they are further apart, showing both in decimal and hexadecimal, the distance and the limit.
///
/// ```
/// ulp_check::assert_ulp!(0.1 + 0.2, 0.3, 1);
/// ```
#[macro_export]
macro_rules! assert_ulp {
    ($actual:expr, $expected:expr, $max_steps:expr $(,)?) => {
        $crate::assert_ulp!($actual, $expected, $max_steps, "values differ")
    };
    ($actual:expr, $expected:expr, $max_steps:expr, $($message:tt)+) => {
        $crate::assert::ulp(&[$actual], &[$expected], $max_steps, false, format_args!($($message)+))
    };
}

/// [`assert_ulp!`] for corresponding elements of two slices, arrays or vectors.
///
/// # Panics
/// If the lengths differ or two elements are too far apart, showing the first such and their index.
///
/// ```
/// ulp_check::assert_ulp_slice!(vec![0.1 + 0.2, f64::NAN], [0.3, f64::NAN], 1);
/// ```
#[macro_export]
macro_rules! assert_ulp_slice {
    ($actual:expr, $expected:expr, $max_steps:expr $(,)?) => {
        $crate::assert_ulp_slice!($actual, $expected, $max_steps, "slices differ")
    };
    ($actual:expr, $expected:expr, $max_steps:expr, $($message:tt)+) => {
        $crate::assert::ulp(&$actual[..], &$expected[..], $max_steps, true, format_args!($($message)+))
    };
}

/// Asserts that two values of any `bytemuck::Pod` type have the same bytes.
///
/// NaN payloads and signs of zero count. A format string and its arguments may follow.
///
/// # Panics
/// If they differ, showing both in decimal and hexadecimal and the number of differing bits.
///
/// ```
/// ulp_check::assert_bits!((-0.0_f32).sqrt(), -0.0);
/// ```
#[macro_export]
macro_rules! assert_bits {
    ($actual:expr, $expected:expr $(,)?) => {
        $crate::assert_bits!($actual, $expected, "values differ")
    };
    ($actual:expr, $expected:expr, $($message:tt)+) => {
        $crate::assert::bits(&[$actual], &[$expected], false, format_args!($($message)+))
    };
}

/// [`assert_bits!`] for corresponding elements of two slices, arrays or vectors.
///
/// # Panics
/// If the lengths differ or two elements do, showing the first such and their index.
///
/// ```
/// ulp_check::assert_bits_slice!(vec![1_u16, 2], [1, 2]);
/// ```
#[macro_export]
macro_rules! assert_bits_slice {
    ($actual:expr, $expected:expr $(,)?) => {
        $crate::assert_bits_slice!($actual, $expected, "slices differ")
    };
    ($actual:expr, $expected:expr, $($message:tt)+) => {
        $crate::assert::bits(&$actual[..], &$expected[..], true, format_args!($($message)+))
    };
}

#[track_caller]
pub fn ulp<T: Float>(
    actual: &[T],
    expected: &[T],
    max_steps: u64,
    indexed: bool,
    message: Arguments,
) {
    compare(actual, expected, indexed, message, |a, b| {
        match steps(a, b) {
            Some(steps) if steps <= max_steps => None,
            Some(steps) => Some((Limit::Steps(steps).to_string(), Limit::Steps(max_steps))),
            None => Some(("NaN against a number".into(), Limit::Steps(max_steps))),
        }
    });
}

#[track_caller]
pub fn bits<T: Pod + Debug>(actual: &[T], expected: &[T], indexed: bool, message: Arguments) {
    compare(actual, expected, indexed, message, |a, b| {
        (!bits_eq(a, b)).then(|| {
            let bytes = bytemuck::bytes_of(&a).iter().zip(bytemuck::bytes_of(&b));
            let differing: u32 = bytes.map(|(a, b)| (a ^ b).count_ones()).sum();
            (
                format!("{differing} of {} bits", 8 * size_of::<T>()),
                Limit::Exact,
            )
        })
    });
}

/// `excess` gives the distance and the limit for two values that fail.
#[track_caller]
fn compare<T: Pod + Debug>(
    actual: &[T],
    expected: &[T],
    indexed: bool,
    message: Arguments,
    excess: impl Fn(T, T) -> Option<(String, Limit)>,
) {
    let (len, expected_len) = (actual.len(), expected.len());
    assert!(
        len == expected_len,
        "{message}: the length is {len}, expected {expected_len}"
    );
    let mut failures = (0..len).filter_map(|i| Some((i, excess(actual[i], expected[i])?)));
    if let Some((i, (distance, limit))) = failures.next() {
        let count = 1 + failures.count();
        let place = if indexed {
            format!(" at index {i} ({count} of {len} fail)")
        } else {
            String::new()
        };
        let (actual, expected) = (show(actual[i]), show(expected[i]));
        panic!(
            "{message}{place}\n  actual: {actual}\nexpected: {expected}\ndistance: {distance}\n   limit: {limit}"
        );
    }
}

fn show<T: Pod + Debug>(value: T) -> String {
    let mut bytes: Vec<String> = bytemuck::bytes_of(&value)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    if cfg!(target_endian = "little") {
        bytes.reverse();
    }
    format!("{value:?} (0x{})", bytes.concat())
}

//! Equality as the crate promises it.

use std::fmt::Arguments;

use ulp_check::{Float, same_value};

/// Demands the same bits, except that all NaNs are alike.
#[track_caller]
pub fn assert_same<T: Float>(actual: &[T], expected: &[T], context: Arguments<'_>) {
    assert_eq!(actual.len(), expected.len(), "{context}");
    for (i, (&actual, &expected)) in actual.iter().zip(expected).enumerate() {
        assert!(
            same_value(actual, expected),
            "{context}: element {i} is {actual:?}, not {expected:?}"
        );
    }
}

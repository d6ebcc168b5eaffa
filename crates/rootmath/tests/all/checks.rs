//! The checks that all functions and types share.

use std::fmt::Arguments;

use rootmath::{Backend, Real};
use ulp_check::{Batch, Check, Float, Function, Profile, Subject, oracle, same_value};

use crate::calls::{self, Calls};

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

/// Demands the correctly rounded result of single values and of slices, on every back end.
pub fn assert_exact<T: Real + Float>(function: Function, check: Check<'_, T>) {
    let Calls { one, in_place, .. } = calls::of::<T>(function);
    let mut subjects = Vec::new();
    for backend in Backend::available() {
        let values = move |a: &[T], n| one(backend, a, n);
        subjects.push(Subject::from_values(
            format!("{backend}, one value"),
            values,
        ));
        if let Some((in_place, floats)) = in_place.zip(function.shape().floats()) {
            let slices = move |batch: &Batch<T>, out: &mut [T]| {
                let rest: Vec<_> = (1..floats).map(|k| batch.column(k)).collect();
                out.copy_from_slice(batch.x());
                in_place(backend, out, &rest, batch.integers());
                Ok(())
            };
            subjects.push(Subject::new(format!("{backend}, slices"), slices));
        }
    }
    for report in check.profile(Profile::Exact).run(&subjects) {
        report.assert_passed();
    }
}

/// Checks one input alone, and among easy inputs at each of the `places`: a slice's length, and a
/// position in it.
pub fn assert_everywhere<T: Real + Float>(
    function: Function,
    (a, n): (&[T], i32),
    expected: T,
    places: impl Iterator<Item = (usize, usize)>,
) {
    let Calls { one, in_place, .. } = calls::of::<T>(function);
    for backend in Backend::available() {
        assert_same(
            &[one(backend, a, n)],
            &[expected],
            format_args!("{function} on {backend}"),
        );
    }
    let Some(in_place) = in_place else { return };
    let (easy, easy_n) = (T::from_raw(T::FORMAT.encode(1.75)), 5);
    let easy_result = oracle::rounded(function, &vec![easy; a.len()], easy_n);
    for (len, at) in places {
        let columns: Vec<_> = a.iter().map(|&a| planted(easy, len, at, a)).collect();
        let rest: Vec<&[T]> = columns[1..].iter().map(Vec::as_slice).collect();
        let (n, wanted) = (
            planted(easy_n, len, at, n),
            planted(easy_result, len, at, expected),
        );
        for backend in Backend::available() {
            let mut x = columns[0].clone();
            in_place(backend, &mut x, &rest, &n);
            assert_same(
                &x,
                &wanted,
                format_args!("{function} on {backend}, {at} of {len}"),
            );
        }
    }
}

fn planted<T: Copy>(usual: T, len: usize, at: usize, value: T) -> Vec<T> {
    let mut values = vec![usual; len];
    values[at] = value;
    values
}

//! `rootmath::exact` against the integers of `ulp-check`.

mod data;
mod limits;
mod properties;
mod stored;

use rootmath::exact::On;
use rootmath::{Backend, Real};
use ulp_check::{Exact, sums};

trait Number: Real + ulp_check::Float {}
impl<T: Real + ulp_check::Float> Number for T {}

/// Calls a generic function for each type.
macro_rules! in_every_type {
    ($check:ident) => {{
        $check::<f64>();
        $check::<f32>();
        #[cfg(feature = "half")]
        {
            $check::<rootmath::f16>();
            $check::<rootmath::bf16>();
        }
    }};
}
use in_every_type;

#[track_caller]
fn assert_rounds<T: Number>(result: Option<T>, exact: Option<Exact>, what: &str) {
    let due = exact.map(Exact::round::<T>);
    let is_right = match (result, due) {
        (Some(result), Some(due)) => ulp_check::same_value(result, due),
        (result, due) => result.is_none() && due.is_none(),
    };
    assert!(is_right, "{what} in {}: {result:?}, not {due:?}", T::FORMAT);
}

/// Checks the five functions on every back end.
#[track_caller]
fn check<T: Number>(x: &[T], y: &[T], what: &str) {
    let ddof = x.len() % 3;
    let due = [
        Some(sums::sum(x)),
        Some(sums::dot(x, y)),
        sums::mean(x),
        sums::variance(x, ddof),
        sums::std_dev(x, ddof),
    ];
    for on in Backend::available().map(On) {
        let results = [
            ("sum", Some(on.sum(x))),
            ("dot", Some(on.dot(x, y))),
            ("mean", on.mean(x)),
            ("variance", on.variance(x, ddof)),
            ("std_dev", on.std_dev(x, ddof)),
        ];
        for ((name, result), due) in results.into_iter().zip(due) {
            assert_rounds(
                result,
                due,
                &format!("{name} of {} {what} on {on:?}", x.len()),
            );
        }
    }
    check_state(x, y, what);
}

/// Rounding hides an error in the low bits, so this compares whole states. Single terms never reach the vectors.
#[track_caller]
fn check_state<T: Number>(x: &[T], y: &[T], what: &str) {
    let state = |on: On, piece| {
        let mut state = (Default::default(), Default::default());
        for (x, y) in x.chunks(piece).zip(y.chunks(piece)) {
            on.add_moments(&mut state.0, x);
            on.add_products(&mut state.1, x, y);
        }
        state
    };
    let due = state(On(Backend::SCALAR), 1);
    for on in Backend::available().map(On) {
        assert_eq!(
            state(on, usize::MAX),
            due,
            "{} {what} in {} on {on:?}",
            x.len(),
            T::FORMAT
        );
    }
}

//! What happens to a row before it is timed.

use conformance::operations::{Arg, Number, Results, Shape, find};
use cpumath_simd::Backend;
use perf::arena::Arena;
use perf::checker::Checker;
use perf::functions::{self, Domain};
use perf::inputs::{self, CALLS_BETWEEN_RESTORES};
use perf::peers::Call;
use perf::workload::{Family, SMALL, Type, Variant, plan};

/// The judge of `name` at the small size, and the right results.
fn checker(name: &str) -> (Checker, Results) {
    let mut rows = plan(&[]).into_iter();
    let workload = rows.find(|w| w.is(&[name]) && w.size == SMALL).unwrap();
    let operation = find::<f32>(name).unwrap();
    let mut arena = Arena::new(
        operation,
        inputs::case(&operation, &workload, 1, &[]).unwrap(),
    );
    let call = Call::Function(operation.run, Backend::SCALAR);
    let checker = Checker::new(&operation, &workload, &mut arena, &call).unwrap();
    (checker, arena.results(&call))
}

#[test]
fn a_peer_may_be_one_step_off_but_we_may_not() {
    for name in ["dot", "add_scaled", "cbrt", "norm"] {
        let (checker, mut results) = checker(name);
        checker.ours(&results).unwrap();
        results.values[0] = (results.values[0] as f32).next_up().into();
        checker.ours(&results).unwrap_err();
        checker.peer("a peer", &results).unwrap();
    }
}

#[test]
fn a_peer_with_another_result_is_refused() {
    for name in ["dot", "add_scaled", "cbrt", "norm", "argmax"] {
        for wrong in [|x: f64| x * 1.01 + 1.0, |_| f64::NAN] {
            let (checker, mut results) = checker(name);
            let last = results.values.last_mut().unwrap();
            *last = wrong(*last);
            assert!(checker.peer("a peer", &results).is_err(), "{name}");
        }
    }
}

#[test]
fn repeated_updates_leave_the_data_normal() {
    for workload in plan(&[])
        .iter()
        .filter(|w| (w.element, w.size) == (Type::F32, SMALL))
    {
        let operation = find::<f32>(&workload.operation).unwrap();
        if operation.takes(Arg::Update) && operation.shape != Shape::Cells {
            let case = inputs::case(&operation, workload, 1, &[]).unwrap();
            let mut arena = Arena::new(operation, case);
            let call = Call::Function(operation.run, Backend::best());
            for calls in [300, 300, 3 * CALLS_BETWEEN_RESTORES] {
                arena.time(&call, calls);
                assert!(arena.case().d.iter().all(|d| d.is_normal()), "{workload}");
            }
        }
    }
}

#[test]
fn each_row_of_peers_belongs_to_one_function() {
    let (rows, operations) = (functions::all(), f32::operations());
    for row in &rows {
        assert!(
            operations.iter().any(|op| op.name == row.name),
            "{}",
            row.name
        );
        assert_eq!(
            rows.iter().filter(|other| other.name == row.name).count(),
            1
        );
    }
}

#[test]
fn a_function_with_no_row_has_inputs_and_native_names() {
    let function = functions::find("new");
    assert_eq!(function.domain, Domain::Uniform(-10.0, 10.0));
    assert_eq!([function.c, function.svml, function.mkl], ["new"; 3]);

    let mut rows = plan(&[]).into_iter();
    let mut workload = rows.find(|w| w.family == Family::Function).unwrap();
    let operation = find::<f64>(&workload.operation).unwrap();
    workload.operation = "new".to_owned();
    for variant in [Variant::Usual, Variant::SmallIntegers] {
        workload.variant = variant;
        let x = inputs::case(&operation, &workload, 1, &[]).unwrap().x;
        assert!(x.iter().all(|x| x.abs() <= 10.0));
        assert!(x.iter().any(|&x| x < -9.0) && x.iter().any(|&x| x > 9.0));
        assert_eq!(
            x.iter().all(|x| x.fract() == 0.0),
            variant != Variant::Usual
        );
    }
}

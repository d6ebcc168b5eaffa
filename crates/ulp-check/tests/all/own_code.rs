//! What users need to judge their own approximations: domains, points and tolerances.

use std::panic::catch_unwind;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use ulp_check::{Function::*, *};

#[test]
fn a_domain_is_never_left_and_is_tried_to_its_ends() {
    for shape in [
        Shape::Unary,
        Shape::Ternary,
        Shape::WithInteger,
        Shape::Vector,
    ] {
        let reference = |a: &[f64], n| {
            let floats = if shape == Shape::Vector { a } else { &a[..1] };
            assert!(floats.iter().all(|x| (700.0..701.0).contains(x)) && (-3..=5).contains(&n));
            a.first().copied().unwrap_or(1.0)
        };
        let done = AtomicU64::new(0);
        let mut check = Check::against(shape, reference)
            .samples(4000)
            .domain(0, 700.0..701.0)
            .progress(|inputs| _ = done.fetch_add(inputs, Relaxed));
        if shape == Shape::WithInteger {
            check = check.domain(1, -3.5..=5.0);
        }
        let report = check.values(reference);
        assert!(report.passed() && report.elements > 4000, "{report}");
        assert_eq!(done.load(Relaxed), check.total());
        for band in [
            700.0..700_f64.next_up(),
            701_f64.next_down()..701.0,
            700.4..700.45,
        ] {
            let faulty = |a: &[f64], n| {
                Some(reference(a, n))
                    .filter(|y| !band.contains(y))
                    .unwrap_or(0.0)
            };
            assert_eq!(
                check.values(faulty).outcome,
                Outcome::Fail,
                "{shape:?} {band:?}"
            );
        }
    }
}

#[test]
fn a_sweep_drops_what_is_outside_the_domain() {
    let check = Check::<f32>::new(Sqrt)
        .inputs([Inputs::Difficult])
        .domain(0, 1.0..1.5);
    assert_eq!(check.values(|a, _| a[0].sqrt()).inputs, 3);
}

#[test]
fn ones_own_points_are_tried() {
    let faulty = |a: &[f32], _| if a[0] == 1234.567 { 0.0 } else { a[0].sqrt() };
    let check = Check::new(Sqrt).samples(1000).domain(0, 0.0..=1.0);
    check.values(faulty).assert_passed();
    let data = [vec![2.0; 3000], vec![1234.567]].concat();
    assert_eq!(check.points(data.chunks(1)).values(faulty).failures, 1);
}

#[test]
fn impossible_settings_are_refused() {
    let attempts: [fn(Check<f32>) -> Check<f32>; 7] = [
        |check| check.domain(1, 0.0..1.0),
        |check| check.domain(0, 1e-60..1e-59),
        |check| check.domain(0, 0.0..f64::NAN),
        |check| check.points([[1.0, 2.0]]),
        |check| check.points_with_integer([(1.0, 2)]),
        |check| check.absolute(f64::NAN),
        |check| check.relative(-1.0),
    ];
    for attempt in attempts {
        assert!(catch_unwind(|| drop(attempt(Check::new(Sqrt)))).is_err());
    }
}

#[test]
fn absolute_and_relative_limits_are_sharp() {
    const INF: f64 = f64::INFINITY;
    let passes = |check: Check<f64>, x, result| {
        check
            .inputs([])
            .points([[x]])
            .values(|_, _| result)
            .passed()
    };
    let absolute = |limit, x, result| passes(Check::new(Sqrt).absolute(limit), x, result);
    let relative = |limit, x, result| passes(Check::new(Sqrt).relative(limit), x, result);
    assert!(absolute(0.25, 16.0, 4.25) && !absolute(0.25_f64.next_down(), 16.0, 4.25));
    assert!(relative(0.125, 16.0, 3.5) && !relative(0.125_f64.next_down(), 16.0, 3.5));
    assert!(absolute(1e-9, 0.0, -1e-9) && !absolute(1e-9, 0.0, 2e-9));
    assert!(!relative(INF, 0.0, 1e-300) && !relative(INF, -0.0, 0.0));
    for (x, result) in [(4.0, INF), (4.0, f64::NAN), (INF, f64::MAX), (-1.0, 0.0)] {
        assert!(
            !absolute(INF, x, result) && !relative(INF, x, result),
            "{x}"
        );
    }
    let either = || Check::new(Sqrt).limit(Limit::Steps(1)).absolute(1e-30);
    assert!(passes(either(), 4.0, 2_f64.next_up()) && passes(either(), 1e-80, 0.0));
    assert!(!passes(either(), 4.0, 2.1));
}

use crate::random;
use ulp_check::{Function::*, *};

#[test]
fn reports_do_not_depend_on_threads() {
    let run = |threads| {
        Check::<f32>::new(Pown)
            .profile(Profile::Hip)
            .threads(threads)
            .run(&[
                Subject::from_values("right", |a, n| oracle::rounded(Pown, a, n)),
                Subject::from_values("wrong", |a: &[f32], n| a[0].powi(n)),
                Subject::new("broken", |batch: &Batch<f32>, _| match batch.x()[0] {
                    x if x > 1.0 => Err(format!("at {x}")),
                    _ => Ok(()),
                }),
            ])
    };
    let reports = run(1);
    assert!(
        reports[0].passed()
            && reports[1].outcome == Outcome::Fail
            && matches!(reports[2].outcome, Outcome::Error(_))
    );
    for threads in [2, 3, 16] {
        assert_eq!(run(threads), reports);
    }
}

#[test]
fn nothing_tried_is_no_pass() {
    let report = Check::<f64>::new(Sqrt)
        .inputs([Inputs::Exhaustive])
        .values(|a, _| a[0].sqrt());
    assert_eq!(report.outcome, Outcome::Skipped("no inputs".into()));
    assert!(!report.passed());
}

#[test]
fn a_panic_is_that_subjects_error_alone() {
    let reports = Check::<f32>::new(Sqrt).samples(100).run(&[
        Subject::from_values("panics", |_, n| panic!("at {n}")),
        Subject::from_values("right", |a: &[f32], _| a[0].sqrt()),
    ]);
    assert_eq!(reports[0].outcome, Outcome::Error("panicked: at 0".into()));
    reports[1].assert_passed();
}

#[test]
fn the_histogram_places_an_error_at_its_input() {
    let sqrt = |a: &[f32], _| {
        if a[0] == 100.0 {
            10_f32.next_up().next_up()
        } else {
            a[0].sqrt()
        }
    };
    let report = Check::new(Sqrt).values(sqrt);
    assert!((500..=1024).contains(&report.histogram.len()));
    assert!(
        report
            .histogram
            .windows(2)
            .all(|bins| bins[0].high <= bins[1].low)
    );
    for bin in report.histogram {
        let expected = if (bin.low..=bin.high).contains(&100.0) {
            2.0..=2.0
        } else {
            0.0..=0.5
        };
        assert!(expected.contains(&bin.max_ulp), "{bin:?}");
    }
}

#[test]
fn a_callers_reference_may_be_a_pair() {
    let product = |a: &[f64], _| (a[0] * a[1], a[0].mul_add(a[1], -a[0] * a[1]));
    let check = Check::against(Shape::Binary, product).inputs([random(Distribution::OpenCl, 5000)]);
    let report = check.values(|a, _| a[0] * a[1]);
    assert!(
        report.passed() && (0.49..=0.5).contains(&report.max_ulp),
        "{report}"
    );
    assert!(!check.values(|a, _| a[0] / (1.0 / a[1])).passed());
}

#[test]
fn a_finding_replays_as_a_case() {
    let naive = |a: &[f32], _| a.iter().map(|x| x * x).sum::<f32>().sqrt();
    let report = Check::new(Norm).samples(10_000).values(naive);
    assert!(report.elements >= 10_000);
    let worst = report.worst.unwrap();
    let cases = cases::parse(&worst.case(Norm).to_string()).unwrap();
    let replay = Check::new(Norm).inputs([Inputs::List(cases)]).values(naive);
    assert_eq!(
        (replay.inputs, replay.failures, replay.max_ulp),
        (1, 1, worst.ulp)
    );
}

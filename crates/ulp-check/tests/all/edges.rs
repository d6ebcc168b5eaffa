//! Faults in narrow bands beside the places where a result changes kind.

use ulp_check::{Function::*, *};

type Unary = fn(f64) -> f64;

#[test]
fn a_misplaced_threshold_fails_against_a_reference() {
    let log_of_shifted: Unary = |x| (x - 7.3).ln();
    let table: [(Unary, _, f64); 10] = [
        (f64::exp, 709.0..710.0, f64::INFINITY),
        (f64::exp, 709.782_712_893_383..710.0, f64::INFINITY),
        (
            f64::exp,
            709.782_712_893_384_1..709.782_712_893_385,
            f64::MAX / 2.0,
        ),
        // This band does not touch the edge.
        (f64::exp, 709.782_71..709.782_712, f64::INFINITY),
        (f64::exp, -708.396_419..-708.396_418_5, 0.0),
        (f64::exp, -745.133_22..-745.133_21, -0.0),
        (f64::sinh, -710.476..-710.475, f64::NEG_INFINITY),
        (log_of_shifted, 7.299_999_999_999..7.3, 0.0),
        (log_of_shifted, 8.3..8.300_000_001, 0.0),
        (f64::sin, 9.424_777_96..9.424_777_97, 0.0),
    ];
    for (right, band, wrong) in table {
        let check = Check::against(Shape::Unary, |a: &[f64], _| right(a[0])).limit(Limit::Ulp(1.0));
        let faulty = |a: &[f64], _| {
            if band.contains(&a[0]) {
                wrong
            } else {
                right(a[0])
            }
        };
        assert_eq!(check.values(faulty).outcome, Outcome::Fail, "{band:?}");
    }
}

/// Whether a check finds a subject that is wrong only where the right result has these bits.
fn finds<T: Float>(function: Function, results: std::ops::Range<u64>) -> bool {
    let check = Check::<T>::new(function).samples(0).inputs([]).edges(true);
    let report = check.slices(|batch, out| {
        for (out, right) in out.iter_mut().zip(oracle::rounded_batch(function, batch)) {
            *out = T::from_raw(right.to_raw() ^ u64::from(results.contains(&right.to_raw())));
        }
    });
    assert_eq!(report.inputs, check.total());
    report.outcome == Outcome::Fail
}

fn ends_of_the_range_are_reached<T: Float>() {
    let (infinity, normal) = (
        T::FORMAT.encode(f64::INFINITY),
        1 << (T::FORMAT.precision() - 1),
    );
    for function in [Hypot, Rnorm3d, Norm4d, Norm, Pow, Pown, Rootn] {
        for results in [
            infinity - 8..infinity,
            normal - 4..normal,
            normal..normal + 4,
        ] {
            assert!(
                finds::<T>(function, results.clone()),
                "{function} {} {results:x?}",
                T::FORMAT
            );
        }
    }
}

#[test]
fn the_oracles_edges_are_found_for_every_shape_and_type() {
    ends_of_the_range_are_reached::<f32>();
    ends_of_the_range_are_reached::<f64>();
    #[cfg(feature = "half")]
    {
        ends_of_the_range_are_reached::<half::f16>();
        ends_of_the_range_are_reached::<half::bf16>();
    }
}

#[test]
fn an_early_overflow_for_one_exponent_fails_in_either_form() {
    for fixed in [false, true] {
        let report = Check::<f64>::new(Pow).samples(0).slices(|batch, out| {
            out.copy_from_slice(&oracle::rounded_batch(Pow, batch));
            for (out, y) in out.iter_mut().zip(batch.y()) {
                if *y == 2.4 && *out > f64::MAX * (1.0 - 1e-14) && batch.second_is_fixed() == fixed
                {
                    *out = f64::INFINITY;
                }
            }
        });
        assert_eq!(report.outcome, Outcome::Fail);
    }
}

#[test]
fn an_edge_in_the_integer_is_found() {
    let scale = |a: &[f32], n| f64::from(a[0]) * 2_f64.powi(n);
    let early = |a: &[f32], n| {
        if (a[0], n) == (10.0, 124) {
            f32::INFINITY
        } else {
            scale(a, n) as f32
        }
    };
    let report = Check::against(Shape::WithInteger, scale)
        .samples(0)
        .values(early);
    assert_eq!(report.first_failure.unwrap().n, Some(124));
}

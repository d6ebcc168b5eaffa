//! The oracle of the normal distribution where a comparison of samples would not look.

use crate::{each_input, oracle::expect, random};
use ulp_check::{Function::*, *};

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;
const TINY: f64 = f64::from_bits(1);

#[test]
fn special_values() {
    let over = 1_f64.next_up();
    let arguments = [-INF, -over, -1.0, -0.0, 0.0, 1.0, over, INF, NAN];
    for (function, results) in [
        (Erfinv, [NAN, NAN, -INF, -0.0, 0.0, INF, NAN, NAN, NAN]),
        (Normcdfinv, [NAN, NAN, NAN, -INF, -INF, INF, NAN, NAN, NAN]),
    ] {
        for (x, result) in arguments.into_iter().zip(results) {
            expect(function, &[x], 0, result);
        }
    }
    expect(Normcdfinv, &[0.5], 0, 0.0);
    expect(Normcdfinv, &[-TINY], 0, NAN);
    for (x, result) in [(-INF, 0.0), (-1e5, 0.0), (-0.0, 0.5), (INF, 1.0)] {
        expect(Normcdf, &[x], 0, result);
    }
}

/// An estimate that is refused leaves its input to big integers, which is right but far slower.
#[test]
fn the_inverses_refuse_no_estimate() {
    for function in [Erfinv, Normcdfinv] {
        for &distribution in Distribution::ALL {
            for (floats, _) in each_input::<f64>(&random(distribution, 5000), function) {
                if oracle::estimate(function, &floats, 0).is_none() {
                    let result = oracle::rounded(function, &floats, 0);
                    assert!(!result.is_normal(), "{function}{floats:?}");
                }
            }
        }
    }
}

#[test]
fn some_hard_inputs_of_erfinv_are_nearer_than_a_search_comes() {
    let inputs = each_input::<f64>(&random(Distribution::NearMidpoint, 400), Erfinv);
    let is_very_near = |(floats, _): &&(Vec<f64>, i32)| {
        let exact = oracle::exact(Erfinv, floats, 0);
        0.5 - ulp_error(exact.round::<f64>(), exact).abs() < 1e-10
    };
    assert!(inputs.iter().filter(is_very_near).count() > 10);
}

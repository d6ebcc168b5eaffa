//! The oracle's estimates against their derived errors.

use crate::{each_input, random};
use ulp_check::{Distribution, Float, Function, Inputs, Shape, oracle};

/// The largest relative error of the estimates of results in `T`'s range.
fn largest_error<T: Float>(function: Function) -> f64 {
    let count = if function.shape() == Shape::Vector {
        20
    } else {
        600
    };
    let mut largest = 0_f64;
    let mut sets = Distribution::ALL
        .map(|distribution| random(distribution, count))
        .to_vec();
    sets.extend((function.shape() == Shape::Unary).then_some(Inputs::Difficult));
    for inputs in sets {
        for (floats, n) in each_input::<T>(&inputs, function) {
            let exact = oracle::exact(function, &floats, n);
            let rounded = T::FORMAT.decode(exact.round::<T>().to_raw());
            if let Some((parts, exponent)) = oracle::estimate(function, &floats, n)
                && rounded != 0.0
                && rounded.is_finite()
            {
                largest = largest.max(exact.scaled(-exponent).relative_error(&parts));
            }
        }
    }
    largest
}

#[test]
fn estimates_stay_within_their_derived_errors() {
    for function in Function::ALL {
        let errors = [
            (largest_error::<f32>(function), -42.6),
            (largest_error::<f64>(function), -78.0),
        ];
        for (error, derived) in errors {
            assert!(
                0.0 < error && error.log2() < derived,
                "{function}: 2^{}",
                error.log2()
            );
        }
    }
}

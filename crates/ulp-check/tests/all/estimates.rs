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
    let mut sets: Vec<_> = Distribution::ALL
        .iter()
        .map(|&distribution| random(distribution, count))
        .collect();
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

/// The logarithms of the errors that are derived beside each estimate, for `f32` and `f64`.
fn derived(function: Function) -> [f64; 2] {
    use Function::*;
    match function {
        Exp | Exp2 | Exp10 => [-44.2, -82.0],
        Expm1 => [-45.0, -80.5],
        Log | Log2 | Log10 => [-49.0, -88.0],
        Log1p => [-49.0, -86.0],
        Sin | Cos | Sinpi | Cospi => [-47.0, -83.0],
        Tan => [-46.0, -82.0],
        Asin | Acos | Atan | Atan2 => [-48.8, -85.9],
        Sinh | Cosh | Tanh | Asinh | Acosh | Atanh => [-44.5, -80.0],
        Erf | Erfc | Gelu => [-44.6, -80.5],
        #[cfg(feature = "statistics")]
        Normcdf => [-44.6, -80.5],
        #[cfg(feature = "statistics")]
        Erfinv | Normcdfinv => [-43.1, -79.6],
        #[cfg(feature = "statistics")]
        Lgamma | Tgamma => [-41.0, -75.0],
        Sigmoid | Softplus => [-45.0, -82.0],
        Silu | GeluTanh => [-43.3, -81.5],
        Logit => [-48.5, -85.9],
        Logaddexp => [-40.4, -71.9],
        _ => [-42.6, -78.0],
    }
}

#[test]
fn estimates_stay_within_their_derived_errors() {
    for &function in Function::ALL {
        let errors = [
            largest_error::<f32>(function),
            largest_error::<f64>(function),
        ];
        for (error, derived) in errors.into_iter().zip(derived(function)) {
            assert!(
                0.0 < error && error.log2() < derived,
                "{function}: 2^{}",
                error.log2()
            );
        }
    }
}

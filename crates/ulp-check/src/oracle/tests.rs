//! The estimates against their stated bounds.

use super::{
    estimate::{Arithmetic, Double, Single},
    *,
};
use crate::{Distribution, Inputs};

/// The largest relative error of `A`'s estimates of results in `T`'s range.
fn largest_error<A: Arithmetic, T: Float>(function: Function) -> f64 {
    let mut largest = 0_f64;
    for distribution in Distribution::ALL {
        let count = if function.shape() == Shape::Vector {
            20
        } else {
            600
        };
        for batch in (Inputs::Random {
            distribution,
            count,
            seed: 1,
        })
        .batches::<T>(function)
        {
            for i in 0..batch.len() {
                let (floats, n) = (batch.rows.values(i), batch.n(i));
                let exact = unrounded(function, &floats, n);
                let size = T::FORMAT.magnitude(exact.nearest(T::FORMAT).0);
                if is_special(function, &floats, n) || size == 0 || size == T::FORMAT.infinity() {
                    continue;
                }
                let estimate = match function.family() {
                    Family::Root(degree @ (2 | -2)) => A::sqrt(floats[0], degree < 0),
                    Family::Root(degree) => A::power(floats[0], degree.into(), true),
                    Family::Norm { reciprocal } => A::norm(&floats, reciprocal),
                    Family::Pow => A::power(floats[0], floats[1], false),
                    Family::Pown => A::power(floats[0], n.into(), false),
                    Family::Rootn => A::power(floats[0], n.into(), true),
                };
                let size = exact
                    .negated_if(exact.round::<f64>() < 0.0)
                    .scaled(-estimate.exponent);
                largest = largest.max(size.relative_error(&[estimate.value.hi, estimate.value.lo]));
            }
        }
    }
    largest
}

#[test]
fn estimates_stay_within_their_derived_errors() {
    let (single_derived, double_derived) = (2_f64.powf(-42.6), 2_f64.powi(-78));
    assert!(single_derived < Single::BOUND && double_derived < Double::BOUND);
    for function in Function::ALL {
        let double = largest_error::<Double, f64>(function);
        assert!(
            0.0 < double && double < double_derived,
            "{function}: 2^{}",
            double.log2()
        );
        if function.shape() != Shape::Vector {
            let single = largest_error::<Single, f32>(function);
            assert!(
                0.0 < single && single < single_derived,
                "{function}: 2^{}",
                single.log2()
            );
        }
    }
}

#[test]
fn the_tolerance_covers_both_screens() {
    assert!(Single::BOUND * 2_f64.powi(24) < EXCESS_TOLERANCE / 2.0);
    assert!(Double::BOUND * 2_f64.powi(53) < EXCESS_TOLERANCE / 2.0);
}

//! Structured data for the roots, norms and powers, whose arguments belong together.

use conformance::operations::{Case, Number};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::functions::{self, Exponent};
use crate::structured::Structure;
use crate::workload::{Type, Workload};

/// Replaces the usual inputs of `workload` with ones of this kind.
pub(crate) fn fill<T: Number>(
    case: &mut Case<T>,
    kind: Structure,
    workload: &Workload,
    rng: &mut impl Rng,
) {
    let (exponent, element) = (
        functions::find(&workload.operation).exponent,
        workload.element,
    );
    let columns = [&case.x, &case.y, &case.z, &case.w];
    let count = columns.iter().filter(|column| !column.is_empty()).count();
    for i in 0..case.x.len() {
        let usual = case.x[i].as_f64();
        let values = if let Some(exponent) = exponent {
            power(kind, (exponent, !case.n.is_empty()), element, usual, rng)
        } else {
            coordinates::<T>(kind, element, (i, count), usual, rng)
        };
        for (column, value) in [&mut case.x, &mut case.y, &mut case.z, &mut case.w]
            .into_iter()
            .zip(values)
        {
            if let Some(slot) = column.get_mut(i) {
                *slot = T::nearest(value);
            }
        }
        if let Some(n) = case.n.get_mut(i) {
            *n = values[1] as i32;
        }
    }
}

/// The first `count` arguments of element `i` of a root or norm.
fn coordinates<T: Number>(
    kind: Structure,
    element: Type,
    (i, count): (usize, usize),
    usual: f64,
    rng: &mut impl Rng,
) -> [f64; 4] {
    let round = |x: f64| T::nearest(x).as_f64();
    match kind {
        Structure::UnitVectors => {
            let mut point = [0.0; 4].map(|_| round(rng.random_range(-1.0..1.0)));
            let sides = if count == 1 { 3 } else { count };
            let square = |point: &[f64]| {
                point[..sides]
                    .iter()
                    .fold(0.0, |sum, x| round(sum + round(x * x)))
            };
            let length = round(square(&point).sqrt());
            point = point.map(|x| round(x / length));
            if count == 1 {
                [square(&point); 4]
            } else {
                point
            }
        }
        Structure::Ratios => {
            // The norms of later elements would overflow `f16`.
            let i = if element == Type::F16 { i % 4096 } else { i };
            [3.0, 4.0, 12.0, 84.0].map(|side| side * round(i as f64 * 0.1))
        }
        Structure::Constant => [if element == Type::F32 { 0.13 } else { 0.27 }; 4],
        Structure::Masked => [
            kind.draw(None, element, (0.0, 1.0), rng),
            usual,
            usual,
            usual,
        ],
        // One coordinate near 1 and the others near 0, or all alike.
        Structure::NextToOne => [
            kind,
            Structure::NearZero,
            Structure::NearZero,
            Structure::NearZero,
        ]
        .map(|kind| kind.draw(None, element, (0.0, 1.0), rng)),
        _ => [0; 4].map(|_| kind.draw(None, element, (0.0, 1.0), rng)),
    }
}

/// A base and an exponent, and two unused values.
fn power(
    kind: Structure,
    (exponent, is_integer): (Exponent, bool),
    element: Type,
    usual: f64,
    rng: &mut impl Rng,
) -> [f64; 4] {
    let exponents = if is_integer {
        [2.0, -2.0, 3.0, -3.0]
    } else {
        [1.5, -0.5, 2.5, -3.0]
    };
    let y = *exponents.choose(rng).expect("there are four");
    let x = kind.draw(None, element, (0.0, 1.0), rng);
    match kind {
        // Makes the result subnormal. No root is, so there the argument stays subnormal.
        Structure::Subnormal if exponent != Exponent::Root => [x.powf(1.0 / y), y, 0.0, 0.0],
        Structure::Masked if x.is_finite() => [usual, y, 0.0, 0.0],
        _ => [x, y, 0.0, 0.0],
    }
}

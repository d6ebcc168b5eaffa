//! Structured data for the exact sums.

use conformance::operations::{Case, Number};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::structured::Structure;
use crate::workload::Type;

/// Replaces the usual terms with ones of this kind. A dot product's second factors are drawn like the first
/// if they are spread or constant, are 1 where the terms must cancel, and otherwise stay.
pub(crate) fn fill<T: Number>(
    case: &mut Case<T>,
    kind: Structure,
    element: Type,
    rng: &mut impl Rng,
) {
    let (x, y) = (&mut *case.x, &mut *case.y);
    let mut draw = || T::nearest(kind.draw(None, element, (-1.0, 1.0), rng));
    match kind {
        Structure::Sorted => x.sort_by(|a, b| a.as_f64().total_cmp(&b.as_f64())),
        Structure::Constant => x.iter_mut().chain(y).for_each(|x| *x = T::nearest(0.1)),
        Structure::Spread => x.iter_mut().chain(y).for_each(|x| *x = draw()),
        Structure::Cancelling | Structure::Tie => {
            let (front, back) = x.split_at_mut(x.len() / 2);
            for (a, b) in front.iter().zip(&mut *back) {
                *b = T::nearest(-a.as_f64());
            }
            // What is left is a midpoint, or else a usual term.
            let half_ulp = 0.5_f64.powi(T::DIGITS as i32);
            back[0] = T::nearest(if kind == Structure::Tie {
                half_ulp
            } else {
                0.0
            });
            if kind == Structure::Tie {
                front[0] = T::nearest(1.0);
            }
            x.shuffle(rng);
            y.fill(T::nearest(1.0));
        }
        _ => x.fill_with(draw),
    }
}

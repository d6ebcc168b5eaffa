//! Euclidean lengths and their reciprocals. The exact value is an integer root of an exact
//! quotient.

use super::{
    constructed::odd_root,
    record::{Definition, Drawn, Record},
};
use crate::{
    Exact,
    Limit::Ulp,
    Shape,
    arith::{
        big,
        double_word::DoubleWord,
        estimate::{Arithmetic, Estimate, exp, split, sum_of_squares},
        screen::ORDINARY,
    },
    format::{scale, two_to},
    sampler::Sampler,
};
use dashu_int::UBig;
use std::f64::consts::LN_2;

pub(super) const HYPOT: Record =
    Record::new::<Length<2, false>>("hypot")
        .hip(3, 2)
        .opencl([2.0, 3.0], [4.0, 4.0], Ulp(4.0));
pub(super) const RHYPOT: Record = Record::new::<Length<2, true>>("rhypot").hip(2, 2);
pub(super) const NORM3D: Record = Record::new::<Length<3, false>>("norm3d").hip(3, 2);
pub(super) const RNORM3D: Record = Record::new::<Length<3, true>>("rnorm3d").hip(2, 2);
pub(super) const NORM4D: Record = Record::new::<Length<4, false>>("norm4d").hip(3, 2);
pub(super) const RNORM4D: Record = Record::new::<Length<4, true>>("rnorm4d").hip(2, 2);
pub(super) const NORM: Record = Record::new::<Length<ANY, false>>("norm").hip(10, 10);
pub(super) const RNORM: Record = Record::new::<Length<ANY, true>>("rnorm").hip(10, 10);

const ANY: usize = usize::MAX;

/// The length of `N` coordinates.
struct Length<const N: usize, const RECIPROCAL: bool>;

impl<const N: usize, const RECIPROCAL: bool> Definition for Length<N, RECIPROCAL> {
    const SHAPE: Shape = match N {
        2 => Shape::Binary,
        3 => Shape::Ternary,
        4 => Shape::Quaternary,
        _ => Shape::Vector,
    };
    const HOMOGENEOUS: bool = true;

    #[inline(always)]
    fn special(args: &[f64]) -> f64 {
        let (mut infinite, mut nan, mut zero) = (false, false, true);
        for x in args {
            infinite |= x.is_infinite();
            nan |= x.is_nan();
            zero &= *x == 0.0;
        }
        if infinite | zero {
            if infinite == RECIPROCAL {
                0.0
            } else {
                f64::INFINITY
            }
        } else if nan {
            f64::NAN
        } else {
            ORDINARY
        }
    }

    #[inline(always)]
    fn estimate<A: Arithmetic>(args: &[f64]) -> Estimate {
        A::norm(args, RECIPROCAL)
    }

    fn exact(args: &[f64]) -> Exact {
        exact_length(args, RECIPROCAL)
    }

    fn aim(s: &mut Sampler, log2: f64) {
        aim_length(s, if RECIPROCAL { -log2 } else { log2 });
    }

    fn exact_input(s: &mut Sampler) {
        whole_length(s, RECIPROCAL);
    }

    fn hard_input(s: &mut Sampler) {
        hard_length(s, RECIPROCAL);
    }

    fn add_signs(s: &mut Sampler, _: Drawn) {
        s.any_signs();
    }
}

/// The length of a finite vector that is not all zero, or its reciprocal.
fn exact_length(floats: &[f64], reciprocal: bool) -> Exact {
    let parts = || {
        floats
            .iter()
            .filter(|x| **x != 0.0)
            .map(|x| big::odd_parts(*x))
    };
    let least = parts().map(|(_, exponent)| exponent).min().unwrap_or(0);
    let squares = parts().map(|(odd, exponent)| {
        UBig::from(u128::from(odd).pow(2)) << (2 * (exponent - least)) as usize
    });
    big::integer_root(squares.sum(), 2 * least, if reciprocal { -2 } else { 2 })
}

/// Coordinates whose length is near 2^`log2`.
fn aim_length(s: &mut Sampler, log2: f64) {
    let direction: Vec<f64> = (0..s.arity()).map(|_| s.uniform(0.001, 1.0)).collect();
    let (squares, e) = sum_of_squares(&direction);
    let length = exp(log2 * LN_2);
    let factor = length.value.hi / squares.hi.sqrt();
    for x in direction {
        let size = s.format.encode(scale(x * factor, length.exponent - e));
        s.floats.push(size.min(s.format.infinity() - 1));
    }
}

/// The coordinates 2·w·u_i and w² − Σu_i² have the whole length w² + Σu_i², here below 2^(p+1).
/// The reciprocal is a float only if that is a power of two.
fn whole_length(s: &mut Sampler, reciprocal: bool) {
    let (format, count) = (s.format, s.arity());
    let p = format.precision();
    let coordinates: Vec<u64> = if reciprocal {
        let ones = 1 << (count.ilog2() & !1);
        (0..count).map(|i| u64::from(i < ones)).collect()
    } else {
        let w = odd_root(s, p, 2) - s.below(2);
        let bound = (w * w / (count as u64 - 1).max(1)).isqrt();
        let u: Vec<u64> = (1..count).map(|_| bound - s.below(bound / 2 + 1)).collect();
        let odd_one = w * w - u.iter().map(|u| u * u).sum::<u64>();
        u.iter().map(|u| 2 * w * u).chain([odd_one]).collect()
    };
    let e = s.integer(format.least_exponent(), format.max_exponent() - p);
    coordinates
        .into_iter()
        .for_each(|x| s.push(scale(x as f64, e)));
    shuffle_last(s);
}

fn shuffle_last(s: &mut Sampler) {
    let len = s.floats.len();
    let place = s.below(len as u64) as usize;
    s.floats.swap(place, len - 1);
}

/// Random coordinates, then a small one that closes the gap to the next midpoint to within
/// about 2^-p ULP, and sometimes a smaller one that closes most of what is left.
fn hard_length(s: &mut Sampler, reciprocal: bool) {
    let (format, count) = (s.format, s.arity().max(2));
    let p = format.precision();
    let top = s.integer(format.min_exponent() + p, format.max_exponent() - 8);
    let twice = count > 2 && s.one_in(2);
    for _ in 1 + usize::from(twice)..count {
        let exponent = top - s.integer(0, 2);
        let bits = s.in_binade(exponent);
        s.floats.push(bits);
    }
    let values: Vec<f64> = s.floats.iter().map(|bits| format.decode(*bits)).collect();
    let (squares, e) = sum_of_squares(&values);
    let invert = |x: DoubleWord| {
        if reciprocal {
            DoubleWord::of(1.0) / x
        } else {
            x
        }
    };
    let result = invert(squares.sqrt()).hi;
    let ulp = two_to(split(result).1 + 1 - p);
    let offset = s.below(4) as f64 + 1.5;
    let length = invert(DoubleWord::sum(
        (result / ulp).round() * ulp,
        if reciprocal { -offset } else { offset } * ulp,
    ));
    let mut gap = length * length + -squares;
    if twice {
        let bits = format.encode(scale(gap.hi.sqrt(), e)).saturating_sub(2);
        let x = scale(format.decode(bits), -e);
        s.floats.push(bits);
        gap = gap + -DoubleWord::product(x, x);
    }
    s.push(scale(gap.hi.sqrt(), e));
    shuffle_last(s);
}

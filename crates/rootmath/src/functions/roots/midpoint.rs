//! Which side of a midpoint a root is on, decided on vectors.
//!
//! Ordinary data needs this: 1/√(1 − 2u) is 1 + u + 1.5u², and hypot(3t, 4t) is often a midpoint itself.
//!
//! # Method
//!
//! A kth root of R is above the midpoint m exactly when R > m^k, and its reciprocal exactly when R·m^k < 1.
//! Both sides are formed as [`Graded`] triple words, with m scaled into [1, 2).
//!
//! Only a norm can be a midpoint. R − m² is a multiple of the square of the last place of the least
//! coordinate that is not zero, or of m. If that square exceeds the error bound, a difference within the
//! bound is zero.
//!
//! # Error budget
//!
//! In units of u³, with the errors of the factors and of the last difference:
//!
//! | Difference | Low part over u² | Error | Magnitude | In all |
//! |---|---|---|---|---|
//! | R − m² | 220 | 1,300 + 700 | 4 | 8,100 |
//! | R·m² − 1 | 331 | 1,300 + 3,980 + 331 | 1 | 5,700 |
//! | m³ − x | 111 | 1,340 + 111 | 8 | 12,000 |
//! | x·m³ − 1 | 174 | 1,340 + 522 + 174 | 1 | 2,100 |
//! | x·m² − 1 | 1 | 3 | 1 | 3 |
//!
//! [`doubt`] is 16,384. What underflows is below 2^−40 of that.

use cpumath_simd::vector::{Scalar, Simd, Vector};

use super::newton::NewtonRoot;
use crate::arith::{Bracket, DoubleWord, Graded, Rounded, remainder};
use crate::driver::Inputs;
use crate::width::Width;

/// A bound on the error of a difference.
pub(super) const fn doubt<T: Width>() -> f64 {
    16_384.0 * T::U * T::U * T::U
}

/// A square of at least this has a last bit above four times the [`doubt`].
const fn least_square<T: Width>() -> f64 {
    4.0 * doubt::<T>() / (T::U * T::U)
}

/// Picks the end of a bracket that is one ULP wide, where the radicand is safe. A wider one comes only
/// from an estimate that breaks the CPU's promise, as an emulator's may, and is left to the last tier.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn decide<R: NewtonRoot<N>, S: Simd<T>, T: Width, const N: usize>(
    Bracket { near, far }: Bracket<S, T>,
    inputs: Inputs<S, T, N>,
) -> Rounded<S, T> {
    let x = inputs[0];
    let is_odd = const { R::ORDER % 3 == 0 };
    let (near, far) = if is_odd {
        (near.abs(), far.abs())
    } else {
        (near, far)
    };
    let below = near.min(far);
    let above = below.int_add(x.word(1));
    let binade = below & T::INFINITY;
    let inverse = x.word(2 * T::ONE.to_word()).int_sub(binade);
    let step = if const { R::ORDER > 0 } {
        inverse
    } else {
        binade
    };
    let scale = match const { R::ORDER.abs() } {
        1 => step,
        2 => step * step,
        _ => step * step * step,
    };
    let mut scaled = inputs;
    for input in &mut scaled {
        *input = if is_odd { input.abs() } else { *input } * scale;
    }

    let overshoot = overshoot::<R, S, T, N>(below * inverse, scaled);
    let (zero, doubt) = (x.constant(T::ZERO), x.constant(T::from_f64(doubt::<T>())));
    let mut value = overshoot.lt(zero).select(above, below);
    let mut settled = overshoot.abs().gt(doubt);
    if const { R::ORDER == 1 } {
        // A tiny coordinate may underflow to zero as it is scaled.
        let least = x.constant(T::from_f64(least_square::<T>()));
        let mut is_coarse = Rounded::all(x).settled;
        for i in 0..N {
            is_coarse = is_coarse & ((scaled[i] * scaled[i]).gt(least) | inputs[i].eq(zero));
        }
        value = settled.select(value, above & x.word(!1));
        settled = settled | is_coarse;
    }
    let rounded = Rounded { value, settled }.only(near.max(far).eq(above));
    if is_odd {
        rounded.or_sign_of(x)
    } else {
        rounded
    }
}

/// m^k − R or R·m^k − 1 for the midpoint m above `a`, which is in [1, 2).
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn overshoot<R: NewtonRoot<N>, S: Simd<T>, T: Width, const N: usize>(
    a: Vector<S, T>,
    inputs: Inputs<S, T, N>,
) -> Vector<S, T> {
    let x = inputs[0];
    let (one, half_step) = (a.constant(T::ONE), a.constant(T::from_f64(T::U)));
    let mut power = Graded::square(a, half_step);
    if const { R::ORDER % 3 == 0 } {
        power = power.times(Graded {
            high: a,
            middle: half_step,
            low: a.constant(T::ZERO),
        });
    }
    if const { R::ORDER == 1 } {
        power.less(Graded::sum_of_squares(inputs, power.high))
    } else if const { R::ORDER == -1 } {
        let rough = R::radicand(inputs);
        power
            .times(Graded::sum_of_squares(inputs, rough))
            .less_float(one)
    } else if const { R::ORDER == -2 } {
        // The first difference is a multiple of 2u² below 2u, and so exact.
        let rough = remainder(-one, -x, power.high);
        x.mul_add(power.low, remainder(rough, -x, power.middle))
    } else if const { R::ORDER > 0 } {
        power.less_float(x)
    } else {
        power.times_float(x).less_float(one)
    }
}

/// Picks the end of a bracket for the root of a `sum` of squares within 2^±800, or for its reciprocal.
/// `least` is at most the magnitude of every element that is not zero.
#[inline(never)]
pub(super) fn side<T: Width>(
    sum: Graded<Scalar, f64>,
    least: f64,
    Bracket { near, far }: Bracket<Scalar, T>,
    reciprocal: bool,
) -> Option<T> {
    let splat = |x: f64| Vector::splat(Scalar, x);
    let (below, above) = (near.min(far).lane(0), near.max(far).lane(0));
    if above.to_word() != below.to_word() + 1 || above == T::INFINITY {
        return None;
    }
    // A midpoint of `f32` is exact in the high part.
    let midpoint = DoubleWord::fast_sum(
        splat(below.to_f64()),
        splat((above.to_f64() - below.to_f64()) / 2.0),
    );
    let square = Graded::square(midpoint.high, midpoint.low);
    let overshoot = if reciprocal {
        square.times(sum).less_float(splat(1.0))
    } else {
        square.less(sum) / sum.high
    };
    let is_coarse = least * least > sum.high.lane(0) * least_square::<f64>();
    match overshoot.lane(0) {
        more if more > doubt::<f64>() => Some(below),
        less if less < -doubt::<f64>() => Some(above),
        _ => (is_coarse && !reciprocal).then(|| T::from_word(above.to_word() & !1)),
    }
}

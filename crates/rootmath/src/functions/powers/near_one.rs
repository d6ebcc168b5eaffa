//! x^y for a base next to 1, by the binomial series.
//!
//! With δ = x − 1 and p = y·δ, 1 + p is often a midpoint, and the next term decides:
//!
//! ```text
//! x^y = 1 + p + p·(p − δ)/2 + p·(p − δ)·(p − 2δ)/6 + …
//! ```
//!
//! # Error budget
//!
//! Let s = |p| + 3·|δ|, which is below √u/4. The terms from the cubic one on are at most |p|·s²/5.9. The
//! square term is at most |p|·s/2, and takes five roundings: p twice, the difference, the product and the
//! sum with the low part of p. That low part is at most u·|p|, and takes up to three roundings. Each is
//! at most u·|p|·s/3, as |δ| ≥ u. In all that is below |p|·s·(s/4 + 4u).

use cpumath_simd::vector::{Mask, Simd, Vector};

use crate::arith::{DoubleWord, Rounded, TripleWord, remainder};
use crate::width::Width;

/// |x|^y, or with `is_root` the yth root of |x|, in the lanes where the series settles it.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn round<S: Simd<T>, T: Width>(
    x: Vector<S, T>,
    y: Vector<S, T>,
    is_root: bool,
) -> Rounded<S, T> {
    let (power, holds) = series(x, y, is_root);
    power.round().only(holds)
}

/// The power, and the lanes in which its bound holds.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn series<S: Simd<T>, T: Width>(
    x: Vector<S, T>,
    y: Vector<S, T>,
    is_root: bool,
) -> (TripleWord<S, T>, Mask<S, T>) {
    let delta = x.abs() - T::ONE;
    let p = if is_root {
        let high = delta / y;
        DoubleWord {
            high,
            low: remainder(delta, high, y) / y,
        }
    } else {
        DoubleWord::product(y, delta)
    };
    binomial(p, delta)
}

/// (1 + δ)^y from p = y·δ, and the lanes in which its bound holds.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn binomial<S: Simd<T>, T: Width>(
    p: DoubleWord<S, T>,
    delta: Vector<S, T>,
) -> (TripleWord<S, T>, Mask<S, T>) {
    let s = delta
        .abs()
        .mul_add(delta.constant(T::from_f64(3.0)), p.high.abs());
    let power = TripleWord {
        top: DoubleWord::fast_sum(delta.constant(T::ONE), p.high),
        rest: (p.high * delta.constant(T::from_f64(0.5))).mul_add(p.high - delta, p.low),
        error: p.high.abs()
            * s
            * s.mul_add(
                delta.constant(T::from_f64(0.25)),
                delta.constant(T::from_f64(4.0 * T::U)),
            ),
    };
    (
        power,
        s.lt(delta.constant(T::power_of_two(-2 - T::DIGITS.div_ceil(2) as i32))),
    )
}

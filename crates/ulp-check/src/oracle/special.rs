//! The tables of special values, and the sign of ordinary results.
//!
//! Each table gives ±0, 1, ±infinity, NaN or [`ORDINARY`], and has no loop or early return, so
//! that it vectorises.

use crate::{Function, function::Family};

/// Stands for "no row of the table applies", and carries the sign of the result.
pub(super) const ORDINARY: f64 = 2.0;

/// The table for any function. `n` is ignored by those that take no integer.
pub(super) fn lookup(function: Function, floats: &[f64], n: i32) -> f64 {
    match function.family() {
        Family::Root(degree) => fixed_root(floats[0], degree.into()),
        Family::Norm { reciprocal } => norm(floats, reciprocal),
        Family::Pow if function == Function::Powr => powr(floats[0], floats[1]),
        Family::Pow => pow(floats[0], floats[1]),
        Family::Pown => pow(floats[0], n.into()),
        Family::Rootn => rootn(floats[0], n.into()),
    }
}

#[inline(always)]
fn is_odd(y: f64) -> bool {
    (y.trunc() == y) & ((0.5 * y).trunc() != 0.5 * y)
}

/// What x to a power with the sign of `y` gives, if x is zero or infinite.
#[inline(always)]
fn edge(x: f64, y: f64, odd: bool) -> f64 {
    let limit = if (x == 0.0) == (y < 0.0) {
        f64::INFINITY
    } else {
        0.0
    };
    let size = if (x == 0.0) | x.is_infinite() {
        limit
    } else {
        ORDINARY
    };
    if odd { size.copysign(x) } else { size }
}

#[inline(always)]
pub(super) fn rootn(x: f64, n: f64) -> f64 {
    let odd = is_odd(n);
    if (n == 0.0) | x.is_nan() | ((x < 0.0) & !odd) {
        f64::NAN
    } else {
        edge(x, n, odd)
    }
}

/// Unlike `rootn`, the square roots keep the sign of a zero.
#[inline(always)]
pub(super) fn fixed_root(x: f64, degree: f64) -> f64 {
    rootn(x, degree).copysign(x)
}

#[inline(always)]
pub(super) fn pow(x: f64, y: f64) -> f64 {
    if (y == 0.0) | (x == 1.0) | ((x == -1.0) & y.is_infinite()) {
        1.0
    } else if x.is_nan() | y.is_nan() | ((x < 0.0) & x.is_finite() & (y.trunc() != y)) {
        f64::NAN
    } else if y.is_infinite() {
        if (x.abs() < 1.0) == (y > 0.0) {
            0.0
        } else {
            f64::INFINITY
        }
    } else {
        edge(x, y, is_odd(y))
    }
}

#[inline(always)]
pub(super) fn powr(x: f64, y: f64) -> f64 {
    let indeterminate =
        (((x == 0.0) | x.is_infinite()) & (y == 0.0)) | ((x == 1.0) & y.is_infinite());
    if x.is_nan() | y.is_nan() | (x < 0.0) | indeterminate {
        f64::NAN
    } else {
        pow(x.abs(), y)
    }
}

#[inline(always)]
pub(super) fn norm(floats: &[f64], reciprocal: bool) -> f64 {
    let (mut infinite, mut nan, mut zero) = (false, false, true);
    for x in floats {
        infinite |= x.is_infinite();
        nan |= x.is_nan();
        zero &= *x == 0.0;
    }
    if infinite | zero {
        if infinite == reciprocal {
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

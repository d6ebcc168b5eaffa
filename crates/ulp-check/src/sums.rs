//! The exact sum, dot product and moments of slices, in integers of any length.
//!
//! A NaN, infinities of both signs, or an infinity times zero give NaN. Any other infinity gives itself, and a
//! NaN variance. An exact zero is +0, except for a sum or mean of terms that are all −0.

use crate::{Exact, Float, Format, exact::Dyadic};
use dashu_int::{
    IBig, UBig,
    ops::{BitTest, DivRem, SquareRoot, UnsignedAbs},
};

/// Σx, exactly. Never panics.
///
/// ```
/// assert_eq!(ulp_check::sums::sum(&[1e100, 1.0, -1e100]).round::<f64>(), 1.0);
/// ```
pub fn sum<T: Float>(x: &[T]) -> Exact {
    sum_over(x.iter().map(|&x| (widened(x), 1.0)), 1)
}

/// Σx·y, exactly.
///
/// # Panics
/// If the lengths differ.
///
/// ```
/// assert_eq!(ulp_check::sums::dot(&[1e300, 1e300], &[1e300, -1e300]).round::<f64>(), 0.0);
/// ```
pub fn dot<T: Float>(x: &[T], y: &[T]) -> Exact {
    assert_eq!(x.len(), y.len(), "the lengths of x and y differ");
    sum_over(x.iter().zip(y).map(|(&x, &y)| (widened(x), widened(y))), 1)
}

/// Σx/n, exactly, or `None` if x is empty. Never panics.
///
/// ```
/// assert_eq!(ulp_check::sums::mean(&[f64::MAX; 3]).unwrap().round::<f64>(), f64::MAX);
/// ```
pub fn mean<T: Float>(x: &[T]) -> Option<Exact> {
    (!x.is_empty()).then(|| sum_over(x.iter().map(|&x| (widened(x), 1.0)), x.len()))
}

/// Σ(x − mean)²/(n − `ddof`), exactly, or `None` if n ≤ `ddof`. Never panics.
///
/// ```
/// assert_eq!(ulp_check::sums::variance(&[1.0, 3.0], 1).unwrap().round::<f64>(), 2.0);
/// ```
pub fn variance<T: Float>(x: &[T], ddof: usize) -> Option<Exact> {
    (x.len() > ddof).then(|| spread(x, ddof, false))
}

/// The root of the [`variance`], exactly, or `None` if n ≤ `ddof`. Never panics.
///
/// ```
/// assert_eq!(ulp_check::sums::std_dev(&[1e300, -1e300], 0).unwrap().round::<f64>(), 1e300);
/// ```
pub fn std_dev<T: Float>(x: &[T], ddof: usize) -> Option<Exact> {
    (x.len() > ddof).then(|| spread(x, ddof, true))
}

fn widened<T: Float>(x: T) -> f64 {
    T::FORMAT.decode(x.to_raw())
}

fn dyadic(x: f64) -> Dyadic {
    Dyadic::of(Format::F64, x.to_bits())
}

fn times(a: &Dyadic, b: &Dyadic) -> Dyadic {
    Dyadic(&a.0 * &b.0, a.1 + b.1)
}

fn total(terms: impl Iterator<Item = Dyadic>) -> Dyadic {
    let terms = terms.filter(|term| term.0 != IBig::ZERO);
    terms.fold(Dyadic(IBig::ZERO, 0), Dyadic::plus)
}

/// The sum of the products, over `divisor`.
fn sum_over(factors: impl Iterator<Item = (f64, f64)> + Clone, divisor: usize) -> Exact {
    let special = (factors.clone()).filter(|(x, y)| !x.is_finite() || !y.is_finite());
    let only_zeros = factors.clone().all(|(x, y)| x == 0.0 || y == 0.0);
    let in_floats = |(x, y)| x * y;
    // IEEE 754 addition has the rules for these.
    if let Some(sum) = special.map(in_floats).reduce(|a: f64, b| a + b) {
        return sum.into();
    } else if only_zeros {
        return (factors.map(in_floats).reduce(|a, b| a + b).unwrap_or(0.0)).into();
    }
    let sum = total(factors.map(|(x, y)| times(&dyadic(x), &dyadic(y))));
    quotient(sum, &divisor.into(), false)
}

/// By the definition: n·(x − mean) is exact, so the variance is Σ(n·x − Σx)² / (n²·(n − `ddof`)).
fn spread<T: Float>(x: &[T], ddof: usize, root: bool) -> Exact {
    let values = x.iter().map(|&x| widened(x));
    if !values.clone().all(f64::is_finite) {
        return f64::NAN.into();
    }
    let n = Dyadic(x.len().into(), 0);
    let minus_sum = total(values.clone().map(|x| dyadic(-x)));
    let deviations = values.map(|x| times(&n, &dyadic(x)).plus(minus_sum.clone()));
    let squares = total(deviations.map(|deviation| times(&deviation, &deviation)));
    let divisor = UBig::from(x.len()).pow(2) * UBig::from(x.len() - ddof);
    quotient(squares, &divisor, root)
}

/// The quotient, or its square root. For a root the exponent is even.
fn quotient(Dyadic(integer, exponent): Dyadic, divisor: &UBig, root: bool) -> Exact {
    let negative = integer < IBig::ZERO;
    // That leaves more than 128 bits, even in a root.
    let shift = 2 * (divisor.bit_len() + 130);
    let (whole, remainder) = (integer.unsigned_abs() << shift).div_rem(divisor);
    let (exponent, inexact) = (exponent - shift as i32, remainder != UBig::ZERO);
    if root {
        let root = whole.sqrt();
        Exact::from_integer(&root, exponent / 2, inexact || root.pow(2) != whole)
    } else {
        Exact::from_integer(&whole, exponent, inexact).negated_if(negative)
    }
}

//! The slices of powers that have a faster loop than the general one.

use cpumath_simd::Backend;

use super::one_exponent::{OneExponent, Square};
use super::rules::Family;
use crate::driver::{Compiled, Entry, Operand, values_at};
use crate::functions::roots::cbrt::{Cbrt, Rcbrt};

/// Up to this many elements take less time one by one than as a padded vector.
const FEW: usize = 3;

/// [`Function::reroute`](crate::driver::Function::reroute) for the power `f`.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn reroute<T: Compiled>(
    f: impl Entry<2>,
    family: Family,
    backend: Backend,
    inputs: &[Operand<'_, T>; 2],
    out: &mut [T],
) -> bool {
    let exponent = exponent(inputs);
    let x = inputs.first_chunk().expect("x is the first input");
    if exponent == Some(2.0) && family.has_square() {
        T::slices(Square, backend, x, [out]);
        return true;
    }
    if exponent.is_some_and(|y| by_exponent(family, y, backend, x, out)) {
        return true;
    }
    if out.len() > FEW {
        return false;
    }
    for i in 0..out.len() {
        [out[i]] = T::value(f, backend, values_at(inputs, out, i));
    }
    true
}

/// The second argument, if it is the same for all elements.
#[inline(always)]
pub fn exponent<T: Compiled>(inputs: &[Operand<'_, T>; 2]) -> Option<f64> {
    match inputs[1] {
        Operand::Value(y) => Some(y.to_f64()),
        Operand::Integer(n) => Some(n.into()),
        _ => None,
    }
}

/// Runs the loop for the exponent y, and says whether there is one.
#[inline(never)]
fn by_exponent<T: Compiled>(
    family: Family,
    y: f64,
    backend: Backend,
    x: &[Operand<'_, T>; 1],
    out: &mut [T],
) -> bool {
    match (family, OneExponent::new(family, y)) {
        (_, Some(power)) => T::slices(power, backend, x, [out]),
        (Family::Rootn, _) if y == 3.0 => T::slices(Cbrt {}, backend, x, [out]),
        (Family::Rootn, _) if y == -3.0 => T::slices(Rcbrt {}, backend, x, [out]),
        _ => return false,
    }
    true
}

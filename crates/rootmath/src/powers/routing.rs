//! Which loop a slice of powers takes.

use cpumath_simd::Backend;

use super::one_exponent::OneExponent;
use super::rules::Family;
use crate::driver::{Function, Kernel, Lane, Operand, many};
use crate::roots::cbrt::{Cbrt, Rcbrt};
use crate::width::Width;

/// Up to this many elements take less time one by one than as a padded vector.
const FEW: usize = 3;

/// A type in which the short cuts exist.
pub trait Base: Width {
    /// Runs the short cut for one exponent, and says whether there was one.
    fn short_cut(
        family: Family,
        y: f64,
        backend: Backend,
        x: Option<&[Self]>,
        out: &mut [Self],
    ) -> bool;
}

impl<T: Width> Base for T
where
    OneExponent: Kernel<T, 0>,
    Cbrt: Function<T, T, 0>,
    Rcbrt: Function<T, T, 0>,
{
    #[inline(never)]
    fn short_cut(family: Family, y: f64, backend: Backend, x: Option<&[T]>, out: &mut [T]) -> bool {
        match (family, OneExponent::new(family, y)) {
            (_, Some(kernel)) => many(kernel, backend, x, &[], out),
            (Family::Rootn, _) if y == 3.0 => Cbrt::many(backend, x, [], out),
            (Family::Rootn, _) if y == -3.0 => Rcbrt::many(backend, x, [], out),
            _ => return false,
        }
        true
    }
}

/// The slice form of the power `F`, whose kernel is `kernel`.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn powers<F: Function<T, A, 1>, T: Base, A: Lane<T>>(
    kernel: F::Kernel,
    backend: Backend,
    x: Option<&[T]>,
    rest: &[Operand<'_, A>; 1],
    out: &mut [T],
) where
    Family: From<F::Kernel>,
{
    if let [Operand::One(y)] = *rest
        && T::short_cut(kernel.into(), y.to_double(), backend, x, out)
    {
        return;
    }
    if out.len() > FEW {
        return many(kernel, backend, x, rest, out);
    }
    for (i, result) in out.iter_mut().enumerate() {
        *result = F::one(backend, x.map_or(*result, |x| x[i]), [rest[0].get(i)]);
    }
}

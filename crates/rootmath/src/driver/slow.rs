//! Where the lanes go that the fast and unusual tiers leave.

use cpumath_simd::Backend;
use cpumath_simd::vector::Scalar;

use super::function::Callable;
use super::operand::{Operand, lanes_to_f64, values_at, write};
use super::precision::Precision;
use super::{middle, widening};

/// Up to this many elements take less time one by one than as a padded vector.
const FEW: usize = 3;

#[inline(always)]
pub fn slow_f64<F: Callable<N, M>, const N: usize, const M: usize>(
    f: F,
    backend: Backend,
    inputs: &[Operand<'_, f64>; N],
    outputs: [&mut [f64]; M],
) {
    middle::slices(f, backend, inputs, outputs);
}

#[inline(always)]
pub fn slow_f32<F: Callable<N, M>, const N: usize, const M: usize>(
    f: F,
    backend: Backend,
    inputs: &[Operand<'_, f32>; N],
    mut outputs: [&mut [f32]; M],
) {
    if const { F::HAS_STREAKS } {
        return middle::slices(f, backend, inputs, outputs);
    }
    // Both routes are right for any element, so the first element chooses for all.
    if const { F::MIDDLE_F32_FROM.is_some() }
        && Some(values_at(inputs, outputs[0], 0)[0].abs()) > F::MIDDLE_F32_FROM
    {
        return middle::slices(f, backend, inputs, outputs);
    }
    // Unoptimised, the loop of `f64` would add a large stack frame.
    if const { !cfg!(unoptimized) } && outputs[0].len() > FEW {
        return widening::slices(f, backend, inputs, outputs);
    }
    for at in 0..outputs[0].len() {
        let values = values_at(inputs, outputs[0], at);
        let in_f64 = || widening::value(f, || backend, lanes_to_f64(values, F::TAKES_INTEGER));
        write(
            &mut outputs,
            at,
            f32::single(f, Scalar, values).unwrap_or_else(in_f64),
        );
    }
}

//! The middle tier of an `f32` function: the `f64` one.
//!
//! Every midpoint of `f32` is an `f64`. So the correctly rounded `f64` result is on the same side of
//! each as the exact one, unless it is that midpoint.

use cpumath_simd::Backend;
use cpumath_simd::vector::Scalar;

use super::entry::Function;
use super::kernel::Kernel;
use super::operand::{Lane, Operand, values_at};
use crate::arith::Format;

/// Up to this many elements take less time one by one than as a padded vector.
const FEW: usize = 3;
const BLOCK: usize = 128;

/// An argument of an `f32` function, and the same for the `f64` one.
pub trait Widens: Lane<f32> {
    type Wide: Lane<f64> + From<Self>;
}

impl Widens for f32 {
    type Wide = f64;
}

impl Widens for i32 {
    type Wide = i32;
}

/// [`Kernel::slow`] for `kernel`, through the function `F` in `f64`.
#[inline(always)]
pub fn in_doubles<F: Function<f64, A::Wide, N>, A: Widens, const N: usize>(
    kernel: impl Kernel<f32, N, Arg = A>,
    backend: Backend,
    x: &mut [f32],
    rest: [Operand<'_, A>; N],
) {
    let exact = |x: f32, rest: [A; N]| {
        F::exact(Format::of::<f32>(), x.into(), rest.map(A::Wide::from)) as f32
    };
    if x.len() > FEW {
        return in_blocks(x, rest, &|x, rest| F::many(backend, None, rest, x), &exact);
    }
    for (i, x) in x.iter_mut().enumerate() {
        let rest = values_at(&rest, i);
        let easy = (kernel.short_cut(*x, rest)).or_else(|| kernel.quickly(Scalar, *x, rest));
        *x = easy.unwrap_or_else(|| {
            let wide = F::one(backend, (*x).into(), rest.map(A::Wide::from));
            if may_tie(wide) {
                exact(*x, rest)
            } else {
                wide as f32
            }
        });
    }
}

/// The `f64` function, in place.
type InPlace<'a, A, const N: usize> = &'a dyn Fn(&mut [f64], [Operand<'_, A>; N]);

#[inline(never)]
fn in_blocks<A: Widens, const N: usize>(
    x: &mut [f32],
    rest: [Operand<'_, A>; N],
    double: InPlace<'_, A::Wide, N>,
    exact: &dyn Fn(f32, [A; N]) -> f32,
) {
    let (mut buffer, mut columns) = ([0.0; BLOCK], [[A::Wide::PADDING; BLOCK]; N]);
    for (start, x) in (0..).step_by(BLOCK).zip(x.chunks_mut(BLOCK)) {
        let rest = rest.map(|operand| operand.part(start..start + x.len()));
        let mut wide_rest = [Operand::One(A::Wide::PADDING); N];
        for ((wide, operand), column) in wide_rest.iter_mut().zip(rest).zip(&mut columns) {
            *wide = match operand {
                Operand::Slice(values) => Operand::Slice(widen(values, column)),
                Operand::One(value) => Operand::One(value.into()),
            };
        }
        let wide = widen(x, &mut buffer);
        double(wide, wide_rest);
        // Without an early exit or a call, this search and the last loop vectorise.
        if wide.iter().fold(false, |any, &wide| any | may_tie(wide)) {
            for (i, (x, &wide)) in x.iter_mut().zip(&*wide).enumerate() {
                *x = if may_tie(wide) {
                    exact(*x, values_at(&rest, i))
                } else {
                    wide as f32
                };
            }
        } else {
            for (x, &wide) in x.iter_mut().zip(&*wide) {
                *x = wide as f32;
            }
        }
    }
}

#[inline]
fn widen<'a, A: Copy, W: From<A>>(values: &[A], buffer: &'a mut [W; BLOCK]) -> &'a mut [W] {
    for (wide, &value) in buffer.iter_mut().zip(values) {
        *wide = value.into();
    }
    &mut buffer[..values.len()]
}

/// Whether `value` is half way between two `f32`, or finite and past the last such point.
#[inline(always)]
fn may_tie(value: f64) -> bool {
    let nearest = f64::from(value as f32);
    let mirrored = value + value - nearest;
    (nearest != value) & (f64::from(mirrored as f32) == mirrored)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_midpoint_is_found_and_its_neighbours_are_not() {
        for below in [
            0.0,
            1e-40,
            1.0_f32.next_down(),
            1.0,
            1.0_f32.next_up(),
            f32::MAX,
        ] {
            let above = f64::from(below.next_up()).min(2_f64.powi(128));
            let midpoint = (f64::from(below) + above) / 2.0;
            assert!(may_tie(midpoint) && may_tie(-midpoint), "{below}");
            assert!(
                !may_tie(midpoint.next_down()) && !may_tie(below.into()),
                "{below}"
            );
        }
    }
}

//! The middle tier of an `f32` function: the `f64` one.
//!
//! Every midpoint of `f32` is an `f64`. So the correctly rounded `f64` result is on the same side of
//! each as the exact one, unless it is that midpoint.

use cpumath_simd::Backend;

use super::entry::Function;
use super::kernel::Kernel;
use crate::arith::Format;

/// Up to this many elements take less time one by one than as a padded vector.
const FEW: usize = 3;
const BLOCK: usize = 128;

/// [`Kernel::slow`] for `kernel`, through the function `F` in `f64`.
#[inline(always)]
pub fn in_doubles<F: Function<f64, f64, 0>>(
    kernel: impl Kernel<f32, 0>,
    backend: Backend,
    x: &mut [f32],
) {
    let exact = |x: f32| F::exact(Format::of::<f32>(), x.into(), []) as f32;
    if x.len() > FEW {
        return in_blocks(x, &|wide| F::many(backend, None, [], wide), &exact);
    }
    for x in x {
        *x = kernel.short_cut(*x, []).unwrap_or_else(|| {
            let wide = F::one(backend, (*x).into(), []);
            if may_tie(wide) {
                exact(*x)
            } else {
                wide as f32
            }
        });
    }
}

#[inline(never)]
fn in_blocks(x: &mut [f32], double: &dyn Fn(&mut [f64]), exact: &dyn Fn(f32) -> f32) {
    let mut buffer = [0.0; BLOCK];
    for x in x.chunks_mut(BLOCK) {
        let wide = &mut buffer[..x.len()];
        for (wide, &x) in wide.iter_mut().zip(&*x) {
            *wide = x.into();
        }
        double(wide);
        // Without an early exit or a call, this search and the last loop vectorise.
        if wide.iter().fold(false, |any, &wide| any | may_tie(wide)) {
            for (x, &wide) in x.iter_mut().zip(&*wide) {
                *x = if may_tie(wide) {
                    exact(*x)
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

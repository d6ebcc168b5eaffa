//! The kernels of `softplus`.
//!
//! In pairs of `f32` its chain of dependent steps is too long for a CPU to overlap. So that type gets a
//! [head](Kernel::head) too, which [`Tiers`] gives only to `f64`. That saves an eighth of the time.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Vector};

use super::softplus::{OnePlus, Softplus};
use crate::arith::{Format, Rounded};
use crate::driver::{Elementary, Exact, Kernel, Operand, Tiers, entry_points, many, pair_table};

const TIERS: Tiers<Softplus> = Tiers(Softplus);

entry_points!(@in f32, f32, Softplus, Staged, Staged, 0, many);
entry_points!(@in f64, f64, Softplus, Tiers<Softplus>, TIERS, 0, many);

#[derive(Clone, Copy)]
pub struct Staged;

impl Exact<0> for Staged {
    fn exact(self, format: Format, x: f64, rest: [f64; 0]) -> f64 {
        TIERS.exact(format, x, rest)
    }
}

impl Kernel<f32, 0> for Staged {
    type Arg = f32;
    /// There is none in `f64` lanes.
    type Head<S: Isa> = Option<OnePlus<S, f32>>;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn head<S: Isa>(self, x: Vector<S, f32>, []: [Vector<S, f32>; 0]) -> Self::Head<S> {
        match const { pair_table::<S>() } {
            32 => Some(OnePlus::paired::<32>(x)),
            8 => Some(OnePlus::paired::<8>(x)),
            _ => None,
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast<S: Isa>(
        self,
        head: Self::Head<S>,
        x: Vector<S, f32>,
        []: [Vector<S, f32>; 0],
    ) -> Rounded<S, f32> {
        match const { pair_table::<S>() } {
            32 => head.expect("pairs have a head").finish::<32>(x),
            8 => head.expect("pairs have a head").finish::<8>(x),
            _ => Softplus::single(x),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn unusual<S: Isa>(
        self,
        first: Rounded<S, f32>,
        x: Vector<S, f32>,
        rest: [Vector<S, f32>; 0],
    ) -> Rounded<S, f32> {
        TIERS.unusual(first, x, rest)
    }

    fn slow(self, backend: Backend, x: &mut [f32], rest: [Operand<'_, f32>; 0]) {
        TIERS.slow(backend, x, rest);
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn quickly<S: Isa>(self, s: S, x: f32, rest: [f32; 0]) -> Option<f32> {
        TIERS.quickly(s, x, rest)
    }
}
